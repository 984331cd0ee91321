//! Waits, within a cap, for what the last action or navigation set off, so that scripts need no sleeps.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::op::Op;
use crate::tab::frames::Stage;
use crate::tab::network::Request;
use crate::tab::state::{Cause, Stir, TabState};
use crate::world::step;
use crate::{Error, Result};

const PARSE_CAP: Duration = Duration::from_secs(5);
const REQUEST_CAP: Duration = Duration::from_secs(2);
const OTHER_SITE_CAP: Duration = Duration::from_millis(100);
const RENDER_CAP_MS: u64 = 600;
/// The page counts as drawn after this long without a change.
const STILL_MS: u64 = 40;
/// How long a click that has changed nothing yet may take to begin.
const POINTER_LEAD_MS: u64 = 250;
/// Long enough for the usual 300 ms debounce of a search field.
const TEXT_LEAD_MS: u64 = 360;

/// When the last of the requests that began `since` ends.
fn busy_until(state: &TabState, since: Instant, counts: impl Fn(&Request) -> bool) -> Instant {
    let begun = state.requests.iter().filter(|request| request.started >= since && counts(request));
    begun.map(Request::busy_until).fold(since, Instant::max)
}

/// The last two labels of the host, which is near enough to tell a site's own servers from others.
fn site(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok()?;
    Some(url.host_str()?.rsplit('.').take(2).collect())
}

/// When the requests that may change the page end. After a `goto`, other sites get only a moment: most of what a page
/// asks of them as it loads is adverts and counters.
fn page_busy_until(state: &TabState, since: Instant) -> Instant {
    let own_site = site(&state.top().url).filter(|_| state.last_cause == Cause::Navigation);
    let end = |request: &Request| match &own_site {
        Some(own) if request.ended.is_none() && site(&request.summary.url).is_some_and(|other| other != *own) => {
            request.busy_until().min(request.started + OTHER_SITE_CAP)
        }
        _ => request.busy_until(),
    };
    state
        .requests
        .iter()
        .filter(|request| request.started >= since && request.shapes_page())
        .map(end)
        .fold(since, Instant::max)
}

/// Whether no frame, socket, worker or open request can speak to the page.
fn is_alone(state: &TabState) -> bool {
    !state.frames.has_subframes() && !state.has_channels && state.requests.iter().all(|request| request.ended.is_some())
}

impl Op {
    /// Waits for a navigation under way to commit, and briefly for the new document's scripts to have run.
    pub async fn await_document(&self) -> Result<()> {
        let Some(stir) = self.tab.state().unsettled else { return self.check_dialog() };
        let committed =
            |state: &TabState| state.top().navigation.as_ref().is_none_or(|pending| pending.loader.is_none());
        if !self.tab.comes_true(self.deadline, committed).await? {
            self.check_dialog()?;
            return Err(self.unanswered());
        }
        let stir = self.tab.state().unsettled.unwrap_or(stir);
        let cap = (stir.at + PARSE_CAP).min(Instant::now() + self.budget / 2);
        self.tab.comes_true(cap, |state| state.top().stage >= Stage::Parsed).await?;
        self.check_dialog()
    }

    pub fn check_dialog(&self) -> Result<()> {
        self.tab.dialog().map_or(Ok(()), |dialog| Err(Error::DialogOpen(dialog)))
    }

    /// Gives a save that the last action began the time to arrive, before we leave or close the page.
    pub async fn await_writes(&self) -> Result<()> {
        let Some(since) = self.tab.state().last_stirred else { return Ok(()) };
        let is_write = |request: &Request| request.summary.method != "GET" && request.summary.status.is_none();
        self.tab.reaches(since + REQUEST_CAP, |state| busy_until(state, since, is_write)).await.map(drop)
    }

    /// Waits for the requests that the last action or navigation set off. True if there were any.
    pub async fn await_requests(&self) -> Result<bool> {
        self.await_document().await?;
        let Some(stir) = self.tab.state().unsettled else { return Ok(false) };
        let idle_at = |state: &TabState| page_busy_until(state, stir.at);
        if idle_at(&self.tab.state()) <= Instant::now() {
            return Ok(false);
        }
        self.tab.reaches(self.deadline.min(stir.ended + REQUEST_CAP), idle_at).await?;
        self.await_document().await.map(|()| true)
    }

    /// Waits for requests and rendering, in turn, until neither sets off more of the other.
    pub async fn settle(&self) -> Result<()> {
        let mut had_requests = self.await_requests().await?;
        loop {
            let Some(stir) = self.tab.state().unsettled else { return Ok(()) };
            let cap = self.deadline.min(stir.ended + REQUEST_CAP + Duration::from_millis(RENDER_CAP_MS));
            if (had_requests || stir.cause != Cause::Navigation) && Instant::now() < cap {
                let _ = timeout_at(cap, self.await_stillness(stir, had_requests)).await;
            }
            had_requests = self.await_requests().await?;
            let is_latest = |now: &mut Stir| now.at == stir.at;
            let is_over = !had_requests || Instant::now() >= stir.ended + REQUEST_CAP;
            if is_over && self.tab.update(|state| state.unsettled.take_if(is_latest)).is_some()
                || Instant::now() >= self.deadline
            {
                break;
            }
        }
        let is_loading = {
            let state = self.tab.state();
            let pending = |since| busy_until(&state, since, Request::shapes_page) > Instant::now();
            !state.has_reached(Stage::Parsed)
                || state.last_cause == Cause::Navigation && state.last_stirred.is_some_and(pending)
        };
        if had_requests || is_loading {
            self.agent.note("The page is still loading, so this may not be all of it. waitForElement or waitForNetworkIdle wait longer.");
        }
        Ok(())
    }

    async fn await_stillness(&self, stir: Stir, after_requests: bool) -> Result<Value> {
        let lead = match stir.cause {
            Cause::Text => TEXT_LEAD_MS,
            Cause::Pointer if !after_requests => POINTER_LEAD_MS,
            _ => 0,
        };
        let limits = json!({
            "stillMs": STILL_MS, "leadMs": lead, "alwaysLead": stir.cause == Cause::Text, "capMs": RENDER_CAP_MS,
            "sinceMs": stir.ended.elapsed().as_millis(), "actionMs": (stir.ended - stir.at).as_millis(), "answered": after_requests,
            "isAlone": is_alone(&self.tab.state()),
        });
        self.in_document(&self.main_world().await?, step("awaitStillness", limits)).await
    }
}
