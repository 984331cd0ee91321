//! What a caller writes, and the checks that need no browser.

use std::io::Read;

use ego_driver::internal::PlainId;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Value, json};

use super::actions::Action;
use crate::{
    Failure,
    limits::{MAX_SCRIPT_BYTES, read_at_most},
};

pub(super) const MAX_MS: u32 = 600_000;
const MAX_SIDE: u32 = 10_000;
const ID_PATTERN: &str = r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$";
const OPERATOR_FIELDS: [(&str, &str); 2] =
    [("user_data_dir", "EGO_BROWSER_USER_DATA_DIR"), ("cdp_url", "EGO_BROWSER_CDP_URL")];

/// The input of `ego-browser browse`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "ego-browser browse spec")]
pub struct Spec {
    /// The page to open. Required, unless `tab_id` names a saved tab.
    pub(super) url: Option<String>,
    /// Steps to take, in order.
    #[serde(default)]
    pub(super) actions: Vec<Action>,
    /// Save a PNG and give its path.
    #[serde(default = "yes")]
    pub(super) screenshot: bool,
    /// Picture the whole page, not the viewport.
    #[serde(default)]
    pub(super) full_page: bool,
    /// List the visible elements that can be used.
    #[serde(default = "yes")]
    pub(super) snapshot: bool,
    /// More than 200 counts as 200.
    #[serde(default = "number::<60>")]
    pub(super) snapshot_limit: u32,
    /// Give console messages, page errors, responses and failed requests.
    #[serde(default = "yes")]
    pub(super) events: bool,
    /// For each kind of event. More than 200 counts as 200.
    #[serde(default = "number::<50>")]
    pub(super) event_limit: u32,
    /// Keep downloads and give their paths.
    #[serde(default = "yes")]
    pub(super) downloads: bool,
    /// Give the final page's cookies, values included.
    #[serde(default)]
    pub(super) cookies: bool,
    /// Default isolated, or session when there is a `session_id`.
    profile: Option<Profile>,
    /// Names the cookies and storage that carry over between calls.
    #[serde(default, deserialize_with = "plain_id")]
    #[schemars(with = "Option<String>", length(max = 64), regex(pattern = ID_PATTERN))]
    session_id: Option<PlainId>,
    /// Names a tab of the session that later calls can return to.
    #[serde(default, deserialize_with = "plain_id")]
    #[schemars(with = "Option<String>", length(max = 64), regex(pattern = ID_PATTERN))]
    pub(super) tab_id: Option<PlainId>,
    /// The target of each action that needs one and names none: a ref from the tab's last snapshot.
    pub(super) r#ref: Option<String>,
    /// In CSS pixels.
    #[serde(default)]
    pub(super) viewport: Viewport,
    /// `text` (the default), `html`, or a CSS selector for the text of its matches.
    pub(super) extract: Option<String>,
    /// The limit of each step.
    #[serde(default = "number::<30_000>")]
    #[schemars(range(min = 1, max = MAX_MS))]
    pub(super) timeout_ms: u32,
    /// Default browse.
    #[serde(default)]
    pub(super) op: Operation,
}

fn yes() -> bool {
    true
}

fn number<const N: u32>() -> u32 {
    N
}

