//! Decides how much of a call's arguments a trail may keep.

use serde_json::{Map, Value};

use super::{Outcome, TrailStep};
use crate::policy::{MASK, Secrets};

/// The room for one step's arguments. Each value counts for at least [`VALUE_BYTES`].
const ARGUMENT_BYTES: usize = 8 << 10;
const VALUE_BYTES: usize = 8;

/// The names of a helper's arguments that may hold a secret.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArgumentKinds<'a> {
    /// These carry text for the page. They stay hidden unless it went into an ordinary field.
    pub typed: &'a [&'a str],
    /// These may carry credentials that we cannot judge, so they always stay hidden.
    pub opaque: &'a [&'a str],
}

/// The typed arguments of a running call.
#[derive(Default)]
pub(crate) struct Typed {
    held_back: Map<String, Value>,
    /// `None` until the call reaches a field.
    secret: Option<bool>,
}

impl Typed {
    pub fn went_to(&mut self, secret: bool) {
        self.secret = Some(secret || self.secret == Some(true));
    }

    /// Hides the text where an error message quotes it.
    pub fn mask(&self, message: String) -> String {
        let hidden = self.held_back.values().filter(|_| self.secret != Some(false)).filter_map(Value::as_str);
        hidden.filter(|text| text.len() > 1).fold(message, |message, text| message.replace(text, MASK))
    }

    pub fn restore_if_harmless(self, args: &mut Map<String, Value>) {
        if self.secret == Some(false) {
            args.extend(self.held_back);
        }
    }
}

/// Copies the arguments into the step, and holds back those that may be a password.
pub(crate) fn keep_arguments(args: &Map<String, Value>, kinds: &ArgumentKinds, step: &mut TrailStep) -> Typed {
    let (mut typed, mut room) = (Typed::default(), Room { bytes: ARGUMENT_BYTES, ran_out: false });
    for (name, value) in args.iter().filter(|(_, value)| !value.is_null()) {
        let Some(name) = room.fit_name(name) else { break };
        let kept = if kinds.opaque.contains(&name.as_str()) {
            MASK.into()
        } else if kinds.typed.contains(&name.as_str()) && !(name == "key" && is_command_key(value)) {
            typed.held_back.insert(name.clone(), room.fit(value));
            MASK.into()
        } else {
            room.fit(value)
        };
        step.args.insert(name, kept);
    }
    step.clipped = room.ran_out;
    typed
}

/// `Enter` or `Control+a`, unlike `a` or `Shift+a`.
fn is_command_key(key: &Value) -> bool {
    key.as_str().is_some_and(|key| key.trim_start_matches("Shift+").chars().count() > 1)
}

struct Room {
    bytes: usize,
    ran_out: bool,
}

impl Room {
    fn take(&mut self, bytes: usize) -> bool {
        self.ran_out |= bytes > self.bytes;
        self.bytes.checked_sub(bytes).map(|left| self.bytes = left).is_some()
    }

    fn fit_name(&mut self, name: &str) -> Option<String> {
        self.take(name.len()).then(|| name.to_owned())
    }

    fn fit(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) if self.take(text.len()) => text.as_str().into(),
            Value::String(text) => {
                let start = &text[..text.floor_char_boundary(self.bytes / 2)];
                self.take(start.len());
                format!("{start}…").into()
            }
            Value::Array(items) => {
                items.iter().map_while(|item| self.take(VALUE_BYTES).then(|| self.fit(item))).collect()
            }
            Value::Object(fields) => fields
                .iter()
                .map_while(|(name, field)| self.take(name.len() + VALUE_BYTES).then(|| (name.clone(), self.fit(field))))
                .collect(),
            plain => plain.clone(),
        }
    }
}

/// Hides the space's known passwords, and any in a URL, wherever the step has them.
pub(super) fn mask_known(mut step: TrailStep, secrets: &Secrets) -> TrailStep {
    step.args.values_mut().for_each(|value| mask_value(value, secrets));
    let message = if let Outcome::Failed { message, .. } = &mut step.outcome { Some(message) } else { None };
    let names = step.names.values_mut().map(|(_, name)| name);
    for text in step.url.iter_mut().chain(&mut step.target).chain(names).chain(message) {
        mask_text(text, secrets);
    }
    step
}

fn mask_value(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => mask_text(text, secrets),
        Value::Array(items) => items.iter_mut().for_each(|item| mask_value(item, secrets)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask_value(field, secrets)),
        _ => {}
    }
}

fn mask_text(text: &mut String, secrets: &Secrets) {
    let hide_login = |word: &str| {
        let (scheme, rest) = word.split_once("://")?;
        let (login, _) = rest.split(['/', '?', '#']).next()?.rsplit_once('@')?;
        Some(format!("{scheme}://{}:{MASK}{}", login.split_once(':')?.0, &rest[login.len()..]))
    };
    let words = text.split_inclusive(char::is_whitespace);
    *text = secrets.mask(words.map(|word| hide_login(word).unwrap_or_else(|| word.to_owned())).collect());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_step_is_bounded_whatever_its_arguments() {
        let huge = json!({ "source": "é".repeat(1 << 20), "args": vec![json!({ "a": [1, 2] }); 100_000] });
        let mut step = TrailStep::default();
        keep_arguments(huge.as_object().unwrap(), &ArgumentKinds::default(), &mut step);
        assert!(step.clipped);
        assert!(json!(step.args).to_string().len() < 2 * ARGUMENT_BYTES);
    }

    #[test]
    fn a_password_in_a_url_is_hidden() {
        let mut text = "Navigation to https://ada:p@ss@example.com/a@b failed; mail a@b.c".to_owned();
        mask_text(&mut text, &Secrets::default());
        assert_eq!(text, "Navigation to https://ada:(hidden)@example.com/a@b failed; mail a@b.c");
    }
}
