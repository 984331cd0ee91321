//! The structure of a `<table>` or an ARIA grid: its rows, cells, headers and spans.

use std::collections::HashSet;

use super::{Page, role};
use crate::model::dom::Id;

/// The page chooses its spans, and they must not cost memory beyond its size.
const MAX_SPAN: usize = 50;

impl Page {
    /// The visible elements with a wanted role under `outer`, but none inside each other or inside a nested table.
    fn parts(&self, outer: Id, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Id> {
        let mut next = outer + 1;
        std::iter::from_fn(move || {
            while next < self.dom.nodes[outer].end {
                let (id, role) = (next, self.roles[next]);
                next = if is_wanted(role) || role::is_table(role) { self.dom.nodes[id].end } else { id + 1 };
                if is_wanted(role) && (self.visibility[id].rendered || self.visibility[id].shows) {
                    return Some(id);
                }
            }
            None
        })
    }

    pub(crate) fn rows(&self, table: Id) -> impl Iterator<Item = Id> {
        self.parts(table, |role| role == "row").filter(|&row| self.visibility[row].shows)
    }

    pub(crate) fn cells(&self, row: Id) -> impl Iterator<Item = Id> {
        self.parts(row, role::is_cell)
    }

    pub(crate) fn is_header_row(&self, row: Id) -> bool {
        let is_header = |cell| self.roles[cell] == "columnheader";
        let is_corner = |cell| self.dom.descendants(cell).is_empty();
        self.dom.tag(self.dom.parent(row)) == "thead"
            || (self.cells(row).last().is_some_and(is_header)
                && self.cells(row).all(|cell| is_header(cell) || is_corner(cell)))
    }

    pub(crate) fn header_row_count(&self, table: Id) -> usize {
        let headers = self.rows(table).filter(|&row| self.is_header_row(row));
        headers.map(|row| self.dom.number(row, "aria-rowindex").ok_or(row)).collect::<HashSet<_>>().len()
    }

    pub(crate) fn total_rows(&self, table: Id) -> Option<usize> {
        Some(self.dom.number(table, "aria-rowcount")?.saturating_sub(self.header_row_count(table)))
    }

    fn span(&self, cell: Id, attributes: [&str; 2]) -> usize {
        attributes.iter().find_map(|name| self.dom.number(cell, name)).unwrap_or(1).max(1)
    }

    pub(crate) fn column_span(&self, cell: Id) -> usize {
        self.span(cell, ["colspan", "aria-colspan"]).min(MAX_SPAN)
    }

    pub(crate) fn row_span(&self, cell: Id) -> usize {
        self.span(cell, ["rowspan", "aria-rowspan"])
    }
}
