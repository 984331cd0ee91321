//! Has the browser ask us before some requests. A session has one list of patterns, so every use of it is here.

use ego_cdp::Pending;
use ego_cdp::protocol::{ContinueRequest, DisableFetch, Done, EnableFetch, FailRequest, RequestPaused, SessionId};
use serde_json::json;

use super::Tab;

impl Tab {
    /// Intercepts files if the space has allowed folders, and one origin during a sign-in. Anything more would slow
    /// every load.
    pub fn intercept_requests(&self, session: &SessionId) -> Pending<Done> {
        let signing_in = self.state().sign_in.as_ref().map(|sign_in| format!("{}/*", sign_in.origin));
        let handle_auth_requests = signing_in.is_some();
        let files = self.allowed_folders().map(|_| "file:*".to_owned());
        let everything = self.state().placeholder.as_ref().map(|_| "*".to_owned());
        let patterns: Vec<_> =
            files.into_iter().chain(signing_in).chain(everything).map(|url| json!({ "urlPattern": url })).collect();
        if patterns.is_empty() {
            return self.browser.cdp.call(Some(session), &DisableFetch {});
        }
        self.browser.cdp.call(Some(session), &EnableFetch { patterns: patterns.into(), handle_auth_requests })
    }

    pub(super) fn answer_paused_request(&self, session: &SessionId, paused: &RequestPaused) {
        let is_allowed = match self.allowed_folders() {
            Some(allowed) => allowed.allows(&paused.request.url),
            None if self.state().sign_in.is_some() => true,
            // The agent has asked for this request with a raw call, and answers it itself.
            None => return,
        };
        let (cdp, request_id) = (&self.browser.cdp, paused.request_id.clone());
        if is_allowed {
            cdp.call(Some(session), &ContinueRequest { request_id }).forget();
        } else {
            cdp.call(Some(session), &FailRequest { request_id, error_reason: "AccessDenied" }).forget();
        }
    }
}
