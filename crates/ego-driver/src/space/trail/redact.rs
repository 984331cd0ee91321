//! Decides how much of a call's arguments a trail may keep.

use serde_json::{Map, Value};

use super::TrailStep;
use crate::policy::code::{hide_literals, looks_like_secret, may_be_secret};
use crate::policy::{MASK, Secrets};

/// The room for one step's arguments. Each value counts for at least [`VALUE_BYTES`].
const ARGUMENT_BYTES: usize = 8 << 10;
const VALUE_BYTES: usize = 8;

/// The names of a helper's arguments that may hold a secret.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArgumentKinds<'a> {
    /// These carry text for the page. They stay hidden unless it went into an ordinary field.
    pub typed: &'a [&'a str],
    /// These name a key. They count as typed, unless the key types nothing, as with `Enter`.
    pub keys: &'a [&'a str],
    /// These may carry credentials that we cannot judge, so they always stay hidden.
    pub opaque: &'a [&'a str],
    /// These are JavaScript, which may have a secret written in it.
    pub code: &'a [&'a str],
    /// These are values that the code is given.
    pub code_inputs: &'a [&'a str],
}

/// The typed arguments of a running call. They stay hidden until it is known what kind of field they went into.
#[derive(Default)]
pub(crate) struct Typed {
    held_back: Map<String, Value>,
    /// Each part of the text that was sent to a field, and whether that field is sensitive.
    parts: Vec<(String, bool)>,
    /// What was hidden in the call's code.
    literals: Vec<Value>,
}

impl Typed {
    pub fn went_to_field(&mut self, part: &str, sensitive: bool) {
        self.parts.push((part.to_owned(), sensitive));
    }

    /// `edited_sensitive` says that the page saw an edit of a sensitive field during the call. A page may move the
    /// focus in the middle of a part, and then nobody knows which of the text is the secret.
    pub fn is_harmless(&self, edited_sensitive: bool) -> bool {
        !self.parts.is_empty() && !edited_sensitive && self.parts.iter().all(|(_, sensitive)| !sensitive)
    }

    /// Hides the text where an error message quotes it.
    pub fn mask(&self, message: String) -> String {
        let hidden =
            self.held_back.values().chain(&self.literals).filter_map(Value::as_str).filter(|text| text.len() > 1);
        hidden.fold(message, |message, text| message.replace(text, MASK))
    }

    fn hides(&mut self, literal: &str) -> bool {
        let is_hidden = may_be_secret(literal);
        self.literals.extend(is_hidden.then(|| literal.into()));
        is_hidden
    }

    pub fn restore(self, args: &mut Map<String, Value>) {
        args.extend(self.held_back);
    }

    /// Restores the parts that went into ordinary fields, for text that Tab or Enter spread over several fields.
    /// `holds_secret` tells whether a part has a value in it that the page reported from a sensitive field.
    pub fn restore_ordinary_parts(self, args: &mut Map<String, Value>, holds_secret: impl Fn(&str) -> bool) {
        let is_ordinary = |part: &str| {
            let mut sent = self.parts.iter().filter(|(sent, _)| sent == part).peekable();
            sent.peek().is_some() && sent.all(|(_, sensitive)| !sensitive) && !holds_secret(part)
        };
        let hide_unless_ordinary = |line: &str| {
            let part = line.trim_end_matches(['\t', '\n', '\r']);
            if part.is_empty() || is_ordinary(part) {
                line.to_owned()
            } else {
                format!("{MASK}{}", &line[part.len()..])
            }
        };
        let has_sensitive_part = self.parts.iter().any(|(_, sensitive)| *sensitive);
        for (name, value) in &self.held_back {
            if let Some(text) = value.as_str().filter(|text| has_sensitive_part && text.contains(['\t', '\n'])) {
                args.insert(
                    name.clone(),
                    text.split_inclusive(['\t', '\n']).map(hide_unless_ordinary).collect::<String>().into(),
                );
            }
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
        } else if kinds.typed.contains(&name.as_str())
            || (kinds.keys.contains(&name.as_str()) && !is_command_key(value))
        {
            typed.held_back.insert(name.clone(), room.fit(value));
            MASK.into()
        } else if kinds.code.contains(&name.as_str()) {
            let code = room.fit(value);
            step.for_saving
                .insert(name.clone(), map_plain(&code, &mut |it| Some(hide_literals(it, looks_like_secret))));
            map_plain(&code, &mut |code| Some(hide_literals(code, |literal| typed.hides(literal))))
        } else if kinds.code_inputs.contains(&name.as_str()) {
            let inputs = step.for_saving.entry(&name).or_insert(room.fit(value));
            map_plain(inputs, &mut |input| typed.hides(input).then(|| MASK.into()))
        } else {
            room.fit(value)
        };
        step.args.insert(name, kept);
    }
    step.clipped = room.ran_out;
    typed
}

/// Hides the known secrets in code or in its inputs, plain words too.
pub(super) fn hide_known(value: &Value, secrets: &Secrets) -> Value {
    let is_known = |text: &str| may_be_secret(text) && secrets.contains(text);
    map_plain(value, &mut |text| match is_known(text) {
        true => Some(MASK.into()),
        false => Some(hide_literals(text, is_known)).filter(|hidden| hidden != text),
    })
}

/// A copy in which `replace` has had its way with each string and number.
fn map_plain(value: &Value, replace: &mut impl FnMut(&str) -> Option<String>) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| map_plain(item, replace)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name, map_plain(field, replace))).collect(),
        Value::String(text) => replace(text).map_or_else(|| value.clone(), Value::from),
        Value::Number(number) => replace(&number.to_string()).map_or_else(|| value.clone(), Value::from),
        Value::Null | Value::Bool(_) => value.clone(),
    }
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
}
