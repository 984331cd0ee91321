//! Listing, choosing and closing the tabs of a space.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::Page;
use super::mask::Verbatim;
use crate::page::{ACTION_TIMEOUT, settle};
use crate::space::Space;
use crate::tab::{Tab, TabOwner, refresh_titles};
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub target_id: String,
    pub title: String,
    pub url: String,
    /// Whether it is the run's current tab.
    pub active: bool,
    pub index: usize,
}

impl TabInfo {
    /// One of the browser's own pages, or a blank one.
    pub fn is_internal(&self) -> bool {
        ["about:", "chrome", "devtools:", "edge:", "brave:"].iter().any(|scheme| self.url.starts_with(scheme))
    }
}

impl Page {
    /// The space's tabs, its popups included, in the order of their opening.
    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        self.in_space(|space| async move {
            space.tabs().iter().for_each(|tab| tab.mark_noticed());
            self.list(&space).await
        })
        .await
    }

    /// This page's tab. `None` in a space that has none.
    pub async fn tab(&self) -> Result<Option<TabInfo>> {
        self.in_space(|space| async move {
            let Some(tab) = self.find_tab(&space)? else { return Ok(None) };
            self.describe(&space, &tab).await.map(Some)
        })
        .await
    }

    /// Makes this page's tab the current one.
    pub async fn make_current(&self) -> Result<TabInfo> {
        self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            space.make_current_for(self.agent.run_id, &tab);
            tab.update(|state| state.needs_view = true);
            self.describe(&space, &tab).await
        })
        .await
    }

    /// Closes this page's tab, and gives its id.
    pub async fn close(&self) -> Result<String> {
        let closed = self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            self.await_tab(&space, &tab, ACTION_TIMEOUT).await?;
            let _ = settle::await_writes(&self.op(space.clone(), tab.clone(), ACTION_TIMEOUT)).await;
            if tab.close_past_warning().await {
                self.agent.note("The tab that you closed warned of unsaved changes. They may be lost.");
            }
            space.remove_tab(&tab);
            Ok(Verbatim(tab.id.0.clone()))
        });
        Ok(closed.await?.0)
    }

    /// The id of the first frame whose URL holds `part`, for [`Page::evaluate`].
    pub async fn frame_with_url(&self, part: &str) -> Result<Option<String>> {
        let found = self.run(ACTION_TIMEOUT, |op| async move {
            settle::await_requests(&op).await?;
            let state = op.tab().state();
            let mut frames = state.frames.outside_in(&state.main).into_iter().skip(1);
            Ok(Verbatim(frames.find(|id| state.frames.get(id).is_some_and(|frame| frame.url.contains(part)))))
        });
        Ok(found.await?.0.map(|id| id.0))
    }

    async fn list(&self, space: &Space) -> Result<Vec<TabInfo>> {
        refresh_titles(&space.tabs()).await?;
        Ok(list_as_last_seen(space, space.current_tab_of(self.agent.run_id)))
    }

    pub(super) async fn describe(&self, space: &Space, tab: &Tab) -> Result<TabInfo> {
        self.list(space).await?.into_iter().find(|info| info.target_id == tab.id.0).ok_or(Error::TabClosed)
    }
}

/// The tabs, without asking the browser for their titles.
pub(crate) fn list_as_last_seen(space: &Space, current: Option<Arc<Tab>>) -> Vec<TabInfo> {
    let info = |(index, tab): (usize, &Arc<Tab>)| {
        let title = tab.state().title.clone();
        TabInfo {
            target_id: tab.id.0.clone(),
            title,
            url: tab.url(),
            active: current.as_ref().is_some_and(|current| current.id == tab.id),
            index,
        }
    };
    space.tabs().iter().enumerate().map(info).collect()
}
