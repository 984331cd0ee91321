//! One step of a saved tool, and the file that holds the steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::template::as_text;
use crate::{Args, ArgumentKind, Table};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(crate) struct SavedStep {
    #[serde(rename = "do")]
    pub helper: String,
    /// By name, with placeholders.
    #[serde(default)]
    pub args: Args,
    /// What its target was, for finding candidates when it is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// 0 is the tab where the tool began. Later numbers are the tabs that opened, in order of first use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<usize>,
    /// The page had time to answer the step before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub settle: bool,
    /// It fails unless it leads to another page, as it did at first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leaves: bool,
}

impl SavedStep {
    /// Such as `click text=Save`. It holds none of the caller's values.
    pub fn summary(&self, table: &Table) -> String {
        let subject = table.get(&self.helper).ok().and_then(|helper| {
            let (first, _) = helper.parameters().next()?;
            let names_subject = matches!(first.kind, ArgumentKind::Target | ArgumentKind::Url | ArgumentKind::Key);
            self.args.get(&first.name).filter(|_| names_subject)
        });
        subject.map_or(self.helper.clone(), |subject| format!("{} {}", self.helper, as_text(subject)))
    }
}

/// The text of the tool's JavaScript module.
pub(crate) fn module_source(steps: &[SavedStep]) -> String {
    let lines: String = steps.iter().map(|step| format!("  {},\n", json!(step))).collect();
    // Text such as "@5" is no ref here, and must not look like one to the validator.
    let lines = ('0'..='9').fold(lines, |lines, digit| {
        lines
            .replace(&format!("@{digit}"), &format!("\\u0040{digit}"))
            .replace(&format!("ref={digit}"), &format!("ref\\u003d{digit}"))
    });
    format!(
        "// Written by saveSiteTool. Steps may be edited.\nconst steps = [\n{lines}]\n\nexport const run = (ctx, args) => ctx.runSteps(steps, args)\n"
    )
}
