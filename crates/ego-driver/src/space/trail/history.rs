//! What came of an agent's work in a space: its files, its requests that may have changed a site, and how its
//! scripts ended. These are kept apart from the steps, so that a long run of clicks does not push them out.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ego_cdp::protocol::RequestId;
use serde::{Deserialize, Serialize};

use super::fields::worth_keeping;
use super::{Approval, MAX_MESSAGE_CHARS, MAX_STEPS, MAX_URL_CHARS, Outcome, TrailStep, now_ms};
use crate::space::{Ownership, Space};
use crate::text::clip;

/// What was done in a space that is open, or was closed lately. Each list has its oldest entry first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    #[serde(flatten)]
    pub summary: SpaceSummary,
    pub files: Vec<TransferredFile>,
    pub requests: Vec<SiteRequest>,
    pub endings: Vec<ScriptEnding>,
    pub steps: Vec<TrailStep>,
}

/// A space's history in one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SpaceSummary {
    pub id: u64,
    pub name: String,
    pub closed: bool,
    pub state: AgentState,
    /// When its last step began, in milliseconds since 1970.
    pub last_at_ms: u64,
    pub file_count: usize,
    pub request_count: usize,
    pub step_count: usize,
}

/// Where a space's agent is with its task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum AgentState {
    /// A script is running in the space.
    Working,
    /// No script is, and the last one did not fail.
    Idle,
    /// It has handed the space to the person, or one of its steps caused a write that waits for them.
    Waiting,
    /// The person holds the space, or closed it before the agent had finished.
    Stopped,
    /// Its last script ended with an error.
    Failed,
    /// It completed or closed the space.
    #[default]
    Finished,
}

/// A file that the agent downloaded or uploaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TransferredFile {
    pub at_ms: u64,
    pub path: String,
    pub uploaded: bool,
    /// Where a download came from, or the page that was given an upload.
    pub url: String,
}

/// A request whose method may change something on a site, such as POST or DELETE. The messages that were sent on
/// one WebSocket are one entry, with the method `WEBSOCKET` and the time of the last.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SiteRequest {
    pub at_ms: u64,
    pub method: String,
    pub url: String,
    /// `None` until an answer has come.
    pub status: Option<u16>,
    /// The names in its body. Their values are never kept.
    pub fields: Vec<String>,
    /// `None` for an ordinary request of a page, or of `serverFetch`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<Sender>,
    /// How many messages were sent, if it is a WebSocket.
    #[serde(default)]
    pub messages: u64,
    /// `None` if no guard on writes stopped it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<Approval>,
    #[serde(skip)]
    pub(super) id: Option<RequestId>,
    /// The guard made this entry, and the tab has yet to announce the request.
    #[serde(skip)]
    pub(super) is_early: bool,
}

/// What sent a request in the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sender {
    /// `sendBeacon`, or a link's `ping`.
    Beacon,
    /// A service worker or a shared worker.
    Worker,
}

impl SiteRequest {
    /// `id` is the browser's, if the browser sent it.
    pub(crate) fn new(id: Option<RequestId>, method: String, url: &str) -> Self {
        let (at_ms, url) = (now_ms(), clip(url, MAX_URL_CHARS));
        Self {
            at_ms,
            method,
            url,
            status: None,
            fields: Vec::new(),
            sender: None,
            messages: 0,
            approval: None,
            id,
            is_early: false,
        }
    }

    pub(crate) fn sent_by(self, sender: Option<Sender>) -> Self {
        Self { sender, ..self }
    }
}

/// How one script, or one single call, ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScriptEnding {
    pub at_ms: u64,
    /// The number of the space's last step by then.
    pub after_step: u64,
    /// It is cancelled if the person took the space.
    pub outcome: Outcome,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Outcomes {
    pub files: VecDeque<TransferredFile>,
    pub requests: VecDeque<SiteRequest>,
    pub endings: VecDeque<ScriptEnding>,
}

fn push_bounded<T>(list: &mut VecDeque<T>, item: T) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(MAX_STEPS));
}

pub(super) fn last<T: Clone>(list: &VecDeque<T>, count: usize) -> Vec<T> {
    list.iter().skip(list.len().saturating_sub(count)).cloned().collect()
}

impl Outcomes {
    /// A repeat goes first when the list is full, so that a page which polls pushes nothing else out.
    pub(super) fn push_request(&mut self, request: SiteRequest) {
        if let Some(early) = self.requests.iter_mut().rfind(|known| known.is_early && known.id == request.id) {
            (early.is_early, early.sender) = (false, request.sender);
            return;
        }
        if self.requests.len() >= MAX_STEPS {
            let mut later = HashSet::new();
            let newest_first = self.requests.iter().enumerate().rev();
            let repeats = newest_first.filter(|(_, it)| !later.insert((&it.method, it.url.split('?').next())));
            let oldest_repeat = repeats.map(|(at, _)| at).min();
            self.requests.remove(oldest_repeat.unwrap_or(0));
        }
        self.requests.push_back(request);
    }
}

impl Space {
    /// Has the trail saved and shown.
    pub fn trail_changed(self: &Arc<Self>) {
        if let Some(trails) = self.trails.upgrade() {
            trails.touch(self);
        }
    }

    /// The last `count` entries of each list, redacted.
    pub fn history(&self, count: usize) -> History {
        let outcomes = self.trail.outcomes.lock();
        let lists = (last(&outcomes.files, count), last(&outcomes.requests, count), last(&outcomes.endings, count));
        drop(outcomes);
        let (files, requests, endings) = self.secrets.redact(&lists);
        History {
            summary: self.summary(false),
            files,
            requests,
            endings,
            steps: self.trail.latest(count, &self.secrets),
        }
    }

