//! Going to pages, in this tab or a new one.

use std::sync::Arc;

use super::Page;
use super::tabs::{TabInfo, describe};
use crate::page::navigate::{self, BLANK, NAVIGATION_TIMEOUT};
use crate::page::urls::resolve;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::text::clip;
use crate::{Arrival, Goto, Result, UrlMatch};

impl Page {
    /// Navigates, in a new tab if the space has none.
    pub async fn goto(&self, url: &str, how: Goto) -> Result<Arrival> {
        self.in_space(|space| async move {
            let Some(tab) = self.find_tab(&space)? else { return Ok(self.open(space, url, how).await?.1) };
            let url = resolve(url, &tab.url())?;
            navigate::goto(&self.begin(space, tab, NAVIGATION_TIMEOUT).await?, url, how).await
        })
        .await
    }

    /// Goes back (-1) or forward (1) in the tab's history.
    pub async fn go_through_history(&self, steps: i64) -> Result<Arrival> {
        self.run(NAVIGATION_TIMEOUT, |op| async move { navigate::go_through_history(&op, steps).await }).await
    }

    /// A page that answered a form is fetched anew; the form is not posted again.
    pub async fn reload(&self) -> Result<Arrival> {
        self.run(NAVIGATION_TIMEOUT, |op| async move { navigate::reload(&op).await }).await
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
                navigate::goto(&op, resolve(&tab.url(), BLANK)?, how).await?;
            } else if how.wait {
                navigate::await_load(&op, how).await?;
            }
            Ok((describe(&space, &tab).await?, true))
        })
        .await
    }

    /// A failed navigation leaves the space as it was.
    async fn open(&self, space: Arc<Space>, url: &str, how: Goto) -> Result<(Arc<Tab>, Arrival)> {
        let url = resolve(url, &space.current_tab().map(|tab| tab.url()).unwrap_or_default())?;
        let router = self.agent.driver.router(&space).await?;
        let tab = {
            let _opening = space.opening.lock().await;
            space.open_tab(&router).await?
        };
        let op = self.begin(space.clone(), tab.clone(), NAVIGATION_TIMEOUT).await?;
        let arrival = if url.as_str() == BLANK { Ok(Arrival::of(&tab)) } else { navigate::goto(&op, url, how).await };
        match arrival {
            Ok(arrival) => {
                space.make_current(&tab);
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
