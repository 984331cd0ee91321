//! A tab's recent console messages and page errors.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ego_cdp::protocol::*;
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Tab;
use crate::text::clip;

const CAPACITY: usize = 500;
const MAX_CHARS: usize = 2000;
const MAX_URL_CHARS: usize = 200;
const STACK_DEPTH: usize = 5;
const STACK_LINE: &str = "\n    at ";
/// A page that logs faster than it answers gets only the previews of the rest.
const MAX_BEING_PRINTED: usize = 50;
const PRINT: &str = include_str!("../../js/page-world/print.js");

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ConsoleMessage {
    /// `log`, `warning`, `error` and so on; `pageerror` for an uncaught exception.
    #[serde(rename = "type")]
    pub level: String,
    pub text: String,
    /// The URL of the page or frame that it came from.
    pub page: String,
    /// The file, line and column of the call that logged or threw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Where an uncaught exception was thrown: its first calls, each with file, line and column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

#[derive(Default)]
pub(crate) struct Console {
    messages: VecDeque<ConsoleMessage>,
    /// How many there have been, so that a message can be found again while old ones go.
    count: usize,
    /// The messages whose objects the page has yet to print for us.
    pub being_printed: usize,
}

impl Console {
    pub fn messages(&self) -> Vec<ConsoleMessage> {
        self.messages.iter().cloned().collect()
    }

    pub fn clear(&mut self) {
        self.messages.clear();
    }

    /// Gives the message's number.
    fn add(&mut self, message: ConsoleMessage) -> usize {
        if self.messages.len() == CAPACITY {
            self.messages.pop_front();
        }
        self.messages.push_back(message);
        self.count += 1;
        self.count
    }

    fn get_mut(&mut self, number: usize) -> Option<&mut ConsoleMessage> {
        self.messages.iter_mut().nth_back(self.count - number)
    }
}

impl Tab {
    /// Keeps the event if it is a message. It keeps none that is `private`, as those are while the person drives.
    pub(super) fn log(self: &Arc<Self>, notice: &Notice, session: &SessionId, private: bool) {
        let message = |level: &str, text: String, context: Option<i64>| ConsoleMessage {
            level: level.to_owned(),
            text: clip(&text, MAX_CHARS),
            page: self.url_of_context(session, context),
            source: None,
            stack: None,
        };
        let (message, values) = match notice {
            Notice::Console(_) | Notice::Exception(_) | Notice::Logged(_) if private => return self.release_logged(),
            Notice::Console(call) => {
                let text = format_values(&call.args, call.args.iter().map(print).collect());
                let source = call.stack_trace.call_frames.first().and_then(place_of_call);
                (ConsoleMessage { source, ..message(&call.r#type, text, Some(call.execution_context_id)) }, &*call.args)
            }
            Notice::Exception(ExceptionThrown { exception_details: details }) => {
                let thrown = message("pageerror", print_exception(details), details.execution_context_id);
                let source = details.stack_trace.call_frames.first().and_then(place_of_call).or(place_of(details));
                (ConsoleMessage { source, stack: print_stack(details), ..thrown }, details.exception.as_slice())
            }
            Notice::Logged(LogEntryAdded { entry }) if entry.level != "verbose" => {
                let about = entry.url.as_ref().map(|url| format!(" ({url})")).unwrap_or_default();
                (message(&entry.level, format!("{}{about}", entry.text), None), &[][..])
            }
            _ => return,
        };
        let number = self.update(|state| state.console.add(message));
        if values.iter().any(has_more_than_preview) && self.state().console.being_printed < MAX_BEING_PRINTED {
            self.print_in_page(number, values.to_vec(), session);
        }
        self.release_logged();
    }

    /// Without a context, it is the URL of the session's outermost frame.
    fn url_of_context(&self, session: &SessionId, context: Option<i64>) -> String {
        let state = self.state();
        let in_order = state.frames.outside_in(&state.main);
        let mut own = in_order.iter().filter_map(|id| state.frames.get(id)).filter(|frame| frame.session == *session);
        let exact = own.clone().find(|frame| frame.page_context.as_ref().is_some_and(|it| Some(it.id) == context));
        clip(&exact.or(own.next()).unwrap_or(state.top()).url, MAX_URL_CHARS)
    }

    /// Asks at once, before the page changes the objects or goes away.
    fn print_in_page(self: &Arc<Self>, number: usize, values: Vec<RemoteObject>, session: &SessionId) {
        let ask = |value: &RemoteObject| {
            let simple = properties(value).filter(|property| !is_cut(property));
            let logged: Map<_, _> = simple.map(|it| (it.name.clone(), print_property(it).into())).collect();
            let call = CallFunctionOn {
                function_declaration: PRINT.into(),
                arguments: vec![json!({ "value": logged })],
                object_id: value.object_id.clone(),
                return_by_value: true,
                ..CallFunctionOn::default()
            };
            let (asked, preview) =
                (has_more_than_preview(value).then(|| self.browser.cdp.call(Some(session), &call)), print(value));
            async move {
                let Some(asked) = asked else { return preview };
                let reply = asked.await.ok().filter(|reply| reply.exception_details.is_none());
                reply.and_then(|reply| reply.result.value.as_str().map(str::to_owned)).unwrap_or(preview)
            }
        };
        let (tab, printed) = (self.clone(), join_all(values.iter().map(ask)));
        self.update(|state| state.console.being_printed += 1);
        tokio::spawn(async move {
            let text = clip(&format_values(&values, printed.await), MAX_CHARS);
            tab.update(|state| {
                state.console.being_printed -= 1;
                state.console.get_mut(number).map(|message| message.text = text)
            });
        });
    }

    /// Call it for each message. What a page logs or throws is kept alive for us until we release it.
    fn release_logged(&self) {
        if (self.messages_logged.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(CAPACITY) {
            for session in self.sessions() {
                self.browser.cdp.call(Some(&session), &ReleaseObjectGroup { object_group: "console" }).forget();
            }
        }
    }
}

fn properties(object: &RemoteObject) -> impl Iterator<Item = &PropertyPreview> {
    object.preview.iter().flat_map(|preview| &preview.properties)
}

/// A preview has only the name of a nested object, and only the ends of a long text.
fn is_cut(property: &PropertyPreview) -> bool {
    (property.r#type == "object" && property.value != "null") || property.value.contains('…')
}

fn has_more_than_preview(object: &RemoteObject) -> bool {
    match object.subtype.as_deref() {
        Some("map" | "set" | "proxy") => true,
        None | Some("array") => object.preview.as_ref().is_some_and(|it| it.overflow) || properties(object).any(is_cut),
        Some(_) => false,
    }
}

fn print_property(property: &PropertyPreview) -> String {
    match property.r#type.as_str() {
        "string" => json!(property.value).to_string(),
        "function" => "ƒ".into(),
        "accessor" => "(…)".into(),
        _ => property.value.clone(),
    }
}

/// A value much as a console prints it, from its preview alone.
pub(crate) fn print(object: &RemoteObject) -> String {
    let members = |keyed: bool| {
        let key = |item: &PropertyPreview| if keyed { format!("{}: ", item.name) } else { String::new() };
        let more = object.preview.iter().filter(|preview| preview.overflow).map(|_| "…".to_owned());
        properties(object).map(|item| key(item) + &print_property(item)).chain(more).collect::<Vec<_>>().join(", ")
    };
    match (&object.value, object.subtype.as_deref(), &object.description) {
        (Value::String(text), ..) => text.clone(),
        (_, Some("array"), _) if object.preview.is_some() => format!("[{}]", members(false)),
        (_, None, _) if object.preview.is_some() => format!("{{{}}}", members(true)),
        (_, _, Some(description)) => description.clone(),
        _ if object.r#type == "undefined" => "undefined".into(),
        (value, ..) => value.to_string(),
    }
}

/// Joins the printed values. Where the first is text, the next ones take the places of its `%s` and the like.
fn format_values(values: &[RemoteObject], printed: Vec<String>) -> String {
    let mut rest = printed.into_iter();
    let first = rest.next().unwrap_or_default();
    if rest.len() == 0 || !values[0].value.is_string() {
        return [first].into_iter().chain(rest).collect::<Vec<_>>().join(" ");
    }
    let (mut text, mut characters) = (String::new(), first.chars().peekable());
    while let Some(character) = characters.next() {
        match characters
            .next_if(|next| character == '%' && (*next == '%' || "csdifoO".contains(*next) && rest.len() > 0))
        {
            Some('c') => drop(rest.next()),
            None | Some('%') => text.push(character),
            Some(_) => text.extend(rest.next()),
        }
    }
    [text].into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

/// What was thrown, without its stack.
pub(crate) fn print_exception(details: &ExceptionDetails) -> String {
    let text = details.exception.as_ref().map_or_else(|| details.text.clone(), print);
    text.split(STACK_LINE).next().unwrap_or_default().to_owned()
}

fn place(url: &str, line: i32, column: i32) -> Option<String> {
    (!url.is_empty()).then(|| format!("{}:{}:{}", clip(url, MAX_URL_CHARS), line + 1, column + 1))
}

fn place_of_call(call: &CallFrame) -> Option<String> {
    place(&call.url, call.line_number, call.column_number)
}

fn place_of(details: &ExceptionDetails) -> Option<String> {
    place(details.url.as_ref()?, details.line_number, details.column_number)
}

/// A syntax error, and a thrown value that is no `Error`, have only a position.
fn print_stack(details: &ExceptionDetails) -> Option<String> {
    let description = details.exception.as_ref().and_then(|thrown| thrown.description.as_deref()).unwrap_or_default();
    let calls: Vec<_> = description.split(STACK_LINE).skip(1).take(STACK_DEPTH).collect();
    Some(clip(&if calls.is_empty() { place_of(details)? } else { calls.join("\n") }, MAX_CHARS))
}
