//! Replaces the text of a plain field, lets the field commit it, and judges what it holds then.

use std::time::Duration;

use ego_cdp::protocol::{EvaluateInConsole, InsertText};
use tokio::time::Instant;

use super::meaning::{is_same, letters};
use super::parts;
use crate::page::Op;
use crate::page::actions::input;
use crate::page::actions::keys::{Key, Modifiers};
use crate::page::actions::receipt::Receipt;
use crate::page::injected::Element;
use crate::page::injected::functions::fields::{
    CommitField, FieldState, FillMode, FillPlan, InsertLines, PrepareFill, ReadField,
};
use crate::page::injected::functions::pointer::{InputOutcome, InputResult};
use crate::page::saving;
use crate::{Obstacle, Result};

/// Longer text is not worth typing key by key when a field would not take it whole.
const MAX_RETYPED_CHARS: usize = 200;
/// The browser lays the page out after each line that it inserts, so text with more lines goes in another way.
const MAX_INSERTED_LINES: usize = 100;
/// How long a fill waits for a request that it set off, whose answer may change the value.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(1);
/// Only the console's own functions can list an element's listeners in one call. Parents are asked of a prototype,
/// because `<input name="parentNode">` would lead from its form back to itself.
const LISTENS_FOR_BLUR: &str = "(() => {
    const field = document.activeElement
    const parentOf = node => Reflect.get(Reflect.getPrototypeOf(field), 'parentNode', node)
    const hearsBlur = target => {
        const { blur, focusout } = getEventListeners(target)
        return !!focusout || !!blur?.some(({ useCapture }) => useCapture || target === field)
    }
    for (let node = field; node; node = parentOf(node)) if (hearsBlur(node)) return true
    return hearsBlur(window) || field.localName.includes('-') || !!field.shadowRoot
})()";

pub(in crate::page::actions) fn has_many_lines(text: &str) -> bool {
    text.lines().nth(MAX_INSERTED_LINES).is_some()
}

pub(super) async fn fill(op: &Op, field: &Element, plan: &FillPlan, value: &str) -> Result<Receipt> {
    let (receipt, sensitive) = (Receipt::on(&field.label), plan.facts.is_sensitive());
    let wanted = format!("{}{value}", plan.before);
    let is_kept = |held: &str| is_same(&wanted, held, plan.decimal_mark);
    let may_commit = !plan.suggests;
    // The question travels with the keys, so a field that needs no commit costs no further round trip.
    let (listens, entered) =
        tokio::join!(async { may_commit && listens_for_blur(op, field).await }, enter(op, field, plan, value));
    let Some(mut held) = entered? else { return Ok(receipt) };
    let was_kept_at_first = is_kept(&held);
    if was_kept_at_first && may_commit {
        let Some(committed) = input::follow_up(op, commit(op, field, held, listens)).await? else { return Ok(receipt) };
        held = committed;
    }
    if is_kept(&held) {
        return Ok(receipt.with_value(&held, sensitive));
    }
    let Some(state) = input::follow_up(op, read(op, field, &wanted)).await? else { return Ok(receipt) };
    match state.boxes {
        Some(boxes) if letters(&boxes) == letters(&wanted) => Ok(receipt.with_value(&boxes, sensitive)),
        // The first box of a code kept one character, and dropped the others.
        Some(boxes) if state.fits_boxes && boxes.chars().count() == 1 => parts::fill(op, field, value, sensitive).await,
        _ if state.has_appeared && letters(&wanted).ends_with(&letters(&held)) => {
            super::judge_emptied(op, field, true).map(|receipt| receipt.with_value(&held, sensitive))
        }
        _ if held.is_empty() && state.got_input && !was_kept_at_first => super::judge_emptied(op, field, false),
        _ => Err(super::not_kept(field, &held, sensitive)),
    }
}

/// Puts the text in, and gives what the field holds. `None` if that opened a dialog or left the page.
pub(super) async fn enter(op: &Op, field: &Element, plan: &FillPlan, value: &str) -> Result<Option<String>> {
    let wanted = format!("{}{value}", plan.before);
    input::begin(op);
    if !value.is_empty() {
        insert_with_key(op, field, value).await?;
    } else if plan.before.is_empty() {
        input::press_named(op, "Backspace").await?;
    }
    let Some(held) = finish(op, field).await? else { return Ok(None) };
    let can_retype = wanted.chars().count() <= MAX_RETYPED_CHARS && !wanted.contains(['\n', '\t']);
    if is_same(&wanted, &held, plan.decimal_mark) || !can_retype {
        return Ok(Some(held));
    }
    let Some(state) = input::follow_up(op, read(op, field, &wanted)).await? else { return Ok(None) };
    if super::made_request(op) || may_have_taken(&wanted, &state) {
        return Ok(Some(state.value));
    }
    // Masks and other key-driven fields build their value one key at a time.
    retype(op, field, &wanted, held).await
}

