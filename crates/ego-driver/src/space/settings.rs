//! Keeps a space's settings for testing, and passes each change on to its tabs.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::Done;
use futures_util::future::join_all;
use tokio::time::Instant;

use super::Space;
use crate::Result;
use crate::policy::MASK;
use crate::tab::TabOwner;
use crate::tab::settings::Settings;

/// A page that is behind a dialog, or is navigating, confirms nothing. It has the settings before it runs again.
const CONFIRM_TIMEOUT: Duration = Duration::from_secs(2);

impl Space {
    /// What the agent has asked for.
    pub fn settings(&self) -> Arc<Settings> {
        self.settings.lock().clone()
    }

    /// A mock's answer may hold a real token, which no file of ours may.
    pub(super) fn saved_settings(&self) -> Settings {
        let mut settings = Settings::clone(&self.settings());
        for mock in &mut settings.mocks {
            mock.pattern = self.secrets.redact(&mock.pattern).replace(MASK, "*");
            mock.body = self.secrets.redact_body(std::mem::take(&mut mock.body));
            self.secrets.redact_headers(&mut mock.headers, &[]);
        }
        settings
    }

    pub(super) fn settings_in_force(&self) -> Arc<Settings> {
        let settings = match (self.agent_has_control(), self.is_left_for_person()) {
            (true, false) => self.settings(),
            (true, true) => Arc::new(Settings { has_persons_clipboard: true, ..Settings::clone(&self.settings()) }),
            (false, _) => Arc::new(self.settings().for_person()),
        };
        let guards_writes = self.has_write_guard().then(|| self.guards_writes_now());
        if guards_writes.is_none() {
            settings
        } else {
            Arc::new(Settings { guards_writes, ..Settings::clone(&settings) })
        }
    }

    pub(super) fn pass_on_settings(&self) -> Vec<Pending<Done>> {
        let settings = self.settings_in_force();
        self.tabs().iter().flat_map(|tab| tab.apply_settings(&settings)).collect()
    }

    /// A change that fails leaves everything as it was.
    pub async fn change_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        let outcome = {
            let mut settings = self.settings.lock();
            let mut changed = Settings::clone(&settings);
            let outcome = change(&mut changed)?;
            *settings = Arc::new(changed);
            outcome
        };
        self.changed();
        let deadline = Instant::now() + CONFIRM_TIMEOUT;
        for reply in join_all(self.pass_on_settings().into_iter().map(|call| call.until(deadline))).await {
            if let Err(error @ ego_cdp::Error::Protocol { .. }) = reply {
                tracing::warn!(%error, "a session did not take a setting");
            }
        }
        Ok(outcome)
    }
}
