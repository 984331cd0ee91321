//! What is known of sites: finding it, running its tools, and adding to it.

mod page;
mod save;

use ego_learning::{Catalog, LearnContext, Site, SiteSummary, ToolKind};
pub(super) use page::announce;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::{Args, ArgumentKind, Caller, Failure, Helper, Next, Seconds, Session};

pub(super) fn helpers() -> Vec<Helper> {
    let mut helpers = vec![
        Helper::composed("learnContext", &["url"], "Give the notes and tools for the current page, or a URL.", context)
            .example("for (const note of (await learnContext()).knowledge) cliLog(note.content)"),
        Helper::composed("siteSkills", &["url"], "List the sites that match the current page, or a URL.", sites)
            .details("With no page open, it lists them all."),
        Helper::composed("siteSkillsForUrl", &["url"], "List the sites that match a URL.", sites_for_url),
        Helper::script::<ToolCall, Value>("runSiteTool", TOOL_CALL, "Run a site's node tool and give its result.")
            .around(prepare_node_tool)
            .details("The arguments are checked against the site's manifest first.")
            .example("await runSiteTool('gitea', 'create_issue', { repo: 'acme/shop', title: 'Crash on save' })"),
        Helper::composed("runSiteBrowserTool", TOOL_CALL, "Run a site's browser tool in the page.", run_browser_tool)
            .example("await runSiteBrowserTool('django-admin', 'form_errors')"),
    ];
    helpers.extend(save::helpers());
    helpers.extend(page::helpers());
    helpers
}

/// Begins the query of a module from the workspace.
pub(crate) const VERSION: &str = "?learned=";
const TOOL_CALL: &[&str] = &["siteId", "tool", "args"];

#[derive(Deserialize, JsonSchema)]
struct PageOrUrl {
    /// Default: the current page.
    #[schemars(transform = ArgumentKind::Url)]
    url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct UrlArgs {
    #[schemars(transform = ArgumentKind::Url)]
    url: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
struct Context(
    #[schemars(with = "Value", extend("tsType" = "{exists: boolean, siteId: string | null, siteName: string | null, domain: string | null, knowledge: {siteId: string, fileName: string, content: string}[], tools: {siteId: string, toolName: string, toolType: 'node' | 'browser', description: string, args: Record<string, any>, example: string}[], problems?: string[]}"))]
     LearnContext,
);

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
struct Sites(
    #[schemars(with = "Value", extend("tsType" = "{id: string, name: string, path: string, domains: string[], notes: string[], nodeTools: Record<string, any>, browserTools: Record<string, any>}[]"))]
     Vec<SiteSummary>,
);

async fn context(session: Session, args: PageOrUrl) -> Result<Context, Failure> {
    let (catalog, url) = look_up(&session, args.url).await?;
    Ok(Context(catalog.context(url.as_ref())))
}

async fn sites(session: Session, args: PageOrUrl) -> Result<Sites, Failure> {
    let (catalog, url) = look_up(&session, args.url).await?;
    let sites = url.map_or_else(|| catalog.sites().iter().collect(), |url| catalog.matching(&url));
    Ok(Sites(sites.into_iter().map(Site::summary).collect()))
}

async fn sites_for_url(session: Session, args: UrlArgs) -> Result<Sites, Failure> {
    sites(session, PageOrUrl { url: Some(args.url) }).await
}

async fn look_up(session: &Session, url: Option<String>) -> Result<(Catalog, Option<Url>), Failure> {
    let mut catalog = session.caller.learnings().discover();
    if let Some(url) = url {
        return Ok((catalog, Some(ego_learning::parse_address(&url)?)));
    }
    let Some((tab, url)) = page::current(session).await? else { return Ok((catalog, None)) };
    page::recognize(session, &mut catalog, &tab).await?;
    Ok((catalog, Some(url)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ToolCall {
    site_id: String,
    tool: String,
    #[schemars(transform = ArgumentKind::Text)]
    args: Option<Args>,
}

#[derive(Deserialize, JsonSchema)]
struct BrowserToolCall {
    #[serde(flatten)]
    call: ToolCall,
    /// Default: the current tab.
    tab: Option<crate::TabId>,
    timeout: Option<Seconds>,
}

/// Gives the prelude what to import and call.
async fn prepare_node_tool(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let call: ToolCall = serde_json::from_value(next.run(args).await?).map_err(Failure::internal)?;
    let args = given(call.args);
    let tool = caller.learnings().discover().prepare_call(&call.site_id, ToolKind::Node, &call.tool, &args)?;
    Ok(json!({ "module": module_url(&tool.file, &tool.source), "callable": tool.callable, "args": args }))
}

async fn run_browser_tool(
    session: Session,
    BrowserToolCall { call, tab, timeout }: BrowserToolCall,
) -> Result<Value, Failure> {
    let args = given(call.args);
    let tool =
        session.caller.learnings().discover().prepare_call(&call.site_id, ToolKind::Browser, &call.tool, &args)?;
    let source = format!("({})(JSON.parse({}))", tool.source, json!(args.to_string()));
    let options = json!({ "tab": tab.map(|tab| tab.0), "timeout": timeout.map(|seconds| seconds.0.as_secs_f64()) });
    session.call("js", vec![source.into(), Value::Null, options]).await?.parse()
}

/// The arguments without their nulls, so that a tool's default values apply.
fn given(args: Option<Args>) -> Value {
    args.into_iter().flatten().filter(|(_, value)| !value.is_null()).collect()
}

/// The module of the workspace's `agent_helpers.js`, if there is one.
pub(crate) fn agent_helpers(caller: &Caller) -> Option<String> {
    module_url(&caller.learnings().agent_helpers()?, "")
}

/// The query marks the file as an ES module for Node, and makes a tool that was replaced during a run load afresh.
fn module_url(file: &std::path::Path, source: &str) -> Option<String> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let version = BuildHasherDefault::<DefaultHasher>::default().hash_one(source);
    Some(format!("{}{VERSION}{version:x}", Url::from_file_path(file).ok()?))
}
