//! What this crate decides of each element, so that a second implementation can be held against it.

use super::Page;
use crate::model::dom::NodeRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The element, or something in it, is visible.
    pub visible: bool,
    pub disabled: bool,
    pub sensitive: bool,
}

impl Page {
    pub fn verdicts(&self) -> impl Iterator<Item = (NodeRef, Verdict)> {
        (0..self.dom.nodes.len()).filter(|&id| self.dom.is_element(id)).map(|id| {
            let (visible, sensitive) = (self.visibility[id].shows, self.dom.is_sensitive(id, &self.labels));
            (self.dom.node_ref(id), Verdict { visible, disabled: self.is_disabled(id), sensitive })
        })
    }
}