fn plain_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PlainId>, D::Error> {
    PlainId::new(&String::deserialize(deserializer)?).map(Some).map_err(D::Error::custom)
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Profile {
    Isolated,
    Session,
    UserAttached,
    RemoteCdp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Op")]
pub(super) enum Operation {
    /// Open a page, act and report.
    #[default]
    Browse,
    /// List the session's saved tabs.
    Tabs,
    /// Close the tab `tab_id` or, without one, the session and all that it stored.
    Close,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Viewport {
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub width: u32,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

/// Where a spec does its work.
pub(super) enum SpaceChoice<'a> {
    /// A space with these options that ends with the call.
    Throwaway(Value),
    Session(&'a PlainId),
}

pub(super) fn invalid(problem: impl std::fmt::Display) -> Failure {
    Failure::permanent(Spec::INVALID, format!("Invalid spec: {problem}"))
}

/// To JSON Schema, and to the programs that write specs, `20.0` is an integer.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or(f64::NAN);
            let whole = float as i64;
            if whole as f64 == float {
                *value = whole.into();
            }
        }
        _ => {}
    }
}

impl Spec {
    /// The code of a failure that lies in the spec itself.
    pub const INVALID: &str = "invalid_spec";

    /// Reads a spec as editors and shells save it: UTF-8, or UTF-16 with a byte order mark.
    pub fn read(reader: impl Read) -> Result<Self, Failure> {
        let bytes = read_at_most(reader, MAX_SCRIPT_BYTES).map_err(invalid)?;
        let bytes = bytes.ok_or_else(|| invalid(Failure::too_large("it", MAX_SCRIPT_BYTES)))?;
        let text = crate::text::decode(&bytes).ok_or_else(|| invalid("it is not UTF-8 text."))?;
        let not_an_object = |why| invalid(format!(r#"{why}. Give one JSON object, as in {{"url": "https://…"}}."#));
        let mut fields = match serde_json::from_str(&text) {
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return Err(not_an_object("not an object".into())),
            Err(error) => return Err(not_an_object(error.to_string())),
        };
        if let Some((field, variable)) = OPERATOR_FIELDS.iter().find(|(field, _)| fields.contains_key(*field)) {
            return Err(invalid(format!("{field} is not accepted. Only the operator can set it, with {variable}.")));
        }
        fields.retain(|name, value| !value.is_null() && name != "$schema");
        fields.values_mut().for_each(make_whole);
        let spec: Self = serde_path_to_error::deserialize(Value::Object(fields)).map_err(invalid)?;
        spec.check().map(|()| spec)
    }

    fn check(&self) -> Result<(), Failure> {
        let in_session = matches!(self.space_choice()?, SpaceChoice::Session(_));
        let viewport_fits =
            [self.viewport.width, self.viewport.height].iter().all(|side| (1..=MAX_SIDE).contains(side));
        let problem = match self.op {
            _ if !(1..=MAX_MS).contains(&self.timeout_ms) => &format!("timeout_ms is from 1 to {MAX_MS}."),
            _ if !viewport_fits => &format!("a viewport's width and height are from 1 to {MAX_SIDE}."),
            _ if self.tab_id.is_some() && !in_session => "tab_id needs profile session and a session_id.",
            Operation::Tabs | Operation::Close if !in_session => "this op needs a session_id.",
            Operation::Tabs | Operation::Close if self.url.is_some() || !self.actions.is_empty() => {
                "this op takes no url or actions."
            }
            Operation::Browse if self.url.is_none() && self.tab_id.is_none() => "url is required.",
            _ if self.r#ref.is_some() && !self.actions.iter().any(Action::lacks_target) => {
                r#"ref needs an action that names no target, as in "actions": [{"type": "click"}]."#
            }
            _ => {
                return self.actions.iter().enumerate().try_for_each(|(index, action)| {
                    action.check(self).map_err(|problem| invalid(format!("actions[{index}]: {problem}")))
                });
            }
        };
        Err(invalid(problem))
    }

    pub(super) fn space_choice(&self) -> Result<SpaceChoice<'_>, Failure> {
        match (self.profile, &self.session_id) {
            (None | Some(Profile::Session), Some(id)) => Ok(SpaceChoice::Session(id)),
            (Some(Profile::Session), None) => Err(invalid("profile session needs a session_id.")),
            (_, Some(_)) => Err(invalid("session_id goes with profile session.")),
            (None | Some(Profile::Isolated), None) => Ok(SpaceChoice::Throwaway(json!({ "isolated": true }))),
            (Some(Profile::UserAttached), None) => Ok(SpaceChoice::Throwaway(json!({ "profile": "user-attached" }))),
            (Some(Profile::RemoteCdp), None) => Ok(SpaceChoice::Throwaway(json!({ "profile": "remote-cdp" }))),
        }
    }
}
