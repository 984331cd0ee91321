//! A task space: its tabs, its owner, and what happened in it.

mod control;
mod downloads;
mod events;
pub(crate) mod first_visits;
mod key;
pub(crate) mod labels;
mod mp4;
pub(crate) mod recording;
pub(crate) mod router;
mod runs;
pub(crate) mod saved;
mod secrets;
mod settings;
mod tabs;
pub(crate) mod traffic;
pub(crate) mod trail;
mod unload;
pub(crate) mod window;
pub(crate) mod writes;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ego_cdp::protocol::{BrowserContextId, CancelDownload, DisposeBrowserContext, TargetId};
use ego_cdp::{Event, EventBuffer};
use futures_util::future::join_all;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use self::control::Control;
pub use self::control::Ownership;
pub(crate) use self::control::Transfer;
use self::downloads::Downloads;
pub(crate) use self::downloads::remove_partial_files;
pub use self::downloads::{Download, DownloadStart};
pub use self::events::BrowserEvent;
use self::first_visits::FirstVisits;
pub use self::key::SpaceKey;
use self::labels::Labels;
use self::runs::Runs;
use self::saved::{SavedSpace, SavedTab};
pub(crate) use self::secrets::recall_secrets;
use self::trail::{Trail, TrailStore};
use self::window::SpaceWindow;
use crate::chromium::{Browser, Note};
use crate::home::Home;
use crate::policy::{Entered, Secrets};
use crate::tab::field_edits::FieldEdit;
use crate::tab::settings::Settings;
use crate::tab::{Tab, TabOwner};
use crate::{AllowedFolders, Copied, Error, Result, WriteMode};

/// A page behind a dialog never confirms that it intercepts files, and loads nothing either.
const INTERCEPT_TIMEOUT: Duration = Duration::from_secs(2);

/// A task space, as scripts see it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpaceInfo {
    pub id: u64,
    pub task_id: String,
    pub name: String,
    pub ownership: Ownership,
    pub created_by: String,
    pub recent_tab_titles: Vec<String>,
    pub profile: String,
    /// The account of the profile, where it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub isolated: bool,
    /// What becomes of its writes, on sites that have no mode of their own. It is absent for `allow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<WriteMode>,
    /// What the agent asked of the person, from a hand-off until the space comes back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

pub(crate) struct Space {
    pub id: u64,
    pub name: String,
    pub profile: String,
    pub isolated: bool,
    /// The person signs in here, and no agent ever gets it.
    pub for_login: bool,
    pub first_visits: FirstVisits,
    pub downloads: Downloads,
    pub secrets: Secrets,
    pub trail: Trail,
    trails: std::sync::Weak<TrailStore>,
    pub window: Mutex<Option<Arc<SpaceWindow>>>,
    home: Arc<Home>,
    /// Those of its secrets, as its profile has them.
    fingerprints: Mutex<Note>,
    /// The folders of the last confined agent that worked here. They stay in force, since its pages live on.
    allowed_folders: Mutex<Option<Arc<AllowedFolders>>>,
    /// Held while tabs are opened, so that two callers do not both open the first.
    pub opening: tokio::sync::Mutex<()>,
    /// Held while the first label is given, for the same reason.
    pub first_labelling: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    tab_released: tokio::sync::Notify,
    events: Mutex<EventBuffer>,
    pub traffic: Mutex<traffic::Traffic>,
    settings: Mutex<Arc<Settings>>,
    writes: Mutex<writes::Ledger>,
    clipboard: Mutex<Copied>,
    recording: Mutex<Option<recording::Recording>>,
    /// The driver's signal that something worth saving or showing has changed.
    changes: watch::Sender<()>,
}

struct State {
    control: Control,
    message: Option<String>,
    closed: bool,
    closed_by_person: bool,
    /// How often the person has taken the space.
    takeovers: u64,
    /// Cancelled when the agent loses the space, to stop its work in flight.
    turn: CancellationToken,
    tabs: Vec<Arc<Tab>>,
    /// The tab that the person sees, and in which a new run starts.
    current: Option<TargetId>,
    runs: Runs,
    labels: Labels,
    control_passed: Instant,
    is_left_for_person: bool,
    /// The browser that its tabs were last in.
    browser: std::sync::Weak<Browser>,
    /// Tabs that were idle or whose browser has ended, to be opened again on next use.
    unloaded: Vec<SavedTab>,
    context: Option<(Arc<Browser>, BrowserContextId)>,
}

