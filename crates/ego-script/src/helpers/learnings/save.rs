//! Saving a note, and saving what a space just did as a tool.

use std::{path::PathBuf, time::Duration};

use ego_driver::{Agent, Page, Presence, TrailStep};
use ego_learning::{Argument, Destination, IfPresent, NewTool, ValueType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::page;
use crate::{
    Args, Effect, Failure, Helper, Session,
    helpers::NoArgs,
    saved_tools::{self, Range, Recorded, SAVE_MARKER, run_steps},
};

const SHOWS_WORDS: &str = "showsWords";

pub(super) fn helpers() -> Vec<Helper> {
    let trail = async |agent: Agent, _: NoArgs| agent.trail().await.map(|steps| json!(steps));
    vec![
        Helper::composed("saveSiteTool", &["name"], "Save what this space just did as a tool for runSiteTool.", save_tool)
            .details("It takes the steps since the last save, without failures and reads, and starts from their first page. A read at the end becomes the result. A password becomes a required argument.")
            .example("await saveSiteTool('file_bug', { from: '/issues/new', args: { title: 'Crash on save' } })"),
        Helper::composed("saveSiteNote", &["name", "text"], "Save a note on the current site for learnContext.", save_note)
            .example("await saveSiteNote('export', 'Export is under Reports, and takes a minute.')"),
        Helper::composed("runSteps", &["steps", "values"], "Run the steps that saveSiteTool wrote.", run_steps)
            .details("Saved tools call this. A step that breaks is named, with the nearest candidates on the page."),
        Helper::page(SHOWS_WORDS, &["words"], "", shows_words).unlisted().unrecorded(),
        Helper::agent("trail", &[], "", trail).unlisted().unrecorded(),
        Helper::agent(SAVE_MARKER, &["name"], "", async |agent: Agent, _: MarkerArgs| agent.trail().await.map(drop))
            .with_effect(Effect::None)
            .unlisted(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct WordsArgs {
    words: String,
}

async fn shows_words(page: Page, args: WordsArgs) -> ego_driver::Result<bool> {
    page.timeout(Duration::ZERO).wait_for_element(format!("text={}", args.words), Presence::Visible).await
}

#[derive(Deserialize, JsonSchema)]
struct MarkerArgs {
    #[serde(rename = "name")]
    _name: String,
}

#[derive(Deserialize, JsonSchema)]
struct SaveOptions {
    /// A site's id. Default: the site whose domain matches the page, or a new one.
    site: Option<String>,
    /// Replace one of the same name.
    #[serde(default)]
    replace: bool,
}

impl SaveOptions {
    fn at<'a>(&'a self, url: Option<&'a Url>) -> (Destination<'a>, IfPresent) {
        let if_present = if self.replace { IfPresent::Replace } else { IfPresent::Refuse };
        (Destination { site_id: self.site.as_deref(), url }, if_present)
    }
}

#[derive(Deserialize, JsonSchema)]
struct NoteArgs {
    name: String,
    /// Markdown.
    text: String,
    #[serde(flatten)]
    options: SaveOptions,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SavedNote {
    site_id: String,
    path: PathBuf,
}

async fn save_note(session: Session, args: NoteArgs) -> Result<SavedNote, Failure> {
    let url = page::current(&session).await?.map(|(_, url)| url);
    let (destination, if_present) = args.options.at(url.as_ref());
    let saved = session.caller.learnings().save_note(destination, &args.name, &args.text, if_present)?;
    Ok(SavedNote { site_id: saved.site_id, path: saved.path })
}

#[derive(Deserialize, JsonSchema)]
struct ToolArgs {
    name: String,
    /// The tool's arguments, each with the value that you used this time.
    #[serde(default)]
    args: Args,
    /// Begin at the latest visit to a page with this in its URL.
    from: Option<String>,
    /// Take only this many steps, counted from the end.
    last: Option<usize>,
    /// Helpers whose calls to leave out.
    #[serde(default)]
    without: Vec<String>,
    /// Save the strings and numbers in `js` code, since none is a secret.
    #[serde(default, rename = "keepValues")]
    keep_values: bool,
    description: Option<String>,
    #[serde(flatten)]
    options: SaveOptions,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SavedTool {
    site_id: String,
    path: PathBuf,
    /// How to call it.
    example: String,
    steps: Vec<String>,
}

async fn save_tool(session: Session, args: ToolArgs) -> Result<SavedTool, Failure> {
    // This call also ends the trail with a step that shows where the last one left off.
    session.call("currentTab", Vec::new()).await?;
    let trail: Vec<TrailStep> = session.call("trail", Vec::new()).await?.parse()?;
    let range = Range { from: args.from.as_deref(), last: args.last, without: &args.without };
    // The trail holds no results, so the page itself says which of the agent's searches found something.
    let mut shown = Vec::new();
    for words in saved_tools::searched_words(&session.table, &trail, &range, &args.args)? {
        let answer = session.call(SHOWS_WORDS, vec![words.as_str().into()]).await;
        shown.extend(answer.is_ok_and(|answer| answer.parse().unwrap_or(false)).then_some(words));
    }
    let Recorded { steps, secrets, page } =
        saved_tools::record(&session.table, &trail, &range, &args.args, &shown, args.keep_values)?;

    // The example values are not saved, because any of them may be private.
    let required = |value_type| Argument { value_type, required: true, description: String::new() };
    let named = args.args.iter().map(|(name, example)| (name.clone(), required(ValueType::of(example))));
    let tool = NewTool {
        name: args.name.clone(),
        description: args.description.unwrap_or_else(|| args.name.replace(['_', '-'], " ")),
        args: named.chain(secrets.into_iter().map(|name| (name, required(ValueType::String)))).collect(),
        returns: None,
        source: saved_tools::module_source(&steps),
        callable: "run".into(),
    };
    let (destination, if_present) = args.options.at(page.as_ref());
    let saved = session.caller.learnings().save_tool(destination, tool, if_present)?;
    session.call(SAVE_MARKER, vec![Value::from(args.name)]).await?;
    let steps = steps.iter().map(|step| step.summary(&session.table)).collect();
    Ok(SavedTool { site_id: saved.site_id, path: saved.path, example: saved.example.unwrap_or_default(), steps })
}
