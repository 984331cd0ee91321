//! The table that words name.

use super::{WordSearch, best_ranked};
use crate::model::dom::Id;

/// How the words are tied to a table, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// Its caption or name, or the heading above it.
    Title,
    Inside,
    /// Other words right above it.
    Above,
}

/// How many other texts may lie between plain words and the table that they name.
const MAX_TEXTS_BETWEEN: usize = 4;

impl WordSearch<'_> {
    pub(super) fn tables(&self) -> Vec<Id> {
        let (page, dom) = (self.page, &self.page.dom);
        let tables = page.tables();
        let mut candidates = Vec::new();
        for &table in tables.iter().filter(|&&table| (self.is_in_scope)(table)) {
            let closeness = self.phrase.closeness(&page.name(table).text);
            candidates.extend(closeness.map(|closeness| (table, closeness, Tie::Title)));
        }
        for text in &self.texts {
            let mut add = |table, tie| candidates.push((table, text.closeness, tie));
            let around = dom.lineage(text.element).find(|&outer| page.is_table(outer));
            // A table that holds headings or other tables only lays out the page.
            if let Some(table) = around.filter(|&table| !page.usage[table].holds_layout) {
                add(page.first_part_of_table(table), Tie::Inside);
                continue;
            }
            let later = &tables[tables.partition_point(|&table| table < text.element)..];
            match dom.lineage(text.element).take(4).find(|&outer| page.roles[outer] == "heading") {
                Some(heading) => self.under_heading(heading, later).for_each(|table| add(table, Tie::Title)),
                None => self.right_below(text.element, later).into_iter().for_each(|table| add(table, Tie::Above)),
            }
        }
        let rank = |(table, closeness, tie): (Id, super::phrase::Closeness, Tie)| {
            ((closeness.is_partial(), self.is_behind_dialog(table), tie, closeness), table)
        };
        best_ranked(candidates.into_iter().map(rank))
    }

    /// The tables before the next heading, or else those before the next heading that is not below this one.
    fn under_heading(&self, heading: Id, later: &[Id]) -> impl Iterator<Item = Id> {
        let (page, dom) = (self.page, &self.page.dom);
        let is_heading = |&id: &Id| page.roles[id] == "heading" && page.visibility[id].shows;
        let mut headings = (dom.nodes[heading].end..dom.nodes.len()).filter(is_heading).peekable();
        let next = headings.peek().copied().unwrap_or(Id::MAX);
        let is_peer = |&other: &Id| page.heading_level(other) <= page.heading_level(heading);
        let has_own_table = later.first().is_some_and(|&table| table < next);
        let end = if has_own_table { next } else { headings.find(is_peer).unwrap_or(Id::MAX) };
        later.iter().copied().take_while(move |&table| table < end)
    }

    fn right_below(&self, words: Id, later: &[Id]) -> Option<Id> {
        let (page, table) = (self.page, *later.first()?);
        let between = page.dom.nodes[words].end..table;
        let is_text = |&id: &Id| page.is_visible_text(id) && !page.dom.drawn(id).trim().is_empty();
        let is_near = between.clone().filter(is_text).nth(MAX_TEXTS_BETWEEN).is_none();
        (is_near && !between.into_iter().any(|id| page.roles[id] == "heading")).then_some(table)
    }
}
