//! Reading a tab.

pub(crate) mod evaluate;
pub(crate) mod fetch;
pub(super) mod pdf;
mod response_body;
pub(crate) mod screenshot;
pub(crate) mod table;
pub(crate) mod view;

use std::time::Duration;

use ego_cdp::protocol::GetPageCookies;
use ego_snapshot::{NodeRef, Options, Snapshot};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tokio::time::Instant;

use super::actions::input;
use super::capture::{capture_viewport, with_capture, with_full_capture};
use super::geometry::PageSize;
use super::injected::functions::document::{Extract, MatchSelectors, ReadPageSize, ShownText, TakeAlerts, TwoFrames};
use super::injected::{World, call_main};
use super::locate::nodes::node_of;
use super::locate::{self, Pick, Target};
use super::{ACTION_TIMEOUT, Op, prompts, settle};
use crate::tab::console::ConsoleMessage;
use crate::tab::network::RequestSummary;
use crate::{Dialog, Error, Result, TestSettings};

const PRINT_TIMEOUT: Duration = Duration::from_millis(500);

/// What a snapshot shows. The default is the whole page.
#[derive(Clone, Debug, Default)]
pub struct SnapshotOptions {
    pub viewport_only: bool,
    /// Only this element and what is in it.
    pub root: Option<Target>,
    /// Only what can be used.
    pub interactive: bool,
    /// Only the lines that hold this text, with their context.
    pub find: Option<String>,
    /// Only what changed since the last snapshot.
    pub diff: bool,
    /// Cuts at a line, and says how to get the rest.
    pub max_tokens: Option<usize>,
    /// Prints every locator, also those that add nothing to their line.
    pub all_locators: bool,
    /// The refs of earlier snapshots keep working.
    pub keep_refs: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PageInfo {
    Page(PageSize),
    Blocked { dialog: Dialog },
}

pub(crate) async fn snapshot(op: &Op, options: SnapshotOptions) -> Result<Snapshot> {
    settle::run(op).await?;
    let SnapshotOptions { viewport_only, root, interactive, find, diff, max_tokens, all_locators, keep_refs } = options;
    let pdf_text = pdf::show_text(op).await?;
    let root = find_root(op, root.as_ref()).await?.or(pdf_text);
    // The snapshot shows the page's alerts. A capture for a wait or a target does not.
    op.retry(|| World::main(op)).await?.send(op, &TakeAlerts {});
    let excerpt = if viewport_only && root.is_none() { capture_viewport(op).await? } else { None };
    let (tab, options) = (
        op.tab().clone(),
        Options { viewport_only, root, interactive, find, diff, max_tokens, all_locators, keep_refs },
    );
    let render = move |page: ego_snapshot::Page| page.render(&options, &mut tab.refs.lock());
    let snapshot = match excerpt {
        Some(page) => render(page),
        None if viewport_only => with_capture(op, render).await?,
        None => with_full_capture(op, render).await?,
    };
    op.tab().update(|state| (state.acted_unseen, state.needs_view) = (false, snapshot.found_nothing));
    Ok(snapshot)
}

pub(crate) async fn markdown(op: &Op, root: Option<&Target>) -> Result<String> {
    settle::run(op).await?;
    let pdf_text = pdf::show_text(op).await?;
    let root = find_root(op, root).await?.or(pdf_text);
    with_full_capture(op, move |page| page.markdown(root.as_ref())).await
}

pub(crate) async fn extract(op: &Op, what: &str) -> Result<Option<String>> {
    settle::run(op).await?;
    call_main(op, &Extract { what: what.to_owned() }).await
}

pub(crate) async fn text_of(op: &Op, target: &Target) -> Result<String> {
    settle::await_requests(op).await?;
    locate::element(op, target, Pick::First).await?.call(op, &ShownText {}).await
}

async fn find_root(op: &Op, root: Option<&Target>) -> Result<Option<NodeRef>> {
    let Some(root) = root else { return Ok(None) };
    find_node(op, root, Pick::FirstVisible).await.map(Some)
}

/// A read has a long timeout, which an element that is not there should not use up.
async fn find_node(op: &Op, target: &Target, pick: Pick) -> Result<NodeRef> {
    let finding = if op.timeout_is_given() { op.clone() } else { op.capped_at(ACTION_TIMEOUT) };
    node_of(op, &locate::element(&finding, target, pick).await?).await
}

pub(crate) async fn info(op: &Op, settings: Option<TestSettings>) -> Result<PageInfo> {
    let size = async {
        settle::await_requests(op).await?;
        prompts::check_input_arrives(op).await?;
        call_main(op, &ReadPageSize {}).await
    };
    match size.await {
        Ok(size) => {
            // A phone widens the viewport to hold a page that is too wide, which would hide that it is.
            let (w, h) = op.tab().touch_screen().map_or((size.w, size.h), |screen| (screen.width, screen.height));
            Ok(PageInfo::Page(PageSize { url: op.tab().url(), w, h, settings: settings.map(Box::new), ..size }))
        }
        Err(Error::DialogOpen(dialog)) => Ok(PageInfo::Blocked { dialog }),
        Err(error) => Err(error),
    }
}

pub(crate) async fn console_messages(op: &Op) -> Result<Vec<ConsoleMessage>> {
    // A page often logs what a server has answered. One that is still navigating has its earlier messages to give.
    if op.tab().state().top().navigation.is_none() {
        requests(op).await?;
    }
    input::flush(op).await?;
    let printed = Instant::now() + PRINT_TIMEOUT;
    op.tab().comes_true(printed, |state| state.console.being_printed == 0).await?;
    Ok(op.tab().state().console.messages())
}

/// Waits until we have the events of all that the last action set off.
pub(crate) async fn await_events(op: &Op) -> Result<()> {
    settle::run(op).await?;
    input::flush(op).await
}

pub(crate) async fn requests(op: &Op) -> Result<Vec<RequestSummary>> {
    match settle::await_requests(op).await {
        Ok(_) | Err(Error::DialogOpen(_)) => Ok(op.tab().state().requests.summaries().collect()),
        Err(error) => Err(error),
    }
}

pub(crate) async fn cookies(op: &Op) -> Result<Vec<Value>> {
    const FIELDS: &[&str] = &["name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite"];
    settle::await_requests(op).await?;
    let mut cookies = op.call(&GetPageCookies { urls: vec![op.tab().url()] }).await?.cookies;
    for cookie in cookies.iter_mut().filter_map(Value::as_object_mut) {
        cookie.retain(|field, _| FIELDS.contains(&field.as_str()));
    }
    Ok(cookies)
}

/// The alerts that the page has shown since the agent last looked.
pub(crate) async fn new_alerts(op: &Op) -> Result<Vec<String>> {
    if settle::await_requests(op).await? {
        call_main(op, &TwoFrames {}).await?;
    }
    call_main(op, &TakeAlerts {}).await
}

/// Whether each CSS selector matches now. One that is not valid matches nothing.
pub(crate) async fn match_selectors(op: &Op, selectors: &[String]) -> Result<Vec<bool>> {
    World::main(op).await?.call(op, &MatchSelectors { selectors: selectors.to_vec() }).await
}
