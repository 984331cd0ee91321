//! Finds the space for what a service worker or a shared worker sends. One such worker serves every space that has a
//! page of its origin, and the browser does not say for which it acts.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use ego_cdp::Event;
use ego_cdp::protocol::*;
use url::{Origin, Url};

use super::Router;
use super::requests::{may_change, record_answer, record_change, record_message};
use crate::space::Space;
use crate::space::trail::{Sender, SiteRequest};
use crate::tab::sessions::MAX_KEPT_BODY;
use crate::tab::{Tab, TabOwner};

/// The browser holds a worker that starts again, as it holds a new one.
pub(super) const RESTARTED: &str = "Inspector.targetReloadedAfterCrash";
/// While the person has a page of the same origin, a request can be the agent's only this soon after its action.
const AFTER_ACTION: Duration = Duration::from_secs(10);
/// The two reports of one request come within this time.
const PAIR_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Worker {
    session: SessionId,
    /// The session of the page through which a service worker was reached.
    parent: Option<SessionId>,
    target: TargetId,
    origin: Origin,
    context: Option<BrowserContextId>,
    sockets: HashMap<RequestId, String>,
}

/// One report of a request that may change something.
pub(super) struct Report {
    id: RequestId,
    /// Its method and address.
    request: (String, String),
    by_service_worker: bool,
    at: Instant,
}

fn origin_of(url: &str) -> Origin {
    Url::parse(url).map_or_else(|_| Origin::new_opaque(), |url| url.origin())
}

impl Router {
    pub(super) fn watch_worker(&self, parent: Option<&SessionId>, attached: AttachedToTarget) {
        let AttachedToTarget { session_id: session, target_info: info, .. } = attached;
        self.browser.cdp.call(Some(&session), &EnableNetwork { max_post_data_size: MAX_KEPT_BODY }).forget();
        self.browser.cdp.call(Some(&session), &RunIfWaitingForDebugger {}).forget();
        self.routes.lock().workers.push(Worker {
            session,
            parent: parent.cloned(),
            target: info.target_id,
            origin: origin_of(&info.url),
            context: info.browser_context_id,
            sockets: HashMap::new(),
        });
    }

    pub(super) fn on_worker_event(&self, event: &Event, notice: Option<&Notice>) {
        if let Some(Notice::Detached(gone)) = notice {
            let is_gone =
                |worker: &Worker| worker.session == gone.session_id || worker.parent.as_ref() == Some(&gone.session_id);
            return self.routes.lock().workers.retain(|worker| !is_gone(worker));
        }
        let mut routes = self.routes.lock();
        let workers = &mut routes.workers;
        let Some(at) = workers.iter().position(|worker| event.session.as_ref() == Some(&worker.session)) else {
            return;
        };
        // Each page reaches a service worker through a session of its own, and all of these report the same.
        let is_repeat = workers[..at].iter().any(|earlier| earlier.target == workers[at].target);
        let worker = &mut workers[at];
        let socket = match notice {
            Some(Notice::SocketCreated(new)) => worker.sockets.insert(new.request_id.clone(), new.url.clone()),
            Some(Notice::SocketClosed(closed)) => worker.sockets.remove(&closed.request_id),
            Some(Notice::SocketSent(sent)) => worker.sockets.get(&sent.request_id).cloned(),
            _ => None,
        };
        let (origin, context, is_service_worker) =
            (worker.origin.clone(), worker.context.clone(), worker.parent.is_some());
        drop(routes);
        let pages = || self.pages_of(&origin, context.as_ref());
        let answered = match notice {
            Some(Notice::RequestSent(sent)) => Some(&sent.request_id),
            Some(Notice::ResponseReceived(received)) => Some(&received.request_id),
            _ => None,
        };
        if let Some(id) = answered.filter(|_| !is_repeat) {
            pages()
                .iter()
                .filter(|(space, _)| space.has_request(id))
                .for_each(|(space, _)| record_answer(space, id, event));
        }
        match (notice, socket) {
            _ if event.method == RESTARTED => {
                self.browser.cdp.call(event.session.as_ref(), &RunIfWaitingForDebugger {}).forget()
            }
            _ if is_repeat => {}
            (Some(Notice::RequestSent(sent)), _)
                if may_change(&sent.request.method) && !self.pair(sent, is_service_worker) =>
            {
                record_request(&pages(), event, sent)
            }
            (Some(Notice::SocketSent(sent)), Some(url)) => {
                if let Some((space, _, is_private)) = likely_sender(&pages()) {
                    let payload = if is_private { "" } else { &sent.response.payload_data };
                    record_message(space, &sent.request_id, &url, Some(Sender::Worker), payload);
                }
            }
            _ => {}
        }
    }

