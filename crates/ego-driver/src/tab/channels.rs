//! WebSockets and other live channels, which no interception sees. A script among the page's own asks us about them.

use ego_cdp::protocol::*;
use ego_cdp::{Connection, Pending};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::chromium::Browser;

const GUARD: &str = include_str!("../../js/page-world/channels.js");
const BINDING: &str = "egoChannelAsked";

/// A page or a worker wants to open a channel or to send a message on one, or a worker that the gate misses has a request.
#[derive(Deserialize)]
pub(crate) struct Question {
    pub ticket: u64,
    pub method: String,
    pub url: String,
    pub message: Option<String>,
}

impl Question {
    pub fn in_call(call: &BindingCalled) -> Option<Self> {
        (call.name == BINDING).then(|| serde_json::from_str(&call.payload).ok()).flatten()
    }
}

/// Installs the guard where it is not yet, and turns it on or off.
pub(super) fn guard_source(browser: &Browser, is_on: bool, is_early: bool) -> String {
    let (outlives_us, hides_workers) = (!browser.can_hold_writes(), browser.is_shared());
    let options =
        json!({ "isOn": is_on, "outlivesUs": outlives_us, "hidesWorkers": hides_workers, "isEarly": is_early });
    format!("void ({GUARD})({BINDING:?}, {options})")
}

pub(super) fn add_binding(cdp: &Connection, session: &SessionId) -> Pending<Done> {
    cdp.call_raw(Some(session), AddBinding::METHOD, &json!({ "name": BINDING }))
}

pub(super) fn guard_worker(browser: &Browser, session: &SessionId, is_on: bool, is_early: bool) -> Pending<Done> {
    add_binding(&browser.cdp, session).forget();
    let expression = guard_source(browser, is_on, is_early);
    browser.cdp.call_raw(Some(session), Evaluate::METHOD, &json!({ "expression": expression }))
}

/// Closes the channels whose messages the guard cannot see, if they opened while it was off. Without a context, it
/// works in a worker.
pub(super) async fn close_streams(cdp: Connection, session: SessionId, context: Option<String>) {
    const CLOSE_ALL: &str = "function () { for (const it of this) try { it.close() } catch {} }";
    let call = async |method, params: Value| cdp.call_raw::<Value>(Some(&session), method, &params).await.ok();
    for class in ["WebSocketStream", "WebTransport"] {
        let mut find = json!({ "expression": format!("globalThis.{class}?.prototype"), "objectGroup": BINDING });
        context.iter().for_each(|context| find["uniqueContextId"] = context.as_str().into());
        let Some(prototype) = call(Evaluate::METHOD, find).await else { return };
        let query = json!({ "prototypeObjectId": prototype["result"]["objectId"], "objectGroup": BINDING });
        let Some(found) = call("Runtime.queryObjects", query).await else { continue };
        let close = json!({ "objectId": found["objects"]["objectId"], "functionDeclaration": CLOSE_ALL });
        call(CallFunctionOn::METHOD, close).await;
    }
    cdp.call(Some(&session), &ReleaseObjectGroup { object_group: BINDING }).forget();
}

pub(crate) fn answer(cdp: &Connection, session: &SessionId, context: i64, ticket: u64, may: bool) -> Pending<Done> {
    let expression = format!("globalThis[Symbol.for({BINDING:?})].answer({ticket}, {may})");
    cdp.call_raw(Some(session), Evaluate::METHOD, &json!({ "expression": expression, "contextId": context }))
}
