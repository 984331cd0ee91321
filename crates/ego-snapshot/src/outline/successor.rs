//! Moves a ref from an element that is gone to the one that was drawn in its place.

use super::refs::RefMap;
use crate::locate::locator::Locators;
use crate::semantics::Page;

impl Page {
    /// Gives the ref to the one new element that is plainly the same control of the same record, if there is one.
    pub fn follow_redraw(&self, number: u64, refs: &mut RefMap) -> bool {
        let Some(entry) = refs.get(number) else { return false };
        // Without a locator of its own, the original had look-alikes, and the new element may be one of those.
        if entry.loc.as_ref().is_none_or(|loc| loc.contains(" >> nth=")) {
            return false;
        }
        let mut locators = Locators::new(self);
        let is_alike = |&id: &usize| {
            let frame = self.dom.frame(id);
            let is_same_document = frame.id == entry.node.frame && frame.document == entry.node.document;
            self.usage[id].usable
                && self.roles[id] == entry.role
                && is_same_document
                && self.name(id).text == entry.name
        };
        let is_same = |&id: &usize| {
            let is_same_record = match &entry.row {
                Some(row) => locators.rows.still_holds(id, row),
                None => locators.of(id) == entry.loc,
            };
            is_same_record && entry.fingerprint.matches(&locators.fingerprint(id, entry.row.is_some()), refs.used())
        };
        let successors: Vec<_> = (0..self.dom.nodes.len()).filter(is_alike).filter(is_same).take(2).collect();
        matches!(successors[..], [successor] if refs.move_to_new(number, self.dom.node_ref(successor)))
    }
}
