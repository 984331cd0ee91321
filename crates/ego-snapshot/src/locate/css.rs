//! CSS selectors that match one element of a frame, its shadow roots and hidden elements counted.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::model::dom::{Dom, Id};
use crate::stable_names::{is_numbered, is_stable};
use crate::text::{escape_refs, is_legible};

const TEST_IDS: [&str; 5] = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const LABELS: [&str; 3] = ["aria-label", "placeholder", "title"];
/// A longer list of elements with one attribute value is not searched for one that a tag or a name would single out.
const MAX_RIVALS: usize = 64;
const MAX_VALUE_LENGTH: usize = 60;

type Index<'a> = HashMap<(usize, &'a str, &'a str), Vec<Id>>;

pub(crate) fn indexed_attributes() -> impl Iterator<Item = &'static str> {
    ["id", "name", "value", "src"].into_iter().chain(TEST_IDS).chain(LABELS)
}

pub(super) struct CssIndex<'a> {
    dom: &'a Dom,
    attributes: Index<'a>,
    classes: OnceCell<Index<'a>>,
    settings: OnceCell<Index<'a>>,
}

impl<'a> CssIndex<'a> {
    pub fn new(dom: &'a Dom) -> Self {
        let mut attributes = Index::new();
        for (id, node) in dom.nodes.iter().enumerate() {
            for (name, value) in dom.attributes(id) {
                if indexed_attributes().any(|indexed| indexed == name) {
                    attributes.entry((node.frame, name, value)).or_default().push(id);
                }
            }
            if matches!(dom.tag(id), "iframe" | "body" | "canvas" | "textarea" | "select") {
                attributes.entry((node.frame, "", dom.tag(id))).or_default().push(id);
            }
        }
        CssIndex { dom, attributes, classes: OnceCell::new(), settings: OnceCell::new() }
    }

    /// By what the author gave the element to identify it.
    pub fn by_identity(&self, id: Id) -> Option<String> {
        let dom = self.dom;
        let stable = |name| dom.attribute(id, name).is_some_and(is_stable);
        // Elsewhere `value` follows what is typed, or is a caption.
        let has_fixed_value = matches!(dom.input_type(id), "checkbox" | "radio") || dom.tag(id) == "button";
        // A test id that ends in a number is as likely a position as a key.
        let is_test_id = |name: &&str| dom.attribute(id, name).is_some_and(|value| !value.ends_with(char::is_numeric));
        (stable("id").then(|| self.by_attributes(id, &["id"])).flatten())
            .or_else(|| TEST_IDS.into_iter().filter(is_test_id).find_map(|name| self.by_attributes(id, &[name])))
            .or_else(|| {
                let is_one_of_many = has_fixed_value && dom.has(id, "value");
                let by_value = || self.by_attributes(id, &["name", "value"]).filter(|_| stable("name"));
                if is_one_of_many { by_value() } else { self.by_attributes(id, &["name"]).filter(|_| stable("name")) }
            })
    }

    pub fn by_label(&self, id: Id) -> Option<String> {
        let value = matches!(self.dom.input_type(id), "submit" | "button" | "reset").then_some("value");
        let is_lasting_frame = self.dom.tag(id) == "iframe"
            && self.dom.attribute(id, "src").is_some_and(|src| !src.contains(['?', '@']) && !src.starts_with("blob:"));
        LABELS
            .into_iter()
            .chain(value)
            .chain(is_lasting_frame.then_some("src"))
            .find_map(|name| self.by_attributes(id, &[name]))
    }

    /// A server reads a field by its name, so one such as `start_0` lasts too.
    pub fn by_field_name(&self, id: Id) -> Option<String> {
        self.dom.attribute(id, "name").filter(|name| is_numbered(name)).and_then(|_| self.by_attributes(id, &["name"]))
    }

    pub fn by_tag(&self, id: Id) -> Option<String> {
        let tag = self.dom.tag(id);
        (self.attributes.get(&(self.dom.nodes[id].frame, "", tag))? == &[id]).then(|| tag.to_owned())
    }

