//! The runs that are working in a space. Each has its own current tab, and keeps the tabs that it uses until it ends.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use ego_cdp::protocol::TargetId;

use super::{Space, State};
use crate::tab::usage::RunId;
use crate::tab::{Tab, TabOwner};

pub(super) struct Runs {
    /// Each run's current tab. It is `None` until the space has had a tab for the run to start in.
    current: HashMap<RunId, Option<TargetId>>,
    /// The run that has each tab to itself.
    users: HashMap<TargetId, RunId>,
    /// The run for which a tab is being opened. The tab is its own from the first moment.
    opening_for: Option<RunId>,
    last_left: Instant,
}

impl Runs {
    pub fn new() -> Self {
        Self { current: HashMap::new(), users: HashMap::new(), opening_for: None, last_left: Instant::now() }
    }

    pub fn is_empty(&self) -> bool {
        self.current.is_empty()
    }

    pub fn is_opening_for_agent(&self) -> bool {
        self.opening_for.is_some()
    }

    fn is_anothers(&self, tab: &TargetId, run: RunId) -> bool {
        self.users.get(tab).is_some_and(|user| *user != run)
    }

    /// A popup belongs to the run that uses its opener.
    pub fn on_new_tab(&mut self, tab: &Tab) {
        let user = tab.opener.as_ref().map_or(self.opening_for, |opener| self.users.get(opener).copied());
        if let Some(user) = user.filter(|user| self.current.contains_key(user)) {
            self.users.insert(tab.id.clone(), user);
        }
    }

    /// The runs that were in a closed tab return to its opener.
    pub fn on_closed_tab(&mut self, gone: &Tab) {
        self.users.remove(&gone.id);
        if let Some(opener) = &gone.opener {
            self.redirect(&gone.id, opener);
        }
    }

    /// Moves the runs whose current tab is `from`.
    pub fn redirect(&mut self, from: &TargetId, to: &TargetId) {
        for current in self.current.values_mut().flatten().filter(|current| *current == from) {
            *current = to.clone();
        }
    }

    /// A tab that is loaded again has a new id.
    pub fn on_reopened_tab(&mut self, former: &TargetId, new: &TargetId) {
        self.redirect(former, new);
        if let Some(user) = self.users.remove(former) {
            self.users.insert(new.clone(), user);
        }
    }
}

impl State {
    /// A run starts in the space's current tab. When its tab has closed, it goes on in the last that no other run uses.
    fn tab_of(&self, run: RunId) -> Option<&Arc<Tab>> {
        let find = |id: &TargetId| self.tabs.iter().find(|tab| tab.id == *id);
        let last_free = || self.tabs.iter().rfind(|tab| !self.runs.is_anothers(&tab.id, run));
        match self.runs.current.get(&run).and_then(Option::as_ref) {
            Some(own) => find(own).or_else(last_free),
            None => find(self.current.as_ref()?),
        }
    }
}

impl Space {
    /// Counts the run as working here until [`Self::leave`]. True if another run is too.
    pub fn enter(&self, run: RunId) -> bool {
        let state = &mut *self.state.lock();
        state.runs.current.entry(run).or_insert_with(|| state.current.clone());
        state.runs.current.len() > 1
    }

    /// Lets go of the keys and buttons that the run holds down. True if there were any.
    pub fn release_input_of(&self, run: RunId) -> bool {
        let own = self.tabs().into_iter().filter(|tab| self.agent_has_control() && self.user_of(tab) == Some(run));
        own.filter(|tab| tab.release_all_input()).count() > 0
    }

    pub fn leave(&self, run: RunId) {
        self.release_input_of(run);
        let runs = &mut self.state.lock().runs;
        runs.current.remove(&run);
        runs.users.retain(|_, user| *user != run);
        runs.last_left = Instant::now();
        self.tab_released.notify_waiters();
    }

    /// The other runs that are working here.
    pub fn other_runs(&self, run: RunId) -> Vec<RunId> {
        self.state.lock().runs.current.keys().copied().filter(|other| *other != run).collect()
    }

    /// When the last run left, or the person gave the space back. `None` while either has it.
    pub fn unused_since(&self) -> Option<Instant> {
        let state = self.state.lock();
        state.is_unused().then_some(state.runs.last_left.max(state.control_passed))
    }

    pub fn current_tab_of(&self, run: RunId) -> Option<Arc<Tab>> {
        self.state.lock().tab_of(run).cloned()
    }

    /// The same, and the run stays with that tab wherever others go.
    pub fn stay_in_current_tab(&self, run: RunId) -> Option<Arc<Tab>> {
        let mut state = self.state.lock();
        let tab = state.tab_of(run)?.clone();
        state.runs.current.insert(run, Some(tab.id.clone()));
        Some(tab)
    }

    /// Makes the tab the run's current one, and the one in which new runs start.
    pub fn make_current_for(&self, run: RunId, tab: &Tab) {
        self.state.lock().runs.current.insert(run, Some(tab.id.clone()));
        self.claim_tab(run, tab);
        self.make_current(tab);
    }

    /// The person turns to a tab, and the run that was in the last one follows.
    pub fn make_current_for_person(&self, tab: &Tab) {
        if let Some(last) = self.current_tab() {
            self.state.lock().runs.redirect(&last.id, &tab.id);
        }
        self.make_current(tab);
    }

    /// Gives the run the tab until it ends. False if another run has it.
    pub fn claim_tab(&self, run: RunId, tab: &Tab) -> bool {
        *self.state.lock().runs.users.entry(tab.id.clone()).or_insert(run) == run
    }

    /// The same, as soon as no other run has it.
    pub async fn await_tab(&self, run: RunId, tab: &Tab) {
        loop {
            let released = self.tab_released.notified();
            if self.claim_tab(run, tab) {
                return;
            }
            released.await;
        }
    }

    pub fn user_of(&self, tab: &Tab) -> Option<RunId> {
        self.state.lock().runs.users.get(&tab.id).copied()
    }

    /// Whether the run may take the tab to another page: no other run uses it, or has started in it.
    pub fn is_free_for(&self, run: RunId, tab: &Tab) -> bool {
        let runs = &self.state.lock().runs;
        let has_other = || runs.current.iter().any(|(other, own)| *other != run && own.as_ref() == Some(&tab.id));
        runs.users.get(&tab.id).map_or_else(|| !has_other(), |user| *user == run)
    }

    /// The tabs that no other run uses.
    pub fn tabs_of(&self, run: RunId) -> Vec<Arc<Tab>> {
        let mut tabs = self.tabs();
        let runs = &self.state.lock().runs;
        tabs.retain(|tab| !runs.is_anothers(&tab.id, run));
        tabs
    }

    pub(super) fn set_opening_for(&self, run: Option<RunId>) {
        self.state.lock().runs.opening_for = run;
    }
}
