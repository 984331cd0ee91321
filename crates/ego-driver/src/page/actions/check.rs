//! Ticks or clears a checkbox, switch or radio button, and checks that it took.

use std::time::Duration;

use super::fill::changes::Setting;
use super::receipt::Receipt;
use super::{click, input, lifecycle, server_answer};
use crate::Result;
use crate::page::Op;
use crate::page::injected::Element;
use crate::page::injected::functions::choices::ReadChecked;
use crate::page::injected::functions::document::IsConnected;
use crate::page::locate::{Pick, Target, locate};
use crate::tab::state::ActionKind;

/// How long a widget may take to show its new state.
pub(super) const STATE_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) async fn run(op: &Op, target: &Target, wanted: bool) -> Result<Receipt> {
    lifecycle::perform(op, ActionKind::Pointer, set_checked(op, target, wanted)).await
}

async fn set_checked(op: &Op, target: &Target, wanted: bool) -> Result<Receipt> {
    let (element, mut state) = op.retry(|| locate(op, target, Pick::Checkbox, &ReadChecked {})).await?;
    if state.radio && !wanted && state.checked == Some(true) {
        return Err(element.unsuitable("is a radio button. Check another of its group."));
    }
    let _setting = (state.checked != Some(wanted)).then(|| Setting::begin(op, &element.world));
    // From a mixed state, one click may lead to the other state first.
    let most_clicks = if state.checked.is_none() { 2 } else { 1 };
    for _ in 0..most_clicks {
        if state.checked == Some(wanted) {
            break;
        }
        let (own_box, before) = (element.relative(state.own_box), state.checked);
        click::once(op, &element.relative(state.pressable)).await?;
        let changed = async {
            let has_changed = || async { Ok(read_state(op, target, &own_box).await?.is_none_or(|now| now != before)) };
            let changed = op.with_new_timeout(STATE_TIMEOUT.min(op.timeout())).eventually(has_changed).await?;
            let answered = server_answer::wait(op).await?;
            Ok((read_state(op, target, &own_box).await?, changed && answered))
        };
        match input::follow_up(op, changed).await? {
            Some((Some(now), true)) if now == before => {
                return Err(element.not_applied("was changed, and the page put it back when its server answered."));
            }
            Some((Some(now), _)) => state.checked = now,
            _ => return Ok(Receipt::on(element.label)),
        }
    }
    if state.checked != Some(wanted) {
        let still = if wanted { "unchecked" } else { "checked" };
        return Err(element.not_applied(format!("was clicked, and is still {still}.")));
    }
    Ok(Receipt { checked: Some(wanted), ..Receipt::on(element.label) })
}

/// The state of the box that was clicked, or of the one that the page has drawn in its place. The outer `None` says that
/// the box has gone, as an item does when its menu closes.
async fn read_state(op: &Op, target: &Target, clicked: &Element) -> Result<Option<Option<bool>>> {
    if clicked.call(op, &IsConnected {}).await? {
        return Ok(Some(clicked.call(op, &ReadChecked {}).await?.checked));
    }
    let redrawn = locate(op, target, Pick::Checkbox, &ReadChecked {}).await;
    Ok(redrawn.ok().map(|(_, state)| state.checked))
}
