//! Gives each request that the browser's gate has paused, and each question about a channel, to its space.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::Event;
use ego_cdp::protocol::*;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Router;
use crate::policy::raw_cdp::is_extension;
use crate::policy::writes::{Body, Write, WriteKind, is_safe_method};
use crate::space::Space;
use crate::space::writes::{Attempt, Release};
use crate::tab::channels::Question;
use crate::tab::interception::guard_shared_worker;
use crate::tab::{Tab, TabOwner};

const MAX_DEPARTED: usize = 1000;
/// A frame's last requests come within this time of its end.
const LAST_WORDS: Duration = Duration::from_secs(15);
/// A frame's first request may overtake the news of the frame.
const NEW_FRAME_PAUSES: [u64; 4] = [5, 20, 75, 200];

/// A frame that may have gone. What it sends as it unloads comes after that.
pub(super) struct Departed {
    frame: FrameId,
    /// The addresses of its tab and of itself.
    pages: Vec<String>,
    tab: Weak<Tab>,
    space: Arc<Space>,
    at: Instant,
}

/// The space and tab of a frame, and the addresses of tab and frame if the frame has gone.
type Sender = (Arc<Space>, Option<Arc<Tab>>, Option<Vec<String>>);

/// The body of a paused request, which is too large to read for every event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Posted {
    request: Option<Box<Posted>>,
    has_post_data: bool,
    post_data_entries: Vec<PostDataEntry>,
}

#[derive(Deserialize)]
struct PostDataEntry {
    bytes: Option<String>,
}

fn body_in(params: &str) -> Body {
    let posted = serde_json::from_str::<Posted>(params).ok().and_then(|event| event.request).unwrap_or_default();
    let parts: Vec<_> =
        posted.post_data_entries.iter().map(|entry| BASE64_STANDARD.decode(entry.bytes.as_ref()?).ok()).collect();
    let has_hidden_part = parts.iter().any(Option::is_none) || (posted.has_post_data && parts.is_empty());
    Body { bytes: parts.into_iter().flatten().flatten().collect(), has_hidden_part }
}

