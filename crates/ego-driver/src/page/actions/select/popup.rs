//! Opens and closes a custom list.

use std::time::Duration;

use tokio::time::Instant;

use crate::Result;
use crate::page::Op;
use crate::page::actions::mouse::Click;
use crate::page::actions::{click, input};
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{AwaitClosed, Closer, FindCloser, ListView, ReadList, WayToClose};
use crate::page::injected::functions::document::NextFrame;
use crate::page::locate::position::to_viewport;

/// How long a list may take to open before we try another way. Its options get the action's whole timeout.
const OPEN_TIMEOUT: Duration = Duration::from_secs(1);
/// Many lists that can be searched open only then.
const SEARCHABLE_OPEN_TIMEOUT: Duration = Duration::from_millis(100);
/// How long a list may take to begin closing. Some wait on a timer, to let a click on an option through.
pub(super) const CLOSE_TIMEOUT: Duration = Duration::from_millis(250);

/// Opens the list, unless it is open. It may stay closed: some have no options until they are searched.
pub(super) async fn open(op: &Op, widget: &Element) -> Result<ListView> {
    let view = widget.world.call(op, &ReadList {}).await?;
    if view.open {
        return Ok(view);
    }
    let began = Instant::now();
    op.retry(|| async {
        let opener = widget.world.call(op, &ReadList {}).await?.opener;
        click::press(op, &widget.relative(opener), began).await
    })
    .await?;
    let (view, was_open) = await_open(op, widget).await?;
    let second = if was_open { Some(view.opener) } else { view.toggle };
    match second.filter(|_| !view.open && !view.expanded && !view.searchable) {
        Some(second) => {
            press(op, &widget.relative(second)).await?;
            Ok(await_open(op, widget).await?.0)
        }
        None => Ok(view),
    }
}

/// Also says whether something closed instead, as a list without ARIA does that was open already.
async fn await_open(op: &Op, widget: &Element) -> Result<(ListView, bool)> {
    let (began, mut something_closed) = (Instant::now(), false);
    loop {
        let view = widget.world.call(op, &ReadList {}).await?;
        something_closed |= view.something_closed;
        let timeout = if view.searchable && !view.expanded { SEARCHABLE_OPEN_TIMEOUT } else { OPEN_TIMEOUT };
        if view.open || began.elapsed() >= timeout {
            return Ok((view, something_closed));
        }
        widget.world.call(op, &NextFrame {}).await?;
    }
}

/// Presses a part of the widget once, as soon as it can be reached.
pub(super) async fn press(op: &Op, part: &Element) -> Result<()> {
    let (op, began) = (&op.with_new_timeout(op.timeout()), Instant::now());
    op.retry(|| click::press(op, part, began)).await
}

/// Whether the list has closed by itself, or begins to within `timeout`.
pub(super) async fn closes(op: &Op, widget: &Element, timeout: Duration) -> Result<bool> {
    widget.world.call(op, &AwaitClosed { timeout_ms: timeout.as_millis() as u32 }).await
}

/// Closes the list by the gentlest way that works. Says whether that took Escape, which may undo a choice.
pub(super) async fn close(op: &Op, widget: &Element, timeout: Duration) -> Result<bool> {
    use WayToClose::{Backdrop, BlankSpot, Blur, Escape, Opener};
    if closes(op, widget, timeout).await? {
        return Ok(false);
    }
    for way in [Backdrop, Opener, Blur, BlankSpot, Escape] {
        match widget.world.call(op, &FindCloser { way }).await? {
            Closer::None => continue,
            Closer::Done => {}
            Closer::Click { handle } => match click::press(op, &widget.relative(handle), Instant::now()).await {
                Err(error) if error.is_retryable() => continue,
                outcome => outcome?,
            },
            Closer::ClickAt { point } => {
                input::send_mouse(op, &Click::default().events(to_viewport(op, widget, point).await?)).await?;
            }
            Closer::Escape => input::press_named(op, "Escape").await?,
        }
        if closes(op, widget, CLOSE_TIMEOUT).await? {
            return Ok(way == Escape);
        }
    }
    op.observer().note("The list would not close, and may cover other controls.".into());
    Ok(true)
}
