//! The control that words name, for a helper that fills, selects, checks or uploads.

use super::phrase::Closeness;
use super::{Intent, WordSearch, best_ranked};
use crate::model::dom::Id;
use crate::model::geometry::Y;
use crate::semantics::role;

/// How many boxes around some words, or around a hidden input, are searched for a control.
const MAX_LEVELS: usize = 5;
/// A larger box is a section of the page, and no part of one field.
const MAX_FIELD_NODES: usize = 400;
/// A field that takes no more characters than this may hold a part of a code or a key.
const LONGEST_PART: usize = 5;
/// The placeholders of fields that hold one part of a date or a time.
const DATE_UNITS: [&str; 10] = ["dd", "mm", "yy", "yyyy", "hh", "tt", "jjjj", "day", "month", "year"];
/// What a button says that asks for a file.
const UPLOAD_WORDS: [&str; 12] = [
    "upload", "browse", "choose", "select", "attach", "add", "file", "change", "import", "datei", "fichier", "archivo",
];

/// How well a control suits a helper, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Sure,
    /// It has no role that says so, but may be a custom widget of the right kind.
    Possible,
}

/// How the words are tied to a control, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// A visible label that the markup ties to it, or the words on a checkbox.
    Label,
    /// Its name, placeholder or tooltip.
    Name,
    Beside,
    /// The value or text that it shows, or a name that we made up.
    Content,
    /// The words in its row, or its column's header.
    SameRow,
}

struct Candidate {
    control: Id,
    fit: Fit,
    tie: Tie,
    closeness: Closeness,
}

