//! Visits a URL without asking its server. That makes an entry in the tab's history, and reaches the site's storage.

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::{BypassServiceWorker, FulfillRequest, RequestId};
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
            self.send(&BypassServiceWorker { bypass: bypass || self.settings().changes_network() }).forget();
            self.intercept_requests(&self.session().unwrap_or_default()).forget();
        }
    }
}

pub(super) fn page(request_id: RequestId) -> FulfillRequest {
    let response_headers = vec![json!({ "name": "content-type", "value": "text/html" })];
    let body = BASE64_STANDARD.encode(PAGE);
    FulfillRequest { request_id, response_code: 200, response_phrase: "OK", response_headers, body }
}
