//! Gives each download to the space whose page began it.

use std::sync::Arc;

use ego_cdp::Event;
use ego_cdp::protocol::*;

use super::Router;
use crate::chromium::remote;
use crate::tab::TabOwner;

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
        space.record(event);
        let name = space.downloads.begin(download);
        // A link with target=_blank downloads in a tab that closes at once.
        if let Some(opener) = tab.opener.as_ref().and_then(|opener| self.tab(opener)) {
            opener.on_download(name.clone());
        }
        tab.on_download(name);
    }

    pub(super) fn on_download_end(&self, event: &Event, DownloadProgress { guid, state, file_path }: DownloadProgress) {
        let space = self.routes.lock().downloads.remove(&guid);
        let Some(space) = space.and_then(|space| space.upgrade()) else { return };
        space.record(event);
        let ours =
            self.browser.incoming_downloads.join(guid.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"));
        if state != "completed" || self.browser.is_own() || ours.exists() {
            return space.downloads.finish(&guid, (state == "completed").then_some(ours));
        }
        let cdp = self.browser.cdp.clone();
        tokio::spawn(async move {
            let copied = match file_path {
                Some(theirs) => remote::files::copy_here(&cdp, &theirs, &ours).await.map_err(|error| error.to_string()),
                None => Err("this version does not tell where it saved the file".into()),
            };
            match copied {
                Ok(()) => space.downloads.finish(&guid, Some(ours)),
                Err(why) => {
                    let _ = std::fs::remove_file(ours);
                    space.downloads.fail_copy(&guid, &why);
                }
            }
        });
    }
}
