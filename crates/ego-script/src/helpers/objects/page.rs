//! The members of a Page that navigate and read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_driver::{Arrival, Clip, Error, Fetch, Goto, LoadState, OpenedBy, Page, PageInfo, Result, Screenshot};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::{local, script_types};
use crate::helpers::NoArgs;
use crate::helpers::evaluate::{FetchArgs, cdp, is_not_get};
use crate::helpers::observe::{SnapshotArgs, read_page, read_table};
use crate::helpers::pictures::{format_for, save_screenshot};
use crate::{Args, ArgumentKind, Caller, Code, Effect, Failure, Helper, Next};

pub(super) const NETWORK_QUIET: Duration = Duration::from_millis(500);

pub(super) fn members() -> Vec<Helper> {
    vec![
        local::<KnownText>("page.label", "Its label. A tab from task.tabs() or task.userPage() may have none.").property(),
        local::<u64>("page.spaceId", "The number of its space.").property(),
        local::<OpenedBy>("page.openedBy", "`unknown` for a tab that may be the person's.").property(),
        local::<KnownText>("page.targetId", "The id of its tab, as last heard. It changes when an idle space is loaded again.").property(),
        local::<Mouse>("page.mouse", "The mouse, for points of the viewport.").property(),
        local::<Keyboard>("page.keyboard", "The keyboard, for whatever has the focus.").property(),
        Helper::page("page.goto", &["url"], "Navigate, and wait until the page has come far enough.", goto)
            .with_effect(Effect::Navigation)
            .details("The URL may be relative. It throws after 20 s by default, and stops a navigation that has not committed by then.")
            .example("await page.goto('https://example.com', { waitUntil: 'domcontentloaded' })"),
        Helper::page("page.reload", &[], "Load the page again. A form is not posted again.", async |page: Page, args: UntilArgs| page.reload_with(args.how()).await),
        Helper::page("page.goBack", &[], "Go back one page.", async |page: Page, _: NoArgs| page.go_through_history(-1).await),
        Helper::page("page.goForward", &[], "Go forward one page.", async |page: Page, _: NoArgs| page.go_through_history(1).await),
        Helper::page("page.url", &[], "Give the URL.", async |page: Page, _: NoArgs| url_and_title(page).await.map(|(url, _)| url))
            .with_effect(Effect::Read),
        Helper::page("page.title", &[], "Give the title.", async |page: Page, _: NoArgs| url_and_title(page).await.map(|(_, title)| title))
            .with_effect(Effect::Read),
        Helper::page("page.info", &[], "Give the URL, title, viewport and page size, or the open dialog.", async |page: Page, _: NoArgs| page.info().await)
            .with_effect(Effect::Read),
        Helper::page("page.snapshot", &[], "Give what a person can see and use, as text with refs.", snapshot)
            .with_effect(Effect::Read)
            .details("A snapshot of the viewport or of a `root` leaves the refs of earlier ones working.")
            .example("console.log(await page.snapshot({ scope: 'full_page' }))"),
        Helper::page("page.readPage", &[], "Give the main content as Markdown.", read_page).with_effect(Effect::Read),
        Helper::page("page.readTable", &["target"], "Give a table or grid as one object a row, scrolling a virtual one to its end.", read_table)
            .with_effect(Effect::Read),
        Helper::page("page.screenshot", &[], "Save a picture, and give its path. Missing folders are made.", screenshot)
            .with_effect(Effect::Read)
            .around(save_screenshot)
            .example("await page.screenshot({ path: 'out/page.png', fullPage: true })"),
        Helper::page("page.evaluate", &["fnOrString", "arg"], "Run a function or an expression in the page, and give its value.", evaluate)
            .nullable("arg")
            .details("The script's own variables are not in the page. Pass what it needs as `arg`, which is copied as JSON.")
            .example("const count = await page.evaluate(tag => document.querySelectorAll(tag).length, 'article')"),
        Helper::page("page.fetch", &["url"], "Make a request as the page, with its cookies. An error status does not throw.", fetch)
            .with_effect(Effect::Read)
            .acts_when(is_not_get)
            .around(save_body)
            .example("const { ok, body } = await page.fetch('/api/items', { method: 'POST', body: '{}' })"),
        Helper::page("page.cdp", &["method", "params"], "Send a DevTools protocol command to the tab, within the rules of cdp.", cdp),
        Helper::page("page.events", &[], "Give this tab's browser events since the last call, as drainEvents does for all.", async |page: Page, _: NoArgs| page.drain_tab_events().await)
            .with_effect(Effect::None),
        Helper::page("page.close", &[], "Close the tab.", async |page: Page, _: NoArgs| page.close().await.map(drop))
            .with_effect(Effect::CloseTab),
    ]
}

