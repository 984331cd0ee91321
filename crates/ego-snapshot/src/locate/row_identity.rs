//! Tells which record a row, list item or card holds, so that a ref or locator does not follow the element to another.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::row_marks::{self, MAX_ITEM_NODES, Mark, MarkKind};
use crate::model::dom::{Id, Kind};
use crate::model::style::{Display, Position};
use crate::semantics::{Page, role};
use crate::stable_names::is_stable;
use crate::text::collapse;

const MAX_LEVELS: usize = 12;
const MAX_CONTEXT_LENGTH: usize = 80;
/// This many buttons in a row are a list of things, not a set of commands whose words may toggle.
const MIN_BUTTON_LIST: usize = 10;

/// What must still hold for a ref into a repeated item to mean what it meant.
#[derive(Clone, Debug, PartialEq)]
pub struct RowIdentity {
    /// The number of flat-tree element ancestors from the element to its item; 0 if it is the item.
    pub levels_up: usize,
    /// Each is the whole of an attribute's value, or of a text node (trimmed, whitespace collapsed), in the item.
    pub marks: Vec<String>,
}

/// The children of one element, counted by kind and by shape.
#[derive(Default)]
struct SiblingCounts {
    kinds: HashMap<u64, usize>,
    shapes: HashMap<u64, usize>,
}

pub(crate) struct RowIdentities<'a> {
    page: &'a Page,
    sibling_counts: HashMap<Id, SiblingCounts>,
    candidates: HashMap<Id, Rc<[Mark]>>,
    /// For a parent, how many of its children have each mark, and each template of one.
    frequencies: HashMap<Id, HashMap<String, usize>>,
    marks: HashMap<Id, Vec<String>>,
    /// Whether each row met so far is a header, which holds no record.
    headers: HashMap<Id, bool>,
}

impl<'a> RowIdentities<'a> {
    pub fn new(page: &'a Page) -> Self {
        let (sibling_counts, candidates, frequencies, marks, headers) = Default::default();
        RowIdentities { page, sibling_counts, candidates, frequencies, marks, headers }
    }

    pub fn of(&mut self, id: Id) -> Option<RowIdentity> {
        let (levels_up, item) = self.item(id)?;
        Some(RowIdentity { levels_up, marks: self.marks[&item].clone() })
    }

    /// The nearest repeated item, at or around the element, that can be told from its siblings.
    pub fn item(&mut self, id: Id) -> Option<(usize, Id)> {
        let page = self.page;
        let mut in_bar = false;
        for (level, item) in page.dom.lineage(id).take(MAX_LEVELS).enumerate() {
            if page.roles[item] == "row" && *self.headers.entry(item).or_insert_with(|| page.is_header_row(item)) {
                return None;
            }
            // A toolbar belongs to the row or card that it is in, but not to a panel that merely has a sibling like it.
            in_bar |= is_bar(page, item);
            if in_bar && !is_item(page, item) && self.siblings(item).1 < 3 {
                continue;
            }
            if !self.marks.contains_key(&item) {
                let marks = if self.is_repeated(item) { self.choose_marks(item) } else { Vec::new() };
                self.marks.insert(item, marks);
            }
            if !self.marks[&item].is_empty() {
                return Some((level, item));
            }
        }
        None
    }

    /// The same check that the driver makes before it acts.
    pub fn still_holds(&self, id: Id, record: &RowIdentity) -> bool {
        let dom = &self.page.dom;
        let Some(item) = dom.lineage(id).nth(record.levels_up) else { return false };
        record.marks.iter().all(|mark| {
            dom.subtree(item).any(|inner| {
                dom.attributes(inner).any(|(_, value)| value == mark)
                    || (dom.nodes[inner].kind == Kind::Text && collapse(dom.value(inner)) == *mark)
            })
        })
    }

    /// What `[in=…]` may say of an element, best first: the marks of its item, the words beside it, the ids around it.
    pub fn contexts(&mut self, id: Id) -> Vec<String> {
        let dom = &self.page.dom;
        let mut contexts = Vec::new();
        if let Some((_, item)) = self.item(id) {
            contexts.extend(self.candidates(item).iter().map(|mark| mark.text.clone()));
            contexts.retain(|context| context.len() <= MAX_CONTEXT_LENGTH);
        }
        let nearby = row_marks::nearby_words(self.page, id)
            .filter(|words| words.len() <= MAX_CONTEXT_LENGTH && !contexts.contains(words));
        contexts.extend(nearby);
        let ids = dom.ancestors(id).take(2 * MAX_LEVELS).filter_map(|outer| dom.attribute(outer, "id"));
        contexts.extend(ids.filter(|name| is_stable(name)).take(3).map(|name| format!("#{name}")));
        contexts
    }

