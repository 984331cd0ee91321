//! What the guard on writes made of a request, as the history keeps it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::SiteRequest;
use crate::space::Space;

/// What became of a request that could not simply leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Approval {
    /// It waits for the person.
    Held,
    Approved,
    Refused,
    /// It was stopped without a question, as under `never`.
    Blocked,
    /// Its time ran out, or its page gave up on it.
    Unanswered,
    /// It was held when the daemon last saved the history, and that daemon has ended.
    Interrupted,
}

impl Space {
    /// Marks the request that has this one's id. The guard may hear of a request before its tab does, or in place of
    /// it, and then this becomes its entry.
    pub fn record_approval(self: &Arc<Self>, request: SiteRequest, approval: Approval) {
        let mut outcomes = self.trail.outcomes.lock();
        match outcomes.requests.iter_mut().rfind(|known| known.id == request.id) {
            Some(known) => known.approval = Some(approval),
            None => outcomes.push_request(SiteRequest { approval: Some(approval), is_early: true, ..request }),
        }
        drop(outcomes);
        self.trail_changed();
    }
}
