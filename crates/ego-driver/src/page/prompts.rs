//! Tells the agent of the browser's own prompts, and keeps input from going where one would swallow it.

use std::time::Duration;

use ego_cdp::protocol::DispatchKeyEvent;
use tokio::time::Instant;
use url::Url;

use super::Op;
use super::injected::call_main;
use super::injected::functions::document::TakeProbe;
use crate::tab::network::Request;
use crate::tab::prompts::Prompt;
use crate::tab::state::TabState;
use crate::text::escape_page_text;
use crate::{Dialog, Error, Result};

/// No prompt is open this soon after its request began.
const LEAST_PROMPT_DELAY: Duration = Duration::from_millis(20);
/// `js/injected/prompts.js` listens for it.
const PROBE_CODE: &str = "F24";

/// The prompts that the agent had not been told of.
pub(crate) struct Reported {
    pub open: Option<Dialog>,
    pub dismissed: Option<Dialog>,
}

/// Notes each new prompt, since a script seldom prints a receipt.
pub(crate) fn report(op: &Op) -> Reported {
    let (open, mut dismissed) = op.tab().update(|state| {
        let prompts = &mut state.prompts;
        let open = prompts.open.as_ref().filter(|_| !prompts.is_reported).map(Prompt::describe);
        prompts.is_reported = true;
        (open, std::mem::take(&mut prompts.dismissed))
    });
    let lines =
        open.iter().map(|prompt| (prompt, "is open")).chain(dismissed.iter().map(|prompt| (prompt, "was dismissed")));
    for (Dialog { kind, message, .. }, fate) in lines {
        op.observer().note(format!("The browser's {kind} prompt {fate}. {}", escape_page_text(message)));
    }
    Reported { open, dismissed: dismissed.pop() }
}

/// Fails if a prompt swallows the page's input. It costs nothing unless one may be open.
pub(crate) async fn check_input_arrives(op: &Op) -> Result<()> {
    let Some(prompt) = possible_prompt(&op.tab().state()) else { return Ok(()) };
    if does_input_arrive(op).await? {
        // The person has closed it, or the browser never showed it.
        let is_over = |open: &mut Prompt| matches!(open, Prompt::OpenApp { due, .. } if *due < Instant::now());
        op.tab().update(|state| state.prompts.open.take_if(is_over));
        return Ok(());
    }
    let dialog = prompt.describe();
    op.tab().update(|state| {
        state.prompts.show(prompt);
        state.prompts.is_reported = true;
    });
    Err(Error::DialogOpen(dialog))
}

/// Learns of a prompt that nothing has announced, so that it can be answered.
pub(crate) async fn find_hidden(op: &Op) {
    if op.tab().state().prompts.open.is_none() {
        // The check keeps what it finds in the tab's state.
        let _ = check_input_arrives(op).await;
    }
}

/// The prompt that is in the way, if any is. The browser asks for a sign-in only for the page's own origin.
fn possible_prompt(state: &TabState) -> Option<Prompt> {
    if let Some(open) = state.prompts.open.as_ref().filter(|open| **open != Prompt::Passkey) {
        return Some(open.clone());
    }
    let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
    let is_held_up = |request: &&Request| {
        let is_unanswered = request.summary.status.is_none() && request.ended.is_none();
        is_unanswered
            && request.started.elapsed() > LEAST_PROMPT_DELAY
            && state.top().navigation.is_none()
            && origin(&request.summary.url) == origin(&state.top().url)
    };
    state.requests.iter().rfind(is_held_up).map(|request| Prompt::SignIn { request: request.id.clone(), realm: None })
}

/// Releases a key that no keyboard has, and asks our script whether that came.
pub(super) async fn does_input_arrive(op: &Op) -> Result<bool> {
    let probe = DispatchKeyEvent { r#type: "keyUp", code: PROBE_CODE.into(), ..DispatchKeyEvent::default() };
    // The first try fails too where `document.open()` has removed our listener.
    for _ in 0..2 {
        op.retry(|| op.call(&probe)).await?;
        if call_main(op, &TakeProbe {}).await? {
            return Ok(true);
        }
    }
    Ok(false)
}
