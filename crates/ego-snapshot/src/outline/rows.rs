//! Puts a table's rows in the order in which they are seen, and says which are missing.

use std::collections::BTreeSet;

use super::line::{Cell, Line};
use crate::model::dom::Id;
use crate::model::geometry::Y;
use crate::semantics::Page;

const MAX_COLUMNS: usize = 1000;
const MAX_LIST_NODES: usize = 5000;

/// Leaves blank cells where others span, so that each cell stays under its header.
#[derive(Default)]
pub(super) struct Spans {
    /// For each column, the rows that a cell above still covers, this one included.
    hanging: Vec<usize>,
    next_column: usize,
}

impl Spans {
    pub fn add_cell(&mut self, page: &Page, cell: Id, cells: &mut Vec<Cell>) {
        let column = page.dom.number(cell, "aria-colindex");
        let start = (self.next_column..).find(|&at| self.hanging.get(at).is_none_or(|&rows| rows == 0)).unwrap_or(0);
        if column.is_none() {
            cells.resize_with(cells.len().max(start.min(MAX_COLUMNS)), Cell::default);
        }
        cells.push(Cell { column, pieces: Vec::new() });
        self.next_column = start + page.column_span(cell);
        let height = page.row_span(cell);
        if height > 1 && self.next_column <= MAX_COLUMNS {
            self.hanging.resize(self.hanging.len().max(self.next_column), 0);
            self.hanging[start..self.next_column].fill(height);
        }
    }

    pub fn next_row(&mut self) {
        self.next_column = 0;
        self.hanging.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
    }
}

/// `lines[head]` is the table's own line, and all after it are its content.
pub(super) fn arrange(page: &Page, table: Id, lines: &mut Vec<Line>, head: usize) {
    let dom = &page.dom;
    let own_row = |line: &Line| line.row.filter(|row| row.table == table).map(|row| row.node);
    let index = |line: &Line| dom.number(own_row(line)?, "aria-rowindex");
    let is_virtual = |line: &Line| own_row(line).is_some_and(|row| dom.style(row).position.is_out_of_flow());
    if lines[head..].iter().any(|line| index(line).is_some() || is_virtual(line)) {
        let (mut rows, rest): (Vec<_>, Vec<_>) = lines.drain(head..).partition(|line| own_row(line).is_some());
        let top = |line: &Line| own_row(line).map_or(0.0, |row| dom.rect(row).start[Y]);
        rows.sort_by(|a, b| index(a).cmp(&index(b)).then(top(a).total_cmp(&top(b))));
        // A grid with pinned columns draws each row in several pieces.
        rows.dedup_by(|next, kept| {
            let is_same_row = index(next).is_some() && index(next) == index(kept);
            if is_same_row {
                kept.cells.append(&mut next.cells);
            }
            is_same_row
        });
        for row in &mut rows {
            row.depth = rest[0].depth + 1;
            if row.cells.iter().all(|cell| cell.column.is_some()) {
                row.cells.sort_by_key(|cell| cell.column);
            }
        }
        lines.extend(rest.into_iter().chain(rows));
    }
    let body_rows = lines[head..].iter().filter_map(own_row).filter(|&row| !page.is_header_row(row)).collect();
    if let (Some(note), Some(item)) = (extent(page, table, body_rows), lines[head].items().next()) {
        item.details.push_str(&note);
    }
}

/// For example ` rows 1-20 of 2000`, unless all rows are there.
fn extent(page: &Page, table: Id, body_rows: Vec<Id>) -> Option<String> {
    let total = page.dom.attribute(table, "aria-rowcount").map(|_| page.total_rows(table))?;
    if total.is_some_and(|total| total <= body_rows.len()) {
        return None;
    }
    let headers = page.header_row_count(table);
    let numbers: BTreeSet<usize> =
        body_rows.iter().filter_map(|&row| page.dom.number(row, "aria-rowindex")?.checked_sub(headers)).collect();
    Some(describe_extent("rows", &numbers, body_rows.len(), total))
}

/// Says of a virtual list which items it has drawn, as `aria-setsize` and `aria-posinset` tell.
pub(super) fn note_missing_items(page: &Page, list: Id, head: &mut Line) {
    let dom = &page.dom;
    let is_item = |&id: &Id| dom.has(id, "aria-setsize") && page.visibility[id].shows && page.roles[id] != "treeitem";
    let Some(first) = dom.descendants(list).take(MAX_LIST_NODES).find(is_item) else { return };
    let items: Vec<Id> = dom.descendants(list).filter(is_item).collect();
    let total = dom.number(first, "aria-setsize");
    if let Some(head) = head.items().next().filter(|_| total.is_none_or(|total| total > items.len())) {
        let numbers = items.iter().filter_map(|&item| dom.number(item, "aria-posinset")).collect();
        head.details.push_str(&describe_extent("items", &numbers, items.len(), total));
    }
}

fn describe_extent(noun: &str, numbers: &BTreeSet<usize>, count: usize, total: Option<usize>) -> String {
    let numbers: Vec<usize> = numbers.iter().copied().collect();
    let describe = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = numbers.chunk_by(|a, b| b - a == 1).map(describe).collect();
    let total = total.map_or("more".to_owned(), |total| total.to_string());
    if runs.is_empty() {
        format!(" {count} {noun} of {total}")
    } else {
        format!(" {noun} {} of {total}", runs.join(","))
    }
}
