//! The page's own JavaScript and requests, and the raw protocol.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ego_driver::{Fetch, Page, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Args, ArgumentKind, Code, Effect, Helper};

pub(super) fn helpers() -> Vec<Helper> {
    let fetcher = |name, summary| {
        Helper::page(name, &["url"], summary, fetch)
            .with_effect(Effect::Read)
            .acts_when(is_not_get)
            .around(super::history::save_fetched)
    };
    vec![
        Helper::page("js", &["source", "targetId"], "Run JavaScript in the page and give its value.", js)
            .details("Promises are awaited, and a top-level `return` or `await` works. Page errors are thrown. The script's own variables are not in the page.")
            .example("const titles = await js(`[...document.querySelectorAll('h2')].map(h => h.innerText)`)"),
        Helper::page("elementEval", &["target", "fn", "args"], "Call a function in the page with an element, and give its value.", element_eval)
            .details("A last argument that holds only `tab`, `timeout` or `nth` is taken for options.")
            .reshape(pack_arguments)
            .signature("elementEval(target, fn, ...args)")
            .example("await elementEval('@1', (element, name) => element.getAttribute(name), 'href')"),
        fetcher("browserFetch", "Fetch a URL as the page, with its cookies, and give the body as text.")
            .details("A failure status throws, as in `HTTP 404`.")
            .example("await browserFetch('/api/items', { method: 'POST', body: '{}' })"),
        fetcher("httpGet", "The same as browserFetch."),
        Helper::page("cdp", &["method", "params"], "Send a DevTools protocol command and give its result.", cdp)
            .details("It refuses other spaces' targets, closing the browser, and the whole profile's cookies and storage.")
            .example("await cdp('Emulation.setCPUThrottlingRate', { rate: 4 })"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct JsArgs {
    #[schemars(transform = ArgumentKind::Code)]
    source: Code,
    /// A frame's id from iframeTarget, or a tab's id.
    #[schemars(transform = ArgumentKind::FrameId)]
    target_id: Option<String>,
}

async fn js(page: Page, args: JsArgs) -> Result<Value> {
    let source = match args.source {
        Code::Text(source) => source,
        Code::Function { source } => {
            page.agent().note("js() was given a function: it runs in the page, without its closure or arguments. Pass a string, or use elementEval.");
            format!("({source})()")
        }
    };
    page.evaluate(&source, args.target_id.as_deref()).await
}

#[derive(Deserialize, JsonSchema)]
struct EvalArgs {
    #[serde(flatten)]
    target: super::targets::TargetArgs,
    #[schemars(transform = ArgumentKind::Code)]
    r#fn: Code,
    #[schemars(transform = ArgumentKind::Text)]
    args: Vec<Value>,
}

fn pack_arguments(mut values: Vec<Value>) -> Vec<Value> {
    let mut arguments = values.split_off(values.len().min(2));
    let is_option = |name: &String| ["tab", "timeout", "nth"].contains(&name.as_str());
    let options =
        arguments.pop_if(|last| last.as_object().is_some_and(|last| !last.is_empty() && last.keys().all(is_option)));
    values.resize(2, Value::Null);
    values.into_iter().chain([arguments.into()]).chain(options).collect()
}

async fn element_eval(page: Page, args: EvalArgs) -> Result<Value> {
    let (Code::Text(source) | Code::Function { source }) = args.r#fn;
    page.evaluate_on(args.target, &source, args.args).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct FetchArgs {
    #[schemars(transform = ArgumentKind::Url)]
    pub url: String,
    /// Default GET.
    pub method: Option<String>,
    #[serde(default)]
    #[schemars(transform = ArgumentKind::Opaque)]
    pub headers: BTreeMap<String, String>,
    #[schemars(transform = ArgumentKind::Opaque)]
    pub body: Option<String>,
    /// Write the body to this file, and give its path instead.
    #[schemars(transform = ArgumentKind::Text)]
    pub save_as: Option<PathBuf>,
    /// Such as `windows-1252`, where the response names none or a wrong one.
    pub encoding: Option<String>,
}

pub(super) fn is_not_get(args: &Args) -> bool {
    args.get("method").and_then(Value::as_str).is_some_and(|method| !method.eq_ignore_ascii_case("GET"))
}

async fn fetch(page: Page, FetchArgs { url, method, headers, body, save_as, encoding }: FetchArgs) -> Result<String> {
    page.fetch(&url, Fetch { method, headers, body, encoding, binary: save_as.is_some() }).await
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct CdpArgs {
    #[schemars(transform = ArgumentKind::Literal)]
    pub method: String,
    #[schemars(transform = ArgumentKind::Opaque)]
    params: Option<Map<String, Value>>,
}

pub(super) async fn cdp(page: Page, args: CdpArgs) -> Result<Value> {
    page.cdp(&args.method, args.params.unwrap_or_default().into()).await
}
