//! The waits of a [`Page`].

use std::time::Duration;

use super::Page;
use super::access::Access;
use super::labels::TabHandle;
use super::mask::Verbatim;
use crate::page::read::fetch::{self, RESPONSE_TIMEOUT};
use crate::page::{ACTION_TIMEOUT, Op, settle, waits};
use crate::tab::frames::Stage;
use crate::{Download, FetchedResponse, LoadState, Presence, Result, Target};

const LOAD_TIMEOUT: Duration = Duration::from_secs(15);
pub(super) const WAIT_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);

/// A URL that was waited for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchedUrl {
    /// The form that passed the test. It may hold secrets.
    pub passed: String,
    /// The form to show.
    pub masked: String,
}

impl Page {
    /// True once the load event has come, false on a timeout.
    pub async fn wait_for_load(&self) -> Result<bool> {
        let wait = |op| async move { waits::for_state(&op, |state| state.has_reached(Stage::Loaded)).await };
        self.run(LOAD_TIMEOUT, wait).await
    }

    /// True once the tab's URL holds `part`, false on a timeout.
    pub async fn wait_for_url(&self, part: &str) -> Result<bool> {
        let wait = |op| async move { waits::for_state(&op, |state| state.top().url.contains(part)).await };
        self.run(WAIT_TIMEOUT, wait).await
    }

    /// True once the page has come that far, false on a timeout.
    pub async fn wait_for_load_state(&self, state: LoadState) -> Result<bool> {
        self.run(LOAD_TIMEOUT, |op| async move { waits::for_load_state(&op, state).await }).await
    }

    /// The first URL that passes the test: that of this tab, or else of a popup that its last action opened, which is
    /// then given too. `None` on a timeout. A URL may pass as it is, or with its secrets hidden, as results show it.
    pub async fn wait_for_matching_url(
        &self,
        test: impl Fn(&str) -> bool,
    ) -> Result<Option<(MatchedUrl, Option<TabHandle>)>> {
        let (space, mut changes) = (self.agent.space_for_pages()?, self.agent.driver.changes());
        let wait = |op: Op| async move {
            let passing = |tab: &crate::tab::Tab| {
                let exact = tab.url();
                let masked = space.secrets.mask(exact.clone());
                let passed = [exact, masked.clone()].into_iter().find(|url| test(url))?;
                Some(MatchedUrl { passed, masked })
            };
            loop {
                let popups: Vec<_> =
                    op.tab().state().effects.popups.iter().filter_map(std::sync::Weak::upgrade).collect();
                let mut arrived = popups.iter().filter(|popup| !popup.state().ended && popup.url() != "about:blank");
                let in_popup = || arrived.find_map(|popup| Some((passing(popup)?, Some(TabHandle::of(&space, popup)))));
                let found = passing(op.tab()).map(|url| (url, None)).or_else(in_popup);
                if found.is_some() || op.is_overdue() {
                    return Ok(Verbatim(found));
                }
                tokio::select! {
                    _ = changes.changed() => {}
                    ended = waits::for_state(&op, |_| false) => drop(ended?),
                }
            }
        };
        Ok(self.run(WAIT_TIMEOUT, wait).await?.0)
    }

    /// True once the page's expression is truthy, false on a timeout. It is tried each `interval`, or else often.
    pub async fn wait_for_expression(&self, source: &str, interval: Option<Duration>) -> Result<bool> {
        let wait = |op| async move { waits::for_expression(&op, source, interval).await };
        self.run_as(Access::Script, WAIT_TIMEOUT, wait).await
    }

    /// True once the element is as asked, false on a timeout.
    pub async fn wait_for_element(&self, target: impl Into<Target>, presence: Presence) -> Result<bool> {
        let target = &target.into();
        self.run(WAIT_TIMEOUT, |op| async move { waits::for_element(&op, target, presence).await }).await
    }

    /// True once no request has been under way for `quiet`. Streams and long polls do not count.
    pub async fn wait_for_network_idle(&self, quiet: Duration) -> Result<bool> {
        self.run(WAIT_TIMEOUT, |op| async move { waits::for_network_idle(&op, quiet).await }).await
    }

    /// The next finished response whose URL holds `part`, counting from the start of the last action or navigation.
    pub async fn wait_for_response(&self, part: &str) -> Result<FetchedResponse> {
        self.wait_for_response_in(part, None).await
    }

    /// The same, with the body's `encoding`, where the response names none or a wrong one.
    pub async fn wait_for_response_in(&self, part: &str, encoding: Option<&str>) -> Result<FetchedResponse> {
        self.run(RESPONSE_TIMEOUT, |op| async move { fetch::next_response(&op, part, encoding).await }).await
    }

    /// The download that the last actions began, once it is complete. If they began several, each call gives the next.
    pub async fn wait_for_download(&self) -> Result<Download> {
        let (run, limit) = (self.agent.run_id, self.options.timeout.unwrap_or(DOWNLOAD_TIMEOUT));
        self.in_space(|space| async move {
            let collected = space.downloads.collect(run, || space.other_runs(run), limit).await?;
            if collected.is_earlier {
                self.agent.note("The last actions began no download, so waitForDownload gave an earlier one.");
            }
            Ok(collected.download)
        })
        .await
    }

    /// The names of the downloads that [`Page::wait_for_download`] has yet to give.
    #[doc(hidden)]
    pub async fn pending_downloads(&self) -> Result<Vec<String>> {
        self.in_space(|space| async move { Ok(space.downloads.waiting()) }).await
    }

    /// Waits as a read does for what the last action set off, and reads nothing.
    pub async fn settle(&self) -> Result<()> {
        self.run(ACTION_TIMEOUT, |op| async move { settle::run(&op).await }).await
    }
}
