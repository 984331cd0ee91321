//! One tab: its sessions, and the state that its events keep.

pub(crate) mod cast;
pub(crate) mod console;
pub(crate) mod frames;
mod handover;
mod held;
mod kin;
pub(crate) mod network;
pub(crate) mod state;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ego_cdp::protocol::{self, *};
use ego_cdp::{Event, Pending};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

use self::frames::{Frame, Stage};
use self::held::Held;
use self::state::{RESTORE, TabState};
use crate::browser::Browser;
use crate::space::Space;
use crate::world::{BINDING, LIBRARY, WORLD};
use crate::{Error, Ownership, Result};

const CLOSE_PATIENCE: Duration = Duration::from_secs(3);

/// An alert, confirm, prompt or beforeunload dialog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// The tab that shows it, if that is a popup or the opener of the one that it blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
}

pub(crate) struct Tab {
    pub id: TargetId,
    pub browser: Arc<Browser>,
    pub opener: Option<TargetId>,
    pub refs: Mutex<ego_snapshot::RefMap>,
    /// One action at a time: there is one mouse and one focus.
    pub input: tokio::sync::Mutex<()>,
    space: Weak<Space>,
    state: watch::Sender<TabState>,
    held: Mutex<Held>,
    messages_logged: AtomicUsize,
    cast: cast::Cast,
}

impl Tab {
    pub fn new(browser: &Arc<Browser>, space: &Arc<Space>, id: TargetId, opener: Option<TargetId>) -> Arc<Self> {
        Arc::new(Self {
            state: watch::Sender::new(TabState::new(FrameId(id.0.clone()), opener.is_none())),
            id,
            browser: browser.clone(),
            opener,
            refs: Mutex::default(),
            input: tokio::sync::Mutex::default(),
            space: Arc::downgrade(space),
            held: Mutex::default(),
            messages_logged: AtomicUsize::default(),
            cast: cast::Cast::default(),
        })
    }

    pub fn space(&self) -> Option<Arc<Space>> {
        self.space.upgrade()
    }

