//! A held write in the person's words. The dashboard, a space's window and the command line all show these.

use serde::{Deserialize, Serialize};

use crate::{HeldWrite, TrailStep, WriteField, WriteKind, WriteRequest};

/// The `<write-prompt>` element, which shows a [`WritePrompt`].
pub const WRITE_PROMPT_SCRIPT: &str = include_str!("../../../js/write-prompt/element.js");

const CHANNEL_WARNING: &str =
    "Once the channel is open, the page can change things through it, and you are not asked again.";

/// What the person reads before they answer a [`HeldWrite`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WritePrompt {
    pub id: u64,
    pub key: u64,
    pub title: String,
    /// The site, the account, the step and the page, each after its label.
    pub facts: Vec<(String, String)>,
    pub requests: Vec<ShownRequest>,
    pub warning: Option<String>,
    /// The rules that "always" would add, if it may be chosen.
    pub always: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownRequest {
    /// Its method and address.
    pub line: String,
    pub fields: Vec<WriteField>,
    /// The names of the fields with no value, which would bury the others.
    pub empty: Vec<String>,
}

impl HeldWrite {
    pub fn prompt(&self) -> WritePrompt {
        let has = |kind| self.requests.iter().any(|request| request.kind == kind);
        let title = match self.requests.as_slice() {
            [_] if has(WriteKind::Form) => format!("Send this form to {}?", self.site),
            [_] if has(WriteKind::Channel) => format!("Open a live channel to {}?", self.site),
            [_] if has(WriteKind::Message) => format!("Send this message to {}?", self.site),
            [_] => format!("Send this request to {}?", self.site),
            several => format!("Send these {} requests to {}?", several.len(), self.site),
        };
        let account = match &self.account {
            Some(account) => format!("{account} (profile {})", self.profile),
            None => format!("profile {}", self.profile),
        };
        let cause = self.step.as_ref().map_or("None. The page sends it by itself.".into(), describe);
        let facts = [("Site", Some(self.site.clone())), ("Account", Some(account)), ("Step", Some(cause))];
        let facts = facts.into_iter().chain([("Page", self.page_url.clone())]);
        let rules: Option<Vec<_>> = self.requests.iter().map(|it| Some(it.rule.as_ref()?.to_string())).collect();
        WritePrompt {
            id: self.id,
            key: self.key,
            title,
            facts: facts.filter_map(|(label, text)| Some((label.to_owned(), text?))).collect(),
            requests: self.requests.iter().map(show).collect(),
            warning: has(WriteKind::Channel).then(|| CHANNEL_WARNING.into()),
            always: rules.map(|rules| rules.join(", ")),
        }
    }
}

fn show(request: &WriteRequest) -> ShownRequest {
    let (empty, fields): (Vec<_>, _) = request.fields.iter().cloned().partition(|field| field.value.is_empty());
    let empty = empty.into_iter().map(|field| field.name).collect();
    ShownRequest { line: format!("{} {}", request.method, request.url), fields, empty }
}

/// What the step reached comes first. Its label is only what the agent says of it.
fn describe(step: &TrailStep) -> String {
    let argument = || ["target", "key", "url"].iter().find_map(|name| step.args.get(*name)?.as_str());
    let object = step.target.as_deref().or_else(argument).map(|object| format!(": {object}")).unwrap_or_default();
    let label = step.label().map(|label| format!(", which the agent calls {label:?}")).unwrap_or_default();
    format!("{}{object}{label}", step.helper)
}
