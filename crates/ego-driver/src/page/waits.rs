//! Waiting for things to come about. A time-out is `false`, not an error.

use std::time::Duration;

use tokio::time::Instant;

use super::Page;
use crate::locate::Pick;
use crate::op::Op;
use crate::tab::frames::Stage;
use crate::tab::state::TabState;
use crate::world::bare_step;
use crate::{Download, Error, Result, Target};

const LOAD_TIMEOUT: Duration = Duration::from_secs(15);
const WAIT_TIMEOUT: Duration = Duration::from_secs(10);
const LONG_WAIT: Duration = Duration::from_secs(2);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);

/// The state of an element to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    InDocument,
    Visible,
    /// Removed or hidden.
    Gone,
}

impl Page {
    /// True once the load event has come, false on a time-out.
    pub async fn wait_for_load(&self) -> Result<bool> {
        self.run(LOAD_TIMEOUT, |op| async move { op.wait_for(|state| state.has_reached(Stage::Loaded)).await }).await
    }

    /// True once the tab's URL holds `part`, false on a time-out.
    pub async fn wait_for_url(&self, part: &str) -> Result<bool> {
        self.run(WAIT_TIMEOUT, |op| async move { op.wait_for(|state| state.top().url.contains(part)).await }).await
    }

    /// True once the element is as asked, false on a time-out.
    pub async fn wait_for_element(&self, target: impl Into<Target>, presence: Presence) -> Result<bool> {
        let (target, step) = (&target.into(), &bare_step("shown"));
        let pick = if presence == Presence::InDocument { Pick::First } else { Pick::FirstVisible };
        self.run(WAIT_TIMEOUT, |op| async move {
            let check = || async {
                let shown = match op.locate::<bool>(target, pick, step).await {
                    Ok((_, shown)) => Some(shown),
                    Err(Error::NotFound { .. }) => None,
                    Err(Error::UnknownRef { number, .. })
                        if presence == Presence::Gone && op.tab.refs.lock().get(number).is_some() =>
                    {
                        None
                    }
                    Err(Error::Timeout { .. }) => return Ok(false),
                    Err(error) => return Err(error),
                };
                Ok(match presence {
                    Presence::InDocument => shown.is_some(),
                    Presence::Visible => shown == Some(true),
                    Presence::Gone => shown != Some(true),
                })
            };
            let came = op.eventually(check).await?;
            // A brief wait is a probe, and its answer is enough.
            if !came && presence != Presence::Gone && op.budget >= LONG_WAIT {
                op.note_nearest(target).await;
            }
            Ok(came)
        })
        .await
    }

    /// True once no request has been under way for `quiet`. Streams and long polls do not count.
    pub async fn wait_for_network_idle(&self, quiet: Duration) -> Result<bool> {
        self.run(WAIT_TIMEOUT, |op| async move { op.await_network_idle(quiet).await }).await
    }

    /// The oldest download of the space that has not been collected, once it is complete.
    pub async fn wait_for_download(&self) -> Result<Download> {
        let limit = self.options.timeout.unwrap_or(DOWNLOAD_TIMEOUT);
        self.in_space(|space| async move {
            tokio::time::timeout(limit, space.downloads.collect()).await.unwrap_or_else(|_| {
                let what = match space.downloads.waiting().first() {
                    Some(name) => format!("{name:?} is still downloading. Wait again."),
                    None => "no download began.".into(),
                };
                Err(Error::Timeout { after: limit, what })
            })
        })
        .await
    }
}

impl Op {
    async fn wait_for(&self, check: impl Fn(&TabState) -> bool) -> Result<bool> {
        let came = self.tab.comes_true(self.deadline, check).await?;
        if came { Ok(true) } else { self.check_dialog().map(|()| false) }
    }

    pub(super) async fn await_network_idle(&self, quiet: Duration) -> Result<bool> {
        let began = Instant::now();
        let idle_at = |state: &TabState| {
            state.requests.iter().map(|request| request.busy_until()).fold(began, Instant::max) + quiet
        };
        if self.tab.reaches(self.deadline, idle_at).await? { Ok(true) } else { self.check_dialog().map(|()| false) }
    }
}
