//! What happens around every action: waiting for the document before it, and for what it began after it.

use std::sync::Weak;
use std::time::Duration;

use ego_cdp::protocol::FrameId;
use tokio::time::Instant;

use super::input;
use super::receipt::{MAX_VALUE_CHARS, NewTab, Receipt};
use crate::page::injected::World;
use crate::page::injected::functions::document::NextTask;
use crate::page::locate::nearest;
use crate::page::{Op, prompts, settle};
use crate::tab::Tab;
use crate::tab::state::{ActionKind, TabState};
use crate::text::clip;
use crate::{Error, Result};

const COMMIT_TIMEOUT: Duration = Duration::from_secs(20);
/// However short the action's own timeout, a form post gets this long.
const LEAST_COMMIT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long the browser may take to start a navigation that the page asked for.
const NAVIGATION_START_TIMEOUT: Duration = Duration::from_millis(250);
/// How long a popup, a download or the closing of the tab may take to follow the page's request for it.
const EFFECT_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs an action: alone on its tab, on a document that is ready, and until what it began has committed.
pub(super) async fn perform(
    op: &Op,
    kind: ActionKind,
    action: impl Future<Output = Result<Receipt>>,
) -> Result<Receipt> {
    let _turn = op.tab().input.lock().await;
    settle::await_scripts(op).await?;
    prompts::check_input_arrives(op).await?;
    super::touch::show_whole_viewport(op).await?;
    match watch_effects(op, kind, action).await {
        Err(error) => Err(nearest::add_to(op, error, kind == ActionKind::Text).await),
        Ok(receipt) => {
            receipt.value.iter().for_each(|value| op.tab().update(|state| state.note_entered(value)));
            Ok(receipt)
        }
    }
}

/// Runs an action, and adds what it began to its receipt.
pub(super) async fn watch_effects(
    op: &Op,
    kind: ActionKind,
    action: impl Future<Output = Result<Receipt>>,
) -> Result<Receipt> {
    let _release = ReleaseOnDrop(op.tab());
    op.tab().update(|state| state.begin_action(kind));
    let receipt = action.await?;
    let receipt = Receipt { changed: super::fill::changes::report(op), ..receipt };
    op.observer().on_target(&receipt.target);
    op.observer().debug(format_args!("the input reached {}; waiting for what it began", receipt.target));
    op.tab().update(|state| state.unsettled.iter_mut().for_each(|action| action.ended = Instant::now()));
    match await_effects(op).await {
        Ok(()) | Err(Error::TabClosed) => {}
        Err(error) => return Err(error),
    }
    let (receipt, prompts) = (with_effects(op.tab(), receipt), prompts::report(op));
    let receipt = Receipt { dialog: receipt.dialog.or(prompts.open), dismissed: prompts.dismissed, ..receipt };
    // A script seldom prints a receipt, and this one must not go unread.
    if let Some(field) = receipt.invalid.as_ref().filter(|_| kind == ActionKind::Pointer) {
        op.observer().note(format!("The form was not sent. {}", crate::text::escape_page_text(field)));
    }
    Ok(receipt)
}

async fn await_effects(op: &Op) -> Result<()> {
    await_navigations(op).await?;
    let tab = op.tab();
    let soon = || Instant::now() + EFFECT_TIMEOUT;
    tab.comes_true(soon(), |state| !state.effects.popup_promised || !state.effects.popups.is_empty()).await?;
    let popup = tab.state().effects.popups.last().and_then(Weak::upgrade);
    if let Some(popup) = popup {
        await_popup(tab, &popup).await;
    }
    tab.comes_true(soon(), |state| !state.effects.closing).await?;
    tab.comes_true(soon(), |state| !state.effects.download_promised || state.effects.download.is_some()).await?;
    Ok(())
}

