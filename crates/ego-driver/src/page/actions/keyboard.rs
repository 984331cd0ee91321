//! Keys and text for whatever has the focus.

use std::time::Duration;

use ego_cdp::protocol::{Evaluate, GetEventListeners};

use super::fill::meaning::letters;
use super::fill::text::has_many_lines;
use super::keys::{Key, Modifiers};
use super::receipt::Receipt;
use super::{clipboard, held, input, lifecycle};
use crate::page::injected::functions::fields::{
    DispatchKey, Focus, FocusElement, InsertLines, KeyInit, OfferPaste, ReadFocus,
};
use crate::page::injected::{Element, World};
use crate::page::locate::nodes::frame_in;
use crate::page::locate::{self, Pick, Target, locate};
use crate::page::read::evaluate::page_context;
use crate::page::{ACTION_TIMEOUT, Op};
use crate::tab::state::ActionKind;
use crate::{Error, Obstacle, Result};

pub(crate) async fn press_key(op: &Op, key: &Key, delay: Duration) -> Result<Receipt> {
    let action = async {
        let (element, focus) = read_focus(op).await?;
        op.observer().on_key(focus.facts.is_sensitive());
        let key = key.under(held::modifiers(op));
        clipboard::guard_key(op, &key).await?;
        input::begin(op);
        let strokes = key.strokes();
        let (presses, releases) = strokes.split_at(if delay.is_zero() { strokes.len() } else { strokes.len() / 2 });
        input::send_keys(op, presses).await?;
        if !releases.is_empty() {
            tokio::time::sleep(delay).await;
            input::send_keys(op, releases).await?;
        }
        input::flush_from(op, &element).await.map(|()| Receipt::on(element.label))
    };
    lifecycle::perform(op, key.action_kind(), action).await
}

/// Inserts the text in one piece, with no key events.
pub(crate) async fn insert_text(op: &Op, text: &str) -> Result<Receipt> {
    let action = async {
        let (element, before) = await_text_focus(op).await?;
        if !before.editable {
            return Err(element.unsuitable("has the focus and takes no text. Click a field first."));
        }
        op.observer().on_typing(text, before.facts.is_sensitive());
        input::begin(op);
        input::insert_text(op, text).await?;
        check_text_was_kept(op, element, &before, text).await
    };
    lifecycle::perform(op, ActionKind::Text, action).await
}

pub(crate) async fn type_text(op: &Op, text: &str, delay: Duration) -> Result<Receipt> {
    let action = async {
        let (element, before) = await_text_focus(op).await?;
        if before.is_dialog_button() && !text.starts_with('\t') {
            return Err(element.unsuitable(
                "has the focus, and is a button of a dialog, so nothing was typed. Answer the dialog first.",
            ));
        }
        input::begin(op);
        let typed = type_into_fields(op, text, &before, delay).await?;
        if typed < text.len() {
            let count = text[..typed].chars().count();
            return Err(element.not_applied(format!(
                "got only the first {count} characters: a dialog opened, or the page was left."
            )));
        }
        check_text_was_kept(op, element, &before, text).await
    };
    lifecycle::perform(op, ActionKind::Text, action).await
}

impl Focus {
    fn is_dialog_button(&self) -> bool {
        self.is_button && self.dialog.is_some()
    }
}

fn taken_by_dialog(button: &Element, outcome: &str) -> Error {
    button.not_applied(format!("took the focus as its dialog opened. {outcome}. Answer the dialog first."))
}