    fn is_repeated(&mut self, id: Id) -> bool {
        let page = self.page;
        let Page { dom, roles, .. } = page;
        let may_be_item = is_item(page, id)
            || (dom.subtree(id).len() <= MAX_ITEM_NODES
                && dom.style(id).display != Display::Inline
                && !role::is_cell(roles[id])
                && !role::is_field(roles[id])
                && !matches!(roles[id], "paragraph" | "heading" | "pane"));
        if !may_be_item || dom.lineage(id).take(4).any(|outer| is_bar(page, outer)) {
            return false;
        }
        let (same_kind, same_shape) = self.siblings(id);
        is_item(page, id) || same_shape >= 2 || (same_kind >= 3 && dom.has(id, "class"))
    }

    /// How many children of the same parent are of this one's kind, and of its shape too.
    fn siblings(&mut self, id: Id) -> (usize, usize) {
        let dom = &self.page.dom;
        let signature = |id| {
            let mut hasher = DefaultHasher::new();
            (dom.tag(id), dom.classes(id).next()).hash(&mut hasher);
            let kind = hasher.finish();
            let parts = dom.descendants(id).take(40).filter(|&inner| dom.is_element(inner));
            parts.take(6).for_each(|inner| dom.tag(inner).hash(&mut hasher));
            (kind, hasher.finish())
        };
        let counts = self.sibling_counts.entry(dom.parent(id)).or_insert_with(|| {
            let mut counts = SiblingCounts::default();
            for (kind, shape) in dom.children(dom.parent(id)).filter(|&child| dom.is_element(child)).map(signature) {
                *counts.kinds.entry(kind).or_default() += 1;
                *counts.shapes.entry(shape).or_default() += 1;
            }
            counts
        });
        let (kind, shape) = signature(id);
        (counts.kinds.get(&kind).copied().unwrap_or(0), counts.shapes.get(&shape).copied().unwrap_or(0))
    }

    /// The first words and the first key that no sibling has. A key alone may name the slot rather than the record.
    fn choose_marks(&mut self, item: Id) -> Vec<String> {
        let dom = &self.page.dom;
        let (parent, (sibling_count, lookalikes)) = (dom.parent(item), self.siblings(item));
        let candidates = self.candidates(item);
        if candidates.is_empty() {
            return Vec::new();
        }
        if !self.frequencies.contains_key(&parent) {
            let mut frequencies = HashMap::new();
            for sibling in dom.children(parent).filter(|&sibling| dom.tag(sibling) == dom.tag(item)) {
                for mark in self.candidates(sibling).iter() {
                    for key in std::iter::once(mark.text.clone()).chain(mark.template()) {
                        *frequencies.entry(key).or_default() += 1;
                    }
                }
            }
            self.frequencies.insert(parent, frequencies);
        }
        let frequency = |mark: &Mark| self.frequencies[&parent].get(&mark.text).copied().unwrap_or(1);
        let is_list =
            lookalikes >= MIN_BUTTON_LIST || (lookalikes >= 3 && dom.style(item).position == Position::Absolute);
        let is_one_of_series =
            |mark: &Mark| mark.template().is_some_and(|key| self.frequencies[&parent].get(&key) > Some(&1));
        let usable: Vec<&Mark> = (candidates.iter())
            .filter(|mark| mark.kind != MarkKind::ButtonText || is_list || is_one_of_series(mark))
            .collect();
        let unique =
            |kinds: &[MarkKind]| usable.iter().copied().find(|mark| kinds.contains(&mark.kind) && frequency(mark) == 1);
        let mut chosen =
            Vec::from_iter(unique(&[MarkKind::Words]).into_iter().chain(unique(&[MarkKind::Key, MarkKind::Link])));
        if !chosen.iter().any(|mark| matches!(mark.kind, MarkKind::Words | MarkKind::Link)) {
            let is_telling = |mark: &&Mark| mark.kind == MarkKind::Words && frequency(mark) < sibling_count;
            chosen.extend(usable.iter().copied().filter(is_telling).take(3 - chosen.len()));
        }
        if chosen.iter().all(|mark| mark.kind == MarkKind::Key) {
            chosen.extend(unique(&[MarkKind::ButtonText, MarkKind::Number]));
        }
        chosen.into_iter().map(|mark| mark.text.clone()).collect()
    }

    fn candidates(&mut self, item: Id) -> Rc<[Mark]> {
        self.candidates.entry(item).or_insert_with(|| row_marks::gather(self.page, item).into()).clone()
    }
}

fn is_item(page: &Page, id: Id) -> bool {
    matches!(page.roles[id], "row" | "listitem" | "article" | "option" | "treeitem") || page.dom.tag(id) == "li"
}

fn is_bar(page: &Page, id: Id) -> bool {
    matches!(page.roles[id], "toolbar" | "menubar" | "menu" | "tablist" | "navigation")
        || page.dom.attribute(id, "class").is_some_and(|classes| classes.contains("oolbar"))
}
