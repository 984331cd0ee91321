//! The browser's own prompts: passkeys, sign-ins, certificates, links to other programs, printing and permissions.
//!
//! The protocol neither announces nor answers them, and most swallow all input. So our scripts stop those that they
//! can before they open, and the others are inferred from the tab's requests.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{
    AddScriptOnNewDocument, DispatchKeyEvent, Notice, RemoveScriptOnNewDocument, RequestId, ResponseReceived, SessionId,
};
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::Tab;
use super::injected_script::WORLD;
use super::state::TabState;
use crate::Dialog;
use crate::text::clip;

pub(crate) const UNAUTHORIZED: u16 = 401;
const OPEN_APP_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_UNREPORTED: usize = 5;
const MAX_QUOTED_CHARS: usize = 100;
/// These run in our world of each document. `js/injected/prompts.js` reads the global, and the event reaches a
/// passkey request that is waiting.
const TO_PERSON: &str = "globalThis.personSeesPrompts = true;\
                         performance.dispatchEvent(new CustomEvent('ego-answer', { detail: 'show' }))";
const TO_AGENT: &str = "globalThis.personSeesPrompts = false;\
                        performance.dispatchEvent(new CustomEvent('ego-answer', { detail: 'closeIfShown' }))";

/// The release of a key that no keyboard has. `js/injected/prompts.js` tells us if it arrives.
pub(crate) fn probe() -> DispatchKeyEvent {
    DispatchKeyEvent { r#type: "keyUp", code: "F24".into(), ..DispatchKeyEvent::default() }
}

/// A prompt that waits for an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Prompt {
    /// Our script holds the request, so the page still takes input.
    Passkey,
    SignIn {
        request: RequestId,
        /// Unknown for a request that the page made: the browser reports no response while it asks.
        realm: Option<String>,
    },
    /// The server wants a client certificate. The browser keeps this prompt up even after its request has ended.
    Certificate { request: RequestId },
    /// A redirect or a frame led to another program, where our script could not stop it.
    OpenApp {
        url: String,
        /// The browser first looks for the program, so its prompt may open as late as this.
        due: Instant,
    },
}

/// What the scripts in the page report.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum PromptMessage {
    PasskeyAsked,
    PasskeyEnded,
    Dismissed(Dismissed),
    AppLink(String),
    ProbeHeard,
}

/// Printing, or a permission by its name on the web.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Dismissed {
    Print,
    Geolocation,
    Notifications,
    Camera,
    Microphone,
    ClipboardRead,
}

#[derive(Default)]
pub(crate) struct Prompts {
    pub open: Option<Prompt>,
    /// The agent has been told of `open`.
    pub is_reported: bool,
    /// The prompts that were dismissed, and that the agent has not been told of.
    pub dismissed: Vec<Dialog>,
    /// One that may have opened without our noticing, and outlived its request.
    pub suspected: Option<Prompt>,
    pub probes_heard: u64,
    pub(super) person_sees_them: bool,
}

impl Prompt {
    pub fn describe(&self) -> Dialog {
        match self {
            Self::Passkey => dialog(
                "passkey",
                "The page asks for a passkey, which only the person can give (handOffTaskSpace). Or choose another \
                 way on the page, or decline with handleDialog({accept: false}).",
            ),
            Self::SignIn { realm: None, .. } => dialog(
                "sign-in",
                "A request of the page waits for an HTTP sign-in. Sign in with handleDialog({username, password}), or decline \
                 with {accept: false}.",
            ),
            Self::SignIn { realm: Some(realm), .. } => dialog(
                "sign-in",
                format!(
                    "The server asks for an HTTP sign-in to '{realm}'. Give one with handleDialog({{username, password}})."
                ),
            ),
            Self::Certificate { .. } => dialog(
                "certificate",
                "The server asks for a client certificate, which only the person can choose (handOffTaskSpace). \
                 handleDialog({accept: false}) declines, and loads the present page anew.",
            ),
            Self::OpenApp { url, .. } => dialog(
                "open-app",
                format!(
                    "The browser asks whether to open {url} in another program, which only the person can allow. \
                     handleDialog({{accept: false}}) declines, and loads the page anew."
                ),
            ),
        }
    }

    /// The prompt for such a response, if the browser shows one.
    fn of_challenge(request: &RequestId, status: u16, headers: &Map<String, Value>) -> Option<Self> {
        if status != UNAUTHORIZED {
            return None;
        }
        let (_, challenges) = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("www-authenticate"))?;
        let asks_for_password = |challenge: &&str| {
            let scheme = challenge.split(' ').next().unwrap_or_default();
            ["basic", "digest", "ntlm"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
        };
        let challenge = challenges.as_str()?.lines().find(asks_for_password)?;
        let realm = challenge.split_once("realm=\"").and_then(|(_, rest)| rest.split('"').next());
        Some(Self::SignIn {
            request: request.clone(),
            realm: Some(clip(realm.unwrap_or("this site"), MAX_QUOTED_CHARS)),
        })
    }

    /// The prompt for a navigation to this URL, if it leads out of the browser.
    fn of_navigation(url: &str) -> Option<Self> {
        const BROWSER_SCHEMES: [&str; 7] = ["http", "file", "about", "blob", "data", "view-source", "chrome"];
        let stays = BROWSER_SCHEMES.iter().any(|scheme| url.starts_with(scheme));
        (!stays).then(|| Self::OpenApp { url: clip(url, MAX_QUOTED_CHARS), due: Instant::now() + OPEN_APP_TIMEOUT })
    }
}

fn dialog(kind: &str, message: impl Into<String>) -> Dialog {
    Dialog { kind: kind.into(), message: message.into(), tab: None }
}

