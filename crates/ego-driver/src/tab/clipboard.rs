//! A space's own clipboard. `js/injected/clipboard.js` sends each copy and paste here, in place of the system's.

use ego_cdp::protocol::{Evaluate, SessionId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tab;
use super::injected_script::WORLD;
use super::settings::Change;

/// What was copied last.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Copied {
    pub text: String,
    /// Its markup, where it had any.
    pub html: Option<String>,
}

impl Change<'_> {
    pub(super) fn choose_clipboard(&self) {
        if self.affects(|settings| settings.has_persons_clipboard) {
            let source = format!("globalThis.hasPersonsClipboard = {}", self.new.has_persons_clipboard);
            self.keep_script(source, Some(WORLD), |settings| settings.has_persons_clipboard);
        }
    }
}

impl Tab {
    /// Answers the injected script that has asked for the clipboard.
    pub(super) fn give_clipboard(&self, session: &SessionId, context_id: i64, copied: &Copied) {
        let expression = format!("globalThis.takeClipboard({})", json!(copied));
        let give = Evaluate { expression, context_id: Some(context_id), ..Evaluate::default() };
        self.browser.cdp.call(Some(session), &give).forget();
    }
}
