//! What agents have done in a tab, which decides whether its page may take input after a reload.

use super::Tab;
use crate::{Error, Result};

/// Names one run of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunId(pub u64);

#[derive(Default)]
pub(super) struct Usage {
    /// Set from a reload that the agent did not ask for until it has learnt of it.
    reload: Option<UnseenReload>,
    /// The last document that took an agent's input or script.
    changed_document: Option<String>,
}

struct UnseenReload {
    refused: Option<RunId>,
}

impl Tab {
    pub fn mark_reloaded(&self) {
        self.usage.lock().reload = Some(UnseenReload { refused: None });
    }

    pub fn mark_seen(&self) {
        self.usage.lock().reload = None;
    }

    /// Refuses input to a page that was reset under the agent. The refusal lasts for that run, because a script may
    /// catch it and try again before any model has read it.
    pub fn check_reload_seen(&self, run: RunId) -> Result<()> {
        let mut usage = self.usage.lock();
        if usage.reload.as_mut().is_some_and(|reload| *reload.refused.get_or_insert(run) == run) {
            return Err(Error::Reloaded);
        }
        usage.reload = None;
        Ok(())
    }

    pub fn mark_changed(&self) {
        let document = self.state().top().document.clone();
        self.usage.lock().changed_document = Some(document);
    }

    /// Whether the agent may take the page to be other than a fresh load of it would be.
    pub fn is_changed(&self) -> bool {
        let document = self.state().top().document.clone();
        let usage = self.usage.lock();
        usage.reload.is_some() || usage.changed_document == Some(document)
    }
}
