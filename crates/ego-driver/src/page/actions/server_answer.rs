//! A page may show a change at once, and take it back when its server refuses.

use super::check::STATE_TIMEOUT;
use crate::Result;
use crate::page::injected::call_main;
use crate::page::injected::functions::document::TwoFrames;
use crate::page::{Op, settle};
use crate::tab::state::TabState;

/// Waits for the requests that the last input began, and for what the page makes of them. False if there were none.
pub(super) async fn wait(op: &Op) -> Result<bool> {
    let Some(began) = op.tab().state().last_action_began else { return Ok(false) };
    let op = &op.with_new_timeout(op.timeout().max(STATE_TIMEOUT));
    if op.tab().state().requests.iter().any(|request| request.started >= began && request.shapes_page()) {
        return settle::await_rendering(op, false).await.map(|_| true);
    }
    if !op.tab().state().sockets.iter().any(|socket| socket.was_asked_since(began)) {
        return Ok(false);
    }
    // Nothing says when an answer by socket is complete. So only its first message is waited for, and a later call
    // reports what the others undo.
    let heard_at = |state: &TabState| {
        let asked = state.sockets.iter().filter(|socket| socket.was_asked_since(began));
        asked.filter_map(|socket| socket.unanswered_until()).fold(began, Ord::max)
    };
    op.tab().reaches(op.deadline(), heard_at).await?;
    call_main(op, &TwoFrames {}).await.map(|()| true)
}
