//! The format of `spaces.json`, in which spaces outlive the process.

use std::path::Path;

use ego_cdp::protocol::TargetId;
use serde::{Deserialize, Serialize};

use super::Ownership;
use super::labels::{TabMark, UsedLabels};
use crate::home::Home;
use crate::page::restore::RestorePoint;
use crate::tab::settings::Settings;
use crate::{Result, WriteMode};

pub(crate) const FILE: &str = "spaces.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedSpaces {
    pub last_id: u64,
    pub all_stopped: bool,
    pub spaces: Vec<SavedSpace>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed_by_person: Vec<Closure>,
}

impl SavedSpaces {
    pub fn load(home: &Home) -> Result<Self> {
        let mut saved: Self = home.load(FILE)?;
        // Version 0.2.0 noted neither which spaces were sign-ins, nor which a stop had taken. It gave all of them back.
        let is_held_in_old_file =
            |space: &&mut SavedSpace| space.ownership == Ownership::User && space.without_stop.is_none();
        for space in saved.spaces.iter_mut().filter(is_held_in_old_file) {
            let usual = format!("sign in to {}", space.profile);
            space.for_login |= space.name == usual || space.name == format!("{usual} ({})", space.id);
            space.without_stop = (saved.all_stopped && !space.for_login).then_some(Ownership::Agent);
        }
        Ok(saved)
    }
}

/// Fails if a driver could not load this home's spaces.
pub fn check_saved_spaces(home: &Path) -> Result<()> {
    Home::read::<SavedSpaces>(home, FILE).map(drop)
}

/// Whether the person has stopped all agents in this home. It needs no driver, since a stop is saved at once.
pub fn is_all_stopped(home: &Path) -> bool {
    let saved = std::fs::read(home.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    saved.is_some_and(|saved: SavedSpaces| saved.all_stopped)
}

/// A space that the person closed before its agent had finished.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Closure {
    pub id: u64,
    pub name: String,
    pub at_ms: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedSpace {
    pub id: u64,
    pub name: String,
    pub ownership: Ownership,
    /// Who gets the space when a stop of all agents ends.
    #[serde(default)]
    pub without_stop: Option<Ownership>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_login: bool,
    /// Its agent completed the task, and kept the pages.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub left_for_person: bool,
    pub message: Option<String>,
    pub profile: String,
    pub isolated: bool,
    pub tabs: Vec<SavedTab>,
    #[serde(default, skip_serializing_if = "Settings::is_default")]
    pub settings: Settings,
    /// The strictest mode that a script has chosen.
    #[serde(default, skip_serializing_if = "WriteMode::is_allow")]
    pub writes: WriteMode,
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
