//! One operation on one tab: its deadline, its retries and its protocol calls.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Call, SessionId};
use ego_cdp::{FromReply, Pending};
use ego_snapshot::RefEntry;
use tokio::time::{Instant, sleep_until};

use super::activity::Watch;
use super::geometry::Point;
use crate::tab::Tab;
use crate::{Error, Result};

/// A call made close to the deadline still gets this long, so that a slow machine is not taken for a stuck page.
pub(super) const CALL_GRACE: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE_AFTER_SLOW_ATTEMPT: Duration = Duration::from_millis(500);
const UNWATCHED_ATTEMPTS: u32 = 3;
/// Chromium's messages for a document or node that has gone. They come with no error code of their own.
const GONE: &[&str] = &[
    "Cannot find context",
    "uniqueContextId not found",
    "Execution context was destroyed",
    "Inspected target navigated or closed",
    "Promise was collected",
    "No frame for given id",
    "Frame with the given id was not found",
    "Could not find object with given id",
    "No node with given id",
    "No node found for given backend id",
    "does not belong to the document",
    "same JavaScript world",
    "Not attached to an active page",
];

/// Hears what an operation does beside its result, for the agent's notes and for the trail.
pub(crate) trait Observer: Send + Sync {
    /// A line that the agent should read.
    fn note(&self, line: String);
    /// A line for whoever is debugging.
    fn debug(&self, line: std::fmt::Arguments);
    /// Text is about to go into a field, which may be a sensitive one.
    fn on_typing(&self, text: &str, sensitive: bool);
    /// One key is about to go there.
    fn on_key(&self, sensitive: bool);
    fn on_ref_used(&self, number: u64, entry: &RefEntry);
    /// An action reached the element with this label.
    fn on_target(&self, label: &str);
    fn on_pointer(&self, point: Point);
    /// What comes next may make the tab write.
    fn on_cause(&self, tab: &Arc<Tab>, kind: super::writes::CallKind);
}

#[derive(Clone)]
pub(crate) struct Op {
    tab: Arc<Tab>,
    observer: Arc<dyn Observer>,
    timeout: Duration,
    deadline: Instant,
    timeout_is_given: bool,
    grace: Duration,
}

impl Op {
    /// `given` is the caller's own timeout, which replaces the default.
    pub fn new(tab: Arc<Tab>, observer: Arc<dyn Observer>, given: Option<Duration>, default: Duration) -> Self {
        let timeout = given.unwrap_or(default);
        let deadline = Instant::now() + timeout;
        Self { tab, observer, timeout, deadline, timeout_is_given: given.is_some(), grace: CALL_GRACE }
    }

    pub fn tab(&self) -> &Arc<Tab> {
        &self.tab
    }

    pub fn observer(&self) -> &dyn Observer {
        &*self.observer
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether the caller chose the timeout.
    pub fn timeout_is_given(&self) -> bool {
        self.timeout_is_given
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// The same operation, with at most this much time from now.
    pub fn capped_at(&self, limit: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + limit), ..self.clone() }
    }

    /// The same operation, with this much time from now however much was left.
    pub fn with_new_timeout(&self, timeout: Duration) -> Self {
        Self { deadline: Instant::now() + timeout, timeout, ..self.clone() }
    }

    /// The same operation, on another tab.
    pub fn on_tab(&self, tab: Arc<Tab>) -> Self {
        Self { tab, ..self.clone() }
    }

    /// The same operation, whose calls end at the deadline even if they were made just before it.
    pub fn without_grace(self) -> Self {
        Self { grace: Duration::ZERO, ..self }
    }

    pub fn timed_out(&self, what: impl Into<String>) -> Error {
        Error::Timeout { after: self.timeout, what: what.into() }
    }

