//! The log of browser events that an agent may read, without what is private in them.

use ego_cdp::protocol::{SessionId, TargetId};
use ego_cdp::{Event, EventBuffer};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::policy::is_secret_header;

const MAX_EVENT_BYTES: usize = 64 << 10;
/// Our own machinery, and events that are mostly cookies or sent bodies.
const UNRECORDED: &[&str] = &[
    "Network.dataReceived",
    "Network.policyUpdated",
    "Network.requestWillBeSentExtraInfo",
    "Network.resourceChangedPriority",
    "Network.webSocketFrameSent",
    "Runtime.bindingCalled",
    "Runtime.executionContextCreated",
    "Runtime.executionContextDestroyed",
    "Runtime.executionContextsCleared",
];
const PRIVATE_FIELDS: [&str; 4] = ["headersText", "postData", "postDataEntries", "requestHeadersText"];

/// A DevTools protocol event.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BrowserEvent {
    pub method: String,
    pub params: Value,
}

pub(super) fn record(buffer: &mut EventBuffer, tab: &TargetId, event: &Event) {
    if UNRECORDED.contains(&event.method) {
        return;
    }
    let size = event.params.get().len();
    let stub: Option<Box<RawValue>> =
        (size > MAX_EVENT_BYTES).then(|| to_raw_value(&json!({ "omittedBytes": size })).ok()).flatten();
    // A tab's sessions come and go, so its id stands in their place.
    let session = Some(SessionId(tab.0.clone()));
    buffer.push(&Event { method: event.method, session, params: stub.as_deref().unwrap_or(event.params) });
}

/// With `only`, the events of other tabs stay. The count of those that were dropped is that of all tabs.
pub(super) fn drain(buffer: &mut EventBuffer, only: Option<&TargetId>) -> Vec<BrowserEvent> {
    let (events, dropped) = buffer.drain();
    let (events, others): (Vec<_>, Vec<_>) =
        events.into_iter().partition(|event| only.is_none_or(|tab| tab.0 == event.session.0));
    for other in others {
        buffer.push(&Event { method: &other.method, session: Some(other.session), params: &other.params });
    }
    let loss =
        (dropped > 0).then(|| BrowserEvent { method: "Ego.eventsDropped".into(), params: json!({ "count": dropped }) });
    let kept = events.into_iter().map(|event| {
        let mut params = serde_json::from_str(event.params.get()).unwrap_or_default();
        scrub(&mut params);
        BrowserEvent { method: event.method.into(), params }
    });
    loss.into_iter().chain(kept).collect()
}

fn scrub(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !PRIVATE_FIELDS.contains(&name.as_str()));
            for (name, field) in fields {
                if name.to_ascii_lowercase().ends_with("headers") { drop_secret_headers(field) } else { scrub(field) }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(scrub),
        _ => {}
    }
}

fn drop_secret_headers(headers: &mut Value) {
    match headers {
        Value::Object(by_name) => by_name.retain(|name, _| !is_secret_header(name)),
        // The Fetch domain lists headers as {name, value}.
        Value::Array(list) => list.retain(|header| !header["name"].as_str().is_some_and(is_secret_header)),
        _ => {}
    }
}
