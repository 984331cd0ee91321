//! What an agent is told of its writes.

use std::sync::Arc;

use ego_cdp::protocol::RequestId;

use super::Fate;
use super::ledger::Entry;
use crate::page::writes::CallKind;
use crate::policy::writes::WriteKind;
use crate::space::Space;
use crate::tab::Tab;
use crate::tab::usage::RunId;
use crate::text::clip;

const MAX_NAMED: usize = 3;
const MAX_URL_CHARS: usize = 150;

/// A write and its fate.
pub(crate) struct Report {
    pub method: String,
    pub url: String,
    pub fate: Fate,
    /// The page sent it by itself.
    pub is_background: bool,
    pub tab: Option<Arc<Tab>>,
    pub network_id: Option<RequestId>,
}

impl Report {
    pub fn is_unsent(&self) -> bool {
        !matches!(self.fate, Fate::Held | Fate::Sent | Fate::Permitted)
    }
}

/// The writes by method and address, each once.
pub(crate) fn names<'a>(reports: impl IntoIterator<Item = &'a Report>) -> String {
    let mut names = Vec::new();
    for report in reports {
        let name = format!("{} {}", report.method, report.url);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let more = names.split_off(names.len().min(MAX_NAMED)).len();
    names.extend((more > 0).then(|| format!("and {more} more")));
    names.join(", ")
}

impl Space {
    fn report(&self, entry: &Entry) -> Report {
        // The query is left out, apart from what tells one purpose of an endpoint from another.
        let address = &entry.write.url[..url::Position::AfterPath];
        let like = entry.like.request.to_string();
        let purpose = like.find('?').map_or("", |at| &like[at..]);
        Report {
            method: entry.write.method.clone(),
            url: clip(&self.secrets.clean(self.secrets.redact(&format!("{address}{purpose}"))), MAX_URL_CHARS),
            fate: entry.fate,
            is_background: entry.cause.is_none(),
            tab: entry.place.tab.upgrade(),
            network_id: entry.network_id.clone(),
        }
    }

    /// Reports the writes that pass the test, which then count as told.
    fn tell(&self, test: impl Fn(&Entry) -> bool) -> Vec<Report> {
        let mut ledger = self.writes.lock();
        let told = ledger.entries.iter_mut().filter(|entry| test(entry)).map(|entry| {
            entry.is_told = true;
            self.report(entry)
        });
        told.collect()
    }

    /// The held writes that keep the agent from acting in the tab. With `even_reads`, those that keep it from reading.
    pub fn writes_holding_up(&self, tab: &Tab, even_reads: bool) -> Vec<Report> {
        self.tell(|entry| entry.blocks_page(tab) || (!even_reads && entry.holds_up(tab)))
    }

    /// The page answers no call then.
    pub fn holds_form_of(&self, tab: &Tab) -> bool {
        self.writes.lock().held().any(|entry| entry.blocks_page(tab))
    }

    /// Whether a write of the run has been held since `mark`. With `only_blocking`, one that a call may be stuck on.
    pub fn has_held_since(&self, mark: u64, run: RunId, only_blocking: bool) -> bool {
        let current = self.current_tab_of(run).map(|tab| tab.id.clone());
        self.writes.lock().held().filter(|entry| entry.number > mark).any(|entry| {
            let kind = entry.cause.as_ref().filter(|cause| cause.run == run).map(|cause| cause.kind);
            let is_blocking = kind.is_some_and(CallKind::is_agents_own) || entry.write.kind == WriteKind::Form;
            (kind.is_some() && (is_blocking || !only_blocking)) || (entry.loads_tab && entry.place.id == current)
        })
    }

    /// What the run's calls since `mark` have caused, and was not sent.
    pub fn writes_stopped_since(&self, mark: u64, run: RunId) -> Vec<Report> {
        self.tell(|entry| {
            let is_ours = entry.cause.as_ref().is_some_and(|cause| cause.number > mark && cause.run == run);
            is_ours && entry.fate != Fate::Sent
        })
    }

    pub fn writes_held_since(&self, mark: u64) -> Vec<Report> {
        self.tell(|entry| entry.fate == Fate::Held && entry.number > mark && (entry.cause.is_some() || entry.loads_tab))
    }

    /// The news that no error or result has carried. That a page's own write went out is none.
    pub fn untold_writes(&self) -> Vec<Report> {
        self.tell(|it| {
            !it.is_told && (it.fate != Fate::Sent || (it.is_awaited && it.cause.is_some() && !it.is_follow_up))
        })
    }

    /// What `waitForApproval` is about: the agent's own writes if there are any, or else the page's.
    pub fn awaited_writes(&self) -> Vec<Report> {
        let has_own = self.writes.lock().entries.iter().any(|entry| entry.is_awaited && entry.cause.is_some());
        self.tell(|entry| entry.is_awaited && entry.cause.is_some() == has_own)
    }

    pub fn forget_awaited_writes(&self) {
        self.writes.lock().entries.iter_mut().for_each(|entry| entry.is_awaited &= entry.fate == Fate::Held);
    }
}
