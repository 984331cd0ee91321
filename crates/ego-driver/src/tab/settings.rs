//! What a space has changed for testing, and how a tab's sessions are brought in line with it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use ego_cdp::Pending;
use ego_cdp::protocol::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tab;
use super::emulation::Emulation;
use super::mocks::Mock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub emulation: Emulation,
    /// Oldest first.
    pub mocks: Vec<Mock>,
    /// Host names, each with or without a port.
    pub accepted_certificates: BTreeSet<String>,
    /// The person is using the pages, so copying and pasting reach their own clipboard.
    #[serde(skip)]
    pub has_persons_clipboard: bool,
    /// Whether writes are guarded at present. `None` for a space that has no guard.
    #[serde(skip)]
    pub guards_writes: Option<bool>,
}

/// What is not real in a space's pages.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TestSettings {
    #[serde(flatten)]
    pub emulation: Emulation,
    /// Their patterns, each after its method if it has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mocks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_certificates: Vec<String>,
    /// The path of the video that is being made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<PathBuf>,
}

impl Settings {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// `None` if there is nothing to tell.
    pub fn describe(&self, recording: Option<PathBuf>) -> Option<TestSettings> {
        (!self.is_default() || recording.is_some()).then(|| TestSettings {
            emulation: self.emulation.clone(),
            mocks: self.mocks.iter().map(Mock::label).collect(),
            accepted_certificates: self.accepted_certificates.iter().cloned().collect(),
            recording,
        })
    }

    /// What holds while the person drives: they get true answers, from the real network.
    pub fn for_person(&self) -> Self {
        Self {
            emulation: Emulation { offline: false, network: None, ..self.emulation.clone() },
            mocks: Vec::new(),
            accepted_certificates: self.accepted_certificates.clone(),
            has_persons_clipboard: true,
            guards_writes: None,
        }
    }

    fn changes_pages(&self) -> bool {
        self.emulation != Emulation::default() || !self.mocks.is_empty() || !self.accepted_certificates.is_empty()
    }

    pub(super) fn changes_network(&self) -> bool {
        !self.mocks.is_empty() || self.emulation.offline || self.emulation.network.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SessionKind {
    Tab,
    Frame,
    Worker,
}

/// Sends the calls that take one session from `old` to `new`. What is the same in both costs nothing.
pub(super) struct Change<'a> {
    pub tab: &'a Arc<Tab>,
    pub session: &'a SessionId,
    pub kind: SessionKind,
    pub old: &'a Settings,
    pub new: &'a Settings,
    /// The session has only just attached.
    pub is_new: bool,
    pub sent: Vec<Pending<Done>>,
}

impl Change<'_> {
    pub fn send<C: Call<Reply = Done>>(&mut self, call: &C) {
        self.sent.push(self.tab.browser.cdp.call(Some(self.session), call));
    }

    pub fn affects<T: PartialEq>(&self, part: impl Fn(&Settings) -> T) -> bool {
        part(self.old) != part(self.new)
    }

    /// Runs a script now, and in each new document for as long as that part of the settings stays as it is.
    pub fn keep_script<T: PartialEq + Send + Sync + 'static>(
        &self,
        source: String,
        world: Option<&str>,
        part: fn(&Settings) -> T,
    ) {
        let (tab, session, value) = (self.tab.clone(), self.session.clone(), part(self.new));
        let script = json!({ "source": source, "worldName": world.unwrap_or_default(), "runImmediately": true });
        let added = tab.browser.cdp.call_raw::<AddedScript>(Some(&session), AddScriptOnNewDocument::METHOD, &script);
        tokio::spawn(async move {
            let Ok(AddedScript { identifier }) = added.await else { return };
            tab.settings_change(|settings| part(settings) != value).await;
            tab.browser.cdp.call(Some(&session), &RemoveScriptOnNewDocument { identifier }).forget();
        });
    }

    fn apply(mut self) -> Vec<Pending<Done>> {
        self.emulate();
        self.guard_writes();
        if self.kind == SessionKind::Worker {
            return self.sent;
        }
        // A service worker serves every space, so its requests cannot be changed for one. Nor may a cache answer.
        // One that saw a refused write could also keep it, and send it later.
        let bypass = |settings: &Settings| settings.changes_network() || settings.guards_writes == Some(true);
        if self.affects(bypass) {
            self.send(&BypassServiceWorker { bypass: bypass(self.new) });
        }
        if self.affects(|settings| settings.mocks.is_empty()) {
            self.send(&SetCacheDisabled { cache_disabled: !self.new.mocks.is_empty() });
        }
        if self.kind == SessionKind::Tab && !self.tab.state().ended {
            self.tab.browser.hold_popups_of(&self.tab.id, self.new.changes_pages());
        }
        self.decide_on_certificates();
        self.choose_clipboard();
        self.sent
    }
}

impl Tab {
    pub fn settings(&self) -> Arc<Settings> {
        self.state().test_settings.clone()
    }

    /// Gives every session the settings, and gives the calls that do so.
    pub fn apply_settings(self: &Arc<Self>, new: &Arc<Settings>) -> Vec<Pending<Done>> {
        let old = &self.update(|state| std::mem::replace(&mut state.test_settings, new.clone()));
        let (own, workers) = (self.session(), self.state().workers.clone());
        let mut sent = Vec::new();
        for session in &self.sessions() {
            let kind = if own.as_ref() == Some(session) { SessionKind::Tab } else { SessionKind::Frame };
            sent.extend(Change { tab: self, session, kind, old, new, is_new: false, sent: Vec::new() }.apply());
            if old.mocks != new.mocks || old.accepted_certificates != new.accepted_certificates {
                sent.push(self.intercept_requests(session));
            }
        }
        for session in &workers {
            sent.extend(
                Change { tab: self, session, kind: SessionKind::Worker, old, new, is_new: false, sent: Vec::new() }
                    .apply(),
            );
        }
        sent
    }

    /// Gives them to a session that has just attached, before its target runs.
    pub(super) fn apply_settings_to_new(self: &Arc<Self>, session: &SessionId, kind: SessionKind) {
        let (old, new) = (&Settings::default(), &*self.settings());
        Change { tab: self, session, kind, old, new, is_new: true, sent: Vec::new() }.apply();
    }

    /// Waits until the settings pass the test, or the tab is no more.
    async fn settings_change(&self, test: impl Fn(&Settings) -> bool) {
        let _ = self.state.subscribe().wait_for(|state| state.ended || test(&state.test_settings)).await;
    }
}
