//! The format of `spaces.json`, in which spaces outlive the process.

use ego_cdp::protocol::TargetId;
use serde::{Deserialize, Serialize};

use super::Ownership;
use super::labels::{TabMark, UsedLabels};
use crate::page::restore::RestorePoint;
use crate::tab::settings::Settings;

pub(crate) const FILE: &str = "spaces.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedSpaces {
    pub last_id: u64,
    pub all_stopped: bool,
    pub spaces: Vec<SavedSpace>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedSpace {
    pub id: u64,
    pub name: String,
    pub ownership: Ownership,
    pub message: Option<String>,
    pub profile: String,
    pub isolated: bool,
    pub tabs: Vec<SavedTab>,
    #[serde(default, skip_serializing_if = "Settings::is_default")]
    pub settings: Settings,
    #[serde(default)]
    pub labels: UsedLabels,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedTab {
    pub url: String,
    pub title: String,
    pub active: bool,
    #[serde(flatten)]
    pub mark: TabMark,
    /// It was unloaded because nobody used it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub idle: bool,
    /// It was idle, and had taken no input or script. So it comes back as the agent knew it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// What else it had when it was idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restore: Option<RestorePoint>,
    /// The id that it had, for the runs that were using it.
    #[serde(skip)]
    pub former_id: Option<TargetId>,
}
