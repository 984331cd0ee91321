//! Answers a JavaScript dialog, or one of the browser's own prompts.

use ego_cdp::protocol::{HandleDialog, StopLoading};
use futures_util::future::{join_all, try_join_all};
use tokio::time::Instant;
use url::Url;

use super::receipt::Receipt;
use super::{input, lifecycle};
use crate::page::injected::World;
use crate::page::injected::functions::document::DeclinePasskey;
use crate::page::navigate::{self, BLANK, Goto, NAVIGATION_TIMEOUT};
use crate::page::{Op, prompts};
use crate::tab::prompts::{Prompt, UNAUTHORIZED};
use crate::tab::sign_in::SignIn;
use crate::tab::state::ActionKind;
use crate::text::clip;
use crate::{Error, Result};

pub(crate) async fn run(op: &Op, accept: bool, text: Option<String>) -> Result<Receipt> {
    let tab = op.tab();
    if !tab.may_be_behind_dialog() {
        prompts::find_hidden(op).await;
    }
    let opened = tab.until(|state| match tab.browser.cdp.dialog(state.session.as_ref()?) {
        Some(dialog) => Some(Ok(dialog)),
        None => state.prompts.open.clone().map(Err),
    });
    let dialog = match tokio::time::timeout_at(op.deadline(), opened).await.map_err(|_| Error::NoDialog)?? {
        Ok(dialog) => dialog,
        Err(prompt) if accept => return Err(Error::InvalidArgument(prompt.describe().message)),
        Err(prompt) => return decline(&op.with_new_timeout(NAVIGATION_TIMEOUT), prompt).await,
    };
    let answer = async {
        tab.send(&HandleDialog { accept, prompt_text: Some(text.unwrap_or(dialog.default_prompt)) }).await?;
        if dialog.r#type == "beforeunload" && !accept {
            tab.update(|state| state.top_mut().navigation = None);
        }
        input::flush(op).await?;
        Ok(Receipt::on(format!("{} {:?}", dialog.r#type, clip(&dialog.message, 60))))
    };
    lifecycle::watch_effects(op, ActionKind::Pointer, answer).await
}

async fn decline(op: &Op, prompt: Prompt) -> Result<Receipt> {
    op.tab().update(|state| state.prompts.open = None);
    let answer = async {
        match &prompt {
            Prompt::Passkey => decline_passkey(op).await,
            // The prompt goes with the request that it holds up.
            Prompt::SignIn { .. } => _ = op.call(&StopLoading {}).await?,
            Prompt::Certificate { .. } => {
                op.call(&StopLoading {}).await?;
                if !prompts::does_input_arrive(op).await? {
                    leave_and_return(op).await?;
                }
            }
            Prompt::OpenApp { due, .. } => {
                let has_opened = || async { Ok(!prompts::does_input_arrive(op).await?) };
                if op.capped_at(due.saturating_duration_since(Instant::now())).eventually(has_opened).await? {
                    leave_and_return(op).await?;
                }
            }
        }
        Ok(Receipt::on(format!("{} prompt", prompt.describe().kind)))
    };
    lifecycle::watch_effects(op, ActionKind::Pointer, answer).await
}

/// Only a visit to another site closes some prompts.
async fn leave_and_return(op: &Op) -> Result<()> {
    let was_blank = op.tab().url() == BLANK;
    navigate::goto(op, Url::parse(BLANK).expect("it is a URL"), Goto::default()).await?;
    if was_blank { Ok(()) } else { navigate::go_through_history(op, -1).await.map(drop) }
}

/// A frame that holds no request does nothing.
async fn decline_passkey(op: &Op) {
    let decline_in = |frame| async move { World::of(op, &frame).await?.call(op, &DeclinePasskey {}).await };
    join_all(op.tab().all_frames().into_iter().map(decline_in)).await;
}

/// Answers an HTTP sign-in. A page that asked for one is loaded again; a page's own request must be repeated.
pub(crate) async fn sign_in(op: &Op, username: &str, password: &str) -> Result<Receipt> {
    op.observer().on_typing(password, true);
    prompts::find_hidden(op).await;
    let tab = op.tab();
    let (url, is_page) = {
        let state = tab.state();
        let Some(Prompt::SignIn { request, .. }) = &state.prompts.open else { return Err(Error::NoDialog) };
        let url = state.requests.get(&request.0).and_then(|request| Url::parse(&request.summary.url).ok());
        (url.ok_or(Error::NoDialog)?, request.0 == state.top().document)
    };
    let receipt = Receipt::on("sign-in prompt");
    op.call(&StopLoading {}).await?;
    tab.update(|state| {
        state.prompts.open = None;
        state.sign_in = Some(SignIn::new(&url, username.into(), password.into()));
    });
    try_join_all(tab.sessions().iter().map(|session| op.reply(tab.intercept_requests(session)))).await?;
    if !is_page {
        op.observer().note("The request that asked for the sign-in has ended. Repeat what made it.".into());
        return Ok(receipt);
    }
    let arrival = navigate::goto(op, url, Goto::default()).await;
    tab.end_sign_in();
    match arrival? {
        arrival if arrival.status == Some(UNAUTHORIZED) => {
            Err(Error::NotApplied { element: "The server".into(), outcome: "refused that name and password.".into() })
        }
        arrival => Ok(Receipt { url: Some(arrival.url), download: arrival.download, ..receipt }),
    }
}
