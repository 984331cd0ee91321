//! Waits, within a cap, for what the last action or navigation set off, so that scripts need no sleeps.

use std::ops::Range;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::injected::functions::document::{AwaitIdle, AwaitStillness, FindBusySign, TwoFrames};
use super::injected::{World, call_main};
use super::urls::site;
use super::{Op, prompts};
use crate::Result;
use crate::tab::frames::Stage;
use crate::tab::network::Request;
use crate::tab::state::{ActionKind, LastAction, TabState};
use crate::text::escape_page_text;

const PARSE_CAP: Duration = Duration::from_secs(5);
/// How long from a document's arrival input waits for its site's scripts, and for those of other sites.
const SCRIPT_CAP: Duration = Duration::from_secs(5);
const OTHER_SITE_SCRIPT_CAP: Duration = Duration::from_secs(1);
/// Until the load event proves it, a script that has come counts as run after this long.
const SCRIPT_START: Duration = Duration::from_millis(100);
pub(super) const REQUEST_CAP: Duration = Duration::from_secs(2);
/// How long from an action a read waits for a result that the page shows to be on its way.
const BUSY_CAP: Duration = Duration::from_secs(5);
const OTHER_SITE_CAP: Duration = Duration::from_millis(100);
const RENDER_CAP: Duration = Duration::from_millis(600);
/// The page counts as drawn after this long without a change.
const STILL: Duration = Duration::from_millis(40);
/// How long a click that has changed nothing yet may take to begin.
const POINTER_LEAD: Duration = Duration::from_millis(250);
/// Long enough for the usual 300 ms debounce of a search field.
const TEXT_LEAD: Duration = Duration::from_millis(360);

/// Waits for a navigation under way to commit, and briefly for the new document's scripts to have run.
pub(crate) async fn await_document(op: &Op) -> Result<()> {
    let tab = op.tab();
    let Some(action) = tab.state().unsettled else { return tab.check_no_dialog() };
    let committed = |state: &TabState| state.top().navigation.as_ref().is_none_or(|pending| pending.loader.is_none());
    if !tab.comes_true(op.deadline(), committed).await? {
        tab.check_no_dialog()?;
        return Err(op.unanswered());
    }
    let action = tab.state().unsettled.unwrap_or(action);
    let cap = (action.began + PARSE_CAP).min(Instant::now() + op.timeout() / 2);
    tab.comes_true(cap, |state| state.top().stage >= Stage::Parsed).await?;
    tab.check_no_dialog()
}

/// Waits for the document, and before its first input, for the scripts that it is still loading. A page that the
/// server has drawn looks ready before they have run, but drops what it is given.
pub(crate) async fn await_scripts(op: &Op) -> Result<()> {
    await_document(op).await?;
    let tab = op.tab();
    let Some(arrived) = tab.state().untouched_since else { return Ok(()) };
    let cap = (arrived + SCRIPT_CAP).min(Instant::now() + op.timeout() / 2);
    let run_at = |state: &TabState| scripts_run_at(state, arrived);
    // A script that runs may ask for more.
    while Instant::now() < cap.min(run_at(&tab.state())) {
        tab.reaches(cap, run_at).await?;
        call_main(op, &AwaitIdle { cap_ms: RENDER_CAP.as_millis() as f64 }).await?;
    }
    tab.update(|state| state.untouched_since.take_if(|since| *since == arrived));
    Ok(())
}

fn scripts_run_at(state: &TabState, arrived: Instant) -> Instant {
    let (top, own_site) = (state.top(), site(&state.top().url));
    let start = if top.stage == Stage::Loaded { Duration::ZERO } else { SCRIPT_START };
    let run_at = |script: &Request| {
        let is_own = script.ended.is_some() || site(&script.summary.url) == own_site;
        let come_at = if is_own { script.busy_until() } else { arrived + OTHER_SITE_SCRIPT_CAP };
        come_at + start
    };
    state.requests.iter().filter(|request| request.is_script_of(&top.document)).map(run_at).fold(arrived, Instant::max)
}

