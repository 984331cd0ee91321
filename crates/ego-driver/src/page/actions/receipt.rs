//! What an action reports.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Dialog;
use crate::policy::MASK;
use crate::text::clip;

pub(super) const MAX_VALUE_CHARS: usize = 200;

/// What an action hit, and what it began.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// The element that got the input.
    pub target: String,
    /// What the field holds now. A password is masked, and a long text is cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// Where the tab went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The HTTP status or network error of that navigation, when it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The field that the page found invalid, with the browser's words. Its form was not sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid: Option<String>,
    /// Fields that the page has changed since they were filled, with what they hold now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<String>,
    /// A navigation whose server has not answered yet. Do not repeat the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_tab: Option<NewTab>,
    /// A dialog or a prompt of the browser, which `handleDialog` answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    /// A prompt of the browser that was declined before it opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dismissed: Option<Dialog>,
    /// The title of a dialog that opened within the page. Use its controls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opened: Option<String>,
    /// The name of a download that began. `waitForDownload` gives the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
    /// The page asked for a file. `uploadFile` on the same target gives it one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub file_chooser: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub tab_closed: bool,
    /// The ids of all the tabs that opened, of which `new_tab` is the last.
    #[serde(skip)]
    pub popups: Vec<String>,
    /// The values of the options that a list was left with. For a custom list, they are the options' names.
    #[serde(skip)]
    pub selected: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewTab {
    pub target_id: String,
    pub url: String,
}

impl Receipt {
    pub(crate) fn on(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }

    pub(crate) fn with_value(self, value: &str, sensitive: bool) -> Self {
        Self { value: Some(if sensitive { MASK.into() } else { clip(value, MAX_VALUE_CHARS) }), ..self }
    }
}
