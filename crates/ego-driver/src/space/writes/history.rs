//! Puts the fates of writes into the space's history.

use std::sync::Arc;

use ego_cdp::protocol::RequestId;

use super::{Attempt, Fate};
use crate::policy::writes::{Write, WriteKind};
use crate::space::Space;
use crate::{Approval, SiteRequest};

/// The request as its tab announces it. The history would show it as sent, unless it is marked.
pub(super) fn announced(attempt: &Attempt) -> Option<SiteRequest> {
    Some(entry_of(&attempt.write, attempt.network_id.clone()?))
}

fn entry_of(write: &Write, id: RequestId) -> SiteRequest {
    let mut url = write.url.clone();
    // A channel's query often holds a session's key.
    if matches!(write.kind, WriteKind::Channel | WriteKind::Message) {
        url.set_query(None);
    }
    let method = if write.method == "WS" { "WEBSOCKET" } else { &write.method };
    SiteRequest::new(Some(id), method.to_owned(), url.as_str())
}

impl Space {
    pub(super) fn record_fate(self: &Arc<Self>, number: u64) {
        let ledger = self.writes.lock();
        let Some(entry) = ledger.entries.iter().find(|entry| entry.number == number) else { return };
        let approval = match entry.fate {
            Fate::Held => Approval::Held,
            Fate::Sent | Fate::Permitted => Approval::Approved,
            Fate::Refused => Approval::Refused,
            Fate::Forbidden | Fate::StoppedElsewhere => Approval::Blocked,
            Fate::Withdrawn | Fate::Expired => Approval::Unanswered,
        };
        let id = entry.network_id.clone().unwrap_or_else(|| RequestId(format!("write-{number}")));
        let request = entry_of(&entry.write, id);
        drop(ledger);
        self.record_approval(request, approval);
    }
}