/// Types key by key. Gives the bytes typed. It looks at the focus again after each key that may move it, and before
/// each key that would press a button.
async fn type_into_fields(op: &Op, text: &str, first: &Focus, delay: Duration) -> Result<usize> {
    let document = op.tab().state().top().document.clone();
    let (mut typed, mut sensitive) = (0, first.facts.is_sensitive());
    for part in text.split_inclusive(['\t', '\n']) {
        let words =
            split_before_presses(part).flat_map(|word| word.split_inclusive(|key| !delay.is_zero() && key != '\r'));
        for (index, word) in words.enumerate() {
            if typed > 0 {
                if !delay.is_zero() {
                    tokio::time::sleep(delay).await;
                }
                let focus = input::follow_up(op, read_focus(op)).await?;
                let Some((element, focus)) = focus.filter(|_| op.tab().state().top().document == document) else {
                    return Ok(typed);
                };
                if focus.is_dialog_button() && focus.dialog != first.dialog {
                    return Err(taken_by_dialog(&element, "The rest of the text was not typed"));
                }
                sensitive = focus.facts.is_sensitive();
            }
            if index == 0 {
                op.observer().on_typing(part.trim_end_matches(['\t', '\n', '\r']), sensitive);
            }
            let count = input::type_keys(op, word).await?;
            typed += count;
            if count < word.len() {
                return Ok(typed);
            }
        }
    }
    Ok(typed)
}

