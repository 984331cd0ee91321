//! Keys and text for whatever has the focus.

use ego_cdp::protocol::{Evaluate, GetEventListeners, InsertText};
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::{Key, Modifiers};
use crate::locate::Pick;
use crate::op::Op;
use crate::page::ACTION_TIMEOUT;
use crate::tab::state::Cause;
use crate::world::{Element, Handle, step};
use crate::{Error, Obstacle, Page, Receipt, Result, Target};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Focus {
    held: Handle,
    label: String,
    is_frame: bool,
    is_page: bool,
    editable: bool,
    read_only: bool,
    secret: bool,
    /// Of a plain field only.
    value: Option<String>,
    selected: bool,
}

impl Page {
    /// Presses a key or a chord, such as `Enter` or `Control+a`.
    pub async fn press_key(&self, chord: &str, modifiers: Modifiers) -> Result<Receipt> {
        let key = &Key::parse(chord, modifiers)?;
        self.run(ACTION_TIMEOUT, |op| async move {
            let action = async {
                let (element, focus) = op.focus().await?;
                op.note_typing("", focus.secret);
                op.begin_input();
                op.press(key).await?;
                op.flush_from(&element).await.map(|()| Receipt::on(element.label))
            };
            let types = key.key.chars().count() == 1 || matches!(key.key.as_str(), "Backspace" | "Delete");
            op.act(if types { Cause::Text } else { Cause::Pointer }, action).await
        })
        .await
    }

    /// Types key by key.
    pub async fn type_text(&self, text: &str) -> Result<Receipt> {
        self.run(ACTION_TIMEOUT, |op| async move {
            let action = async {
                let (element, before) = op.focus_for_text().await?;
                op.note_typing(text, before.secret);
                op.begin_input();
                let typed = op.type_keys(text).await?;
                if typed < text.len() {
                    let count = text[..typed].chars().count();
                    return Err(element.not_applied(format!(
                        "got only the first {count} characters: a dialog opened, or the page was left."
                    )));
                }
                op.read_back_focus(element, &before, text).await
            };
            op.act(Cause::Text, action).await
        })
        .await
    }

    /// Pastes into the focus, with a clipboard of our own.
    pub async fn paste(&self, text: Option<&str>, html: Option<&str>) -> Result<Receipt> {
        if text.is_none() && html.is_none() {
            return Err(Error::InvalidArgument("paste needs {text}, {html} or both.".into()));
        }
        self.run(ACTION_TIMEOUT, |op| async move {
            let action = async {
                let (element, before) = op.focus().await?;
                op.note_typing(text.unwrap_or_default(), before.secret);
                op.begin_input();
                let offer = op.on_element::<Paste>(&element, step("paste", json!({ "text": text, "html": html })));
                match op.after_input(offer).await? {
                    None | Some(Paste::Taken) => Ok(Receipt::on(element.label)),
                    Some(_) if !before.editable || before.read_only => {
                        Err(element.not_applied("has the focus and takes no paste. Click a field first."))
                    }
                    Some(Paste::Left(text)) => {
                        op.delivered(vec![op.input(&InsertText { text: text.clone() })]).await?;
                        op.read_back_focus(element, &before, &text).await
                    }
                }
            };
            op.act(Cause::Text, action).await
        })
        .await
    }

