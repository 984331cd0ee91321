//! Tells an agent what became of its writes: by a call's error, by a note, or as the person's answer.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout_at};

use super::Page;
use super::mask::Verbatim;
use crate::page::writes::{self, CallKind};
use crate::page::{Op, READ_TIMEOUT, settle};
use crate::policy::writes::{Body, Write, WriteKind, is_safe_method};
use crate::space::Space;
use crate::space::writes::reports::{Report, names};
use crate::space::writes::{Attempt, Fate, Release, next_number};
use crate::tab::Tab;
use crate::{Agent, Error, Fetch, Result, WriteMode};

const APPROVAL_TIMEOUT: Duration = Duration::from_secs(600);
/// The requests that a page sends together reach us within this time of each other.
const TOGETHER: Duration = Duration::from_millis(100);

/// A write that the person has approved, or that belongs to one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ApprovedWrite {
    pub method: String,
    pub url: String,
    /// The server's answer, after any redirects. It is absent if none has come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// It has not been sent yet. Repeat the call, and it passes once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub repeat: bool,
}

/// Ends the causes of a call, even one that is cancelled.
struct Call<'a> {
    space: &'a Space,
    agent: &'a Agent,
    mark: u64,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.space.end_causes(self.mark, self.agent.run_id);
    }
}

impl Page {
    /// Runs work, and fails it if a write that it caused is refused or held.
    pub(super) async fn watching_writes<T>(
        &self,
        space: &Arc<Space>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if !space.has_write_guard() {
            return work.await;
        }
        space.await_write_guard().await;
        let call = Call { space, agent: &self.agent, mark: next_number() };
        let (mark, run) = (call.mark, self.agent.run_id);
        let outcome = tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = self.until_held(space, mark, true) => None,
        };
        let cause = space.cause_since(mark, run).and_then(|cause| Some((cause.place.tab.upgrade()?, cause)));
        match (&outcome, cause) {
            // A new tab becomes the current one only when its page has come.
            (None, Some((tab, cause))) if cause.kind == CallKind::Navigation => space.make_current_for(run, &tab),
            (Some(Ok(_)), Some((tab, cause))) if cause.kind != CallKind::Navigation => {
                let op = self.op(space.clone(), tab, READ_TIMEOUT).with_new_timeout(READ_TIMEOUT);
                tokio::select! {
                    () = Box::pin(writes::await_attempts(&op, cause.kind, cause.began)) => {}
                    () = self.until_held(space, mark, false) => {}
                }
            }
            _ => {}
        }
        let mut stopped = space.writes_stopped_since(mark, run);
        stopped.extend(outcome.is_none().then(|| space.writes_held_since(mark)).into_iter().flatten());
        let error = self.agent.write_error(space, &stopped);
        self.agent.note_writes(space);
        let cut_short = || Error::WriteHeld("A write held this call up. waitForApproval() gives its fate.".into());
        error.map_or_else(|| outcome.unwrap_or_else(|| Err(cut_short())), Err)
    }

    async fn until_held(&self, space: &Space, mark: u64, only_blocking: bool) {
        let mut changes = self.agent.driver.changes();
        loop {
            if space.has_held_since(mark, self.agent.run_id, only_blocking) {
                sleep(TOGETHER).await;
                if space.has_held_since(mark, self.agent.run_id, only_blocking) {
                    return;
                }
            }
            let _ = changes.changed().await;
        }
    }

    /// Fails while a write of the tab waits. Unless that is a form post, the tab may still be read.
    pub(super) fn check_no_write_waits(&self, space: &Space, tab: &Tab, only_reads: bool) -> Result<()> {
        self.agent.write_error(space, &space.writes_holding_up(tab, only_reads)).map_or(Ok(()), Err)
    }

    pub(super) fn check_may_fetch(&self, op: &Op, request: &Fetch) -> Result<()> {
        let only_reads = request.method.as_deref().is_none_or(is_safe_method);
        self.check_no_write_waits(&*self.agent.space_for_pages()?, op.tab(), only_reads)
    }

    /// Waits until the person has answered the writes that wait, and the server has answered those that they approved.
    /// It fails if one was not sent.
    pub async fn wait_for_approval(&self) -> Result<Vec<ApprovedWrite>> {
        let limit = self.options.timeout.unwrap_or(APPROVAL_TIMEOUT);
        let deadline = Instant::now() + limit;
        let answers = self.in_space(|space| async move {
            let (mut changes, mut approved) = (self.agent.driver.changes(), Vec::new());
            loop {
                let awaited = space.awaited_writes();
                if awaited.iter().any(|report| report.fate == Fate::Held) {
                    if timeout_at(deadline, changes.changed()).await.is_err() {
                        let held = names(awaited.iter().filter(|report| report.fate == Fate::Held));
                        let what = format!("the person has not answered about {held}. Ask them, or wait again.");
                        return Err(Error::Timeout { after: limit, what });
                    }
                } else if awaited.len() != approved.len() {
                    // The server's answer may bring further requests.
                    approved = self.await_servers(&space, &awaited).await;
                } else {
                    space.forget_awaited_writes();
                    return self.agent.final_answer(&space, &awaited).map(|()| Verbatim(approved));
                }
            }
        });
        Ok(answers.await?.0)
    }

    async fn await_servers(&self, space: &Arc<Space>, reports: &[Report]) -> Vec<ApprovedWrite> {
        let op = |tab: &Arc<Tab>| self.op(space.clone(), tab.clone(), READ_TIMEOUT).with_new_timeout(READ_TIMEOUT);
        let mut answers = Vec::new();
        for Report { method, url, fate, tab, network_id, .. } in reports {
            let status = match (tab, network_id) {
                (Some(tab), Some(id)) if *fate == Fate::Sent => writes::await_status(&op(tab), &id.0).await,
                _ => None,
            };
            // A script seldom prints this result.
            if *fate == Fate::Sent && tab.is_some() && network_id.is_some() && status.is_none_or(|it| it >= 400) {
                let answer = status.map_or("no answer has come".into(), |it| format!("the server answered HTTP {it}"));
                self.agent.note(format!("{method} {url} was sent, but {answer}."));
            }
            let repeat = *fate == Fate::Permitted;
            answers.push(ApprovedWrite { method: method.clone(), url: url.clone(), status, repeat });
        }
        if let Some(tab) = reports.iter().rfind(|it| it.fate == Fate::Sent).and_then(|it| it.tab.as_ref()) {
            let (op, mark): (Op, _) = (op(tab), next_number());
            tab.update(|state| state.unsettled.iter_mut().for_each(|action| action.ended = Instant::now()));
            tokio::select! {
                _ = Box::pin(settle::run(&op)) => {}
                () = self.until_held(space, mark, false) => {}
            }
        }
        answers
    }
}

