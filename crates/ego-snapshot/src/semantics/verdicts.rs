//! What this crate decides of each element, so that a second implementation can be held against it.

use super::{Page, role};
use crate::model::dom::NodeRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The element, or something in it, is visible.
    pub visible: bool,
    pub disabled: bool,
    pub sensitive: bool,
    /// It is listed as a slider by its place on its track.
    pub bare_thumb: bool,
}

impl Page {
    pub fn verdicts(&self) -> impl Iterator<Item = (NodeRef, Verdict)> {
        (0..self.dom.nodes.len()).filter(|&id| self.dom.is_element(id)).map(|id| {
            let (visible, sensitive) = (self.visibility[id].shows, self.dom.is_sensitive(id, &self.labels));
            let is_bare_slider = self.roles[id] == "slider" && !self.dom.has(id, "aria-valuenow");
            let bare_thumb = is_bare_slider && role::thumb_position(&self.dom, id).is_some();
            (self.dom.node_ref(id), Verdict { visible, disabled: self.is_disabled(id), sensitive, bare_thumb })
        })
    }
}
