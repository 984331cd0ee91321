//! One tab: its sessions, and the state that its events keep.

mod agent_callbacks;
pub(crate) mod agent_scripts;
pub(crate) mod certificates;
pub(crate) mod channels;
mod client_certificate;
pub(crate) mod clipboard;
pub(crate) mod console;
mod control;
mod devices;
mod dialogs;
pub(crate) mod emulation;
pub(crate) mod field_edits;
mod file_access;
mod first_request;
pub(crate) mod frames;
pub(crate) mod injected_script;
pub(crate) mod interception;
mod load_errors;
pub(crate) mod mocks;
pub(crate) mod network;
mod placeholder;
mod pressed_input;
pub(crate) mod prompts;
pub(crate) mod screencast;
pub(crate) mod sessions;
pub(crate) mod settings;
pub(crate) mod sign_in;
pub(crate) mod sockets;
pub(crate) mod state;
pub(crate) mod usage;
pub(crate) mod video;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ego_cdp::protocol::*;
use ego_cdp::{Event, Pending};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

use self::field_edits::FieldEdit;
use self::injected_script::BINDING;
use self::pressed_input::PressedInput;
use self::state::{PageMessage, RESTORE, TabState};
use crate::chromium::Browser;
use crate::{AllowedFolders, Dialog, Error, Result};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// What a tab needs from the space that it is in.
pub(crate) trait TabOwner: Send + Sync {
    fn agent_has_control(&self) -> bool;
    /// Offers an event to the agent's event log.
    fn record(&self, tab: &TargetId, event: &Event);
    /// Signals that something worth saving or showing has changed.
    fn changed(&self);
    fn on_field_edit(&self, edit: FieldEdit, by_person: bool);
    fn tabs(&self) -> Vec<Arc<Tab>>;
    fn allowed_folders(&self) -> Option<Arc<AllowedFolders>>;
    fn is_isolated(&self) -> bool;
    /// What its tabs must have now.
    fn settings_for_tabs(&self) -> Arc<settings::Settings>;
    fn clipboard(&self) -> &Mutex<clipboard::Copied>;
}

pub(crate) struct Tab {
    pub id: TargetId,
    pub browser: Arc<Browser>,
    pub opener: Option<TargetId>,
    pub opened_at: Instant,
    pub refs: Mutex<ego_snapshot::RefMap>,
    /// One action at a time: there is one mouse and one focus.
    pub input: tokio::sync::Mutex<()>,
    owner: Weak<dyn TabOwner>,
    state: watch::Sender<TabState>,
    pressed: Mutex<PressedInput>,
    messages_logged: AtomicUsize,
    screencast: screencast::Screencast,
    film: Mutex<Option<video::Film>>,
    agent_scripts: Mutex<agent_scripts::AgentScripts>,
    usage: Mutex<usage::Usage>,
}

impl Tab {
    pub fn new(browser: &Arc<Browser>, owner: Weak<dyn TabOwner>, id: TargetId, opener: Option<TargetId>) -> Arc<Self> {
        let test_settings = owner.upgrade().map(|owner| owner.settings_for_tabs()).unwrap_or_default();
        Arc::new(Self {
            state: watch::Sender::new(TabState {
                test_settings,
                ..TabState::new(FrameId(id.0.clone()), opener.is_none())
            }),
            id,
            browser: browser.clone(),
            opener,
            opened_at: Instant::now(),
            refs: Mutex::default(),
            input: tokio::sync::Mutex::default(),
            owner,
            pressed: Mutex::default(),
            messages_logged: AtomicUsize::default(),
            screencast: screencast::Screencast::default(),
            film: Mutex::default(),
            agent_scripts: Mutex::default(),
            usage: Mutex::default(),
        })
    }

