//! Chromium writes cookies to disk every 30 s. This copy, in memory only, brings the newer ones through a crash.

use std::time::Duration;

use ego_cdp::Connection;
use ego_cdp::protocol::{ClearCookies, GetAllCookies, SetCookies};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;

/// Changes that come together are copied together.
const BATCH: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct CookieBackup {
    json: Mutex<Option<String>>,
    stale: Notify,
}

impl CookieBackup {
    pub fn may_have_changed(&self) {
        self.stale.notify_one();
    }

    /// After a clean exit, the disk is at least as new.
    pub fn forget(&self) {
        *self.json.lock() = None;
    }

    pub(super) async fn follow(&self, cdp: &Connection) {
        loop {
            self.stale.notified().await;
            tokio::time::sleep(BATCH).await;
            if let Ok(all) = cdp.call(None, &GetAllCookies {}).await {
                *self.json.lock() = Some(Value::from(all.cookies).to_string());
            }
        }
    }

    pub(super) async fn restore(&self, cdp: &Connection) {
        let saved = self.json.lock().as_deref().and_then(|json| serde_json::from_str::<Vec<Value>>(json).ok());
        let Some(cookies) = saved else { return };
        // What is on disk may hold a login that was ended since.
        let _ = cdp.call(None, &ClearCookies {}).await;
        // One call each, because one bad cookie rejects its whole batch.
        join_all(cookies.into_iter().map(|cookie| cdp.call(None, &SetCookies { cookies: vec![cookie] }))).await;
    }
}
