//! Every way in which a call can fail, with its code and what to do next.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whether the same call may work later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Transient,
    Permanent,
}

/// What was tried, what was in the way, and what to do next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    InvalidArgument(String),
    #[error(
        "No task space is chosen. Add `-s NAME` to the command, or begin the script with: await useOrCreateTaskSpace('NAME')"
    )]
    NoSpace,
    #[error("task space not found: {0}. listTaskSpaces() shows those that exist.")]
    SpaceNotFound(String),
    #[error(
        "user is controlling task space {0:?}: it was handed off. Wait for their word, then call takeOverTaskSpace."
    )]
    HandedOff(String),
    #[error("user is controlling {0}. Stop here and ask them; only they can give it back.")]
    UserInControl(String),
    #[error(
        "The person closed task space {0:?}, which ends its task. Stop here and tell them what was done. Only if \
         they ask you to start again, call newTaskSpace({0:?})."
    )]
    ClosedByPerson(String),
    #[error("This task space has no tab. Open one with openOrReuseTab(url).")]
    NoTab,
    #[error("tab not found in this task space: {0}. listTabs() shows its tabs.")]
    TabNotFound(String),
    #[error("Page {label:?} {}. {}", if *has_ended { "was closed or released" } else { "does not exist in this task space" },
        if open.is_empty() { "Open one with task.newPage(), or adopt one of task.tabs().".into() } else { format!("Its Pages are {}.", open.join(", ")) })]
    PageNotFound { label: String, has_ended: bool, open: Vec<String> },
    #[error("{url} opened in a popup, not in this Page. Use task.page({label:?}).")]
    OpenedInPopup { url: String, label: String },
    #[error("The tab closed. listTabs() shows the others.")]
    TabClosed,
    #[error(
        "Another script is working in this tab. Open a tab of your own with newTab(url), or use another task space."
    )]
    TabInUse,
    #[error(
        "This script has worked in several task spaces at once, and it is not clear which one this call is for. \
         Call switchTaskSpace(name) just before it."
    )]
    AmbiguousSpace,

    /// An action's error lists the page's `nearest` controls.
    #[error("Element not found: {target} matched 0.{}", below(nearest))]
    NotFound { target: String, nearest: Vec<String> },
    #[error("{target} matched {count} elements. Use one of these refs, or {{nth}} from 0:\n{}", candidates.join("\n"))]
    Ambiguous { target: String, count: usize, candidates: Vec<String> },
    #[error("Invalid selector {target:?}: {reason}")]
    InvalidSelector { target: String, reason: String },
    #[error("Unknown ref @{number}: {cause}. {}", if nearest.is_empty() { "Take a new snapshot.".into() } else { format!("Use a ref of a new snapshot, or of these.{}", below(nearest)) })]
    UnknownRef { number: u64, cause: String, nearest: Vec<String> },
    /// No input took effect, and waiting may help.
    #[error("{element} {obstacle}{}", below(nearest))]
    Blocked { element: String, obstacle: Obstacle, nearest: Vec<String> },
    /// The element cannot do what was asked. No input was sent.
    #[error("{element} {reason}{}", below(nearest))]
    Unsuitable { element: String, reason: String, nearest: Vec<String> },
    /// Input was sent, and the page did not end up as asked.
    #[error("{element} {outcome}")]
    NotApplied { element: String, outcome: String },

    #[error("A {} dialog blocks the page: {:?}. Answer it with handleDialog({{accept{}}}).", .0.kind, .0.message,
        .0.tab.as_ref().map(|tab| format!(", tab: '{tab}'")).unwrap_or_default())]
    DialogOpen(Dialog),
    #[error("No dialog is open.")]
    NoDialog,
    #[error("Navigation to {url} failed: {reason}")]
    Navigation { url: String, reason: String },
    #[error("The page navigated during the call, so its result is lost. Look at the new page before repeating it.")]
    DocumentGone,
    #[error("Timed out after {} s: {what}", after.as_secs_f64())]
    Timeout { after: Duration, what: String },
    #[error("{0}")]
    PageScript(String),
    #[error("HTTP {status} from {url}{excerpt}")]
    Http { status: u16, url: String, excerpt: String },
    #[error("Download of {0:?} failed or was cancelled.")]
    Download(String),
    #[error("{0}")]
    Refused(String),
    /// A write was not sent, by the space's mode or the person's answer.
    #[error("{0}")]
    WriteRefused(String),
    /// A write waits for the person. [`Page::wait_for_approval`](crate::Page::wait_for_approval) gives their answer.
    #[error("{0}")]
    WriteHeld(String),
    #[error("{0}")]
    Limit(String),
    #[error("{0} Split the work into smaller parts.")]
    TooLarge(String),
    #[error("{method}: {message}")]
    Protocol { method: String, message: String },

    #[error("The page crashed; the call may or may not have taken effect. The next call reloads it.")]
    Crashed,
    #[error(
        "The browser ended; the call may or may not have taken effect. The next call restarts it and reloads the tabs."
    )]
    BrowserGone,
    #[error(
        "Nothing was sent: this page was reloaded since you last saw it, so whatever was entered or chosen is gone. \
         Read it with snapshotText(), and redo those steps."
    )]
    Reloaded,
    #[error("{0}")]
    NoBrowser(String),
    #[error("The browser did not start: {0}")]
    Launch(String),
    #[error("{} is in use by another ego-browser. Run `ego-browser stop`, or end the program that has it open.", .0.display())]
    HomeInUse(PathBuf),
    #[error("{}: {reason}", path.display())]
    Storage { path: PathBuf, reason: String },
}

