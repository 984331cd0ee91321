//! Brings tabs back after a restart, a crash or a stuck script. Pages are fetched anew, so no form is posted again.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Navigate, TerminateExecution};
use futures_util::future::join_all;
use tokio::time::Instant;

use super::Page;
use crate::Result;
use crate::op::Op;
use crate::space::Space;
use crate::tab::Tab;
use crate::tab::frames::Stage;
use crate::tab::state::Cause;

const RELOAD_PATIENCE: Duration = Duration::from_secs(10);

impl Page {
    pub(crate) async fn reopen_tabs(&self, space: &Arc<Space>) -> Result<()> {
        if space.next_dormant().is_none() {
            return Ok(());
        }
        let _opening = space.opening.lock().await;
        let mut reopened = Vec::new();
        while let Some(saved) = space.next_dormant() {
            let browser = self.agent.driver.browser(space).await?;
            if browser.confinement.as_ref().is_some_and(|sites| !sites.admit(&saved.url)) {
                space.pop_dormant();
                self.agent.note("Tabs outside the sites that this profile is confined to were closed.");
                continue;
            }
            let tab = space.open_tab(&browser).await?;
            if saved.active {
                space.make_current(&tab);
            }
            tab.update(|state| (state.title, state.top_mut().url) = (saved.title, saved.url.clone()));
            space.pop_dormant();
            reopened.push(fetch_again(tab, saved.url));
            self.agent.note("The browser had stopped, so this space's pages were reloaded: refs, tab ids and unsaved input are gone.");
        }
        join_all(reopened).await;
        Ok(())
    }
}

/// Starts at once; the future waits for the page.
fn fetch_again(tab: Arc<Tab>, url: String) -> impl Future<Output = ()> {
    let deadline = Instant::now() + RELOAD_PATIENCE;
    let before = tab.update(|state| {
        state.stir(Cause::Navigation);
        state.top().arrivals
    });
    let navigating = tab.send(&Navigate { url }).until(deadline);
    async move {
        if navigating.await.is_ok_and(|reply| reply.error_text.is_none()) {
            let _ = tab
                .comes_true(deadline, |state| state.top().arrivals > before && state.has_reached(Stage::Loaded))
                .await;
        }
    }
}

impl Op {
    /// Mends the tab if the last call found it broken. True if that took time.
    pub(super) async fn recover(&self) -> Result<bool> {
        let (crashed, maybe_stuck) = {
            let state = self.tab.state();
            (state.crashed, state.maybe_stuck && state.top().navigation.is_none())
        };
        let is_behind_dialog = || self.tab.dialog().or_else(|| self.tab.dialog_of_kin()).is_some();
        if crashed {
            self.tab.update(|state| state.crashed = false);
            fetch_again(self.tab.clone(), self.tab.url()).await;
            self.agent.note("The page had crashed and was reloaded: refs and unsaved input are gone.");
        } else if maybe_stuck && !is_behind_dialog() {
            if self.tab.is_silent().await && !is_behind_dialog() {
                self.ask(&TerminateExecution {}).await?;
                self.agent.note("The page's script was stuck and has been stopped. Reload the page if it misbehaves.");
            }
            self.tab.update(|state| state.maybe_stuck = false);
        }
        Ok(crashed || maybe_stuck)
    }
}
