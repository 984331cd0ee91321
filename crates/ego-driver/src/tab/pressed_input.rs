//! The keys and buttons that an agent holds down, so that they can be let go when it is stopped.

use serde_json::{Value, json};

#[derive(Default)]
pub(crate) struct PressedInput {
    buttons: Vec<Value>,
    keys: Vec<Value>,
    is_touching: bool,
}

impl PressedInput {
    /// Follows one `Input` call.
    pub fn observe(&mut self, params: &Value) {
        match params["type"].as_str().unwrap_or_default() {
            "mousePressed" => self.buttons.push(params["button"].clone()),
            "mouseReleased" => self.buttons.retain(|button| *button != params["button"]),
            "keyDown" | "rawKeyDown" => self.keys.push(params.clone()),
            "keyUp" => self.keys.retain(|down| down["key"] != params["key"]),
            "touchStart" => self.is_touching = true,
            "touchEnd" | "touchCancel" => self.is_touching = false,
            _ => {}
        }
    }

    /// The calls that let go of everything, without completing a click or a drop.
    pub fn releases(&mut self) -> Vec<(&'static str, Value)> {
        let Self { buttons, keys, is_touching } = std::mem::take(self);
        let lift =
            is_touching.then(|| ("Input.dispatchTouchEvent", json!({ "type": "touchCancel", "touchPoints": [] })));
        let cancel = (!buttons.is_empty()).then(|| ("Input.cancelDragging", json!({})));
        let buttons = buttons.into_iter().map(|button| {
            (
                "Input.dispatchMouseEvent",
                json!({ "type": "mouseReleased", "x": -1, "y": -1, "button": button, "clickCount": 0 }),
            )
        });
        let keys = keys.into_iter().rev().map(|mut key| {
            key["type"] = "keyUp".into();
            ("Input.dispatchKeyEvent", key)
        });
        cancel.into_iter().chain(lift).chain(buttons).chain(keys).collect()
    }
}
