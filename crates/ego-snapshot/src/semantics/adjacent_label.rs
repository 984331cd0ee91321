//! The words that stand beside a control, and label it for a person although no markup says so.

use std::ops::Range;

use super::{Page, role};
use crate::model::dom::{Id, Kind};
use crate::model::flow::Flow;
use crate::model::geometry::{Rect, X, Y};
use crate::model::style::Display;
use crate::text::collapse;

/// How many boxes around a control are searched for its label.
const MAX_LEVELS: usize = 9;
/// How many siblings are searched on each side, at each level.
const MAX_SIBLINGS: usize = 12;
/// A larger sibling is a section of the page, and ends the search.
const MAX_LABEL_NODES: usize = 60;
const MAX_LABEL_CHARS: usize = 120;
/// How far above its control a label may be, in lines of its own text.
const MAX_GAP_IN_LINES: f32 = 2.5;

#[derive(Clone, Debug)]
pub(crate) struct AdjacentLabel {
    /// One or more siblings, with all that is in them.
    pub nodes: Range<Id>,
    /// The first line of their text.
    pub text: String,
    /// The nodes hold no other line, such as a description.
    pub is_one_line: bool,
    /// The words stand beside other controls too, as "Period" does beside two dates.
    pub is_shared: bool,
}

/// What a sibling of a control, or of a box around it, holds.
#[derive(Clone, Copy, PartialEq)]
enum Neighbour {
    Nothing,
    Words,
    /// A control of the same sort, with no words of its own.
    BareControl,
    /// Another labelled control, or a section of the page.
    Boundary,
}

/// What lies on one side of a control, up to a boundary.
#[derive(Default)]
struct Side {
    /// Nearest first.
    words: Vec<Id>,
    /// A bare control comes before any words.
    has_bare_control: bool,
    has_boundary: bool,
}

impl Page {
    /// Whether the element holds a value or a choice, and so is known by a label and not by its content.
    pub(crate) fn takes_input(&self, id: Id) -> bool {
        let role = self.roles[id];
        role::is_field(role)
            || role::is_checkable(role)
            || matches!(role, "listbox" | "radiogroup")
            || self.dom.input_type(id) == "file"
    }

    /// The words that may label the control, the likeliest first.
    pub(crate) fn adjacent_labels(&self, control: Id) -> Vec<AdjacentLabel> {
        let dom = &self.dom;
        let (mut labels, mut is_shared, mut branch) = (Vec::new(), false, control);
        // Words that are drawn inside a dropdown are its value, however near to its input they are.
        let frame = self.dropdown_frame(control);
        for parent in dom.ancestors(control).take(MAX_LEVELS) {
            if frame.is_some_and(|frame| dom.subtree(frame).contains(&parent)) {
                branch = parent;
                continue;
            }
            let before = self.scan(control, dom.preceding_siblings(branch));
            let after = self.scan(control, dom.following_siblings(branch));
            is_shared |= before.has_bare_control || after.has_bare_control;
            let found = self.labels_among(control, branch, &before, &after);
            let found = found.into_iter().filter_map(|words| self.read_label(words, is_shared));
            // Once there are words, only a `<label>` further out can be a better name: they may be a unit or a prefix.
            let has_nearer = !labels.is_empty();
            let is_free_label = |words: Id| self.is_label_element(words) && !self.usage[words].holds_usable;
            labels.extend(found.filter(|label| !has_nearer || is_free_label(label.nodes.start)));
            let ends_search = matches!(self.roles[parent], "row" | "form" | "dialog" | "main" | "listitem");
            // Words further out belong to another field than this label does, however far above the control it is.
            let has_own_label = before.words.iter().any(|&words| dom.tag(words) == "label");
            if ends_search || has_own_label || before.has_boundary || after.has_boundary {
                break;
            }
            branch = parent;
        }
        labels.sort_by_key(|label| !self.is_label_element(label.nodes.start));
        labels
    }

