//! Tabs and navigation.

use ego_driver::{Arrival, Error, Goto, Page, PageInfo, Result, TabInfo, UrlMatch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NoArgs;
use crate::{ArgumentKind, Effect, Helper, Seconds, TabId};

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("openOrReuseTab", &["url"], "Turn to a tab that shows the URL, or open one.", open_or_reuse)
            .with_effect(Effect::OpenTab)
            .example("await openOrReuseTab('https://example.com/issues', { wait: true, timeout: 20 })"),
        Helper::page("gotoAndWait", &["url"], "Navigate the tab and wait for the page to load.", goto_and_wait)
            .with_effect(Effect::Navigation)
            .details(
                "The URL may be relative, as snapshots print it. A failed navigation throws with the network error.",
            )
            .example("const { status } = await gotoAndWait('/issues?state=closed')"),
        Helper::page("gotoUrl", &["url"], "Start to navigate, without waiting for the page.", goto_url)
            .with_effect(Effect::Navigation)
            .example("await gotoUrl('https://example.com'); await waitForLoad()"),
        Helper::page("goBack", &[], "Go back one page.", async |page: Page, _: NoArgs| {
            page.go_through_history(-1).await
        }),
        Helper::page("goForward", &[], "Go forward one page.", async |page: Page, _: NoArgs| {
            page.go_through_history(1).await
        }),
        Helper::page(
            "reload",
            &[],
            "Load the page again. A form is not posted again.",
            async |page: Page, _: NoArgs| page.reload().await,
        ),
        Helper::page("newTab", &["url"], "Open a tab, which becomes the current one.", new_tab)
            .with_effect(Effect::OpenTab)
            .example("const tab = await newTab('https://example.com')"),
        Helper::page("listTabs", &[], "List the space's tabs, its popups included.", list)
            .with_effect(Effect::None)
            .example("cliLog(await listTabs())"),
        Helper::page("currentTab", &[], "Give the current tab, or null.", async |page: Page, _: NoArgs| {
            page.tab().await
        })
        .with_effect(Effect::None),
        Helper::page("switchTab", &["tab"], "Make a tab the current one.", switch)
            .with_effect(Effect::None)
            .example("await switchTab((await click('@7')).newTab)"),
        Helper::page("closeTab", &["tab"], "Close a tab, by default the current one, and give its id.", close)
            .with_effect(Effect::CloseTab),
        Helper::page(
            "ensureRealTab",
            &[],
            "Turn to a tab that shows a web page. Gives null if there is none.",
            ensure_real,
        )
        .with_effect(Effect::None),
        Helper::page("pageInfo", &[], "Give the URL, title, viewport and page size, or the open dialog.", info)
            .with_effect(Effect::Read)
            .example("const { url, title, dialog } = await pageInfo()"),
        Helper::page(
            "iframeTarget",
            &["urlPart"],
            "Give the id of a frame for js(source, id), or null.",
            iframe_target,
        )
        .with_effect(Effect::None)
        .example("await js('document.title', await iframeTarget('/checkout'))"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct GotoArgs {
    #[schemars(transform = ArgumentKind::Url)]
    url: String,
    /// False returns before the page has loaded. Default true.
    wait: Option<bool>,
    /// After the load, wait at most this long for the network to go quiet.
    settle: Option<Seconds>,
}

impl GotoArgs {
    fn how(&self) -> Goto {
        Goto {
            wait: self.wait.unwrap_or(true),
            settle: self.settle.map(|seconds| seconds.0).unwrap_or_default(),
            until: None,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct OpenArgs {
    #[serde(flatten)]
    goto: GotoArgs,
    /// When an open tab counts. Default exact.
    #[serde(default, rename = "match")]
    #[schemars(!default)]
    rule: UrlMatch,
}

#[derive(Serialize, JsonSchema)]
struct OpenedTab {
    #[serde(flatten)]
    tab: TabInfo,
    reused: bool,
}

async fn open_or_reuse(page: Page, args: OpenArgs) -> Result<OpenedTab> {
    let (tab, reused) = page.open_or_reuse(&args.goto.url, args.rule, args.goto.how()).await?;
    Ok(OpenedTab { tab, reused })
}

async fn goto_and_wait(page: Page, args: GotoArgs) -> Result<Arrival> {
    page.goto(&args.url, args.how()).await
}

#[derive(Deserialize, JsonSchema)]
struct UrlArgs {
    #[schemars(transform = ArgumentKind::Url)]
    url: String,
}

async fn goto_url(page: Page, args: UrlArgs) -> Result<Arrival> {
    page.goto(&args.url, Goto { wait: false, ..Goto::default() }).await
}

#[derive(Deserialize, JsonSchema)]
struct NewTabArgs {
    /// Default: a blank page.
    #[schemars(transform = ArgumentKind::Url)]
    url: Option<String>,
    /// False returns before the page has loaded. Default true.
    wait: Option<bool>,
}

async fn new_tab(page: Page, args: NewTabArgs) -> Result<TabInfo> {
    page.new_tab(args.url.as_deref(), Goto { wait: args.wait.unwrap_or(true), ..Goto::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListArgs {
    /// False leaves out blank tabs and the browser's own pages. Default true.
    include_chrome: Option<bool>,
}

async fn list(page: Page, args: ListArgs) -> Result<Vec<TabInfo>> {
    Ok(page.tabs().await?.into_iter().filter(|tab| args.include_chrome.unwrap_or(true) || !tab.is_internal()).collect())
}

fn on_tab(page: &Page, helper: &str, TabId(id): TabId) -> Result<Page> {
    if id.is_empty() {
        Err(Error::InvalidArgument(format!("{helper} requires a targetId.")))
    } else {
        Ok(page.on_tab(id))
    }
}

#[derive(Deserialize, JsonSchema)]
struct SwitchArgs {
    tab: TabId,
}

async fn switch(page: Page, args: SwitchArgs) -> Result<TabInfo> {
    on_tab(&page, "switchTab", args.tab)?.make_current().await
}

#[derive(Deserialize, JsonSchema)]
struct CloseArgs {
    tab: Option<TabId>,
}

async fn close(page: Page, args: CloseArgs) -> Result<String> {
    match args.tab {
        Some(tab) => on_tab(&page, "closeTab", tab)?.close().await,
        None => page.close().await,
    }
}

async fn ensure_real(page: Page, _: NoArgs) -> Result<Option<TabInfo>> {
    let real = page.tabs().await?.into_iter().filter(|tab| !tab.is_internal()).min_by_key(|tab| !tab.active);
    match real {
        Some(tab) => page.on_tab(tab.target_id).make_current().await.map(Some),
        None => Ok(None),
    }
}

async fn info(page: Page, _: NoArgs) -> Result<PageInfo> {
    page.info().await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct UrlPartArgs {
    #[schemars(transform = ArgumentKind::Url)]
    pub url_part: String,
}

async fn iframe_target(page: Page, args: UrlPartArgs) -> Result<Option<String>> {
    page.frame_with_url(&args.url_part).await
}
