//! Makes popups wait for us, so that they have their space's settings from their first request.
//!
//! A shared browser does not hold new pages unless asked, and no browser holds the first request of a tab from a
//! Ctrl-click. Both can be asked only for all pages or none. So we ask only while a tab has such settings, and the router
//! lets all other pages go at once.

use std::collections::HashSet;
use std::sync::OnceLock;

use ego_cdp::protocol::{AttachToBrowser, DisableFetch, EnableFetch, SessionId, SetAutoAttach, TargetId};
use parking_lot::Mutex;
use serde_json::json;

use super::Browser;

#[derive(Default)]
pub(super) struct PageHold {
    /// It is one of its own, since the end of a hold detaches every page that the session has attached.
    session: OnceLock<SessionId>,
    openers: Mutex<HashSet<TargetId>>,
}

impl Browser {
    pub(super) async fn prepare_page_hold(&self) {
        if let Ok(attached) = self.cdp.call(None, &AttachToBrowser {}).await {
            self.page_hold.session.get_or_init(|| attached.session_id);
        }
    }

    /// False for a remote browser that gives us no session of our own.
    pub fn can_hold_popups(&self) -> bool {
        self.page_hold.session.get().is_some()
    }

    pub fn is_page_hold(&self, session: Option<&SessionId>) -> bool {
        session.is_some() && session == self.page_hold.session.get()
    }

    /// Says whether this tab's popups must wait.
    pub fn hold_popups_of(&self, opener: &TargetId, must_wait: bool) {
        let (Some(session), mut openers) = (self.page_hold.session.get(), self.page_hold.openers.lock()) else {
            return;
        };
        let was_holding = !openers.is_empty();
        if must_wait {
            openers.insert(opener.clone());
        } else {
            openers.remove(opener);
        }
        let holds = !openers.is_empty();
        if holds == was_holding {
            return;
        }
        let patterns = json!([{ "resourceType": "Document" }]);
        match holds {
            true => self.cdp.call(Some(session), &EnableFetch { patterns, handle_auth_requests: false }).forget(),
            false => self.cdp.call(Some(session), &DisableFetch {}).forget(),
        }
        if self.is_shared() {
            let filter = holds.then(|| json!([{ "type": "page" }]));
            let attach = SetAutoAttach { auto_attach: holds, wait_for_debugger_on_start: holds, flatten: true, filter };
            self.cdp.call(Some(session), &attach).forget();
        }
    }
}
