//! Accessible names, after the W3C's Accessible Name and Description Computation as Chromium applies it.

use super::adjacent_label::AdjacentLabel;
use super::{Page, editor, fallback_name, role};
use crate::model::dom::{Id, Kind, WalkEvent};
use crate::model::flow::Flow;
use crate::model::style::Display;
use crate::text::{collapse, is_blank, is_initials};

/// Bounds the work for one name, so that controls nested in each other cost linear time.
const MAX_NAME_STEPS: usize = 600;

/// A clickable box with more text than this is shown as a group of lines.
const MAX_LEAF_TEXT: usize = 120;
const MAX_ABBREVIATION: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    pub from_content: bool,
    /// Made up from an icon or an identifier, for want of any words.
    pub is_fallback: bool,
    /// The words beside the control, if the name is taken from them.
    pub adjacent: Option<AdjacentLabel>,
}

/// Which text of a subtree counts.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Painted,
    /// Also what is laid out but cannot be made out.
    Rendered,
    Everything,
}

impl Page {
    pub(crate) fn name(&self, id: Id) -> &Name {
        self.names[id].get_or_init(|| Box::new(self.compute_name(id)))
    }

    fn compute_name(&self, id: Id) -> Name {
        let (dom, role) = (&self.dom, self.roles[id]);
        let filled = |text: String| Some(text).filter(|text| !text.is_empty());
        let attribute = |name| dom.attribute(id, name).map(collapse).and_then(filled);
        let join = |labels: &[Id]| {
            let mut parts: Vec<_> = labels.iter().take(16).map(|&label| self.content(label, id)).collect();
            // A control may list both its label and itself, and have the same words in each.
            parts.dedup();
            filled(collapse(&parts.join(" ")))
        };
        let authored = join(&self.labels.listed(dom, id, "aria-labelledby"))
            // Some dropdowns name themselves after the chosen option, which is their value.
            .filter(|text| self.dropdown_text(id).as_ref() != Some(text))
            .or_else(|| attribute("aria-label"))
            .or_else(|| join(&self.visible_labels(id)))
            .or_else(|| self.native_name(id).map(collapse).and_then(filled));
        let takes_content = role::is_named_by_content(role)
            || (self.usage[id].usable && !role::is_field(role) && self.dom.tag(id) != "select")
            || role::is_cell(role)
            || matches!(role, "clickable" | "heading" | "row" | "tooltip");
        if authored.is_none() && takes_content {
            let is_too_large = self.is_card(id) || (role == "row" && self.usage[id].usable);
            let text = if is_too_large { self.first_words(id) } else { self.content(id, id) };
            if !text.is_empty() {
                return Name { text, from_content: true, ..Name::default() };
            }
        }
        let authored = authored.or_else(|| attribute("title")).or_else(|| self.editor_name(id));
        if authored.is_none()
            && let Some(label) = self.adjacent_name(id)
        {
            return Name { text: label.text.clone(), adjacent: Some(label), ..Name::default() };
        }
        let text = authored
            .or_else(|| ["placeholder", "aria-placeholder"].into_iter().find_map(attribute))
            .or_else(|| (dom.input_type(id) == "file").then(|| "Choose File".to_owned()));
        match text {
            None if self.wants_name(id) => {
                Name { text: fallback_name::of(self, id), is_fallback: true, ..Name::default() }
            }
            text => Name { text: text.unwrap_or_default(), ..Name::default() },
        }
    }

    /// What a control is for, if its name is only a symbol such as ☆, or a letter or two such as B.
    pub(crate) fn hint(&self, id: Id) -> Option<String> {
        let name = self.name(id);
        if !self.usage[id].usable || !name.from_content {
            return None;
        }
        let hint = match name.text.contains(char::is_alphanumeric) {
            false => fallback_name::of(self, id),
            true => collapse(self.dom.filled(id, "title").filter(|_| name.text.len() <= MAX_ABBREVIATION)?),
        };
        Some(hint).filter(|hint| hint.contains(char::is_alphabetic) && *hint != name.text)
    }

    /// The words on a custom dropdown. They are its value, but also what a person would call it.
    pub(crate) fn dropdown_text(&self, id: Id) -> Option<String> {
        let is_dropdown = self.roles[id] == "combobox" && !matches!(self.dom.tag(id), "input" | "select" | "textarea");
        is_dropdown.then(|| self.first_words(id))
    }

    /// Usable, but more than one name can show: a card, or a row with controls of its own.
    pub(crate) fn is_card(&self, id: Id) -> bool {
        let Page { dom, usage, roles, .. } = self;
        let is_long = || {
            let texts = dom.descendants(id).take(MAX_NAME_STEPS).filter(|&text| self.is_visible_text(text));
            dom.subtree(id).len() > MAX_NAME_STEPS / 2
                || texts.map(|text| dom.drawn(text).trim().len()).sum::<usize>() > MAX_LEAF_TEXT
        };
        usage[id].usable
            && !role::is_control(roles[id])
            && !role::is_cell(roles[id])
            && roles[id] != "row"
            && dom.tag(id) != "select"
            && (usage[id].holds_usable || usage[id].holds_layout || dom.tag(id) == "pre" || is_long())
    }

    /// The first line of a card that belongs to no control inside it.
    fn first_words(&self, card: Id) -> String {
        let mut flow = Flow::default();
        let mut walk = self.dom.walk(card);
        for _ in 0..MAX_NAME_STEPS {
            let Some(visit) = walk.next() else { break };
            flow.visit(&self.dom, visit, |id| self.visibility[id].visible);
            match visit {
                WalkEvent::Enter(id) if id != card && self.usage[id].usable && !role::is_cell(self.roles[id]) => {
                    flow.end_line();
                    walk.skip_children();
                }
                WalkEvent::Exit(id) if role::is_cell(self.roles[id]) => flow.end_line(),
                _ => {}
            }
        }
        let text = flow.take();
        let mut lines = text.lines().map(collapse).filter(|line| !line.is_empty());
        lines.clone().find(|line| !is_initials(line)).or_else(|| lines.next()).unwrap_or_default()
    }

