//! Opens a text that becomes a field when it is clicked, fills that, and has the page keep it.

use std::time::Duration;

use crate::Result;
use crate::page::Op;
use crate::page::actions::check::STATE_TIMEOUT;
use crate::page::actions::mouse::Click;
use crate::page::actions::receipt::Receipt;
use crate::page::actions::{click, input, server_answer};
use crate::page::injected::Element;
use crate::page::injected::functions::widgets::{
    FindInlineCloser, FindInlineField, FindInlineOpeners, InlineCloser, LeaveInlineField, ShowsText,
};
use crate::page::locate::Subject;
use crate::policy::MASK;

/// How long a field may take to open, or to close, before another way is tried.
const SWAP_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) async fn fill(op: &Op, text: &Element, value: &str, append: bool) -> Result<Receipt> {
    let field = open(op, text).await?;
    let filling = &op.with_new_timeout(op.timeout());
    let filled = filling.retry(|| super::attempt(filling, Subject::Element(&field), value, append)).await;
    let receipt = filled.map_err(|error| super::as_final(text, error))?;
    let kept = input::follow_up(op, keep(op, &field, value)).await.map_err(|error| super::as_final(text, error))?;
    // A page shows no secret again.
    if kept == Some(false) && receipt.value.as_deref() != Some(MASK) {
        return Err(text.not_applied("was edited, and the page does not show the new text in its place. Look at it."));
    }
    Ok(Receipt { target: text.label.clone(), ..receipt })
}

/// Clicks only what says that it can be edited, or listens for a click itself.
async fn open(op: &Op, text: &Element) -> Result<Element> {
    for candidate in text.call(op, &FindInlineOpeners {}).await? {
        let opener = text.relative(candidate.handle);
        let heard = click::listened_events(op, &opener).await?;
        let hears = |event: &str| heard.iter().any(|heard| heard == event);
        let counts: &[u32] = match (hears("click"), hears("dblclick")) {
            (_, true) => &[2],
            (true, false) => &[1],
            (false, false) if candidate.is_sure => &[1, 2],
            (false, false) => continue,
        };
        for &clicks in counts {
            let op = &op.with_new_timeout(op.timeout());
            let clicked = click::with(op, &opener, Click { clicks, ..Click::default() }).await;
            let find = || text.world.call(op, &FindInlineField {});
            match op.with_new_timeout(SWAP_TIMEOUT).poll(find).await? {
                Some(field) => return Ok(text.relative(field)),
                None => clicked.map_err(|error| super::as_final(text, error))?,
            }
        }
        return Err(
            text.not_applied("is not a text field. It was clicked, and no single field opened. Look at the page.")
        );
    }
    Err(text.unsuitable("is not a text field, and does not hold exactly one."))
}

/// Whether the page shows the text in the end.
async fn keep(op: &Op, field: &Element, value: &str) -> Result<bool> {
    let op = &op.with_new_timeout(op.timeout());
    let shows = &ShowsText { text: value.to_owned() };
    let is_shown = || field.world.call(op, shows);
    match field.call(op, &FindInlineCloser {}).await? {
        InlineCloser::Closed => {}
        InlineCloser::Click { handle } => click::once(op, &field.relative(handle)).await?,
        InlineCloser::Leave => field.call(op, &LeaveInlineField {}).await?,
        InlineCloser::Enter => {
            input::press_named(op, "Enter").await?;
            if !server_answer::wait(op).await? && !op.with_new_timeout(SWAP_TIMEOUT).eventually(is_shown).await? {
                field.call(op, &LeaveInlineField {}).await?;
            }
        }
    }
    server_answer::wait(op).await?;
    op.capped_at(STATE_TIMEOUT).eventually(is_shown).await
}
