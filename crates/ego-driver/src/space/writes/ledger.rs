//! What a space knows of its writes, and the verdict on each new one.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use ego_cdp::protocol::{RequestId, TargetId};
use futures_util::future::{BoxFuture, Shared};
use tokio::time::Instant;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Attempt, Release, WriteRequest};
use crate::page::writes::CallKind;
use crate::policy::writes::{HOLD_TIMEOUT, Write, WriteKind, WriteMode, WritePolicy, WriteRule};
use crate::space::trail::now_ms;
use crate::tab::Tab;
use crate::tab::usage::RunId;

/// A write that comes later than this after a call is the page's own.
pub(super) const CAUSE_WINDOW: Duration = Duration::from_secs(5);
/// A request belongs to an approved one if it comes this soon after that was answered.
const FOLLOW_UP_WINDOW: Duration = Duration::from_secs(2);
const MAX_FOLLOW_UPS: usize = 5;
const MAX_HELD: usize = 100;
const MAX_ENTRIES: usize = 300;

/// Orders calls, writes and answers. It starts from the clock, so that no id of an earlier process fits a new write.
pub(crate) fn next_number() -> u64 {
    static LAST: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(now_ms() * 1000));
    LAST.fetch_add(1, Ordering::Relaxed)
}

/// A call of the agent's that may make a page write.
#[derive(Clone)]
pub(crate) struct Cause {
    pub number: u64,
    pub kind: CallKind,
    pub run: RunId,
    pub step: Option<u64>,
    pub place: Place,
    pub began: Instant,
    pub lasts_until: Instant,
}

/// A tab's document. A worker that belongs to no tab has the default.
#[derive(Clone, Default)]
pub(crate) struct Place {
    pub tab: Weak<Tab>,
    pub id: Option<TargetId>,
    pub document: String,
}

impl Place {
    pub fn of(tab: Option<&Arc<Tab>>) -> Self {
        let place = |tab: &Arc<Tab>| {
            let document = tab.state().top().document.clone();
            Self { tab: Arc::downgrade(tab), id: Some(tab.id.clone()), document }
        };
        tab.map(place).unwrap_or_default()
    }

    fn is(&self, other: &Self) -> bool {
        self.id == other.id && self.document == other.document
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Held,
    Sent,
    /// It was approved, but could not be kept in flight. The same request passes once.
    Permitted,
    /// The mode is `never`.
    Forbidden,
    Refused,
    /// Its page gave up on it, or has gone.
    Withdrawn,
    /// A worker sent it that serves a stricter space too, which has refused or held it.
    StoppedElsewhere,
    Expired,
}

pub(super) struct Entry {
    pub number: u64,
    /// The number of the first of the writes that make one prompt.
    pub key: u64,
    pub at_ms: u64,
    pub write: Write,
    /// The rule for requests of its kind.
    pub like: WriteRule,
    /// Only while it is held.
    pub shown: Option<WriteRequest>,
    pub place: Place,
    pub page_url: Option<String>,
    /// `None` for what the page did by itself, which fails no call and holds up no agent.
    pub cause: Option<Cause>,
    pub loads_tab: bool,
    pub network_id: Option<RequestId>,
    pub release: Release,
    pub fate: Fate,
    /// When it met that fate, by the clock and in the order of [`next_number`].
    pub since: (Instant, u64),
    /// The answer to an earlier write decided it.
    pub is_follow_up: bool,
    /// The agent has been told of that fate.
    pub is_told: bool,
    /// `waitForApproval` has yet to report it.
    pub is_awaited: bool,
    /// Dropped to end the task that watches a held write.
    pub watch: Option<DropGuard>,
}

impl Entry {
    pub fn meet(&mut self, fate: Fate) {
        (self.fate, self.since, self.is_told) = (fate, (Instant::now(), next_number()), false);
        if fate != Fate::Held {
            (self.shown, self.watch) = (None, None);
            self.write.forget_content();
        }
    }

    pub fn start_watch(&mut self) -> CancellationToken {
        let token = CancellationToken::new();
        self.watch = Some(token.clone().drop_guard());
        token
    }

    pub fn blocks_page(&self, tab: &Tab) -> bool {
        self.fate == Fate::Held && self.loads_tab && self.place.id.as_ref() == Some(&tab.id)
    }

    pub fn holds_up(&self, tab: &Tab) -> bool {
        let is_there = |place: &Place| place.id.as_ref() == Some(&tab.id);
        self.fate == Fate::Held && self.cause.as_ref().is_some_and(|it| is_there(&self.place) || is_there(&it.place))
    }

