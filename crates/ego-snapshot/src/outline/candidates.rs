//! Refs for the candidates of an ambiguous target.

use super::line::Form;
use super::refs::RefMap;
use crate::locate::locator::Locators;
use crate::model::dom::{Id, NodeRef};
use crate::semantics::Page;
use crate::text::{clip, collapse, contains_loosely, quote};

const MAX_TEXT_LENGTH: usize = 100;
const MAX_CONTEXT_NODES: usize = 400;

impl Page {
    /// One line for each node, with a ref that works from now on and the text around it. Earlier refs stay valid.
    pub fn describe_candidates(&self, nodes: &[NodeRef], refs: &mut RefMap) -> Vec<String> {
        let mut locators = Locators::new(self);
        let describe = |node| {
            let Some(id) = self.dom.lookup(node) else { return "(an element that is not rendered)".to_owned() };
            let mut item = self.describe_whole(id);
            item.name = clip(&item.name, MAX_TEXT_LENGTH);
            item.after = match self.surrounding_text(id, locators.rows.item(id).map(|(_, item)| item)) {
                _ if !self.visibility[id].shows => " hidden".to_owned(),
                Some(text) if !contains_loosely(&item.name, &text) => {
                    format!(" in {}", quote(&clip(&text, MAX_TEXT_LENGTH)))
                }
                _ => String::new(),
            };
            item.is_bare = false;
            self.give_ref(&mut item, &mut locators, refs);
            item.shows_loc = !item.after.starts_with(" in ");
            let mut line = String::new();
            item.write(&mut line, Form::Bare);
            line
        };
        nodes.iter().map(describe).collect()
    }

    /// A ref for the node that works from now on. Earlier refs stay valid.
    pub fn ref_for(&self, node: &NodeRef, refs: &mut RefMap) -> Option<u64> {
        let mut item = self.describe(self.dom.lookup(node)?);
        Some(self.give_ref(&mut item, &mut Locators::new(self), refs).number)
    }

    /// The text of the element's row or card, or else of the nearest box that says more than the element does.
    fn surrounding_text(&self, id: Id, item: Option<Id>) -> Option<String> {
        let own = collapse(&self.visible_text(id));
        let around =
            self.dom.ancestors(id).take(12).take_while(|&outer| self.dom.subtree(outer).len() <= MAX_CONTEXT_NODES);
        item.into_iter().chain(around).map(|outer| collapse(&self.visible_text(outer))).find(|text| *text != own)
    }
}
