//! The state of a tab, which its events keep up to date.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};

use ego_cdp::protocol::{FileChooserOpened, FrameId, Notice, SessionId};
use serde::Deserialize;
use tokio::time::Instant;

use super::Tab;
use super::clipboard::Copied;
use super::console::Console;
use super::field_edits::{FieldChange, FieldEdit};
use super::frames::{Frame, Frames, Navigation, Stage};
use super::network::Requests;
use super::prompts::{PromptMessage, Prompts};
use super::settings::Settings;
use super::sign_in::SignIn;
use super::sockets::Sockets;

/// The type of a navigation that takes its page from the back-forward cache.
pub(super) const RESTORE: &str = "BackForwardCacheRestore";
const MAX_ENTERED: usize = 12;
const MAX_MISSED_ALERTS: usize = 5;

pub(crate) struct TabState {
    pub main: FrameId,
    pub session: Option<SessionId>,
    pub title: String,
    pub frames: Frames,
    pub requests: Requests,
    pub sockets: Sockets,
    pub console: Console,
    pub prompts: Prompts,
    pub sign_in: Option<SignIn>,
    /// What its sessions have been given of the space's settings for testing.
    pub test_settings: Arc<Settings>,
    pub last_tap: Option<Instant>,
    /// The parameters of the agent's own `Fetch.enable`.
    pub raw_interception: Option<serde_json::Value>,
    pub workers: HashSet<SessionId>,
    /// The page's latest request for files, with its time, until it is answered or its document goes.
    pub open_chooser: Option<(Instant, FileChooserOpened)>,
    /// The latest alerts that came and went without the agent's seeing them.
    pub missed_alerts: Vec<String>,
    /// The latest values that the agent has filled in or chosen since its last view. None is a secret.
    pub entered: VecDeque<String>,
    /// Fields that the page has changed since they were filled.
    pub changed_fields: Vec<FieldChange>,
    /// The frames whose filled fields may yet change, each with the times of its latest edits.
    pub fills: HashMap<FrameId, std::ops::Range<Instant>>,
    /// A sign of work that outlasted a read's wait, and so is not waited for again.
    pub lasting_busy_sign: Option<String>,
    /// When the present document arrived, until input has been sent to it.
    pub untouched_since: Option<Instant>,
    pub effects: Effects,
    /// The last thing done here that no read has waited for yet.
    pub unsettled: Option<LastAction>,
    /// When the last action or navigation began.
    pub last_action_began: Option<Instant>,
    pub last_action_kind: ActionKind,
    /// When the first action on the present document began.
    pub first_action_began: Option<Instant>,
    /// An action came after the last look, so the page may hold an alert that the agent missed.
    pub acted_unseen: bool,
    /// The agent has changed the page or come to it, and has not read it since. Its run then ends with a view.
    pub needs_view: bool,
    /// False for a popup until the agent lists it or turns to it.
    pub noticed: bool,
    /// A call went unanswered.
    pub maybe_stuck: bool,
    /// We are leaving on the agent's own order, so "leave this page?" is already answered.
    pub leaving: bool,
    pub top_was_posted: bool,
    /// The names of the fields in the form that is being posted.
    pub sent_form: Option<Vec<String>>,
    /// The tab has had a WebSocket or a worker.
    pub has_channels: bool,
    /// Some password field of this tab has been turned into plain text.
    pub has_revealed_password: bool,
    /// The person has had control, and the agent has not typed since. News of their last keys may still be coming.
    pub person_typed_last: bool,
    pub has_agent_callbacks: bool,
    /// The URL that is answered with an empty page, while we rebuild the tab's history or read its storage.
    pub placeholder: Option<String>,
    /// The tab is being put back as it was before it was unloaded.
    pub restoring: bool,
    /// The method and parameters of each call that changed a lasting setting, such as the viewport, in order.
    pub settings: Vec<(String, serde_json::Value)>,
    pub crashed: bool,
    /// What the page last put on the clipboard while the person used it, and when.
    pub copied_for_person: Option<(Instant, String)>,
    pub ended: bool,
}

