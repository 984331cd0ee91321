//! The agent's own JavaScript, in the page's own world.

use std::time::Duration;

use ego_cdp::protocol::{CallFunctionOn, Called, Evaluate, ExceptionDetails, FrameId, RemoteObject, ResolveNode};
use serde_json::{Value, json};

use crate::page::actions::input;
use crate::page::injected::functions::document::ReportFieldsIn;
use crate::page::injected::{World, release, returned};
use crate::page::locate::nodes::node_of;
use crate::page::locate::{self, Pick, Target};
use crate::page::{Op, settle};
use crate::policy::code::{may_hold_secret, only_reads, stores_value};
use crate::tab::frames::Context;
use crate::{Error, Result};

pub(crate) const SCRIPT_TIMEOUT: Duration = Duration::from_secs(30);
/// A script needs one of these to put text into a field, unless it calls a function of the page that does.
const FILLING_WORDS: [&str; 4] = ["value", "val(", "insertText", "setRangeText"];
const MAX_WATCHED_CODE_BYTES: usize = 1 << 20;
const TO_PLAIN: &str = include_str!("../../../js/page-world/plain.js");

pub(crate) async fn in_frame(op: &Op, source: &str, frame: Option<FrameId>) -> Result<Value> {
    settle::await_requests(op).await?;
    let frame = frame.unwrap_or_else(|| op.tab().main_frame());
    let context = page_context(op, &frame).await?;
    let throw_on_side_effect = prepare_for(op, source, Some(&context));
    let (mut expression, mut tried) = (source.to_owned(), 0);
    loop {
        let unique_context_id = Some(context.unique_id.clone());
        let call = Evaluate {
            expression,
            await_promise: true,
            unique_context_id,
            throw_on_side_effect,
            ..Evaluate::default()
        };
        let reply = watching_fields(op, &frame, source, op.call_in(&context.session, &call)).await;
        let reply = reply.map_err(|error| explain_timeout(op, error))?;
        let complaint = reply.exception_details.as_ref().and_then(compile_error);
        let Some(next) = complaint.and_then(|complaint| rewrap(source, tried, complaint)) else {
            let called = Called { result: reply.result, exception_details: reply.exception_details };
            return to_plain(op, &context, called).await;
        };
        (expression, tried) = (next, tried + 1);
    }
}

pub(crate) async fn on_element(op: &Op, target: &Target, function: &str, arguments: Vec<Value>) -> Result<Value> {
    settle::await_requests(op).await?;
    let element = locate::element(op, target, Pick::First).await?;
    let context = page_context(op, &element.world.frame).await?;
    let resolve =
        ResolveNode { backend_node_id: node_of(op, &element).await?.node, execution_context_id: Some(context.id) };
    let object = op.call_in(&context.session, &resolve).await?.object.object_id;
    let code = format!("{function} {}", json!(arguments));
    let values = arguments.into_iter().map(|value| json!({ "value": value }));
    let call = CallFunctionOn {
        function_declaration: function.to_owned(),
        arguments: [json!({ "objectId": object })].into_iter().chain(values).collect(),
        await_promise: true,
        object_id: object.clone(),
        throw_on_side_effect: prepare_for(op, function, Some(&context)),
        ..CallFunctionOn::default()
    };
    let op = &if op.timeout_is_given() { op.clone() } else { op.with_new_timeout(SCRIPT_TIMEOUT) };
    let called = watching_fields(op, &element.world.frame, &code, op.call_in(&context.session, &call)).await;
    release(op, &context.session, object);
    to_plain(op, &context, called.map_err(|error| explain_timeout(op, error))?).await
}

/// Readies the tab for the agent's code, and gives the call's `throwOnSideEffect`.
///
/// On a page that was reset under the agent, code may read but must not send the reset form. V8 then stops it before its
/// first side effect. It also stops some calls that have none, so code that plainly only reads is spared.
pub(crate) fn prepare_for(op: &Op, code: &str, context: Option<&Context>) -> Option<bool> {
    op.tab().guard_callbacks(code, context);
    if op.tab().settings().guards_writes.is_some() && !only_reads(code) {
        op.observer().on_cause(op.tab(), crate::page::writes::CallKind::Code);
    }
    if stores_value(code) {
        op.tab().mark_stored_value();
    }
    (op.tab().has_unseen_reload() && !only_reads(code)).then_some(true)
}

