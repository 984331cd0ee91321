//! A space's list of tabs: opening, adding and removing one, and which is current.

use std::sync::Arc;

use ego_cdp::protocol::BrowserContextId;

use super::Space;
use super::labels::OpenedBy;
use super::router::Router;
use crate::tab::usage::RunId;
use crate::tab::{Tab, TabOwner};
use crate::{Error, Result};

const MAX_TABS: usize = 200;

impl Space {
    pub fn current_tab(&self) -> Option<Arc<Tab>> {
        let state = self.state.lock();
        state.tabs.iter().find(|tab| state.current.as_ref() == Some(&tab.id)).cloned()
    }

    pub fn make_current(&self, tab: &Tab) {
        tab.mark_noticed();
        self.state.lock().current = Some(tab.id.clone());
        self.changed();
    }

    pub fn check_room_for_tab(&self) -> Result<()> {
        if self.state.lock().tabs.len() < MAX_TABS {
            return Ok(());
        }
        Err(Error::Limit(format!("A task space holds at most {MAX_TABS} tabs. Close some with closeTab.")))
    }

    pub fn add_tab(&self, tab: Arc<Tab>) {
        let mut state = self.state.lock();
        if state.closed {
            tokio::spawn(async move { tab.close().await });
            return;
        }
        state.current.get_or_insert_with(|| tab.id.clone());
        if tab.opener.is_none() && state.runs.is_opening_for_agent() {
            state.labels.marks.entry(tab.id.clone()).or_default().opened_by = OpenedBy::Agent;
        }
        state.runs.on_new_tab(&tab);
        state.browser = Arc::downgrade(&tab.browser);
        state.tabs.push(tab);
        drop(state);
        self.changed();
    }

    pub fn remove_tab(&self, gone: &Tab) {
        let mut state = self.state.lock();
        // A tab that was unloaded keeps its place with its runs.
        let Some(at) = state.tabs.iter().position(|tab| tab.id == gone.id) else { return };
        state.tabs.remove(at);
        state.runs.on_closed_tab(gone);
        state.labels.marks.remove(&gone.id);
        if state.current.as_ref() == Some(&gone.id) {
            let opener = state.tabs.iter().find(|tab| gone.opener.as_ref() == Some(&tab.id));
            state.current = opener.or(state.tabs.last()).map(|tab| tab.id.clone());
        }
        drop(state);
        self.changed();
    }

    /// The browser context of an isolated space, once it has had a tab.
    pub fn context(&self) -> Option<BrowserContextId> {
        self.state.lock().context.as_ref().map(|(_, context)| context.clone())
    }

    /// A blank tab. The caller holds [`Self::opening`].
    pub async fn open_tab(self: &Arc<Self>, router: &Arc<Router>) -> Result<Arc<Tab>> {
        self.open_tab_for(None, router).await
    }

    /// The same, for a run that has the tab to itself.
    pub async fn open_tab_for(self: &Arc<Self>, run: Option<RunId>, router: &Arc<Router>) -> Result<Arc<Tab>> {
        let browser = &router.browser;
        self.check_room_for_tab()?;
        self.set_opening_for(run);
        let known = self.state.lock().context.clone().filter(|(owner, _)| Arc::ptr_eq(owner, browser));
        let context = match known {
            Some((_, context)) => Some(context),
            None if self.isolated => {
                let context = browser.create_context().await?;
                self.state.lock().context = Some((browser.clone(), context.clone()));
                Some(context)
            }
            None => None,
        };
        let opened = router.open_tab(self, context).await;
        self.set_opening_for(None);
        opened
    }
}