/// Gives a save that the last action began the time to arrive, before we leave or close the page.
pub(crate) async fn await_writes(op: &Op) -> Result<()> {
    super::saving::let_fields_save(op).await?;
    super::actions::fill::changes::report(op);
    let Some(since) = op.tab().state().last_action_began else { return Ok(()) };
    let is_write = |request: &Request| request.summary.method != "GET" && request.summary.status.is_none();
    op.tab().reaches(since + REQUEST_CAP, |state| busy_until(state, since, is_write)).await.map(drop)
}

/// Before a read: waits for the answers, and for a result that is still to come. True if there was any.
pub(crate) async fn await_requests(op: &Op) -> Result<bool> {
    let had_requests = await_answers(op).await?;
    let action = op.tab().state().unsettled;
    Ok(await_pushed_result(op, action).await? || had_requests)
}

/// A server may acknowledge a message, and send its result by a socket or a stream at any time after. Only the page
/// knows that one is due, so this waits while it shows that it is busy. True if it did.
async fn await_pushed_result(op: &Op, action: Option<LastAction>) -> Result<bool> {
    let Some(action) = action.filter(|action| may_push_result(&op.tab().state(), action.began)) else {
        return Ok(false);
    };
    let lasting = op.tab().update(|state| state.lasting_busy_sign.take());
    let mut sign = call_main(op, &FindBusySign {}).await?;
    let is_new = sign.is_some() && sign != lasting;
    if is_new {
        let op = &op.capped_at((action.ended + BUSY_CAP).saturating_duration_since(Instant::now()));
        op.eventually(|| async { Ok(call_main(op, &FindBusySign {}).await?.is_none()) }).await?;
        call_main(op, &TwoFrames {}).await?;
        sign = call_main(op, &FindBusySign {}).await?;
    }
    if let Some(sign) = sign.as_deref().map(escape_page_text) {
        op.observer()
            .note(format!("The page shows that it is still busy: {sign}. waitForElement waits for its result."));
    }
    op.tab().update(|state| state.lasting_busy_sign = sign);
    Ok(is_new)
}

/// Whether the page has asked for something since then, and has an answer or none, but can be sent more.
fn may_push_result(state: &TabState, since: Instant) -> bool {
    let asked = || state.requests.iter().filter(move |request| request.started >= since);
    let has_channel = state.sockets.iter().next().is_some() || state.requests.iter().any(Request::is_open_stream);
    let has_written = asked().any(|request| request.is_write() && request.answered_at().is_some());
    state.sockets.iter().any(|socket| socket.was_asked_since(since)) || (has_channel && has_written)
}

/// Waits for the requests that the last action or navigation set off. True if there were any.
pub(crate) async fn await_answers(op: &Op) -> Result<bool> {
    await_document(op).await?;
    let Some(action) = op.tab().state().unsettled else { return Ok(false) };
    let idle_at = |state: &TabState| page_busy_until(state, action.began);
    if idle_at(&op.tab().state()) <= Instant::now() {
        return Ok(false);
    }
    op.tab().reaches(op.deadline().min(action.ended + REQUEST_CAP), idle_at).await?;
    await_document(op).await.map(|()| true)
}

/// Waits for the answers to what the page has asked since the first of some edits. True if there were any to wait for.
pub(super) async fn await_answers_to(op: &Op, edits: &Range<Instant>) -> Result<bool> {
    let (idle_at, cap) = (|state: &TabState| page_busy_until(state, edits.start), edits.end + REQUEST_CAP);
    let is_busy = Instant::now() < cap.min(idle_at(&op.tab().state()));
    op.tab().reaches(cap, idle_at).await.map(|_| is_busy)
}

/// Waits for requests and rendering, in turn, until neither sets off more of the other.
pub(crate) async fn run(op: &Op) -> Result<()> {
    await_answer(op, false).await
}

/// The same, and also for the animations that change only how the page looks.
pub(crate) async fn for_picture(op: &Op) -> Result<()> {
    await_answer(op, true).await
}

