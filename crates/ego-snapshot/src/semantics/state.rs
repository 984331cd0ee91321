//! The values and states of controls.

use super::usable::is_draggable;
use super::{Page, editor, role};
use crate::model::dom::{Id, Kind, WalkEvent};
use crate::model::flow::Flow;
use crate::text::collapse;

/// How many ancestors are checked for one that disables an element.
const MAX_DISABLING_DEPTH: usize = 64;
/// Generated text up to this long is a bullet or a number.
const MAX_LIST_MARKER: usize = 4;

impl Page {
    /// What a field holds. A password field holds nothing.
    pub(crate) fn value(&self, id: Id) -> Option<String> {
        let (dom, role) = (&self.dom, self.roles[id]);
        let value = match dom.tag(id) {
            "select" => {
                let chosen = self.select_options(id).filter(|&option| dom.nodes[option].checked);
                chosen.map(|option| self.option_label(option)).collect::<Vec<_>>().join(", ")
            }
            "input" if dom.input_type(id) == "file" => dom.value(id).trim_start_matches(r"C:\fakepath\").to_owned(),
            "input" if !role::is_field(role) => return None,
            "input" if dom.value(id).is_empty() => self.dropdown_value(id)?,
            "input" | "textarea" => dom.value(id).to_owned(),
            _ if matches!(role, "slider" | "spinbutton" | "progressbar" | "meter") => {
                let stated = ["aria-valuetext", "aria-valuenow", "value"].iter().find_map(|name| dom.filled(id, name));
                stated.or_else(|| role::thumb_position(dom, id))?.to_owned()
            }
            _ if !role::is_field(role) || self.usage[id].holds_usable => return None,
            _ if editor::is_code_editor(dom, id) && self.text_of_region(id, false).is_empty() => return None,
            _ if editor::is_code_editor(dom, id) => editor::text(dom, &self.visibility, id),
            _ => self.text_of_region(id, false),
        };
        Some(value).filter(|value| !value.is_empty())
    }

    /// What a field shows while it is empty.
    pub(crate) fn placeholder(&self, id: Id) -> Option<String> {
        let written = ["placeholder", "aria-placeholder"].iter().find_map(|name| self.dom.filled(id, name));
        let drawn = || match self.dom.tag(id) {
            "input" => self.dropdown_words(id),
            _ => {
                (role::is_field(self.roles[id]) && !self.usage[id].holds_usable).then(|| self.text_of_region(id, true))
            }
        };
        written.map(str::to_owned).or_else(drawn).map(|text| collapse(&text)).filter(|text| !text.is_empty())
    }

    /// The text of an editor or a custom field: either its placeholder, or all the rest.
    fn text_of_region(&self, region: Id, wants_placeholder: bool) -> String {
        let dom = &self.dom;
        let (mut flow, mut placeholder_end) = (Flow::default(), 0);
        for event in dom.walk(region) {
            if let WalkEvent::Enter(id) = event
                && id != region
                && self.is_placeholder_part(id)
            {
                placeholder_end = placeholder_end.max(dom.nodes[id].end);
            }
            flow.visit(dom, event, |id| self.visibility[id].visible && (id < placeholder_end) == wants_placeholder);
        }
        flow.take().trim_end().to_owned()
    }

    /// Editors draw a placeholder with a style sheet, or as an island that can be neither edited nor clicked.
    fn is_placeholder_part(&self, id: Id) -> bool {
        let dom = &self.dom;
        let is_generated_phrase =
            dom.nodes[id].kind == Kind::Generated && dom.drawn(id).trim().chars().count() > MAX_LIST_MARKER;
        let is_island = dom.attribute(id, "contenteditable") == Some("false") && dom.style(id).ignores_pointer;
        self.usage[id].in_field && (is_generated_phrase || is_island)
    }

    pub(crate) fn select_options(&self, select: Id) -> impl Iterator<Item = Id> {
        let dom = &self.dom;
        let is_offered = |option: Id| dom.nodes[option].checked || !dom.has(option, "hidden");
        dom.descendants(select).filter(move |&option| dom.tag(option) == "option" && is_offered(option))
    }

    pub(crate) fn option_label(&self, option: Id) -> String {
        let dom = &self.dom;
        let texts = dom.descendants(option).filter(|&id| dom.nodes[id].kind == Kind::Text).map(|id| dom.value(id));
        dom.filled(option, "label").map_or_else(|| collapse(&texts.collect::<String>()), collapse)
    }

    pub(crate) fn is_checked(&self, id: Id) -> bool {
        if self.dom.tag(id) == "input" { self.dom.nodes[id].checked } else { self.dom.is_true(id, "aria-checked") }
    }

    /// The one definition of "disabled". The nearest `aria-disabled` at or around the element decides, so a part of a
    /// disabled widget can opt out with `aria-disabled="false"`.
    pub(crate) fn is_disabled(&self, id: Id) -> bool {
        let dom = &self.dom;
        if !self.has_disabled_elements {
            return false;
        }
        let lineage = || dom.lineage(id).take(MAX_DISABLING_DEPTH);
        let is_form_control = |id| matches!(dom.tag(id), "input" | "button" | "select" | "textarea" | "option");
        let is_in_control_within = |fieldset| lineage().take_while(|&outer| outer != fieldset).any(is_form_control);
        let is_disabled_natively = lineage().any(|outer| {
            let applies = match dom.tag(outer) {
                "fieldset" => is_in_control_within(outer) && !self.is_in_legend_of(outer, id),
                "optgroup" => true,
                // Some frameworks write a custom element's property as `disabled="false"`.
                tag if tag.contains('-') => outer == id && dom.attribute(id, "disabled") != Some("false"),
                _ => is_form_control(outer),
            };
            applies && dom.has(outer, "disabled")
        });
        is_disabled_natively || lineage().find_map(|outer| dom.attribute(outer, "aria-disabled")) == Some("true")
    }

    fn is_in_legend_of(&self, fieldset: Id, id: Id) -> bool {
        self.visible_labels(fieldset).iter().any(|&legend| self.dom.subtree(legend).contains(&id))
    }

    fn is_focused(&self, id: Id) -> bool {
        let holds = |focus: Id| self.usage[focus].in_field && self.dom.subtree(id).contains(&focus);
        self.focus.is_some_and(|focus| focus == id || (role::is_field(self.roles[id]) && holds(focus)))
    }

    fn is_expanded(&self, id: Id) -> Option<bool> {
        match self.dom.attribute(id, "aria-expanded") {
            _ if self.dom.tag(id) == "summary" => Some(self.dom.has(self.dom.parent(id), "open")),
            Some("true") => Some(true),
            Some("false") => Some(false),
            _ => None,
        }
    }

    pub(crate) fn states(&self, id: Id) -> impl Iterator<Item = &'static str> {
        let (dom, role) = (&self.dom, self.roles[id]);
        let is_set = |name| !matches!(dom.attribute(id, name), None | Some("" | "false"));
        let is_field = role::is_field(role);
        let expanded = self.is_expanded(id);
        let states = [
            ("checked", self.is_checked(id) && !self.mixed.contains(&id)),
            (
                "mixed",
                self.mixed.contains(&id)
                    || ["aria-checked", "aria-pressed"].iter().any(|name| dom.attribute(id, name) == Some("mixed")),
            ),
            ("pressed", dom.is_true(id, "aria-pressed")),
            ("selected", dom.is_true(id, "aria-selected")),
            ("current", is_set("aria-current")),
            ("expanded", expanded == Some(true)),
            ("collapsed", expanded == Some(false)),
            ("ascending", dom.attribute(id, "aria-sort") == Some("ascending")),
            ("descending", dom.attribute(id, "aria-sort") == Some("descending")),
            ("multiple", dom.has(id, "multiple")),
            ("required", dom.has(id, "required") || dom.is_true(id, "aria-required")),
            ("invalid", is_set("aria-invalid") || self.invalid.contains(&id)),
            ("readonly", is_field && (dom.has(id, "readonly") || dom.is_true(id, "aria-readonly"))),
            ("disabled", (self.usage[id].usable || dom.has(id, "aria-disabled")) && self.is_disabled(id)),
            ("busy", dom.is_true(id, "aria-busy")),
            ("draggable", !matches!(role, "draggable" | "link") && self.usage[id].usable && is_draggable(dom, id)),
        ];
        self.drawn_state(id).into_iter().chain(states.into_iter().filter_map(|(state, holds)| holds.then_some(state)))
    }

    /// The states that come and go as the person moves about, and are no change to the control itself.
    pub(crate) fn passing_states(&self, id: Id) -> impl Iterator<Item = &'static str> {
        let states =
            [("focused", self.is_focused(id)), ("covered", self.visibility[id].covered && self.usage[id].usable)];
        states.into_iter().filter_map(|(state, holds)| holds.then_some(state))
    }
}
