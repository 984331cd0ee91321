//! What the picture does not show about a page: that it is loading, broken, or held up.

use std::time::Duration;

use serde::Serialize;
use url::Url;

use crate::page::prompts;
use crate::tab::Tab;
use crate::tab::frames::Stage;
use crate::tab::prompts::Prompt;
use crate::{Driver, Ownership, SpaceKey};

const PROBE_TIMEOUT: Duration = Duration::from_secs(1);

/// How a space's current tab is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum PageCondition {
    Ready,
    /// With the address that it is going to, until that has answered.
    Loading {
        url: Option<String>,
    },
    Crashed,
    /// Its script does not return.
    Stuck,
    /// A dialog of this other tab blocks it.
    Blocked {
        tab: String,
    },
    /// This origin asks for an HTTP sign-in.
    SignIn {
        origin: String,
        realm: Option<String>,
    },
    Passkey,
    /// The server wants a client certificate.
    Certificate,
    /// The browser asks whether to open another program.
    OpenApp,
}

impl Driver {
    /// It may take two seconds. While the agent holds the space, its page is not asked, so less is found.
    pub async fn page_condition(&self, key: &SpaceKey) -> PageCondition {
        let Ok(space) = self.find(key) else { return PageCondition::Ready };
        let Some(tab) = space.current_tab().filter(|tab| tab.dialog().is_none()) else { return PageCondition::Ready };
        let (is_navigating, crashed) = (tab.state().top().navigation.is_some(), tab.state().crashed);
        if crashed && !is_navigating {
            return PageCondition::Crashed;
        }
        if space.ownership() != Ownership::Agent {
            // No other condition may replace a sign-in for a moment, since the person is typing into it.
            if let Some(sign_in @ PageCondition::SignIn { .. }) = open_prompt(&tab) {
                return sign_in;
            }
            if !is_navigating && tab.is_unresponsive().await {
                if let Some(tab) = tab.blocked_by_related_tab().await.and_then(|dialog| dialog.tab) {
                    return PageCondition::Blocked { tab };
                }
                if tab.is_unresponsive().await && tab.dialog().is_none() && tab.state().top().navigation.is_none() {
                    return PageCondition::Stuck;
                }
            } else if !is_navigating {
                prompts::find_hidden(&self.person_op(&space, &tab, PROBE_TIMEOUT)).await;
            }
            if let Some(prompt) = open_prompt(&tab) {
                return prompt;
            }
        }
        let state = tab.state();
        let is_new_tab = state.top().arrivals == 0 && state.top().navigation.is_none();
        if is_new_tab || state.has_reached(Stage::Loaded) {
            return PageCondition::Ready;
        }
        PageCondition::Loading { url: state.top().navigation.as_ref().map(|next| space.secrets.mask(next.url.clone())) }
    }
}

pub(super) fn open_prompt(tab: &Tab) -> Option<PageCondition> {
    let state = tab.state();
    Some(match state.prompts.open.as_ref()? {
        Prompt::SignIn { request, realm } => {
            let origin = Url::parse(&state.requests.get(&request.0)?.summary.url).ok()?.origin().ascii_serialization();
            PageCondition::SignIn { origin, realm: realm.clone() }
        }
        Prompt::Passkey => PageCondition::Passkey,
        Prompt::Certificate { .. } => PageCondition::Certificate,
        Prompt::OpenApp { .. } => PageCondition::OpenApp,
    })
}