    fn owner(&self) -> Option<Arc<dyn TabOwner>> {
        self.owner.upgrade()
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
                    None if state.ended => return Err(self.why_ended()),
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

    fn why_ended(&self) -> Error {
        if self.browser.cdp.is_closed() { Error::BrowserGone } else { Error::TabClosed }
    }

    pub fn main_frame(&self) -> FrameId {
        FrameId(self.id.0.clone())
    }

    /// The main frame first, and each frame before those in it.
    pub fn all_frames(&self) -> Vec<FrameId> {
        self.state().frames.outside_in(&self.main_frame())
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
        let Some(dialog) = self.browser.cdp.dialog(state.session.as_ref()?) else {
            return state.blocking_certificate_prompt();
        };
        let already_answered = state.leaving && dialog.r#type == "beforeunload";
        (!already_answered).then_some(Dialog { kind: dialog.r#type, message: dialog.message, tab: None })
    }

    /// Sends a call to the tab's own session.
    pub fn send<C: Call>(&self, call: &C) -> Pending<C::Reply> {
        self.browser.cdp.call(Some(&self.session().unwrap_or_default()), call)
    }

    pub fn on_event(self: &Arc<Self>, event: &Event, notice: Option<Notice>) {
        let (Some(owner), Some(session)) = (self.owner(), &event.session) else { return };
        let is_placeholder = self.state().placeholder.is_some();
        if !self.take_frame(event) && !is_placeholder && !self.answers_private_request(notice.as_ref()) {
            owner.record(&self.id, event);
        }
        let Some(notice) = notice else { return };
        match &notice {
            Notice::RequestPaused(paused) => return self.answer_paused_request(session, paused),
            Notice::AuthRequired(required) => return self.answer_challenge(session, required),
            Notice::ResponseReceived(received) => self.check_signed_in(&received.response),
            Notice::RequestSent(sent) if sent.r#type == "Document" && sent.request.url.starts_with("https:") => {
                self.watch_for_certificate_prompt(sent.request_id.clone())
            }
            _ => {}
        }
        if let Notice::Binding(call) = &notice {
            return match serde_json::from_str(&call.payload).ok().filter(|_| call.name == BINDING) {
                Some(PageMessage::FieldEdit(edit)) => {
                    let by_person = !owner.agent_has_control() || self.state().person_typed_last;
                    owner.on_field_edit(edit, by_person)
                }
                Some(PageMessage::Copied(copied)) if owner.agent_has_control() => *owner.clipboard().lock() = copied,
                Some(PageMessage::ClipboardAsked) => {
                    self.give_clipboard(session, call.execution_context_id, &owner.clipboard().lock())
                }
                Some(message) => self.update(|state| state.apply_message(message)),
                None => {}
            };
        }
        let changes_overview = matches!(
            notice,
            Notice::Navigated(_)
                | Notice::NavigatedWithin(_)
                | Notice::DialogOpening(_)
                | Notice::DialogClosed(_)
                | Notice::FileChooser(_)
        );
        if matches!(&notice, Notice::DialogOpening(dialog) if dialog.r#type == "beforeunload") && self.state().leaving {
            self.update(|state| state.effects.left_unsaved = true);
            self.send(&HandleDialog { accept: true, prompt_text: None }).forget();
        }
        if matches!(notice, Notice::Navigated(_)) {
            self.restore_regions();
        }
        let restored = match &notice {
            Notice::Navigated(navigated) if navigated.r#type == RESTORE => Some(navigated.frame.clone()),
            _ => None,
        };
        let private = !owner.agent_has_control();
        self.log(&notice, session, private);
        self.update(|state| state.apply(notice, session, private));
        if let Some(frame) = restored {
            self.learn_restored_frames(frame);
        }
        if changes_overview {
            owner.changed();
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
            && let Some(owner) = self.owner()
        {
            owner.changed();
        }
    }

    pub fn mark_noticed(&self) {
        self.update(|state| state.noticed = true);
    }

    pub fn end(&self) {
        self.update(|state| state.ended = true);
        self.browser.hold_popups_of(&self.id, false);
    }

    /// Closes the tab after letting its page ask whether to leave, and says yes. True if it did ask.
    pub async fn close_past_warning(&self) -> bool {
        self.end_film().await;
        self.update(|state| (state.leaving, state.effects.left_unsaved) = (true, false));
        let is_stuck = self.state().maybe_stuck || self.state().crashed;
        if !is_stuck && !self.may_be_behind_dialog() {
            self.send(&ClosePage {}).forget();
            let _ = timeout(CLOSE_TIMEOUT, self.until(|state| state.effects.left_unsaved.then_some(()))).await;
        }
        self.close().await;
        self.state().effects.left_unsaved
    }

    pub async fn close(&self) {
        self.end_film().await;
        self.update(|state| state.leaving = true);
        let _ = self.browser.cdp.call(None, &CloseTarget { target_id: self.id.clone() }).await;
        let _ = timeout(CLOSE_TIMEOUT, self.state.subscribe().wait_for(|state| state.ended)).await;
    }
}

/// Brings the titles of tabs of one browser up to date. The browser announces only some changes.
pub(crate) async fn refresh_titles(tabs: &[Arc<Tab>]) -> Result<()> {
    let Some(first) = tabs.first() else { return Ok(()) };
    for info in first.browser.cdp.call(None, &GetTargets {}).await?.target_infos {
        if let Some(tab) = tabs.iter().find(|tab| tab.id == info.target_id) {
            tab.set_title(info.title);
        }
    }
    Ok(())
}
