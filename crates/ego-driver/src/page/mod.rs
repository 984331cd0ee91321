//! The operations on a space's tabs. Each enters through [`Page::in_space`], which holds the control gate.

mod evaluate;
pub(crate) mod fetch;
pub(crate) mod navigate;
pub(crate) mod observe;
mod raw;
mod recover;
mod rounds;
pub(crate) mod screenshot;
mod table;
pub(crate) mod tabs;
pub(crate) mod waits;

use std::sync::Arc;
use std::time::Duration;

use crate::op::Op;
use crate::space::Space;
use crate::tab::Tab;
use crate::{Agent, Error, Result};

pub(crate) const ACTION_TIMEOUT: Duration = Duration::from_secs(5);
const READ_TIMEOUT: Duration = Duration::from_secs(20);

/// Which tab a [`Page`] works on, and how patiently.
#[derive(Clone, Debug, Default)]
pub struct PageOptions {
    /// The id of a tab. Without it, the space's current tab at the time of each call.
    pub tab: Option<String>,
    /// Replaces each operation's default time limit.
    pub timeout: Option<Duration>,
}

/// A tab of the agent's chosen space, and the operations on it.
#[derive(Clone)]
pub struct Page {
    pub(crate) agent: Agent,
    options: PageOptions,
    label: Option<String>,
}

impl Page {
    pub(crate) fn new(agent: Agent, options: PageOptions) -> Self {
        Self { agent, options, label: None }
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The same page, on another tab of the space.
    pub fn on_tab(&self, id: impl Into<String>) -> Self {
        Self { options: PageOptions { tab: Some(id.into()), ..self.options.clone() }, ..self.clone() }
    }

    /// The same page, with another time limit.
    pub fn timeout(&self, limit: Duration) -> Self {
        Self { options: PageOptions { timeout: Some(limit), ..self.options.clone() }, ..self.clone() }
    }

    /// The same page, with a caption for a person who watches its actions.
    pub fn labelled(self, label: Option<String>) -> Self {
        Self { label, ..self }
    }

    /// The caption from [`Self::labelled`].
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Runs work on the chosen space, if and while the agent holds it.
    async fn in_space<T, F: Future<Output = Result<T>>>(&self, work: impl FnOnce(Arc<Space>) -> F) -> Result<T> {
        let space = self.agent.space_for_pages()?;
        // Boxed, since these futures are large and each caller would otherwise hold one inline.
        space
            .as_agent(Box::pin(async {
                self.agent.raise_fence(&space).await;
                self.reopen_tabs(&space).await?;
                work(space.clone()).await
            }))
            .await
            .map_err(|error| error.cleaned(&space.secrets))
    }

    /// Runs work on the tab, with `default` as its time limit unless the caller gave one.
    pub(crate) async fn run<T, F: Future<Output = Result<T>>>(
        &self,
        default: Duration,
        work: impl FnOnce(Op) -> F,
    ) -> Result<T> {
        self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            self.agent.check_fence(&space, |fence| fence.check_tab(&tab))?;
            work(self.begin(space, tab, default).await?).await
        })
        .await
    }

    fn find_tab(&self, space: &Space) -> Result<Option<Arc<Tab>>> {
        let Some(id) = &self.options.tab else { return Ok(space.current_tab()) };
        let tab = space
            .tabs()
            .into_iter()
            .find(|tab| tab.id.0 == *id)
            .ok_or_else(|| Error::TabNotFound(crate::text::clip(id, 60)))?;
        tab.mark_noticed();
        Ok(Some(tab))
    }

    async fn begin(&self, space: Arc<Space>, tab: Arc<Tab>, default: Duration) -> Result<Op> {
        tab.browser.cdp.session(&tab.id).await?;
        let op = Op::new(self.agent.clone(), space, tab, self.options.timeout, default);
        Ok(if op.recover().await? { op.given(op.budget) } else { op })
    }
}