    /// Never held over an await, nor while taking the space's lock.
    pub fn state(&self) -> watch::Ref<'_, TabState> {
        self.state.borrow()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut TabState) -> T) -> T {
        let mut outcome = None;
        self.state.send_modify(|state| outcome = Some(change(state)));
        outcome.expect("the change ran")
    }

    /// Waits until `check` gives something, or the tab is no more.
    pub async fn until<T>(&self, mut check: impl FnMut(&TabState) -> Option<T>) -> Result<T> {
        let mut changes = self.state.subscribe();
        loop {
            {
                let state = changes.borrow_and_update();
                match check(&state) {
                    Some(found) => return Ok(found),
                    None if state.ended => return Err(self.ending()),
                    None if state.crashed && state.top().navigation.is_none() => return Err(Error::Crashed),
                    None => {}
                }
            }
            let _ = changes.changed().await;
        }
    }

    /// Whether `check` came to hold before the deadline. A dialog ends the wait, as nothing moves behind it.
    pub async fn comes_true(&self, deadline: Instant, check: impl Fn(&TabState) -> bool) -> Result<bool> {
        let outcome = self.until(|state| if check(state) { Some(true) } else { self.dialog_in(state).map(|_| false) });
        timeout_at(deadline, outcome).await.unwrap_or(Ok(false))
    }

    /// Whether the moment that `due` names, which events may move, came before the deadline.
    pub async fn reaches(&self, deadline: Instant, due: impl Fn(&TabState) -> Instant) -> Result<bool> {
        loop {
            let (next, now) = (due(&self.state()), Instant::now());
            if next <= now || deadline <= now || self.dialog().is_some() {
                return Ok(next <= now);
            }
            self.comes_true(next.min(deadline), |state| due(state) != next).await?;
        }
    }

    pub fn ending(&self) -> Error {
        if self.browser.cdp.is_closed() { Error::BrowserGone } else { Error::TabClosed }
    }

    pub fn main_frame(&self) -> FrameId {
        FrameId(self.id.0.clone())
    }

    pub fn session(&self) -> Option<SessionId> {
        self.state().session.clone()
    }

    pub fn url(&self) -> String {
        self.state().top().url.clone()
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.dialog_in(&self.state())
    }

    pub fn dialog_in(&self, state: &TabState) -> Option<Dialog> {
        let dialog = self.browser.cdp.dialog(state.session.as_ref()?)?;
        let already_answered = state.leaving && dialog.r#type == "beforeunload";
        let message = self.space()?.secrets.mask(dialog.message);
        (!already_answered).then_some(Dialog { kind: dialog.r#type, message, tab: None })
    }

    /// Sends a call to the tab's own session.
    pub fn send<C: Call>(&self, call: &C) -> Pending<C::Reply> {
        self.browser.cdp.call(Some(&self.session().unwrap_or_default()), call)
    }

    /// Sends an `Input` call, and keeps track of what it holds down.
    pub fn send_input<R>(&self, method: &str, params: &impl Serialize) -> Pending<R> {
        let params: Value = serde_json::to_value(params).unwrap_or_default();
        self.held.lock().observe(&params);
        self.browser.cdp.call_raw(Some(&self.session().unwrap_or_default()), method, &params)
    }

    pub fn release_held_input(&self) {
        let releases = self.held.lock().releases();
        for (method, params) in releases {
            self.send_input::<Done>(method, &params).forget();
        }
    }

    /// Sets up a session of the tab, or of a cross-site `frame` in it, before its page may run.
    pub fn prepare_session(self: &Arc<Self>, session: SessionId, frame: Option<&TargetInfo>) {
        self.update(|state| match frame {
            Some(frame) => {
                _ = state.frames.place(FrameId(frame.target_id.0.clone()), frame.parent_frame_id.clone(), &session)
            }
            None => {
                state.session = Some(session.clone());
                state.top_mut().session = session.clone();
            }
        });
        let (cdp, to) = (&self.browser.cdp, Some(&session));
        let agent_drives = self.space().is_some_and(|space| space.ownership() == Ownership::Agent);
        cdp.call(to, &EnablePage {}).forget();
        let tree = cdp.call(to, &GetFrameTree {});
        cdp.call(to, &EnableRuntime {}).forget();
        cdp.call(to, &EnableLog {}).forget();
        if self.space().is_some_and(|space| space.fence.lock().is_some()) {
            self.guard_files(&session).forget();
        }
        cdp.call(to, &EnableNetwork { max_post_data_size: 1 }).forget();
        cdp.call(to, &AddBinding { name: BINDING, execution_context_name: WORLD }).forget();
        cdp.call(to, &AddScriptOnNewDocument { source: LIBRARY, world_name: WORLD }).forget();
        cdp.call(to, &InterceptFileChooser { enabled: agent_drives }).forget();
        cdp.call(to, &EmulateFocus { enabled: true }).forget();
        self.resume(&session);
        if frame.is_none() {
            self.keep_painting();
        }
        let tab = self.clone();
        tokio::spawn(async move {
            if let Ok(protocol::Frames { frame_tree }) = tree.await {
                tab.update(|state| {
                    state.frames.learn(frame_tree, &session);
                    // A popup in a shared browser may have arrived before we listened.
                    if state.top().arrivals == 0
                        && state.top().url.starts_with("http")
                        && !state.top().document.is_empty()
                    {
                        state.top_mut().arrivals = 1;
                    }
                });
            }
        });
    }

    /// The browser does not announce the frames of a page that comes back from its back-forward cache.
    fn learn_restored_frames(self: &Arc<Self>, session: SessionId, restored: protocol::Frame) {
        let (tab, tree) = (self.clone(), self.browser.cdp.call(Some(&session), &GetFrameTree {}));
        tokio::spawn(async move {
            let tree = tree.await;
            tab.update(|state| {
                let is_waiting =
                    |frame: &&mut Frame| frame.stage == Stage::Restored && frame.document == restored.loader_id;
                let Some(frame) = state.frames.get_mut(&restored.id).filter(is_waiting) else { return };
                frame.stage = Stage::Loaded;
                tree.into_iter().for_each(|tree| state.frames.learn(tree.frame_tree, &session));
            });
        });
    }

    /// A worker's requests are reported only on its own session. They count as the tab's.
    pub fn prepare_worker(&self, session: &SessionId) {
        let (cdp, to) = (&self.browser.cdp, Some(session));
        cdp.call(to, &EnableNetwork { max_post_data_size: 1 }).forget();
        self.resume(session);
    }

    /// Lets the session's target run, and holds each frame or worker that it starts until we have set that up.
    fn resume(&self, session: &SessionId) {
        let attach = SetAutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter: None };
        self.browser.cdp.call(Some(session), &attach).forget();
        self.browser.cdp.call(Some(session), &RunIfWaitingForDebugger {}).forget();
    }

    pub fn on_session_lost(&self, session: &SessionId) {
        self.update(|state| {
            // A closing tab loses its session before the browser says that it is gone.
            state.effects.closing |= state.session.take_if(|own| own == session).is_some();
            state.frames.drop_contexts(|context| context.session == *session);
            state.requests.abandon_worker(session);
        });
    }

    pub fn on_event(self: &Arc<Self>, event: &Event, notice: Option<Notice>) {
        let (Some(space), Some(session)) = (self.space(), &event.session) else { return };
        if !self.take_frame(event) && !self.answers_private_request(notice.as_ref()) {
            space.record(event);
        }
        let Some(notice) = notice else { return };
        if let Notice::RequestPaused(paused) = &notice {
            return self.judge_request(&space, session, paused);
        }
        let shows = matches!(
            notice,
            Notice::Navigated(_)
                | Notice::NavigatedWithin(_)
                | Notice::DialogOpening(_)
                | Notice::DialogClosed(_)
                | Notice::FileChooser(_)
        );
        if matches!(&notice, Notice::DialogOpening(dialog) if dialog.r#type == "beforeunload") && self.state().leaving {
            self.send(&HandleDialog { accept: true, prompt_text: None }).forget();
        }
        if matches!(notice, Notice::Console(_) | Notice::Exception(_) | Notice::Logged(_)) {
            self.release_logged_objects();
        }
        let restored = match &notice {
            Notice::Navigated(navigated) if navigated.r#type == RESTORE => Some(navigated.frame.clone()),
            _ => None,
        };
        let private = space.ownership() != Ownership::Agent;
        self.update(|state| state.apply(notice, session, private));
        if let Some(frame) = restored {
            self.learn_restored_frames(session.clone(), frame);
        }
        if shows {
            space.changed();
        }
    }

    pub fn on_popup(&self, popup: &Arc<Tab>) {
        self.update(|state| state.effects.popups.push(Arc::downgrade(popup)));
    }

    pub fn expects_popup(&self) -> bool {
        let effects = &self.state().effects;
        effects.popup_promised && effects.popups.is_empty()
    }

    pub fn on_download(&self, name: String) {
        self.update(|state| state.effects.download = Some(name));
    }

    pub fn set_title(&self, title: String) {
        if self.update(|state| std::mem::replace(&mut state.title, title) != state.title)
            && let Some(space) = self.space()
        {
            space.changed();
        }
    }

    pub fn mark_noticed(&self) {
        self.update(|state| state.noticed = true);
    }

    pub fn end(&self) {
        self.update(|state| state.ended = true);
    }

    pub async fn close(&self) {
        self.update(|state| state.leaving = true);
        let _ = self.browser.cdp.call(None, &CloseTarget { target_id: self.id.clone() }).await;
        let _ = timeout(CLOSE_PATIENCE, self.state.subscribe().wait_for(|state| state.ended)).await;
    }
}
