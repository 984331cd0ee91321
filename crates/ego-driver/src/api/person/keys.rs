//! Turns a key of the person's own browser into one for the space's.

use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The fields of a `KeyboardEvent`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct KeyPress {
    /// `keydown` or `keyup`.
    pub r#type: String,
    pub key: String,
    pub code: String,
    pub key_code: u32,
    pub alt_key: bool,
    pub ctrl_key: bool,
    pub meta_key: bool,
    pub shift_key: bool,
}

impl KeyPress {
    pub(super) fn is_down(&self) -> bool {
        self.r#type == "keydown"
    }

    /// The parameters of `Input.dispatchKeyEvent`.
    pub(super) fn to_event(&self) -> Map<String, Value> {
        let is_shortcut = (self.ctrl_key && !self.alt_key) || self.meta_key;
        let typed =
            if self.key == "Enter" { Some("\r") } else { Some(&*self.key).filter(|key| key.chars().count() == 1) };
        let text = typed.filter(|_| self.is_down() && !is_shortcut);
        // The two browsers may be on systems with different shortcuts.
        let command = match (self.key.to_lowercase().as_str(), self.shift_key) {
            ("a", false) => Some("selectAll"),
            ("z", false) => Some("undo"),
            ("z", true) => Some("redo"),
            _ => None,
        };
        // AltGr and Option make a character, not a chord.
        let is_chord = !(text.is_some() && self.alt_key);
        let chord = u8::from(self.alt_key) + 2 * u8::from(self.ctrl_key) + 4 * u8::from(self.meta_key);
        let fields = [
            ("type", json!(if self.is_down() { "keyDown" } else { "keyUp" })),
            ("key", json!(self.key)),
            ("code", json!(self.code)),
            ("windowsVirtualKeyCode", json!(self.key_code)),
            ("modifiers", json!(chord * u8::from(is_chord) + 8 * u8::from(self.shift_key))),
            ("text", json!(text.unwrap_or_default())),
            ("commands", json!(Vec::from_iter(command.filter(|_| self.is_down() && is_shortcut)))),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// Space presses a button only as it comes up, so that counts too.
    pub(super) fn may_open_popup(&self) -> bool {
        let is_arrow = matches!(self.key.as_str(), "ArrowDown" | "ArrowUp");
        self.key == " " || self.is_down() && (matches!(self.key.as_str(), "Enter" | "F4") || (is_arrow && self.alt_key))
    }
}
