//! Has the browser itself choose "continue where you left off", without which it deletes session cookies along with its
//! last window. On macOS and Windows it signs that setting, and resets one that we wrote.

use std::path::Path;

use ego_cdp::protocol::*;
use serde_json::Value;

use super::Browser;
use super::connect::BrowserKind;
use crate::Result;

const FILE: &str = if cfg!(target_os = "linux") { "Default/Preferences" } else { "Default/Secure Preferences" };
/// The smallest page that may change settings.
const PAGE: &str = "chrome://settings/strings.m.js";
const CHOOSE: &str = "chrome.settingsPrivate.setPref('session.restore_on_startup', 1)";

fn is_chosen(user_data: &Path) -> bool {
    let settings = std::fs::read(user_data.join(FILE)).ok().and_then(|it| serde_json::from_slice::<Value>(&it).ok());
    settings.is_some_and(|settings| settings["session"]["restore_on_startup"] == 1)
}

impl Browser {
    /// It opens a page only once in a profile's life, and on Linux never.
    pub async fn keep_session_cookies(&self) {
        if matches!(&self.kind, BrowserKind::Own(_, profile) if !is_chosen(&profile.folder.path))
            && !self.choose_in_settings().await.unwrap_or(false)
        {
            self.warn(
                "This browser may end a session login when its last tab closes. Keep a tab open meanwhile.".into(),
            );
        }
    }

    async fn choose_in_settings(&self) -> Result<bool> {
        let (url, window_state) = ("about:blank".into(), self.has_windows.then_some("minimized"));
        let create = CreateTarget { url, new_window: true, background: true, window_state, ..CreateTarget::default() };
        let target_id = self.cdp.call(None, &create).await?.target_id;
        let choosing = async {
            let session = self.cdp.session(&target_id).await?;
            let page = Some(&session);
            self.cdp.call(page, &RunIfWaitingForDebugger {}).await?;
            self.cdp.call(page, &Navigate { url: PAGE.into(), referrer: None, referrer_policy: None }).await?;
            let choose = Evaluate { expression: CHOOSE.into(), await_promise: true, ..Evaluate::default() };
            Ok(self.cdp.call(page, &choose).await?.result.value == true)
        };
        let is_chosen = choosing.await;
        self.cdp.call(None, &CloseTarget { target_id }).forget();
        is_chosen
    }
}