    /// When the server answered, or now if it has yet to.
    fn answered_at(&self) -> Instant {
        let Some((tab, id)) = self.place.tab.upgrade().zip(self.network_id.as_ref()) else { return self.since.0 };
        let answered_at = tab.state().requests.get(&id.0).map(|request| match request.summary.status {
            Some(_) => request.heard_at,
            None => request.ended.unwrap_or_else(Instant::now),
        });
        answered_at.unwrap_or(self.since.0).max(self.since.0)
    }
}

pub(super) enum Verdict {
    Pass,
    /// It is not sent, and nobody hears of it.
    Drop,
    Enter(Box<Entry>, Fate),
}

#[derive(Default)]
pub(crate) struct Ledger {
    /// The strictest mode that a script has chosen.
    pub(super) own_mode: WriteMode,
    pub(super) policy: WritePolicy,
    /// Oldest first.
    pub(super) entries: Vec<Entry>,
    /// The latest for each tab, oldest first.
    pub(super) causes: Vec<Cause>,
    /// The shapes of the requests that pages sent as they loaded.
    routine: HashSet<u64>,
    /// The channels that the person has approved, by tab.
    pub(super) channels: HashSet<(Option<TargetId>, WriteRule)>,
    /// Resolves when the tabs have confirmed the last change of modes.
    pub(super) confirmed: Option<Shared<BoxFuture<'static, ()>>>,
}

impl Ledger {
    pub fn new(own_mode: WriteMode) -> Self {
        Self { own_mode, ..Self::default() }
    }

    pub(super) fn guards(&self) -> bool {
        !self.own_mode.is_allow() || self.policy.guards_anything()
    }

