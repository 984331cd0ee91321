//! The end of a run: a view of the page, and a note on what else is waiting in the space.

use std::mem;
use std::time::Duration;

use ego_snapshot::ViewOptions;

use super::Page;
use super::access::Access;
use crate::Result;
use crate::page::actions::fill;
use crate::page::navigate::BLANK;
use crate::page::{READ_TIMEOUT, prompts, read};
use crate::tab::TabOwner;
use crate::text::clip;

const ALERTS_TIMEOUT: Duration = Duration::from_secs(1);
const VIEW_TIMEOUT: Duration = Duration::from_secs(4);

impl Page {
    /// The view with which a run would end now, and the lines and rows that hold any of `words`.
    pub async fn look(&self, words: Vec<String>) -> Result<String> {
        let options = ViewOptions { words, needs_overview: true, reports_no_change: true, ..ViewOptions::default() };
        let view = self.run_as(Access::Read, READ_TIMEOUT, |op| async move { read::view::unseen(&op, options).await });
        Ok(view.await?.unwrap_or_default())
    }

    /// What the agent has not yet seen of the run's current tab, if the run changed it, came to it, or failed.
    pub(crate) async fn view_unseen(&self, options: ViewOptions) -> Result<Option<String>> {
        let space = self.agent.space_for_pages()?;
        let Some(tab) = space.current_tab_of(self.agent.run_id) else { return Ok(None) };
        let is_due = tab.update(|state| {
            let is_wanted =
                (state.needs_view && (state.acted_unseen || !options.only_messages)) || options.needs_overview;
            state.needs_view = false;
            is_wanted && !state.maybe_stuck && !state.crashed && state.top().url != BLANK
        });
        if !is_due || tab.dialog().is_some() || space.holds_form_of(&tab) {
            return Ok(None);
        }
        space.allowed_folders().map_or(Ok(()), |allowed| tab.check_shown_files(&allowed))?;
        let op = self.op(space.clone(), tab, VIEW_TIMEOUT);
        let view = async {
            // A value that is about to be undone must not show as if it were kept.
            fill::changes::check(&op).await;
            read::view::unseen(&op.with_new_timeout(VIEW_TIMEOUT), options).await
        };
        let view = space.as_agent(Box::pin(view)).await?;
        Ok(view.map(|view| space.secrets.mask(view)))
    }

    pub(crate) async fn summarize_unseen(&self) -> Result<Option<String>> {
        let space = self.agent.space_for_pages()?;
        let summary = async {
            let mut found = Vec::new();
            for tab in space.tabs_of(self.agent.run_id).into_iter().filter(|tab| !space.holds_form_of(tab)) {
                tab.browser.cookies.may_have_changed();
                let op = self.op(space.clone(), tab.clone(), ALERTS_TIMEOUT);
                fill::changes::check(&op).await;
                let op = op.with_new_timeout(ALERTS_TIMEOUT);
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
                    let by_label = space.mark_of(&tab).label.map(|label| format!("task.page('{label}')"));
                    let way = by_label.unwrap_or_else(|| format!("switchTab('{}')", tab.id.0));
                    found.push(format!("a new tab {} ({way})", clip(&tab.url(), 200)));
                }
            }
            found
                .extend(space.downloads.announce().iter().map(|name| format!("a download {name:?} (waitForDownload)")));
            Ok((!found.is_empty()).then(|| space.secrets.clean(format!("Not looked at: {}.", found.join("; ")))))
        };
        space.as_agent(summary).await
    }
}