impl WordSearch<'_> {
    pub(super) fn fields(&self, intent: Intent) -> Vec<Id> {
        let ranked = self.candidates(intent).into_iter().map(|Candidate { control, fit, tie, closeness }| {
            ((closeness.is_partial(), self.is_behind_dialog(control), fit, tie, closeness), control)
        });
        self.merge_parts(best_ranked(ranked), intent)
    }

    /// The fields to fill or the lists to choose from, whichever the words are more closely tied to.
    pub(super) fn fields_of_either_kind(&self) -> Vec<Id> {
        let with_rank = |intent: Intent| {
            let ranks = self.candidates(intent).into_iter().map(|Candidate { control, fit, tie, closeness }| {
                (closeness.is_partial(), self.is_behind_dialog(control), tie, closeness, fit)
            });
            let fields = self.fields(intent);
            // A caption over many swatches and one box means the box.
            Some(((fields.len() > 1, ranks.min()?), fields))
        };
        [Intent::Fill, Intent::Select].into_iter().filter_map(with_rank).min().map(|best| best.1).unwrap_or_default()
    }

    fn candidates(&self, intent: Intent) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (control, fit) in self.elements().filter_map(|id| Some((id, self.fit(id, intent)?))) {
            let ties = self.ties(control, intent).into_iter();
            candidates.extend(ties.map(|(closeness, tie)| Candidate { control, fit, tie, closeness }));
        }
        for text in &self.texts {
            let (closeness, fit) = (text.closeness, Fit::Sure);
            let reached = self.reached_from(text.element, intent);
            candidates.extend(reached.map(|(control, tie)| Candidate { control, fit, tie, closeness }));
        }
        // Where the page shows exactly "Name", that is not a way to say "Username".
        let is_shown_exactly = self.texts.iter().any(|text| !text.closeness.is_partial());
        candidates.retain(|Candidate { closeness, tie, .. }| match closeness {
            Closeness::Exact | Closeness::Decorated => true,
            Closeness::Words => *tie < Tie::Content || !is_shown_exactly,
            Closeness::Substring => matches!(tie, Tie::Label | Tie::Content) && !is_shown_exactly,
        });
        candidates.iter_mut().for_each(|found| found.control = self.widget_for(found.control, intent));
        candidates
    }

    fn fit(&self, id: Id, intent: Intent) -> Option<Fit> {
        let (page, dom) = (self.page, &self.page.dom);
        let (role, is_usable) = (page.roles[id], page.usage[id].usable);
        if matches!(role, "group" | "radiogroup") {
            return (page.visibility[id].shows && self.is_one_widget(id, intent)).then_some(Fit::Sure);
        }
        // A widget that replaces a native control hides it, and often leaves the label pointing to it.
        let has_visible_label = || page.labels.of(id).iter().any(|&label| page.visibility[label].shows);
        if !(is_usable || (role == "listbox" && page.visibility[id].shows) || has_visible_label()) {
            return None;
        }
        let is_button = matches!(role, "button" | "clickable");
        let has_popup = dom.has(id, "aria-haspopup") || dom.has(id, "aria-expanded");
        let (is_sure, is_possible) = match intent {
            Intent::Fill if role == "combobox" => (dom.tag(id) == "input", true),
            Intent::Fill => (role::is_field(role), is_button && has_popup),
            Intent::Select => (matches!(role, "combobox" | "listbox"), is_button || role::is_field(role)),
            Intent::Check => {
                let has_state = dom.has(id, "aria-checked") || dom.has(id, "aria-pressed");
                (role::is_checkable(role) || has_state, role == "clickable")
            }
            Intent::Upload => (dom.input_type(id) == "file", is_button),
            Intent::Read | Intent::Click | Intent::ReadTable | Intent::SetValue => (false, false),
        };
        if is_sure { Some(Fit::Sure) } else { is_possible.then_some(Fit::Possible) }
    }

    /// Whether the inputs in a box are the parts of one value: the choices of a group, or the segments of a date.
    fn is_one_widget(&self, outer: Id, intent: Intent) -> bool {
        let (page, dom) = (self.page, &self.page.dom);
        if dom.subtree(outer).len() > MAX_FIELD_NODES && page.roles[outer] != "radiogroup" {
            return false;
        }
        let is_input = |&id: &Id| page.usage[id].usable && page.takes_input(id);
        let inputs: Vec<Id> = dom.descendants(outer).filter(is_input).collect();
        let is_segment = |id: Id| {
            let is_unit = |hint: &str| DATE_UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(hint));
            (page.roles[id] == "spinbutton" && dom.tag(id) != "input")
                || dom.number(id, "maxlength").is_some_and(|length| length <= LONGEST_PART)
                || dom.attribute(id, "placeholder").is_some_and(is_unit)
                || dom.tag(id) == "select"
        };
        let has_role = |role: &str| inputs.iter().all(|&id| page.roles[id] == role);
        match intent {
            _ if inputs.len() < 2 => false,
            Intent::Fill => inputs.iter().all(|&id| is_segment(id)),
            Intent::Select => has_role("radio") || has_role("checkbox"),
            _ => false,
        }
    }

    /// Every way in which the words are tied to the control.
    fn ties(&self, control: Id, intent: Intent) -> Vec<(Closeness, Tie)> {
        let (page, dom) = (self.page, &self.page.dom);
        let mut labels = page.visible_labels(control);
        labels.extend(page.labels.listed(dom, control, "aria-labelledby"));
        labels.retain(|&label| page.visibility[label].shows && !dom.subtree(control).contains(&label));
        let mut ties = Vec::new();
        let mut add = |closeness: Option<Closeness>, tie| ties.extend(closeness.map(|closeness| (closeness, tie)));
        for &label in &labels {
            add(self.closeness_in(&page.visible_text(label), dom.subtree(label)), Tie::Label);
            add(dom.attribute(label, "title").and_then(|title| self.phrase.closeness(title)), Tie::Name);
        }
        let name = page.name(control);
        if !name.from_content {
            add(self.phrase.closeness(&name.text), if name.is_fallback { Tie::Content } else { Tie::Name });
        }
        for hint in ["aria-label", "placeholder", "aria-placeholder", "title"] {
            add(dom.attribute(control, hint).and_then(|hint| self.phrase.closeness(hint)), Tie::Name);
        }
        if name.from_content {
            let is_label = role::is_checkable(page.roles[control]) || intent == Intent::Upload;
            add(self.closeness_in(&name.text, dom.subtree(control)), if is_label { Tie::Label } else { Tie::Content });
        }
        add(page.dropdown_words(control).and_then(|words| self.phrase.closeness(&words)), Tie::Content);
        let has_own_words = !labels.is_empty() || (name.from_content && role::is_checkable(page.roles[control]));
        let is_field = || self.fit(control, intent) == Some(Fit::Sure) || !page.closed_options(control).is_empty();
        if let Some(header) = page.column_header(control).filter(|_| !has_own_words && is_field()) {
            add(self.phrase.closeness(&page.visible_text(header)), Tie::SameRow);
        }
        if !has_own_words && !self.texts.is_empty() {
            let mut adjacent = page.adjacent_labels(control);
            // Below a control, a label with more under it begins the next field.
            let is_below = |words: Id| words > control && dom.rect(words).start[Y] >= dom.rect(control).end[Y];
            adjacent.retain(|label| label.is_one_line || !is_below(label.nodes.start));
            for label in adjacent {
                if !name.from_content || self.may_take_caption(control, &name.text, label.is_one_line, intent) {
                    add(self.closeness_in(&label.text, label.nodes), Tie::Beside);
                }
            }
        }
        ties
    }

    /// A button with words of its own, such as Save, is not the widget of whatever stands above it.
    fn may_take_caption(&self, control: Id, words: &str, is_one_line: bool, intent: Intent) -> bool {
        let (dom, words) = (&self.page.dom, words.to_lowercase());
        if self.fit(control, intent) == Some(Fit::Sure) || !words.contains(char::is_alphabetic) {
            return true;
        }
        let has_popup = dom.has(control, "aria-haspopup") || dom.has(control, "aria-expanded");
        match intent {
            Intent::Upload => UPLOAD_WORDS.iter().any(|word| words.contains(word)),
            _ => has_popup || (is_one_line && dom.attribute(control, "type") != Some("submit")),
        }
    }

    /// How close a label is. One text node of it can stand for the whole, as a title does before a description.
    fn closeness_in(&self, text: &str, nodes: std::ops::Range<Id>) -> Option<Closeness> {
        let pieces = nodes.take(MAX_FIELD_NODES).filter(|&id| self.page.is_visible_text(id));
        let pieces = pieces.filter_map(|id| self.phrase.closeness(self.page.dom.drawn(id)));
        pieces.map(|closeness| closeness.max(Closeness::Decorated)).chain(self.phrase.closeness(text)).min()
    }

    /// What the element that shows the words leads to, where no control has it as a label.
    fn reached_from(&self, text: Id, intent: Intent) -> Option<(Id, Tie)> {
        let (page, dom) = (self.page, &self.page.dom);
        let around = || dom.lineage(text).take_while(|&outer| dom.subtree(outer).len() <= MAX_FIELD_NODES);
        let is_sure = |&id: &Id| self.fit(id, intent) == Some(Fit::Sure);
        // The helper finds the editor or dropdown around its own text, and may need to know which part was meant.
        let is_in_dropdown = || around().take(MAX_LEVELS).any(|outer| page.roles[outer] == "combobox");
        if (intent == Intent::Fill && page.usage[text].in_field) || (intent == Intent::Select && is_in_dropdown()) {
            let dropdown = around().find(|&outer| intent == Intent::Select && page.roles[outer] == "combobox");
            return Some((dropdown.unwrap_or(text), Tie::Content));
        }
        let is_input = |&id: &Id| {
            let is_hidden_upload = intent == Intent::Upload && dom.input_type(id) == "file";
            (page.usage[id].usable && page.takes_input(id)) || is_hidden_upload
        };
        let is_on_control = around().take(MAX_LEVELS).any(|outer| {
            matches!(page.roles[outer], "button" | "checkbox" | "radio") || page.labels.control_of(outer).is_some()
        });
        if is_on_control {
            return None;
        }
        if let Some(list) = self.list_under_title(text).filter(|_| intent == Intent::Select) {
            return Some((list, Tie::SameRow));
        }
        let (outer, first) =
            around().take(MAX_LEVELS).find_map(|outer| Some((outer, dom.descendants(outer).find(is_input)?)))?;
        if first > text && self.is_one_widget(outer, intent) {
            let parts: Vec<Id> = dom.descendants(outer).filter(is_input).collect();
            return Some((dom.common_ancestor(&parts), Tie::Beside));
        }
        let is_unlabelled = |id: Id| !page.labels.of(id).iter().any(|&label| page.visibility[label].shows);
        let sole = |outer: Id, is_wanted: &dyn Fn(&Id) -> bool| {
            let mut found = dom.descendants(outer).filter(is_wanted);
            found.next().filter(|_| found.next().is_none())
        };
        if intent == Intent::Upload && dom.input_type(first) == "file" && !matches!(dom.tag(outer), "body" | "html") {
            return sole(outer, &is_input).map(|input| (input, Tie::Beside));
        }
        let row = around().find(|&outer| matches!(page.roles[outer], "row" | "listitem"))?;
        sole(row, &is_sure).filter(|&id| is_unlabelled(id)).map(|control| (control, Tie::SameRow))
    }

    /// The custom list that is the only control in a box which these words head, as in a page of settings.
    fn list_under_title(&self, title: Id) -> Option<Id> {
        let (page, dom) = (self.page, &self.page.dom);
        let is_headed = |&outer: &Id| !(outer..title).any(|id| page.is_word_text(id));
        let group = dom.ancestors(title).take(2).take_while(is_headed).find(|&outer| page.usage[outer].holds_usable)?;
        let mut controls = dom.descendants(group).take(MAX_FIELD_NODES).filter(|&id| page.usage[id].usable);
        controls
            .next()
            .filter(|&only| only > title && controls.next().is_none() && !page.closed_options(only).is_empty())
    }

    /// The visible widget that replaces a hidden control, or else the control itself.
    fn widget_for(&self, control: Id, intent: Intent) -> Id {
        let (page, dom) = (self.page, &self.page.dom);
        if page.visibility[control].shows || intent == Intent::Upload {
            return control;
        }
        let is_widget = |&id: &Id| page.usage[id].usable && self.fit(id, intent) == Some(Fit::Sure);
        let is_free = |&id: &Id| page.labels.of(id).is_empty();
        // The widget is put right after the control, or around it.
        let next = dom.following_siblings(control).find(|&sibling| dom.is_element(sibling));
        let is_small = |&outer: &Id| {
            dom.subtree(outer).len() <= MAX_FIELD_NODES
                && !dom.subtree(outer).any(|id| dom.tag(id) == "label" && page.labels.control_of(id) != Some(control))
        };
        let places = next.into_iter().chain(dom.ancestors(control).take(2)).filter(is_small);
        let widgets = places.map(|outer| dom.subtree(outer).filter(is_widget).collect::<Vec<_>>());
        match widgets.into_iter().find(|widgets| !widgets.is_empty()).as_deref() {
            Some([widget]) if is_free(widget) => *widget,
            Some(parts @ [_, _, ..]) if self.is_one_widget(dom.common_ancestor(parts), intent) => {
                dom.common_ancestor(parts)
            }
            _ => control,
        }
    }

    /// Several matches are one if they are the parts of one widget, or a dropdown and its own list.
    fn merge_parts(&self, mut controls: Vec<Id>, intent: Intent) -> Vec<Id> {
        let (page, dom) = (self.page, &self.page.dom);
        if controls.iter().any(|&id| page.visibility[id].shows) {
            controls.retain(|&id| page.visibility[id].shows);
        }
        if controls.iter().any(|&id| page.roles[id] != "listbox" && dom.is_true(id, "aria-expanded")) {
            controls.retain(|&id| page.roles[id] != "listbox");
        }
        if controls.len() < 2 {
            return controls;
        }
        if let Some(number_box) = self.box_of_slider(&controls) {
            return vec![number_box];
        }
        let outer = dom.common_ancestor(&controls);
        let holds_only_these = || {
            let mut inputs = dom.descendants(outer).filter(|&id| page.usage[id].usable && page.takes_input(id));
            inputs.all(|id| controls.contains(&id))
        };
        let is_nested = outer == controls[0];
        if intent == Intent::Select && self.is_row_of_choices(outer, &controls) {
            return vec![outer];
        }
        if is_nested || (self.is_one_widget(outer, intent) && holds_only_these()) { vec![outer] } else { controls }
    }

    /// Whether the controls are buttons or cards with words of their own, and all that the box holds.
    fn is_row_of_choices(&self, outer: Id, controls: &[Id]) -> bool {
        let (page, dom) = (self.page, &self.page.dom);
        let is_choice = |id: Id| {
            matches!(page.roles[id], "button" | "clickable")
                && !(dom.has(id, "aria-haspopup") || dom.has(id, "aria-expanded"))
                && self.phrase.closeness(&page.name(id).text).is_none()
        };
        dom.descendants(outer).filter(|&id| page.usage[id].usable).all(|id| controls.contains(&id) && is_choice(id))
    }

    /// A slider and a box beside it that have one name and one value are one field. The box takes any value exactly.
    fn box_of_slider(&self, controls: &[Id]) -> Option<Id> {
        let (page, dom) = (self.page, &self.page.dom);
        let &[first, second] = controls else { return None };
        let (slider, other) = if page.roles[first] == "slider" { (first, second) } else { (second, first) };
        let is_pair = page.roles[slider] == "slider" && matches!(page.roles[other], "spinbutton" | "textbox");
        let is_near = dom.subtree(dom.common_ancestor(controls)).len() <= MAX_FIELD_NODES;
        (is_pair && is_near && page.value(slider) == page.value(other)).then_some(other)
    }
}
