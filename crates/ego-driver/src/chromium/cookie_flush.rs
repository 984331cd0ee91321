//! Has Chromium write its cookies to disk at least twice a second, where it would do so every 30 s.
//!
//! The profile's own database is then the only copy. So a recovery has nothing older to restore, and values are
//! never less protected than the browser keeps them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ego_cdp::Connection;
use ego_cdp::protocol::{ClearDataForOrigin, SessionId, SetCookies};
use serde_json::json;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

const INTERVAL: Duration = Duration::from_millis(500);
/// Changes that come together are written together.
const PAUSE: Duration = Duration::from_millis(100);
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);
/// No site can have this host.
const UNUSED_HOST: &str = "ego-browser.invalid";
/// Chromium commits as soon as this many changes are pending.
pub(super) const COMMIT_BATCH: usize = 512;

#[derive(Default)]
pub(crate) struct CookieFlusher {
    /// A page has run since the last flush.
    had_page: AtomicBool,
    wake: Notify,
}

impl CookieFlusher {
    pub fn page_opened(&self) {
        self.had_page.store(true, Ordering::Relaxed);
    }

    /// Brings the next flush forward.
    pub fn may_have_changed(&self) {
        self.wake.notify_one();
    }

    /// Never ends. `pages` gives the sessions of the tabs that use the profile's cookies.
    pub(super) async fn run(&self, cdp: &Connection, pages: impl Fn() -> Vec<SessionId>) {
        loop {
            let _ = timeout(INTERVAL - PAUSE, self.wake.notified()).await;
            sleep(PAUSE).await;
            self.flush(cdp, pages()).await;
        }
    }

    pub async fn flush(&self, cdp: &Connection, pages: Vec<SessionId>) {
        if flush_through_page(cdp, pages).await {
            self.had_page.store(true, Ordering::Relaxed);
        } else if self.had_page.swap(false, Ordering::Relaxed) {
            flush_without_page(cdp).await;
        }
    }
}

/// Every deletion ends in a commit, even one that matches nothing. The browser answers, so the page may be busy.
/// With nothing pending, this does not touch the disk.
async fn flush_through_page(cdp: &Connection, pages: Vec<SessionId>) -> bool {
    let delete_nothing = ClearDataForOrigin { origin: format!("https://{UNUSED_HOST}"), storage_types: "cookies" };
    for page in pages {
        if let Ok(Ok(_)) = timeout(FLUSH_TIMEOUT, cdp.call(Some(&page), &delete_nothing)).await {
            return true;
        }
    }
    false
}

/// The deletion needs a live page. This fills a batch instead, which costs about a hundred times as much.
async fn flush_without_page(cdp: &Connection) {
    let cookie = |value: usize| json!({ "domain": UNUSED_HOST, "name": "flush", "value": value.to_string() });
    // Each new value is two changes: a deletion and an addition.
    let mut cookies: Vec<_> = (0..=COMMIT_BATCH / 2).map(cookie).collect();
    let mut expired = cookie(0);
    expired["expires"] = json!(1);
    cookies.push(expired);
    let _ = timeout(FLUSH_TIMEOUT, cdp.call(None, &SetCookies { cookies })).await;
}