/// An action or a navigation, which may set off requests and rendering.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LastAction {
    pub began: Instant,
    /// When the last of its input had landed.
    pub ended: Instant,
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Navigation,
    Pointer,
    Text,
    Scroll,
}

/// What has begun since the present action did.
#[derive(Default)]
pub(crate) struct Effects {
    pub arrivals_before: u64,
    /// Frames that a link, a form or a script sent elsewhere, unlike those that are loading for the first time.
    pub navigating: Vec<FrameId>,
    pub popup_promised: bool,
    pub popup_has_url: bool,
    pub popups: Vec<Weak<Tab>>,
    pub download_promised: bool,
    pub closing: bool,
    pub invalid: Option<String>,
    /// The page asked whether to leave with unsaved changes, and we said yes.
    pub left_unsaved: bool,
    pub download: Option<String>,
    /// The name of a dialog within the page.
    pub opened_dialog: Option<String>,
    pub file_chooser: Option<FileChooserOpened>,
    /// The input reached its element. The page says so at once, since a navigation or dialog may keep us from asking.
    pub landed: bool,
    /// The values that a native list was set to, which the page tells as early.
    pub chosen: Option<Vec<String>>,
    /// What the input interceptor found when the input was complete.
    pub input_result: Option<serde_json::Value>,
}

impl Effects {
    fn promise_popup(&mut self, url: &str) {
        self.popup_promised = true;
        self.popup_has_url = !matches!(url, "" | "about:blank");
    }
}

/// What the injected script tells us unasked.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum PageMessage {
    Landed,
    Chosen(Vec<String>),
    Download,
    Closing,
    FormSent(Vec<String>),
    Invalid(String),
    PasswordRevealed,
    FieldEdit(FieldEdit),
    FieldChanged(FieldChange),
    DialogOpened(String),
    AlertGone(String),
    Prompt(PromptMessage),
    Copied(Copied),
    CopiedForPerson(String),
    ClipboardAsked,
    InputResult(#[cfg_attr(test, ts(type = "unknown"))] serde_json::Value),
}

impl TabState {
    pub fn new(main: FrameId, noticed: bool) -> Self {
        let mut frames = Frames::default();
        frames.place(main.clone(), None, &SessionId::default()).url = "about:blank".into();
        Self {
            main,
            session: None,
            title: String::new(),
            frames,
            requests: Requests::default(),
            sockets: Sockets::default(),
            console: Console::default(),
            prompts: Prompts::default(),
            sign_in: None,
            test_settings: Arc::default(),
            last_tap: None,
            raw_interception: None,
            workers: HashSet::new(),
            open_chooser: None,
            missed_alerts: Vec::new(),
            entered: VecDeque::new(),
            changed_fields: Vec::new(),
            fills: HashMap::new(),
            lasting_busy_sign: None,
            untouched_since: None,
            effects: Effects::default(),
            unsettled: None,
            last_action_began: None,
            first_action_began: None,
            last_action_kind: ActionKind::Navigation,
            acted_unseen: false,
            needs_view: false,
            noticed,
            maybe_stuck: false,
            leaving: false,
            top_was_posted: false,
            sent_form: None,
            has_channels: false,
            has_revealed_password: false,
            person_typed_last: false,
            has_agent_callbacks: false,
            placeholder: None,
            restoring: false,
            settings: Vec::new(),
            copied_for_person: None,
            crashed: false,
            ended: false,
        }
    }

    pub fn top(&self) -> &Frame {
        self.frames.get(&self.main).expect("the main frame is never removed")
    }

    pub fn top_mut(&mut self) -> &mut Frame {
        self.frames.get_mut(&self.main).expect("the main frame is never removed")
    }

    /// The HTTP status of the present document.
    pub fn status(&self) -> Option<u16> {
        self.requests.get(&self.top().document)?.summary.status
    }

    pub fn has_reached(&self, stage: Stage) -> bool {
        self.top().navigation.is_none() && self.top().stage >= stage
    }

