//! Gives each download to the space whose page began it.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Event;
use ego_cdp::protocol::*;

use super::Router;
use crate::chromium::remote;
use crate::space::Space;
use crate::space::downloads::Origin;
use crate::tab::{Tab, TabOwner};

/// The browser ends a navigation's request just before it announces the download that came of it.
const REQUEST_TO_DOWNLOAD: Duration = Duration::from_secs(1);

/// The request tells who began a download that was slow to start. Without one, it is whoever acted last.
fn origin_of(download: &DownloadWillBegin, space: &Space, tab: &Tab) -> Origin {
    let state = tab.state();
    let request = state.requests.iter().rfind(|request| {
        request.summary.url == download.url && request.ended.is_none_or(|at| at.elapsed() < REQUEST_TO_DOWNLOAD)
    });
    let is_private = request.map(|request| request.private);
    drop(state);
    if is_private.unwrap_or_else(|| !space.agent_has_control() || space.downloads.person_acted_last()) {
        return Origin::Person;
    }
    Origin::Agent(space.user_of(tab))
}

/// `file` is `None` for a download that failed.
fn finish(space: &Arc<Space>, guid: &str, file: Option<std::path::PathBuf>) {
    space.downloads.finish(guid, file);
    match space.downloads.saved(guid) {
        Some((path, url)) => space.record_file(&path, false, &url),
        None => space.changed(),
    }
}

impl Router {
    pub(super) fn on_download(&self, event: &Event, download: DownloadWillBegin) {
        let tab = self.tabs().into_iter().find(|tab| tab.state().frames.get(&download.frame_id).is_some());
        let opener = || self.routes.lock().joining.get(&TargetId(download.frame_id.0.clone())).cloned();
        let Some(tab) = tab.or_else(opener) else { return };
        let Some(space) = self.space_of(&tab) else { return };
        // The browser saves a file without the tab's check of file requests.
        if space.allowed_folders().is_some_and(|allowed| !allowed.allows(&download.url)) {
            return;
        }
        self.routes.lock().downloads.insert(download.guid.clone(), Arc::downgrade(&space));
        let origin = origin_of(&download, &space, &tab);
        if matches!(origin, Origin::Person) {
            space.downloads.begin(download, origin, &tab);
            return;
        }
        space.record(&tab.id, event);
        let name = space.downloads.begin(download, origin, &tab);
        // A link with target=_blank downloads in a tab that closes at once.
        if let Some(opener) = tab.opener.as_ref().and_then(|opener| self.tab(opener)) {
            opener.on_download(name.clone());
        }
        tab.on_download(name);
    }

    /// Where a download lies until it is given to its space.
    pub(super) fn incoming_file(&self, guid: &str) -> std::path::PathBuf {
        self.browser.incoming_downloads.join(guid.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"))
    }

    pub(super) fn on_download_end(&self, event: &Event, DownloadProgress { guid, state, file_path }: DownloadProgress) {
        let space = self.routes.lock().downloads.remove(&guid);
        let Some(space) = space.and_then(|space| space.upgrade()) else { return };
        if let Some(tab) = space.downloads.agents_tab(&guid) {
            space.record(&tab, event);
        }
        let ours = self.incoming_file(&guid);
        if state != "completed" || self.browser.is_own() || ours.exists() {
            return finish(&space, &guid, (state == "completed").then_some(ours));
        }
        let cdp = self.browser.cdp.clone();
        tokio::spawn(async move {
            let copied = match file_path {
                Some(theirs) => remote::files::copy_here(&cdp, &theirs, &ours).await.map_err(|error| error.to_string()),
                None => Err("this version does not tell where it saved the file".into()),
            };
            match copied {
                Ok(()) => finish(&space, &guid, Some(ours)),
                Err(why) => {
                    let _ = std::fs::remove_file(ours);
                    space.downloads.fail_copy(&guid, &why);
                }
            }
        });
    }
}
