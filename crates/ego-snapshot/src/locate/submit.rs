//! The button that sends a form or confirms a dialog.

use crate::model::dom::{Id, NodeRef};
use crate::semantics::Page;
use crate::text::fold;

/// Whole names. "Cancel subscription" is not one of them.
const CANCEL_NAMES: [&str; 14] = [
    "cancel",
    "close",
    "back",
    "go back",
    "no",
    "no thanks",
    "not now",
    "discard",
    "dismiss",
    "reset",
    "clear",
    "previous",
    "abbrechen",
    "annuler",
];
const APPLY_NAMES: [&str; 4] = ["apply", "set", "add", "ok"];
/// First words.
const SENDING_VERBS: [&str; 7] = ["save", "create", "submit", "send", "update", "confirm", "schedule"];
const DELETING_VERBS: [&str; 3] = ["delete", "remove", "discard"];

impl Page {
    /// The buttons that may send the form of `field`, or else of the dialog in front or of the focused field.
    /// The choice is plain only if there is exactly one.
    pub fn submit_buttons(&self, field: Option<&NodeRef>) -> Vec<NodeRef> {
        let (dom, dialog) = (&self.dom, self.front_dialog());
        let given = field.and_then(|field| dom.lookup(field));
        let is_in_front = |&id: &Id| dialog.is_none_or(|dialog| dom.subtree(dialog).contains(&id));
        if given.is_some_and(|field| !is_in_front(&field)) {
            return Vec::new();
        }
        let field = given.or(self.focus.filter(|&focus| self.takes_input(focus))).filter(is_in_front);
        let form = field.and_then(|field| dom.ancestors(field).find(|&outer| dom.tag(outer) == "form"));
        let buttons_in = |outer: Id| {
            let is_offered = |&id: &Id| self.is_action_button(id) && !self.is_cancel(id);
            // Whoever has filled in a field does not mean to delete its record.
            let is_meant = |&id: &Id| given.is_none() || !self.begins_with(id, &DELETING_VERBS);
            Vec::from_iter(dom.descendants(outer).filter(is_offered).filter(is_meant))
        };
        let mut buttons = form.filter(is_in_front).map(buttons_in).unwrap_or_default();
        buttons.retain(|&id| self.is_submit_button(id));
        if buttons.len() != 1 {
            buttons = match (dialog, field) {
                (Some(dialog), _) => self.last_group(buttons_in(dialog)),
                (None, Some(field)) => self.group_of_field(field, buttons_in(dom.frame(field).root)),
                (None, None) => Vec::new(),
            };
        }
        // "Add line" extends the form that another button sends.
        if buttons.iter().any(|&id| self.begins_with(id, &SENDING_VERBS)) {
            buttons.retain(|&id| !self.begins_with(id, &["add"]));
        }
        buttons.into_iter().map(|id| dom.node_ref(id)).collect()
    }

    /// The button without which the page does not take a field's value, such as Apply beside a colour code. It is none
    /// of the buttons that send the form.
    pub fn apply_button(&self, field: &NodeRef) -> Option<NodeRef> {
        let (dom, id) = (&self.dom, self.dom.lookup(field)?);
        let is_other = |other: &Id| self.usage[*other].usable && !dom.subtree(id).contains(other);
        let outer = dom.ancestors(id).find(|&outer| dom.descendants(outer).any(|other| is_other(&other)))?;
        let [button] = Vec::from_iter(dom.descendants(outer).filter(is_other).take(2))[..] else { return None };
        let applies = self.is_action_button(button) && APPLY_NAMES.contains(&self.words_on(button).join(" ").as_str());
        let senders = self.submit_buttons(Some(field));
        Some(dom.node_ref(button)).filter(|button| applies && !senders.is_empty() && !senders.contains(button))
    }

    /// Whether the page has drawn a dialog that must be dealt with first.
    pub fn has_dialog(&self) -> bool {
        self.front_dialog().is_some()
    }

