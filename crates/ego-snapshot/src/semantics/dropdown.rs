//! Custom dropdowns that keep an empty `<input>` for the keyboard, and draw the chosen option beside it.

use super::Page;
use crate::model::dom::Id;
use crate::model::geometry::Y;
use crate::model::style::Cursor;
use crate::text::collapse;

const MAX_LEVELS: usize = 5;
const MAX_FRAME_NODES: usize = 200;
/// A frame with several rows of tags is up to this many times as high as its input.
const MAX_FRAME_HEIGHT: f32 = 8.0;
/// A placeholder has less than this share of the contrast that the dropdown's own text colour has.
const MAX_PLACEHOLDER_CONTRAST: f32 = 0.6;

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

    /// The dropdown's words, unless they are a placeholder: that is faint, or the input names it as its description.
    pub(crate) fn dropdown_value(&self, input: Id) -> Option<String> {
        let (dom, frame) = (&self.dom, self.dropdown_frame(input)?);
        let descriptions = self.labels.listed(dom, input, "aria-describedby");
        let is_description = |text: Id| descriptions.iter().any(|&outer| dom.subtree(outer).contains(&text));
        let is_faint = |text: Id| {
            let [text, usual] = [text, frame].map(|id| dom.style(id).color.contrast_with(dom.style(frame).background));
            text.zip(usual).is_some_and(|(text, usual)| text < usual * MAX_PLACEHOLDER_CONTRAST)
        };
        let may_be_dimmed = self.is_disabled(input) || dom.is_true(input, "aria-expanded");
        let is_placeholder = |text: Id| is_description(text) || (is_faint(text) && !may_be_dimmed);
        self.dropdown_words(input).filter(|_| !self.dropdown_texts(frame).all(is_placeholder))
    }

    /// The words that are drawn in the dropdown's frame: its chosen options, or a placeholder.
    pub(crate) fn dropdown_words(&self, input: Id) -> Option<String> {
        let dom = &self.dom;
        let texts: Vec<Id> = self.dropdown_texts(self.dropdown_frame(input)?).collect();
        let tags = texts.chunk_by(|&a, &b| dom.parent(a) == dom.parent(b));
        let tags = tags.map(|tag| collapse(&tag.iter().map(|&text| dom.drawn(text)).collect::<String>()));
        let tags: Vec<String> = tags.filter(|tag| tag.contains(char::is_alphanumeric)).collect();
        (!tags.is_empty()).then(|| tags.join(", "))
    }

    /// An open list may be inside the frame's element, but is drawn outside its box.
    pub(crate) fn dropdown_texts(&self, frame: Id) -> impl Iterator<Item = Id> {
        let dom = &self.dom;
        dom.subtree(frame).filter(move |&id| self.is_visible_text(id) && dom.rect(id).overlaps(dom.rect(frame)))
    }
}
