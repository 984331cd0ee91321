//! The parts of helpers' results that `browse` and saved tools read.
//!
//! Results arrive as JSON, often from another process. A test holds each type here against its helper's schema, so a
//! field that is renamed in the driver fails that test.

use serde::Deserialize;

/// From `currentTab`, `newTab` and `listTabs`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenTab {
    pub target_id: String,
    pub url: String,
    pub title: String,
}

/// From an action: what it began, besides its own effect.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ActionResult {
    pub url: Option<String>,
    pub failure: Option<String>,
    pub invalid: Option<String>,
    pub new_tab: Option<Popup>,
    pub dialog: Option<OpenDialog>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Popup {
    pub target_id: String,
    pub url: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct OpenDialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
}

/// From `gotoAndWait`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct NavigationResult {
    pub loaded: bool,
    pub url: String,
    pub status: Option<u16>,
    pub download: Option<String>,
    pub dialog: Option<OpenDialog>,
}

/// From `pageInfo`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct DialogState {
    pub dialog: Option<OpenDialog>,
}

/// From `snapshot`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SnapshotRefs {
    pub refs: Vec<SnapshotRef>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SnapshotRef {
    pub role: String,
    pub name: String,
    pub loc: Option<String>,
}

/// From `consoleMessages`.
#[derive(Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct LoggedMessage {
    #[serde(rename = "type")]
    pub level: String,
    pub text: String,
}

/// From `waitForDownload`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct DownloadedFile {
    pub path: String,
    pub suggested_filename: String,
}

/// From `closeTaskSpace`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CloseResult {
    pub done: bool,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use schemars::{JsonSchema, generate::SchemaSettings};
    use serde_json::Value;

    use super::*;
    use crate::Table;

    /// Every field of a schema as a path, such as `.newTab.url`.
    fn field_paths(schema: &Value, prefix: &str) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let path = format!("{prefix}.{name}");
            paths.extend(field_paths(field, &path));
            paths.insert(path);
        }
        for inner in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
            paths.extend(field_paths(inner, prefix));
        }
        paths
    }

    #[track_caller]
    fn assert_given_by<Read: JsonSchema>(helper: &str) {
        let mut generator =
            SchemaSettings::default().for_serialize().with(|it| it.inline_subschemas = true).into_generator();
        let given = (Table::standard().get(helper).unwrap().result_schema)(&mut generator);
        let given = field_paths(given.as_value(), "");
        let read = field_paths(Read::json_schema(&mut generator).as_value(), "");
        assert!(!read.is_empty() && read.is_subset(&given), "{helper} gives {given:?}, but we read {read:?}");
    }

    #[test]
    fn every_field_that_is_read_is_given_by_its_helper() {
        for helper in ["currentTab", "newTab", "listTabs"] {
            assert_given_by::<OpenTab>(helper);
        }
        assert_given_by::<ActionResult>("click");
        assert_given_by::<NavigationResult>("gotoAndWait");
        assert_given_by::<DialogState>("pageInfo");
        assert_given_by::<SnapshotRefs>("snapshot");
        assert_given_by::<LoggedMessage>("consoleMessages");
        assert_given_by::<DownloadedFile>("waitForDownload");
        assert_given_by::<CloseResult>("closeTaskSpace");
    }
}
