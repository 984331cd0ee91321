//! What a space does about its secrets in the profile: it keeps their fingerprints there, and their URLs out.

use std::sync::Arc;

use ego_cdp::protocol::{ClearCache, RequestId};

use super::Space;
use crate::chromium::{Browser, Note};
use crate::tab::Tab;
use crate::tab::network::Request;

pub(super) fn empty_note(space_id: u64) -> Note {
    Note::new(format!("space-{space_id}"))
}

/// Gives the spaces of a profile the fingerprints that it holds for them, and deletes those that are of no more use.
pub(crate) async fn recall_secrets(browser: &Browser, spaces: impl FnOnce() -> Vec<Arc<Space>>) {
    let (notes, spaces) = (browser.notes().await, spaces());
    for note in notes {
        match spaces.iter().find(|space| space.fingerprints.lock().name == note.name && !note.value.is_empty()) {
            Some(space) => {
                space.secrets.recall(&note.value);
                // The profile may have turned out to have a keyring since, whose key lasts longer.
                browser.keep_note(&note);
                *space.fingerprints.lock() = note;
            }
            None => browser.delete_note(&note),
        }
    }
}

impl Space {
    /// Call it when a secret has been entered.
    pub fn save_fingerprints(&self) {
        let Some(browser) = self.browser_on_own_profile() else { return };
        let (mut note, fingerprints) = (self.fingerprints.lock(), self.secrets.fingerprints());
        if note.value != fingerprints {
            note.value = fingerprints;
            browser.keep_note(&note);
        }
    }

    pub(super) fn delete_fingerprints(&self) {
        let (browser, note) = (self.browser_on_own_profile(), self.fingerprints.lock());
        if let Some(browser) = browser.filter(|_| !note.value.is_empty()) {
            browser.delete_note(&note);
        }
    }

    fn browser_on_own_profile(&self) -> Option<Arc<Browser>> {
        self.state.lock().browser.upgrade().filter(|browser| browser.is_own() && !self.isolated)
    }

    /// The cache files each answer under its URL, and has no way to remove a single one.
    pub(super) fn keep_out_of_cache(&self, tab: Arc<Tab>, id: RequestId, url: String) {
        if self.isolated || !tab.browser.is_own() || self.secrets.mask(url.clone()) == url {
            return;
        }
        tokio::spawn(async move {
            let is_answered = |request: &Request| request.summary.status.is_some() || request.ended.is_some();
            let _ = tab.until(|state| state.requests.get(&id.0).is_none_or(is_answered).then_some(())).await;
            tab.send(&ClearCache {}).forget();
        });
    }
}
