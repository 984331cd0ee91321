//! Custom dropdowns that keep an empty `<input>` for the keyboard, and draw the chosen option beside it.

use super::Page;
use crate::model::dom::{Id, WalkEvent};
use crate::model::flow::Flow;
use crate::model::geometry::Y;
use crate::model::style::Cursor;
use crate::text::collapse;

const MAX_LEVELS: usize = 5;
const MAX_FRAME_NODES: usize = 200;
/// A frame with several rows of tags is up to this many times as high as its input.
const MAX_FRAME_HEIGHT: f32 = 8.0;

impl Page {
    /// The box that a person takes for the dropdown: the nearest painted one around its input, if it holds no label
    /// and no other field.
    pub(crate) fn dropdown_frame(&self, input: Id) -> Option<Id> {
        let dom = &self.dom;
        if dom.tag(input) != "input" || dom.attribute(input, "role") != Some("combobox") {
            return None;
        }
        // An input that paints its own background is the whole dropdown.
        if dom.style(input).background.alpha > 0.0 && self.visibility[input].visible {
            return None;
        }
        let is_painted = |&id: &Id| dom.style(id).background.alpha > 0.0;
        let has_cursor = |&id: &Id| dom.style(id).cursor == Cursor::Pointer;
        let around = || dom.ancestors(input).take(MAX_LEVELS).take_while(|&id| self.holds_only(id, input));
        around().find(is_painted).or_else(|| around().take_while(has_cursor).last())
    }

    fn holds_only(&self, outer: Id, input: Id) -> bool {
        let dom = &self.dom;
        let is_foreign = |id: Id| {
            let is_other_field = id != input && self.usage[id].usable && self.takes_input(id);
            is_other_field || matches!(dom.tag(id), "label" | "form") || self.roles[id] == "heading"
        };
        dom.subtree(outer).len() <= MAX_FRAME_NODES
            && dom.rect(outer).size(Y) <= MAX_FRAME_HEIGHT * dom.rect(input).size(Y).max(16.0)
            && !dom.subtree(outer).any(is_foreign)
    }

    /// The dropdown's words, unless its input names them as its description, which is how a placeholder is marked.
    pub(crate) fn dropdown_value(&self, input: Id) -> Option<String> {
        let words = self.dropdown_words(input)?;
        let mut descriptions = self.labels.listed(&self.dom, input, "aria-describedby").into_iter();
        (!descriptions.any(|description| collapse(&self.visible_text(description)) == words)).then_some(words)
    }

    /// The words that are drawn in the dropdown's frame: its chosen options, or a placeholder.
    pub(crate) fn dropdown_words(&self, input: Id) -> Option<String> {
        let (dom, frame) = (&self.dom, self.dropdown_frame(input)?);
        let mut flow = Flow::default();
        let mut walk = dom.walk(frame);
        while let Some(event) = walk.next() {
            flow.visit(dom, event, |id| self.visibility[id].visible && dom.rect(id).overlaps(dom.rect(frame)));
            if matches!(event, WalkEvent::Enter(id) if matches!(self.roles[id], "listbox" | "option")) {
                walk.skip_children();
            }
        }
        Some(collapse(&flow.take())).filter(|words| words.contains(char::is_alphanumeric))
    }
}
