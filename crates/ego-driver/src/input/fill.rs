//! Replaces the text of a field, and reads it back.

use ego_cdp::protocol::InsertText;
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::{Key, Modifiers};
use super::pointer::{Subject, Verdict};
use crate::op::Op;
use crate::page::ACTION_TIMEOUT;
use crate::tab::state::Cause;
use crate::world::{Element, Handle, bare_step, step};
use crate::{Obstacle, Page, Receipt, Result, Target};

/// Longer text is not worth typing key by key when a field would not take it whole.
const MAX_RETYPED_CHARS: usize = 200;

#[derive(Deserialize)]
struct Plan {
    field: Handle,
    kind: FieldKind,
    secret: bool,
    /// The text that stays in front; for a field that is set directly, its whole new value.
    before: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FieldKind {
    Plain,
    /// Dates, times, colours and sliders, which take no text.
    Direct,
    /// An editable region.
    Rich,
    /// An editor that draws its own text.
    Code,
    Frame,
}

#[derive(Deserialize)]
struct ReadBack {
    verdict: Verdict,
    value: String,
}

impl Page {
    /// Replaces the text of an input, a textarea or an editor.
    pub async fn fill(&self, target: impl Into<Target>, value: &str) -> Result<Receipt> {
        self.write(&target.into(), value, false).await
    }

    /// Adds to the end of the text.
    pub async fn append(&self, target: impl Into<Target>, value: &str) -> Result<Receipt> {
        self.write(&target.into(), value, true).await
    }

    async fn write(&self, target: &Target, value: &str, append: bool) -> Result<Receipt> {
        let value = &value.replace("\r\n", "\n").replace('\r', "\n");
        self.run(ACTION_TIMEOUT, |op| async move {
            op.act(Cause::Text, op.retrying(|| op.fill(Subject::Target(target), value, append))).await
        })
        .await
    }
}

impl Op {
    pub(super) async fn fill(&self, subject: Subject<'_>, value: &str, append: bool) -> Result<Receipt> {
        let prepare = step("prepareFill", json!({ "value": value, "append": append }));
        let (element, mut plan) = self.on_subject::<Plan>(subject, prepare.clone()).await?;
        let mut field = element.relative(plan.field);
        if plan.kind == FieldKind::Frame {
            let world =
                self.world(&self.frame_in(&field).await?.ok_or_else(|| field.blocked(Obstacle::Detached))?).await?;
            let body =
                Element { handle: self.in_document(&world, bare_step("holdBody")).await?, world, label: element.label };
            plan = self.on_element(&body, prepare).await?;
            field = body.relative(plan.field);
        }
        self.note_typing(value, plan.secret);
        match plan.kind {
            FieldKind::Plain => self.fill_plain(&field, &plan, value).await,
            FieldKind::Direct => {
                let held = self.after_input(self.on_element(&field, bare_step("readBack"))).await?;
                let held = held.unwrap_or_else(|| plan.before.clone());
                conclude(&field, &plan, &held, held == plan.before)
            }
            FieldKind::Rich | FieldKind::Code => self.fill_editor(&field, plan.kind, value, append).await,
            FieldKind::Frame => Err(field.not_applied("holds another frame. Target the field itself.")),
        }
    }

    async fn fill_plain(&self, field: &Element, plan: &Plan, value: &str) -> Result<Receipt> {
        let wanted = format!("{}{value}", plan.before);
        self.begin_input();
        match value.chars().last() {
            None if plan.before.is_empty() => self.press(&Key::parse("Backspace", Modifiers::default())?).await?,
            None => {}
            // Key events around the text wake widgets that listen for nothing else.
            Some(last) => {
                let key = Key::typing(if last.is_alphanumeric() { last } else { 'a' }, Modifiers::default());
                let text = InsertText { text: value.to_owned() };
                self.delivered(vec![self.input(&key.event(true)), self.input(&text), self.input(&key.event(false))])
                    .await?;
            }
        }
        let Some(mut held) = self.finish(field).await? else { return Ok(Receipt::on(&field.label)) };
        if !is_same_text(&wanted, &held)
            && wanted.chars().count() <= MAX_RETYPED_CHARS
            && !wanted.contains(['\n', '\t'])
        {
            // Masks and other key-driven fields build their value one key at a time.
            let again = self
                .on_element::<Value>(
                    field,
                    step("prepareFill", json!({ "value": wanted, "append": false, "byKeys": true })),
                )
                .await;
            if again.is_ok() {
                self.tab.update(|state| state.effects.conclusion = None);
                self.press(&Key::parse("Backspace", Modifiers::default())?).await?;
                self.type_keys(&wanted).await?;
                held = self.finish(field).await?.unwrap_or(held);
            }
        }
        conclude(field, plan, &held, is_same_text(&wanted, &held))
    }

    /// The field's value. `None` if the input opened a dialog or left the page.
    async fn finish(&self, field: &Element) -> Result<Option<String>> {
        match self.conclusion(&field.world, true).await? {
            Some(ReadBack { verdict: Verdict::Missed(by), .. }) => Err(field.blocked(Obstacle::FocusLost(by))),
            None if !self.tab.state().effects.landed => {
                Err(field.not_applied("may not have got the text: the page went away at that moment."))
            }
            read => Ok(read.map(|read| read.value)),
        }
    }
}

fn conclude(field: &Element, plan: &Plan, held: &str, is_right: bool) -> Result<Receipt> {
    let receipt = Receipt::on(&field.label).with_value(held, plan.secret);
    if is_right {
        return Ok(receipt);
    }
    Err(field.not_applied(format!(
        "did not keep the value: it holds {:?}. The page changed or refused it.",
        receipt.value.unwrap_or_default()
    )))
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
