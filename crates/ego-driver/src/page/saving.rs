//! Waits for a page to save what was typed into it.

use std::time::Duration;

use tokio::time::Instant;

use super::Op;
use super::actions::keyboard::read_focus;
use super::injected::functions::document::NextTask;
use super::injected::functions::fields::EndEditing;
use crate::Result;
use crate::tab::network::Request;
use crate::tab::state::{ActionKind, TabState};

/// Pages save after a pause in typing of up to about a second.
const PAUSE_TIMEOUT: Duration = Duration::from_millis(1100);
const SAVE_TIMEOUT: Duration = Duration::from_secs(2);
/// A page that does not answer by then is left without more ado.
const PAGE_TIMEOUT: Duration = Duration::from_millis(500);

/// The requests that the page's scripts have made since a moment.
pub(super) fn script_requests(state: &TabState, since: Instant) -> impl Iterator<Item = &Request> {
    let is_by_script = |request: &Request| matches!(request.summary.resource.as_str(), "fetch" | "xhr");
    state.requests.iter().filter(move |request| request.started >= since && is_by_script(request))
}

pub(super) async fn await_answers(op: &Op, since: Instant, deadline: Instant) -> Result<()> {
    let answered_at =
        |state: &TabState| script_requests(state, since).map(Request::busy_until).fold(since, Instant::max);
    op.tab().reaches(deadline, answered_at).await.map(drop)
}

/// Before a page is left: takes the focus from its field, and waits for a save that this or a timer begins.
pub(super) async fn let_fields_save(op: &Op) -> Result<()> {
    let may_have_edit = {
        let state = op.tab().state();
        state.last_action_kind != ActionKind::Navigation && state.top().navigation.is_none() && !state.maybe_stuck
    };
    if !may_have_edit {
        return Ok(());
    }
    let briefly = || op.capped_at(PAGE_TIMEOUT).without_grace();
    let left_at = Instant::now();
    let Ok((focus, _)) = read_focus(&briefly()).await else { return Ok(()) };
    let Ok(Some(edit)) = focus.world.call(&briefly(), &EndEditing {}).await else { return Ok(()) };
    let edited_at = left_at.checked_sub(Duration::from_millis(edit.since_edit_ms as u64)).unwrap_or(left_at);
    if edit.has_timers {
        let has_written =
            |state: &TabState| script_requests(state, edited_at).any(|request| request.summary.method != "GET");
        op.tab().comes_true(edited_at + PAUSE_TIMEOUT, has_written).await?;
    }
    let since = edited_at.max(left_at.checked_sub(SAVE_TIMEOUT).unwrap_or(left_at));
    if script_requests(&op.tab().state(), since).next().is_some() {
        await_answers(op, since, Instant::now().min(edited_at + PAUSE_TIMEOUT).max(left_at) + SAVE_TIMEOUT).await?;
        let _ = focus.world.call(&briefly(), &NextTask {}).await;
    }
    Ok(())
}
