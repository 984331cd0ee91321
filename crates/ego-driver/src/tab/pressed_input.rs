//! Where the pointer is, and the keys and buttons that an agent has down, so that they can be let go when it is stopped.

use ego_cdp::Pending;
use ego_cdp::protocol::Done;
use serde::Serialize;
use serde_json::{Value, json};

use super::Tab;

const MOUSE_EVENT: &str = "Input.dispatchMouseEvent";
/// The protocol's bit for each modifier key, and for each button.
const MODIFIER_BITS: [(&str, u8); 4] = [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", 8)];
const BUTTON_BITS: [(&str, u8); 3] = [("left", 1), ("right", 2), ("middle", 4)];

struct Press {
    event: Value,
    /// It stays down after the action that pressed it.
    is_held: bool,
}

#[derive(Default)]
pub(crate) struct PressedInput {
    buttons: Vec<Press>,
    keys: Vec<Press>,
    is_touching: bool,
    pointer: Option<(f64, f64)>,
}

fn held_bits(presses: &[Press], field: &str, bits: &[(&str, u8)]) -> u8 {
    let is_held = |name: &str| presses.iter().any(|press| press.is_held && press.event[field] == name);
    bits.iter().filter(|(name, _)| is_held(name)).map(|(_, bit)| bit).sum()
}

impl PressedInput {
    /// Follows one `Input` call.
    fn observe(&mut self, event: &Value) {
        let press = || Press { event: event.clone(), is_held: false };
        match event["type"].as_str().unwrap_or_default() {
            "mousePressed" => self.buttons.push(press()),
            "mouseReleased" => self.buttons.retain(|down| down.event["button"] != event["button"]),
            "keyDown" | "rawKeyDown" => self.keys.push(press()),
            // Shift may have gone up or down in between, which changes the key's name and not its code.
            "keyUp" => {
                let name = if event["code"].as_str().is_some_and(|code| !code.is_empty()) { "code" } else { "key" };
                self.keys.retain(|down| down.event[name] != event[name] && down.event["key"] != event["key"]);
            }
            "touchStart" => self.is_touching = true,
            "touchEnd" | "touchCancel" => self.is_touching = false,
            _ => {}
        }
    }

    /// Gives a mouse event the keys and buttons that are held, and notes where it puts the pointer.
    fn on_mouse_event(&mut self, event: &mut Value) {
        let point = event["x"].as_f64().zip(event["y"].as_f64());
        self.pointer = point.filter(|(x, _)| *x >= 0.0).or(self.pointer);
        let mut buttons = held_bits(&self.buttons, "button", &BUTTON_BITS);
        if event["type"] == "mouseReleased" {
            buttons &= !BUTTON_BITS.iter().find(|(name, _)| event["button"] == *name).map_or(0, |(_, bit)| *bit);
        }
        for (field, held) in [("modifiers", held_bits(&self.keys, "key", &MODIFIER_BITS)), ("buttons", buttons)] {
            if held != 0 {
                event[field] = (event[field].as_u64().unwrap_or(0) | u64::from(held)).into();
            }
        }
        if let Some(held) = self.buttons.iter().find(|press| press.is_held).filter(|_| event["type"] == "mouseMoved") {
            (event["button"], event["force"]) = (held.event["button"].clone(), held.event["force"].clone());
        }
    }

    /// The calls that let go, without completing a click or a drop.
    fn releases(&mut self, held_too: bool) -> Vec<(&'static str, Value)> {
        let take = |presses: &mut Vec<Press>| -> Vec<Value> {
            presses.extract_if(.., |press| held_too || !press.is_held).map(|press| press.event).collect()
        };
        let (buttons, keys) = (take(&mut self.buttons), take(&mut self.keys));
        let lift = std::mem::take(&mut self.is_touching)
            .then(|| ("Input.dispatchTouchEvent", json!({ "type": "touchCancel", "touchPoints": [] })));
        let cancel = (!buttons.is_empty()).then(|| ("Input.cancelDragging", json!({})));
        let buttons = buttons.into_iter().map(|down| {
            (
                MOUSE_EVENT,
                json!({ "type": "mouseReleased", "x": -1, "y": -1, "button": down["button"], "clickCount": 0 }),
            )
        });
        let keys = keys.into_iter().rev().map(|mut key| {
            key["type"] = "keyUp".into();
            ("Input.dispatchKeyEvent", key)
        });
        cancel.into_iter().chain(lift).chain(buttons).chain(keys).collect()
    }
}

impl Tab {
    /// Sends an `Input` call, and keeps track of what it holds down.
    pub fn send_input<R>(&self, method: &str, params: &impl Serialize) -> Pending<R> {
        let mut params: Value = serde_json::to_value(params).unwrap_or_default();
        let mut pressed = self.pressed.lock();
        if method == MOUSE_EVENT && params.is_object() {
            pressed.on_mouse_event(&mut params);
        }
        pressed.observe(&params);
        drop(pressed);
        self.browser.cdp.call_raw(Some(&self.session().unwrap_or_default()), method, &params)
    }

    /// Keeps what is down now from being released at the end of the action.
    pub fn hold_pressed_input(&self) {
        let PressedInput { buttons, keys, .. } = &mut *self.pressed.lock();
        buttons.iter_mut().chain(keys).for_each(|press| press.is_held = true);
    }

    /// Lets go of what an action left down, unless it was meant to be held.
    pub fn release_pressed_input(&self) {
        self.release(false);
    }

    /// Lets go of everything. True if anything was down.
    pub fn release_all_input(&self) -> bool {
        self.release(true)
    }

    fn release(&self, held_too: bool) -> bool {
        let releases = self.pressed.lock().releases(held_too);
        releases.iter().for_each(|(method, params)| self.send_input::<Done>(method, params).forget());
        !releases.is_empty()
    }

    /// The modifier keys that are held, as the protocol's bits.
    pub fn held_modifiers(&self) -> u8 {
        held_bits(&self.pressed.lock().keys, "key", &MODIFIER_BITS)
    }

    /// The buttons that are held, as the protocol's bits.
    pub fn held_buttons(&self) -> u8 {
        held_bits(&self.pressed.lock().buttons, "button", &BUTTON_BITS)
    }

    pub fn holds_key(&self, code: &str) -> bool {
        self.pressed.lock().keys.iter().any(|press| press.is_held && press.event["code"] == code)
    }

    /// Whether the pointer has left the point where a button went down.
    pub fn has_dragged(&self) -> bool {
        let pressed = self.pressed.lock();
        pressed.buttons.iter().any(|down| down.event["x"].as_f64().zip(down.event["y"].as_f64()) != pressed.pointer)
    }

    /// Where the mouse was last sent.
    pub fn pointer(&self) -> Option<(f64, f64)> {
        self.pressed.lock().pointer
    }
}
