//! Turns a space's tabs into records of their addresses, and back.

use futures_util::future::join_all;

use super::saved::SavedTab;
use super::{Ownership, Space, State};
use crate::page::Op;
use crate::page::restore::RestorePoint;
use crate::tab::{Tab, TabOwner};

impl State {
    pub(super) fn is_unused(&self) -> bool {
        self.runs.is_empty() && self.control.ownership == Ownership::Agent
    }
}

impl Space {
    /// Turns live tabs into unloaded ones, as their browser ends.
    pub fn unload(&self) {
        self.window.lock().take();
        let mut state = self.state.lock();
        state.unloaded = state.saved_tabs();
        (state.tabs, state.current) = (Vec::new(), None);
        state.labels.marks.clear();
    }

    /// Closes the tabs and the window of a space that nobody uses. The caller holds [`Self::opening`], and gives an
    /// operation and a restore point for each tab.
    pub async fn unload_idle(&self, mut points: Vec<(Op, RestorePoint)>) {
        // Once the window is no longer the space's, its closing does not count as the person's doing.
        let (tabs, window) = (self.tabs(), self.window());
        self.unload();
        for (saved, tab) in self.state.lock().unloaded.iter_mut().zip(&tabs) {
            (saved.idle, saved.unchanged) = (true, !tab.is_changed());
        }
        let keep = |points: &[(Op, RestorePoint)]| {
            let mut state = self.state.lock();
            state.unloaded.iter_mut().zip(points).for_each(|(saved, (_, point))| saved.restore = Some(point.clone()));
        };
        keep(&points);
        self.changed();
        join_all(points.iter_mut().map(|(op, point)| point.take_other_sites(op))).await;
        keep(&points);
        join_all(tabs.iter().map(|tab| tab.close())).await;
        if let Some(window) = window {
            window.close().await;
        }
    }

    /// The next tab to open again, if the space has unloaded ones or its browser has ended.
    pub fn next_unloaded_tab(&self) -> Option<SavedTab> {
        if self.tabs().iter().any(|tab| tab.browser.cdp.is_closed()) {
            self.unload();
        }
        self.state.lock().unloaded.first().cloned()
    }

    /// Forgets the next unloaded tab. The runs that used it go on in `reopened`.
    pub fn pop_unloaded_tab(&self, reopened: Option<&Tab>) {
        let mut state = self.state.lock();
        let saved = (!state.unloaded.is_empty()).then(|| state.unloaded.remove(0));
        let Some((saved, tab)) = saved.zip(reopened) else { return };
        state.labels.marks.insert(tab.id.clone(), saved.mark);
        if let Some(former) = saved.former_id {
            state.runs.on_reopened_tab(&former, &tab.id);
        }
    }

    /// The task has ended and its pages were left for the person, or an agent has gone on with it.
    pub fn set_left_for_person(&self, is_left: bool) {
        let was_left = std::mem::replace(&mut self.state.lock().is_left_for_person, is_left);
        if was_left != is_left {
            self.pass_on_settings();
            self.changes.send_replace(());
        }
    }

    pub fn is_left_for_person(&self) -> bool {
        self.state.lock().is_left_for_person
    }

    pub fn has_tabs(&self) -> bool {
        let state = self.state.lock();
        !state.tabs.is_empty() || !state.unloaded.is_empty()
    }

    /// Whether the space needs its browser: for a tab, a download, or the cookies of an isolated space.
    pub fn needs_browser(&self) -> bool {
        let has_context = self.state.lock().context.as_ref().is_some_and(|(browser, _)| !browser.cdp.is_closed());
        has_context || self.tabs().iter().any(|tab| !tab.browser.cdp.is_closed()) || self.downloads.is_transferring()
    }

    /// Whether the next process would find all of the space on disk.
    pub fn is_wholly_saved(&self) -> bool {
        let urls = |tabs: Vec<SavedTab>| tabs.into_iter().map(|tab| tab.url).collect::<Vec<_>>();
        let in_memory = self.state.lock().saved_tabs();
        let has_private_part = in_memory.iter().flat_map(|tab| &tab.restore).any(RestorePoint::has_private_part);
        let saved = self.to_saved();
        let has_its_settings = saved.settings == *self.settings() && self.recording_path().is_none();
        let has_its_tabs = !has_private_part && urls(in_memory) == urls(saved.tabs);
        has_its_tabs && has_its_settings && self.downloads.waiting().is_empty() && !self.has_held_writes()
    }
}