impl State {
    fn saved_tabs(&self) -> Vec<SavedTab> {
        let live = self.tabs.iter().map(|tab| SavedTab {
            url: tab.url(),
            title: tab.state().title.clone(),
            active: self.current.as_ref() == Some(&tab.id),
            mark: self.labels.mark_of(&tab.id),
            former_id: Some(tab.id.clone()),
            ..SavedTab::default()
        });
        live.chain(self.unloaded.iter().cloned()).collect()
    }
}

impl Space {
    pub fn new(saved: SavedSpace, home: Arc<Home>, changes: watch::Sender<()>, trails: &Arc<TrailStore>) -> Arc<Self> {
        Arc::new(Self {
            id: saved.id,
            name: saved.name,
            profile: saved.profile,
            isolated: saved.isolated,
            for_login: saved.for_login,
            trail: Trail::load(&home, saved.id),
            trails: Arc::downgrade(trails),
            downloads: Downloads::new(home.clone(), saved.id),
            window: Mutex::default(),
            home,
            secrets: Secrets::default(),
            fingerprints: Mutex::new(secrets::empty_note(saved.id)),
            allowed_folders: Mutex::default(),
            first_visits: FirstVisits::default(),
            opening: tokio::sync::Mutex::default(),
            first_labelling: tokio::sync::Mutex::default(),
            state: Mutex::new(State {
                control: Control {
                    ownership: saved.ownership,
                    without_stop: saved.without_stop.unwrap_or(saved.ownership),
                },
                message: saved.message,
                closed: false,
                closed_by_person: false,
                takeovers: 0,
                turn: CancellationToken::new(),
                tabs: Vec::new(),
                current: None,
                runs: Runs::new(),
                labels: Labels::new(saved.labels),
                control_passed: Instant::now(),
                is_left_for_person: saved.left_for_person,
                browser: std::sync::Weak::new(),
                unloaded: saved.tabs,
                context: None,
            }),
            tab_released: tokio::sync::Notify::new(),
            events: Mutex::default(),
            traffic: Mutex::default(),
            settings: Mutex::new(Arc::new(saved.settings)),
            writes: Mutex::new(writes::Ledger::new(saved.writes)),
            clipboard: Mutex::default(),
            recording: Mutex::default(),
            changes,
        })
    }

    pub fn to_saved(&self) -> SavedSpace {
        let writes = self.own_write_mode();
        let state = self.state.lock();
        let tabs = if self.isolated { Vec::new() } else { self.secrets.redact(&state.saved_tabs()) };
        SavedSpace {
            id: self.id,
            name: self.name.clone(),
            ownership: state.control.ownership,
            without_stop: Some(state.control.without_stop),
            for_login: self.for_login,
            left_for_person: state.is_left_for_person,
            message: self.secrets.redact(&state.message),
            profile: self.profile.clone(),
            isolated: self.isolated,
            tabs,
            settings: self.saved_settings(),
            writes,
            labels: state.labels.used.clone(),
        }
    }

    pub fn info(&self, email: Option<String>) -> SpaceInfo {
        let writes = Some(self.write_mode(None)).filter(|mode| !mode.is_allow());
        let state = self.state.lock();
        SpaceInfo {
            id: self.id,
            task_id: self.name.clone(),
            name: self.name.clone(),
            ownership: state.control.ownership,
            created_by: "agent".into(),
            recent_tab_titles: state.saved_tabs().into_iter().map(|tab| self.secrets.mask(tab.title)).collect(),
            profile: self.profile.clone(),
            email: email.filter(|_| !self.isolated),
            isolated: self.isolated,
            writes,
            message: state.message.clone(),
        }
    }

    pub fn ownership(&self) -> Ownership {
        self.state.lock().control.ownership
    }

    pub fn takeovers(&self) -> u64 {
        self.state.lock().takeovers
    }

    /// The folder, in the home, of the files that the person gave to its pages.
    pub fn uploads(&self) -> std::path::PathBuf {
        std::path::Path::new("uploads").join(self.id.to_string())
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().closed
    }

