//! A space's guard on writes: it lets each one pass, refuses it, or holds it until the person answers.

mod history;
mod ledger;
mod prompt;
pub(crate) mod reports;

use std::sync::Arc;

use ego_cdp::protocol::{ContinueRequest, Done, FailRequest, RequestId, SessionId};
use ego_cdp::{Connection, Pending};
use futures_util::FutureExt;
use futures_util::future::join_all;
use tokio::time::Instant;

use self::ledger::{CAUSE_WINDOW, Entry, Place, Verdict};
pub(crate) use self::ledger::{Cause, Fate, Ledger, next_number};
pub use self::prompt::{HeldWrite, WriteRequest};
use super::{Ownership, Space};
use crate::page::writes::CallKind;
use crate::policy::writes::{HOLD_TIMEOUT, Write, WriteKind, WriteMode, WritePolicy};
use crate::tab::state::{ActionKind, LastAction, TabState};
use crate::tab::usage::RunId;
use crate::tab::{Tab, TabOwner, channels};
use crate::{Approval, Error, Result};

/// A page that is behind a dialog confirms nothing, and sends nothing either.
const CONFIRM_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(5);

/// A write that is about to leave.
pub(crate) struct Attempt {
    pub write: Write,
    pub tab: Option<Arc<Tab>>,
    /// The addresses of the page and the frame or worker that it comes from, as far as they are known.
    pub pages: Vec<String>,
    pub network_id: Option<RequestId>,
    pub release: Release,
    /// It is a form post of the main frame. The page answers no call while that is held.
    pub loads_tab: bool,
    pub is_beacon: bool,
    /// Its frame has gone, so nothing could show it to the person.
    pub is_gone: bool,
}

impl Attempt {
    pub fn new(write: Write, tab: Option<Arc<Tab>>, release: Release) -> Self {
        let pages = tab.iter().map(|tab| tab.url()).collect();
        let (loads_tab, is_beacon, is_gone) = Default::default();
        Self { write, tab, pages, network_id: None, release, loads_tab, is_beacon, is_gone }
    }
}

/// How a write is let go or stopped.
#[derive(Clone)]
pub(crate) enum Release {
    /// `can_wait` is false in a browser that would send the request if we died.
    Paused {
        cdp: Connection,
        request_id: RequestId,
        can_wait: bool,
    },
    Asked {
        cdp: Connection,
        session: SessionId,
        context: i64,
        ticket: u64,
    },
    /// Nothing is in flight, so the agent must make the request again.
    Repeat,
}

impl Release {
    pub fn decide(&self, may_leave: bool) -> Option<Pending<Done>> {
        Some(match self.clone() {
            Self::Paused { cdp, request_id, .. } if may_leave => cdp.call(None, &ContinueRequest { request_id }),
            // With any other reason, an error page would replace a form and what was typed into it.
            Self::Paused { cdp, request_id, .. } => {
                cdp.call(None, &FailRequest { request_id, error_reason: "Aborted" })
            }
            Self::Asked { cdp, session, context, ticket } => {
                channels::answer(&cdp, &session, context, ticket, may_leave)
            }
            Self::Repeat => return None,
        })
    }
}

impl Space {
    /// The strictest mode that a script has chosen.
    pub fn own_write_mode(&self) -> WriteMode {
        self.writes.lock().own_mode
    }

    /// The mode on a page, or without one, that of sites which the profile does not name.
    pub fn write_mode(&self, page: Option<&str>) -> WriteMode {
        let (ledger, page) = (self.writes.lock(), page.and_then(|page| url::Url::parse(page).ok()));
        let host = page.as_ref().and_then(url::Url::host_str);
        ledger.own_mode.max(host.map_or(ledger.policy.mode, |host| ledger.policy.mode_of(host)))
    }

    /// Whether any of its writes could be stopped, when the agent has it.
    pub fn has_write_guard(&self) -> bool {
        !self.for_login && self.writes.lock().guards()
    }

    /// The person takes a space in order to close it, and that must not let out what its pages send as they go.
    pub fn guards_writes_now(&self) -> bool {
        self.has_write_guard() && (self.ownership() == Ownership::Agent || self.is_closed_by_person())
    }

    pub fn mode_for(&self, write: &Write, page: &String) -> WriteMode {
        if self.guards_writes_now() { self.writes.lock().mode_for(write, [page]) } else { WriteMode::Allow }
    }

    /// Makes the space's own mode at least this strict.
    pub fn tighten_writes(self: &Arc<Self>, mode: WriteMode) {
        let stricter = mode.max(self.own_write_mode());
        self.writes.lock().own_mode = stricter;
        self.apply_write_modes();
    }

