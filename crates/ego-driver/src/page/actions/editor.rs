//! Editors keep their text in a model of their own. We reach it as a person does, by select-all, paste and copy.

use std::time::Duration;

use super::fill::text::{has_many_lines, insert_with_key};
use super::input;
use super::receipt::Receipt;
use crate::page::Op;
use crate::page::injected::Element;
use crate::page::injected::functions::document::NextFrame;
use crate::page::injected::functions::fields::{
    DispatchChange, EditorContents, FieldKind, FocusEditor, HoldsInPart, PasteIntoEditor, ReadEditor, SelectPart,
};
use crate::page::injected::functions::pointer::{InputOutcome, StopIntercepting};
use crate::text::clip;
use crate::{Obstacle, Result};

/// How long an editor may take to bring an edit into its model.
const MODEL_TIMEOUT: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryMethod {
    Insert,
    /// Editors neither indent nor complete pasted text.
    Paste,
    /// One paragraph to a line, for editors that drop the empty lines of plain text.
    PasteParagraphs,
}

pub(super) async fn fill(op: &Op, field: &Element, kind: FieldKind, value: &str, append: bool) -> Result<Receipt> {
    input::begin(op);
    select_all(op, field).await?;
    let old = field.call(op, &ReadEditor {}).await?.lines();
    // Some editors follow the removal of several paragraphs only when a key does it.
    if kind == FieldKind::Rich && !append && !value.is_empty() && old.contains('\n') {
        enter(op, field, EntryMethod::Insert, "").await?;
        field.world.call(op, &NextFrame {}).await?;
    }
    let wanted = if append { old + value } else { value.to_owned() };
    let methods: &[_] = match kind {
        FieldKind::Code => &[EntryMethod::Paste, EntryMethod::Insert],
        _ if has_many_lines(value) && !append => {
            &[EntryMethod::Paste, EntryMethod::PasteParagraphs, EntryMethod::Insert]
        }
        _ => &[EntryMethod::Insert, EntryMethod::Paste, EntryMethod::PasteParagraphs],
    };
    for (tried, method) in methods.iter().enumerate() {
        if append && tried == 0 {
            input::press_named(op, "ArrowRight").await?;
        } else if append && kind == FieldKind::Rich {
            break; // Writing it all again would lose the formatting.
        }
        if !enter(op, field, *method, if tried == 0 { value } else { &wanted }).await? {
            continue;
        }
        let holds_wanted = || async {
            select_all(op, field).await?;
            Ok(field.call(op, &ReadEditor {}).await?.is(&wanted))
        };
        if op.with_new_timeout(MODEL_TIMEOUT).eventually(holds_wanted).await? {
            input::press_named(op, "ArrowRight").await?;
            field.call(op, &DispatchChange {}).await?;
            return Ok(Receipt::on(&field.label).with_value(&wanted, false));
        }
    }
    let held = field.call(op, &ReadEditor {}).await?.lines();
    Err(field.not_applied(format!("did not keep the text: it holds {:?}.", clip(&held, 300))))
}

/// Replaces a paragraph or the like, and leaves the rest of its editor as it is.
pub(super) async fn fill_part(op: &Op, part: &Element, value: &str, append: bool) -> Result<Receipt> {
    input::begin(op);
    part.call(op, &SelectPart { append }).await?;
    match value {
        "" if append => {}
        "" => input::press_named(op, "Backspace").await?,
        text => insert_with_key(op, part, text).await?,
    }
    check_kept_focus(op, part).await?;
    let holds = HoldsInPart { text: value.to_owned() };
    match input::follow_up(op, op.with_new_timeout(MODEL_TIMEOUT).eventually(|| part.call(op, &holds))).await? {
        Some(false) => Err(part.not_applied("is in an editor that changed or refused the text. Look at it.")),
        _ => Ok(Receipt::on(&part.label).with_value(value, false)),
    }
}

async fn select_all(op: &Op, field: &Element) -> Result<()> {
    field.call(op, &FocusEditor {}).await?;
    input::press_named(op, "ControlOrMeta+a").await?;
    check_kept_focus(op, field).await?;
    // Editors learn of a new selection from an event that comes with the next frame.
    field.world.call(op, &NextFrame {}).await
}

async fn check_kept_focus(op: &Op, field: &Element) -> Result<()> {
    match field.world.call(op, &StopIntercepting {}).await? {
        InputOutcome::Missed(by) => Err(field.blocked(Obstacle::FocusLost(by))),
        _ => Ok(()),
    }
}

/// Replaces the selection. False if the editor does not take text by this method.
async fn enter(op: &Op, field: &Element, method: EntryMethod, text: &str) -> Result<bool> {
    if method != EntryMethod::Insert && !text.is_empty() {
        let as_paragraphs = method == EntryMethod::PasteParagraphs;
        return field.call(op, &PasteIntoEditor { text: text.to_owned(), as_paragraphs }).await;
    }
    field.call(op, &FocusEditor {}).await?;
    match text {
        "" => input::press_named(op, "Backspace").await?,
        text => insert_with_key(op, field, text).await?,
    }
    check_kept_focus(op, field).await.map(|()| true)
}

fn normal(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\u{a0}', " ")
}

impl EditorContents {
    fn text(&self) -> String {
        normal(self.copied.as_ref().or(self.shown.as_ref()).map_or("", String::as_str))
    }

    /// The text with one line break to a paragraph. A copy may have two.
    fn lines(&self) -> String {
        let filled =
            |text: &str| text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect::<Vec<_>>();
        self.shown
            .as_deref()
            .map(normal)
            .filter(|shown| filled(shown) == filled(&self.text()))
            .unwrap_or_else(|| self.text())
    }

    fn is(&self, wanted: &str) -> bool {
        // With nothing selected, code editors copy the line, which is then only a line break.
        [self.lines(), self.text()].contains(&normal(wanted)) || wanted.is_empty() && self.text().trim().is_empty()
    }
}
