//! The dialogs that block a tab. Its popups and its opener share its process when they are on the same site, so a
//! dialog in one of these related tabs blocks them all.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Evaluate, TargetId};
use tokio::time::{Instant, sleep};

use super::Tab;
use crate::{Dialog, Error, Result};

const STUCK_TIMEOUT: Duration = Duration::from_secs(1);
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

impl Tab {
    /// Fails if the tab has a dialog open.
    pub fn check_no_dialog(&self) -> Result<()> {
        self.dialog().map_or(Ok(()), |dialog| Err(Error::DialogOpen(dialog)))
    }

    /// Whether this tab, or one that may share its process, has a dialog open.
    pub fn may_be_behind_dialog(&self) -> bool {
        self.dialog().or_else(|| self.dialog_of_related_tab()).is_some()
    }

    /// Waits for a dialog that keeps the page from answering, or until the tab is no more.
    pub async fn blocking_dialog(&self) -> Result<Dialog> {
        let of_related_tab = async {
            loop {
                sleep(CHECK_INTERVAL).await;
                if let Some(dialog) = self.blocked_by_related_tab().await {
                    return dialog;
                }
            }
        };
        tokio::select! {
            biased;
            own = self.until(|state| self.dialog_in(state)) => own,
            dialog = of_related_tab => Ok(dialog),
        }
    }

    /// The dialog of another tab, if it blocks this one. The browser does not tell who shares a process, so we try.
    pub async fn blocked_by_related_tab(&self) -> Option<Dialog> {
        self.dialog_of_related_tab()?;
        // A navigation holds calls back too.
        let is_blocked = self.is_unresponsive().await && self.state().top().navigation.is_none();
        self.dialog_of_related_tab().filter(|_| is_blocked)
    }

    /// Whether the page leaves even the simplest call unanswered.
    pub async fn is_unresponsive(&self) -> bool {
        let probe = self.send(&Evaluate { expression: "0".into(), ..Evaluate::default() });
        matches!(probe.until(Instant::now() + STUCK_TIMEOUT).await, Err(ego_cdp::Error::Deadline { .. }))
    }

    fn dialog_of_related_tab(&self) -> Option<Dialog> {
        self.related_tabs().iter().find_map(|tab| Some(Dialog { tab: Some(tab.id.0.clone()), ..tab.dialog()? }))
    }

    /// The other tabs that descend from the same first opener.
    pub fn related_tabs(&self) -> Vec<Arc<Tab>> {
        let tabs = self.owner().map(|owner| owner.tabs()).unwrap_or_default();
        let ancestor = self.first_opener(&tabs);
        tabs.iter().filter(|tab| tab.id != self.id && tab.first_opener(&tabs) == ancestor).cloned().collect()
    }

    fn first_opener<'a>(&'a self, tabs: &'a [Arc<Tab>]) -> &'a TargetId {
        let Some(opener) = &self.opener else { return &self.id };
        tabs.iter().find(|tab| tab.id == *opener).map_or(opener, |tab| tab.first_opener(tabs))
    }
}
