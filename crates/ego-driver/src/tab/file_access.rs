//! Holds a tab to the allowed folders of its space.

use std::sync::Arc;

use super::Tab;
use crate::text::clip;
use crate::{AllowedFolders, Result};

impl Tab {
    pub fn allowed_folders(&self) -> Option<Arc<AllowedFolders>> {
        self.owner()?.allowed_folders()
    }

    /// Refuses a tab that someone with more rights has sent outside the allowed folders.
    pub fn check_shown_files(&self, allowed: &AllowedFolders) -> Result<()> {
        let state = self.state();
        let mut shown = state.frames.iter().filter(|(id, frame)| {
            let has_document = !frame.unreachable && !frame.url.is_empty();
            has_document && (**id == state.main || frame.url.starts_with("file:"))
        });
        match shown.find(|(_, frame)| !allowed.allows(&frame.url)) {
            Some((_, frame)) => Err(allowed.refusal(&format!("This tab shows {}, which", clip(&frame.url, 200)))),
            None => Ok(()),
        }
    }
}
