//! Notices that a navigation waits behind the browser's prompt for a client certificate.
//!
//! Nothing announces that prompt, and a page answers no call while it navigates. But the prompt swallows input, and our
//! script tells of a key by itself.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::RequestId;
use tokio::time::{sleep, timeout};

use super::Tab;
use super::prompts::Prompt;
use super::state::TabState;
use crate::Dialog;

/// Nearly every connection is made before the first check.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How long news of the key may come after the browser's word that it has dealt with it.
const NEWS_TIMEOUT: Duration = Duration::from_millis(500);

impl TabState {
    fn is_connecting_for_page(&self, id: &RequestId) -> bool {
        let is_pending = self.top().navigation.as_ref().is_some_and(|pending| pending.loader.as_ref() == Some(&id.0));
        is_pending && self.requests.get(&id.0).is_some_and(|request| self.requests.is_connecting(request))
    }

    /// The prompt, while it holds up the tab's navigation. Like a dialog, it then ends every wait.
    pub(super) fn blocking_certificate_prompt(&self) -> Option<Dialog> {
        let blocks =
            |open: &&Prompt| matches!(open, Prompt::Certificate { request } if self.is_connecting_for_page(request));
        self.prompts.open.as_ref().filter(blocks).filter(|_| !self.prompts.person_sees_them).map(Prompt::describe)
    }
}

impl Tab {
    /// Call it for each request for a document over HTTPS.
    pub(super) fn watch_for_certificate_prompt(self: &Arc<Self>, request: RequestId) {
        let tab = self.clone();
        tokio::spawn(async move {
            let may_be_asking = || {
                let state = tab.state();
                let can_hear = state.top().our_context.is_some() && !state.top().is_pdf;
                can_hear && !state.ended && state.is_connecting_for_page(&request)
            };
            loop {
                sleep(CHECK_INTERVAL).await;
                if !may_be_asking() {
                    return;
                }
                if tab.swallows_probe().await && may_be_asking() {
                    return tab.update(|state| state.prompts.show(Prompt::Certificate { request }));
                }
            }
        });
    }

    async fn swallows_probe(&self) -> bool {
        let before = self.state().prompts.probes_heard;
        let heard = self.until(|state| (state.prompts.probes_heard > before).then_some(()));
        self.send(&super::prompts::probe()).await.is_ok() && timeout(NEWS_TIMEOUT, heard).await.is_err()
    }
}