/// Whether this is the error with which V8 stops such code.
pub(crate) fn is_forbidden_change(thrown: &str) -> bool {
    thrown.contains("EvalError: Possible side-effect in debug-evaluate")
}

/// Awaits a script that has been sent, and has the page report the fields that it filled. The trail keeps the script's
/// source, and must know which of its strings are secrets.
async fn watching_fields<T>(op: &Op, frame: &FrameId, code: &str, script: impl Future<Output = T>) -> T {
    let may_fill = code.len() <= MAX_WATCHED_CODE_BYTES
        && (FILLING_WORDS.iter().any(|word| code.contains(word)) || may_hold_secret(code));
    let Some(world) = World::known(op, frame).filter(|_| may_fill) else { return script.await };
    let report = ReportFieldsIn { code: code.to_owned() };
    // The first request comes before a navigation that the script starts, and the second after what it awaits.
    world.send(op, &report);
    let outcome = script.await;
    let _ = input::follow_up(op, world.call(op, &report)).await;
    outcome
}

/// The context in which the frame's own scripts run.
pub(in crate::page) async fn page_context(op: &Op, frame: &FrameId) -> Result<Context> {
    op.retry(|| async {
        let known = || op.tab().state().frames.get(frame).and_then(|frame| frame.page_context.clone());
        if known().is_none() {
            input::flush(op).await?;
        }
        known().ok_or(Error::DocumentGone)
    })
    .await
}

/// V8's message, if it would not compile the source. A `SyntaxError` that running code threw has a stack.
fn compile_error(details: &ExceptionDetails) -> Option<&str> {
    let text = details.exception.as_ref()?.description.as_deref()?;
    (details.text == "Uncaught" && text.starts_with("SyntaxError") && !text.contains("\n    at ")).then_some(text)
}

/// The form to try next when V8 would not compile the source as it stands. Nothing has run by then.
fn rewrap(source: &str, tried: usize, complaint: &str) -> Option<String> {
    let needs_function =
        ["Illegal return statement", "await is only valid"].iter().any(|words| complaint.contains(words));
    match tried {
        0 if complaint.contains("has already been declared") => Some(format!("{{{source}\n}}")),
        0 if needs_function || source.contains("await ") => {
            Some(format!("(async () => ({}\n))()", source.trim_end().trim_end_matches(';')))
        }
        1 => Some(format!("(async () => {{{source}\n}})()")),
        _ => None,
    }
}

fn explain_timeout(op: &Op, error: Error) -> Error {
    match error {
        Error::Timeout { .. } => {
            op.timed_out("the script, or the promise that it gave, did not end. The next call stops it if it is stuck.")
        }
        other => other,
    }
}

async fn to_plain(op: &Op, context: &Context, called: Called) -> Result<Value> {
    let RemoteObject { value, object_id, unserializable_value, .. } = match returned(called) {
        Err(Error::PageScript(thrown)) if is_forbidden_change(&thrown) => return Err(Error::Reloaded),
        result => result?,
    };
    let Some(object_id) = object_id else {
        // NaN, the infinities and BigInts have no JSON.
        let as_json = |text: String| if text == "-0" { json!(0) } else { text.trim_end_matches('n').into() };
        return Ok(unserializable_value.map_or(value, as_json));
    };
    let call = CallFunctionOn {
        function_declaration: TO_PLAIN.into(),
        arguments: vec![json!({ "objectId": object_id })],
        return_by_value: true,
        object_id: Some(object_id.clone()),
        ..CallFunctionOn::default()
    };
    let copied = op.call_in(&context.session, &call);
    release(op, &context.session, Some(object_id));
    Ok(returned(copied.await?)?.value)
}
