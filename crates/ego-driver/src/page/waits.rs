//! Waiting for things to come about. A timeout is `false`, not an error.

use std::time::Duration;

use tokio::time::Instant;

use super::Op;
use super::locate::{Seen, Target, look_for, nearest};
use super::read::evaluate;
use crate::tab::frames::Stage;
use crate::tab::state::TabState;
use crate::{Error, Result};

/// A shorter wait is a probe, which needs no advice when it fails.
const LONG_WAIT: Duration = Duration::from_secs(2);

/// The state of an element to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    InDocument,
    Visible,
    /// Removed or hidden.
    Gone,
    Removed,
}

impl Presence {
    fn is_absence(self) -> bool {
        matches!(self, Self::Gone | Self::Removed)
    }
}

/// How far a page has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadState {
    /// The server has answered, and the tab shows the new document.
    Commit,
    DomContentLoaded,
    Load,
    /// It has loaded, and no request has been under way for this long.
    NetworkIdle(Duration),
}

impl std::fmt::Display for LoadState {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Commit => "commit",
            Self::DomContentLoaded => "domcontentloaded",
            Self::Load => "load",
            Self::NetworkIdle(_) => "networkidle",
        })
    }
}

pub(crate) async fn for_load_state(op: &Op, wanted: LoadState) -> Result<bool> {
    let stage = match wanted {
        LoadState::Commit => Stage::Committed,
        LoadState::DomContentLoaded => Stage::Parsed,
        LoadState::Load | LoadState::NetworkIdle(_) => Stage::Loaded,
    };
    match (for_state(op, |state| state.has_reached(stage)).await?, wanted) {
        (true, LoadState::NetworkIdle(quiet)) => for_network_idle(op, quiet).await,
        (came, _) => Ok(came),
    }
}

pub(crate) async fn for_expression(op: &Op, source: &str, interval: Option<Duration>) -> Result<bool> {
    let test = &format!("(async () => !!(await ({}\n)))()", source.trim_end().trim_end_matches(';'));
    op.eventually(|| async {
        let holds = evaluate::in_frame(op, test, None).await? == true;
        if let Some(interval) = interval.filter(|_| !holds) {
            tokio::time::sleep_until(op.capped_at(interval).deadline()).await;
        }
        Ok(holds)
    })
    .await
}

pub(crate) async fn for_state(op: &Op, check: impl Fn(&TabState) -> bool) -> Result<bool> {
    let came = op.tab().comes_true(op.deadline(), check).await?;
    unless_dialog(op, came)
}

pub(crate) async fn for_element(op: &Op, target: &Target, presence: Presence) -> Result<bool> {
    let came = op.eventually(|| is_as_asked(op, target, presence)).await?;
    if !came && !presence.is_absence() && op.timeout() >= LONG_WAIT {
        nearest::note(op, target).await;
    }
    Ok(came)
}

async fn is_as_asked(op: &Op, target: &Target, presence: Presence) -> Result<bool> {
    let was_shown = |number| op.tab().refs.lock().get(number).is_some();
    let seen = match look_for(op, target, matches!(presence, Presence::Visible | Presence::Gone)).await {
        Ok(seen) => seen,
        Err(Error::UnknownRef { number, .. }) if presence.is_absence() && was_shown(number) => Seen::Absent,
        Err(Error::Timeout { .. }) => return Ok(false),
        Err(error) => return Err(error),
    };
    Ok(match presence {
        Presence::InDocument => matches!(seen, Seen::Present | Seen::Visible),
        Presence::Visible => seen == Seen::Visible,
        Presence::Gone => seen != Seen::Visible,
        Presence::Removed => seen == Seen::Absent,
    })
}

pub(crate) async fn for_network_idle(op: &Op, quiet: Duration) -> Result<bool> {
    let began = Instant::now();
    let busy_until =
        |state: &TabState| state.requests.iter().map(|request| request.busy_until()).fold(began, Instant::max);
    let came = op.tab().reaches(op.deadline(), |state| busy_until(state) + quiet).await?;
    unless_dialog(op, came)
}

/// A wait that a dialog cut short is an error, not a timeout.
fn unless_dialog(op: &Op, came: bool) -> Result<bool> {
    if came { Ok(true) } else { op.tab().check_no_dialog().map(|()| false) }
}
