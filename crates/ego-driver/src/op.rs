//! One operation on one tab, with its one budget of time.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Call, SessionId};
use ego_cdp::{FromReply, Pending};
use tokio::time::{Instant, sleep_until};

use crate::space::Space;
use crate::tab::Tab;
use crate::{Agent, Error, Result};

/// A call made late in the budget still gets this long, so that a slow machine is not taken for a stuck page.
const CALL_GRACE: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
/// Chromium's words, which come with no code of their own, for a document or node that has gone.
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

#[derive(Clone)]
pub(crate) struct Op {
    pub agent: Agent,
    pub space: Arc<Space>,
    pub tab: Arc<Tab>,
    pub budget: Duration,
    pub deadline: Instant,
    /// Whether the caller chose the budget.
    pub budget_is_given: bool,
    pub grace: Duration,
}

impl Op {
    pub fn new(agent: Agent, space: Arc<Space>, tab: Arc<Tab>, given: Option<Duration>, default: Duration) -> Self {
        let budget = given.unwrap_or(default);
        Self {
            agent,
            space,
            tab,
            budget,
            deadline: Instant::now() + budget,
            budget_is_given: given.is_some(),
            grace: CALL_GRACE,
        }
    }

    /// The same operation, with at most this much time from now.
    pub fn within(&self, limit: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + limit), ..self.clone() }
    }

    /// The same operation, with this much time from now however much is left.
    pub fn given(&self, limit: Duration) -> Self {
        Self { deadline: Instant::now() + limit, budget: limit, ..self.clone() }
    }

    pub fn timed_out(&self, what: impl Into<String>) -> Error {
        Error::Timeout { after: self.budget, what: what.into() }
    }

    pub fn ask<C: Call>(&self, call: &C) -> impl Future<Output = Result<C::Reply>> + use<'_, C> {
        self.reply(self.tab.send(call))
    }

    pub fn ask_in<C: Call>(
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
            ego_cdp::Error::SessionLost { .. } if !self.tab.state().ended => Error::DocumentGone,
            ego_cdp::Error::Deadline { .. } => self.unanswered(),
            other => other.into(),
        }
    }

    pub fn unanswered(&self) -> Error {
        let navigation = self.tab.update(|state| {
            state.maybe_stuck = true;
            state.top().navigation.clone()
        });
        self.timed_out(match navigation {
            Some(pending) => format!(
                "the tab is still waiting for {}. Wait with waitForLoad, or go elsewhere.",
                self.space.secrets.mask(pending.url)
            ),
            None => "the page did not answer. If its script is stuck, the next call stops that script.".into(),
        })
    }

    /// Repeats an attempt for as long as waiting may help. At the deadline, the last obstacle is the error.
    pub async fn retrying<T, F: Future<Output = Result<T>>>(&self, mut attempt: impl FnMut() -> F) -> Result<T> {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            match attempt().await {
                Err(error) if error.is_worth_retrying() && Instant::now() < self.deadline => {
                    // A costly look at the page leaves it as long again to get on with its work.
                    sleep_until(self.deadline.min(Instant::now() + pause.max(began.elapsed().min(LONGEST_PAUSE * 10))))
                        .await;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
                outcome => return outcome,
            }
        }
    }

    /// Polls until `check` holds. False at the deadline.
    pub async fn eventually<F: Future<Output = Result<bool>>>(&self, mut check: impl FnMut() -> F) -> Result<bool> {
        let held = self.retrying(|| {
            let checked = check();
            async { if checked.await? { Ok(()) } else { Err(Error::not_found(String::new())) } }
        });
        match held.await {
            Err(error) if error.is_worth_retrying() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}