script_types! {
    KnownText(()) = "string | undefined";
    Mouse(()) = "PageMouse";
    Keyboard(()) = "PageKeyboard";
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Milestone {
    Commit,
    DomContentLoaded,
    #[default]
    Load,
    NetworkIdle,
}

impl Milestone {
    pub fn with_quiet(self, quiet: Duration) -> LoadState {
        match self {
            Self::Commit => LoadState::Commit,
            Self::DomContentLoaded => LoadState::DomContentLoaded,
            Self::Load => LoadState::Load,
            Self::NetworkIdle => LoadState::NetworkIdle(quiet),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UntilArgs {
    /// Default load. networkidle is 500 ms of quiet after that.
    wait_until: Option<Milestone>,
}

impl UntilArgs {
    fn how(&self) -> Goto {
        Goto { until: Some(self.wait_until.unwrap_or_default().with_quiet(NETWORK_QUIET)), ..Goto::default() }
    }
}

#[derive(Deserialize, JsonSchema)]
struct GotoArgs {
    #[schemars(transform = ArgumentKind::Url)]
    url: String,
    #[schemars(transform = ArgumentKind::Url)]
    referer: Option<String>,
    #[serde(flatten)]
    until: UntilArgs,
}

async fn goto(page: Page, args: GotoArgs) -> Result<Arrival> {
    page.goto_from(&args.url, args.referer.as_deref(), args.until.how()).await
}

async fn url_and_title(page: Page) -> Result<(String, String)> {
    match page.info().await? {
        PageInfo::Page(shown) => Ok((shown.url, shown.title)),
        // The browser knows them while a dialog blocks the page.
        _ => page.tab().await?.map(|tab| (tab.url, tab.title)).ok_or(Error::NoTab),
    }
}

async fn snapshot(page: Page, args: SnapshotArgs) -> Result<String> {
    let has_scope = args.scope.is_some();
    let mut options = args.into_options()?;
    options.viewport_only |= !has_scope && options.root.is_none() && options.find.is_none() && !options.diff;
    options.keep_refs = options.viewport_only || options.root.is_some();
    Ok(page.snapshot(options).await?.content)
}

#[derive(Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Scale {
    Css,
    Device,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ScreenshotArgs {
    /// Default: a new file in the home, kept for seven days.
    #[schemars(transform = ArgumentKind::Text)]
    path: Option<PathBuf>,
    full_page: Option<bool>,
    clip: Option<Clip>,
    /// Default css: a point in the picture is a point for the mouse.
    scale: Option<Scale>,
    /// The same as the scale device.
    raw: Option<bool>,
}

async fn screenshot(page: Page, args: ScreenshotArgs) -> Result<String> {
    page.screenshot(Screenshot {
        format: format_for(args.path.as_deref()),
        full: args.full_page.unwrap_or(false),
        clip: args.clip,
        raw: args.raw.unwrap_or(args.scale == Some(Scale::Device)),
        ..Screenshot::default()
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeArgs {
    #[schemars(transform = ArgumentKind::Code)]
    fn_or_string: Code,
    #[serde(default, deserialize_with = "present")]
    #[schemars(!default, transform = ArgumentKind::Text)]
    arg: Option<Value>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl CodeArgs {
    /// Source text for the page. A function is called, whether it came as one or as text.
    pub fn source(self) -> String {
        match self.fn_or_string {
            Code::Text(source) if !is_function(&source) => source,
            Code::Text(source) | Code::Function { source } => {
                let arg = self.arg.map(|arg| arg.to_string()).unwrap_or_default();
                format!("({}\n)({arg})", source.trim_end().trim_end_matches(';'))
            }
        }
    }
}

/// Whether the source begins as an arrow function or a nameless one does.
fn is_function(source: &str) -> bool {
    let source = source.trim_start();
    let source = source.strip_prefix("async").map_or(source, str::trim_start);
    let are_parameters = |head: &str| match head.strip_prefix('(') {
        Some(list) => list.strip_suffix(')').is_some_and(|list| !list.contains(['(', ')'])),
        None => head.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter)),
    };
    source.strip_prefix("function").is_some_and(|rest| rest.trim_start().starts_with('('))
        || source.split_once("=>").is_some_and(|(head, _)| are_parameters(head.trim_end()))
}

async fn evaluate(page: Page, args: CodeArgs) -> Result<Value> {
    page.evaluate(&args.source(), None).await
}

#[derive(Deserialize, JsonSchema)]
struct RequestArgs {
    #[serde(flatten)]
    request: FetchArgs,
    #[serde(flatten)]
    init: RequestInit,
}

/// The other options of `window.fetch`. The browser checks their values.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RequestInit {
    cache: Option<String>,
    credentials: Option<String>,
    integrity: Option<String>,
    keepalive: Option<bool>,
    mode: Option<String>,
    priority: Option<String>,
    redirect: Option<String>,
    referrer: Option<String>,
    referrer_policy: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PageResponse {
    ok: bool,
    status: u16,
    status_text: String,
    url: String,
    headers: BTreeMap<String, String>,
    /// The text, unless it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved_path: Option<PathBuf>,
}

async fn fetch(page: Page, RequestArgs { request, init }: RequestArgs) -> Result<PageResponse> {
    let FetchArgs { url, method, headers, body, save_as, encoding } = request;
    let mut init: Map<String, Value> = serde_json::from_value(json!(init)).unwrap_or_default();
    init.retain(|_, value| !value.is_null());
    let answer = page.request(&url, Fetch { method, headers, body, encoding, binary: save_as.is_some() }, init).await?;
    Ok(PageResponse {
        ok: (200..300).contains(&answer.status),
        status: answer.status,
        status_text: answer.status_text,
        url: answer.url,
        headers: answer.headers,
        body: Some(answer.body),
        saved_path: None,
    })
}

async fn save_body(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let path = args.get("saveAs").and_then(Value::as_str).map(PathBuf::from);
    let mut response = next.run(args).await?;
    if let (Some(path), Some(fields)) = (path, response.as_object_mut()) {
        let body = fields.shift_remove("body").unwrap_or_default();
        let bytes = BASE64_STANDARD.decode(body.as_str().unwrap_or_default()).map_err(Failure::internal)?;
        fields.insert("savedPath".into(), json!(caller.write(path, bytes)?.to_string_lossy()));
    }
    Ok(response)
}

#[cfg(test)]
mod tests {
    use super::is_function;

    #[test]
    fn text_is_called_only_if_it_is_a_function() {
        for source in ["() => 1", " async ({a, b}) => a", "x => x", "function (a) { return a }"] {
            assert!(is_function(source), "{source}");
        }
        for source in
            ["(() => 1)()", "list.map(x => x)", "const f = () => 1; f()", "function f() {}; f()", "(a) + b(c) => 1"]
        {
            assert!(!is_function(source), "{source}");
        }
    }
}
