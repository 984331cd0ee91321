//! Hides the secrets in the steps of version 0.2.0, which hid only what was typed into a password field.

use std::collections::VecDeque;

use ego_snapshot::is_secret_name;
use serde_json::Value;

use super::redact::{ArgumentKinds, keep_arguments};
use super::{Outcome, TrailStep};
use crate::policy::code::{has_card_number, looks_like_secret};
use crate::policy::{MASK, Secrets};

/// The arguments of that version's helpers.
const KINDS: ArgumentKinds = ArgumentKinds {
    typed: &["value", "text", "html"],
    keys: &["key"],
    opaque: &["headers", "body", "params"],
    code: &["source", "fn"],
    code_inputs: &["args"],
};

pub(super) fn redact(mut steps: VecDeque<TrailStep>) -> VecDeque<TrailStep> {
    let secrets = Secrets::default();
    steps.iter_mut().for_each(|step| hide_arguments(step, &secrets));
    secrets.redact(&steps)
}

/// Does to a step what is done to a new one, and tells `secrets` of those that other steps may repeat.
fn hide_arguments(step: &mut TrailStep, secrets: &Secrets) {
    let (args, was_clipped) = (std::mem::take(&mut step.args), step.clipped);
    let typed = keep_arguments(&args, &KINDS, step);
    step.clipped |= was_clipped;
    let texts = || KINDS.typed.iter().filter_map(|name| args.get(*name)).filter(|value| *value != MASK).map(as_text);
    let names = names_of_field(step);
    let is_secret = names.iter().any(|name| is_secret_name(name)) || texts().any(|text| has_form_of_secret(&text));
    if is_secret {
        texts().for_each(|text| secrets.remember(&text));
    }
    // Tab and Enter lead to fields of which the step says nothing.
    let has_left_field = step.helper == "typeText" && texts().any(|text| text.trim_end().contains(['\t', '\n']));
    let is_ordinary = !is_secret && !has_left_field && step.target.as_ref().is_some_and(|target| target.contains('"'));
    if let Outcome::Failed { message, .. } = &mut step.outcome
        && !is_ordinary
    {
        *message = typed.mask(std::mem::take(message));
    }
    if is_ordinary {
        typed.restore(&mut step.args);
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn has_form_of_secret(text: &str) -> bool {
    let is_address = text.contains('@') && text.contains('.');
    has_card_number(text) || (looks_like_secret(text) && !is_address)
}

/// Each name that the step gives its field, as in `input#cvc "Security code"` and `[name=api_key]`.
fn names_of_field(step: &TrailStep) -> Vec<String> {
    let given = step.args.get("target").and_then(Value::as_str);
    let described = step.target.iter().chain(step.locs.values()).map(String::as_str).chain(given);
    let parts = described.flat_map(|text| text.split(['"', '\'', '#', '.', '=', '[', ']', '>']));
    parts.chain(step.names.values().map(|(_, name)| name.as_str())).map(str::to_owned).collect()
}
