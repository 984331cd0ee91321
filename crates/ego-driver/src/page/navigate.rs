//! Going to pages, in this tab or a new one.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{GetNavigationHistory, Navigate, NavigateToHistoryEntry, Reload, StopLoading};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Page;
use super::tabs::{TabInfo, describe};
use crate::op::Op;
use crate::space::Space;
use crate::tab::Tab;
use crate::tab::frames::Stage;
use crate::tab::state::{Cause, TabState};
use crate::text::clip;
use crate::{Dialog, Error, Result};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(20);
/// Without waiting for a page, we still wait this long for the errors that come at once, such as a refused connection.
const QUICK_FAILURE: Duration = Duration::from_millis(200);
const NETWORK_QUIET: Duration = Duration::from_millis(250);
const BLANK: &str = "about:blank";

/// How long a navigation waits. The default is for the load event.
#[derive(Clone, Copy, Debug)]
pub struct Goto {
    /// Wait for the load event.
    pub wait: bool,
    /// After that, wait at most this long for the network to go quiet.
    pub settle: Duration,
}

impl Default for Goto {
    fn default() -> Self {
        Self { wait: true, settle: Duration::ZERO }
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
}

/// When an open tab counts as showing a URL.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UrlMatch {
    #[default]
    Exact,
    Origin,
    #[serde(rename = "origin+path")]
    OriginAndPath,
    Includes,
}

impl UrlMatch {
    fn holds(self, open: &str, wanted: &str) -> bool {
        let parsed = Url::parse(open).ok().zip(resolve(wanted, open).ok());
        parsed.is_some_and(|(open, resolved)| match self {
            Self::Exact => open == resolved,
            Self::Origin => open.origin() == resolved.origin(),
            Self::OriginAndPath => open[..url::Position::AfterPath] == resolved[..url::Position::AfterPath],
            Self::Includes => false,
        }) || matches!(self, Self::Includes) && open.contains(wanted)
    }
}

/// An absolute URL, or one relative to the page as snapshots print them.
pub(crate) fn resolve(text: &str, base: &str) -> Result<Url> {
    let invalid = |why: &str| Error::InvalidArgument(format!("Invalid URL {:?}: {why}", clip(text, 200)));
    let text = text.trim();
    if text.ends_with('…') {
        return Err(invalid("the snapshot cut it short. Click its ref, or take the whole URL from snapshot().refs."));
    }
    let first = text.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_host = has_port
        || first.starts_with("www.")
        || [".com", ".org", ".net", ".io", ".dev"].iter().any(|end| first.ends_with(end));
    let url = Url::parse(base).and_then(|base| base.join(text)).or_else(|_| Url::parse(text));
    match url {
        Ok(url) if url.scheme() == "javascript" => Err(invalid("use js() to run a script.")),
        Ok(url) if is_extension(url.as_str()) => Err(invalid("an extension's pages reach beyond this task space.")),
        Ok(url) if !text.is_empty() && !is_host => Ok(url),
        _ => Err(invalid("begin it with https:// or http://.")),
    }
}

pub(super) fn is_extension(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.scheme() == "chrome-extension")
}

enum Destination {
    Url(Url),
    History(i64),
    Reload,
}

impl Page {
    /// Navigates, in a new tab if the space has none.
    pub async fn goto(&self, url: &str, how: Goto) -> Result<Arrival> {
        self.in_space(|space| async move {
            let Some(tab) = self.find_tab(&space)? else { return Ok(self.open(space, url, how).await?.1) };
            let url = resolve(url, &tab.url())?;
            self.begin(space, tab, NAVIGATION_TIMEOUT).await?.navigate(Destination::Url(url), how).await
        })
        .await
    }

