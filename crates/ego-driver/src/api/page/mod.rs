//! [`Page`], the public face of the `page` layer.
//!
//! Every operation enters through [`Page::in_space`], which holds the control gate, and leaves through [`mask`].

mod access;
mod actions;
mod armed_waits;
pub(crate) mod labels;
pub(crate) mod mask;
mod navigation;
mod observer;
mod raw_cdp;
mod reading;
pub(crate) mod tabs;
mod testing;
mod unseen;
pub(crate) mod waits;
pub(crate) mod writes;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use self::access::Access;
use self::mask::Mask;
pub(crate) use self::navigation::Openings;
use self::observer::CallObserver;
use crate::page::navigate::{BLANK, NAVIGATION_TIMEOUT};
use crate::page::{Op, recover};
use crate::policy::MASK;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::text::clip;
use crate::{Agent, Error, Result};

/// Which tab a [`Page`] works on, and for how long at most.
#[derive(Clone, Debug, Default)]
pub struct PageOptions {
    /// The id of a tab. Without it, the run's current tab at the time of each call.
    pub tab: Option<String>,
    /// Replaces each operation's default timeout.
    pub timeout: Option<Duration>,
}

/// A tab of the agent's chosen space, and the operations on it.
#[derive(Clone)]
pub struct Page {
    agent: Agent,
    options: PageOptions,
    /// Its tab may be named by a label, and each call makes that tab the current one.
    is_handle: bool,
}

impl Page {
    pub(crate) fn new(agent: Agent, options: PageOptions) -> Self {
        Self { agent, options, is_handle: false }
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The same page, on another tab of the space.
    pub fn on_tab(&self, id: impl Into<String>) -> Self {
        Self { options: PageOptions { tab: Some(id.into()), ..self.options.clone() }, is_handle: false, ..self.clone() }
    }

    /// The same page, with another timeout.
    pub fn timeout(&self, limit: Duration) -> Self {
        Self { options: PageOptions { timeout: Some(limit), ..self.options.clone() }, ..self.clone() }
    }

    /// Runs work on the chosen space, if and while the agent holds it. Secrets are masked in whatever comes of it.
    async fn in_space<T: Mask, F: Future<Output = Result<T>>>(&self, work: impl FnOnce(Arc<Space>) -> F) -> Result<T> {
        let space = self.agent.space_for_pages()?;
        // Boxed, since these futures are large and each caller would otherwise hold one inline.
        let gated = space.as_agent(Box::pin(async {
            if let Some(allowed) = self.agent.allowed_folders.get() {
                space.restrict_files(allowed.clone()).await;
            }
            self.reopen_tabs(&space).await?;
            self.watching_writes(&space, Box::pin(work(space.clone()))).await
        }));
        let outcome = gated.await.masked(&space.secrets);
        let warnings = space.current_tab().map(|tab| tab.browser.take_warnings_for(space.id));
        warnings.into_iter().flatten().for_each(|warning| self.agent.note(warning));
        self.agent.set_last_call_failed(outcome.is_err());
        outcome
    }

    /// Runs work that neither reads the page's content nor changes it.
    async fn run<T: Mask, F: Future<Output = Result<T>>>(
        &self,
        default: Duration,
        work: impl FnOnce(Op) -> F,
    ) -> Result<T> {
        self.run_as(Access::Inspect, default, work).await
    }

    fn find_tab(&self, space: &Space) -> Result<Option<Arc<Tab>>> {
        let Some(id) = &self.options.tab else { return Ok(space.stay_in_current_tab(self.agent.run_id)) };
        if self.is_handle {
            return self.turn_to(space, id).map(Some);
        }
        let tab =
            space.tabs().into_iter().find(|tab| tab.id.0 == *id).ok_or_else(|| Error::TabNotFound(clip(id, 60)))?;
        tab.mark_noticed();
        Ok(Some(tab))
    }

    pub(crate) fn op(&self, space: Arc<Space>, tab: Arc<Tab>, default: Duration) -> Op {
        Op::new(tab, Arc::new(CallObserver::new(self.agent.clone(), space)), self.options.timeout, default)
    }

    /// Loads the space's tabs again if they were idle, or their browser has ended.
    pub(crate) async fn reopen_tabs(&self, space: &Arc<Space>) -> Result<()> {
        if space.next_unloaded_tab().is_some() {
            self.open_unloaded_tabs(space).await?;
        }
        for tab in space.tabs().iter().filter(|tab| tab.state().restoring) {
            let _ = tab.until(|state| (!state.restoring).then_some(())).await;
        }
        Ok(())
    }

    async fn open_unloaded_tabs(&self, space: &Arc<Space>) -> Result<()> {
        let _opening = space.opening.lock().await;
        let mut reopened = Vec::new();
        while let Some(mut saved) = space.next_unloaded_tab() {
            let router = self.agent.driver.router(space).await?;
            if router.browser.allowed_sites.as_ref().is_some_and(|sites| !sites.allow_url(&saved.url)) {
                space.pop_unloaded_tab(None);
                self.agent.note("Tabs outside the sites that this profile is confined to were closed.");
                continue;
            }
            if saved.url.contains(MASK) {
                let url = clip(&std::mem::replace(&mut saved.url, BLANK.into()), 200);
                self.agent.note(format!("A tab is blank, since a secret in its address was not saved: {url}"));
            }
            let tab = space.open_tab(&router).await?;
            if saved.active {
                space.make_current(&tab);
            }
            tab.update(|state| (state.title, state.top_mut().url) = (saved.title, saved.url.clone()));
            if !saved.unchanged {
                tab.mark_reloaded();
            }
            space.pop_unloaded_tab(Some(&tab));
            match saved.restore {
                Some(point) => point.restore(self.op(space.clone(), tab, NAVIGATION_TIMEOUT), saved.url),
                None => reopened.push(recover::fetch_again(tab, saved.url)),
            }
            self.agent.note(if saved.idle && !saved.unchanged {
                "This space was idle, so its pages were reloaded: refs and tab ids are new, and what a page held only \
                 in its script is gone."
            } else if saved.idle {
                "This space was idle, so its pages were reloaded: refs and tab ids are new."
            } else {
                "The browser had stopped, so this space's pages were reloaded: refs, tab ids and unsaved input are gone."
            });
        }
        join_all(reopened).await;
        Ok(())
    }
}
