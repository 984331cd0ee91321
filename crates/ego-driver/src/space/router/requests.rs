//! Puts the requests and messages that may change something on a site into their space's history.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Event;
use ego_cdp::protocol::{GetPostData, Notice, RequestId, RequestWillBeSent};
use serde_json::Value;

use super::Router;
use crate::space::Space;
use crate::space::trail::fields::{field_names, worth_keeping};
use crate::space::trail::{Sender, SiteRequest};
use crate::tab::sessions::MAX_KEPT_BODY;
use crate::tab::{Tab, TabOwner};

const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
/// The browser sends this of its own accord, not for anything that was done.
const POLICY_REPORT: &str = "CSPViolationReport";
const BEACON: &str = "Ping";
/// Any other body is a file, which is not worth fetching from the browser.
const TYPES_WITH_FIELDS: [&str; 3] = ["json", "form", "text/plain"];
const FORM_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) fn may_change(method: &str) -> bool {
    !SAFE_METHODS.contains(&method)
}

impl Router {
    pub(super) fn record_request(&self, tab: &Arc<Tab>, event: &Event, notice: &Notice) {
        let space_of_agent = || self.space_of(tab).filter(|space| space.agent_has_control());
        let id = match notice {
            Notice::RequestSent(sent) => &sent.request_id,
            Notice::ResponseReceived(received) => &received.request_id,
            Notice::SocketSent(sent) => {
                let url = tab.state().sockets.get(&sent.request_id).map(|socket| socket.url.clone());
                if let Some((space, url)) = space_of_agent().zip(url) {
                    record_message(&space, &sent.request_id, &url, None, &sent.response.payload_data);
                }
                return;
            }
            _ => return,
        };
        if tab.state().requests.get(&id.0).is_some_and(|asked| may_change(&asked.summary.method)) {
            self.space_of(tab).iter().for_each(|space| record_answer(space, id, event));
        }
        let Notice::RequestSent(sent) = notice else { return };
        if may_change(&sent.request.method)
            && !self.pair(sent, false)
            && sent.r#type != POLICY_REPORT
            && !tab.is_private_request(&id.0)
            && let Some(space) = space_of_agent()
        {
            record_change(&space, tab, event, sent, (sent.r#type == BEACON).then_some(Sender::Beacon));
        }
    }
}

fn details_of(event: &Event) -> Value {
    serde_json::from_str(event.params.get()).unwrap_or_default()
}

/// A redirect's answer comes with the next request, which has the same id.
pub(super) fn record_answer(space: &Arc<Space>, id: &RequestId, event: &Event) {
    let details = details_of(event);
    let response = details.get("response").unwrap_or(&details["redirectResponse"]);
    if let Some(status) = response["status"].as_u64().and_then(|status| status.try_into().ok()) {
        space.update_request(id, |request| _ = request.status.get_or_insert(status));
    }
}

pub(super) fn record_change(
    space: &Arc<Space>,
    tab: &Arc<Tab>,
    event: &Event,
    sent: &RequestWillBeSent,
    sender: Option<Sender>,
) {
    let request = SiteRequest::new(Some(sent.request_id.clone()), sent.request.method.clone(), &sent.request.url);
    space.record_request(request.sent_by(sender));
    record_fields(space.clone(), tab.clone(), event, sent, &details_of(event)["request"]);
}

/// The query is left out, since the person may have opened the socket, and it often holds a session's key.
pub(super) fn record_message(space: &Arc<Space>, id: &RequestId, url: &str, sender: Option<Sender>, payload: &str) {
    let socket = SiteRequest::new(Some(id.clone()), "WEBSOCKET".into(), url.split('?').next().unwrap_or(url));
    let fields = if payload.len() <= MAX_KEPT_BODY as usize { field_names("", payload) } else { Vec::new() };
    space.record_message(socket.sent_by(sender), fields);
}

fn record_fields(space: Arc<Space>, tab: Arc<Tab>, event: &Event, sent: &RequestWillBeSent, request: &Value) {
    let mut headers = request["headers"].as_object().into_iter().flatten();
    let kind = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let kind = kind.and_then(|(_, kind)| kind.as_str()).unwrap_or_default().to_ascii_lowercase();
    if request["hasPostData"] != true || !TYPES_WITH_FIELDS.iter().any(|known| kind.contains(known)) {
        return;
    }
    let (id, is_form) = (sent.request_id.clone(), sent.r#type == "Document");
    let ask = || tab.browser.cdp.call(event.session.as_ref(), &GetPostData { request_id: id.clone() });
    let body = request["postData"].as_str().map(str::to_owned).ok_or_else(ask);
    tokio::spawn(async move {
        let names = match body {
            Ok(given) => field_names(&kind, &given),
            // The browser forgets the body of a form with a file once that is redirected, so the page tells us.
            Err(asked) => match sent_form(&tab, is_form).await {
                Some(names) => names,
                None => field_names(&kind, &asked.await.map(|reply| reply.post_data).unwrap_or_default()),
            },
        };
        let names = worth_keeping(&names);
        space.update_request(&id, |request| request.fields = names.clone());
        if is_form {
            tab.update(|state| state.sent_form = None);
        }
    });
}

async fn sent_form(tab: &Tab, is_form: bool) -> Option<Vec<String>> {
    if !is_form {
        return None;
    }
    tokio::time::timeout(FORM_TIMEOUT, tab.until(|state| state.sent_form.clone())).await.ok()?.ok()
}
