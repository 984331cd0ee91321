//! What is said of one element.

use super::line::Item;
use crate::model::dom::Id;
use crate::model::geometry::{X, Y};
use crate::model::scroll::Scroll;
use crate::semantics::{Page, editor, role};
use crate::text::{collapse, contains_loosely, quote, without_marks};

/// A closed list shows no more options than this, or than that where room is short.
const MAX_OPTIONS: usize = 25;
const SHORT_OPTIONS: usize = 3;

/// An option's label, and that of its group.
type ListOption = (String, Option<String>);

fn describe_options(options: &[ListOption], limit: usize) -> String {
    let listed = &options[..limit.min(options.len())];
    let mut text = if listed.is_empty() { String::new() } else { " options".to_owned() };
    for run in listed.chunk_by(|a, b| a.1 == b.1) {
        let labels = run.iter().map(|(label, _)| quote(label)).collect::<Vec<_>>().join(" ");
        match &run[0].1 {
            Some(group) => text += &format!(" group {} ({labels})", quote(group)),
            None => text += &format!(" {labels}"),
        }
    }
    if options.len() > listed.len() {
        text += &format!(" and {} more", options.len() - listed.len());
    }
    text
}

impl Page {
    /// The element with its name, value and states. Its content is left to the lines under it.
    pub(super) fn describe(&self, id: Id) -> Item {
        let role = match self.roles[id] {
            "" | "pane" if self.visibility[id].is_modal => "dialog",
            "navigation" => "nav",
            "banner" => "header",
            "contentinfo" => "footer",
            "complementary" => "aside",
            "" => self.dom.tag(id).split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default(),
            role => role,
        };
        let mut details = self.describe_value(id);
        self.states(id).for_each(|state| details.extend([" ", state]));
        let passing_from = details.len();
        self.passing_states(id).for_each(|state| details.extend([" ", state]));
        let options = self.options_of(id);
        let is_open = self.roles[id] == "listbox" && self.dom.tag(id) == "select";
        let scroll = self.scroll_of(id).and_then(|scroll| self.describe_scroll(scroll));
        scroll.iter().for_each(|scroll| details.extend([" ", scroll]));
        Item {
            node: id,
            role: role.to_owned(),
            name: self.name(id).text.clone(),
            details,
            passing_from,
            after: self.hint(id).map(|hint| format!(" hint {}", quote(&hint))).unwrap_or_default(),
            options: describe_options(&options, if is_open { options.len() } else { MAX_OPTIONS }),
            short_options: (options.len() > SHORT_OPTIONS + 1).then(|| describe_options(&options, SHORT_OPTIONS)),
            has_ref: self.usage[id].usable || scroll.is_some() || self.roles[id] == "iframe",
            is_bare: role::is_cell(self.roles[id]),
            ..Item::default()
        }
    }

    /// The element and all its text, for one line.
    pub(super) fn describe_whole(&self, id: Id) -> Item {
        let mut item = self.describe(id);
        let shows_value = role::is_field(self.roles[id]) && !matches!(self.roles[id], "slider" | "spinbutton");
        let seen = match self.dom.input_type(id) {
            "submit" | "button" | "reset" => collapse(self.dom.value(id)),
            _ if shows_value || self.dom.tag(id) == "select" => String::new(),
            _ => collapse(&self.visible_text(id)),
        };
        // The accessible name does not say what is struck out or raised.
        let has_marks = without_marks(&seen) != seen && !item.name.contains(&seen);
        if item.name == seen || self.value(id).as_ref() == Some(&seen) {
            return item;
        }
        if contains_loosely(&item.name, &seen) && !(has_marks && self.name(id).from_content) {
            return item;
        }
        if contains_loosely(&seen, &item.name) || (self.name(id).from_content && seen.chars().count() > 2) {
            item.name = seen;
        } else {
            item.after = format!(" shows {}", quote(&seen));
        }
        item
    }

    fn describe_value(&self, id: Id) -> String {
        let dom = &self.dom;
        let mut details = match self.value(id) {
            _ if dom.nodes[id].holds_secret => " = (hidden)".to_owned(),
            Some(value) => format!(" = {}", quote(&value)),
            None => {
                let hint = self.placeholder(id).filter(|hint| !contains_loosely(&self.name(id).text, hint));
                hint.map(|hint| format!(" placeholder {}", quote(&hint))).unwrap_or_default()
            }
        };
        let kind = dom.input_type(id);
        if matches!(kind, "password" | "file" | "color" | "date" | "time" | "datetime-local" | "month" | "week")
            && !dom.nodes[id].holds_secret
        {
            details.extend([" type=", kind]);
        }
        if editor::is_code_editor(dom, id) && editor::is_partial(dom, id) {
            details.push_str(" (only the lines near its viewport)");
        }
        details
    }

    /// The element that holds a control's options: a `<select>` itself, or the `<datalist>` of a field.
    fn list_of(&self, id: Id) -> Option<Id> {
        match self.dom.tag(id) {
            "select" => Some(id),
            "input" => self.labels.listed(&self.dom, id, "list").pop().filter(|&list| self.dom.tag(list) == "datalist"),
            _ => None,
        }
    }

    fn options_of(&self, id: Id) -> Vec<ListOption> {
        let dom = &self.dom;
        let Some(list) = self.list_of(id) else {
            return self.closed_options(id).into_iter().map(|label| (label, None)).collect();
        };
        // A suggestion is shown by its value, which is what the field would get.
        let suggested = |option: Id| dom.filled(option, "value").filter(|_| dom.tag(list) == "datalist");
        let label = |option: Id| suggested(option).map_or_else(|| self.option_label(option), collapse);
        let group = |parent: Id| dom.filled(parent, "label").filter(|_| dom.tag(parent) == "optgroup").map(collapse);
        self.select_options(list).map(|option| (label(option), group(dom.parent(option)))).collect()
    }

    fn scroll_of(&self, id: Id) -> Option<Scroll> {
        if self.roles[id] == "iframe" {
            let frame = self.dom.frame(self.dom.children(id).next()?);
            return (frame.root == id + 1).then(|| Scroll::of(frame.viewport, frame.content));
        }
        self.panes.get(&id).copied()
    }

    /// For example `scrolls 300px up, 2850px down`.
    pub(super) fn describe_scroll(&self, scroll: Scroll) -> Option<String> {
        let ways = [
            (scroll.before[Y], "up"),
            (scroll.after[Y], "down"),
            (scroll.before[X], "left"),
            (scroll.after[X], "right"),
        ];
        let ways = ways.into_iter().filter(|(distance, _)| *distance > 0.0);
        let ways: Vec<_> = ways.map(|(distance, way)| format!("{:.0}px {way}", self.css_pixels(distance))).collect();
        (!ways.is_empty()).then(|| format!("scrolls {}", ways.join(", ")))
    }
}
