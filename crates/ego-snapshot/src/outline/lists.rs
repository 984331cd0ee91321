//! Finds the lines that make up one row or card of a list, whatever its markup.

use std::collections::HashMap;
use std::ops::Range;

use super::line::Line;
use crate::model::dom::Id;
use crate::semantics::Page;

/// Anything longer is a section of the page.
const MAX_ITEM_LINES: usize = 14;
const MAX_LEVELS: usize = 12;
/// Two boxes that look alike are as often two columns.
const MIN_ITEMS: usize = 3;

pub(super) struct ListItem {
    /// The element that holds the items.
    pub list: Id,
    pub lines: Range<usize>,
}

/// The items in reading order. Of two that nest, the outer is the item if it is short enough.
pub(super) fn items(page: &Page, lines: &[Line]) -> Vec<ListItem> {
    let dom = &page.dom;
    let kind = |id: Id| (dom.tag(id), dom.classes(id).next());
    let mut counts: HashMap<Id, HashMap<_, usize>> = HashMap::new();
    let mut is_repeated = |id: Id| {
        let count_children = || {
            let mut counts = HashMap::new();
            let shown = dom.children(dom.parent(id)).filter(|&child| page.visibility[child].shows);
            shown.for_each(|child| *counts.entry(kind(child)).or_default() += 1);
            counts
        };
        let alike = counts.entry(dom.parent(id)).or_insert_with(count_children).get(&kind(id)).copied();
        let is_prose = matches!(page.roles[id], "paragraph" | "heading");
        matches!(page.roles[id], "row" | "listitem") || (dom.is_element(id) && !is_prose && alike >= Some(MIN_ITEMS))
    };
    let (mut items, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        let holds = |outer: Id, line: &Line| dom.subtree(outer).contains(&line.node);
        let length =
            |outer: Id| lines[start..].iter().take(MAX_ITEM_LINES + 1).take_while(|line| holds(outer, line)).count();
        let begins_here =
            |&outer: &Id| (start == 0 || !holds(outer, &lines[start - 1])) && length(outer) <= MAX_ITEM_LINES;
        let around = dom.lineage(lines[start].node).take(MAX_LEVELS).take_while(begins_here);
        let item = around.filter(|&outer| is_repeated(outer)).last();
        let end = start + item.map_or(1, length);
        items.extend(item.map(|item| ListItem { list: dom.parent(item), lines: start..end }));
        start = end;
    }
    items
}
