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
    /// The last document in which an agent's script stored a value.
    storing_document: Option<String>,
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
        self.forget_reload_refused_before(run);
        let mut usage = self.usage.lock();
        let Some(reload) = &mut usage.reload else { return Ok(()) };
        reload.refused = Some(run);
        Err(Error::Reloaded)
    }

    /// The refusal in an earlier run has told the agent of the reload.
    pub fn forget_reload_refused_before(&self, run: RunId) {
        self.usage.lock().reload.take_if(|reload| reload.refused.is_some_and(|refused| refused != run));
    }

    pub fn has_unseen_reload(&self) -> bool {
        self.usage.lock().reload.is_some()
    }

    pub fn mark_stored_value(&self) {
        let document = self.state().top().document.clone();
        self.usage.lock().storing_document = Some(document);
    }

    pub fn has_stored_value(&self) -> bool {
        let document = self.state().top().document.clone();
        self.usage.lock().storing_document == Some(document)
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
