//! The scripts that an agent asks to have run in each new document. They run in none that the person opens.

use std::collections::BTreeMap;

use futures_util::future::{BoxFuture, FutureExt, Shared};
use serde_json::{Value, json};

use super::Tab;

pub(super) const ADD: &str = "Page.addScriptToEvaluateOnNewDocument";
const REMOVE: &str = "Page.removeScriptToEvaluateOnNewDocument";

/// By the id that the agent was given. The browser's own id changes each time that a script is added again.
#[derive(Clone, Default)]
pub(crate) struct AgentScripts {
    last_id: u64,
    scripts: BTreeMap<u64, Script>,
}

#[derive(Clone)]
struct Script {
    params: Value,
    /// The browser's reply, which is also what it takes to remove the script. `None` while the person has the tab.
    added: Option<Shared<BoxFuture<'static, Option<Value>>>>,
}

impl AgentScripts {
    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty()
    }
}

impl Tab {
    pub fn agent_scripts(&self) -> AgentScripts {
        self.agent_scripts.lock().clone()
    }

    /// Takes over the scripts of the tab that this one replaces.
    pub fn inherit_agent_scripts(&self, mut all: AgentScripts) {
        for script in all.scripts.values_mut() {
            script.added = None;
            self.guard_callbacks_in_new_documents(&script.params);
        }
        *self.agent_scripts.lock() = all;
        self.set_agent_scripts_enabled(self.owner().is_some_and(|owner| owner.agent_has_control()));
    }

    /// Keeps track of a script that the browser has just added, and gives the agent's id for it.
    pub fn keep_agent_script(&self, params: &Value, reply: Value) -> Value {
        let mut params = params.clone();
        if let Some(fields) = params.as_object_mut() {
            fields.remove("runImmediately");
        }
        let all = &mut *self.agent_scripts.lock();
        all.last_id += 1;
        all.scripts.insert(all.last_id, Script { params, added: Some(async { Some(reply) }.boxed().shared()) });
        json!({ "identifier": all.last_id.to_string() })
    }

    /// False if the agent has no script with that id.
    pub async fn remove_agent_script(&self, id: &Value) -> bool {
        let script = id.as_str().and_then(|id| self.agent_scripts.lock().scripts.remove(&id.parse().ok()?));
        let Some(mut script) = script else { return false };
        self.take_out(&mut script).await;
        true
    }

    pub fn set_agent_scripts_enabled(&self, enabled: bool) {
        for script in self.agent_scripts.lock().scripts.values_mut() {
            if !enabled {
                tokio::spawn(self.take_out(script));
            } else if script.added.is_none() {
                let adding = self.browser.cdp.call_raw::<Value>(self.session().as_ref(), ADD, &script.params);
                script.added = Some(async { adding.await.ok() }.boxed().shared());
            }
        }
    }

    fn take_out(&self, script: &mut Script) -> impl Future<Output = ()> + use<> {
        let (cdp, session, added) = (self.browser.cdp.clone(), self.session(), script.added.take());
        async move {
            if let Some(added) = added
                && let Some(id) = added.await
            {
                let _ = cdp.call_raw::<Value>(session.as_ref(), REMOVE, &id).await;
            }
        }
    }
}