    /// Goes back (-1) or forward (1) in the tab's history.
    pub async fn go_through_history(&self, steps: i64) -> Result<Arrival> {
        self.run(NAVIGATION_TIMEOUT, |op| async move {
            let history = op.retrying(|| op.ask(&GetNavigationHistory {})).await?;
            let index = usize::try_from(history.current_index + steps).ok();
            let entry =
                index.and_then(|index| history.entries.get(index).filter(|entry| index > 0 || entry.url != BLANK));
            let side = if steps < 0 { "earlier" } else { "later" };
            let entry =
                entry.ok_or_else(|| Error::InvalidArgument(format!("This tab's history has no {side} page.")))?;
            op.navigate(Destination::History(entry.id), Goto::default()).await
        })
        .await
    }

    /// A page that answered a form is fetched anew; the form is not posted again.
    pub async fn reload(&self) -> Result<Arrival> {
        self.run(NAVIGATION_TIMEOUT, |op| async move {
            let destination = if op.tab.state().top_was_posted {
                let mut url = resolve(&op.tab.url(), BLANK)?;
                url.set_fragment(None);
                Destination::Url(url)
            } else {
                Destination::Reload
            };
            op.navigate(destination, Goto::default()).await
        })
        .await
    }

    /// Opens a tab, which becomes the current one.
    pub async fn new_tab(&self, url: Option<&str>, how: Goto) -> Result<TabInfo> {
        self.in_space(|space| async move {
            let (tab, _) = self.open(space.clone(), url.unwrap_or(BLANK), how).await?;
            describe(&space, &tab).await
        })
        .await
    }

    /// Turns to a tab that shows the URL, else opens one. Also tells whether a tab was reused.
    pub async fn open_or_reuse(&self, url: &str, rule: UrlMatch, how: Goto) -> Result<(TabInfo, bool)> {
        self.in_space(|space| async move {
            let mut tabs = space.current_tab().into_iter().chain(space.tabs());
            let Some(tab) = tabs.find(|tab| rule.holds(&tab.url(), url)) else {
                let (tab, _) = self.open(space.clone(), url, how).await?;
                return Ok((describe(&space, &tab).await?, false));
            };
            space.make_current(&tab);
            let op = self.begin(space.clone(), tab.clone(), NAVIGATION_TIMEOUT).await?;
            if tab.state().top().unreachable {
                op.navigate(Destination::Url(resolve(&tab.url(), BLANK)?), how).await?;
            } else if how.wait {
                op.await_load(how).await?;
            }
            Ok((describe(&space, &tab).await?, true))
        })
        .await
    }

    /// A failed navigation leaves the space as it was.
    async fn open(&self, space: Arc<Space>, url: &str, how: Goto) -> Result<(Arc<Tab>, Arrival)> {
        let before = space.current_tab();
        let url = resolve(url, &before.as_ref().map(|tab| tab.url()).unwrap_or_default())?;
        let browser = self.agent.driver.browser(&space).await?;
        let tab = {
            let _opening = space.opening.lock().await;
            space.open_tab(&browser).await?
        };
        let op = self.begin(space.clone(), tab.clone(), NAVIGATION_TIMEOUT).await?;
        let arrival =
            if url.as_str() == BLANK { Ok(op.arrival()) } else { op.navigate(Destination::Url(url), how).await };
        match arrival {
            Ok(arrival) => {
                space.make_current(&tab);
                if let Some(status) = arrival.status.filter(|status| *status >= 400) {
                    self.agent.note(format!("{} answered HTTP {status}.", clip(&arrival.url, 200)));
                }
                Ok((tab, arrival))
            }
            Err(error) => {
                tab.close().await;
                space.remove_tab(&tab);
                Err(error)
            }
        }
    }
}

