//! The structure of a `<table>` or an ARIA grid: its rows, cells, headers and spans.

use std::collections::HashSet;

use super::{Page, role};
use crate::model::dom::Id;
use crate::model::geometry::X;

/// The page chooses its spans, and they must not cost memory beyond its size.
const MAX_SPAN: usize = 50;
const MAX_NODES_BETWEEN_PARTS: usize = 60;

impl Page {
    pub(crate) fn is_table(&self, id: Id) -> bool {
        (role::is_table(self.roles[id]) || self.dom.tag(id) == "table") && self.visibility[id].shows
    }

    /// The tables that hold data, in reading order. One that is drawn in two parts is listed by its first.
    pub(crate) fn tables(&self) -> Vec<Id> {
        let (mut tables, mut next) = (Vec::new(), 0);
        while let Some(table) = (next..self.dom.nodes.len()).find(|&id| self.is_table(id)) {
            let is_layout = self.usage[table].holds_layout && self.header_row_count(table) == 0;
            let end = self.dom.nodes[self.body_of_split_table(table).unwrap_or(table)].end;
            tables.extend((!is_layout).then_some(table));
            next = if is_layout { table + 1 } else { end };
        }
        tables
    }

    /// To keep a header in view, pages put it in a table of its own, right above a table with the rows.
    pub(crate) fn body_of_split_table(&self, header: Id) -> Option<Id> {
        let dom = &self.dom;
        if self.rows(header).next().is_none() || !self.rows(header).all(|row| self.is_header_row(row)) {
            return None;
        }
        let is_content = |&id: &Id| self.is_table(id) || self.is_word_text(id);
        let body = (dom.nodes[header].end..dom.nodes.len()).take(MAX_NODES_BETWEEN_PARTS).find(is_content)?;
        let has_no_header = self.is_table(body) && self.rows(body).next().is_some_and(|row| !self.is_header_row(row));
        let is_aligned = (dom.rect(body).start[X] - dom.rect(header).start[X]).abs() < dom.rect(header).size(X) / 4.0;
        (has_no_header && is_aligned).then_some(body)
    }

    /// The table that holds this one's header, which is usually this one.
    pub(crate) fn first_part_of_table(&self, table: Id) -> Id {
        let last_before = (0..table).rev().take(MAX_NODES_BETWEEN_PARTS).find(|&id| self.roles[id] == "columnheader");
        let header = last_before.and_then(|cell| self.dom.ancestors(cell).find(|&outer| self.is_table(outer)));
        header.filter(|&header| self.body_of_split_table(header) == Some(table)).unwrap_or(table)
    }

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

    /// The header of the column that an element is in.
    pub(crate) fn column_header(&self, id: Id) -> Option<Id> {
        let dom = &self.dom;
        let cell = dom.ancestors(id).find(|&outer| matches!(self.roles[outer], "cell" | "gridcell"))?;
        let table = dom.ancestors(cell).find(|&outer| self.is_table(outer))?;
        let headers = self.rows(self.first_part_of_table(table)).take_while(|&row| self.is_header_row(row)).last()?;
        let middle = dom.rect(cell).start[X] + dom.rect(cell).size(X) / 2.0;
        self.cells(headers).find(|&header| (dom.rect(header).start[X]..dom.rect(header).end[X]).contains(&middle))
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