    /// Starts to collect the effects of a new action or navigation.
    pub fn begin_action(&mut self, kind: ActionKind) {
        let now = Instant::now();
        self.last_action_began = Some(now);
        self.first_action_began = self.first_action_began.or((kind != ActionKind::Navigation).then_some(now));
        self.requests.retire_ended();
        self.unsettled = Some(LastAction { began: now, ended: now, kind });
        self.acted_unseen |= kind != ActionKind::Navigation;
        self.last_action_kind = kind;
        self.person_typed_last &= kind != ActionKind::Text;
        self.effects = Effects { arrivals_before: self.top().arrivals, ..Effects::default() };
    }

    pub fn keep_setting(&mut self, method: &str, params: serde_json::Value) {
        self.settings.retain(|(earlier, _)| earlier != method);
        self.settings.push((method.to_owned(), params));
    }

    pub(super) fn apply_message(&mut self, message: PageMessage) {
        match message {
            PageMessage::Landed => self.effects.landed = true,
            PageMessage::Chosen(values) => (self.effects.landed, self.effects.chosen) = (true, Some(values)),
            PageMessage::InputResult(found) => self.effects.input_result = Some(found),
            PageMessage::Download => self.effects.download_promised = true,
            PageMessage::FormSent(names) => self.sent_form = Some(names),
            PageMessage::Closing => self.effects.closing = true,
            PageMessage::FieldChanged(change) => self.changed_fields.push(change),
            PageMessage::Invalid(field) => self.effects.invalid = Some(field),
            PageMessage::DialogOpened(name) => self.effects.opened_dialog = Some(name),
            PageMessage::AlertGone(text) => self.miss_alert(text),
            PageMessage::Prompt(message) => self.prompts.apply(message),
            PageMessage::PasswordRevealed => self.has_revealed_password = true,
            PageMessage::CopiedForPerson(text) => self.copied_for_person = Some((Instant::now(), text)),
            // The tab's owner keeps these.
            PageMessage::FieldEdit(_) | PageMessage::Copied(_) | PageMessage::ClipboardAsked => {}
        }
    }

    /// `private` while the person drives.
    pub(super) fn apply(&mut self, notice: Notice, session: &SessionId, private: bool) {
        self.infer_prompt(&notice, private);
        match notice {
            Notice::Crashed(_) if self.session.as_ref() == Some(session) => self.crashed = true,
            Notice::Crashed(_) => self.frames.drop_contexts(|context| context.session == *session),
            Notice::ContextCreated(created) => self.frames.add_context(created.context, session),
            Notice::ContextDestroyed(gone) => {
                self.frames.drop_contexts(|context| context.unique_id == gone.execution_context_unique_id)
            }
            Notice::ContextsCleared(_) => self.frames.drop_contexts(|context| context.session == *session),

            Notice::SocketCreated(socket) => {
                self.has_channels = true;
                self.sockets.create(socket.request_id, socket.url);
            }
            Notice::SocketOpened(socket) => self.sockets.open(&socket.request_id),
            Notice::SocketSent(sent) => self.sockets.send(&sent.request_id, &sent.response.payload_data),
            Notice::SocketReceived(received) => self.sockets.receive(&received.request_id),
            Notice::SocketClosed(socket) => self.sockets.close(&socket.request_id),

            Notice::WindowOpen(window) => self.effects.promise_popup(&window.url),
            Notice::FileChooser(chooser) => {
                self.open_chooser = Some((Instant::now(), chooser.clone()));
                self.effects.file_chooser = Some(chooser);
            }

            Notice::RequestSent(sent) => self.requests.begin(sent, session, private),
            Notice::RequestHeaders(sent) => self.requests.connect(sent.request_id),
            Notice::ResponseReceived(received) => self.requests.respond(&received.request_id, &received.response),
            Notice::DataReceived(data) => self.requests.receive_data(&data.request_id, data.data_length),
            Notice::RequestFinished(finished) => self.requests.end(&finished.request_id, None),
            Notice::RequestFailed(failed) => {
                let id = &failed.request_id;
                // A navigation that is answered in full and then called off has become a download.
                if failed.canceled && self.frames.end_navigation(&id.0).is_some() {
                    self.effects.download_promised |=
                        self.requests.get(&id.0).is_some_and(|request| request.summary.status == Some(200));
                }
                self.requests.end(id, Some(failed.error_text));
            }
            notice => self.apply_to_frames(notice, session),
        }
    }