    fn wants_name(&self, id: Id) -> bool {
        let role = self.roles[id];
        (self.usage[id].usable && !role::is_cell(role) && role != "row")
            || matches!(role, "pane" | "iframe")
            || self.on_hover.contains(&id)
    }

    /// The `<label>`s, `<legend>` or `<caption>` of an element.
    pub(crate) fn visible_labels(&self, id: Id) -> Vec<Id> {
        let child = |tag| self.dom.children(id).find(|&child| self.dom.tag(child) == tag).into_iter().collect();
        match self.dom.tag(id) {
            "fieldset" => child("legend"),
            "table" => child("caption"),
            _ => {
                let counts = |label: &Id| self.visibility[*label].rendered || !self.visibility[id].shows;
                self.labels.of(id).iter().copied().take(16).filter(counts).collect()
            }
        }
    }

    fn native_name(&self, id: Id) -> Option<&str> {
        let dom = &self.dom;
        match (dom.tag(id), dom.input_type(id)) {
            ("img" | "area", _) => dom.attribute(id, "alt"),
            (_, "image") => {
                dom.filled(id, "alt").or(dom.filled(id, "value")).or(dom.filled(id, "title")).or(Some("Submit"))
            }
            (_, "submit") => dom.attribute(id, "value").or(Some("Submit")),
            (_, "reset") => dom.attribute(id, "value").or(Some("Reset")),
            (_, "button") => dom.attribute(id, "value"),
            ("option" | "optgroup", _) => dom.attribute(id, "label"),
            ("svg" | "g" | "a", _) => {
                let title = dom.children(id).take(4).find(|&child| dom.tag(child) == "title")?;
                dom.children(title).next().map(|text| dom.value(text))
            }
            _ => None,
        }
    }

    fn editor_name(&self, id: Id) -> Option<String> {
        let input = editor::is_code_editor(&self.dom, id).then(|| editor::input(&self.dom, id))??;
        self.dom.filled(input, "aria-label").map(collapse)
    }

    /// The text of `root`, as part of the name of `named`.
    pub(crate) fn content(&self, root: Id, named: Id) -> String {
        let own = self.visibility[root];
        if !own.rendered && !own.shows {
            return self.read_content(root, named, Reading::Everything);
        }
        let painted = self.read_content(root, named, Reading::Painted);
        if painted.is_empty() { self.read_content(root, named, Reading::Rendered) } else { painted }
    }

    fn read_content(&self, root: Id, named: Id, reading: Reading) -> String {
        let dom = &self.dom;
        let mut text = String::new();
        let mut walk = dom.walk(root);
        for _ in 0..MAX_NAME_STEPS {
            let Some(visit) = walk.next() else { break };
            let (WalkEvent::Enter(id) | WalkEvent::Exit(id)) = visit;
            let node = &dom.nodes[id];
            let is_inline = match node.layout {
                Some(_) => node.kind == Kind::Text || dom.style(id).display == Display::Inline,
                None => reading != Reading::Everything || dom.is_inline_by_default(id),
            };
            if !is_inline {
                text.push(' ');
            }
            if matches!(visit, WalkEvent::Exit(_)) {
                continue;
            }
            if self.is_left_out(id, root, named, reading) {
                walk.skip_children();
            } else if !self.is_readable(id, reading) {
                // A hidden element may still have visible children.
            } else if let Some(substitute) = self.substitute(id, root, named) {
                text.extend([" ", &substitute, " "]);
                walk.skip_children();
            } else if node.kind == Kind::Text && node.layout.is_none() {
                text.push_str(dom.value(id));
            } else {
                text.push_str(dom.drawn(id));
            }
        }
        collapse(&text)
    }

    fn is_left_out(&self, id: Id, root: Id, named: Id, reading: Reading) -> bool {
        let dom = &self.dom;
        id != root
            && (id == named
                || matches!(dom.nodes[id].kind, Kind::Marker | Kind::Document)
                || dom.holds_no_prose(id)
                || (reading != Reading::Everything && dom.is_true(id, "aria-hidden"))
                || (root == named && matches!(self.roles[id], "group" | "menu" | "tree" | "listbox" | "dialog")))
    }

    fn is_readable(&self, id: Id, reading: Reading) -> bool {
        let own = self.visibility[id];
        let has_no_width = self.dom.nodes[id].kind == Kind::Text && self.dom.rect(id).area() == 0.0;
        match reading {
            Reading::Everything => true,
            Reading::Rendered => own.rendered,
            Reading::Painted => own.rendered && (!(own.faded || has_no_width) || self.is_space(id)),
        }
    }

    fn is_space(&self, id: Id) -> bool {
        !self.dom.drawn(id).is_empty() && is_blank(self.dom.drawn(id))
    }

    /// What an element contributes in place of its children.
    fn substitute(&self, id: Id, root: Id, named: Id) -> Option<String> {
        if !self.dom.is_element(id) {
            return None;
        }
        if id != named && matches!(self.dom.tag(id), "input" | "select" | "textarea") && role::is_field(self.roles[id])
        {
            return Some(self.value(id).unwrap_or_default());
        }
        let label = self.dom.filled(id, "aria-label");
        let own = label.or_else(|| self.native_name(id).filter(|name| !name.is_empty()));
        let is_empty = self.dom.descendants(id).is_empty();
        own.or_else(|| self.dom.filled(id, "title").filter(|_| id != root && is_empty)).map(str::to_owned)
    }
}