    pub fn by_class(&self, id: Id) -> Option<String> {
        const STATES: [&str; 9] =
            ["active", "selected", "current", "focus", "hover", "open", "first", "last", "checked"];
        let dom = self.dom;
        let classes = self.classes.get_or_init(|| {
            let mut classes = Index::new();
            for (id, node) in dom.nodes.iter().enumerate() {
                dom.classes(id).for_each(|class| classes.entry((node.frame, "", class)).or_default().push(id));
            }
            classes
        });
        let is_lasting =
            |class: &str| is_stable(class) && !STATES.iter().any(|state| class.to_lowercase().contains(state));
        let is_unique = |class| classes[&(dom.nodes[id].frame, "", class)] == [id];
        let class = dom.classes(id).find(|&class| is_unique(class) && is_identifier(class) && is_lasting(class))?;
        Some(format!(".{class}"))
    }

    /// By an attribute that says what the element does, such as `level="2"` or `data-command="bold"`.
    pub fn by_setting(&self, id: Id) -> Option<String> {
        let dom = self.dom;
        let settings = move |id| dom.attributes(id).filter(move |(name, _)| is_setting(dom.tag(id), name));
        let holders = self.settings.get_or_init(|| {
            let mut holders = Index::new();
            for (id, node) in dom.nodes.iter().enumerate() {
                settings(id).for_each(|(name, value)| holders.entry((node.frame, name, value)).or_default().push(id));
            }
            holders
        });
        let is_alone = |name, value| {
            let holders = &holders[&(dom.nodes[id].frame, name, value)];
            holders.len() <= MAX_RIVALS && holders.iter().all(|&other| other == id || dom.tag(other) != dom.tag(id))
        };
        // In `data-…` a number is as likely a position or a counter as a setting.
        let is_lasting =
            |name: &str, value| if name.starts_with("data-") { is_stable(value) } else { is_numbered(value) };
        let (name, value) = settings(id).find(|&(name, value)| is_lasting(name, value) && is_alone(name, value))?;
        (is_identifier(name) && is_identifier(dom.tag(id))).then(|| format!("{}[{name}=\"{value}\"]", dom.tag(id)))
    }

    fn by_attributes(&self, id: Id, names: &[&'a str]) -> Option<String> {
        let dom = self.dom;
        let pairs = names.iter().map(|&name| Some((name, dom.filled(id, name).filter(|value| is_printable(value))?)));
        let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
        if let Some(rest) = &dom.omitted
            && pairs.iter().all(|&(name, value)| rest.shared_attributes.contains(&(name.into(), value.into())))
        {
            return None;
        }
        let holders =
            pairs.iter().filter_map(|&(name, value)| self.attributes.get(&(dom.nodes[id].frame, name, value)));
        let holders = holders.min_by_key(|holders| holders.len()).filter(|holders| holders.len() <= MAX_RIVALS)?;
        let is_rival =
            |&&other: &&Id| other != id && pairs.iter().all(|&(name, value)| dom.attribute(other, name) == Some(value));
        let mut rivals = holders.iter().filter(is_rival).peekable();
        let tag = if rivals.peek().is_some() { dom.tag(id) } else { "" };
        if rivals.any(|&rival| dom.tag(rival) == tag) || !(tag.is_empty() || is_identifier(tag)) {
            return None;
        }
        let tests = pairs.iter().map(|&(name, value)| match name {
            "id" if is_identifier(value) => format!("#{value}"),
            _ => format!("[{name}=\"{value}\"]"),
        });
        Some(tag.to_owned() + &tests.collect::<String>())
    }
}

fn is_setting(tag: &str, name: &str) -> bool {
    const CHANGING: [&str; 12] =
        ["aria-", "class", "style", "id", "index", "pos", "row", "state", "status", "value", "active", "selected"];
    (name.starts_with("data-") || tag.contains('-')) && !CHANGING.iter().any(|word| name.contains(word))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

/// Whether the value can stand between quotes as it is, in CSS and in a snapshot.
fn is_printable(value: &str) -> bool {
    let is_plain = |c: char| is_legible(c) && !matches!(c, '"' | '\\' | '\u{fffd}') && (c == ' ' || !c.is_whitespace());
    value.len() <= MAX_VALUE_LENGTH && value.chars().all(is_plain) && escape_refs(value) == value
}
