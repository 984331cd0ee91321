//! A tab's recent console messages and page errors.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;

use ego_cdp::protocol::{ExceptionDetails, ReleaseObjectGroup, RemoteObject};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Tab;
use crate::text::clip;

const CAPACITY: usize = 500;
const MAX_CHARS: usize = 2000;
const STACK_DEPTH: usize = 5;
const STACK_LINE: &str = "\n    at ";

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ConsoleMessage {
    /// `log`, `warning`, `error` and so on; `pageerror` for an uncaught exception.
    #[serde(rename = "type")]
    pub level: String,
    pub text: String,
    /// Where an uncaught exception was thrown: its first calls, each with file, line and column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

#[derive(Default)]
pub(crate) struct Console(pub VecDeque<ConsoleMessage>);

impl Console {
    pub fn push(&mut self, level: &str, text: &str) {
        self.add(level, text, None);
    }

    pub fn push_exception(&mut self, details: &ExceptionDetails) {
        self.add("pageerror", &print_exception(details), print_stack(details));
    }

    fn add(&mut self, level: &str, text: &str, stack: Option<String>) {
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(ConsoleMessage { level: level.to_owned(), text: clip(text, MAX_CHARS), stack });
    }
}

impl Tab {
    /// Call it for each message. What a page logs or throws is kept alive for us until we release it.
    pub(super) fn release_logged_objects(&self) {
        if (self.messages_logged.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(CAPACITY) {
            for session in self.sessions() {
                self.browser.cdp.call(Some(&session), &ReleaseObjectGroup { object_group: "console" }).forget();
            }
        }
    }
}

/// A value much as a console prints it.
pub(crate) fn print(object: &RemoteObject) -> String {
    let members = |keyed: bool| {
        let properties = object.preview.iter().flat_map(|preview| &preview.properties);
        let shown =
            properties.map(|item| if keyed { format!("{}: {}", item.name, item.value) } else { item.value.clone() });
        shown.collect::<Vec<_>>().join(", ")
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

/// What was thrown, without its stack.
pub(crate) fn print_exception(details: &ExceptionDetails) -> String {
    let text = details.exception.as_ref().map_or_else(|| details.text.clone(), print);
    text.split(STACK_LINE).next().unwrap_or_default().to_owned()
}

/// A syntax error, and a thrown value that is no `Error`, have only a position.
fn print_stack(details: &ExceptionDetails) -> Option<String> {
    let description = details.exception.as_ref().and_then(|thrown| thrown.description.as_deref()).unwrap_or_default();
    let calls: Vec<_> = description.split(STACK_LINE).skip(1).take(STACK_DEPTH).collect();
    let position = |url| format!("{url}:{}:{}", details.line_number + 1, details.column_number + 1);
    let stack = if calls.is_empty() { details.url.as_ref().map(position)? } else { calls.join("\n") };
    Some(clip(&stack, MAX_CHARS))
}
