//! Reading the page.

use ego_driver::{Error, Page, Point, RefInfo, RequestSummary, Result, SnapshotOptions, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::NoArgs;
use super::targets::{OneOrMany, TargetArgs};
use crate::{ArgumentKind, Effect, Helper};

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("look", &["words"], "Print a short view of what you have not yet seen, and the rows that hold some words.", look)
            .with_effect(Effect::Read)
            .details("A run ends with the same view by itself. Call this to see several pages in one run, or to get rows by their words. It prints to standard error.")
            .example("await look(['Alice', 'Bob'])"),
        Helper::page("snapshotText", &[], "Give what a person can see and use, as text with refs.", snapshot_text)
            .with_effect(Effect::Read)
            .details("A ref holds until the next snapshot of the tab; a `loc=` also survives a reload. `find`, `diff` and `maxTokens` narrow what is printed, not which refs work.")
            .example("cliLog(await snapshotText({ find: 'Save' }))"),
        Helper::page("snapshot", &[], "Give the snapshot's text together with its refs as data.", snapshot)
            .with_effect(Effect::Read)
            .example("const links = (await snapshot()).refs.filter(item => item.role === 'link')"),
        Helper::page("snapshotRaw", &[], "The same as snapshot.", snapshot)
            .with_effect(Effect::Read),
        Helper::page("readPage", &[], "Give the main content as Markdown.", read_page)
            .with_effect(Effect::Read).example("cliLog(await readPage({ root: 'article' }))"),
        Helper::page("readTable", &["target"], "Give a table or grid as one object a row, scrolling a virtual one to its end.", read_table)
            .with_effect(Effect::Read)
            .example("const rows = await readTable('[role=grid]')"),
        Helper::page("elementCenter", &["target"], "Give the middle of an element, scrolling it into view.", element_center)
            .with_effect(Effect::None),
        Helper::page("consoleMessages", &[], "Give the tab's recent console messages and page errors.", async |page: Page, _: NoArgs| page.console_messages().await)
            .with_effect(Effect::None),
        Helper::page("networkRequests", &[], "Give the tab's recent requests, without headers or bodies.", requests)
            .with_effect(Effect::None)
            .example("cliLog(await networkRequests({ url: '/api/' }))"),
        Helper::page("drainEvents", &[], "Give the space's browser events since the last call.", async |page: Page, _: NoArgs| page.drain_events().await)
            .with_effect(Effect::None)
            .details("Cookies, Authorization and request bodies are left out. Past 10,000 the oldest go, and `Ego.eventsDropped` says how many."),
        Helper::page("getCookies", &[], "Give the cookies of the current page, values included.", async |page: Page, _: NoArgs| page.cookies().await)
            .with_effect(Effect::None),
    ]
}

#[derive(Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scope {
    FullPage,
    OnlyWithinViewport,
    Subtree,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SnapshotArgs {
    /// Default full_page, but only_within_viewport for a `page.snapshot` with no `root`, `find` or `diff`.
    pub scope: Option<Scope>,
    /// Only this element and what is in it.
    #[schemars(transform = ArgumentKind::Target)]
    root: Option<String>,
    /// Only what can be used.
    interactive: Option<bool>,
    /// Only the lines that hold this text, or any of these, with their context.
    #[schemars(transform = ArgumentKind::Text)]
    find: Option<OneOrMany<String>>,
    /// Only what changed since the last snapshot.
    #[schemars(transform = ArgumentKind::NotSaved)]
    diff: Option<bool>,
    /// Cuts at a line, and says how to get the rest.
    max_tokens: Option<usize>,
    /// Has no effect: refs are always there.
    #[serde(rename = "includeActionMarks")]
    _marks: Option<bool>,
    /// Prints every `loc=`, also where it adds nothing to the role and name.
    include_stable_locator: Option<bool>,
}

impl SnapshotArgs {
    pub fn into_options(self) -> Result<SnapshotOptions> {
        if self.scope == Some(Scope::Subtree) && self.root.is_none() {
            return Err(Error::InvalidArgument("The scope subtree needs a root, such as {root: '@21'}.".into()));
        }
        Ok(SnapshotOptions {
            viewport_only: self.scope == Some(Scope::OnlyWithinViewport),
            root: self.root.map(Target::from),
            interactive: self.interactive.unwrap_or(false),
            find: self.find.map(words_to_find),
            diff: self.diff.unwrap_or(false),
            max_tokens: self.max_tokens,
            all_locators: self.include_stable_locator.unwrap_or(false),
            keep_refs: false,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
struct LookArgs {
    /// The lines and rows that hold any of these are shown, in place of the other rows.
    #[schemars(transform = ArgumentKind::Text)]
    words: Option<OneOrMany<String>>,
}

async fn look(page: Page, args: LookArgs) -> Result<()> {
    let view = page.look(args.words.map(OneOrMany::into_vec).unwrap_or_default()).await?;
    page.agent().note_again(view);
    Ok(())
}

/// The driver takes the alternatives as lines.
fn words_to_find(any: OneOrMany<String>) -> String {
    any.into_vec().iter().map(|words| words.replace('\n', " ")).collect::<Vec<_>>().join("\n")
}

async fn snapshot_text(page: Page, args: SnapshotArgs) -> Result<String> {
    Ok(page.snapshot(args.into_options()?).await?.content)
}

#[derive(Serialize, JsonSchema)]
struct Snapshot {
    content: String,
    refs: Vec<Ref>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ref {
    r#ref: u64,
    backend_node_id: i64,
    role: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    loc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

async fn snapshot(page: Page, args: SnapshotArgs) -> Result<Snapshot> {
    let taken = page.snapshot(args.into_options()?).await?;
    let listed = |RefInfo { number, backend_node_id, role, name, loc, url, .. }| Ref {
        r#ref: number,
        backend_node_id,
        role,
        name,
        loc,
        url,
    };
    Ok(Snapshot { content: taken.content, refs: taken.refs.into_iter().map(listed).collect() })
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadArgs {
    /// Only this element and what is in it.
    #[schemars(transform = ArgumentKind::Target)]
    root: Option<String>,
}

pub(super) async fn read_page(page: Page, args: ReadArgs) -> Result<String> {
    page.read(args.root.map(Target::from)).await
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TableArgs {
    #[serde(flatten)]
    target: TargetArgs,
    /// Ends with the first row that has these cells, such as `{Id: 842}`, and leaves a virtual grid showing it.
    until: Option<Map<String, Value>>,
}

pub(super) async fn read_table(page: Page, args: TableArgs) -> Result<Vec<Map<String, Value>>> {
    page.read_table_until(args.target, &args.until.unwrap_or_default()).await
}

async fn element_center(page: Page, args: TargetArgs) -> Result<Point> {
    page.centre_of(args).await
}

#[derive(Deserialize, JsonSchema)]
struct RequestsArgs {
    /// Only those whose URL holds this.
    #[schemars(transform = ArgumentKind::Url)]
    url: Option<String>,
}

async fn requests(page: Page, args: RequestsArgs) -> Result<Vec<RequestSummary>> {
    page.requests(&args.url.unwrap_or_default()).await
}
