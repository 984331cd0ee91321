//! The request that carries a call into the injected script, and the answer that comes back.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::functions::Function;
use crate::{Error, Obstacle, Result};

/// Names an element that the script holds for us: a list of elements, and a place in it.
pub(crate) type Handle = (u32, u32);

/// A function with its arguments, in a form that code can pass on without knowing which function it is.
#[derive(Serialize)]
pub(crate) struct Invocation {
    name: &'static str,
    args: Value,
}

impl Invocation {
    pub fn of<F: Function>(function: &F) -> Self {
        Self { name: F::NAME, args: serde_json::json!(function) }
    }
}

#[derive(Serialize)]
pub(super) struct Request<'a> {
    pub invocation: &'a Invocation,
    pub receiver: Receiver,
}

/// What a function is called on.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Receiver {
    Document,
    /// The result is a list that holds nodes. It is returned as it is, outside any [`Answer`].
    DocumentForNodes,
    Held {
        handle: Handle,
    },
    /// The function runs only if there is exactly one match, and never with `list_only`.
    Query {
        query: PageQuery,
        list_only: bool,
    },
    /// The node that is passed beside the request.
    Node {
        row: Option<RowCheck>,
        may_be_detached: bool,
    },
}

/// The selectors that the page can resolve by itself.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "text", rename_all = "camelCase")]
pub(crate) enum PageQuery {
    Css(String),
    Xpath(String),
    /// This and the rest match only in the plainest case. A miss leaves the question to a capture.
    Text(String),
    ClickText(String),
    FieldLabel(String),
    ListLabel(String),
    CheckboxLabel(String),
    /// A role and a name.
    Role(String, String),
}

/// The texts and attribute values that the row around an element must still hold.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct RowCheck {
    pub levels_up: usize,
    pub marks: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Answer {
    pub handle: Option<Handle>,
    pub label: Option<String>,
    #[cfg_attr(test, ts(optional, type = "unknown"))]
    pub value: Option<Value>,
    /// Set for a query on which the function did not run.
    pub matches: Option<Matches>,
    pub refusal: Option<Refusal>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Matches {
    pub list: u32,
    /// For each match, whether it or its label is rendered.
    pub rendered: Vec<bool>,
}

/// Why a function did not go on.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Refusal {
    Blocked(Obstacle),
    Unsuitable(String),
    InvalidSelector(String),
    /// The row around the element now shows another record.
    Stale(String),
    /// The node of a capture is no longer in the document.
    Removed,
}

impl Answer {
    /// `element` names the receiver in an error.
    pub fn into_reply<R: DeserializeOwned>(self, element: &str) -> Result<R> {
        let element = element.to_owned();
        match self.refusal {
            None => decode(self.value.unwrap_or_default()),
            Some(Refusal::Blocked(obstacle)) => Err(Error::blocked(element, obstacle)),
            Some(Refusal::Unsuitable(reason)) => Err(Error::unsuitable(element, reason)),
            Some(Refusal::InvalidSelector(reason)) => Err(Error::InvalidSelector { target: element, reason }),
            Some(Refusal::Stale(_) | Refusal::Removed) => Err(Error::blocked(element, Obstacle::Detached)),
        }
    }
}

pub(crate) fn decode<R: DeserializeOwned>(value: Value) -> Result<R> {
    serde_json::from_value(value)
        .map_err(|error| Error::PageScript(format!("unexpected answer from the page: {error}")))
}