/// Splits the text before each space and line break.
fn split_before_presses(text: &str) -> impl Iterator<Item = &str> {
    let presses = text.match_indices([' ', '\r', '\n']).map(|(at, _)| at);
    let ends = presses.filter(|&at| at > 0 && !text[..at].ends_with('\r')).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

pub(crate) async fn paste(op: &Op, text: Option<&str>, html: Option<&str>) -> Result<Receipt> {
    if text.is_none() && html.is_none() {
        return Err(Error::InvalidArgument("paste needs {text}, {html} or both.".into()));
    }
    let action = async {
        let (element, before) = read_focus(op).await?;
        op.observer().on_typing(text.unwrap_or_default(), before.facts.is_sensitive());
        input::begin(op);
        let offer = OfferPaste { text: text.map(str::to_owned), html: html.map(str::to_owned) };
        let Some(text) = input::follow_up(op, element.call(op, &offer)).await?.flatten() else {
            return Ok(Receipt::on(element.label));
        };
        if !before.editable || before.read_only {
            return Err(element.not_applied("has the focus and takes no paste. Click a field first."));
        }
        if has_many_lines(&text) {
            input::follow_up(op, element.call(op, &InsertLines { text: text.clone() })).await?;
        } else {
            input::insert_text(op, &text).await?;
        }
        check_text_was_kept(op, element, &before, &text).await
    };
    lifecycle::perform(op, ActionKind::Text, action).await
}

pub(crate) async fn dispatch_key(op: &Op, target: &Target, key: Key, event: &str) -> Result<Receipt> {
    if !["keydown", "keypress", "keyup"].contains(&event) {
        return Err(Error::InvalidArgument(format!("Unknown key event {event:?}. Use keydown, keypress or keyup.")));
    }
    let is_keypress = event == "keypress";
    let code = key.key.parse::<char>().ok().filter(|_| is_keypress).map_or(key.key_code, u32::from);
    let init = KeyInit {
        key_code: code,
        which: code,
        char_code: if is_keypress { code } else { 0 },
        alt_key: key.modifiers.has(Modifiers::ALT),
        ctrl_key: key.modifiers.has(Modifiers::CONTROL),
        meta_key: key.modifiers.has(Modifiers::META),
        shift_key: key.modifiers.has(Modifiers::SHIFT),
        key: key.key,
        code: key.code,
    };
    let action = async {
        let element = locate::element(op, target, Pick::OnlyVisible).await?;
        input::follow_up(op, element.call(op, &DispatchKey { event: event.to_owned(), init })).await?;
        Ok(Receipt::on(element.label))
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

pub(crate) async fn focus(op: &Op, target: &Target) -> Result<Receipt> {
    let action = async {
        let (element, ()) = op.retry(|| locate(op, target, Pick::OnlyVisible, &FocusElement {})).await?;
        Ok(Receipt::on(element.label))
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

/// The focused element, in whatever frame.
pub(in crate::page) async fn read_focus(op: &Op) -> Result<(Element, Focus)> {
    op.retry(|| async {
        let mut world = World::main(op).await?;
        loop {
            let focus = world.call(op, &ReadFocus {}).await?;
            let element = Element { world, handle: focus.handle, label: focus.label.clone() };
            let inner = if focus.is_frame { frame_in(op, &element).await? } else { None };
            match inner {
                Some(frame) => world = World::of(op, &frame).await?,
                None => return Ok((element, focus)),
            }
        }
    })
    .await
}

/// The focus, once it is on something that can take text. A field may still be opening.
async fn await_text_focus(op: &Op) -> Result<(Element, Focus)> {
    let (mut element, mut focus) = read_focus(op).await?;
    if !focus.editable {
        let is_on_element = || async { Ok(!read_focus(op).await?.1.is_page) };
        if op.capped_at(ACTION_TIMEOUT / 10).eventually(is_on_element).await? {
            locate::reveal_closed_roots(op).await?;
        }
        (element, focus) = read_focus(op).await?;
    }
    if focus.read_only {
        return Err(element.blocked(Obstacle::ReadOnly));
    }
    if focus.is_page && !page_listens_for_keys(op, &element).await? {
        return Err(Error::unsuitable(
            "No field",
            "has the focus, so the text would go nowhere. Click one first, or use fillInput.",
        ));
    }
    Ok((element, focus))
}

async fn page_listens_for_keys(op: &Op, body: &Element) -> Result<bool> {
    let context = page_context(op, &body.world.frame).await?;
    for holder in ["window", "document", "document.body"] {
        let unique_context_id = Some(context.unique_id.clone());
        let find = Evaluate { expression: holder.into(), unique_context_id, ..Evaluate::default() };
        let Some(object_id) = op.call_in(&context.session, &find).await?.result.object_id else { continue };
        let listed = op.call_in(&context.session, &GetEventListeners { object_id, depth: None, pierce: None }).await?;
        if listed.listeners.iter().any(|listener| listener.r#type.starts_with("key")) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Fails if a plain field that kept the focus ignored the text, or kept only a part.
async fn check_text_was_kept(op: &Op, element: Element, before: &Focus, text: &str) -> Result<Receipt> {
    let receipt = Receipt::on(&element.label);
    let Some((now, after)) = input::follow_up(op, read_focus(op)).await? else { return Ok(receipt) };
    let has_moved = after.id != before.id || now.world.frame != element.world.frame;
    // Enter and a comma may turn the text into a tag or a sent message, and empty the field.
    let was_consumed = text.contains(['\n', '\r', '\t', ',']);
    let is_code = before.boxes.is_some() && after.boxes.is_some() && has_moved;
    if after.is_dialog_button() && after.dialog != before.dialog && !text.contains(['\n', '\r', '\t']) {
        return Err(taken_by_dialog(&now, "Some of the text may be missing"));
    }
    let (old, new) = if is_code { (&before.boxes, &after.boxes) } else { (&before.value, &after.value) };
    // Boxes that are empty again have sent their code.
    let is_comparable = if is_code { new.as_ref().is_some_and(|code| !code.is_empty()) } else { !has_moved };
    let (Some(old), Some(new), true) = (old, new, is_comparable) else {
        if !before.editable && !after.editable {
            op.observer().note(format!("The keys went to {}, which is not a text field.", element.label));
        }
        return Ok(receipt);
    };
    let was_ignored = old == new && !before.has_selection && !text.is_empty() && !is_code;
    let is_missing = was_ignored || !letters(new).contains(&letters(text));
    let receipt = receipt.with_value(new, before.facts.is_sensitive() || after.facts.is_sensitive());
    if is_missing && !was_consumed {
        let holds = receipt.value.unwrap_or_default();
        return Err(element.not_applied(format!("did not keep all of the text: it holds {holds:?}.")));
    }
    Ok(receipt)
}