    /// The adjacent label that is sure enough to be printed as the control's name.
    pub(crate) fn adjacent_name(&self, control: Id) -> Option<AdjacentLabel> {
        let dom = &self.dom;
        // A row is printed on one line, which already puts the words beside the control.
        let is_in_row = || dom.ancestors(control).take(MAX_LEVELS).any(|outer| self.roles[outer] == "row");
        if !self.usage[control].usable || !self.takes_input(control) || is_in_row() {
            return None;
        }
        let label = self.adjacent_labels(control).into_iter().next().filter(|label| !label.is_shared)?;
        let words = label.nodes.start;
        let is_marked_as_label = self.is_label_element(words) || label.text.ends_with(':');
        let is_alone_with_control = || {
            let is_other_control = |id: Id| id != control && self.usage[id].usable;
            !dom.subtree(dom.parent(words)).any(is_other_control)
        };
        let is_heading = label.nodes.clone().any(|id| self.roles[id] == "heading");
        let beats_placeholder = || is_marked_as_label || (!is_heading && is_alone_with_control());
        (dom.filled(control, "placeholder").is_none() || beats_placeholder()).then_some(label)
    }

    fn scan(&self, control: Id, siblings: impl Iterator<Item = Id>) -> Side {
        let mut side = Side::default();
        for sibling in siblings.take(MAX_SIBLINGS) {
            match self.classify(control, sibling) {
                Neighbour::Nothing => {}
                Neighbour::Words => side.words.push(sibling),
                Neighbour::BareControl if side.words.is_empty() => side.has_bare_control = true,
                Neighbour::BareControl | Neighbour::Boundary => {
                    side.has_boundary = true;
                    break;
                }
            }
        }
        side
    }

    fn classify(&self, control: Id, sibling: Id) -> Neighbour {
        let dom = &self.dom;
        if !self.visibility[sibling].shows {
            return Neighbour::Nothing;
        }
        if dom.subtree(sibling).len() > MAX_LABEL_NODES {
            return Neighbour::Boundary;
        }
        let (mut has_words, mut other_control, mut next) = (false, None, sibling);
        while next < dom.nodes[sibling].end {
            let id = next;
            next += 1;
            if self.labels.control_of(id).is_some_and(|labelled| self.visibility[labelled].shows) {
                return Neighbour::Boundary;
            }
            if self.usage[id].usable && dom.tag(id) != "label" {
                // A help button beside a field does not compete for its label. Beside another button, it does.
                let competes =
                    self.takes_input(id) || !self.takes_input(control) || !self.closed_options(id).is_empty();
                other_control = other_control.or(competes.then_some(id));
                next = dom.nodes[id].end;
            }
            has_words |= self.is_word_text(id);
        }
        let is_checkable = |id: Id| role::is_checkable(self.roles[id]);
        match other_control {
            Some(other) if has_words || is_checkable(other) != is_checkable(control) => Neighbour::Boundary,
            Some(other) if !self.labels.of(other).is_empty() => Neighbour::Boundary,
            Some(_) => Neighbour::BareControl,
            None if has_words => Neighbour::Words,
            None => Neighbour::Nothing,
        }
    }

    /// Chooses among the words on both sides of `branch`, which is the control or a box around it.
    fn labels_among(&self, control: Id, branch: Id, before: &Side, after: &Side) -> Vec<Id> {
        let Some(area) = self.drawn_area(branch) else { return before.words.iter().copied().take(1).collect() };
        let is_level = |words: Id| self.drawn_area(words).is_some_and(|words| words.is_level_with(area));
        let leading = self.leading_labels(area, &before.words);
        let Some(&next) = after.words.first() else { return leading };
        let trails = if role::is_checkable(self.roles[control]) {
            is_level(next) && !(leading.first().is_some_and(|&words| is_level(words)) && self.labels_lead(branch))
        } else {
            // A floating label comes after its field, and is drawn over it.
            let floats = self.drawn_area(next).is_some_and(|words| words.overlaps(area));
            let is_only_label = leading.is_empty() && !after.has_boundary && self.is_label_element(next);
            (floats && (leading.is_empty() || self.is_label_element(next))) || is_only_label
        };
        if trails { vec![next] } else { leading }
    }

    /// Whether a run of checkboxes has its words first: it then ends with a checkbox.
    fn labels_lead(&self, branch: Id) -> bool {
        let holds_control = |id: Id| self.usage[id].usable || self.usage[id].holds_usable;
        let following = self.dom.following_siblings(branch).take(4 * MAX_SIBLINGS);
        let content = following.filter(|&id| self.classify(branch, id) != Neighbour::Nothing);
        content
            .last()
            .is_some_and(|last| holds_control(last) && !self.dom.subtree(last).any(|id| self.is_word_text(id)))
    }

