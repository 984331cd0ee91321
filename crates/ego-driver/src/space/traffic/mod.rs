//! A space's traffic in full. It is kept as the browser's own events, compressed, and read only when someone asks.

mod details;
mod har;

use std::collections::{BTreeMap, HashMap};

use ego_cdp::protocol::SessionId;
use ego_cdp::{Event, EventBuffer};
use serde_json::Value;

pub(crate) use self::details::Redaction;
pub use self::details::{RequestDetails, Timing};
pub(crate) use self::har::to_har;

/// A longer event is mostly a body or a `data:` URL.
const MAX_EVENT_BYTES: usize = 256 << 10;
const SENT: &str = "Network.requestWillBeSent";
const SENT_HEADERS: &str = "Network.requestWillBeSentExtraInfo";
const RECEIVED: &str = "Network.responseReceived";
const RECEIVED_HEADERS: &str = "Network.responseReceivedExtraInfo";
const FINISHED: &str = "Network.loadingFinished";
const FAILED: &str = "Network.loadingFailed";

#[derive(Default)]
pub(crate) struct Traffic(EventBuffer);

/// One request and its answer. Each leg of a redirect is one.
#[derive(Default)]
pub(crate) struct Exchange {
    /// The session that reported it last, which may still have its bodies.
    session: SessionId,
    sent: Value,
    response: Value,
    /// The headers on the wire, which include cookies.
    wire_request: Value,
    wire_response: Value,
    ended_at: Option<f64>,
    error: Option<String>,
    is_redirected: bool,
}

impl Traffic {
    pub fn record(&mut self, event: &Event) {
        let is_kept = [SENT, SENT_HEADERS, RECEIVED, RECEIVED_HEADERS, FINISHED, FAILED].contains(&event.method);
        if is_kept && event.params.get().len() <= MAX_EVENT_BYTES {
            self.0.push(event);
        }
    }

    /// Oldest first. Also tells whether older ones were dropped.
    pub fn exchanges(&self) -> (Vec<Exchange>, bool) {
        let (events, dropped) = self.0.read();
        let (mut all, mut legs) = (Vec::<Exchange>::new(), HashMap::<String, Vec<usize>>::new());
        let mut wire_headers = Vec::new();
        for event in events {
            let mut params: Value = serde_json::from_str(event.params.get()).unwrap_or_default();
            let id = params["requestId"].as_str().unwrap_or_default().to_owned();
            let last = legs.get(&id).and_then(|legs| legs.last()).map(|at| &mut all[*at]);
            match (&*event.method, last) {
                (SENT, last) => {
                    if let Some(last) = last.filter(|_| params["redirectResponse"].is_object()) {
                        (last.response, last.is_redirected) = (params["redirectResponse"].take(), true);
                        last.ended_at = params["timestamp"].as_f64();
                    }
                    legs.entry(id).or_default().push(all.len());
                    all.push(Exchange { session: event.session, sent: params, ..Exchange::default() });
                }
                (SENT_HEADERS | RECEIVED_HEADERS, _) => wire_headers.push((id, &*event.method == SENT_HEADERS, params)),
                (RECEIVED, Some(last)) => (last.response, last.session) = (params["response"].take(), event.session),
                (FINISHED | FAILED, Some(last)) => {
                    last.ended_at = params["timestamp"].as_f64();
                    last.error = params["errorText"].as_str().map(str::to_owned);
                }
                _ => {}
            }
        }
        // These come from another process, in order but at any time. A leg that never reached the network has none.
        for (id, is_request, mut params) in wire_headers {
            let lacks = |leg: &Exchange| if is_request { &leg.wire_request } else { &leg.wire_response }.is_null();
            let Some(&at) =
                legs.get(&id).into_iter().flatten().find(|at| all[**at].used_network() && lacks(&all[**at]))
            else {
                continue;
            };
            *if is_request { &mut all[at].wire_request } else { &mut all[at].wire_response } = params["headers"].take();
        }
        all.retain(|exchange| exchange.url().starts_with("http"));
        (all, dropped > 0)
    }
}

impl Exchange {
    pub fn url(&self) -> &str {
        self.sent["request"]["url"].as_str().unwrap_or_default()
    }

    pub fn method(&self) -> &str {
        self.sent["request"]["method"].as_str().unwrap_or_default()
    }

    fn used_network(&self) -> bool {
        self.response.is_null() || self.response["remoteIPAddress"].as_str().is_some_and(|address| !address.is_empty())
    }
}

/// By their names in lower case. The first list that exists is the most complete.
fn headers(lists: [&Value; 2]) -> BTreeMap<String, String> {
    let list = lists.into_iter().find_map(Value::as_object).into_iter().flatten();
    let real = list.filter(|(name, _)| !name.starts_with(':'));
    real.map(|(name, value)| (name.to_ascii_lowercase(), value.as_str().unwrap_or_default().to_owned())).collect()
}