impl Agent {
    /// Asks whether the caller's process may make this request. Under `ask` it fails, and passes once when the person
    /// has approved it. True if the space guards writes, so that a redirect may not take the request elsewhere.
    #[doc(hidden)]
    pub fn check_write(&self, url: &str, request: Fetch) -> Result<bool> {
        let url = url::Url::parse(url).map_err(|error| Error::InvalidArgument(error.to_string()))?;
        let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let body = Body { bytes: request.body.unwrap_or_default().into(), has_hidden_part: false };
        let write = Write::http(request.method.as_deref().unwrap_or("GET"), url, WriteKind::Request, headers, &body);
        let space = match self.chosen() {
            Ok(space) => space,
            Err(no_space) => {
                let policy = self.driver.default_write_policy();
                let is_free = policy.mode_for(&write, None) == WriteMode::Allow && !self.has_guarded_space();
                return if is_free || write.is_query { Ok(policy.guards_anything()) } else { Err(no_space) };
            }
        };
        if !space.has_write_guard() {
            return Ok(false);
        }
        // The guard is off while the person has the space, and that is for their sake only.
        space.admit()?;
        self.step_into(&space);
        let call = Call { space: &space, agent: self, mark: next_number() };
        space.begin_cause(None, CallKind::Request, self.run_id, self.step_number());
        space.offer_write(Attempt::new(write, None, Release::Repeat));
        self.write_error(&space, &space.writes_stopped_since(call.mark, self.run_id)).map_or(Ok(true), Err)
    }

    /// Adds a note on each write that the agent has not heard of.
    pub(crate) fn note_writes(&self, space: &Space) {
        for report in space.untold_writes() {
            let (name, whose) = (names([&report]), if report.is_background { "The page's own " } else { "" });
            self.note(match report.fate {
                Fate::Held if report.is_background => {
                    format!("{whose}{name} waits for the person's approval. Go on, unless the task needs it.")
                }
                Fate::Held => self.waiting(space, &name),
                Fate::Sent => format!("The person approved {name}, and it was sent. Do not repeat it."),
                Fate::StoppedElsewhere => format!(
                    "{name} was refused or held: its worker also serves a task space that guards writes on this site."
                ),
                Fate::Permitted => permitted(&name),
                fate => format!("{whose}{name} was not sent: {}.", why_unsent(fate)),
            });
        }
    }

    fn write_error(&self, space: &Space, reports: &[Report]) -> Option<Error> {
        let (held, unsent): (Vec<_>, Vec<_>) = reports.iter().partition(|report| report.fate == Fate::Held);
        let Some(first) = unsent.iter().find(|report| report.is_unsent()) else {
            return (!held.is_empty()).then(|| Error::WriteHeld(self.waiting(space, &names(held))));
        };
        let advice = match first.fate {
            Fate::Forbidden | Fate::Refused => "Do not try another way. Tell the person what is left to do.",
            _ => "Look at the page before you try again.",
        };
        let names = names(unsent.iter().copied().filter(|report| report.is_unsent()));
        let also =
            if held.is_empty() { String::new() } else { format!(" {}", self.waiting(space, &self::names(held))) };
        Some(Error::WriteRefused(format!("{names} was not sent: {}. {advice}{also}", why_unsent(first.fate))))
    }

    fn final_answer(&self, space: &Space, reports: &[Report]) -> Result<()> {
        let with_fate = |fate| names(reports.iter().filter(move |report| report.fate == fate));
        let (sent, to_repeat) = (with_fate(Fate::Sent), with_fate(Fate::Permitted));
        if !to_repeat.is_empty() {
            self.note_again(permitted(&to_repeat));
        }
        match self.write_error(space, reports) {
            Some(error) if sent.is_empty() => Err(error),
            Some(error) => Err(Error::WriteRefused(format!("{sent} was sent, but {error}"))),
            None if reports.is_empty() => Err(Error::InvalidArgument(
                "No write waits for approval. If one did before ego-browser restarted, look at the site for its fate."
                    .into(),
            )),
            None => Ok(()),
        }
    }

    fn waiting(&self, space: &Space, names: &str) -> String {
        format!(
            "{names} waits for the person's approval, so do not repeat it. {} Then waitForApproval() gives their answer.",
            self.driver.directions_to_approve(space)
        )
    }
}

fn permitted(names: &str) -> String {
    format!("The person approved {names}, which is not sent yet. Repeat the same call, and it passes once.")
}

fn why_unsent(fate: Fate) -> &'static str {
    match fate {
        Fate::Forbidden => "writes are set to 'never' here",
        Fate::Refused => "the person refused it",
        Fate::Expired => "the person did not answer in time",
        _ => "its page gave up on it or closed before the person answered",
    }
}
