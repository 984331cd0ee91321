//! What the connection knows of sessions: which one is attached to each target, and its open dialog.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{Dialog, Notice, SessionId, TargetId};

/// How long a cached session is trusted before it is checked again.
pub const SESSION_TTL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Sessions {
    /// Each session, with the time when it was last known to be alive.
    pub by_target: HashMap<TargetId, (SessionId, Instant)>,
    dialogs: HashMap<SessionId, Dialog>,
}

impl Sessions {
    pub(crate) fn dialog(&self, session: &SessionId) -> Option<Dialog> {
        self.dialogs.get(session).cloned()
    }

    pub(crate) fn observe(&mut self, session: Option<&SessionId>, notice: &Notice) {
        match (notice, session) {
            // A page's own session is attached by the connection, and not by another session.
            (Notice::Attached(attached), parent) if parent.is_none() || attached.target_info.r#type != "page" => {
                let target = attached.target_info.target_id.clone();
                self.by_target.entry(target).or_insert_with(|| (attached.session_id.clone(), Instant::now()));
            }
            (Notice::Detached(detached), _) => self.forget(&detached.session_id),
            (Notice::DialogOpening(dialog), Some(session)) => {
                self.dialogs.insert(session.clone(), dialog.clone());
            }
            (Notice::DialogClosed(_) | Notice::Crashed(_), Some(session)) => {
                self.dialogs.remove(session);
            }
            _ => {}
        }
    }

    pub(crate) fn forget(&mut self, session: &SessionId) {
        self.by_target.retain(|_, (cached, _)| cached != session);
        self.dialogs.remove(session);
    }
}