    pub(super) fn mode_for<'a>(&self, write: &Write, pages: impl IntoIterator<Item = &'a String>) -> WriteMode {
        let pages = pages.into_iter().filter_map(|page| url::Url::parse(page).ok());
        let of_pages = pages.map(|page| self.policy.mode_for(write, page.host_str()));
        of_pages.chain([self.own_mode, self.policy.mode_for(write, None)]).max().unwrap_or_default()
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.fate == Fate::Held)
    }

    /// Whether the person has allowed it in advance.
    pub(super) fn is_allowed(&self, write: &Write, tab: &Option<TargetId>) -> bool {
        let is_on_approved_channel = || self.channels.contains(&(tab.clone(), WriteRule::like(write)));
        self.policy.allows(write) || (write.kind == WriteKind::Channel && is_on_approved_channel())
    }

    pub(super) fn judge(&mut self, mut attempt: Attempt) -> Verdict {
        let mode = self.mode_for(&attempt.write, &attempt.pages);
        if mode.is_allow() || attempt.write.is_query {
            return Verdict::Pass;
        } else if attempt.is_beacon {
            return Verdict::Drop;
        } else if self.policy.singles_out(&attempt.write) {
            attempt.write.kind = WriteKind::Message;
        }
        let place = Place::of(attempt.tab.as_ref());
        let is_redirect = |sent: &Entry| sent.fate == Fate::Sent && sent.network_id == attempt.network_id;
        let is_redirect = attempt.network_id.is_some() && self.entries.iter().any(is_redirect);
        if mode == WriteMode::Ask && (is_redirect || self.is_allowed(&attempt.write, &place.id)) {
            return Verdict::Pass;
        }
        let is_gone = attempt.is_gone;
        let mut entry = self.entry_for(attempt, place);
        let fate = match mode {
            WriteMode::Never => Fate::Forbidden,
            _ if self.take_permit(&entry) => Fate::Sent,
            _ if self.was_declined(&entry) => {
                entry.is_follow_up = true;
                Fate::Refused
            }
            _ if self.follows_approved(&mut entry) => Fate::Sent,
            _ if is_gone || self.held().count() >= MAX_HELD => Fate::Withdrawn,
            _ => Fate::Held,
        };
        Verdict::Enter(Box::new(entry), fate)
    }

    pub(super) fn add(&mut self, mut entry: Entry, fate: Fate) -> &mut Entry {
        entry.meet(fate);
        entry.is_awaited |= fate == Fate::Held;
        let is_same_kind = |other: &Entry| other.cause.is_none() && entry.cause.is_none() && other.like == entry.like;
        if fate == Fate::Held {
            let number_of = |entry: &Entry| entry.cause.as_ref().map(|cause| cause.number);
            let is_same_call = |other: &Entry| entry.cause.is_some() && number_of(other) == number_of(&entry);
            let is_companion = |other: &&Entry| {
                other.place.id == entry.place.id
                    && other.like.site == entry.like.site
                    && (is_same_call(other) || is_same_kind(other))
            };
            let key = self.held().find(is_companion).map_or(entry.key, |first| first.key);
            // What `waitForApproval` was never asked about is old news once the agent has moved on.
            let is_old = |other: &&mut Entry| other.fate != Fate::Held && entry.cause.is_some() && !is_same_call(other);
            self.entries.iter_mut().filter(is_old).for_each(|other| other.is_awaited = false);
            entry.key = key;
        } else {
            let is_repeat = |other: &Entry| (other.fate, other.is_follow_up) == (fate, entry.is_follow_up);
            self.entries.retain(|other| fate == Fate::Sent || !is_repeat(other) || !is_same_kind(other));
        }
        if self.entries.len() >= MAX_ENTRIES
            && let Some(oldest) = self.entries.iter().position(|other| other.fate != Fate::Held)
        {
            self.entries.remove(oldest);
        }
        self.entries.push(entry);
        self.entries.last_mut().expect("one was just added")
    }

    pub(super) fn entry_for(&mut self, mut attempt: Attempt, place: Place) -> Entry {
        attempt.write.read_message();
        let (number, cause) = (next_number(), self.cause_of(&attempt, &place));
        let Attempt { write, pages, loads_tab, network_id, release, .. } = attempt;
        Entry {
            number,
            key: number,
            at_ms: now_ms(),
            like: WriteRule::like(&write),
            write,
            shown: None,
            place,
            page_url: pages.into_iter().next(),
            cause,
            loads_tab,
            network_id,
            release,
            fate: Fate::Held,
            since: (Instant::now(), number),
            is_follow_up: false,
            is_told: false,
            is_awaited: false,
            watch: None,
        }
    }

    /// The call that the write is the doing of, as far as time and place can tell.
    fn cause_of(&mut self, attempt: &Attempt, place: &Place) -> Option<Cause> {
        let in_tab = |id: &Option<TargetId>| self.causes.iter().rfind(|cause| id.is_none() || cause.place.id == *id);
        let opener = attempt.tab.as_ref().and_then(|tab| tab.opener.clone());
        let last = in_tab(&place.id).or_else(|| opener.is_some().then(|| in_tab(&opener)).flatten()).cloned();
        if attempt.loads_tab {
            return last;
        }
        let is_on_document = |cause: &Cause| place.id.is_none() || cause.place.is(place);
        let Some(cause) = last.filter(is_on_document) else {
            if self.routine.len() < MAX_ENTRIES {
                self.routine.insert(attempt.write.shape());
            }
            return None;
        };
        let is_incidental = match cause.kind {
            CallKind::Navigation => true,
            CallKind::Input => attempt.write.is_opening(),
            CallKind::Code | CallKind::Request => false,
        };
        let is_routine = self.policy.allows(&attempt.write) || self.routine.contains(&attempt.write.shape());
        // The page goes on with the call's work once the person has answered, however long that took.
        let is_resumed = self.entries.iter().any(|entry| {
            let was_asked = matches!(entry.fate, Fate::Sent | Fate::Refused) && !entry.is_follow_up;
            let is_of_call = entry.cause.as_ref().is_some_and(|its| its.number == cause.number);
            was_asked && is_of_call && entry.answered_at().elapsed() < CAUSE_WINDOW
        });
        let is_late = Instant::now() > cause.lasts_until && !is_resumed;
        let is_pages_own = is_incidental || is_routine || attempt.is_gone || is_late;
        // A request that the agent makes itself is its doing, whatever it looks like.
        let is_direct = cause.kind == CallKind::Request && Instant::now() + CAUSE_WINDOW < cause.lasts_until;
        (!is_pages_own || is_direct).then_some(cause)
    }

    fn take_permit(&mut self, entry: &Entry) -> bool {
        let is_permit = |it: &Entry| {
            it.fate == Fate::Permitted && it.write.digest == entry.write.digest && it.since.0.elapsed() < HOLD_TIMEOUT
        };
        self.entries.iter().position(is_permit).map(|at| self.entries.remove(at)).is_some()
    }

    /// A page that retries by itself must not wear the person down. A new call of the agent's asks again.
    fn was_declined(&self, entry: &Entry) -> bool {
        let mut declined = self.entries.iter().filter(|it| matches!(it.fate, Fate::Refused | Fate::Expired));
        declined.any(|it| {
            let is_new_call = entry.cause.as_ref().is_some_and(|cause| cause.number > it.since.1);
            it.place.is(&entry.place) && it.like == entry.like && !is_new_call && !it.is_follow_up
        })
    }

    /// One write is often several requests. Another of the same kind is another write, and so is anything that the
    /// agent's own code sends.
    fn follows_approved(&self, entry: &mut Entry) -> bool {
        let sent = || self.entries.iter().filter(|it| it.fate == Fate::Sent && it.place.id == entry.place.id);
        let Some(approved) = sent().filter(|it| !it.is_follow_up).max_by_key(|it| it.since.1) else { return false };
        let group: Vec<_> = sent().filter(|it| it.key == approved.key).collect();
        let has_moved_on = self.causes.iter().any(|it| it.place.id == entry.place.id && it.number > approved.since.1);
        let follows = approved.cause.as_ref().is_some_and(|cause| !cause.kind.is_agents_own())
            && !has_moved_on
            && approved.like.site == entry.like.site
            && approved.place.is(&entry.place)
            && matches!(entry.write.kind, WriteKind::Form | WriteKind::Request)
            && !entry.write.is_delete()
            && group.iter().all(|it| it.like != entry.like)
            && group.iter().filter(|it| it.is_follow_up).count() < MAX_FOLLOW_UPS
            && group.iter().any(|it| it.answered_at().elapsed() < FOLLOW_UP_WINDOW);
        if follows {
            (entry.key, entry.cause) = (approved.key, approved.cause.clone());
            (entry.is_follow_up, entry.is_awaited) = (true, true);
        }
        follows
    }
}