impl Op {
    async fn navigate(&self, destination: Destination, how: Goto) -> Result<Arrival> {
        if let Destination::Url(url) = &destination {
            self.agent.check_fence(&self.space, |fence| fence.check_url(url.as_str()))?;
        }
        if let (Some(sites), Destination::Url(url)) = (&self.tab.browser.confinement, &destination) {
            sites.check_url(url.as_str())?;
        }
        self.check_dialog()?;
        self.await_writes().await?;
        let (before, shown) = self.tab.update(|state| {
            state.stir(Cause::Navigation);
            state.leaving = true;
            (state.top().arrivals, state.top().url.clone())
        });
        let url = if let Destination::Url(url) = &destination { url.to_string() } else { shown };
        let failed = |mut reason: String| {
            if self.tab.browser.confinement.is_some() && reason == "net::ERR_NAME_NOT_RESOLVED" {
                reason += ". It may have led outside the sites that this profile is confined to.";
            }
            Error::Navigation { url: clip(&url, 200), reason }
        };
        let arrived = |state: &TabState| state.top().arrivals > before && state.top().navigation.is_none();
        let waiting =
            Self { grace: Duration::ZERO, ..if how.wait { self.clone() } else { self.within(QUICK_FAILURE) } };
        let started = match destination {
            Destination::Url(url) => waiting.ask(&Navigate { url: url.into() }).await.map(Some),
            Destination::History(entry_id) => waiting.ask(&NavigateToHistoryEntry { entry_id }).await.map(|_| None),
            Destination::Reload => waiting.ask(&Reload {}).await.map(|_| None),
        };
        let (error, loader) = match started {
            Ok(Some(reply)) if reply.is_download => {
                self.tab.comes_true(self.deadline, |state| state.effects.download.is_some()).await?;
                return Ok(Arrival { loaded: false, ..self.arrival() });
            }
            Ok(reply) => reply.map_or((None, None), |reply| (reply.error_text, reply.loader_id)),
            Err(Error::Timeout { .. } | Error::DialogOpen(_)) => (None, None),
            Err(Error::Protocol { message, .. }) => return Err(failed(message)),
            Err(error) => return Err(error),
        };
        // An error status with an empty body is an answer, although the browser shows its own page for it.
        if let Some(error) = error.filter(|error| error != "net::ERR_HTTP_RESPONSE_CODE_FAILURE") {
            let status = loader.and_then(|loader| self.tab.state().requests.get(&loader)?.summary.status);
            if error != "net::ERR_ABORTED" {
                self.tab.comes_true(self.within(QUICK_FAILURE * 10).deadline, arrived).await?;
            }
            self.tab.update(|state| state.leaving = false);
            return if matches!(status, Some(204 | 205)) {
                Ok(Arrival { loaded: false, status, ..self.arrival() })
            } else {
                Err(failed(error))
            };
        }
        if !how.wait {
            self.tab
                .comes_true(waiting.deadline, |state| state.top().arrivals > before || state.top().navigation.is_some())
                .await?;
            return Ok(Arrival { loaded: false, url, ..self.arrival() });
        }
        if !self.tab.comes_true(self.deadline, arrived).await? && self.tab.dialog().is_none() {
            self.tab
                .update(|state| (state.maybe_stuck, state.leaving, state.top_mut().navigation) = (true, false, None));
            let _ = self.tab.send(&StopLoading {}).until(self.given(QUICK_FAILURE * 5).deadline).await;
            if let Some(dialog) = self.tab.blocked_by_kin().await {
                return Err(Error::DialogOpen(dialog));
            }
            return Err(self.timed_out(format!("{} did not answer. The tab stays where it was.", clip(&url, 200))));
        }
        self.tab.update(|state| state.leaving = false);
        self.await_load(how).await?;
        let state = self.tab.state();
        let request = state.requests.get(&state.top().document).filter(|request| request.summary.status.is_none());
        if let Some(error) =
            request.and_then(|request| request.summary.error.clone()).filter(|_| state.top().unreachable)
        {
            return Err(failed(error));
        }
        drop(state);
        Ok(self.arrival())
    }

    async fn await_load(&self, how: Goto) -> Result<()> {
        if self.tab.comes_true(self.deadline, |state| state.has_reached(Stage::Loaded)).await? && !how.settle.is_zero()
        {
            self.given(how.settle).await_network_idle(NETWORK_QUIET).await?;
        }
        Ok(())
    }

    fn arrival(&self) -> Arrival {
        let state = self.tab.state();
        Arrival {
            loaded: state.has_reached(Stage::Loaded),
            url: self.space.secrets.mask(state.top().url.clone()),
            status: state.status(),
            download: state.effects.download.clone(),
            dialog: self.tab.dialog_in(&state),
        }
    }
}