    /// The nearest words before `area` that are no hint, and then a title whose description they may be.
    fn leading_labels(&self, mut area: Rect, before: &[Id]) -> Vec<Id> {
        let mut labels: Vec<Id> = Vec::new();
        for &words in before {
            let Some((rect, line_height)) = self.drawn_area(words).zip(self.line_height(words)) else { break };
            let gap = area.start[Y] - rect.end[Y];
            let is_above = gap > -line_height && gap <= MAX_GAP_IN_LINES * line_height;
            if !(rect.is_level_with(area) || is_above && rect.end[X] > area.start[X] - 8.0 * line_height) {
                break;
            }
            if let Some(&nearer) = labels.first() {
                let is_larger = self.line_height(nearer).is_some_and(|nearer| nearer + 1.0 < line_height);
                let is_title = self.is_label_element(words) || (is_larger && self.roles[words] != "heading");
                labels.extend((is_title && !self.is_label_element(nearer)).then_some(words));
                break;
            }
            labels.extend((!self.is_hint(words)).then_some(words));
            area = area.union(rect);
        }
        labels
    }

    fn is_hint(&self, words: Id) -> bool {
        let text = self.visible_text(words);
        let first_line = text.lines().next().unwrap_or_default();
        let is_sentence = first_line.ends_with(['.', '!']) && first_line.split(' ').count() >= 3;
        !self.is_label_element(words) && (is_sentence || self.dom.tag(words) == "small")
    }

    /// Reads `words` together with the inline siblings that continue it, as in `First <b>name</b>`.
    fn read_label(&self, words: Id, is_shared: bool) -> Option<AdjacentLabel> {
        let dom = &self.dom;
        let is_inline = |id: &Id| {
            let flows = dom.nodes[*id].kind == Kind::Text || dom.style(*id).display == Display::Inline;
            let is_text_only = !self.usage[*id].usable && !self.usage[*id].holds_usable;
            flows && is_text_only && !matches!(dom.tag(*id), "br" | "label" | "small")
        };
        let reach = if is_inline(&words) { MAX_SIBLINGS } else { 0 };
        let first = dom.preceding_siblings(words).take(reach).take_while(is_inline).last().unwrap_or(words);
        let last = dom.following_siblings(words).take(reach).take_while(is_inline).last().unwrap_or(words);
        let nodes = first..dom.nodes[last].end;
        let mut flow = Flow::default();
        for event in dom.walk_siblings(nodes.clone()) {
            flow.visit(dom, event, |id| self.visibility[id].visible);
        }
        let text = flow.take();
        let lines: Vec<String> = text.lines().map(collapse).filter(|line| !line.is_empty()).collect();
        let is_one_line = lines.len() == 1;
        let text = lines.into_iter().find(|line| line.contains(char::is_alphabetic))?;
        (text.chars().count() <= MAX_LABEL_CHARS).then_some(AdjacentLabel { nodes, text, is_one_line, is_shared })
    }

    /// Whether the node is a `<label>` or the like, or a box that starts with one.
    fn is_label_element(&self, id: Id) -> bool {
        let start = self.dom.subtree(id).take(MAX_LABEL_NODES).take_while(|&inner| !self.is_word_text(inner));
        start.into_iter().any(|inner| matches!(self.dom.tag(inner), "label" | "legend" | "dt"))
    }

    pub(crate) fn is_word_text(&self, id: Id) -> bool {
        self.is_visible_text(id) && self.dom.drawn(id).contains(char::is_alphabetic)
    }

    fn line_height(&self, words: Id) -> Option<f32> {
        self.dom.subtree(words).find(|&id| self.is_word_text(id)).map(|text| self.dom.rect(text).size(Y))
    }

    /// The node's box, or the first box inside it if it has none.
    fn drawn_area(&self, id: Id) -> Option<Rect> {
        self.dom.subtree(id).take(MAX_LABEL_NODES).map(|inner| self.dom.rect(inner)).find(|rect| rect.area() > 0.0)
    }
}
