//! The format of `spaces.json`, in which spaces outlive the process.

use serde::{Deserialize, Serialize};

use super::Ownership;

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
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedTab {
    pub url: String,
    pub title: String,
    pub active: bool,
}