impl Dismissed {
    fn describe(self) -> Dialog {
        let permission = match self {
            Self::Print => return dialog("print", "The page asked to print. savePdf gives it as a file."),
            Self::Geolocation => {
                let message = "The page asked where it is. If the task needs that, call emulate({geolocation: \
                               {latitude, longitude}}) and try again.";
                return dialog("permission", message);
            }
            Self::Notifications => "notifications",
            Self::Camera => "videoCapture",
            Self::Microphone => "audioCapture",
            Self::ClipboardRead => "clipboardReadWrite",
        };
        let message = format!(
            "The page asked for a permission. If the task needs it, call cdp('Browser.grantPermissions', {{origin, \
             permissions: ['{permission}']}}) and try again."
        );
        dialog("permission", message)
    }
}

impl Prompts {
    pub fn show(&mut self, prompt: Prompt) {
        self.is_reported &= self.open.as_ref() == Some(&prompt);
        self.open = Some(prompt);
    }

    pub(super) fn apply(&mut self, message: PromptMessage) {
        match message {
            PromptMessage::ProbeHeard => self.probes_heard += 1,
            PromptMessage::PasskeyAsked => self.show(Prompt::Passkey),
            PromptMessage::PasskeyEnded => _ = self.open.take_if(|open| *open == Prompt::Passkey),
            PromptMessage::Dismissed(what) => self.add_dismissed(what.describe()),
            PromptMessage::AppLink(url) => {
                let message = format!("The page asked to open {} in another program.", clip(&url, MAX_QUOTED_CHARS));
                self.add_dismissed(dialog("open-app", message));
            }
        }
    }

    fn add_dismissed(&mut self, prompt: Dialog) {
        if self.dismissed.len() < MAX_UNREPORTED && !self.dismissed.contains(&prompt) {
            self.dismissed.push(prompt);
        }
    }

    /// The request has had its answer, so no sign-in holds it up.
    fn end_sign_in(&mut self, ended: &RequestId) {
        self.open.take_if(|open| matches!(open, Prompt::SignIn { request, .. } if request == ended));
    }

    /// The sign-in that this document's own request asked for.
    pub fn sign_in_for(&self, document: &str) -> Option<Dialog> {
        let is_its_own = |open: &&Prompt| matches!(open, Prompt::SignIn { request, .. } if request.0 == document);
        self.open.as_ref().filter(is_its_own).map(Prompt::describe)
    }

    /// A new document leaves only the prompt for its own request, and one that the browser keeps up regardless.
    pub(super) fn on_new_document(&mut self, loader: &str) {
        self.open.take_if(|open| match open {
            Prompt::Passkey => true,
            Prompt::SignIn { request, .. } => request.0 != loader,
            Prompt::Certificate { request } => request.0 == loader,
            Prompt::OpenApp { .. } => false,
        });
    }
}

impl TabState {
    /// `private` while the person drives.
    pub(super) fn infer_prompt(&mut self, notice: &Notice, private: bool) {
        if let Notice::RequestFailed(failed) = notice
            && failed.canceled
            && self.requests.get(&failed.request_id.0).is_some_and(|request| self.requests.is_connecting(request))
        {
            self.prompts.suspected = Some(Prompt::Certificate { request: failed.request_id.clone() });
        }
        let is_for_page = |id: &RequestId| {
            let pending = self.top().navigation.as_ref().and_then(|navigation| navigation.loader.as_ref());
            pending == Some(&id.0) || self.top().document == id.0
        };
        let inferred = match notice {
            Notice::RequestSent(sent) if sent.r#type == "Document" && !private => {
                Prompt::of_navigation(&sent.request.url)
            }
            Notice::ResponseReceived(ResponseReceived { request_id, response }) => {
                let challenge = Prompt::of_challenge(request_id, response.status, &response.headers);
                let challenge = challenge.filter(|_| is_for_page(request_id));
                if challenge.is_none() {
                    self.prompts.end_sign_in(request_id);
                }
                challenge
            }
            Notice::RequestFailed(failed) if !is_for_page(&failed.request_id) => {
                return self.prompts.end_sign_in(&failed.request_id);
            }
            _ => None,
        };
        if let Some(prompt) = inferred {
            self.prompts.show(prompt);
        }
    }
}

impl Tab {
    /// Leaves passkeys to the virtual authenticators that the agent has turned on, which show no prompt.
    pub fn leave_passkeys_to_browser(&self) {
        let source = "globalThis.hasVirtualAuthenticator = true";
        self.send(&AddScriptOnNewDocument { source, world_name: Some(WORLD), run_immediately: Some(true) }).forget();
    }

    /// Lets the browser show its prompts to a person who has a window to see them in, or takes them back.
    pub(super) fn pass_prompts(self: &Arc<Self>, sessions: impl IntoIterator<Item = SessionId>, to_agent: bool) {
        let to_person = !to_agent && (self.browser.has_windows || !self.browser.is_own());
        let was_with_person = self.update(|state| {
            state.prompts.open.take_if(|open| to_person && *open == Prompt::Passkey);
            std::mem::replace(&mut state.prompts.person_sees_them, to_person)
        });
        for session in sessions.into_iter().filter(|_| to_person || was_with_person) {
            let source = if to_person { TO_PERSON } else { TO_AGENT };
            let script = AddScriptOnNewDocument { source, world_name: Some(WORLD), run_immediately: Some(true) };
            let (tab, added) = (self.clone(), self.browser.cdp.call(Some(&session), &script));
            tokio::spawn(async move {
                let Ok(added) = added.await else { return };
                let _ = tab.until(|state| (!to_person || !state.prompts.person_sees_them).then_some(())).await;
                let remove = RemoveScriptOnNewDocument { identifier: added.identifier };
                tab.browser.cdp.call(Some(&session), &remove).forget();
            });
        }
    }
}