    pub fn summary(&self, closed: bool) -> SpaceSummary {
        let state = self.agent_state(closed);
        let (steps, outcomes) = (self.trail.steps.lock(), self.trail.outcomes.lock());
        SpaceSummary {
            id: self.id,
            name: self.name.clone(),
            closed,
            state,
            last_at_ms: steps.back().map_or(0, |step| step.at_ms),
            file_count: outcomes.files.len(),
            request_count: outcomes.requests.len(),
            step_count: steps.len(),
        }
    }

    fn agent_state(&self, closed: bool) -> AgentState {
        let has_failed = self
            .trail
            .outcomes
            .lock()
            .endings
            .back()
            .is_some_and(|last| matches!(last.outcome, Outcome::Failed { .. }));
        let awaits_approval = self.awaits_approval();
        let state = self.state.lock();
        match state.control.ownership {
            Ownership::User if !state.is_left_for_person => AgentState::Stopped,
            Ownership::AgentDelegatedToUser if !closed => AgentState::Waiting,
            Ownership::Agent if !closed && awaits_approval => AgentState::Waiting,
            Ownership::Agent if !closed && !state.runs.is_empty() => AgentState::Working,
            _ if has_failed => AgentState::Failed,
            _ if closed || state.is_left_for_person => AgentState::Finished,
            _ => AgentState::Idle,
        }
    }

    pub fn record_uploads(self: &Arc<Self>, paths: &[PathBuf], page: &str) {
        paths.iter().flat_map(std::path::absolute).for_each(|path| self.record_file(&path, true, page));
    }

    pub fn record_file(self: &Arc<Self>, path: &Path, uploaded: bool, url: &str) {
        // A data URL is the file's whole content.
        let url = if url.starts_with("data:") { "data:".into() } else { clip(url, MAX_URL_CHARS) };
        let file = TransferredFile { at_ms: now_ms(), path: path.to_string_lossy().into_owned(), uploaded, url };
        push_bounded(&mut self.trail.outcomes.lock().files, file);
        self.trail_changed();
    }

    pub fn record_request(self: &Arc<Self>, request: SiteRequest) {
        self.trail.outcomes.lock().push_request(request);
        self.trail_changed();
    }

    /// Counts a message, with these fields, in the entry of its socket, which becomes the newest.
    pub fn record_message(self: &Arc<Self>, socket: SiteRequest, fields: Vec<String>) {
        let mut outcomes = self.trail.outcomes.lock();
        let earlier = outcomes.requests.iter().rposition(|request| request.id == socket.id);
        let mut entry = earlier.and_then(|at| outcomes.requests.remove(at)).unwrap_or(socket);
        entry.fields = worth_keeping(&[entry.fields, fields].concat());
        outcomes.push_request(SiteRequest { at_ms: now_ms(), messages: entry.messages + 1, ..entry });
        drop(outcomes);
        self.trail_changed();
    }

    pub fn has_request(&self, id: &RequestId) -> bool {
        self.trail.outcomes.lock().requests.iter().any(|request| request.id.as_ref() == Some(id))
    }

    pub fn forget_request(self: &Arc<Self>, id: &RequestId) {
        if self.has_request(id) {
            self.trail.outcomes.lock().requests.retain(|request| request.id.as_ref() != Some(id));
            self.trail_changed();
        }
    }

    /// Adds to a request, if it was recorded. One that a redirect repeated has several entries.
    pub fn update_request(self: &Arc<Self>, id: &RequestId, change: impl Fn(&mut SiteRequest)) {
        let mut outcomes = self.trail.outcomes.lock();
        let changed =
            outcomes.requests.iter_mut().filter(|request| request.id.as_ref() == Some(id)).map(change).count();
        drop(outcomes);
        if changed > 0 {
            self.trail_changed();
        }
    }

    /// `failure` has the code and message of the script's error.
    pub fn record_ending(self: &Arc<Self>, failure: Option<(&str, &str)>) {
        let last_step = self.trail.steps.lock().back().map(|step| step.number);
        let outcome = match failure {
            None => Outcome::Done,
            Some(("user_in_control", _)) => Outcome::Cancelled,
            Some((code, message)) => self.failure_of_step(code).unwrap_or_else(|| {
                // The lines after the first may quote the script.
                let message = self.secrets.mask(message.lines().next().unwrap_or_default().to_owned());
                Outcome::Failed { code: code.to_owned(), message: clip(&message, MAX_MESSAGE_CHARS) }
            }),
        };
        let ending = ScriptEnding { at_ms: now_ms(), after_step: last_step.unwrap_or(0), outcome };
        push_bounded(&mut self.trail.outcomes.lock().endings, ending);
        self.trail_changed();
    }

    /// The error as a step since the last ending has it, since only the step knew which typed text to hide.
    fn failure_of_step(&self, wanted: &str) -> Option<Outcome> {
        let since = self.trail.outcomes.lock().endings.back().map_or(0, |last| last.after_step);
        let steps = self.trail.steps.lock();
        let mut outcomes = steps.iter().filter(|step| step.number > since).map(|step| &step.outcome);
        outcomes.rfind(|outcome| matches!(outcome, Outcome::Failed { code, .. } if code == wanted)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_polls_pushes_no_other_request_out() {
        let mut outcomes = Outcomes::default();
        let polls = (0..2 * MAX_STEPS).map(|number| format!("/poll?at={number}"));
        for url in ["/pay".to_owned()].into_iter().chain(polls) {
            outcomes.push_request(SiteRequest::new(None, "POST".into(), &url));
        }
        assert_eq!((outcomes.requests.len(), outcomes.requests[0].url.as_str()), (MAX_STEPS, "/pay"));
    }
}
