//! The words, keys and links in an item that could identify its record.

use crate::model::dom::{Id, WalkEvent};
use crate::model::link;
use crate::semantics::{Page, role};
use crate::text::collapse;

/// Anything larger is a section of the page, unless its role says that it is an item.
pub(super) const MAX_ITEM_NODES: usize = 400;
const MAX_NEARBY_NODES: usize = 60;
const MAX_MARKS: usize = 12;
const MAX_MARK_LENGTH: usize = 300;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MarkKind {
    Words,
    Key,
    Link,
    ButtonText,
    Number,
}

#[derive(Clone)]
pub(super) struct Mark {
    pub kind: MarkKind,
    pub text: String,
}

impl Mark {
    /// What numbered buttons such as "Invoice 7" and "Invoice 8" have in common.
    pub fn template(&self) -> Option<String> {
        let is_numbered = self.kind == MarkKind::ButtonText && self.text.contains(char::is_numeric);
        is_numbered.then(|| self.text.replace(char::is_numeric, "") + "\0")
    }
}

/// The words nearest to an element, other than its name.
pub(super) fn nearby_words(page: &Page, id: Id) -> Option<String> {
    let dom = &page.dom;
    let is_words = |&text: &Id| {
        page.is_visible_text(text)
            && dom.nodes[text].frame == dom.nodes[id].frame
            && !page.usage[text].in_field
            && dom.value(text).contains(char::is_alphabetic)
    };
    let inside = if page.name(id).from_content { 0..0 } else { dom.descendants(id) };
    let beside = dom.ancestors(id).take(3).flat_map(|outer| {
        let before = (outer..id).rev().take(MAX_NEARBY_NODES);
        before.chain((dom.nodes[id].end..dom.nodes[outer].end).take(MAX_NEARBY_NODES))
    });
    let text = inside.take(MAX_NEARBY_NODES).chain(beside).find(is_words)?;
    Some(collapse(dom.value(text))).filter(|words| kind_of_text(words).is_some())
}

pub(super) fn gather(page: &Page, item: Id) -> Vec<Mark> {
    let Page { dom, roles, usage, .. } = page;
    let mut candidates: Vec<Mark> = Vec::new();
    let mut button_until = 0;
    let mut walk = dom.walk(item);
    while let Some(visit) = walk.next() {
        let WalkEvent::Enter(id) = visit else { continue };
        if candidates.len() == MAX_MARKS || id > item + MAX_ITEM_NODES {
            break;
        }
        if changes_by_itself(page, id) || (id != item && matches!(roles[id], "list" | "group" | "iframe")) {
            walk.skip_children();
            continue;
        }
        let leads_somewhere =
            link::href(dom, id).filter(|href| !href.starts_with(['#', '?']) && !href.starts_with("javascript:"));
        let is_command = match roles[id] {
            "button" | "switch" | "tab" => true,
            "link" => leads_somewhere.is_none(),
            "clickable" | "draggable" => !usage[id].holds_usable && dom.subtree(id).len() <= 3,
            _ => false,
        };
        if is_command {
            button_until = button_until.max(dom.nodes[id].end);
        }
        let mark = if page.is_visible_text(id) {
            let text = collapse(dom.value(id));
            let is_faithful = text.split(' ').eq(dom.value(id).split_whitespace());
            let kind = kind_of_text(&text).filter(|_| is_faithful);
            kind.map(|kind| Mark { kind: if id < button_until { MarkKind::ButtonText } else { kind }, text })
        } else if let Some(href) = leads_somewhere.filter(|_| page.visibility[id].shows) {
            Some(Mark { kind: MarkKind::Link, text: href.to_owned() })
        } else {
            key(page, id).map(|key| Mark { kind: MarkKind::Key, text: key.to_owned() })
        };
        let is_new = |mark: &Mark| candidates.iter().all(|earlier| earlier.text != mark.text);
        let mark = mark.filter(|mark| (1..=MAX_MARK_LENGTH).contains(&mark.text.len()) && is_new(mark));
        candidates.extend(mark);
    }
    candidates.sort_by_key(|mark| mark.kind);
    candidates
}

fn changes_by_itself(page: &Page, id: Id) -> bool {
    let dom = &page.dom;
    matches!(page.roles[id], "status" | "timer" | "alert" | "progressbar" | "log")
        || role::is_field(page.roles[id])
        || dom.tag(id).ends_with("time")
        || dom.has(id, "aria-live")
        || dom.has(id, "aria-pressed")
}

pub(super) fn key(page: &Page, id: Id) -> Option<&str> {
    let dom = &page.dom;
    if dom.input_type(id) == "checkbox" {
        return dom.filled(id, "value").filter(|value| *value != "on");
    }
    dom.attributes(id).find(|(name, _)| is_key_attribute(name)).map(|(_, value)| value)
}

pub(super) fn is_key_attribute(name: &str) -> bool {
    (name.ends_with("-id") || name.ends_with("-key") || matches!(name, "data-uuid" | "data-pk" | "data-path"))
        && !["col-id", "comp-id", "data-test-id"].contains(&name)
}

/// `None` for counters, times and row numbers.
fn kind_of_text(text: &str) -> Option<MarkKind> {
    if !text.contains(char::is_alphabetic) {
        let is_long_number = text.len() >= 4 && text.chars().all(|c| c.is_ascii_digit() || matches!(c, '#' | '-'));
        return is_long_number.then_some(MarkKind::Number);
    }
    let lower = text.to_lowercase();
    let is_time = lower.ends_with(" ago")
        || matches!(lower.as_str(), "now" | "just now" | "today" | "yesterday")
        || text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b':' && w[2].is_ascii_digit());
    const COUNTED: [&str; 7] = ["count", "total", "score", "qty", "quantity", "like", "clicked"];
    let is_number = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || ".,%()".contains(c));
    let words: Vec<&str> = text.split(' ').collect();
    let is_counter = match words[..] {
        [count, _] | [count, _, _] if is_number(count) && count.len() < 4 => true,
        [.., count, unit] if is_number(count) && unit.ends_with('s') => true,
        [label, count] if is_number(count) && COUNTED.contains(&label.to_lowercase().as_str()) => true,
        [.., label, count] if is_number(count) => {
            let is_plural = label.ends_with('s') && !label.ends_with("ss");
            label.ends_with(':') || count.starts_with('(') || count.ends_with('%') || is_plural
        }
        _ => false,
    };
    (!is_time && !is_counter).then_some(MarkKind::Words)
}
