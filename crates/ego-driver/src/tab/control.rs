//! What changes in a tab when control passes between the agent and the person.

use std::sync::Arc;

use ego_cdp::protocol::*;

use super::Tab;

impl Tab {
    /// Gives control of the tab to the agent, or to the person.
    pub fn pass_control(self: &Arc<Self>, to_agent: bool) {
        self.release_all_input();
        self.intercept_file_choosers(to_agent);
        self.set_agent_scripts_enabled(to_agent);
        self.set_agent_callbacks_enabled(to_agent);
        self.pass_prompts(self.sessions(), to_agent);
        self.update(|state| (state.leaving, state.effects.file_chooser, state.open_chooser) = (false, None, None));
        self.update(|state| state.person_typed_last = true);
        if !to_agent {
            self.send(&IgnoreInput { ignore: false }).forget();
            self.end_sign_in();
            return;
        }
        // What came and went while the person drove is their own affair.
        self.update(|state| (state.missed_alerts, state.prompts.dismissed) = Default::default());
        // The browser would replay what the page logged meanwhile to an agent that asked.
        for session in self.sessions() {
            self.browser.cdp.call(Some(&session), &DiscardConsoleEntries {}).forget();
            self.browser.cdp.call(Some(&session), &ClearLog {}).forget();
        }
    }

    pub fn intercept_file_choosers(&self, enabled: bool) {
        for session in self.sessions() {
            self.browser.cdp.call(Some(&session), &InterceptFileChooser { enabled }).forget();
        }
    }

    /// Whether the request began while the person drove.
    pub fn is_private_request(&self, id: &str) -> bool {
        self.state().requests.get(id).is_some_and(|request| request.private)
    }

    /// Whether this is the late answer to such a request, which would repeat its URL.
    pub(super) fn answers_private_request(&self, notice: Option<&Notice>) -> bool {
        matches!(notice, Some(Notice::ResponseReceived(response)) if self.is_private_request(&response.request_id.0))
    }
}
