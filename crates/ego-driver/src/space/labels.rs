//! The labels of a space's tabs, such as `p1`, and who opened each tab.
//!
//! Unlike a tab's id, a label outlives a restart of the browser. No label is given twice in a space.

use std::collections::HashMap;

use ego_cdp::protocol::TargetId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ownership, Space};
use crate::tab::{Tab, TabOwner};
use crate::text::clip;
use crate::{Error, Result};

const MAX_LABEL_CHARS: usize = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum OpenedBy {
    Agent,
    /// It may be the person's.
    #[default]
    Unknown,
}

/// What is known of one tab.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TabMark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub opened_by: OpenedBy,
}

/// The labels that a space has given so far.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UsedLabels {
    /// From `p1` up to this number.
    count: u64,
    /// Those that an agent chose.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chosen: Vec<String>,
}

impl UsedLabels {
    fn contains(&self, label: &str) -> bool {
        let number = label.strip_prefix('p').and_then(|digits| digits.parse::<u64>().ok());
        number.is_some_and(|number| (1..=self.count).contains(&number)) || self.chosen.iter().any(|used| used == label)
    }

    fn next(&mut self) -> String {
        loop {
            self.count += 1;
            let label = format!("p{}", self.count);
            if !self.chosen.contains(&label) {
                return label;
            }
        }
    }

    fn choose(&mut self, label: &str) -> Result<String> {
        let is_word = label.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        if !is_word || !(1..=MAX_LABEL_CHARS).contains(&label.chars().count()) {
            return Err(Error::InvalidArgument(format!("A label is 1 to {MAX_LABEL_CHARS} letters, digits, - and _.")));
        }
        if self.contains(label) {
            return Err(Error::InvalidArgument(format!(
                "The label {label:?} has been used in this task space. Choose another."
            )));
        }
        self.chosen.push(label.to_owned());
        Ok(label.to_owned())
    }
}

pub(super) struct Labels {
    pub used: UsedLabels,
    pub marks: HashMap<TargetId, TabMark>,
    /// The tab that was in front when the agent last got the space back.
    pub persons_tab: Option<TargetId>,
}

impl Labels {
    pub fn new(used: UsedLabels) -> Self {
        Self { used, marks: HashMap::new(), persons_tab: None }
    }

    pub fn mark_of(&self, tab: &TargetId) -> TabMark {
        self.marks.get(tab).cloned().unwrap_or_default()
    }
}

impl Space {
    pub fn mark_of(&self, tab: &Tab) -> TabMark {
        self.state.lock().labels.mark_of(&tab.id)
    }

    pub fn set_mark(&self, tab: &Tab, mark: TabMark) {
        self.state.lock().labels.marks.insert(tab.id.clone(), mark);
        self.changed();
    }

    pub fn has_had_labels(&self) -> bool {
        let used = &self.state.lock().labels.used;
        used.count > 0 || !used.chosen.is_empty()
    }

    /// Gives the tab the chosen label or the next one, unless it has one.
    pub fn label(&self, tab: &Tab, chosen: Option<&str>) -> Result<()> {
        let mut state = self.state.lock();
        let Labels { used, marks, .. } = &mut state.labels;
        let mark = marks.entry(tab.id.clone()).or_default();
        match (&mark.label, chosen) {
            (Some(label), Some(chosen)) if label != chosen => {
                return Err(Error::InvalidArgument(format!("That tab is already the Page {label:?}.")));
            }
            (Some(_), _) => {}
            (None, Some(chosen)) => mark.label = Some(used.choose(chosen)?),
            (None, None) => mark.label = Some(used.next()),
        }
        drop(state);
        self.changed();
        Ok(())
    }

    /// A page is about to get a popup. That is the agent's if the page is, and it has a label if the page has.
    pub fn mark_popup(&self, opener: &Tab, popup: &TargetId) {
        let state = &mut *self.state.lock();
        let TabMark { label, opened_by } = state.labels.mark_of(&opener.id);
        if state.control.ownership == Ownership::Agent && (label.is_some() || opened_by == OpenedBy::Agent) {
            let mark = TabMark { label: label.map(|_| state.labels.used.next()), opened_by: OpenedBy::Agent };
            state.labels.marks.insert(popup.clone(), mark);
        }
    }

    /// The tab with this label, or else with this id.
    pub fn tab_named(&self, name: &str) -> Result<std::sync::Arc<Tab>> {
        let state = self.state.lock();
        let label_of = |tab: &Tab| state.labels.marks.get(&tab.id)?.label.as_deref();
        let found = state.tabs.iter().find(|tab| label_of(tab) == Some(name) || tab.id.0 == name);
        found.cloned().ok_or_else(|| Error::PageNotFound {
            label: clip(name, 60),
            has_ended: state.labels.used.contains(name),
            open: state.tabs.iter().filter_map(|tab| label_of(tab)).map(str::to_owned).collect(),
        })
    }

    pub fn persons_tab(&self) -> Option<TargetId> {
        self.state.lock().labels.persons_tab.clone()
    }
}
