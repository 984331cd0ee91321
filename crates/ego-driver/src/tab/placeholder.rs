//! Visits a URL without asking its server. That makes an entry in the tab's history, and reaches the site's storage.

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::{BypassServiceWorker, FailRequest, FulfillRequest, RequestPaused, SessionId};
use serde_json::json;

use super::Tab;

/// Without an icon of its own, the browser would ask the server for one.
const PAGE: &str = "<!doctype html><link rel=icon href=data:,>";

impl Tab {
    /// With a URL, a request for it gets an empty page and any other request fails. `None` ends that.
    pub fn set_placeholder(&self, url: Option<&str>) {
        let url = url.map(|url| url.split('#').next().unwrap_or(url).to_owned());
        let bypass = url.is_some();
        if self.update(|state| std::mem::replace(&mut state.placeholder, url)).is_some() != bypass {
            self.send(&BypassServiceWorker { bypass }).forget();
            self.intercept_requests(&self.session().unwrap_or_default()).forget();
        }
    }

    /// False if the tab shows no placeholders.
    pub(super) fn answer_with_placeholder(&self, session: &SessionId, paused: &RequestPaused) -> bool {
        let Some(url) = self.state().placeholder.clone() else { return false };
        let (cdp, request_id) = (&self.browser.cdp, paused.request_id.clone());
        if paused.request.url == url {
            let response_headers = json!([{ "name": "content-type", "value": "text/html" }]);
            let body = BASE64_STANDARD.encode(PAGE);
            cdp.call(Some(session), &FulfillRequest { request_id, response_code: 200, response_headers, body })
                .forget();
        } else {
            // The browser may try `https` first. After this error it falls back to the address that it was given.
            cdp.call(Some(session), &FailRequest { request_id, error_reason: "ConnectionRefused" }).forget();
        }
        true
    }
}