    /// A request that a service worker passes on is reported twice, in no fixed order. Only its first sender's report
    /// is kept. True if this is the service worker's, and the other has come.
    pub(super) fn pair(&self, sent: &RequestWillBeSent, by_service_worker: bool) -> bool {
        let mut routes = self.routes.lock();
        if routes.workers.is_empty() {
            return false;
        }
        let (id, request) = (sent.request_id.clone(), (sent.request.method.clone(), sent.request.url.clone()));
        routes.unpaired.retain(|report| report.at.elapsed() < PAIR_TIMEOUT);
        let is_other_half =
            |report: &Report| report.by_service_worker != by_service_worker && report.request == request;
        let Some(at) = routes.unpaired.iter().position(is_other_half) else {
            routes.unpaired.push(Report { id, request, by_service_worker, at: Instant::now() });
            return false;
        };
        let other = routes.unpaired.remove(at);
        let spaces: Vec<_> = routes.spaces.values().filter_map(Weak::upgrade).collect();
        drop(routes);
        if other.by_service_worker {
            spaces.iter().for_each(|space| space.forget_request(&other.id));
        }
        by_service_worker
    }

    /// The tabs that a worker may serve.
    fn pages_of(&self, origin: &Origin, context: Option<&BrowserContextId>) -> Vec<(Arc<Space>, Arc<Tab>)> {
        let mut pages: Vec<_> = self.tabs().into_iter().filter_map(|tab| Some((self.space_of(&tab)?, tab))).collect();
        let isolated = pages.iter().find_map(|(space, _)| space.context().filter(|own| Some(own) == context));
        pages.retain(|(space, tab)| {
            space.context() == isolated && tab.state().frames.iter().any(|(_, frame)| origin_of(&frame.url) == *origin)
        });
        pages
    }
}

fn record_request(pages: &[(Arc<Space>, Arc<Tab>)], event: &Event, sent: &RequestWillBeSent) {
    let Request { method, url, .. } = &sent.request;
    let Some((space, tab, is_private)) = likely_sender(pages) else { return };
    if is_private {
        let site = origin_of(url).ascii_serialization();
        let request = SiteRequest::new(Some(sent.request_id.clone()), method.clone(), &site);
        space.record_request(request.sent_by(Some(Sender::Worker)));
    } else {
        record_change(space, tab, event, sent, Some(Sender::Worker));
    }
}

/// The tab in which an agent acted last, and whether the person may be the sender after all.
fn likely_sender(pages: &[(Arc<Space>, Arc<Tab>)]) -> Option<(&Arc<Space>, &Arc<Tab>, bool)> {
    let acted_at = |tab: &Tab| tab.state().last_action_began;
    let of_agents = pages.iter().filter(|(space, _)| space.agent_has_control());
    let (space, tab) = of_agents.max_by_key(|(_, tab)| acted_at(tab))?;
    let is_private = pages.iter().any(|(space, _)| !space.agent_has_control());
    (!is_private || acted_at(tab)?.elapsed() < AFTER_ACTION).then_some((space, tab, is_private))
}
