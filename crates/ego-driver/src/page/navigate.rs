//! Takes a tab to another page.

use std::time::Duration;

use ego_cdp::protocol::{GetNavigationHistory, Navigate, NavigateToHistoryEntry, Reload, StopLoading};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;
use url::Url;

use super::injected::World;
use super::urls::resolve;
use super::{Op, prompts, settle, waits};
use crate::tab::Tab;
use crate::tab::frames::Stage;
use crate::tab::state::{ActionKind, TabState};
use crate::text::clip;
use crate::{Dialog, Error, LoadState, Result};

const ERROR_PAGE_TIMEOUT: Duration = Duration::from_secs(2);
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
pub(crate) const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(20);
/// Without waiting for a page, we still wait this long for the errors that come at once, such as a refused connection.
const QUICK_FAILURE: Duration = Duration::from_millis(200);
const NETWORK_QUIET: Duration = Duration::from_millis(250);
/// This status comes from a proxy, so the site was not reached.
const PROXY_WANTS_LOGIN: u16 = 407;
pub(crate) const BLANK: &str = "about:blank";

/// How long a navigation waits. The default is for the load event.
#[derive(Clone, Copy, Debug)]
pub struct Goto {
    /// Wait for the load event.
    pub wait: bool,
    /// After that, wait at most this long for the network to go quiet.
    pub settle: Duration,
    /// Wait for this in place of the load event, and fail if it does not come in time.
    pub until: Option<LoadState>,
}

