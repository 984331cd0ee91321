//! The closing note of a run: what is waiting in the space that the agent has not looked at.

use std::mem;
use std::time::Duration;

use super::Page;
use crate::Result;
use crate::page::{prompts, read};
use crate::text::clip;

const ALERTS_TIMEOUT: Duration = Duration::from_secs(1);

impl Page {
    pub(crate) async fn summarize_unseen(&self) -> Result<Option<String>> {
        let space = self.agent.space_for_pages()?;
        let summary = async {
            let mut found = Vec::new();
            for tab in space.tabs_of(self.agent.run_id) {
                tab.browser.cookies.may_have_changed();
                let op = self.op(space.clone(), tab.clone(), ALERTS_TIMEOUT);
                if tab.update(|state| mem::take(&mut state.acted_unseen)) {
                    let alerts = read::new_alerts(&op).await;
                    found.extend(alerts.unwrap_or_default().iter().map(|alert| format!("a page alert {alert:?}")));
                }
                let missed = tab.update(|state| mem::take(&mut state.missed_alerts));
                found.extend(missed.iter().map(|alert| format!("a page alert {alert:?}, now gone")));
                prompts::report(&op);
                if let Some(dialog) = tab.dialog() {
                    found.push(format!("an open {} {:?} (handleDialog)", dialog.kind, clip(&dialog.message, 200)));
                }
            }
            for tab in space.tabs_of(self.agent.run_id) {
                if !tab.update(|state| mem::replace(&mut state.noticed, true)) {
                    found.push(format!("a new tab {} (switchTab('{}'))", clip(&tab.url(), 200), tab.id.0));
                }
            }
            found
                .extend(space.downloads.announce().iter().map(|name| format!("a download {name:?} (waitForDownload)")));
            Ok((!found.is_empty()).then(|| space.secrets.clean(format!("Not looked at: {}.", found.join("; ")))))
        };
        space.as_agent(summary).await
    }
}
