//! What site learnings need to know of a run: which sites it has reached, and which it has been told of.

use std::time::Duration;

use crate::page::read;
use crate::space::first_visits::FirstVisit;
use crate::tab::TabOwner;
use crate::{Agent, PageOptions, Result};

/// A busy page must not hold up the call that reached it.
const MATCH_TIMEOUT: Duration = Duration::from_secs(1);

#[doc(hidden)]
impl Agent {
    /// The places that the chosen space's tabs show for the first time. It asks the browser nothing.
    pub fn take_first_visits(&self) -> Vec<FirstVisit> {
        let Some(space) = self.chosen().ok().filter(|space| space.agent_has_control()) else { return Vec::new() };
        space.tabs_of(self.run_id).iter().filter_map(|tab| space.first_visits.take(tab)).collect()
    }

    /// Those of the `topics` that the chosen space has not been told of. They count as announced from now on.
    pub fn take_unannounced(&self, mut topics: Vec<String>) -> Result<Vec<String>> {
        let space = self.chosen()?;
        topics.retain(|topic| space.first_visits.announce(topic));
        Ok(topics)
    }

    /// Whether each CSS selector matches in a tab now. It waits for nothing and leaves no trace: a page that cannot
    /// answer matches none.
    pub async fn matches_selectors(&self, tab: &str, selectors: &[String]) -> Result<Vec<bool>> {
        let space = self.chosen()?;
        let ask = async {
            let tab = space.tabs().into_iter().find(|known| known.id.0 == tab && known.dialog().is_none())?;
            let op = self.page(PageOptions::default()).op(space.clone(), tab, MATCH_TIMEOUT);
            tokio::time::timeout(MATCH_TIMEOUT, read::match_selectors(&op, selectors)).await.ok()?.ok()
        };
        space.as_agent(async { Ok(ask.await.unwrap_or_else(|| vec![false; selectors.len()])) }).await
    }
}
