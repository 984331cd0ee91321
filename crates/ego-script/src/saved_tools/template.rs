//! Fills the placeholders in a saved step's arguments, as in `/users?q={name:query}`.
//!
//! A placeholder says how its value is escaped, so that the value stays text in a URL, a locator or markup. A
//! literal brace is doubled.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::{Args, ArgumentKind, Failure, Helper};

const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The language of a helper's argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Text,
    Html,
    Url,
    Locator,
}

impl Language {
    /// `None` for an argument that never has placeholders, such as code.
    pub fn of(kind: ArgumentKind) -> Option<Self> {
        match kind {
            ArgumentKind::Text | ArgumentKind::TypedText | ArgumentKind::Files => Some(Self::Text),
            ArgumentKind::TypedHtml => Some(Self::Html),
            ArgumentKind::Url => Some(Self::Url),
            ArgumentKind::Target => Some(Self::Locator),
            _ => None,
        }
    }
}

/// A value as it is typed.
pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// Fills the placeholders in the arguments of a call to `helper`.
pub(super) fn fill(helper: &Helper, args: &Args, values: &Args) -> Result<Args, Failure> {
    let mut filled = args.clone();
    for (name, value) in &mut filled {
        let language = helper.argument_kind(name).and_then(Language::of);
        if language == Some(Language::Locator) {
            // The recorder quotes bare words that hold a placeholder. That must not make them exact.
            flag_quoted_words(value, 'i', |words| words.contains(":quoted}"));
        }
        if language.is_some() {
            *value = fill_value(value, values)?;
        }
    }
    Ok(filled)
}

/// Says of each `text="…"` that passes the test, and that does not say yet, whether it is exact (`s`) or not (`i`).
pub(super) fn flag_quoted_words(targets: &mut Value, flag: char, test: fn(&str) -> bool) {
    match targets {
        Value::String(target) => {
            let (mut flagged, mut open, mut is_escaped) = (String::new(), None, false);
            for (at, letter) in target.char_indices() {
                flagged.push(letter);
                match (letter, open) {
                    _ if std::mem::take(&mut is_escaped) => {}
                    ('\\', _) => is_escaped = true,
                    ('"' | '\'', None) => open = Some(at),
                    (_, Some(start)) if target[start..].starts_with(letter) => {
                        let kind = target[..start].rsplit(" >> ").next().unwrap_or_default();
                        let ends_segment = target[at + 1..].is_empty() || target[at + 1..].starts_with(" >> ");
                        let is_words = ["text=", "text:"].contains(&kind.trim_start_matches("loc="));
                        flagged.extend((is_words && ends_segment && test(&target[start..at])).then_some(flag));
                        open = None;
                    }
                    _ => {}
                }
            }
            *target = flagged;
        }
        Value::Array(items) => items.iter_mut().for_each(|item| flag_quoted_words(item, flag, test)),
        Value::Object(fields) => fields.values_mut().for_each(|field| flag_quoted_words(field, flag, test)),
        _ => {}
    }
}

pub(super) fn fill_value(template: &Value, values: &Args) -> Result<Value, Failure> {
    match template {
        Value::String(text) => match text.strip_prefix('{').and_then(|rest| values.get(rest.strip_suffix(":json}")?)) {
            Some(whole) => Ok(whole.clone()),
            None => fill_text(text, values).map(Value::from),
        },
        Value::Array(items) => items.iter().map(|item| fill_value(item, values)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| Ok((name.clone(), fill_value(field, values)?))).collect()
        }
        plain => Ok(plain.clone()),
    }
}

fn fill_text(template: &str, values: &Args) -> Result<String, Failure> {
    let malformed =
        || Failure::invalid_argument(format!("{template:?} has a placeholder with no value. Double a literal brace."));
    let (mut text, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        text += &rest[..at];
        if let Some(after) = after.strip_prefix(brace) {
            (text, rest) = (text + brace, after);
            continue;
        }
        let (placeholder, after) = after.split_once('}').filter(|_| brace == "{").ok_or_else(malformed)?;
        let (name, place) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let escaped = escape(&as_text(values.get(name).ok_or_else(malformed)?), place);
        text += &escaped.map_err(|problem| Failure::invalid_argument(format!("The argument {name:?} {problem}.")))?;
        rest = after;
    }
    Ok(text + rest)
}

fn escape(text: &str, place: &str) -> Result<String, &'static str> {
    let encode = |text| utf8_percent_encode(text, ESCAPED_IN_URLS).to_string();
    let segment = |text| match text {
        "" | "." | ".." => Err("is part of a URL's path, which cannot be empty, . or .."),
        _ => Ok(encode(text)),
    };
    let each = |escape: fn(char) -> String| text.chars().map(escape).collect();
    Ok(match place {
        "" => text.to_owned(),
        "query" => encode(text),
        "segment" => segment(text)?,
        "path" => text.split('/').map(segment).collect::<Result<Vec<_>, _>>()?.join("/"),
        "quoted" => each(|letter| match letter {
            '\\' | '"' | '\'' => format!("\\{letter}"),
            _ if letter.is_control() => " ".into(),
            _ => letter.into(),
        }),
        "css" => each(|letter| format!("\\{:06x}", u32::from(letter))),
        "html" => each(|letter| if "<>&\"'".contains(letter) { format!("&#{};", letter as u8) } else { letter.into() }),
        "xpath" if text.contains(['"', '\'']) => return Err("goes into an XPath string, which cannot hold a quote"),
        "xpath" => text.to_owned(),
        _ => return Err("has a placeholder of an unknown kind"),
    })
}
