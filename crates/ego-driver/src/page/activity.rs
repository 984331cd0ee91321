//! Whether a page may still change by itself. If it cannot, waiting for an element is of no use.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use super::Op;
use super::injected::World;
use super::injected::functions::document::IsActive;
use super::saving::script_requests;
use crate::tab::frames::Stage;
use crate::tab::network::Request;
use crate::tab::state::TabState;

/// The page is still after this long with no sign of work. That also covers brief work of which there is no sign.
const QUIET: Duration = Duration::from_millis(250);
/// A stream is silent after this long without a message.
const SILENCE: Duration = Duration::from_secs(1);
/// How long a server may take to answer by a stream, or through a poll.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// A request that has gone unanswered for this long is a long poll, which is a silent stream too.
const LONG_POLL: Duration = Duration::from_secs(30);
/// A frame that takes longer to answer is at work.
const FRAME_TIMEOUT: Duration = Duration::from_millis(500);

/// Follows a page for as long as one call waits for it.
pub(super) struct Watch {
    began: Instant,
    active_at: Instant,
}

impl Watch {
    pub fn new() -> Self {
        Self { began: Instant::now(), active_at: Instant::now() }
    }

    /// Takes another look. In doubt, the page is not still.
    pub async fn is_still(&mut self, op: &Op) -> bool {
        // A popup and its opener can change each other.
        let related = op.tab().related_tabs().into_iter().map(|tab| op.on_tab(tab));
        let ops: Vec<Op> = related.chain([op.clone()]).collect();
        if join_all(ops.iter().map(|op| self.is_active(op))).await.contains(&true) {
            self.active_at = Instant::now();
        }
        self.active_at.elapsed() >= QUIET
    }

    async fn is_active(&self, op: &Op) -> bool {
        self.has_active_frame(op).await || expects_news(&op.tab().state(), self.active_at)
    }

    async fn has_active_frame(&self, op: &Op) -> bool {
        let ms = |duration: Duration| duration.as_millis() as f64;
        let ask = &IsActive { waited_ms: ms(self.began.elapsed()), left_ms: ms(op.deadline() - Instant::now()) };
        let frames = op.tab().all_frames();
        let answers = frames.iter().map(|frame| async move { World::of(op, frame).await?.call(op, ask).await });
        let answers = timeout(FRAME_TIMEOUT, join_all(answers)).await;
        !answers.is_ok_and(|answers| answers.iter().all(|answer| matches!(answer, Ok(false))))
    }
}

/// Whether a document is on its way, or a server is about to say something, or has since the last look.
fn expects_news(state: &TabState, since: Instant) -> bool {
    let is_loading = state.top().stage < Stage::Loaded
        || state.frames.iter().any(|(_, frame)| frame.navigation.is_some())
        || state.requests.get(&state.top().document).is_some_and(|document| document.refreshes);
    let is_under_way = |request: &Request| {
        let over_at = request.answered_at().unwrap_or(request.heard_at + LONG_POLL);
        over_at > since && !request.is_open_stream()
    };
    is_loading || state.requests.iter().any(is_under_way) || expects_message(state)
}

fn expects_message(state: &TabState) -> bool {
    let is_within = |time: Duration, moment: Instant| moment.elapsed() < time;
    let acted_at = state.first_action_began;
    let was_opened_by_action =
        |opened: Instant| acted_at.is_some_and(|at| opened >= at) && is_within(ANSWER_TIMEOUT, opened);
    let writes = state.requests.iter().filter(|request| request.is_write());
    let written_at = writes.filter_map(Request::answered_at).max();
    // What a write sets off on the server may come by any stream.
    let is_speaking = |heard_at: Instant| is_within(SILENCE, heard_at.max(written_at.unwrap_or(heard_at)));

    let by_socket = state.sockets.iter().any(|socket| {
        let was_asked = socket.asked_at().is_some_and(|at| is_within(ANSWER_TIMEOUT, at));
        was_asked || was_opened_by_action(socket.created) || is_speaking(socket.heard_at)
    });
    let by_stream = state.requests.iter().filter(|request| request.is_open_stream()).any(|stream| {
        let was_asked = stream.is_write() && is_within(ANSWER_TIMEOUT, stream.heard_at);
        was_asked || was_opened_by_action(stream.started) || is_speaking(stream.heard_at)
    });
    let by_poll =
        written_at.is_some_and(|at| is_within(ANSWER_TIMEOUT, at) && script_requests(state, at).next().is_some());
    by_socket || by_stream || by_poll
}
