//! What an action did, and what it began.

use std::sync::Weak;
use std::time::Duration;

use ego_cdp::protocol::{Done, EnablePage, FrameId};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;

use crate::op::Op;
use crate::space::MASK;
use crate::tab::state::{Cause, TabState};
use crate::text::clip;
use crate::world::{Element, bare_step};
use crate::{Dialog, Error, Result};

const COMMIT_PATIENCE: Duration = Duration::from_secs(20);
/// However short the action's own timeout, a form post gets this long.
const LEAST_COMMIT_PATIENCE: Duration = Duration::from_secs(5);
/// How long the browser may take to act on a navigation, popup or download that the page asked for.
const REQUEST_PATIENCE: Duration = Duration::from_millis(250);
const POPUP_PATIENCE: Duration = Duration::from_secs(2);
const MAX_VALUE_CHARS: usize = 200;

/// What an action hit, and what it began.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// The element that got the input.
    pub target: String,
    /// What the field holds now. A password is masked, and a long text is cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// Where the tab went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The HTTP status or network error of that navigation, when it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The field that the page found invalid, with the browser's words. Its form was not sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid: Option<String>,
    /// A navigation whose server has not answered yet. Do not repeat the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_tab: Option<NewTab>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    /// The name of a download that began. `waitForDownload` gives the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
    /// The page asked for a file. `uploadFile` on the same target gives it one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub file_chooser: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub tab_closed: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewTab {
    pub target_id: String,
    pub url: String,
}

impl Receipt {
    pub(crate) fn on(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }

    pub(crate) fn with_value(self, value: &str, secret: bool) -> Self {
        Self { value: Some(if secret { MASK.into() } else { clip(value, MAX_VALUE_CHARS) }), ..self }
    }
}

/// True for the errors of a call that our own input cut short.
pub(crate) fn is_interruption(error: &Error) -> bool {
    matches!(error, Error::DialogOpen(_) | Error::DocumentGone | Error::TabClosed)
}

impl Op {
    /// Runs an action: alone on its tab, on a document that is ready, and until what it began has committed.
    pub async fn act(&self, cause: Cause, action: impl Future<Output = Result<Receipt>>) -> Result<Receipt> {
        let _turn = self.tab.input.lock().await;
        self.await_document().await?;
        match self.watch_effects(cause, action).await {
            Err(error) => Err(self.with_nearest(error, cause == Cause::Text).await),
            receipt => receipt,
        }
    }

    pub async fn watch_effects(&self, cause: Cause, action: impl Future<Output = Result<Receipt>>) -> Result<Receipt> {
        let _hands_off = LetGo(self);
        self.tab.update(|state| state.stir(cause));
        let receipt = action.await?;
        self.note_target(&receipt.target);
        self.tab.update(|state| state.unsettled.iter_mut().for_each(|stir| stir.ended = Instant::now()));
        match self.await_effects().await {
            Ok(()) | Err(Error::TabClosed) => {
                let receipt = self.complete(receipt);
                // A script seldom prints a receipt, and this one must not go unread.
                if let Some(field) = receipt.invalid.as_ref().filter(|_| cause == Cause::Pointer) {
                    self.agent.note(format!("The form was not sent. {field}"));
                }
                Ok(receipt)
            }
            Err(error) => Err(error),
        }
    }

    /// Marks the moment that input goes out: what the page did while we waited for the target is not its effect.
    pub fn begin_input(&self) {
        self.tab.update(|state| state.stir(state.last_cause));
    }

    /// Awaits something that follows our input. `None` if that input opened a dialog or left the page first.
    pub async fn after_input<T>(&self, follow_up: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        // The browser holds back calls to a page that is navigating.
        let leaving = self.tab.until(|state| state.top().navigation.as_ref()?.loader.as_ref().map(drop));
        let outcome = tokio::select! {
            biased;
            outcome = follow_up => outcome.map(Some),
            left = leaving => left.map(|()| None),
        };
        outcome.or_else(|error| if is_interruption(&error) { Ok(None) } else { Err(error) })
    }

    /// Makes sure that we have every event that the page sent in answer to our input.
    pub async fn flush(&self) -> Result<()> {
        self.after_input::<Done>(self.ask(&EnablePage {})).await.map(drop)
    }

