//! What a caller gets back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Failure;

/// The output of `ego-browser browse`. After a failure, the fields on the page tell how it then stood.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(title = "ego-browser browse result")]
pub struct Report {
    ok: bool,
    /// What went wrong, if anything did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// The step that failed. No later one was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) step: Option<FailedStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) title: Option<String>,
    /// What `extract` asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) snapshot: Option<Vec<SnapshotEntry>>,
    /// The absolute path of a PNG.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) screenshot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) downloads: Option<Vec<Download>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) events: Option<Events>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cookies: Option<Vec<Value>>,
    /// For op tabs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tabs: Option<Vec<ListedTab>>,
    /// For op close: false if there was no such tab or session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) closed: Option<bool>,
    /// What else the caller should know: an error status, a dialog, a popup, a list that was cut.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
}

impl Report {
    pub(super) fn conclude(self, outcome: Result<(), Failure>) -> Self {
        Self { ok: outcome.is_ok(), step: self.step.filter(|_| outcome.is_err()), error: outcome.err(), ..self }
    }
}

impl From<Failure> for Report {
    fn from(failure: Failure) -> Self {
        Self::default().conclude(Err(failure))
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Step")]
pub(super) struct FailedStep {
    /// Its place in `actions`, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// An action's type, `open` before the actions, or `read` after them.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#ref: Option<String>,
}

impl FailedStep {
    pub fn named(kind: &str) -> Option<Self> {
        Some(Self { index: None, kind: kind.to_owned(), selector: None, r#ref: None })
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Entry")]
pub(super) struct SnapshotEntry {
    pub r#ref: String,
    pub role: String,
    pub name: String,
    /// Matches this element alone, after a reload too.
    pub selector: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Download {
    pub suggested_filename: String,
    pub path: String,
}

/// The latest events of this call, oldest first.
#[derive(Serialize, JsonSchema)]
pub(super) struct Events {
    /// `{type, text}`
    pub console: Vec<Value>,
    /// `{message}`
    pub page_errors: Vec<Value>,
    /// `{method, url, type, status}`
    pub network: Vec<Value>,
    /// `{method, url, type, error}`
    pub request_failed: Vec<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ListedTab {
    pub tab_id: String,
    pub url: String,
    pub title: String,
}
