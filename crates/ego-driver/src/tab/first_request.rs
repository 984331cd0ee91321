//! Gives the space's settings to a popup's first request, which may have left before the popup's session had them.

use ego_cdp::protocol::*;
use serde_json::json;

use super::Tab;
use super::mocks::MockAction;

impl Tab {
    pub fn is_unloaded_popup(&self) -> bool {
        self.opener.is_some() && self.state().top().arrivals == 0
    }

    /// `hold` is the browser's session that has paused it.
    pub fn answer_first_request(&self, hold: &SessionId, paused: &RequestPaused) {
        let (cdp, to, request_id) = (&self.browser.cdp, Some(hold), paused.request_id.clone());
        let (settings, request) = (self.settings(), &paused.request);
        let mock = settings.mocks.iter().rfind(|mock| mock.matches(request));
        let was_seen = paused.network_id.as_ref().is_some_and(|id| self.state().requests.get(id).is_some());
        let emulated = settings.emulation.headers(self.browser.major_version());
        match mock {
            // It has had its delay.
            Some(mock) if was_seen && mock.action == MockAction::Continue => {
                cdp.call(to, &ContinueRequest { request_id }).forget()
            }
            None if settings.emulation.offline && request.url.starts_with("http") => {
                cdp.call(to, &FailRequest { request_id, error_reason: "InternetDisconnected" }).forget()
            }
            None if !was_seen && !emulated.is_empty() && self.lets_pass(hold, paused) => {
                let is_kept = |name: &str| !emulated.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name));
                let kept = request.headers.iter().filter(|(name, _)| is_kept(name));
                let kept = kept.map(|(name, value)| json!({ "name": name, "value": value }));
                let ours = emulated.iter().map(|(name, value)| json!({ "name": name, "value": value }));
                cdp.call(to, &ContinueWithHeaders { request_id, headers: kept.chain(ours).collect() }).forget()
            }
            _ => self.answer_paused_request(hold, paused),
        }
    }
}
