//! When a tab's WebSockets last spoke, so that an answer by socket can be waited for like one by HTTP.

use std::collections::HashMap;
use std::time::Duration;

use ego_cdp::protocol::RequestId;
use tokio::time::Instant;

/// A message that has had no answer for this long needs none.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
/// An answer may come in several messages. It is complete after this long without one.
const QUIET: Duration = Duration::from_millis(200);
/// Messages that go on for longer than this are a feed.
const LONGEST_ANSWER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Sockets(HashMap<RequestId, Socket>);

pub(crate) struct Socket {
    pub url: String,
    /// When it was created, for as long as it is not open.
    connecting_since: Option<Instant>,
    last_sent: Option<Instant>,
    /// The oldest message of the page that nothing has followed.
    unanswered_since: Option<Instant>,
    /// The first and the last message that came after the page's own.
    answer: Option<(Instant, Instant)>,
}

impl Socket {
    /// When the answer to what the page has sent `since` is complete. `None` if it sent nothing that needs one.
    pub fn busy_until(&self, since: Instant) -> Option<Instant> {
        if let Some(created) = self.connecting_since {
            return (created >= since).then_some(created + ANSWER_TIMEOUT);
        }
        self.last_sent.filter(|sent| *sent >= since)?;
        // The time counts from the oldest such message, so a socket that only reports holds up one read, not each.
        let unanswered = self.unanswered_since.map(|sent| sent + ANSWER_TIMEOUT);
        unanswered.or(self.answer.map(|(first, last)| (last + QUIET).min(first + LONGEST_ANSWER)))
    }
}

impl Sockets {
    pub fn iter(&self) -> impl Iterator<Item = &Socket> {
        self.0.values()
    }

    pub fn create(&mut self, id: RequestId, url: String) {
        let connecting_since = Some(Instant::now());
        self.0.insert(id, Socket { url, connecting_since, last_sent: None, unanswered_since: None, answer: None });
    }

    pub fn open(&mut self, id: &RequestId) {
        if let Some(socket) = self.0.get_mut(id) {
            socket.connecting_since = None;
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
            socket.unanswered_since = None;
            socket.answer = Some((socket.answer.map_or(now, |(first, _)| first), now));
        }
    }

    pub fn close(&mut self, id: &RequestId) {
        self.0.remove(id);
    }
}
