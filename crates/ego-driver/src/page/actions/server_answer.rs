//! A page may show a change at once, and take it back when its server refuses.

use super::check::STATE_TIMEOUT;
use crate::Result;
use crate::page::{Op, settle};

/// Waits for the requests that the last input began, and for what the page makes of them. False if there were none.
pub(super) async fn wait(op: &Op) -> Result<bool> {
    let began = op.tab().state().last_action_began;
    let has_asked =
        op.tab().state().requests.iter().any(|request| Some(request.started) >= began && request.shapes_page());
    if has_asked {
        settle::run(&op.with_new_timeout(op.timeout().max(STATE_TIMEOUT))).await?;
    }
    Ok(has_asked)
}
