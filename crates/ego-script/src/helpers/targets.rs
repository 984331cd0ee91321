//! The forms in which scripts name an element, a point or held keys.

use ego_driver::{Error, Modifiers, Point, Result, Spot, Target};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::ArgumentKind;

#[derive(Deserialize, JsonSchema)]
pub(super) struct TargetArgs {
    /// `@21`, CSS, `text=…`, `xpath=…` or `loc=…`.
    #[schemars(transform = ArgumentKind::Target)]
    target: String,
    /// Picks one of several matches, from 0.
    nth: Option<usize>,
}

impl From<TargetArgs> for Target {
    fn from(args: TargetArgs) -> Self {
        Self::from(args.target).nth(args.nth)
    }
}

/// A target, a point of the viewport, or an offset from an element's top left corner.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline, extend("tsType" = "string | [number, number] | {selector?: string, x?: number, y?: number}"))]
pub(super) struct MouseTarget(Value);

impl MouseTarget {
    pub fn spot(&self, nth: Option<usize>) -> Result<Spot> {
        let point = |x: &Value, y: &Value| Some(Point { x: x.as_f64()?, y: y.as_f64()? });
        let element = |text: &str, offset| Spot::Element(Target::from(text).nth(nth), offset);
        let (given, zero) = (&self.0, Value::from(0));
        let spot = match (given, &given["selector"]) {
            (Value::String(text), _) => Some(element(text, None)),
            (Value::Array(pair), _) if pair.len() == 2 => point(&pair[0], &pair[1]).map(Spot::Point),
            (_, Value::String(text)) if given["x"].is_null() && given["y"].is_null() => Some(element(text, None)),
            (_, Value::String(text)) => point(given.get("x").unwrap_or(&zero), given.get("y").unwrap_or(&zero))
                .map(|offset| element(text, Some(offset))),
            (_, Value::Null) => point(&given["x"], &given["y"]).map(Spot::Point),
            _ => None,
        };
        spot.ok_or_else(|| {
            Error::InvalidArgument(format!(
                "invalid mouse target {:.80}. Give '@21', a selector, [x, y] or {{selector, x, y}}.",
                given.to_string()
            ))
        })
    }
}

/// Names such as `'Control+Shift'` or `['Shift']`, or a sum of Alt 1, Control 2, Meta 4 and Shift 8.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum HeldKeys {
    Bits(u64),
    Chord(String),
    Names(Vec<String>),
}

pub(super) fn modifiers(held: Option<&HeldKeys>) -> Result<Modifiers> {
    let names: Vec<&str> = match held {
        None => Vec::new(),
        Some(HeldKeys::Bits(bits)) => return Modifiers::from_bits(*bits),
        Some(HeldKeys::Chord(chord)) => chord.split('+').collect(),
        Some(HeldKeys::Names(names)) => names.iter().map(String::as_str).collect(),
    };
    names.into_iter().try_fold(Modifiers::default(), |all, name| Ok(all | Modifiers::from_name(name)?))
}

/// Text, which a script may also give as a number.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Text {
    Text(String),
    Number(serde_json::Number),
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        match text {
            Text::Text(text) => text,
            Text::Number(number) => number.to_string(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    pub fn into_vec(self) -> Vec<T> {
        match self {
            Self::Many(all) => all,
            Self::One(one) => vec![one],
        }
    }
}

/// Every action takes a caption. The dashboard reads it from the trail.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Caption {
    /// A few words for a person who is watching.
    #[serde(rename = "label")]
    _label: Option<String>,
}
