//! Holds a tab to the allowed folders of its space.

use std::sync::Arc;

use ego_cdp::Pending;
use ego_cdp::protocol::{ContinueRequest, Done, EnableFetch, FailRequest, RequestPaused, SessionId};
use serde_json::json;

use super::Tab;
use crate::text::clip;
use crate::{AllowedFolders, Result};

impl Tab {
    pub fn allowed_folders(&self) -> Option<Arc<AllowedFolders>> {
        self.owner()?.allowed_folders()
    }

    /// Has the browser ask before it loads any file, whether for a page, a frame, a script or an image.
    pub fn intercept_file_requests(&self, session: &SessionId) -> Pending<Done> {
        self.browser.cdp.call(Some(session), &EnableFetch { patterns: json!([{ "urlPattern": "file:*" }]) })
    }

    pub(super) fn answer_file_request(&self, session: &SessionId, paused: &RequestPaused) {
        let Some(allowed) = self.allowed_folders() else { return };
        let (cdp, request_id) = (&self.browser.cdp, paused.request_id.clone());
        if allowed.allows(&paused.request.url) {
            cdp.call(Some(session), &ContinueRequest { request_id }).forget();
        } else {
            cdp.call(Some(session), &FailRequest { request_id, error_reason: "AccessDenied" }).forget();
        }
    }

    /// Refuses a tab that someone with more rights has sent outside the allowed folders.
    pub fn check_shown_files(&self, allowed: &AllowedFolders) -> Result<()> {
        let state = self.state();
        let mut shown = state.frames.iter().filter(|(id, frame)| {
            let has_document = !frame.unreachable && !frame.url.is_empty();
            has_document && (**id == state.main || frame.url.starts_with("file:"))
        });
        match shown.find(|(_, frame)| !allowed.allows(&frame.url)) {
            Some((_, frame)) => Err(allowed.refusal(&format!("This tab shows {}, which", clip(&frame.url, 200)))),
            None => Ok(()),
        }
    }
}