    /// Dispatches a DOM key event (`keydown`, `keypress` or `keyup`), which the page can tell from a real key.
    pub async fn dispatch_key(&self, target: impl Into<Target>, chord: &str, event: &str) -> Result<Receipt> {
        let (target, key) = (&target.into(), Key::parse(chord, Modifiers::default())?);
        if !["keydown", "keypress", "keyup"].contains(&event) {
            return Err(Error::InvalidArgument(format!(
                "Unknown key event {event:?}. Use keydown, keypress or keyup."
            )));
        }
        let code = key.key.parse::<char>().ok().filter(|_| event == "keypress").map_or(key.key_code, u32::from);
        let init = json!({
            "key": key.key, "code": key.code, "keyCode": code, "which": code, "charCode": if event == "keypress" { code } else { 0 },
            "altKey": key.modifiers.has(Modifiers::ALT), "ctrlKey": key.modifiers.has(Modifiers::CONTROL),
            "metaKey": key.modifiers.has(Modifiers::META), "shiftKey": key.modifiers.has(Modifiers::SHIFT),
        });
        self.run(ACTION_TIMEOUT, |op| async move {
            let action = async {
                let element = op.element(target, Pick::OnlyVisible).await?;
                op.after_input(
                    op.on_element::<Value>(&element, step("dispatchKey", json!({ "type": event, "init": init }))),
                )
                .await?;
                Ok(Receipt::on(element.label))
            };
            op.act(Cause::Pointer, action).await
        })
        .await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Paste {
    Taken,
    /// Nothing handled the event, so this text is for us to insert.
    Left(String),
}

impl Op {
    pub(super) async fn press(&self, key: &Key) -> Result<()> {
        self.delivered(key.strokes().iter().map(|stroke| self.input(stroke)).collect()).await
    }

    /// Gives the number of bytes typed: all, unless a key opened a dialog or left the page.
    pub(super) async fn type_keys(&self, text: &str) -> Result<usize> {
        let document = self.tab.state().top().document.clone();
        for (at, character) in text.char_indices().filter(|(at, _)| !text[*at..].starts_with("\r\n")) {
            let has_left = {
                let state = self.tab.state();
                state.top().document != document || state.ended
            };
            if has_left || self.tab.dialog().is_some() {
                return Ok(at);
            }
            // A key event carries one UTF-16 unit of text.
            if character.len_utf16() == 1 && (!character.is_control() || "\t\n\r".contains(character)) {
                self.press(&Key::typing(character, Modifiers::default())).await?;
            } else {
                self.delivered(vec![self.input(&InsertText { text: character.into() })]).await?;
            }
        }
        Ok(text.len())
    }

    /// The focused element, in whatever frame.
    async fn focus(&self) -> Result<(Element, Focus)> {
        self.retrying(|| async {
            let mut world = self.main_world().await?;
            loop {
                let focus: Focus = self.in_document(&world, crate::world::bare_step("readFocus")).await?;
                let element = Element { world, handle: focus.held, label: focus.label.clone() };
                match if focus.is_frame { self.frame_in(&element).await? } else { None } {
                    Some(frame) => world = self.world(&frame).await?,
                    None => return Ok((element, focus)),
                }
            }
        })
        .await
    }

    /// The focus, once it is on something that can take text. A field may still be opening.
    async fn focus_for_text(&self) -> Result<(Element, Focus)> {
        let (mut element, mut focus) = self.focus().await?;
        if !focus.editable {
            let briefly = self.within(ACTION_TIMEOUT / 10);
            if briefly.eventually(|| async { Ok(!self.focus().await?.1.is_page) }).await? {
                self.reveal_closed_roots().await?;
            }
            (element, focus) = self.focus().await?;
        }
        if focus.read_only {
            return Err(element.blocked(Obstacle::ReadOnly));
        }
        if focus.is_page && !self.page_listens_for_keys(&element).await? {
            return Err(Error::Unsuitable {
                element: "No field".into(),
                reason: "has the focus, so the text would go nowhere. Click one first, or use fillInput.".into(),
            });
        }
        Ok((element, focus))
    }

    async fn page_listens_for_keys(&self, body: &Element) -> Result<bool> {
        let context = self.page_context(&body.world.frame).await?;
        for holder in ["window", "document", "document.body"] {
            let find = Evaluate {
                expression: holder.into(),
                unique_context_id: Some(context.unique_id.clone()),
                ..Evaluate::default()
            };
            let Some(object_id) = self.ask_in(&context.session, &find).await?.result.object_id else { continue };
            if self
                .ask_in(&context.session, &GetEventListeners { object_id, depth: None, pierce: None })
                .await?
                .listeners
                .iter()
                .any(|listener| listener.r#type.starts_with("key"))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Fails if a plain field that kept the focus ignored the text, or kept only a part.
    async fn read_back_focus(&self, element: Element, before: &Focus, text: &str) -> Result<Receipt> {
        let Some((now, after)) = self.after_input(self.focus()).await? else { return Ok(Receipt::on(element.label)) };
        let receipt = Receipt::on(&element.label);
        let (Some(old), Some(new), true) = (&before.value, &after.value, now.label == element.label) else {
            if !before.editable && !after.editable {
                self.agent.note(format!("The keys went to {}, which is not a text field.", element.label));
            }
            return Ok(receipt);
        };
        let letters = |text: &str| {
            text.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect::<String>()
        };
        // Enter and a comma may turn the text into a tag or a sent message, and empty the field.
        let was_consumed = text.contains(['\n', '\r', '\t', ',']);
        let is_missing = !letters(new).contains(&letters(text)) || old == new && !before.selected && !text.is_empty();
        if is_missing && !was_consumed {
            let holds = receipt.with_value(new, before.secret).value.unwrap_or_default();
            return Err(element.not_applied(format!("did not keep all of the text: it holds {holds:?}.")));
        }
        Ok(receipt.with_value(new, before.secret))
    }
}
