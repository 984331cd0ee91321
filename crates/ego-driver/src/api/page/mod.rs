//! [`Page`], the public face of the `page` layer.
//!
//! Every operation enters through [`Page::in_space`], which holds the control gate, and leaves through [`mask`].

mod actions;
pub(crate) mod mask;
mod navigation;
mod observer;
mod raw_cdp;
mod reading;
pub(crate) mod tabs;
mod unseen;
mod waits;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use self::mask::Mask;
use self::observer::CallObserver;
use crate::page::navigate::BLANK;
use crate::page::{Op, recover};
use crate::policy::MASK;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::text::clip;
use crate::{Agent, Error, Result};

/// Which tab a [`Page`] works on, and for how long at most.
#[derive(Clone, Debug, Default)]
pub struct PageOptions {
    /// The id of a tab. Without it, the space's current tab at the time of each call.
    pub tab: Option<String>,
    /// Replaces each operation's default timeout.
    pub timeout: Option<Duration>,
}

/// A tab of the agent's chosen space, and the operations on it.
#[derive(Clone)]
pub struct Page {
    agent: Agent,
    options: PageOptions,
}

impl Page {
    pub(crate) fn new(agent: Agent, options: PageOptions) -> Self {
        Self { agent, options }
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The same page, on another tab of the space.
    pub fn on_tab(&self, id: impl Into<String>) -> Self {
        Self { options: PageOptions { tab: Some(id.into()), ..self.options.clone() }, ..self.clone() }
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
            work(space.clone()).await
        }));
        gated.await.masked(&space.secrets)
    }

    /// Runs work on the tab, with `default` as its timeout unless the caller gave one.
    async fn run<T: Mask, F: Future<Output = Result<T>>>(
        &self,
        default: Duration,
        work: impl FnOnce(Op) -> F,
    ) -> Result<T> {
        self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            space.allowed_folders().map_or(Ok(()), |allowed| tab.check_shown_files(&allowed))?;
            work(self.begin(space, tab, default).await?).await
        })
        .await
    }

    fn find_tab(&self, space: &Space) -> Result<Option<Arc<Tab>>> {
        let Some(id) = &self.options.tab else { return Ok(space.current_tab()) };
        let tab =
            space.tabs().into_iter().find(|tab| tab.id.0 == *id).ok_or_else(|| Error::TabNotFound(clip(id, 60)))?;
        tab.mark_noticed();
        Ok(Some(tab))
    }

    /// An operation on a tab that has been repaired, if it needed that.
    async fn begin(&self, space: Arc<Space>, tab: Arc<Tab>, default: Duration) -> Result<Op> {
        tab.browser.cdp.session(&tab.id).await?;
        let op = self.op(space, tab, default);
        Ok(if recover::run(&op).await? { op.with_new_timeout(op.timeout()) } else { op })
    }

    pub(crate) fn op(&self, space: Arc<Space>, tab: Arc<Tab>, default: Duration) -> Op {
        Op::new(tab, Arc::new(CallObserver::new(self.agent.clone(), space)), self.options.timeout, default)
    }

    /// Loads the space's tabs again if its browser has ended.
    pub(crate) async fn reopen_tabs(&self, space: &Arc<Space>) -> Result<()> {
        if space.next_unloaded_tab().is_none() {
            return Ok(());
        }
        let _opening = space.opening.lock().await;
        let mut reopened = Vec::new();
        while let Some(mut saved) = space.next_unloaded_tab() {
            let router = self.agent.driver.router(space).await?;
            if router.browser.allowed_sites.as_ref().is_some_and(|sites| !sites.allow_url(&saved.url)) {
                space.pop_unloaded_tab();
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
            space.pop_unloaded_tab();
            reopened.push(recover::fetch_again(tab, saved.url));
            self.agent.note(
                "The browser had stopped, so this space's pages were reloaded: refs, tab ids and unsaved input are gone.",
            );
        }
        join_all(reopened).await;
        Ok(())
    }
}