    pub fn set_write_policy(self: &Arc<Self>, policy: WritePolicy) {
        if std::mem::replace(&mut self.writes.lock().policy, policy.clone()) != policy {
            self.apply_write_modes();
        }
    }

    fn apply_write_modes(self: &Arc<Self>) {
        let calls = self.pass_on_settings();
        if !calls.is_empty() {
            let (deadline, earlier) = (Instant::now() + CONFIRM_TIMEOUT, self.writes.lock().confirmed.take());
            let confirmed = async move {
                join_all(earlier).await;
                join_all(calls.into_iter().map(|call| call.until(deadline))).await;
            };
            self.writes.lock().confirmed = Some(confirmed.boxed().shared());
        }
        self.judge_held_again();
        self.changed();
    }

    /// Waits until the pages that were loaded before the guard came are behind it.
    pub async fn await_write_guard(&self) {
        let confirmed = self.writes.lock().confirmed.clone();
        join_all(confirmed).await;
    }

    /// Notes a call that may make the tab write. `step` is its number in the trail.
    pub fn begin_cause(&self, tab: Option<&Arc<Tab>>, kind: CallKind, run: RunId, step: Option<u64>) {
        if !self.has_write_guard() {
            return;
        }
        let (place, began) = (Place::of(tab), Instant::now());
        let causes = &mut self.writes.lock().causes;
        causes.retain(|cause| cause.place.id != place.id && cause.place.tab.strong_count() > 0);
        causes.push(Cause { number: next_number(), kind, run, step, place, began, lasts_until: began + HOLD_TIMEOUT });
    }

    /// The run's latest such call since `mark`.
    pub fn cause_since(&self, mark: u64, run: RunId) -> Option<Cause> {
        self.writes.lock().causes.iter().rfind(|cause| cause.number > mark && cause.run == run).cloned()
    }

    pub fn end_causes(&self, mark: u64, run: RunId) {
        for cause in self.writes.lock().causes.iter_mut().filter(|cause| cause.number > mark && cause.run == run) {
            cause.lasts_until = Instant::now() + CAUSE_WINDOW;
        }
    }

    /// Lets the write pass, refuses it or holds it. True if it passed.
    pub fn offer_write(self: &Arc<Self>, attempt: Attempt) -> bool {
        let (release, announced) = (attempt.release.clone(), history::announced(&attempt));
        let verdict = if self.guards_writes_now() { self.writes.lock().judge(attempt) } else { Verdict::Pass };
        let passes = match verdict {
            Verdict::Pass => true,
            Verdict::Drop => {
                announced.into_iter().for_each(|request| self.record_approval(request, Approval::Blocked));
                false
            }
            Verdict::Enter(entry, Fate::Held) => {
                self.hold(*entry);
                return false;
            }
            Verdict::Enter(entry, fate) => {
                let number = self.writes.lock().add(*entry, fate).number;
                self.on_fate(number);
                fate == Fate::Sent
            }
        };
        release.decide(passes);
        passes
    }

    pub fn hear_of_write_stopped_elsewhere(&self, write: Write) {
        let mut ledger = self.writes.lock();
        let entry = ledger.entry_for(Attempt::new(write, None, Release::Repeat), Place::default());
        ledger.add(Entry { cause: None, ..entry }, Fate::StoppedElsewhere);
    }

    fn hold(self: &Arc<Self>, mut entry: Entry) {
        if let Release::Paused { can_wait: false, .. } = entry.release {
            std::mem::replace(&mut entry.release, Release::Repeat).decide(false);
        }
        let is_in_flight = !matches!(entry.release, Release::Repeat);
        entry.loads_tab &= is_in_flight;
        entry.shown = Some(WriteRequest::of(&entry, &self.secrets));
        let (number, place, network_id) = (entry.number, entry.place.clone(), entry.network_id.clone());
        let answered = {
            let mut ledger = self.writes.lock();
            // Asking twice for the same request must not earn two permits.
            let is_twin = |held: &Entry| held.fate == Fate::Held && held.write.digest == entry.write.digest;
            ledger.entries.retain(|held| is_in_flight || !is_twin(held));
            ledger.add(entry, Fate::Held).start_watch()
        };
        self.on_fate(number);
        let space = Arc::downgrade(self);
        tokio::spawn(async move {
            let given_up = async {
                let Some(tab) = place.tab.upgrade() else { return std::future::pending().await };
                let has_ended = |state: &TabState| {
                    let request = network_id.as_ref().and_then(|id| state.requests.get(&id.0));
                    is_in_flight && request.is_some_and(|request| request.ended.is_some())
                };
                let _ =
                    tab.until(|state| (state.top().document != place.document || has_ended(state)).then_some(())).await;
            };
            let fate = tokio::select! {
                () = answered.cancelled() => return,
                () = given_up => Fate::Withdrawn,
                () = tokio::time::sleep(HOLD_TIMEOUT) => Fate::Expired,
            };
            space.upgrade().map(|space| space.conclude(number, fate));
        });
    }

