//! A live picture of a space's current tab.

use std::sync::Arc;

use tokio::sync::watch;

use crate::space::Space;
use crate::tab::Tab;
use crate::tab::screencast::{Pace, Picture, Viewer};
use crate::{Driver, Result, SpaceKey};

/// Follows a space from tab to tab. Pictures are taken only while a view exists, and only when the page changes.
pub struct View {
    space: Arc<Space>,
    pace: Pace,
    changes: watch::Receiver<()>,
    watching: Option<(Arc<Tab>, Viewer)>,
}

impl Driver {
    pub fn view(&self, key: &SpaceKey, pace: Pace) -> Result<View> {
        Ok(View { space: self.find(key)?, pace, changes: self.changes(), watching: None })
    }
}

impl View {
    /// The next picture that differs from the last. `None` once the space is closed. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Option<Arc<Picture>> {
        while !self.space.is_closed() {
            let current = self.space.current_tab();
            if current.as_ref().map(|tab| &tab.id) != self.watching.as_ref().map(|(tab, _)| &tab.id) {
                self.watching = current.map(|tab| (tab.clone(), tab.watch(self.pace)));
            }
            let picture = async { Some(self.watching.as_mut()?.1.next().await) };
            tokio::select! {
                Some(picture) = picture => return Some(picture),
                _ = self.changes.changed() => {}
            }
        }
        None
    }
}
