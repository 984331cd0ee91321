//! Sends real mouse and key events, and waits for the page to have had them.

use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::{Call, DispatchKeyEvent, DispatchMouseEvent, Done, EnablePage, InsertText};
use tokio::time::Instant;

use super::keys::{Key, Modifiers};
use crate::page::Op;
use crate::page::geometry::Point;
use crate::page::injected::functions::document::NextTask;
use crate::page::injected::functions::pointer::{FinishInput, InputResult};
use crate::page::injected::messages::decode;
use crate::page::injected::{Element, World};
use crate::{Error, Result};

/// The page sends its result by itself when input went as planned. After this long, we ask for it.
const PUSHED_RESULT_TIMEOUT: Duration = Duration::from_millis(2);

/// Marks the moment that input goes out: what the page did while we waited for the target is not its effect.
pub(super) fn begin(op: &Op) {
    op.tab().update(|state| state.begin_action(state.last_action_kind));
}

/// Sends one event at once. Pass the result to [`await_delivery`].
pub(super) fn send<C: Call>(op: &Op, event: &C) -> Pending<Done> {
    op.tab().send_input(C::METHOD, event)
}

/// Waits until the page has had input that was sent together. The input may open a dialog or close the page.
pub(super) async fn await_delivery(op: &Op, sent: Vec<Pending<Done>>) -> Result<()> {
    for pending in sent {
        match op.reply(pending).await {
            Err(error) if error.is_interruption() => break,
            Err(Error::Timeout { after, .. }) => {
                let what = "the input was sent, and the page is still busy with it. Look before repeating it.".into();
                return Err(Error::Timeout { after, what });
            }
            outcome => outcome.map(drop)?,
        }
    }
    Ok(())
}

pub(super) async fn send_mouse(op: &Op, events: &[DispatchMouseEvent]) -> Result<()> {
    begin(op);
    if let Some(last) = events.last() {
        op.observer().on_pointer(Point { x: last.x, y: last.y });
    }
    await_delivery(op, events.iter().map(|event| send(op, event)).collect()).await
}

pub(super) async fn send_keys(op: &Op, strokes: &[DispatchKeyEvent]) -> Result<()> {
    await_delivery(op, strokes.iter().map(|stroke| send(op, stroke)).collect()).await
}

pub(super) async fn press(op: &Op, key: &Key) -> Result<()> {
    send_keys(op, &key.strokes()).await
}

/// Presses a key by its name, such as `Escape`.
pub(super) async fn press_named(op: &Op, name: &str) -> Result<()> {
    press(op, &Key::parse(name, Modifiers::default(), op.tab().browser.is_mac())?).await
}

/// Inserts text in one piece, with no key events.
pub(super) async fn insert_text(op: &Op, text: impl Into<String>) -> Result<()> {
    await_delivery(op, vec![send(op, &InsertText { text: text.into() })]).await
}

/// Types key by key. Gives the number of bytes typed: all, unless a key opened a dialog or left the page.
pub(super) async fn type_keys(op: &Op, text: &str) -> Result<usize> {
    let document = op.tab().state().top().document.clone();
    for (at, character) in text.char_indices().filter(|(at, _)| !text[*at..].starts_with("\r\n")) {
        let has_left = {
            let state = op.tab().state();
            state.top().document != document || state.ended
        };
        if has_left || op.tab().dialog().is_some() {
            return Ok(at);
        }
        // A key event carries one UTF-16 unit of text.
        let has_key = character.len_utf16() == 1 && (!character.is_control() || "\t\n\r".contains(character));
        if has_key {
            press(op, &Key::typing(character, Modifiers::default())).await?;
        } else {
            insert_text(op, character).await?;
        }
    }
    Ok(text.len())
}

/// Awaits something that follows our input. `None` if that input opened a dialog or left the page first.
pub(in crate::page) async fn follow_up<T>(op: &Op, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
    // The browser holds back calls to a page that is navigating.
    let leaving = op.tab().until(|state| state.top().navigation.as_ref()?.loader.as_ref().map(drop));
    let outcome = tokio::select! {
        biased;
        outcome = work => outcome.map(Some),
        left = leaving => left.map(|()| None),
    };
    outcome.or_else(|error| if error.is_interruption() { Ok(None) } else { Err(error) })
}

/// Where the document's interceptor saw our input land. `None` if that left the page or opened a dialog first.
/// `may_be_pushed` says that the input ended in an event after which the page sends the result unasked.
pub(super) async fn result(op: &Op, world: &World, may_be_pushed: bool) -> Result<Option<InputResult>> {
    let tab = op.tab();
    follow_up(op, async {
        let deadline = Instant::now() + PUSHED_RESULT_TIMEOUT;
        if may_be_pushed && tab.comes_true(deadline, |state| state.effects.input_result.is_some()).await? {
            return decode(tab.update(|state| state.effects.input_result.take()).unwrap_or_default());
        }
        world.call(op, &FinishInput {}).await
    })
    .await
}

/// Makes sure that we have every event that the page has sent so far.
pub(in crate::page) async fn flush(op: &Op) -> Result<()> {
    follow_up::<Done>(op, op.call(&EnablePage {})).await.map(drop)
}

/// The same, for the process of the element's frame.
pub(super) async fn flush_from(op: &Op, element: &Element) -> Result<()> {
    follow_up(op, element.world.call(op, &NextTask {})).await.map(drop)
}
