//! Waits for the writes that a call may have set off, so that the call can say what became of them.

use tokio::time::{Instant, timeout};

use super::injected::call_main;
use super::injected::functions::document::NextTask;
use super::{Op, settle};
use crate::policy::writes::is_safe_method;
use crate::tab::state::TabState;

/// The kind of call that may make a page write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallKind {
    Navigation,
    Input,
    /// The agent's own code.
    Code,
    /// A request that the agent spells out.
    Request,
}

impl CallKind {
    pub fn is_agents_own(self) -> bool {
        matches!(self, Self::Code | Self::Request)
    }
}

/// It gives up quietly, since the call itself has succeeded.
pub(crate) async fn await_attempts(op: &Op, kind: CallKind, since: Instant) {
    let has_unanswered = |state: &TabState| {
        let mut begun = state.requests.iter().filter(|request| request.started >= since && request.ended.is_none());
        begun.any(|request| request.summary.status.is_none() && !is_safe_method(&request.summary.method))
    };
    if kind == CallKind::Input {
        let _ = settle::run(op).await;
    }
    let sent = async {
        // A form is submitted in a task of its own, and so is a message on a channel.
        let _ = call_main(op, &NextTask {}).await;
        let is_over = |state: &TabState| state.top().navigation.is_none() && !has_unanswered(state);
        op.tab().comes_true(op.deadline(), is_over).await
    };
    let _ = timeout(settle::REQUEST_CAP, sent).await;
}

/// Waits for the answer to a request that was held, and gives its status.
pub(crate) async fn await_status(op: &Op, id: &str) -> Option<u16> {
    let is_answered =
        |state: &TabState| state.requests.get(id).is_none_or(|it| it.ended.is_some() || it.summary.status.is_some());
    let _ = op.tab().comes_true(op.deadline(), is_answered).await;
    op.tab().state().requests.get(id)?.summary.status
}
