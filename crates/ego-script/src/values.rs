//! Argument types that many helpers share.

use std::{borrow::Cow, time::Duration};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema, transform::Transform};
use serde::{Deserialize, Deserializer, de::Error};

use crate::ArgumentKind;

/// A call's arguments, by name.
pub type Args = serde_json::Map<String, serde_json::Value>;

/// Keeps `Instant + Duration` from overflowing.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// A span of time, written in seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seconds(pub Duration);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        duration_in(deserializer, "seconds", 1.0).map(Self)
    }
}

/// A span of time, written in milliseconds, as all times of the object API are.
#[derive(Debug, Clone, Copy, Default, JsonSchema)]
#[schemars(inline, description = "")]
pub(crate) struct Millis(#[schemars(with = "f64")] pub Duration);

impl<'de> Deserialize<'de> for Millis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        duration_in(deserializer, "milliseconds", 1000.0).map(Self)
    }
}

fn duration_in<'de, D: Deserializer<'de>>(deserializer: D, unit: &str, per_second: f64) -> Result<Duration, D::Error> {
    let count = serde_json::Value::deserialize(deserializer)?.as_f64().filter(|count| *count >= 0.0);
    let count = count.ok_or_else(|| D::Error::custom(format_args!("expected a number of {unit}, 0 or more")))?;
    Ok(Duration::from_secs_f64((count / per_second).min(LONGEST.as_secs_f64())))
}

impl JsonSchema for Seconds {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Seconds".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut schema = json_schema!({ "type": "number", "minimum": 0 });
        ArgumentKind::Seconds.transform(&mut schema);
        schema
    }
}

/// A tab, given as its id or as the object that a tab helper returned.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(from = "TabForm")]
pub struct TabId(pub String);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum TabForm {
    Id(String),
    #[serde(rename_all = "camelCase")]
    Tab {
        target_id: String,
    },
}

impl From<TabForm> for TabId {
    fn from((TabForm::Id(id) | TabForm::Tab { target_id: id }): TabForm) -> Self {
        Self(id)
    }
}

/// JavaScript that a script passed as text or as a function.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a function or string")]
#[schemars(extend("tsType" = "string | ((...args: any[]) => any)"))]
pub enum Code {
    /// Source text.
    Text(String),
    /// A function, of which only the source arrives.
    Function {
        /// What `String(fn)` gave.
        #[serde(rename = "$function")]
        source: String,
    },
}
