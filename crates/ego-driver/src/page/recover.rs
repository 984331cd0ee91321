//! Brings a tab back after a crash or a stuck script. Its page is fetched anew, so no form is posted again.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{Call, Navigate, TerminateExecution};
use tokio::time::Instant;

use super::Op;
use crate::Result;
use crate::tab::Tab;
use crate::tab::frames::Stage;
use crate::tab::state::{ActionKind, TabState};

const RELOAD_TIMEOUT: Duration = Duration::from_secs(10);

/// Repairs the tab if the last call found it broken. True if that took time.
pub(crate) async fn run(op: &Op) -> Result<bool> {
    let tab = op.tab();
    let (crashed, maybe_stuck) = {
        let state = tab.state();
        (state.crashed, state.maybe_stuck && state.top().navigation.is_none())
    };
    if crashed {
        tab.update(|state| state.crashed = false);
        tab.mark_reloaded();
        fetch_again(tab.clone(), tab.url()).await;
        op.observer().note("The page had crashed and was reloaded: refs and unsaved input are gone.".into());
    } else if maybe_stuck && !tab.may_be_behind_dialog() {
        if tab.is_unresponsive().await && !tab.may_be_behind_dialog() {
            op.call(&TerminateExecution {}).await?;
            let line = "The page's script was stuck and has been stopped. Reload the page if it misbehaves.";
            op.observer().note(line.into());
        }
        tab.update(|state| state.maybe_stuck = false);
    }
    Ok(crashed || maybe_stuck)
}

/// The request starts at once, and the future waits for the page.
pub(crate) fn fetch_again(tab: Arc<Tab>, url: String) -> impl Future<Output = ()> {
    let deadline = Instant::now() + RELOAD_TIMEOUT;
    let before = begin_navigation(&tab);
    let navigating = tab.send(&Navigate { url, ..Navigate::default() }).until(deadline);
    async move {
        if navigating.await.is_ok_and(|reply| reply.error_text.is_none()) {
            has_loaded(&tab, before, deadline).await;
        }
    }
}

/// Makes a call that navigates, and tells whether a page has loaded in time.
pub(super) async fn arrive(tab: Arc<Tab>, navigation: &impl Call) -> bool {
    let before = begin_navigation(&tab);
    tab.send(navigation).forget();
    has_loaded(&tab, before, Instant::now() + RELOAD_TIMEOUT).await
}

/// Gives the number of arrivals so far.
fn begin_navigation(tab: &Tab) -> u64 {
    tab.update(|state| {
        state.begin_action(ActionKind::Navigation);
        state.top().arrivals
    })
}

async fn has_loaded(tab: &Tab, arrivals_before: u64, deadline: Instant) -> bool {
    let is_loaded = |state: &TabState| state.top().arrivals > arrivals_before && state.has_reached(Stage::Loaded);
    tab.comes_true(deadline, is_loaded).await.unwrap_or(false)
}
