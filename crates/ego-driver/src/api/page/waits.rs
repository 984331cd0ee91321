//! The waits of a [`Page`].

use std::time::Duration;

use super::Page;
use crate::page::read::fetch::{self, RESPONSE_TIMEOUT};
use crate::page::{ACTION_TIMEOUT, settle, waits};
use crate::tab::frames::Stage;
use crate::{Download, FetchedResponse, Presence, Result, Target};

const LOAD_TIMEOUT: Duration = Duration::from_secs(15);
const WAIT_TIMEOUT: Duration = Duration::from_secs(10);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);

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
