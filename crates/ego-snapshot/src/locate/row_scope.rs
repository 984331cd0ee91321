//! Widens some words to their row, for targets such as `text=Alice >> text=Delete`.

use super::row_identity::RowIdentities;
use crate::model::dom::{Id, NodeRef};
use crate::semantics::{Page, role};
use crate::text::fold;

/// A row that has no siblings is known only by being small.
const MAX_LONE_ROW_LEVELS: usize = 3;
const MAX_LONE_ROW_NODES: usize = 80;

impl Page {
    /// The parts of the rows or cards that hold these nodes, or that have exactly `words` as one of their texts.
    pub fn rows_around(&self, nodes: &[NodeRef], words: Option<&str>) -> Vec<NodeRef> {
        let (dom, mut rows) = (&self.dom, RowIdentities::new(self));
        let mut parts = Vec::new();
        let (matches, words) = (dom.lookup_all(nodes), words.map(fold));
        // A text that shares its element with a button is no exact match of that element.
        let is_beside_control = |&text: &Id| {
            self.is_visible_text(text)
                && self.usage[dom.parent(text)].holds_usable
                && Some(fold(dom.drawn(text))) == words
        };
        let texts = (0..dom.nodes.len()).filter(is_beside_control);
        for words in matches.into_iter().filter(|&id| self.visibility[id].shows).chain(texts) {
            let is_small = |&outer: &Id| dom.subtree(outer).len() <= MAX_LONE_ROW_NODES && dom.tag(outer) != "body";
            let lone_row = || dom.ancestors(words).take(MAX_LONE_ROW_LEVELS).take_while(is_small).count();
            let levels = rows.item(words).map_or_else(lone_row, |(levels, _)| levels);
            for branch in dom.lineage(words).take(levels) {
                let siblings = dom.children(dom.parent(branch)).filter(|&sibling| dom.is_element(sibling));
                parts.extend(siblings.filter(|&sibling| sibling != branch && !self.is_other_record(branch, sibling)));
            }
        }
        parts.into_iter().map(|part| dom.node_ref(part)).collect()
    }

    /// A box of the same kind with words of its own may be the next row, whose buttons are not this one's.
    fn is_other_record(&self, own: Id, other: Id) -> bool {
        let dom = &self.dom;
        let kind = |id: Id| (dom.tag(id), dom.classes(id).next());
        let is_on_control = |text: Id| {
            let mut around = dom.ancestors(text).take_while(|&outer| outer >= other);
            around.any(|outer| self.usage[outer].usable && !self.usage[outer].holds_usable)
        };
        kind(own) == kind(other)
            && !role::is_cell(self.roles[other])
            && dom.subtree(other).any(|text| self.is_word_text(text) && !is_on_control(text))
    }
}
