//! Going to pages, in this tab or a new one.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Page;
use super::access::Access;
use super::tabs::TabInfo;
use crate::page::navigate::{self, BLANK, NAVIGATION_TIMEOUT};
use crate::page::urls::resolve;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::text::clip;
use crate::{Arrival, Goto, Result, UrlMatch};

/// The tab that was found or opened for a URL. Calls for that URL that overlap hold it in turn.
type Opening = tokio::sync::Mutex<Option<Arc<Tab>>>;

/// The calls of [`Page::open_or_reuse`] that one run has in flight, by space and URL.
#[derive(Default)]
pub(crate) struct Openings(Mutex<HashMap<(u64, String), Weak<Opening>>>);

impl Openings {
    fn join(&self, space: &Space, url: &str) -> Arc<Opening> {
        let mut all = self.0.lock();
        all.retain(|_, opening| opening.strong_count() > 0);
        let known = all.entry((space.id, url.to_owned())).or_default();
        let opening = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&opening);
        opening
    }
}

impl Page {
    /// Navigates. It opens a tab if the space has none, or if another run is in the current one.
    pub async fn goto(&self, url: &str, how: Goto) -> Result<Arrival> {
        self.goto_from(url, None, how).await
    }

    /// The same, as if by a link on the page at `referrer`.
    pub async fn goto_from(&self, url: &str, referrer: Option<&str>, how: Goto) -> Result<Arrival> {
        let referrer = referrer.map(|referrer| resolve(referrer, BLANK)).transpose()?;
        self.in_space(|space| async move {
            let may_use = |tab: &Arc<Tab>| self.options.tab.is_some() || space.is_free_for(self.agent.run_id, tab);
            let Some(tab) = self.find_tab(&space)?.filter(may_use) else {
                return Ok(self.open(space, url, referrer, how).await?.1);
            };
            let url = resolve(url, &tab.url())?;
            let op = self.begin(Access::Navigate, space, tab.clone(), NAVIGATION_TIMEOUT).await?;
            let document = tab.state().top().document.clone();
            let arrival = navigate::goto_from(&op, url, referrer, how).await?;
            // A URL that is a file, or only another fragment, leaves the page in place.
            if !how.wait || tab.state().top().document != document {
                tab.mark_seen();
            }
            Ok(arrival)
        })
        .await
    }

    /// Goes back (-1) or forward (1) in the tab's history.
    pub async fn go_through_history(&self, steps: i64) -> Result<Arrival> {
        let go = |op| async move { navigate::go_through_history(&op, steps).await };
        self.run_as(Access::Navigate, NAVIGATION_TIMEOUT, go).await
    }

    /// A page that answered a form is fetched anew; the form is not posted again.
    pub async fn reload(&self) -> Result<Arrival> {
        self.reload_with(Goto::default()).await
    }

    /// The same, waiting as `how` says.
    pub async fn reload_with(&self, how: Goto) -> Result<Arrival> {
        self.run_as(Access::Navigate, NAVIGATION_TIMEOUT, |op| async move { navigate::reload(&op, how).await }).await
    }

    /// Opens a tab, which becomes the current one.
    pub async fn new_tab(&self, url: Option<&str>, how: Goto) -> Result<TabInfo> {
        self.in_space(|space| async move {
            let (tab, _) = self.open(space.clone(), url.unwrap_or(BLANK), None, how).await?;
            self.describe(&space, &tab).await
        })
        .await
    }

    /// Turns to a tab that shows the URL and that no other run is in, else opens one. Also tells whether a tab was
    /// reused.
    pub async fn open_or_reuse(&self, url: &str, rule: UrlMatch, how: Goto) -> Result<(TabInfo, bool)> {
        self.in_space(|space| async move {
            let base = space.current_tab_of(self.agent.run_id).map(|tab| tab.url()).unwrap_or_default();
            let (run, opening) = (self.agent.run_id, self.agent.openings.join(&space, url));
            let mut opened = opening.lock().await;
            let mut tabs = space.current_tab_of(run).into_iter().chain(space.tabs());
            let shown = || tabs.find(|tab| rule.holds(&tab.url(), url, &base) && space.is_free_for(run, tab));
            let Some(tab) = opened.clone().or_else(shown) else {
                let (tab, _) = self.open(space.clone(), url, None, how).await?;
                return Ok((self.describe(&space, opened.insert(tab)).await?, false));
            };
            space.make_current_for(run, &tab);
            let op = self.begin(Access::Inspect, space.clone(), tab.clone(), NAVIGATION_TIMEOUT).await?;
            if tab.state().top().unreachable {
                navigate::goto(&op, resolve(&tab.url(), BLANK)?, how).await?;
            } else if how.wait {
                navigate::await_load(&op, how).await?;
            }
            Ok((self.describe(&space, &tab).await?, true))
        })
        .await
    }

    /// A failed navigation leaves the space as it was.
    pub(super) async fn open(
        &self,
        space: Arc<Space>,
        url: &str,
        referrer: Option<url::Url>,
        how: Goto,
    ) -> Result<(Arc<Tab>, Arrival)> {
        let run = self.agent.run_id;
        let url = resolve(url, &space.current_tab_of(run).map(|tab| tab.url()).unwrap_or_default())?;
        let router = self.agent.driver.router(&space).await?;
        let tab = {
            let _opening = space.opening.lock().await;
            space.open_tab_for(Some(run), &router).await?
        };
        let op = self.begin(Access::Navigate, space.clone(), tab.clone(), NAVIGATION_TIMEOUT).await?;
        let arrival = if url.as_str() == BLANK {
            Ok(Arrival::of(&tab))
        } else {
            navigate::goto_from(&op, url, referrer, how).await
        };
        match arrival {
            Ok(arrival) => {
                space.make_current_for(run, &tab);
                if let Some(status) = arrival.status.filter(|status| *status >= 400) {
                    op.observer().note(format!("{} answered HTTP {status}.", clip(&arrival.url, 200)));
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
