//! The options of a custom list or menu that is closed, where the page holds them already.

use std::collections::HashSet;

use super::{Page, role};
use crate::model::dom::{Id, Kind};
use crate::text::{clip, collapse, is_initials};

/// What authors call a list that opens. Any other hidden box beside a control stays hidden.
const LIST_WORDS: [&str; 5] = ["menu", "dropdown", "options", "listbox", "suggestions"];
const MAX_LEVELS: usize = 2;
const MAX_LIST_NODES: usize = 3000;
const MAX_OPTION_NODES: usize = 30;
const MAX_OPTION_CHARS: usize = 60;

/// A CSS selector for the elements that are called a list.
pub(crate) fn selector() -> String {
    LIST_WORDS
        .iter()
        .map(|word| format!("[class*={word} i],[id*={word} i],[role={word}]"))
        .collect::<Vec<_>>()
        .join(",")
}

impl Page {
    /// The labels of the options that the control would show.
    pub(crate) fn closed_options(&self, control: Id) -> Vec<String> {
        let list = self.closed_list(control).filter(|&list| self.dom.subtree(list).len() <= MAX_LIST_NODES);
        let options = list.into_iter().flat_map(|list| self.options_in(list));
        let texts: Vec<Vec<String>> =
            options.map(|option| self.hidden_texts(option)).filter(|texts| !texts.is_empty()).collect();
        // What follows an option's first words is a description, unless it is needed to tell the options apart.
        let are_distinct = texts.iter().map(|texts| &texts[0]).collect::<HashSet<_>>().len() == texts.len();
        let label = |texts: &Vec<String>| {
            clip(&texts[..if are_distinct { 1 } else { texts.len() }].join(" "), MAX_OPTION_CHARS)
        };
        if texts.len() > 1 { texts.iter().map(label).collect() } else { Vec::new() }
    }

    fn closed_list(&self, control: Id) -> Option<Id> {
        let dom = &self.dom;
        if !matches!(self.roles[control], "combobox" | "button" | "clickable" | "textbox" | "searchbox") {
            return None;
        }
        let is_closed_list = |&id: &Id| !self.visibility[id].shows && self.is_called_a_list(id);
        let named = ["aria-controls", "aria-owns"].into_iter().flat_map(|name| self.labels.listed(dom, control, name));
        let last_child = dom.children(control).take(8).filter(|&child| dom.is_element(child)).last();
        // A box that holds nothing else to use is part of the control.
        let is_only_control = |outer: &Id| {
            *outer == control
                || (dom.subtree(*outer).len() <= MAX_OPTION_NODES
                    && dom.subtree(*outer).all(|inner| inner == control || !self.usage[inner].usable))
        };
        let boxes = dom.lineage(control).take(MAX_LEVELS).take_while(is_only_control);
        let next = boxes.filter_map(|outer| dom.following_siblings(outer).find(|&sibling| dom.is_element(sibling)));
        named.chain(last_child).chain(next).find(is_closed_list)
    }

    fn is_called_a_list(&self, id: Id) -> bool {
        let names = self.dom.classes(id).chain(self.dom.attribute(id, "id"));
        let has_list_word = |name: &str| LIST_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
        matches!(self.roles[id], "listbox" | "menu") || (self.dom.tag(id) != "select" && { names }.any(has_list_word))
    }

    /// The elements with an option's role, or else the children of the box with the most of them.
    fn options_in(&self, list: Id) -> Vec<Id> {
        let dom = &self.dom;
        let is_option = |&id: &Id| self.roles[id] == "option" || self.roles[id].starts_with("menuitem");
        let by_role: Vec<Id> = dom.descendants(list).filter(is_option).collect();
        if !by_role.is_empty() {
            return by_role;
        }
        let elements = |outer: Id| dom.children(outer).filter(|&child| dom.is_element(child));
        let holder = dom.subtree(list).take(MAX_OPTION_NODES).rev().max_by_key(|&outer| elements(outer).count());
        let is_plain = |&option: &Id| {
            dom.subtree(option).len() <= MAX_OPTION_NODES
                && !dom
                    .subtree(option)
                    .any(|inner| role::is_field(self.roles[inner]) || self.roles[inner] == "paragraph")
        };
        elements(holder.unwrap_or(list)).filter(is_plain).collect()
    }

    /// An option's texts, after any tick, icon or initials.
    fn hidden_texts(&self, option: Id) -> Vec<String> {
        let dom = &self.dom;
        let is_text = |&id: &Id| dom.nodes[id].kind == Kind::Text && !dom.holds_no_prose(dom.parent(id));
        let texts = dom.subtree(option).take(MAX_OPTION_NODES).filter(is_text).map(|text| collapse(dom.value(text)));
        let mut texts: Vec<String> = texts.filter(|text| text.contains(char::is_alphanumeric)).collect();
        texts.drain(..texts.iter().position(|text| !is_initials(text)).unwrap_or(0));
        texts
    }
}