    pub(crate) fn is_submit_button(&self, id: Id) -> bool {
        let dom = &self.dom;
        let is_default_button = dom.tag(id) == "button" && matches!(dom.attribute(id, "type"), None | Some("submit"));
        self.usage[id].usable && (is_default_button || matches!(dom.input_type(id), "submit" | "image"))
    }

    fn front_dialog(&self) -> Option<Id> {
        let is_modal = |&id: &Id| self.visibility[id].is_modal && !self.visibility[id].covered;
        let modals = (0..self.dom.nodes.len()).filter(is_modal);
        modals.chain(self.active_dialog()).max_by_key(|&id| self.dom.paint_order(id))
    }

    /// A dialog's own buttons come last, or else stand beside its Cancel.
    fn last_group(&self, buttons: Vec<Id>) -> Vec<Id> {
        let beside_cancel = buttons.iter().rfind(|&&id| self.is_beside_cancel(id));
        beside_cancel.or(buttons.last()).map(|&last| self.with_neighbours(last, &buttons)).unwrap_or_default()
    }

    /// The first buttons after the field that end a form. Those of another section's fields do not count.
    fn group_of_field(&self, field: Id, mut buttons: Vec<Id>) -> Vec<Id> {
        let dom = &self.dom;
        let is_field = |id: Id| id == field || (self.usage[id].usable && self.takes_input(id));
        buttons.retain(|&button| {
            let section = || dom.ancestors(button).find(|&outer| dom.subtree(outer).any(is_field));
            button > field && section().is_some_and(|section| dom.subtree(section).contains(&field))
        });
        let ends_form = |&&id: &&Id| self.is_beside_cancel(id) || self.begins_with(id, &SENDING_VERBS);
        buttons.iter().find(ends_form).map(|&first| self.with_neighbours(first, &buttons)).unwrap_or_default()
    }

    fn with_neighbours(&self, button: Id, buttons: &[Id]) -> Vec<Id> {
        let group = self.dom.subtree(self.group_of(button));
        buttons.iter().copied().filter(|id| group.contains(id)).collect()
    }

    /// The box around a button and its neighbours, past any wrappers of its own, but short of the fields.
    fn group_of(&self, button: Id) -> Id {
        let dom = &self.dom;
        let others = |outer: Id| {
            dom.descendants(outer).filter(move |id| self.usage[*id].usable && !dom.subtree(button).contains(id))
        };
        let outer = dom.ancestors(button).find(|&outer| others(outer).next().is_some());
        let is_group = |&outer: &Id| outer == dom.parent(button) || !others(outer).any(|id| self.takes_input(id));
        outer.filter(is_group).unwrap_or(button)
    }

    fn is_beside_cancel(&self, button: Id) -> bool {
        let is_written = |id: Id| self.usage[id].usable && self.name(id).from_content;
        self.dom.descendants(self.group_of(button)).any(|id| is_written(id) && self.is_cancel(id))
    }

    /// A button with words on it, which opens no list.
    fn is_action_button(&self, id: Id) -> bool {
        let dom = &self.dom;
        let has_words = || dom.tag(id) == "input" || self.visible_text(id).contains(char::is_alphabetic);
        self.roles[id] == "button"
            && self.usage[id].usable
            && !self.visibility[id].covered
            && !["aria-haspopup", "aria-expanded", "aria-pressed"].iter().any(|name| dom.has(id, name))
            && has_words()
            && self.closed_options(id).is_empty()
    }

    fn is_cancel(&self, id: Id) -> bool {
        self.dom.attribute(id, "type") == Some("reset") || CANCEL_NAMES.contains(&self.words_on(id).join(" ").as_str())
    }

    fn begins_with(&self, id: Id, verbs: &[&str]) -> bool {
        self.words_on(id).first().is_some_and(|first| verbs.contains(&first.as_str()))
    }

    fn words_on(&self, id: Id) -> Vec<String> {
        let name = fold(&self.name(id).text);
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }
}
