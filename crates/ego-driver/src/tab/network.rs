//! A tab's recent requests.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use ego_cdp::protocol::{FrameId, RequestId, RequestWillBeSent, Response, SessionId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::mocks;
use crate::text::clip;

const CAPACITY: usize = 1000;
/// Of those, this many are kept whole even if they are long over.
const WHOLE: u64 = 50;
const MAX_CONNECTED: usize = 100;
const MAX_URL_CHARS: usize = 2000;
/// A request pending for longer is a long poll, and holds nothing up.
const LONG_POLL: Duration = Duration::from_secs(5);
const END_TIMEOUT: Duration = Duration::from_millis(100);
const BODY_TIMEOUT: Duration = Duration::from_secs(1);

/// One request of a page, without headers or bodies.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RequestSummary {
    pub method: String,
    pub url: String,
    /// `document`, `fetch`, `xhr`, `script`, `image` and so on.
    #[serde(rename = "type")]
    pub resource: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The network error, when it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// A mock answered it, and not the server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mocked: bool,
}

#[derive(Clone)]
pub(crate) struct Request {
    pub id: RequestId,
    pub session: SessionId,
    pub summary: RequestSummary,
    pub started: Instant,
    pub ended: Option<Instant>,
    /// When it began, or when the last piece of its answer came.
    pub heard_at: Instant,
    /// Its answer has a `Refresh` header, so the browser will leave this document by itself.
    pub refreshes: bool,
    pub content_type: String,
    /// Of the body, after any compression is undone.
    pub bytes_received: u64,
    /// Made while the person drove, so not for the agent to read.
    pub private: bool,
    /// Already given out by `waitForResponse`.
    pub collected: bool,
    number: u64,
    frame: FrameId,
    /// Empty for a worker's request.
    document: String,
    is_stream: bool,
    /// The browser reports no end of an uncacheable body that the page never reads. Silence until then is its end.
    unread_after: Option<Instant>,
    bytes_due: u64,
}

impl Request {
    /// Whether its answer may change what the page says.
    pub fn shapes_page(&self) -> bool {
        matches!(self.summary.resource.as_str(), "document" | "fetch" | "xhr" | "script" | "stylesheet")
    }

    /// Whether a script sent it to change something.
    pub fn is_write(&self) -> bool {
        self.summary.method != "GET" && matches!(self.summary.resource.as_str(), "fetch" | "xhr")
    }

    pub fn is_open_stream(&self) -> bool {
        self.is_stream && self.ended.is_none()
    }

    pub fn is_page_of(&self, frame: &FrameId) -> bool {
        self.summary.resource == "document" && self.frame == *frame
    }

    pub fn is_script_of(&self, document: &str) -> bool {
        self.summary.resource == "script" && self.document == document
    }

    /// When its answer was, or will count as, complete.
    pub fn answered_at(&self) -> Option<Instant> {
        self.ended.or(self.unread_after)
    }

    /// When it ended, or when it will stop counting as activity.
    pub fn busy_until(&self) -> Instant {
        let limit = self.started + if self.is_stream { Duration::ZERO } else { LONG_POLL };
        self.answered_at().unwrap_or(limit).min(limit)
    }
}

#[derive(Default)]
pub(crate) struct Requests {
    live: VecDeque<Request>,
    /// Those that no wait can need any more: each one's number, and its summary as JSON, which takes a fifth the room.
    retired: BTreeMap<u64, Box<str>>,
    last_number: u64,
    /// The latest that have got a connection. That news may come before the request's own.
    connected: VecDeque<RequestId>,
}