async fn await_answer(op: &Op, is_for_picture: bool) -> Result<()> {
    await_document(op).await?;
    let action = op.tab().state().unsettled;
    if await_rendering(op, is_for_picture).await? {
        let line = "The page is still loading, so this may not be all of it. waitForElement or waitForNetworkIdle wait \
                    longer.";
        op.observer().note(line.into());
    } else {
        await_pushed_result(op, action).await?;
    }
    prompts::report(op);
    Ok(())
}

/// True if the page is still loading at the cap.
pub(super) async fn await_rendering(op: &Op, is_for_picture: bool) -> Result<bool> {
    let mut had_requests = await_answers(op).await?;
    loop {
        let Some(action) = op.tab().state().unsettled else { return Ok(false) };
        let cap = op.deadline().min(action.ended + REQUEST_CAP + RENDER_CAP);
        let may_render = had_requests || action.kind != ActionKind::Navigation;
        if may_render && Instant::now() < cap {
            let _ = timeout_at(cap, await_stillness(op, action, had_requests, is_for_picture)).await;
        }
        had_requests = await_answers(op).await?;
        let is_over = !had_requests || Instant::now() >= action.ended + REQUEST_CAP;
        // A navigation may have taken the action's place meanwhile. Then that is waited for too.
        let mark_settled = |state: &mut TabState| state.unsettled.take_if(|last| last.began == action.began).is_some();
        if (is_over && op.tab().update(mark_settled)) || op.is_overdue() {
            break;
        }
    }
    Ok(had_requests || is_loading(&op.tab().state()))
}

async fn await_stillness(op: &Op, action: LastAction, answered: bool, is_for_picture: bool) -> Result<()> {
    let lead = match action.kind {
        ActionKind::Text => TEXT_LEAD,
        ActionKind::Pointer if !answered => POINTER_LEAD,
        _ => Duration::ZERO,
    };
    let ms = |duration: Duration| duration.as_millis() as f64;
    let limits = AwaitStillness {
        still_ms: ms(STILL),
        lead_ms: ms(lead),
        always_lead: action.kind == ActionKind::Text,
        cap_ms: ms(RENDER_CAP),
        since_action_ms: ms(action.ended.elapsed()),
        action_took_ms: ms(action.ended - action.began),
        answered,
        is_for_picture,
        is_self_contained: is_self_contained(&op.tab().state()),
    };
    World::main(op).await?.call(op, &limits).await
}

fn is_loading(state: &TabState) -> bool {
    let navigated_at = state.last_action_began.filter(|_| state.last_action_kind == ActionKind::Navigation);
    let has_requests =
        navigated_at.is_some_and(|since| busy_until(state, since, Request::shapes_page) > Instant::now());
    !state.has_reached(Stage::Parsed) || has_requests
}

/// When the last of the requests that began `since` ends.
fn busy_until(state: &TabState, since: Instant, counts: impl Fn(&Request) -> bool) -> Instant {
    let begun = state.requests.iter().filter(|request| request.started >= since && counts(request));
    begun.map(Request::busy_until).fold(since, Instant::max)
}

/// When the requests and socket messages that may change the page are answered. After a `goto`, other sites get only a
/// moment: most of what a page asks of them as it loads is adverts and counters.
fn page_busy_until(state: &TabState, since: Instant) -> Instant {
    let own_site = site(&state.top().url).filter(|_| state.last_action_kind == ActionKind::Navigation);
    let is_elsewhere = |url: &str| own_site.is_some() && site(url).is_some_and(|other| Some(other) != own_site);
    let end = |request: &Request| {
        let is_capped = request.ended.is_none() && is_elsewhere(&request.summary.url);
        if is_capped { request.busy_until().min(request.started + OTHER_SITE_CAP) } else { request.busy_until() }
    };
    let requests = state.requests.iter().filter(|request| request.started >= since && request.shapes_page());
    let sockets = state.sockets.iter().filter(|socket| !is_elsewhere(&socket.url));
    requests.map(end).chain(sockets.filter_map(|socket| socket.busy_until(since))).fold(since, Instant::max)
}

/// Whether no frame, socket, worker or open request can send the page anything.
fn is_self_contained(state: &TabState) -> bool {
    !state.frames.has_subframes() && !state.has_channels && state.requests.iter().all(|request| request.ended.is_some())
}