    /// Ends the wait of a write that is still held, and gives the call that tells the browser.
    fn conclude(self: &Arc<Self>, number: u64, fate: Fate) -> Option<Pending<Done>> {
        let mut ledger = self.writes.lock();
        let entry = ledger.entries.iter_mut().find(|entry| entry.number == number && entry.fate == Fate::Held)?;
        let release = entry.release.clone();
        entry.meet(if fate == Fate::Sent && matches!(release, Release::Repeat) { Fate::Permitted } else { fate });
        let (tab, is_agents) = (entry.place.tab.upgrade(), entry.cause.is_some());
        drop(ledger);
        // The page's answer to this is as worth waiting for, and showing, as its answer to an action.
        if let Some(tab) = tab.filter(|_| is_agents && fate == Fate::Sent) {
            let action = LastAction { began: Instant::now(), ended: Instant::now(), kind: ActionKind::Pointer };
            tab.update(|state| (state.unsettled, state.needs_view) = (Some(action), true));
        }
        self.on_fate(number);
        release.decide(fate == Fate::Sent)
    }

    /// Every write that is held, answered or refused passes here, each time that its fate changes.
    fn on_fate(self: &Arc<Self>, number: u64) {
        self.record_fate(number);
        self.changed();
    }

    /// Approves the prompt's writes up to the one with this id, which are those that the person saw, or refuses all.
    pub async fn answer_write(self: &Arc<Self>, id: u64, approves: bool) -> Result<()> {
        let mut numbers = Vec::new();
        {
            let ledger = &mut *self.writes.lock();
            let key = ledger.held().find(|entry| entry.number == id).ok_or_else(not_held)?.key;
            let is_answered = |it: &&Entry| it.fate == Fate::Held && it.key == key && (it.number <= id || !approves);
            for entry in ledger.entries.iter().filter(is_answered) {
                numbers.push(entry.number);
                if approves && entry.write.kind == WriteKind::Channel {
                    ledger.channels.insert((entry.place.id.clone(), entry.like.clone()));
                }
            }
        }
        let fate = if approves { Fate::Sent } else { Fate::Refused };
        let calls: Vec<_> = numbers.iter().filter_map(|it| Some((*it, self.conclude(*it, fate)?))).collect();
        self.judge_held_again();
        let mut outcome = Ok(());
        for (number, call) in calls {
            // The browser no longer knows a request that its page has just cancelled.
            if approves && matches!(call.await, Err(ego_cdp::Error::Protocol { .. })) {
                let mut ledger = self.writes.lock();
                ledger.entries.iter_mut().filter(|it| it.number == number).for_each(|it| it.meet(Fate::Withdrawn));
                drop(ledger);
                self.on_fate(number);
                outcome = Err(not_held());
            }
        }
        outcome
    }

    fn judge_held_again(self: &Arc<Self>) {
        let ledger = self.writes.lock();
        let new_fate = |entry: &Entry| match ledger.mode_for(&entry.write, &entry.page_url) {
            WriteMode::Never => Some((entry.number, Fate::Forbidden)),
            _ => ledger.is_allowed(&entry.write, &entry.place.id).then_some((entry.number, Fate::Sent)),
        };
        let decided: Vec<_> = ledger.held().filter_map(new_fate).collect();
        drop(ledger);
        decided.into_iter().for_each(|(number, fate)| _ = self.conclude(number, fate));
    }

    /// Gives up the writes that are held in the browser, which has ended.
    pub fn withdraw_paused_writes(self: &Arc<Self>) {
        let is_paused = |entry: &&Entry| !matches!(entry.release, Release::Repeat);
        let numbers: Vec<_> = self.writes.lock().held().filter(is_paused).map(|entry| entry.number).collect();
        numbers.into_iter().for_each(|number| _ = self.conclude(number, Fate::Withdrawn));
    }
}

pub(crate) fn not_held() -> Error {
    Error::InvalidArgument("That write no longer waits: it was answered, or its page gave up on it.".into())
}
