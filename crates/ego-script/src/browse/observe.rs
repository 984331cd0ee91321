//! Fills the report with the page as it stands.

use std::{fs, path::Path};

use ego_driver::RequestSummary;
use serde_json::{Value, json};

use super::{
    report::{Download, Events, SnapshotEntry},
    run::{SpecRun, seconds},
};
use crate::{
    Failure,
    results::{DownloadedFile, LoggedMessage, OpenTab, SnapshotRefs},
};

const MAX_LIMIT: u32 = 200;
/// The first read waits for the page to settle, however short the limit of the actions.
const LEAST_READ_MS: u32 = 5000;

impl SpecRun<'_> {
    /// Reads every part that it can, and gives the first failure.
    pub async fn observe(&mut self) -> Result<(), Failure> {
        let spec = self.spec;
        let parts = [
            self.extract().await,
            if spec.snapshot { self.take_snapshot().await } else { Ok(()) },
            if spec.screenshot { self.take_screenshot().await } else { Ok(()) },
            if spec.cookies { self.read_cookies().await } else { Ok(()) },
            self.collect_downloads().await,
            if spec.events { self.read_events().await } else { Ok(()) },
        ];
        let tab: OpenTab = self.read("currentTab", json!({})).await?;
        (self.report.url, self.report.title) = (Some(tab.url), Some(tab.title));
        parts.into_iter().collect()
    }

    async fn extract(&mut self) -> Result<(), Failure> {
        let what = self.spec.extract.as_deref().unwrap_or("text");
        let extracted: Option<String> = if ["text=", "xpath=", "loc="].iter().any(|kind| what.starts_with(kind)) {
            self.read_in_time("textOf", json!({ "target": what })).await?
        } else {
            let timeout = seconds(self.spec.timeout_ms.max(LEAST_READ_MS));
            self.read("extract", json!({ "what": what, "timeout": timeout })).await?
        };
        if extracted.is_none() {
            self.note("The selector in extract matched nothing.".into());
        }
        self.report.text = Some(extracted.unwrap_or_default());
        Ok(())
    }

    async fn take_screenshot(&mut self) -> Result<(), Failure> {
        let path = self.read("captureScreenshot", json!({ "full": self.spec.full_page })).await?;
        self.report.screenshot = Some(path);
        Ok(())
    }

    async fn read_cookies(&mut self) -> Result<(), Failure> {
        self.report.cookies = Some(self.read("getCookies", json!({})).await?);
        Ok(())
    }

    async fn take_snapshot(&mut self) -> Result<(), Failure> {
        let snapshot: SnapshotRefs = self.read("snapshot", json!({ "interactive": true })).await?;
        let mut entries = Vec::new();
        for found in snapshot.refs {
            let Some(locator) = found.loc else { continue };
            let r#ref = format!("e{}", entries.len() + 1);
            entries.push(SnapshotEntry { r#ref, role: found.role, name: found.name, selector: selector(&locator) });
        }
        entries.truncate(self.kept("snapshot", "first", entries.len(), self.spec.snapshot_limit));
        self.report.snapshot = Some(entries);
        Ok(())
    }

    async fn read_events(&mut self) -> Result<(), Failure> {
        let messages: Vec<LoggedMessage> = self.read("consoleMessages", json!({})).await?;
        let requests: Vec<RequestSummary> = self.read("networkRequests", json!({})).await?;
        let (errors, console): (Vec<_>, Vec<_>) = messages.iter().partition(|message| message.level == "pageerror");
        let answered = requests.iter().filter(|request| request.status.is_some());
        let failed = requests.iter().filter(|request| request.error.is_some());
        let events = Events {
            console: self.latest("console", console.iter().map(|message| json!(message)).collect()),
            page_errors: self
                .latest("page_errors", errors.iter().map(|error| json!({ "message": error.text })).collect()),
            network: self.latest("network", answered.map(|request| json!(request)).collect()),
            request_failed: self.latest("request_failed", failed.map(|request| json!(request)).collect()),
        };
        self.report.events = Some(events);
        Ok(())
    }

    /// The last events of a list, as many as the spec allows.
    fn latest(&mut self, list: &str, mut events: Vec<Value>) -> Vec<Value> {
        let count = self.kept(list, "last", events.len(), self.spec.event_limit);
        events.split_off(events.len() - count)
    }

    /// How many of a list to keep. A cut is noted.
    fn kept(&mut self, list: &str, end: &str, length: usize, limit: u32) -> usize {
        let limit = limit.min(MAX_LIMIT) as usize;
        if length > limit {
            self.note(format!("{list} has the {end} {limit} of {length}."));
        }
        length.min(limit)
    }

    async fn collect_downloads(&mut self) -> Result<(), Failure> {
        self.report.downloads = Some(Vec::new());
        let pending: Vec<String> = self.read("pendingDownloads", json!({})).await?;
        for _ in pending {
            match self.read_in_time("waitForDownload", json!({})).await {
                Ok(DownloadedFile { suggested_filename, path }) if self.spec.downloads => {
                    self.report.downloads.get_or_insert_default().push(Download { suggested_filename, path });
                }
                Ok(DownloadedFile { suggested_filename: name, path }) => {
                    // The folder goes too, unless it holds earlier downloads.
                    let _ = fs::remove_file(&path).map(|()| Path::new(&path).parent().map(fs::remove_dir));
                    self.note(format!("The download {name:?} was discarded, since downloads is false."));
                }
                Err(failure) if self.spec.downloads => return Err(failure),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// The locator as a selector for a spec. A locator that is only CSS is given as plain CSS.
fn selector(locator: &str) -> String {
    let css = locator.strip_prefix("css:").filter(|css| !css.contains(" >> "));
    css.map_or_else(|| format!("loc={locator}"), str::to_owned)
}
