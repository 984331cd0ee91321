//! Tells the agent of the browser's own prompts, and keeps input from going where one would swallow it.

use std::time::Duration;

use tokio::time::Instant;

use super::Op;
use super::injected::functions::document::ListenForProbe;
use super::injected::{Element, World};
use super::locate::nodes::frame_in;
use super::urls::site;
use crate::tab::frames::Frame;
use crate::tab::network::Request;
use crate::tab::prompts::{Prompt, probe};
use crate::tab::state::TabState;
use crate::text::escape_page_text;
use crate::{Dialog, Error, Result};

/// No prompt is open this soon after its request began.
const LEAST_PROMPT_DELAY: Duration = Duration::from_millis(20);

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
        let is_over = |open: &mut Prompt| match open {
            Prompt::OpenApp { due, .. } => *due < Instant::now(),
            Prompt::Certificate { .. } => true,
            _ => false,
        };
        op.tab().update(|state| (state.prompts.open.take_if(is_over), state.prompts.suspected.take()));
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

/// The prompt that is in the way, if any is. The browser asks for a sign-in only for a frame or the page's own site.
fn possible_prompt(state: &TabState) -> Option<Prompt> {
    if let Some(open) = state.prompts.open.as_ref().filter(|open| **open != Prompt::Passkey) {
        return Some(open.clone());
    }
    let is_held_up = |request: &&Request| {
        let is_unanswered = request.summary.status.is_none() && request.ended.is_none();
        is_unanswered && request.started.elapsed() > LEAST_PROMPT_DELAY
    };
    let (requests, own_site) = (&state.requests, site(&state.top().url));
    let held_up = || requests.iter().rev().filter(is_held_up);
    let may_sign_in = |request: &&Request| {
        let is_asked_for = request.summary.resource == "document" || site(&request.summary.url) == own_site;
        is_asked_for && !requests.is_connecting(request)
    };
    let sign_in = held_up().find(may_sign_in).map(|it| Prompt::SignIn { request: it.id.clone(), realm: None });
    let certificate =
        held_up().find(|it| requests.is_connecting(it)).map(|it| Prompt::Certificate { request: it.id.clone() });
    sign_in.or(certificate).or(state.prompts.suspected.clone()).filter(|_| state.top().navigation.is_none())
}

/// Sends a key that no keyboard has, and sees whether our script hears it. True also where no script could.
pub(super) async fn does_input_arrive(op: &Op) -> Result<bool> {
    let (probe, heard) = (probe(), || op.tab().state().prompts.probes_heard);
    // The first try fails too where `document.open()` has removed our listener.
    for _ in 0..2 {
        let before = heard();
        op.retry(|| op.call(&probe)).await?;
        if heard() > before || !op.retry(|| listen_at_focus(op)).await? || heard() > before {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether our script can hear a key in the frame that has the focus. Its answer comes after its news of any key.
async fn listen_at_focus(op: &Op) -> Result<bool> {
    let mut world = World::main(op).await?;
    loop {
        let (can_hear, inner) = world.call(op, &ListenForProbe {}).await?;
        let Some(handle) = inner else { return Ok(can_hear) };
        let owner = Element { world, handle, label: String::new() };
        let Some(frame) = frame_in(op, &owner).await? else { return Ok(false) };
        // A frame with a session of its own answers no call while it navigates.
        let is_silent = |it: &Frame| it.navigation.is_some() && it.session != *owner.world.session();
        if op.tab().state().frames.get(&frame).is_none_or(is_silent) {
            return Ok(false);
        }
        world = World::of(op, &frame).await?;
    }
}