    /// Calls the tab's own session.
    pub fn call<C: Call>(&self, call: &C) -> impl Future<Output = Result<C::Reply>> + use<'_, C> {
        self.reply(self.tab.send(call))
    }

    /// Calls one of the tab's sessions, such as that of a cross-site frame.
    pub fn call_in<C: Call>(
        &self,
        session: &SessionId,
        call: &C,
    ) -> impl Future<Output = Result<C::Reply>> + use<'_, C> {
        self.reply(self.tab.browser.cdp.call(Some(session), call))
    }

    /// Awaits a call that the page must answer. It cannot while a dialog is open.
    pub async fn reply<R: FromReply>(&self, pending: Pending<R>) -> Result<R> {
        let pending = pending.until(self.deadline.max(Instant::now() + self.grace));
        tokio::select! {
            biased;
            reply = pending => reply.map_err(|error| self.explain(error)),
            dialog = self.tab.blocking_dialog() => Err(dialog.map_or_else(|ended| ended, Error::DialogOpen)),
        }
    }

    fn explain(&self, error: ego_cdp::Error) -> Error {
        match error {
            ego_cdp::Error::Protocol { message, .. } if GONE.iter().any(|words| message.contains(words)) => {
                Error::DocumentGone
            }
            ego_cdp::Error::SessionLost if !self.tab.state().ended => Error::DocumentGone,
            ego_cdp::Error::Deadline { .. } => self.unanswered(),
            other => other.into(),
        }
    }

    /// The error for a call that the page did not answer. The next operation checks whether the page is stuck.
    pub fn unanswered(&self) -> Error {
        let navigation = self.tab.update(|state| {
            state.maybe_stuck = true;
            state.top().navigation.clone()
        });
        self.timed_out(match navigation {
            Some(pending) => {
                format!("the tab is still waiting for {}. Wait with waitForLoad, or go elsewhere.", pending.url)
            }
            None => "the page did not answer. If its script is stuck, the next call stops that script.".into(),
        })
    }

    /// Repeats an attempt for as long as waiting may help. At the deadline, the last obstacle is the error. Unless the
    /// caller gave the timeout, it is so as soon as an attempt has failed on a page that is still.
    pub async fn retry<T, F: Future<Output = Result<T>>>(&self, mut attempt: impl FnMut() -> F) -> Result<T> {
        let mut backoff = Backoff::new(self.deadline);
        let (mut watch, mut is_still) = (None, false);
        loop {
            match attempt().await {
                Err(error) if is_still && error.lasts_on_still_page() => return Err(error),
                Err(error) if error.is_retryable() && !self.is_overdue() => {
                    self.observer.debug(format_args!("attempt {} failed: {error}", backoff.attempt));
                    backoff.pause().await;
                    // Most obstacles go within a few attempts, and those should not be slowed.
                    is_still = !self.timeout_is_given
                        && backoff.attempt > UNWATCHED_ATTEMPTS
                        && error.lasts_on_still_page()
                        && Box::pin(watch.get_or_insert_with(Watch::new).is_still(self)).await;
                    backoff.attempt_began = Instant::now();
                }
                outcome => return outcome,
            }
        }
    }

    /// Asks until `check` gives something. `None` at the deadline. An error that waiting may cure counts as "not yet".
    pub async fn poll<T, F: Future<Output = Result<Option<T>>>>(
        &self,
        mut check: impl FnMut() -> F,
    ) -> Result<Option<T>> {
        let mut backoff = Backoff::new(self.deadline);
        loop {
            let found = check().await.or_else(|error| if error.is_retryable() { Ok(None) } else { Err(error) })?;
            if found.is_some() || self.is_overdue() {
                return Ok(found);
            }
            backoff.pause().await;
        }
    }

    /// Whether `check` came to hold before the deadline.
    pub async fn eventually<F: Future<Output = Result<bool>>>(&self, mut check: impl FnMut() -> F) -> Result<bool> {
        let held = self.poll(|| {
            let checked = check();
            async { Ok(checked.await?.then_some(())) }
        });
        Ok(held.await?.is_some())
    }
}

/// The growing pauses between attempts.
struct Backoff {
    attempt: u32,
    attempt_began: Instant,
    pause: Duration,
    deadline: Instant,
}

impl Backoff {
    fn new(deadline: Instant) -> Self {
        Self { attempt: 1, attempt_began: Instant::now(), pause: FIRST_PAUSE, deadline }
    }

    async fn pause(&mut self) {
        // After a costly attempt, the page gets as long again to get on with its own work.
        let cost = self.attempt_began.elapsed().min(LONGEST_PAUSE_AFTER_SLOW_ATTEMPT);
        sleep_until(self.deadline.min(Instant::now() + self.pause.max(cost))).await;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        self.attempt += 1;
        self.attempt_began = Instant::now();
    }
}