impl Requests {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.live.iter()
    }

    /// Those that the agent may read, oldest first.
    pub fn summaries(&self) -> impl Iterator<Item = RequestSummary> {
        let retired =
            self.retired.iter().filter_map(|(number, json)| Some((*number, serde_json::from_str(json).ok()?)));
        let live =
            self.iter().filter(|request| !request.private).map(|request| (request.number, request.summary.clone()));
        retired.chain(live).collect::<BTreeMap<_, _>>().into_values()
    }

    /// Called as an action begins, since waits look no further back. Documents stay, for their status and method.
    /// So do writes, which show that an edit has been saved.
    pub fn retire_ended(&mut self) {
        let newest_old = self.last_number.saturating_sub(WHOLE);
        self.live.retain(|request| {
            let is_over = request.number <= newest_old && request.ended.is_some();
            let stays = request.private || request.summary.resource == "document" || request.summary.method != "GET";
            let retires = is_over && !stays;
            if retires && let Ok(json) = serde_json::to_string(&request.summary) {
                self.retired.insert(request.number, json.as_str().into());
            }
            !retires
        });
    }

    pub fn get(&self, id: &str) -> Option<&Request> {
        self.live.iter().rfind(|request| request.id.0 == id)
    }

    pub fn get_mut(&mut self, id: &RequestId) -> Option<&mut Request> {
        self.live.iter_mut().rfind(|request| request.id == *id)
    }

    pub fn begin(&mut self, sent: RequestWillBeSent, session: &SessionId, private: bool) {
        if self.get(&sent.request_id.0).is_some() {
            self.connected.retain(|id| *id != sent.request_id);
        }
        // A redirect keeps its id.
        self.live.retain(|request| request.id != sent.request_id);
        // A worker's script has a frame but no loader, and often no end that we hear of.
        let starts_worker = sent.loader_id.is_empty() && !sent.frame_id.0.is_empty();
        if starts_worker || sent.request.url.starts_with("data:") {
            return;
        }
        if self.live.len() + self.retired.len() == CAPACITY {
            match (self.retired.first_entry(), self.live.front()) {
                (Some(retired), live) if live.is_none_or(|live| *retired.key() < live.number) => drop(retired.remove()),
                _ => drop(self.live.pop_front()),
            }
        }
        self.last_number += 1;
        self.live.push_back(Request {
            id: sent.request_id,
            session: session.clone(),
            is_stream: matches!(sent.r#type.as_str(), "EventSource" | "WebSocket" | "Media" | "Ping"),
            summary: RequestSummary {
                method: sent.request.method,
                url: clip(&sent.request.url, MAX_URL_CHARS),
                resource: sent.r#type.to_lowercase(),
                status: None,
                error: None,
                mocked: false,
            },
            started: Instant::now(),
            ended: None,
            heard_at: Instant::now(),
            refreshes: false,
            content_type: String::new(),
            bytes_received: 0,
            unread_after: None,
            bytes_due: 0,
            private,
            collected: false,
            number: self.last_number,
            frame: sent.frame_id,
            document: sent.loader_id,
        });
    }

    pub fn connect(&mut self, id: RequestId) {
        self.connected.truncate(MAX_CONNECTED);
        self.connected.push_front(id);
    }

    /// Whether it may be in the midst of a TLS handshake.
    pub fn is_connecting(&self, request: &Request) -> bool {
        let is_unanswered = request.summary.status.is_none() && request.ended.is_none();
        is_unanswered && request.summary.url.starts_with("https:") && !self.connected.contains(&request.id)
    }

    pub fn hide_ended(&mut self) {
        self.retired.clear();
        self.live.iter_mut().for_each(|request| request.private |= request.ended.is_some());
    }

    pub fn respond(&mut self, id: &RequestId, response: &Response) {
        if let Some(request) = self.get_mut(id) {
            request.summary.status = Some(response.status);
            request.is_stream |= response.mime_type == "text/event-stream";
            let header = |name| response.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str();
            request.heard_at = Instant::now();
            request.content_type = header("content-type").unwrap_or(&response.mime_type).to_lowercase();
            request.refreshes = header("refresh").is_some();
            request.summary.mocked = header(mocks::HEADER).is_some();
            if request.summary.resource == "fetch"
                && header("cache-control").is_some_and(|rule| rule.contains("no-store"))
            {
                request.bytes_due = header("content-length").and_then(|length| length.parse().ok()).unwrap_or(u64::MAX);
                request.unread_after = Some(Instant::now() + BODY_TIMEOUT);
            }
        }
    }

    pub fn receive_data(&mut self, id: &RequestId, bytes: u64) {
        let Some(request) = self.get_mut(id) else { return };
        request.heard_at = Instant::now();
        request.bytes_received += bytes;
        if request.unread_after.is_some() {
            request.bytes_due = request.bytes_due.saturating_sub(bytes);
            request.unread_after =
                Some(Instant::now() + if request.bytes_due == 0 { END_TIMEOUT } else { BODY_TIMEOUT });
        }
    }

    /// Gives the true cause to the requests for this URL that are about to fail.
    pub fn expect_error(&mut self, url: &str, error: String) {
        let url = clip(url.split('#').next().unwrap_or(url), MAX_URL_CHARS);
        for request in self.live.iter_mut().filter(|request| request.ended.is_none() && request.summary.url == url) {
            request.summary.error = Some(error.clone());
        }
    }

    pub fn end(&mut self, id: &RequestId, error: Option<String>) {
        // The browser's error page loads under the id of the request that failed, and is no answer to it.
        let is_error_page =
            |request: &&mut Request| error.is_none() && request.summary.status.is_none() && request.ended.is_some();
        if let Some(request) = self.get_mut(id).filter(|request| !is_error_page(request)) {
            request.ended.get_or_insert_with(Instant::now);
            request.summary.mocked |= error.as_deref().is_some_and(mocks::is_abort);
            let error = error.map(|reported| request.summary.error.take().unwrap_or(reported));
            // The browser reports an answer that has no body as aborted.
            request.summary.error = error.filter(|_| !matches!(request.summary.status, Some(204 | 205)));
        }
    }

    /// Ends the requests of documents that are gone, which the browser does not always report.
    pub fn abandon(&mut self, is_alive: impl Fn(&FrameId, &str) -> bool) {
        for request in self.live.iter_mut().filter(|request| request.ended.is_none()) {
            if !request.document.is_empty() && !is_alive(&request.frame, &request.document) {
                request.ended = Some(Instant::now());
            }
        }
    }

    /// The same for a worker that is gone.
    pub fn abandon_worker(&mut self, session: &SessionId) {
        for request in self.live.iter_mut().filter(|request| request.document.is_empty() && request.session == *session)
        {
            request.ended.get_or_insert_with(Instant::now);
        }
    }
}