impl Default for Goto {
    fn default() -> Self {
        Self { wait: true, settle: Duration::ZERO, until: None }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Arrival {
    /// False when the load event has not come yet.
    pub loaded: bool,
    pub url: String,
    pub status: Option<u16>,
    /// The URL was a file, which `waitForDownload` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    /// The page that was left warned of unsaved changes.
    #[serde(rename = "leftUnsaved", skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub left_unsaved: bool,
}

impl Arrival {
    /// Where the tab is now.
    pub(crate) fn of(tab: &Tab) -> Self {
        let state = tab.state();
        Self {
            loaded: state.has_reached(Stage::Loaded),
            url: state.top().url.clone(),
            left_unsaved: state.effects.left_unsaved,
            status: state.status(),
            download: state.effects.download.clone(),
            dialog: tab.dialog_in(&state).or_else(|| state.prompts.sign_in_for(&state.top().document)),
        }
    }
}

enum Destination {
    /// With its referrer.
    Url(Url, Option<Url>),
    History(i64),
    Reload,
}

pub(crate) async fn goto(op: &Op, url: Url, how: Goto) -> Result<Arrival> {
    goto_from(op, url, None, how).await
}

pub(crate) async fn goto_from(op: &Op, url: Url, referrer: Option<Url>, how: Goto) -> Result<Arrival> {
    op.tab().allowed_folders().map_or(Ok(()), |allowed| allowed.check_url(url.as_str()))?;
    op.tab().browser.allowed_sites.iter().try_for_each(|allowed| allowed.check_url(url.as_str()))?;
    navigate(op, Destination::Url(url, referrer), how).await
}

pub(crate) async fn go_through_history(op: &Op, steps: i64) -> Result<Arrival> {
    let history = op.retry(|| op.call(&GetNavigationHistory {})).await?;
    let index = usize::try_from(history.current_index + steps).ok();
    // The blank page that a tab starts with is no page to go back to.
    let entry = index.and_then(|index| history.entries.get(index).filter(|entry| index > 0 || entry.url != BLANK));
    let side = if steps < 0 { "earlier" } else { "later" };
    let entry = entry.ok_or_else(|| Error::InvalidArgument(format!("This tab's history has no {side} page.")))?;
    navigate(op, Destination::History(entry.id), Goto::default()).await
}

/// A page that answered a form is fetched anew; the form is not posted again.
pub(crate) async fn reload(op: &Op, how: Goto) -> Result<Arrival> {
    if !op.tab().state().top_was_posted {
        return navigate(op, Destination::Reload, how).await;
    }
    let mut url = resolve(&op.tab().url(), BLANK)?;
    url.set_fragment(None);
    goto(op, url, how).await
}

async fn navigate(op: &Op, destination: Destination, how: Goto) -> Result<Arrival> {
    let tab = op.tab();
    tab.check_no_dialog()?;
    settle::await_writes(op).await?;
    // A blank tab lacks our script, without which the prompt for a client certificate would go unnoticed.
    if matches!(&destination, Destination::Url(url, _) if url.scheme() == "https") && is_untouched_blank(&tab.state()) {
        World::main(op).await?;
    }
    let (before, shown) = tab.update(|state| {
        state.begin_action(ActionKind::Navigation);
        state.leaving = true;
        (state.top().arrivals, state.top().url.clone())
    });
    let url = if let Destination::Url(url, _) = &destination { url.to_string() } else { shown };
    let arrived = |state: &TabState| state.top().arrivals > before && state.top().navigation.is_none();

    let starting = if how.wait { op.clone() } else { op.capped_at(QUICK_FAILURE) }.without_grace();
    let started = match destination {
        Destination::Url(url, referrer) => {
            // By default the browser would send another site only the referrer's origin.
            let referrer_policy = referrer.as_ref().map(|_| "unsafeUrl");
            starting
                .call(&Navigate { url: url.into(), referrer: referrer.map(String::from), referrer_policy })
                .await
                .map(Some)
        }
        Destination::History(entry_id) => starting.call(&NavigateToHistoryEntry { entry_id }).await.map(|_| None),
        Destination::Reload => starting.call(&Reload {}).await.map(|_| None),
    };
    let (error, loader) = match started {
        Ok(Some(reply)) if reply.is_download => {
            tab.comes_true(op.deadline(), |state| state.effects.download.is_some()).await?;
            return Ok(Arrival { loaded: false, ..Arrival::of(tab) });
        }
        Ok(reply) => reply.map_or((None, None), |reply| (reply.error_text, reply.loader_id)),
        Err(Error::Timeout { .. } | Error::DialogOpen(_)) => (None, None),
        Err(Error::Protocol { message, .. }) => return Err(failure(tab, &url, message)),
        Err(error) => return Err(error),
    };
    // An error status with an empty body is an answer, although the browser shows its own page for it.
    // So is a request to sign in.
    let is_answer =
        |error: &str| matches!(error, "net::ERR_HTTP_RESPONSE_CODE_FAILURE" | "net::ERR_INVALID_AUTH_CREDENTIALS");
    if let Some(error) = error.filter(|error| !is_answer(error)) {
        let status = loader.and_then(|loader| tab.state().requests.get(&loader)?.summary.status);
        if error != "net::ERR_ABORTED" {
            tab.comes_true(op.capped_at(ERROR_PAGE_TIMEOUT).deadline(), arrived).await?;
        }
        tab.update(|state| state.leaving = false);
        return match status {
            Some(204 | 205) => Ok(Arrival { loaded: false, status, ..Arrival::of(tab) }),
            _ => Err(failure(tab, &url, error)),
        };
    }
    if tab.state().effects.left_unsaved {
        op.observer().note("The page that you left warned of unsaved changes. They may be lost.".into());
    }
    if !how.wait {
        let has_begun = |state: &TabState| state.top().arrivals > before || state.top().navigation.is_some();
        tab.comes_true(starting.deadline(), has_begun).await?;
        return Ok(Arrival { loaded: false, url, ..Arrival::of(tab) });
    }

    if !tab.comes_true(op.deadline(), arrived).await? && tab.dialog().is_none() {
        return Err(give_up(op, &url).await);
    }
    tab.update(|state| state.leaving = false);
    await_load(op, how).await?;
    prompts::report(op);
    let error = network_error(&tab.state());
    error.map_or_else(|| Ok(Arrival::of(tab)), |error| Err(failure(tab, &url, error)))
}

fn is_untouched_blank(state: &TabState) -> bool {
    state.top().url == BLANK && state.top().our_context.is_none() && state.top().navigation.is_none()
}

pub(crate) async fn await_load(op: &Op, how: Goto) -> Result<()> {
    let loaded = match waits::for_load_state(op, how.until.unwrap_or(LoadState::Load)).await {
        Err(Error::DialogOpen(_)) => return Ok(()),
        loaded => loaded?,
    };
    if let Some(until) = how.until.filter(|_| !loaded) {
        let url = clip(&op.tab().url(), 200);
        return Err(
            op.timed_out(format!("the tab shows {url}, which has not reached {until}. It may be usable as it is."))
        );
    }
    if loaded && !how.settle.is_zero() {
        waits::for_network_idle(&op.with_new_timeout(how.settle), NETWORK_QUIET).await?;
    }
    Ok(())
}

/// Stops a navigation that did not commit in time, and gives the error for it.
async fn give_up(op: &Op, url: &str) -> Error {
    let tab = op.tab();
    tab.update(|state| (state.maybe_stuck, state.leaving, state.top_mut().navigation) = (true, false, None));
    let _ = tab.send(&StopLoading {}).until(Instant::now() + STOP_TIMEOUT).await;
    match tab.blocked_by_related_tab().await {
        Some(dialog) => Error::DialogOpen(dialog),
        None => op.timed_out(format!("{} did not answer. The tab stays where it was.", clip(url, 200))),
    }
}

/// The error for which the tab shows the browser's own error page.
fn network_error(state: &TabState) -> Option<String> {
    let request = &state.requests.get(&state.top().document)?.summary;
    if request.status == Some(PROXY_WANTS_LOGIN) {
        return Some("net::ERR_PROXY_AUTH_REQUESTED".into());
    }
    request.error.clone().filter(|_| request.status.is_none() && state.top().unreachable)
}

fn failure(tab: &Tab, url: &str, reason: String) -> Error {
    let (certificate, failed_url) = {
        let state = tab.state();
        let last = state.requests.iter().rfind(|request| request.is_page_of(&state.main));
        let failed = last.map(|request| &request.summary).filter(|it| it.error.as_ref() == Some(&reason));
        (state.certificate_failure(), failed.map(|request| request.url.clone()))
    };
    // After a redirect, the address that failed is not the one that was asked for.
    let reason = certificate.unwrap_or_else(|| tab.explain_load_error(failed_url.as_deref().unwrap_or(url), &reason));
    Error::Navigation { url: clip(url, 200), reason }
}