fn below(lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n{line}")).collect()
}

/// An alert, confirm, prompt or beforeunload dialog, or a prompt of the browser: passkey, sign-in, certificate,
/// open-app, print or permission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// The tab that shows it, if that is a popup or the opener of the one that it blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
}

/// Why an element cannot take input now.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "obstacle", content = "by", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Obstacle {
    #[error("is not visible. Open or hover whatever reveals it.")]
    Hidden,
    #[error("is disabled.")]
    Disabled,
    #[error("is read-only.")]
    ReadOnly,
    #[error("keeps moving.")]
    Moving,
    #[error("was removed from the page.")]
    Detached,
    #[error("cannot be scrolled into view.")]
    OutOfView,
    #[error("is covered by {0}. Close that, or act on it instead.")]
    Covered(String),
    #[error("did not keep the focus: it went to {0}. Nothing was typed.")]
    FocusLost(String),
    #[error("has no such option: {0}")]
    NoOption(String),
}

impl Error {
    /// A stable snake_case name, the one that scripts see.
    pub fn code(&self) -> &'static str {
        self.class().0
    }

    /// Whether the same call may work later.
    pub fn kind(&self) -> Kind {
        self.class().1
    }

    fn class(&self) -> (&'static str, Kind) {
        use Kind::{Permanent, Transient};
        match self {
            Self::InvalidArgument(_) => ("invalid_argument", Permanent),
            Self::NoSpace => ("no_space", Permanent),
            Self::SpaceNotFound(_) => ("space_not_found", Permanent),
            Self::HandedOff(_) => ("handed_off", Permanent),
            Self::UserInControl(_) | Self::ClosedByPerson(_) => ("user_in_control", Permanent),
            Self::NoTab => ("no_tab", Permanent),
            Self::TabNotFound(_) => ("tab_not_found", Permanent),
            Self::PageNotFound { .. } => ("page_not_found", Permanent),
            Self::OpenedInPopup { .. } => ("EGO_URL_OPENED_IN_POPUP", Permanent),
            Self::TabClosed => ("tab_closed", Permanent),
            Self::TabInUse => ("tab_in_use", Transient),
            Self::AmbiguousSpace => ("ambiguous_space", Permanent),
            Self::NotFound { .. } => ("not_found", Transient),
            Self::Ambiguous { .. } => ("ambiguous", Permanent),
            Self::InvalidSelector { .. } => ("invalid_selector", Permanent),
            Self::UnknownRef { .. } => ("unknown_ref", Permanent),
            Self::Blocked { obstacle: Obstacle::Covered(_), .. } => ("covered", Transient),
            Self::Blocked { .. } => ("not_ready", Transient),
            Self::Unsuitable { .. } => ("unsuitable", Permanent),
            Self::NotApplied { .. } => ("not_applied", Permanent),
            Self::DialogOpen(_) => ("dialog_open", Permanent),
            Self::NoDialog => ("no_dialog", Transient),
            Self::Navigation { .. } => ("navigation_failed", Transient),
            Self::DocumentGone => ("document_gone", Transient),
            Self::Timeout { .. } => ("timeout", Transient),
            Self::PageScript(_) => ("page_error", Permanent),
            Self::Http { status: 408 | 429 | 500.., .. } => ("http", Transient),
            Self::Http { .. } => ("http", Permanent),
            Self::Download(_) => ("download_failed", Transient),
            Self::Refused(_) => ("refused", Permanent),
            Self::WriteRefused(_) => ("write_refused", Permanent),
            Self::WriteHeld(_) => ("write_held", Permanent),
            Self::Limit(_) => ("limit", Permanent),
            Self::TooLarge(_) => ("too_large", Permanent),
            Self::Protocol { .. } => ("cdp", Permanent),
            Self::Crashed => ("page_crashed", Transient),
            Self::BrowserGone => ("browser_gone", Transient),
            Self::Reloaded => ("page_reloaded", Permanent),
            Self::NoBrowser(_) => ("no_browser", Permanent),
            Self::Launch(_) => ("launch_failed", Permanent),
            Self::HomeInUse(_) => ("home_in_use", Permanent),
            Self::Storage { .. } => ("storage", Permanent),
        }
    }

    /// True when no input took effect and the page may yet change for the better.
    pub(crate) fn is_retryable(&self) -> bool {
        matches!(self, Self::NotFound { .. } | Self::Blocked { .. } | Self::DocumentGone)
    }

    /// True when only a change of the page can remove the obstacle.
    pub(crate) fn lasts_on_still_page(&self) -> bool {
        use Obstacle::{Covered, Disabled, Hidden, NoOption, OutOfView, ReadOnly};
        matches!(
            self,
            Self::NotFound { .. }
                | Self::Blocked { obstacle: Hidden | Disabled | ReadOnly | OutOfView | Covered(_) | NoOption(_), .. }
        )
    }

    /// True for the errors of a call that our own input may have cut short.
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self, Self::DialogOpen(_) | Self::DocumentGone | Self::TabClosed)
    }

    pub(crate) fn all_stopped() -> Self {
        Self::UserInControl("the browser: they stopped all agents in the dashboard".into())
    }

    pub(crate) fn not_found(target: impl Into<String>) -> Self {
        Self::NotFound { target: target.into(), nearest: Vec::new() }
    }

    pub(crate) fn blocked(element: impl Into<String>, obstacle: Obstacle) -> Self {
        Self::Blocked { element: element.into(), obstacle, nearest: Vec::new() }
    }

    pub(crate) fn unsuitable(element: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Unsuitable { element: element.into(), reason: reason.into(), nearest: Vec::new() }
    }

    /// The lines on what can be used in place of a target, in the errors that have them.
    pub(crate) fn nearest_mut(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Self::NotFound { nearest, .. }
            | Self::UnknownRef { nearest, .. }
            | Self::Blocked { nearest, .. }
            | Self::Unsuitable { nearest, .. } => Some(nearest),
            _ => None,
        }
    }

    pub(crate) fn storage(path: impl Into<PathBuf>, reason: impl ToString) -> Self {
        Self::Storage { path: path.into(), reason: reason.to_string() }
    }
}

impl From<ego_cdp::Error> for Error {
    fn from(error: ego_cdp::Error) -> Self {
        match error {
            ego_cdp::Error::Protocol { method, message } => Self::Protocol { method, message },
            ego_cdp::Error::Deadline { method } => {
                Self::Protocol { method, message: "the browser did not answer".into() }
            }
            ego_cdp::Error::CallTooLarge { .. } | ego_cdp::Error::ReplyTooLarge { .. } => {
                Self::TooLarge(error.to_string())
            }
            ego_cdp::Error::SessionLost => Self::TabClosed,
            ego_cdp::Error::Crashed => Self::Crashed,
            ego_cdp::Error::Closed => Self::BrowserGone,
        }
    }
}
