//! A tab's popups and opener. Those of its own site share its process, so a dialog in one blocks them all.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Evaluate, TargetId};
use tokio::time::{Instant, sleep};

use super::{Dialog, Tab};
use crate::Result;

const STUCK_PATIENCE: Duration = Duration::from_secs(1);
const LOOK_EVERY: Duration = Duration::from_millis(200);

impl Tab {
    /// Waits for a dialog that keeps the page from answering, or until the tab is no more.
    pub async fn blocking_dialog(&self) -> Result<Dialog> {
        let of_kin = async {
            loop {
                sleep(LOOK_EVERY).await;
                if let Some(dialog) = self.blocked_by_kin().await {
                    return dialog;
                }
            }
        };
        tokio::select! {
            biased;
            own = self.until(|state| self.dialog_in(state)) => own,
            dialog = of_kin => Ok(dialog),
        }
    }

    /// The dialog of another tab, if it blocks this one. The browser does not tell who shares a process, so we try.
    pub async fn blocked_by_kin(&self) -> Option<Dialog> {
        self.dialog_of_kin()?;
        // A navigation holds calls back too.
        let is_blocked = self.is_silent().await && self.state().top().navigation.is_none();
        self.dialog_of_kin().filter(|_| is_blocked)
    }

    /// Whether the page leaves even the simplest call unanswered.
    pub async fn is_silent(&self) -> bool {
        let probe = self.send(&Evaluate { expression: "0".into(), ..Evaluate::default() });
        matches!(probe.until(Instant::now() + STUCK_PATIENCE).await, Err(ego_cdp::Error::Deadline { .. }))
    }

    /// A dialog in another tab that descends from the same first opener.
    pub fn dialog_of_kin(&self) -> Option<Dialog> {
        let tabs = self.space()?.tabs();
        let ancestor = self.first_opener(&tabs);
        let mut kin = tabs.iter().filter(|tab| tab.id != self.id && tab.first_opener(&tabs) == ancestor);
        kin.find_map(|tab| Some(Dialog { tab: Some(tab.id.0.clone()), ..tab.dialog()? }))
    }

    fn first_opener<'a>(&'a self, tabs: &'a [Arc<Tab>]) -> &'a TargetId {
        let Some(opener) = &self.opener else { return &self.id };
        tabs.iter().find(|tab| tab.id == *opener).map_or(opener, |tab| tab.first_opener(tabs))
    }
}