/// Waits a little for a popup to reach the address that its opener gave it.
pub(crate) async fn await_popup(opener: &Tab, popup: &Tab) {
    if opener.state().effects.popup_has_url {
        let has_arrived = |state: &TabState| state.top().url != "about:blank" && state.top().arrivals > 0;
        let _ = popup
            .comes_true(Instant::now() + EFFECT_TIMEOUT, |state| has_arrived(state) || state.effects.download.is_some())
            .await;
    }
}

/// Waits until each navigation that the action asked for has committed, or has been called off.
async fn await_navigations(op: &Op) -> Result<()> {
    let tab = op.tab();
    if !unstarted_navigations(&tab.state()).is_empty() {
        // A form is submitted in a task of its own.
        input::follow_up(op, async { World::main(op).await?.call(op, &NextTask {}).await }).await?;
        let deadline = Instant::now() + NAVIGATION_START_TIMEOUT;
        let all_started = tab.comes_true(deadline, |state| unstarted_navigations(state).is_empty()).await?;
        if !all_started && tab.dialog().is_none() {
            tab.update(forget_unstarted_navigations);
        }
    }
    let committed = |state: &TabState| {
        let is_done = |id: &FrameId| state.frames.get(id).is_none_or(|frame| frame.navigation.is_none());
        is_done(&state.main) && state.effects.navigating.iter().all(is_done)
    };
    let timeout = if op.timeout_is_given() { op.timeout().max(LEAST_COMMIT_TIMEOUT) } else { COMMIT_TIMEOUT };
    tab.comes_true(Instant::now() + timeout, committed).await.map(drop)
}

/// The frames whose page has asked for a navigation that the browser has not started.
fn unstarted_navigations(state: &TabState) -> Vec<FrameId> {
    let navigating = state.frames.iter().filter_map(|(id, frame)| Some((id, frame.navigation.as_ref()?)));
    navigating.filter(|(_, navigation)| navigation.loader.is_none()).map(|(id, _)| id.clone()).collect()
}

fn forget_unstarted_navigations(state: &mut TabState) {
    for id in unstarted_navigations(state) {
        if let Some(frame) = state.frames.get_mut(&id) {
            frame.navigation = None;
        }
    }
}

fn with_effects(tab: &Tab, receipt: Receipt) -> Receipt {
    let dialog = tab.dialog();
    let mut popups: Vec<_> = tab.state().effects.popups.iter().filter_map(Weak::upgrade).collect();
    popups.retain(|popup| !popup.state().ended && popup.state().effects.download.is_none());
    let new_tab = popups.last().map(|popup| NewTab { target_id: popup.id.0.clone(), url: popup.url() });
    let state = tab.state();
    let (top, effects) = (state.top(), &state.effects);
    let moved = top.arrivals != effects.arrivals_before;
    let request = state.requests.get(&top.document).filter(|_| moved).map(|request| &request.summary);
    Receipt {
        url: moved.then(|| top.url.clone()),
        failure: state.certificate_failure().or_else(|| {
            let request = request?;
            let status = request.status.filter(|status| *status >= 400).map(|status| format!("HTTP {status}"));
            status.or(request
                .error
                .as_ref()
                .filter(|_| top.unreachable)
                .map(|error| tab.explain_load_error(&request.url, error)))
        }),
        loading: top.navigation.clone().filter(|_| dialog.is_none()).map(|pending| pending.url),
        invalid: effects.invalid.as_deref().map(|field| clip(field, MAX_VALUE_CHARS)),
        new_tab,
        popups: popups.iter().map(|popup| popup.id.0.clone()).collect(),
        dialog,
        opened: effects.opened_dialog.clone(),
        download: effects.download.clone(),
        file_chooser: effects.file_chooser.is_some(),
        tab_closed: state.ended,
        ..receipt
    }
}

/// However an action ends, even by being cancelled, it leaves no key or button pressed that it did not mean to hold.
struct ReleaseOnDrop<'a>(&'a Tab);

impl Drop for ReleaseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.release_pressed_input();
    }
}
