//! Keeps input from the system's clipboard where the injected script would not take it over by itself. A document that
//! was there before we listened gets that script only when we ask, and a PDF never does.

use futures_util::future::join_all;
use serde_json::Value;

use super::keys::{Key, Modifiers};
use super::mouse::Button;
use crate::page::Op;
use crate::page::injected::functions::fields::ReadFocus;
use crate::page::injected::{Element, World};
use crate::page::locate::nodes::frame_in;
use crate::page::locate::reveal_closed_roots;
use crate::{Error, Result};

const INSERT: u32 = 45;
const DELETE: u32 = 46;

fn uses_clipboard(key_code: u32, modifiers: Modifiers) -> bool {
    let is_command = modifiers.has(Modifiers::CONTROL | Modifiers::META) && !modifiers.has(Modifiers::ALT);
    match key_code {
        INSERT => is_command || modifiers.has(Modifiers::SHIFT),
        DELETE => modifiers == Modifiers::SHIFT,
        _ => is_command && matches!(char::from_u32(key_code), Some('C' | 'X' | 'V')),
    }
}

pub(super) async fn guard_key(op: &Op, key: &Key) -> Result<()> {
    if uses_clipboard(key.key_code, key.modifiers) { guard_focus(op).await } else { Ok(()) }
}

/// On Linux, the middle button pastes what the person selected last.
pub(super) async fn guard_button(op: &Op, button: Button) -> Result<()> {
    if button != Button::Middle {
        return Ok(());
    }
    if has_pdf(op) {
        return Err(Error::Refused(
            "This tab has a PDF, where the middle button would paste the person's selection. To open a link in a new \
             tab, click it with {modifiers: ['ControlOrMeta']}."
                .into(),
        ));
    }
    inject_everywhere(op).await;
    Ok(())
}

/// The same, for the parameters of a raw `Input` call.
pub(crate) async fn guard_raw_input(op: &Op, event: &Value) -> Result<()> {
    if event["button"] == "middle" && event["type"] == "mousePressed" {
        return guard_button(op, Button::Middle).await;
    }
    let number = |name: &str| event[name].as_u64().unwrap_or_default();
    let modifiers = Modifiers::from_bits(number("modifiers")).unwrap_or_default();
    let commands = event["commands"].to_string().to_lowercase();
    let has_command = ["copy", "cut", "paste"].iter().any(|command| commands.contains(command));
    let is_shortcut = event["type"] != "keyUp" && uses_clipboard(number("windowsVirtualKeyCode") as u32, modifiers);
    if has_command || is_shortcut { guard_focus(op).await } else { Ok(()) }
}

async fn guard_focus(op: &Op) -> Result<()> {
    if has_pdf(op) && is_focus_in_pdf(op).await? {
        return Err(Error::Refused(
            "A PDF would copy and paste with the person's clipboard, so the key was not pressed. readPage() gives its \
             text, and typeText types into its fields."
                .into(),
        ));
    }
    inject_everywhere(op).await;
    Ok(())
}

fn has_pdf(op: &Op) -> bool {
    op.tab().state().frames.iter().any(|(_, frame)| frame.is_pdf)
}

/// A frame that fails has gone, or has no document yet.
async fn inject_everywhere(op: &Op) {
    join_all(op.tab().all_frames().iter().map(|frame| World::of(op, frame))).await;
}

async fn is_focus_in_pdf(op: &Op) -> Result<bool> {
    reveal_closed_roots(op).await?;
    op.retry(|| async {
        let mut frame = op.tab().main_frame();
        while !op.tab().state().frames.get(&frame).is_some_and(|frame| frame.is_pdf) {
            let world = World::of(op, &frame).await?;
            let focus = world.call(op, &ReadFocus {}).await?;
            match frame_in(op, &Element { world, handle: focus.handle, label: focus.label }).await? {
                Some(inner) => frame = inner,
                None => return Ok(false),
            }
        }
        Ok(true)
    })
    .await
}
