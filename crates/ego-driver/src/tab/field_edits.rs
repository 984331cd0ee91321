//! What the page tells us of each edit of a field, whoever made it.

use serde::{Deserialize, Serialize};

/// What [`ego_snapshot::Field`] needs to judge a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FieldFacts {
    attributes: Vec<(String, String)>,
    labels: Vec<String>,
    masked: bool,
}

/// A filled field no longer holds the value that its receipt gave.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FieldChange {
    pub label: String,
    pub facts: FieldFacts,
    pub was: String,
    pub now: String,
}

impl FieldFacts {
    pub fn is_sensitive(&self) -> bool {
        let attributes = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let labels = self.labels.iter().map(String::as_str).collect();
        ego_snapshot::Field { attributes, labels, masked: self.masked }.is_sensitive()
    }

    /// The name under which a form sends the field.
    pub fn name(&self) -> Option<&str> {
        self.attributes.iter().find(|(attribute, _)| attribute == "name").map(|(_, name)| name.as_str())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct FieldEdit {
    pub field: FieldFacts,
    pub value: String,
    /// The edit before was of the same field, and one key ago.
    pub continues: bool,
    /// A script of the agent's has the value in its source.
    pub in_code: bool,
}