    /// The one gate: every operation of an agent on this space's pages runs through it, and stops when it shuts.
    pub async fn as_agent<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let (takeovers, turn) = (self.takeovers(), self.admit()?);
        // The space may have come back before we look.
        let lost = || if self.takeovers() == takeovers { Error::HandedOff(self.name.clone()) } else { self.taken() };
        tokio::select! {
            biased;
            () = turn.cancelled() => Err(self.admit().err().unwrap_or_else(lost)),
            outcome = work => outcome,
        }
    }

    pub fn admit(&self) -> Result<CancellationToken> {
        let state = self.state.lock();
        let (ownership, closed, turn) = (state.control.ownership, state.closed, state.turn.clone());
        drop(state);
        match ownership {
            Ownership::User => Err(self.taken()),
            _ if closed => Err(Error::SpaceNotFound(format!("{:?} was closed", self.name))),
            Ownership::AgentDelegatedToUser => Err(Error::HandedOff(self.name.clone())),
            Ownership::Agent => Ok(turn),
        }
    }

    /// Changes the owner, if the move is allowed. A hand-off's `message` stays until the agent has the space again.
    pub fn transfer(&self, change: Transfer, message: Option<String>) -> Result<()> {
        let mut state = self.state.lock();
        let Some(next) = state.control.after(change) else {
            drop(state);
            return Err(self.taken());
        };
        let agent_drives = next.ownership == Ownership::Agent;
        let control_passes = agent_drives != (state.control.ownership == Ownership::Agent);
        state.control = next;
        if agent_drives || change == Transfer::AgentHandsOff {
            state.message = message;
        }
        state.takeovers += u64::from(matches!(change, Transfer::PersonTakes | Transfer::PersonStopsAll));
        if control_passes {
            state.control_passed = Instant::now();
            state.labels.persons_tab = state.current.clone().filter(|_| agent_drives);
            self.downloads.on_person_control();
            std::mem::take(&mut state.turn).cancel();
            state.tabs.iter().for_each(|tab| tab.pass_control(agent_drives));
        }
        drop(state);
        self.pass_on_settings();
        self.changed();
        Ok(())
    }

    pub fn drain_events(&self, only: Option<&TargetId>) -> Vec<BrowserEvent> {
        events::drain(&mut self.events.lock(), only)
    }

    /// Holds the space's tabs to these folders, now and from now on.
    pub async fn restrict_files(&self, allowed: Arc<AllowedFolders>) {
        if self.allowed_folders.lock().replace(allowed).is_some() {
            return;
        }
        let deadline = tokio::time::Instant::now() + INTERCEPT_TIMEOUT;
        let mut calls = Vec::new();
        for tab in self.tabs() {
            calls.extend(tab.sessions().iter().map(|session| tab.intercept_requests(session).until(deadline)));
        }
        join_all(calls).await;
    }

    pub fn cancel_download(&self, guid: String) {
        let Some(browser) = self.state.lock().browser.upgrade() else { return };
        browser.cdp.call(None, &CancelDownload { guid, browser_context_id: self.context() }).forget();
    }

    pub async fn close(&self) {
        self.downloads.under_way().into_iter().for_each(|guid| self.cancel_download(guid));
        self.delete_fingerprints();
        let (tabs, context) = {
            let mut state = self.state.lock();
            state.closed = true;
            state.turn.cancel();
            (std::mem::take(&mut state.tabs), state.context.take())
        };
        self.changed();
        join_all(tabs.iter().map(|tab| tab.close())).await;
        if let Some(window) = self.window() {
            window.close().await;
        }
        let _ = std::fs::remove_dir_all(self.home.root.join(self.uploads()));
        if let Some((browser, browser_context_id)) = context {
            let _ = browser.cdp.call(None, &DisposeBrowserContext { browser_context_id }).await;
        }
    }
}

impl TabOwner for Space {
    fn agent_has_control(&self) -> bool {
        self.ownership() == Ownership::Agent
    }

    fn changed(&self) {
        self.changes.send_replace(());
    }

    /// Nothing that happens while the person drives is recorded.
    fn record(&self, tab: &TargetId, event: &Event) {
        if self.agent_has_control() {
            events::record(&mut self.events.lock(), tab, event);
            self.traffic.lock().record(event);
        }
    }

    fn on_field_edit(&self, FieldEdit { field, value, continues, in_code }: FieldEdit, by_person: bool) {
        let sensitive = field.is_sensitive();
        if sensitive || by_person {
            let name = field.name().map(str::to_owned);
            self.secrets.remember_edit(Entered { value, name, sensitive, in_code }, continues);
            self.save_fingerprints();
        }
    }

    fn tabs(&self) -> Vec<Arc<Tab>> {
        self.state.lock().tabs.clone()
    }

    fn allowed_folders(&self) -> Option<Arc<AllowedFolders>> {
        self.allowed_folders.lock().clone()
    }

    fn is_isolated(&self) -> bool {
        self.isolated
    }

    fn settings_for_tabs(&self) -> Arc<Settings> {
        self.settings_in_force()
    }

    fn clipboard(&self) -> &Mutex<Copied> {
        &self.clipboard
    }
}
