//! Lets go of what `chromium/page_hold.rs` holds: a popup of ours once it has been set up, and all else at once.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::*;

use super::Router;
use crate::tab::Tab;

/// A popup that closes at once, or that its space has no room for, is never adopted.
const ADOPTION_TIMEOUT: Duration = Duration::from_secs(10);

impl Router {
    pub(super) fn on_held(self: &Arc<Self>, hold: SessionId, notice: Option<Notice>) {
        let router = self.clone();
        match notice {
            Some(Notice::Attached(page)) if !page.waiting_for_debugger => {
                self.browser.cdp.call(Some(&hold), &DetachFromTarget { session_id: page.session_id }).forget()
            }
            Some(Notice::Attached(page)) => drop(tokio::spawn(async move {
                router.adopted(&page.target_info.target_id, page.target_info.opener_id.as_ref()).await;
                router.resume_and_detach(Some(&hold), page.session_id);
            })),
            Some(Notice::RequestPaused(paused)) => drop(tokio::spawn(async move {
                match router.adopted(&TargetId(paused.frame_id.0.clone()), None).await {
                    Some(tab) if tab.is_unloaded_popup() => tab.answer_first_request(&hold, &paused),
                    _ => router
                        .browser
                        .cdp
                        .call(Some(&hold), &ContinueRequest { request_id: paused.request_id })
                        .forget(),
                }
            })),
            _ => {}
        }
    }

    /// The page's tab, if it is ours or about to be.
    async fn adopted(&self, page: &TargetId, opener: Option<&TargetId>) -> Option<Arc<Tab>> {
        let opener = match opener {
            _ if self.tab(page).is_some() => None,
            Some(opener) => self.tab(opener),
            None if self.tabs().iter().any(|tab| tab.expects_popup()) => self.opener_by_window(page).await,
            None => None,
        };
        if let Some(opener) = opener {
            let _ = tokio::time::timeout(ADOPTION_TIMEOUT, opener.until(|_| self.tab(page))).await;
        }
        self.tab(page)
    }
}
