//! Replaces the text of a field, and reads it back.

use ego_cdp::protocol::InsertText;

use super::keys::{Key, Modifiers};
use super::receipt::Receipt;
use super::{editor, input, lifecycle};
use crate::page::Op;
use crate::page::injected::functions::fields::{FieldKind, FillPlan, HoldBody, PrepareFill, ReadBack};
use crate::page::injected::functions::pointer::{InputOutcome, InputResult};
use crate::page::injected::{Element, World};
use crate::page::locate::nodes::frame_in;
use crate::page::locate::{Pick, Subject, Target};
use crate::tab::state::ActionKind;
use crate::{Obstacle, Result};

/// Longer text is not worth typing key by key when a field would not take it whole.
const MAX_RETYPED_CHARS: usize = 200;

pub(crate) async fn run(op: &Op, target: &Target, value: &str, append: bool) -> Result<Receipt> {
    let value = &value.replace("\r\n", "\n").replace('\r', "\n");
    lifecycle::perform(op, ActionKind::Text, op.retry(|| attempt(op, Subject::Target(target), value, append))).await
}

pub(super) async fn attempt(op: &Op, subject: Subject<'_>, value: &str, append: bool) -> Result<Receipt> {
    let prepare = &PrepareFill { value: value.to_owned(), append, by_keys: false };
    let (element, mut plan) = subject.call_picking(op, Pick::Field, prepare).await?;
    let mut field = element.relative(plan.field);
    if plan.kind == FieldKind::Frame {
        let frame = frame_in(op, &field).await?.ok_or_else(|| field.blocked(Obstacle::Detached))?;
        let world = World::of(op, &frame).await?;
        let body = Element { handle: world.call(op, &HoldBody {}).await?, world, label: element.label };
        plan = body.call(op, prepare).await?;
        field = body.relative(plan.field);
    }
    op.observer().on_typing(value, plan.facts.is_sensitive());
    op.observer().debug(format_args!("found {}, a field of the kind {:?}", field.label, plan.kind));
    match plan.kind {
        FieldKind::Plain => fill_plain(op, &field, &plan, value).await,
        FieldKind::Direct => {
            let held = input::follow_up(op, field.call(op, &ReadBack {})).await?.unwrap_or_else(|| plan.before.clone());
            receipt_if(held == plan.before, &field, &plan, &held)
        }
        FieldKind::Rich | FieldKind::Code => editor::fill(op, &field, plan.kind, value, append).await,
        FieldKind::Frame => Err(field.not_applied("holds another frame. Target the field itself.")),
    }
}

async fn fill_plain(op: &Op, field: &Element, plan: &FillPlan, value: &str) -> Result<Receipt> {
    let wanted = format!("{}{value}", plan.before);
    input::begin(op);
    match value.chars().last() {
        None if plan.before.is_empty() => input::press_named(op, "Backspace").await?,
        None => {}
        // Key events around the text wake widgets that listen for nothing else.
        Some(last) => {
            let key = Key::typing(if last.is_alphanumeric() { last } else { 'a' }, Modifiers::default());
            let text = InsertText { text: value.to_owned() };
            let sent =
                vec![input::send(op, &key.event(true)), input::send(op, &text), input::send(op, &key.event(false))];
            input::await_delivery(op, sent).await?;
        }
    }
    let Some(mut held) = finish(op, field).await? else { return Ok(Receipt::on(&field.label)) };
    let can_retype = wanted.chars().count() <= MAX_RETYPED_CHARS && !wanted.contains(['\n', '\t']);
    if !is_same_text(&wanted, &held) && can_retype {
        // Masks and other key-driven fields build their value one key at a time.
        let prepare = PrepareFill { value: wanted.clone(), append: false, by_keys: true };
        if field.call(op, &prepare).await.is_ok() {
            op.tab().update(|state| state.effects.input_result = None);
            input::press_named(op, "Backspace").await?;
            input::type_keys(op, &wanted).await?;
            held = finish(op, field).await?.unwrap_or(held);
        }
    }
    receipt_if(is_same_text(&wanted, &held), field, plan, &held)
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

fn receipt_if(is_right: bool, field: &Element, plan: &FillPlan, held: &str) -> Result<Receipt> {
    let receipt = Receipt::on(&field.label).with_value(held, plan.facts.is_sensitive());
    if is_right {
        return Ok(receipt);
    }
    let held = receipt.value.unwrap_or_default();
    Err(field.not_applied(format!("did not keep the value: it holds {held:?}. The page changed or refused it.")))
}

/// Whether a field holds the text, allowing for the case and punctuation that a mask gives it.
fn is_same_text(wanted: &str, held: &str) -> bool {
    let number = |text: &str| text.replace([',', ' ', '\u{a0}', '$', '€', '£', '%'], "").parse::<f64>().ok();
    let has_letters = |text: &str| text.contains(char::is_alphanumeric);
    if wanted == held || wanted.contains('\n') {
        return wanted == held;
    }
    if let (Some(wanted_number), Some(held_number), true) =
        (number(wanted), number(held), held.contains('.') || wanted.contains(['.', '-']))
    {
        return wanted_number == held_number;
    }
    // A mask may add marks, and swap separators; it may drop nothing else.
    let is_separator = |character: &char| " -()/".contains(*character);
    let mut rest = held.chars().flat_map(char::to_lowercase);
    let mut kept = wanted.chars().flat_map(char::to_lowercase).filter(|character| {
        !is_separator(character) || !wanted.contains(|c: char| c.is_ascii_digit()) && wanted.trim().contains(*character)
    });
    let in_order =
        kept.all(|character| rest.find(|next| *next == character || next.is_alphanumeric()) == Some(character));
    in_order
        && has_letters(wanted) == has_letters(held)
        && !rest.any(char::is_alphanumeric)
        && (has_letters(wanted) || wanted.is_empty())
}

#[cfg(test)]
mod tests {
    use super::is_same_text;

    #[test]
    fn a_mask_may_dress_a_value_but_not_change_it() {
        let same = [
            ("5551234567", "(555) 123-4567"),
            ("555-123-4567", "(555) 123 4567"),
            ("ab12", "AB-12"),
            ("1234.5", "$1,234.50"),
            ("", "(___) ___"),
            (" hi ", "hi"),
        ];
        let changed = [
            ("12.5", "125"),
            ("1234", "12.34"),
            ("-5", "5"),
            ("abc", "ab"),
            ("abc", "abcd"),
            ("a@b.c", "abc"),
            ("", "old"),
            ("two words", "twowords"),
            ("a\n b", "a\nb"),
            ("!?", ""),
        ];
        for (wanted, held) in same {
            assert!(is_same_text(wanted, held), "{wanted:?} as {held:?}");
        }
        for (wanted, held) in changed {
            assert!(!is_same_text(wanted, held), "{wanted:?} as {held:?}");
        }
    }
}
