//! When a tab's WebSockets last spoke, so that an answer by socket can be waited for like one by HTTP.

use std::collections::HashMap;
use std::time::Duration;

use ego_cdp::protocol::RequestId;
use tokio::time::Instant;

/// A message that has had no answer for this long needs none.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
/// An answer may come in several messages. It is complete after this long without one.
const QUIET: Duration = Duration::from_millis(200);
/// A message that comes this soon after the page's own may only acknowledge it.
const PROMPT: Duration = Duration::from_millis(500);
/// How long the result may take to follow such a message.
const RESULT_TIMEOUT: Duration = Duration::from_secs(1);
/// Messages that go on for longer than this are a feed.
const LONGEST_ANSWER: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Sockets(HashMap<RequestId, Socket>);

pub(crate) struct Socket {
    pub url: String,
    pub created: Instant,
    /// When it was created or opened, or when its last message came.
    pub heard_at: Instant,
    is_open: bool,
    last_sent: Option<Instant>,
    /// The oldest message of the page that nothing has followed.
    unanswered_since: Option<Instant>,
    /// The first and the last message that came after the page's own.
    answer: Option<(Instant, Instant)>,
}

impl Socket {
    /// When the page last asked the server for something: to connect, or by a message.
    pub fn asked_at(&self) -> Option<Instant> {
        if self.is_open { self.last_sent } else { Some(self.created) }
    }

    pub fn was_asked_since(&self, moment: Instant) -> bool {
        self.created >= moment || self.last_sent >= Some(moment)
    }

    /// How long a message that nothing has followed may yet be answered. The time counts from the oldest such message,
    /// so a socket that only reports holds up one call, not each.
    pub fn unanswered_until(&self) -> Option<Instant> {
        self.unanswered_since.map(|sent| sent + ANSWER_TIMEOUT)
    }

    /// When the answer to what the page has sent `since` is complete. `None` if it sent nothing that needs one.
    pub fn busy_until(&self, since: Instant) -> Option<Instant> {
        if !self.is_open {
            return (self.created >= since).then_some(self.created + ANSWER_TIMEOUT);
        }
        let sent = self.last_sent.filter(|sent| *sent >= since)?;
        let complete_at = |(first, last): (Instant, Instant)| {
            if last < sent + PROMPT { last + RESULT_TIMEOUT } else { (last + QUIET).min(first + LONGEST_ANSWER) }
        };
        self.unanswered_until().or(self.answer.map(complete_at))
    }
}

impl Sockets {
    pub fn iter(&self) -> impl Iterator<Item = &Socket> {
        self.0.values()
    }

    pub fn get(&self, id: &RequestId) -> Option<&Socket> {
        self.0.get(id)
    }

    pub fn create(&mut self, id: RequestId, url: String) {
        let (created, heard_at) = (Instant::now(), Instant::now());
        let (last_sent, unanswered_since, answer) = Default::default();
        self.0.insert(id, Socket { url, created, heard_at, is_open: false, last_sent, unanswered_since, answer });
    }

    pub fn open(&mut self, id: &RequestId) {
        if let Some(socket) = self.0.get_mut(id) {
            (socket.is_open, socket.heard_at) = (true, Instant::now());
        }
    }

    pub fn send(&mut self, id: &RequestId, payload: &str) {
        // One character is a heartbeat.
        if let Some(socket) = self.0.get_mut(id).filter(|_| payload.len() > 1) {
            let now = Instant::now();
            (socket.last_sent, socket.answer) = (Some(now), None);
            socket.unanswered_since.get_or_insert(now);
        }
    }

    pub fn receive(&mut self, id: &RequestId) {
        if let Some(socket) = self.0.get_mut(id) {
            let now = Instant::now();
            (socket.unanswered_since, socket.heard_at) = (None, now);
            socket.answer = Some((socket.answer.map_or(now, |(first, _)| first), now));
        }
    }

    pub fn close(&mut self, id: &RequestId) {
        self.0.remove(id);
    }
}