/// Replaces the text key by key, and gives what the field holds. That is still `held` if it takes no keys now.
pub(super) async fn retype(op: &Op, field: &Element, text: &str, held: String) -> Result<Option<String>> {
    if field.call(op, &PrepareFill { value: text.to_owned(), append: false, mode: FillMode::Keys }).await.is_err() {
        return Ok(Some(held));
    }
    op.tab().update(|state| state.effects.input_result = None);
    input::press_named(op, "Backspace").await?;
    input::type_keys(op, text).await?;
    finish(op, field).await
}

/// Key events around the text wake widgets that listen for nothing else.
pub(in crate::page::actions) async fn insert_with_key(op: &Op, field: &Element, text: &str) -> Result<()> {
    let last = text.chars().last().filter(|last| last.is_alphanumeric());
    let key = Key::typing(last.unwrap_or('a'), Modifiers::default());
    let mut sent = vec![input::send(op, &key.event(true))];
    if has_many_lines(text) {
        input::await_delivery(op, std::mem::take(&mut sent)).await?;
        input::follow_up(op, field.call(op, &InsertLines { text: text.to_owned() })).await?;
    } else {
        sent.push(input::send(op, &InsertText { text: text.to_owned() }));
    }
    sent.push(input::send(op, &key.event(false)));
    input::await_delivery(op, sent).await
}

/// Whether the page may have used the text, or a part of it. Entering it again could then use it twice.
fn may_have_taken(wanted: &str, state: &FieldState) -> bool {
    let (wanted, held) = (letters(wanted), letters(&state.value));
    let is_part = wanted.starts_with(&held) || wanted.ends_with(&held);
    // A field that keeps one character wants its text key by key.
    let took_part = state.got_input && is_part && held.chars().count() != 1;
    took_part || !state.has_focus || state.has_appeared || state.boxes.as_ref().is_some_and(|_| state.fits_boxes)
}

async fn read(op: &Op, field: &Element, wanted: &str) -> Result<FieldState> {
    field.call(op, &ReadField { wanted: wanted.to_owned() }).await
}

/// The field's value. `None` if the input opened a dialog or left the page.
async fn finish(op: &Op, field: &Element) -> Result<Option<String>> {
    match input::result(op, &field.world, true).await? {
        Some(InputResult { outcome: InputOutcome::Missed(by), .. }) => Err(field.blocked(Obstacle::FocusLost(by))),
        None if !op.tab().state().effects.landed => {
            Err(field.not_applied("may not have got the text: the page went away at that moment."))
        }
        result => Ok(result.and_then(|result| result.value)),
    }
}

/// Gives the value after the field has lost the focus once, and after the answer to any request that the edit made.
pub(super) async fn commit(op: &Op, field: &Element, mut held: String, listens_for_blur: bool) -> Result<String> {
    if listens_for_blur {
        held = field.call(op, &CommitField { made_request: super::made_request(op) }).await?;
    }
    let began = op.tab().state().last_action_began;
    if let Some(began) = began.filter(|_| super::made_request(op)) {
        saving::await_answers(op, began, Instant::now() + ANSWER_TIMEOUT).await?;
        held = read(op, field, "").await?.value;
    }
    Ok(held)
}

/// Whether the page would hear the focused field lose the focus. In doubt, it would.
async fn listens_for_blur(op: &Op, field: &Element) -> bool {
    let context = op.tab().state().frames.get(&field.world.frame).and_then(|frame| frame.page_context.clone());
    let Some(context) = context else { return false };
    let ask = EvaluateInConsole {
        expression: LISTENS_FOR_BLUR.into(),
        unique_context_id: context.unique_id,
        include_command_line_a_p_i: true,
    };
    let answer = input::follow_up(op, op.call_in(&context.session, &ask)).await;
    !answer.is_ok_and(|answer| answer.is_some_and(|answer| answer.result.value == false))
}