    /// The same, for the process of the element's frame.
    pub async fn flush_from(&self, element: &Element) -> Result<()> {
        self.after_input(self.in_document::<()>(&element.world, bare_step("nextTask"))).await.map(drop)
    }

    async fn await_effects(&self) -> Result<()> {
        let tab = &self.tab;
        let patience = if self.budget_is_given { self.budget.max(LEAST_COMMIT_PATIENCE) } else { COMMIT_PATIENCE };
        let asked = |state: &TabState| -> Vec<FrameId> {
            let asked = state
                .frames
                .iter()
                .filter(|(_, frame)| frame.navigation.as_ref().is_some_and(|pending| pending.loader.is_none()));
            asked.map(|(id, _)| id.clone()).collect()
        };
        if !asked(&tab.state()).is_empty() {
            // A form is submitted in a task of its own.
            self.after_input(async { self.in_document::<()>(&self.main_world().await?, bare_step("nextTask")).await })
                .await?;
            if !tab.comes_true(Instant::now() + REQUEST_PATIENCE, |state| asked(state).is_empty()).await?
                && tab.dialog().is_none()
            {
                tab.update(|state| {
                    asked(state)
                        .iter()
                        .for_each(|id| state.frames.get_mut(id).into_iter().for_each(|frame| frame.navigation = None))
                });
            }
        }
        let committed = |state: &TabState| {
            let is_done = |id: &FrameId| state.frames.get(id).is_none_or(|frame| frame.navigation.is_none());
            is_done(&state.main) && state.effects.navigating.iter().all(is_done)
        };
        tab.comes_true(Instant::now() + patience, committed).await?;
        tab.comes_true(Instant::now() + POPUP_PATIENCE, |state| {
            !state.effects.popup_promised || !state.effects.popups.is_empty()
        })
        .await?;
        let popup = tab.state().effects.popups.last().and_then(Weak::upgrade);
        if let Some(popup) = popup.filter(|_| tab.state().effects.popup_has_url) {
            let arrived = |state: &TabState| {
                state.top().url != "about:blank" && state.top().arrivals > 0 || state.effects.download.is_some()
            };
            let _ = popup.comes_true(Instant::now() + POPUP_PATIENCE, arrived).await;
        }
        tab.comes_true(Instant::now() + POPUP_PATIENCE, |state| !state.effects.closing).await?;
        let downloading = |state: &TabState| !state.effects.download_promised || state.effects.download.is_some();
        tab.comes_true(Instant::now() + POPUP_PATIENCE, downloading).await.map(drop)
    }

    fn complete(&self, receipt: Receipt) -> Receipt {
        let dialog = self.tab.dialog();
        let popup = self.tab.state().effects.popups.last().and_then(Weak::upgrade).filter(|popup| !popup.state().ended);
        let mask = |url: String| self.space.secrets.mask(url);
        let clean = |text: String| self.space.secrets.clean(text);
        let new_tab = popup
            .filter(|popup| popup.state().effects.download.is_none())
            .map(|popup| NewTab { target_id: popup.id.0.clone(), url: mask(popup.url()) });
        let state = self.tab.state();
        let (top, effects) = (state.top(), &state.effects);
        let moved = top.arrivals != effects.arrivals_before;
        let request = state.requests.get(&top.document).filter(|_| moved).map(|request| &request.summary);
        Receipt {
            target: clean(receipt.target),
            value: receipt.value.map(mask),
            url: moved.then(|| mask(top.url.clone())),
            failure: request.and_then(|request| {
                let status = request.status.filter(|status| *status >= 400).map(|status| format!("HTTP {status}"));
                status.or(request.error.clone().filter(|_| top.unreachable))
            }),
            loading: top.navigation.clone().filter(|_| dialog.is_none()).map(|pending| mask(pending.url)),
            invalid: effects.invalid.as_deref().map(|field| clean(clip(field, MAX_VALUE_CHARS))),
            new_tab,
            dialog,
            download: effects.download.clone().map(clean),
            file_chooser: effects.file_chooser.is_some(),
            tab_closed: state.ended,
            ..receipt
        }
    }
}

/// However an action ends, cancelled too, it leaves nothing held down.
struct LetGo<'a>(&'a Op);

impl Drop for LetGo<'_> {
    fn drop(&mut self) {
        self.0.tab.release_held_input();
    }
}