fn is_shared_worker(info: &TargetInfo) -> bool {
    matches!(info.r#type.as_str(), "shared_worker" | "service_worker") && !is_extension(&info.url)
}

impl Router {
    /// True if the event was only for the guard on writes.
    pub(super) fn route_write(
        self: &Arc<Self>,
        event: &Event,
        notice: Option<&Notice>,
        tab: Option<&Arc<Tab>>,
    ) -> bool {
        match notice {
            Some(Notice::RequestPaused(paused)) if event.session.is_none() => {
                self.on_gated_request(event, paused);
                return true;
            }
            Some(Notice::Binding(call)) => return self.on_question(event, call, tab).is_some(),
            Some(Notice::Attached(attached)) if is_shared_worker(&attached.target_info) => {
                self.browser
                    .write_gate
                    .lock()
                    .workers
                    .insert(attached.session_id.clone(), attached.target_info.clone());
                // A service worker that we meet only now may be older than the gate.
                let is_early = !attached.waiting_for_debugger && attached.target_info.r#type == "service_worker";
                self.guard_worker(&attached.session_id, is_early);
            }
            Some(Notice::Detached(gone)) => _ = self.browser.write_gate.lock().workers.remove(&gone.session_id),
            Some(notice) => self.note_departures(notice, tab),
            None if event.method == super::workers::RESTARTED => {
                event.session.iter().for_each(|it| self.guard_worker(it, false))
            }
            None => {}
        }
        false
    }

    fn note_departures(&self, notice: &Notice, tab: Option<&Arc<Tab>>) {
        let tab = match notice {
            Notice::Navigated(_) | Notice::FrameDetached(_) => tab.cloned(),
            Notice::Destroyed(destroyed) => self.tab(&destroyed.target_id),
            _ => None,
        };
        let Some(tab) = tab.filter(|_| self.browser.has_gated_writes()) else { return };
        let Some(space) = self.space_of(&tab) else { return };
        let frames: Vec<_> = tab.state().frames.iter().map(|(id, frame)| (id.clone(), frame.url.clone())).collect();
        let departed = &mut *self.departed.lock();
        departed.retain(|old| {
            let is_replaced = frames.iter().any(|(frame, url)| *frame == old.frame && old.pages[1] == *url);
            !is_replaced && (old.at.elapsed() < LAST_WORDS || !old.space.is_closed())
        });
        departed.extend(frames.into_iter().map(|(frame, url)| Departed {
            frame,
            pages: vec![tab.url(), url],
            tab: Arc::downgrade(&tab),
            space: space.clone(),
            at: Instant::now(),
        }));
        departed.drain(..departed.len().saturating_sub(MAX_DEPARTED));
    }

    fn guard_worker(&self, session: &SessionId, is_early: bool) {
        if self.browser.has_gated_writes() && self.browser.write_gate.lock().workers.contains_key(session) {
            guard_shared_worker(&self.browser, session, is_early);
        }
    }

    fn on_question(&self, event: &Event, call: &BindingCalled, tab: Option<&Arc<Tab>>) -> Option<()> {
        let (Question { ticket, method, url, message }, session) = (Question::in_call(call)?, event.session.clone()?);
        let worker = self.browser.write_gate.lock().workers.get(&session).cloned();
        let release =
            Release::Asked { cdp: self.browser.cdp.clone(), session, context: call.execution_context_id, ticket };
        let url =
            Url::parse(&url).ok().filter(|_| method.len() < 20 && method.chars().all(|c| c.is_ascii_alphabetic()));
        let Some(url) = url else {
            release.decide(false);
            return Some(());
        };
        let write = match method.as_str() {
            "WS" | "WEBTRANSPORT" | "WEBRTC" => Write::channel(&method, url, message),
            _ => {
                let body = Body { bytes: message.unwrap_or_default().into(), has_hidden_part: false };
                Write::http(&method, url, WriteKind::Request, [], &body)
            }
        };
        let attempt = Attempt::new(write, tab.cloned(), release);
        match (tab.and_then(|tab| self.space_of(tab)), worker) {
            (Some(space), _) => _ = space.offer_write(attempt),
            (None, Some(worker)) => self.offer_for_worker(&worker, attempt),
            (None, None) => _ = attempt.release.decide(false),
        }
        Some(())
    }

    fn on_gated_request(self: &Arc<Self>, event: &Event, paused: &RequestPaused) {
        let (cdp, request_id) = (self.browser.cdp.clone(), paused.request_id.clone());
        let release = Release::Paused { cdp, request_id, can_wait: self.browser.can_hold_writes() };
        let is_unguarded = || self.sender(&paused.frame_id).is_some_and(|(space, ..)| !space.guards_writes_now());
        if is_safe_method(&paused.request.method) || is_unguarded() {
            release.decide(true);
            return self.browser.keep_gate(self.spaces().iter().any(|it| it.has_write_guard() || it.has_held_writes()));
        }
        let Ok(url) = Url::parse(&paused.request.url) else { return drop(release.decide(false)) };
        let headers =
            || paused.request.headers.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let kind = if paused.resource_type == "Document" { WriteKind::Form } else { WriteKind::Request };
        let write = Write::http(&paused.request.method, url, kind, headers(), &body_in(event.params.get()));
        let attempt = Attempt {
            pages: headers().filter(|(name, _)| name.eq_ignore_ascii_case("origin")).map(|it| it.1.into()).collect(),
            network_id: paused.network_id.clone().map(RequestId),
            is_beacon: matches!(paused.resource_type.as_str(), "Ping" | "CSPViolationReport"),
            ..Attempt::new(write, None, release)
        };
        if let Some(attempt) = self.offer_for_frame(&paused.frame_id, attempt) {
            tokio::spawn(self.clone().offer_for_stranger(paused.frame_id.clone(), attempt));
        }
    }

    fn sender(&self, frame: &FrameId) -> Option<Sender> {
        let tab = self.tabs().into_iter().find(|tab| tab.state().frames.get(frame).is_some());
        if let Some(tab) = tab.or_else(|| self.routes.lock().joining.get(&TargetId(frame.0.clone())).cloned()) {
            return Some((self.space_of(&tab)?, Some(tab), None));
        }
        let departed = self.departed.lock();
        let gone = departed.iter().rfind(|departed| departed.frame == *frame)?;
        Some((gone.space.clone(), gone.tab.upgrade(), Some(gone.pages.clone())))
    }

    /// Gives the attempt back if the frame is not known.
    fn offer_for_frame(&self, frame: &FrameId, attempt: Attempt) -> Option<Attempt> {
        let Some((space, tab, former_pages)) = self.sender(frame) else { return Some(attempt) };
        let is_gone = former_pages.is_some();
        let is_main = tab.as_ref().is_some_and(|tab| tab.main_frame() == *frame);
        let pages = former_pages.unwrap_or_else(|| tab.iter().map(|tab| tab.url()).collect());
        let loads_tab = is_main && attempt.write.kind == WriteKind::Form;
        space.offer_write(Attempt { tab, pages: [pages, attempt.pages].concat(), loads_tab, is_gone, ..attempt });
        None
    }

    async fn offer_for_stranger(self: Arc<Self>, frame: FrameId, mut attempt: Attempt) {
        let ask = self.browser.cdp.call_raw(None, GetTargetInfo::METHOD, &json!({ "targetId": frame }));
        if let Ok(OneTarget { target_info }) = ask.await
            && is_shared_worker(&target_info)
        {
            return self.offer_for_worker(&target_info, attempt);
        }
        for pause in NEW_FRAME_PAUSES {
            tokio::time::sleep(Duration::from_millis(pause)).await;
            let Some(unknown) = self.offer_for_frame(&frame, attempt) else { return };
            attempt = unknown;
        }
        // Only a browser that a person uses has pages of nobody's space.
        let may_be_persons = self.browser.is_shared() || self.browser.has_windows;
        attempt.release.decide(may_be_persons || !self.spaces().iter().any(|space| space.guards_writes_now()));
    }

    /// A worker serves every tab of its origin, so the strictest of their spaces decides.
    fn offer_for_worker(&self, worker: &TargetInfo, mut attempt: Attempt) {
        // A guarded tab goes round its service worker. So this is the request of another tab, which the worker passes on.
        let is_passed_on = self.tabs().iter().filter(|tab| tab.settings().guards_writes != Some(true)).any(|tab| {
            let state = tab.state();
            let mut open = state.requests.iter().filter(|request| request.ended.is_none());
            open.any(|it| it.summary.method == attempt.write.method && it.summary.url == attempt.write.url.as_str())
        });
        let users = self.users_of(worker);
        let strictest = users.iter().max_by_key(|space| space.mode_for(&attempt.write, &worker.url));
        let Some(space) = strictest.filter(|_| !is_passed_on) else { return drop(attempt.release.decide(true)) };
        attempt.pages.insert(0, worker.url.clone());
        let (mut write, is_beacon) = (attempt.write.clone(), attempt.is_beacon);
        write.forget_content();
        if !space.offer_write(Attempt { is_gone: space.is_closed(), ..attempt }) && !is_beacon {
            let others = users.iter().filter(|other| other.id != space.id && other.agent_has_control());
            others.for_each(|other| other.hear_of_write_stopped_elsewhere(write.clone()));
        }
    }

    /// The spaces that have the worker's origin open or have just had. If there is none, those that ever had.
    fn users_of(&self, worker: &TargetInfo) -> Vec<Arc<Space>> {
        let is_isolated_there = |space: &Arc<Space>| space.isolated && space.context() == worker.browser_context_id;
        if let Some(space) = self.spaces().into_iter().find(is_isolated_there) {
            return vec![space];
        }
        let origin_of = |url: &str| Url::parse(url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        let origin = origin_of(&worker.url);
        let is_there = |url: &str| origin.is_none() || origin_of(url) == origin;
        let mut tabs = self.tabs();
        tabs.retain(|tab| tab.state().frames.iter().any(|(_, frame)| is_there(&frame.url)));
        let mut users: Vec<_> = tabs.iter().filter_map(|tab| self.space_of(tab)).filter(|it| !it.isolated).collect();
        let (departed, is_open) = (self.departed.lock(), !users.is_empty());
        let former = departed.iter().filter(|gone| is_there(&gone.pages[1]) && !gone.space.isolated);
        users.extend(former.filter(|gone| !is_open || gone.at.elapsed() < LAST_WORDS).map(|gone| gone.space.clone()));
        users
    }

    /// The spaces that have a tab here.
    pub(super) fn spaces(&self) -> Vec<Arc<Space>> {
        let (routes, mut seen) = (self.routes.lock(), HashSet::new());
        routes.spaces.values().filter_map(Weak::upgrade).filter(|space| seen.insert(space.id)).collect()
    }
}
