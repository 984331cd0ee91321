//! The log of browser events that an agent may read, without what is private in them.

use ego_cdp::{Event, EventBuffer};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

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
const PRIVATE_FIELDS: &[&str] = &[
    "authorization",
    "cookie",
    "headersText",
    "postData",
    "postDataEntries",
    "proxy-authorization",
    "requestHeadersText",
    "set-cookie",
];

/// A DevTools protocol event.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BrowserEvent {
    pub method: String,
    pub params: Value,
}

pub(super) fn record(buffer: &mut EventBuffer, event: &Event) {
    if UNRECORDED.contains(&event.method) {
        return;
    }
    let size = event.params.get().len();
    let stub: Option<Box<RawValue>> =
        (size > MAX_EVENT_BYTES).then(|| to_raw_value(&json!({ "omittedBytes": size })).ok()).flatten();
    buffer.push(&Event { method: event.method, session: None, params: stub.as_deref().unwrap_or(event.params) });
}

pub(super) fn drain(buffer: &mut EventBuffer) -> Vec<BrowserEvent> {
    let (events, dropped) = buffer.drain();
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
    let is_private = |name: &str| PRIVATE_FIELDS.iter().any(|private| private.eq_ignore_ascii_case(name));
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !is_private(name));
            fields.values_mut().for_each(scrub);
        }
        Value::Array(items) => {
            // The Fetch domain lists headers as {name, value}.
            items.retain(|item| !item["name"].as_str().is_some_and(is_private));
            items.iter_mut().for_each(scrub);
        }
        _ => {}
    }
}