    fn apply_to_frames(&mut self, notice: Notice, session: &SessionId) {
        let from_top = self.session.as_ref() == Some(session);
        match notice {
            Notice::FrameAttached(new) => _ = self.frames.place(new.frame_id, Some(new.parent_frame_id), session),
            Notice::FrameDetached(gone) if gone.reason == "remove" && gone.frame_id != self.main => {
                self.frames.remove(&gone.frame_id);
                self.abandon_requests();
            }
            Notice::NavigationRequested(request) => {
                match (request.disposition.as_str(), self.frames.get_mut(&request.frame_id)) {
                    ("currentTab", Some(frame)) => {
                        frame.navigation = Some(Navigation { url: request.url, loader: None });
                        if frame.arrivals > 0 && !self.effects.navigating.contains(&request.frame_id) {
                            self.effects.navigating.push(request.frame_id);
                        }
                    }
                    ("download", _) => self.effects.download_promised = true,
                    _ => self.effects.promise_popup(&request.url),
                }
            }
            Notice::NavigationStarted(started) => {
                let stays = started.navigation_type.to_lowercase().ends_with("samedocument");
                if let Some(frame) = self.frames.get_mut(&started.frame_id) {
                    frame.navigation =
                        Some(Navigation { url: started.url, loader: (!stays).then_some(started.loader_id) });
                }
            }
            Notice::Navigated(navigated) => {
                self.open_chooser
                    .take_if(|(_, chooser)| [&chooser.frame_id, &self.main].contains(&&navigated.frame.id));
                if navigated.frame.id == self.main {
                    (self.crashed, self.maybe_stuck, self.leaving) = (false, false, false);
                    (self.untouched_since, self.first_action_began) = (Some(Instant::now()), None);
                    self.sockets = Sockets::default();
                    self.prompts.on_new_document(&navigated.frame.loader_id);
                    self.top_was_posted = self
                        .requests
                        .get(&navigated.frame.loader_id)
                        .is_some_and(|request| request.summary.method == "POST");
                    self.unsettled =
                        Some(LastAction { began: Instant::now(), ended: Instant::now(), kind: ActionKind::Navigation });
                }
                let stage = if navigated.r#type == RESTORE { Stage::Restored } else { Stage::Committed };
                self.frames.commit(navigated.frame, session, stage);
                self.abandon_requests();
            }
            Notice::NavigatedWithin(moved) => {
                if let Some(frame) = self.frames.get_mut(&moved.frame_id) {
                    frame.navigation.take_if(|pending| {
                        pending.loader.is_none() || pending.url == moved.url && frame.url != moved.url
                    });
                    frame.arrivals += 1;
                    frame.url = moved.url;
                }
            }
            Notice::StoppedLoading(stopped) => {
                if let Some(frame) = self.frames.get_mut(&stopped.frame_id) {
                    frame.navigation.take_if(|pending| pending.loader.is_some());
                    if frame.stage != Stage::Restored {
                        frame.stage = Stage::Loaded;
                    }
                }
            }
            Notice::Parsed(_) if from_top => self.top_mut().stage = self.top().stage.max(Stage::Parsed),
            Notice::Loaded(_) if from_top => self.top_mut().stage = Stage::Loaded,
            _ => {}
        }
    }

    pub fn note_entered(&mut self, value: &str) {
        if self.entered.len() == MAX_ENTERED {
            self.entered.pop_front();
        }
        self.entered.push_back(value.to_owned());
    }

    fn miss_alert(&mut self, text: String) {
        self.missed_alerts.retain(|earlier| *earlier != text);
        if self.missed_alerts.len() == MAX_MISSED_ALERTS {
            self.missed_alerts.remove(0);
        }
        self.missed_alerts.push(text);
    }

    fn abandon_requests(&mut self) {
        let frames = &self.frames;
        self.requests.abandon(|frame, document| {
            frames.get(frame).is_some_and(|frame| {
                frame.document == document
                    || frame.navigation.as_ref().is_some_and(|next| next.loader.as_deref() == Some(document))
            })
        });
    }
}
