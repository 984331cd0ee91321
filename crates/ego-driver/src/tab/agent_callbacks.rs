//! The listeners and timers that an agent's code leaves in a page. They rest while the person has the tab.

use std::sync::LazyLock;

use ego_cdp::protocol::{Evaluate, SessionId};
use regex::Regex;
use serde_json::{Value, json};

use super::Tab;
use super::frames::Context;

const GUARD: &str = include_str!("../../js/page-world/agent-callbacks.js");

/// Code needs one of these to be called again later. Any other code costs the page nothing.
static LEAVES_CALLBACK: LazyLock<Regex> = LazyLock::new(|| {
    let calls = "addEventListener|setInterval|setTimeout|requestAnimationFrame|MutationObserver";
    Regex::new(&format!(r"{calls}|\b(on[a-z]+|fetch|open|send)\s*=[^=]")).expect("the pattern is valid")
});

impl Tab {
    /// Call it just before the code is sent. Without a context, the code runs in the main frame.
    pub fn guard_callbacks(&self, code: &str, context: Option<&Context>) {
        if let Some(expression) = self.guard_for(code) {
            let session = context.map(|context| context.session.clone()).or_else(|| self.session());
            self.run_in(session, context, expression);
        }
    }

    /// The same, for the parameters of `Page.addScriptToEvaluateOnNewDocument`.
    pub fn guard_callbacks_in_new_documents(&self, params: &Value) {
        let Some(source) = params["source"].as_str().and_then(|code| self.guard_for(code)) else { return };
        let mut guard = params.clone();
        guard["source"] = source.into();
        self.browser.cdp.call_raw::<Value>(self.session().as_ref(), super::agent_scripts::ADD, &guard).forget();
    }

    fn guard_for(&self, code: &str) -> Option<String> {
        LEAVES_CALLBACK.is_match(code).then(|| {
            self.update(|state| state.has_agent_callbacks = true);
            format!("void ({GUARD})({})", json!(code))
        })
    }

    pub(super) fn set_agent_callbacks_enabled(&self, enabled: bool) {
        let state = self.state();
        let contexts = state.frames.iter().filter_map(|(_, frame)| frame.page_context.as_ref());
        for context in contexts.filter(|_| state.has_agent_callbacks) {
            let tell = format!("performance.dispatchEvent(new CustomEvent('ego-control', {{ detail: {enabled} }}))");
            self.run_in(Some(context.session.clone()), Some(context), tell);
        }
    }

    fn run_in(&self, session: Option<SessionId>, context: Option<&Context>, expression: String) {
        let unique_context_id = context.map(|context| context.unique_id.clone());
        let call = Evaluate { expression, unique_context_id, ..Evaluate::default() };
        self.browser.cdp.call(session.as_ref(), &call).forget();
    }
}
