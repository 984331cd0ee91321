//! The protocol cannot choose a new tab's window, and an extension can. Ours has no code and no permissions.

use std::time::Duration;

use ego_cdp::Connection;
use ego_cdp::protocol::*;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::Desktop;
use crate::chromium::Browser;
use crate::config::package;
use crate::{Error, Result};

const START_TIMEOUT: Duration = Duration::from_secs(15);
const START_POLL: Duration = Duration::from_millis(10);

pub(super) struct Extension {
    cdp: Connection,
    /// Of its service worker, which stays awake while we are attached.
    session: SessionId,
}

impl Desktop {
    /// `None` if the browser refuses it, as under a policy that blocks extensions.
    pub(super) async fn extension(&self, browser: &Browser) -> Result<Option<&Extension>> {
        let load = async || match self.load(browser.cdp.clone()).await {
            Err(Error::Refused(why)) => {
                browser.warn(format!(
                    "This browser refuses the extension that keeps tabs out of the person's way ({why}). So each tab \
                     has a window of its own, and a click may take the desktop's focus."
                ));
                Ok(None)
            }
            loaded => loaded.map(Some),
        };
        Ok(self.extension.get_or_try_init(load).await?.as_ref())
    }

    async fn load(&self, cdp: Connection) -> Result<Extension> {
        let folder = package::for_browser(&self.home.dir("window-extension")?);
        let manifest = json!({
            "manifest_version": 3, "name": "ego-browser windows", "version": "1", "background": { "service_worker": "worker.js" }
        });
        for (name, text) in [("manifest.json", manifest.to_string()), ("worker.js", String::new())] {
            let path = folder.join(name);
            // Another profile's browser may be reading it.
            if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
                std::fs::write(&path, text).map_err(|error| Error::storage(path, error))?;
            }
        }
        let id = match cdp.call(None, &LoadExtension { path: folder.to_string_lossy().into_owned() }).await {
            Err(ego_cdp::Error::Protocol { message, .. }) => return Err(Error::Refused(message)),
            loaded => loaded?.id,
        };
        let deadline = Instant::now() + START_TIMEOUT;
        while Instant::now() < deadline {
            let targets =
                cdp.call(None, &FindTargets { filter: json!([{ "type": "service_worker" }]) }).await?.target_infos;
            if let Some(worker) = targets.into_iter().find(|target| target.url.contains(&id)) {
                let session =
                    cdp.call(None, &AttachToTarget { target_id: worker.target_id, flatten: true }).await?.session_id;
                let extension = Extension { cdp: cdp.clone(), session };
                if extension.run("chrome.tabs.create.name".into()).await.is_ok() {
                    return Ok(extension);
                }
            }
            sleep(START_POLL).await;
        }
        Err(Error::Refused("it did not start".into()))
    }
}

impl Extension {
    pub async fn create_tab(&self, window: i64) -> Result<()> {
        self.run(format!("chrome.tabs.create({{ windowId: {window}, active: false, url: 'about:blank' }})")).await
    }

    /// Moves the only tab of one window behind the front tab of another.
    pub async fn move_tab(&self, from: i64, to: i64) -> Result<()> {
        let query = format!("chrome.tabs.query({{ windowId: {from} }})");
        self.run(format!("{query}.then(([tab]) => chrome.tabs.move(tab.id, {{ windowId: {to}, index: -1 }}))")).await
    }

    async fn run(&self, expression: String) -> Result<()> {
        let call = Evaluate { expression, await_promise: true, return_by_value: true, ..Evaluate::default() };
        match self.cdp.call(Some(&self.session), &call).await?.exception_details {
            Some(thrown) => Err(Error::Protocol {
                method: "chrome.tabs".into(),
                message: crate::tab::console::print_exception(&thrown),
            }),
            None => Ok(()),
        }
    }
}
