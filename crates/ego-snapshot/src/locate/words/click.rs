//! What words mean to the pointer.

use super::phrase::Closeness;
use super::{WordSearch, best_ranked};
use crate::model::dom::Id;
use crate::semantics::role;

const MAX_LEVELS: usize = 12;

/// What bears the words, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    /// They are shown on something to click.
    ControlText,
    /// They are the name of something to click that does not show them, such as an icon.
    ControlName,
    /// They are among the words of a row or card that can be clicked.
    RowText,
    FieldLabel,
    FieldName,
    PlainText,
    /// A name that we made up, or that of a row's checkbox: a click on the row's words must not tick it.
    WeakName,
}

impl WordSearch<'_> {
    pub(super) fn click_targets(&self) -> Vec<Id> {
        let texts = self.texts.iter().map(|text| (text.element, text.closeness, self.bearer_of_text(text.element)));
        let mut named = self.named_controls();
        if named.is_empty() && self.texts.is_empty() {
            named = self.icons_with_words();
        }
        let names = named.into_iter().map(|id| (id, Closeness::Exact, self.bearer_of_name(id)));
        let mut best = best_ranked(texts.chain(names).map(|(id, closeness, bearer)| {
            // A control behind a dialog beats the dialog's plain text: that click is refused, where this does nothing.
            let is_control = bearer < Bearer::PlainText;
            let is_partial = closeness.is_partial();
            let is_decorated = closeness == Closeness::Decorated;
            ((is_partial, !is_control, self.is_behind_dialog(id), bearer, is_decorated), id)
        }));
        // A row that shows the words twice is still one thing to click.
        best.dedup_by(|a, b| self.row_of_text(*a).is_some() && self.row_of_text(*a) == self.row_of_text(*b));
        best
    }

    /// The row or card that a click on this text would reach, unless the text is on a control of its own.
    fn row_of_text(&self, element: Id) -> Option<Id> {
        let mut around = self.page.dom.lineage(element).take(MAX_LEVELS);
        let row = around.find(|&outer| self.page.usage[outer].usable)?;
        (self.page.roles[row] == "clickable" && self.bearer_of_text(element) == Bearer::RowText).then_some(row)
    }

    /// The controls whose whole name, tooltip or placeholder is the words, and that do not show them as text.
    pub(super) fn named_controls(&self) -> Vec<Id> {
        let (page, dom) = (self.page, &self.page.dom);
        let is_phrase = |text: &str| self.phrase.closeness(text).is_some_and(|closeness| !closeness.is_partial());
        let shows_phrase = |outer: Id| {
            let first = self.texts.partition_point(|text| text.element < outer);
            self.texts.get(first).is_some_and(|text| dom.subtree(outer).contains(&text.element))
        };
        let is_named = |&id: &Id| {
            let mut hints = ["title", "placeholder"].into_iter().filter_map(|name| dom.attribute(id, name));
            let name = page.name(id);
            (name.adjacent.is_none() && is_phrase(&name.text)) || hints.any(is_phrase)
        };
        let is_shown = |id: Id| shows_phrase(id) || page.labels.of(id).iter().any(|&label| shows_phrase(label));
        self.elements().filter(|&id| page.usage[id].usable).filter(is_named).filter(|&id| !is_shown(id)).collect()
    }

    /// The icons that have the words as a part of their name or hint, as "Edit" is of "Edit style" and `btn-edit`.
    fn icons_with_words(&self) -> Vec<Id> {
        let page = self.page;
        let has_words = |name: &str| {
            let spaced = name.replace(['-', '_'], " ");
            [name, &spaced]
                .iter()
                .any(|name| self.phrase.closeness(name).is_some_and(|found| found <= Closeness::Words))
        };
        let is_icon = |&id: &Id| {
            (page.usage[id].usable || page.on_hover.contains(&id))
                && matches!(page.roles[id], "button" | "clickable" | "link")
                && !page.usage[id].holds_usable
        };
        let is_named = |&id: &Id| {
            (!page.name(id).from_content && has_words(&page.name(id).text))
                || page.hint(id).is_some_and(|hint| has_words(&hint))
        };
        self.elements().filter(is_icon).filter(is_named).collect()
    }

    fn bearer_of_text(&self, element: Id) -> Bearer {
        let page = self.page;
        let bearer = |id: Id| match page.labels.control_of(id) {
            Some(control) if role::is_field(page.roles[control]) => Some(Bearer::FieldLabel),
            Some(_) => Some(Bearer::ControlText),
            None if !page.usage[id].usable => None,
            None if page.roles[id] == "textbox" => Some(Bearer::PlainText),
            None if page.roles[id] == "row" || page.is_card(id) => Some(Bearer::RowText),
            None => Some(Bearer::ControlText),
        };
        page.dom.lineage(element).take(MAX_LEVELS).find_map(bearer).unwrap_or(Bearer::PlainText)
    }

    fn bearer_of_name(&self, control: Id) -> Bearer {
        let page = self.page;
        let is_in_row = || {
            let mut around = page.dom.ancestors(control).take(MAX_LEVELS);
            around.any(|outer| matches!(page.roles[outer], "row" | "listitem"))
        };
        match page.roles[control] {
            _ if page.name(control).is_fallback => Bearer::WeakName,
            role if role::is_checkable(role) && is_in_row() => Bearer::WeakName,
            role if role::is_field(role) => Bearer::FieldName,
            _ => Bearer::ControlName,
        }
    }
}
