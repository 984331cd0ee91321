//! Waits until the browser has written its local storage, which no call makes it do sooner.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use ego_cdp::protocol::{Evaluate, SessionId};
use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::Browser;
use super::connect::BrowserKind;

/// The browser begins to write a change one second after it.
const DELAY: Duration = Duration::from_millis(1100);
const TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

impl Browser {
    /// `pages` are the sessions of the tabs that use the profile's storage.
    pub async fn await_local_storage(&self, pages: Vec<SessionId>) {
        let BrowserKind::Own(_, profile) = &self.kind else { return };
        let database = profile.folder.path.join("Default/Local Storage/leveldb");
        let written = join_all(pages.iter().map(|page| self.await_marker(page, &database)));
        let _ = tokio::join!(timeout(TIMEOUT, written), sleep(DELAY));
    }

    /// A key that is set and removed leaves nothing for the page. Its removal is written with the earlier changes.
    async fn await_marker(&self, page: &SessionId, database: &Path) {
        let key = format!("ego-browser-{:x}", RandomState::new().hash_one(()));
        let expression = format!("localStorage.setItem('{key}', ''); localStorage.removeItem('{key}')");
        let call = Evaluate { expression, ..Evaluate::default() };
        // A page that shows a dialog does not answer, and a blank one has no storage.
        let is_marked = matches!(timeout(DELAY, self.cdp.call(Some(page), &call)).await, Ok(Ok(it)) if it.exception_details.is_none());
        while is_marked && log_has(database, &key) == Some(false) {
            sleep(POLL_INTERVAL).await;
        }
    }
}

/// `None` if the browser keeps its local storage in another form.
fn log_has(database: &Path, key: &str) -> Option<bool> {
    let files = std::fs::read_dir(database).ok()?.flatten().map(|file| file.path());
    let mut logs = files.filter(|path| path.extension().is_some_and(|end| end == "log")).flat_map(std::fs::read);
    Some(logs.any(|log| String::from_utf8_lossy(&log).contains(key)))
}
