//! Reads a `<table>` or an ARIA grid into columns and rows.

use std::collections::{BTreeMap, HashSet};

use super::escape::escape_inline;
use crate::model::dom::{Id, NodeRef, WalkEvent};
use crate::model::flow::Flow;
use crate::model::geometry::{X, Y};
use crate::semantics::Page;
use crate::text::collapse;

/// The page chooses its column indexes, and they must not cost memory beyond its size.
const MAX_COLUMNS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Unique and not empty.
    pub columns: Vec<String>,
    /// In the order in which they are seen, each with one cell for each column.
    pub rows: Vec<TableRow>,
    /// The number of body rows that `aria-rowcount` promises.
    pub total_rows: Option<usize>,
    /// The pane that scrolls the rows up and down.
    pub scroller: Option<NodeRef>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    /// `aria-rowindex`.
    pub index: Option<usize>,
    /// Pixels from the scroller's top edge, or else from the top of the document.
    pub offset: f64,
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellFormat {
    Plain,
    Markdown,
}

/// A row as it is seen, which pinned columns split over several elements.
struct VisualRow {
    node: Id,
    index: Option<usize>,
    cells: Vec<Id>,
}

impl Page {
    /// The table or ARIA grid that is `node`, or else the first inside it, or else the one around it.
    pub fn table(&self, node: &NodeRef) -> Option<Table> {
        let id = self.dom.lookup(node)?;
        let table = self.dom.subtree(id).chain(self.dom.ancestors(id)).find(|&id| self.is_table(id))?;
        Some(self.read_table(self.first_part_of_table(table), CellFormat::Plain))
    }

    pub(super) fn read_table(&self, table: Id, format: CellFormat) -> Table {
        let dom = &self.dom;
        let mut rows = self.visual_rows(table);
        rows.extend(self.body_of_split_table(table).into_iter().flat_map(|body| self.visual_rows(body)));
        let mut grid = self.lay_out(&rows, format);
        let header_count = rows.iter().take_while(|row| self.is_header_row(row.node)).count();
        // A fixed header ends with a blank cell over the scroll bar, which is no column.
        let has_body = header_count < grid.len();
        for header in grid[..header_count].iter_mut().filter(|_| has_body) {
            header.pop_if(|name| name.is_empty());
        }
        let width = grid.iter().map(Vec::len).max().unwrap_or(0);
        grid.iter_mut().for_each(|cells| cells.resize(width, String::new()));
        let body = grid.split_off(header_count);
        // A long table repeats its header, in its footer or between its rows.
        let repeats_header = |row: &VisualRow, cells: &[String]| {
            let is_marked =
                self.is_in_footer(row.node) || row.cells.iter().any(|&cell| self.roles[cell] == "columnheader");
            let is_same =
                |header: &Vec<String>| header.iter().zip(cells).all(|(name, cell)| name == cell || name.is_empty());
            is_marked && grid.iter().any(|header| is_same(header) && header.iter().any(|name| !name.is_empty()))
        };
        let body = rows[header_count..].iter().zip(body).filter(|(row, cells)| !repeats_header(row, cells));
        let scrolls = |id: &Id| self.panes.get(id).is_some_and(|scroll| scroll.moves(Y));
        let scroller = rows.get(header_count).and_then(|row| dom.ancestors(row.node).find(scrolls));
        let top = scroller.map_or(dom.frame(table).content.start[Y], |pane| dom.rect(pane).start[Y]);
        let row = |(row, cells): (&VisualRow, _)| TableRow {
            index: row.index,
            offset: self.css_pixels(self.row_top(row) - top),
            cells,
        };
        Table {
            columns: column_names(&grid, width),
            rows: body.map(row).collect(),
            total_rows: self.total_rows(table),
            scroller: scroller.map(|pane| dom.node_ref(pane)),
        }
    }

    fn is_in_footer(&self, row: Id) -> bool {
        self.dom.tag(self.dom.parent(row)) == "tfoot"
    }

    /// A row with `display: contents` has no box of its own.
    fn row_top(&self, row: &VisualRow) -> f32 {
        let boxed = if self.dom.nodes[row.node].layout.is_some() { row.node } else { row.cells[0] };
        self.dom.rect(boxed).start[Y]
    }

    fn visual_rows(&self, table: Id) -> Vec<VisualRow> {
        let dom = &self.dom;
        let row =
            |node| VisualRow { node, index: dom.number(node, "aria-rowindex"), cells: self.cells(node).collect() };
        let mut rows: Vec<VisualRow> = self.rows(table).map(row).filter(|row| !row.cells.is_empty()).collect();
        let by_index = rows.iter().all(|row| row.index.is_some());
        // A sticky header or footer is drawn among the rows that scroll past it.
        rows.sort_by_cached_key(|row| {
            let is_head =
                dom.tag(dom.parent(row.node)) == "thead" || (dom.tag(row.node) != "tr" && self.is_header_row(row.node));
            let section = if is_head { 0 } else { 1 + u8::from(self.is_in_footer(row.node)) };
            if by_index { (0, row.index, 0) } else { (section, None, self.row_top(row) as i64) }
        });
        rows.dedup_by(|next, kept| {
            let is_level = self.row_top(next) == self.row_top(kept) && dom.parent(next.node) != dom.parent(kept.node);
            let is_same_row = if by_index { next.index == kept.index } else { is_level && dom.tag(next.node) != "tr" };
            if is_same_row {
                kept.cells.append(&mut next.cells);
            }
            is_same_row
        });
        for row in rows.iter_mut().filter(|row| dom.tag(row.node) != "tr") {
            row.cells.sort_by(|&a, &b| dom.rect(a).start[X].total_cmp(&dom.rect(b).start[X]));
        }
        rows
    }

    /// Gives each cell its columns. A cell that spans rows, or a header that spans columns, is repeated in each.
    fn lay_out(&self, rows: &[VisualRow], format: CellFormat) -> Vec<Vec<String>> {
        let mut hanging: BTreeMap<usize, (usize, String)> = BTreeMap::new();
        let mut grid = Vec::new();
        for (number, row) in rows.iter().enumerate() {
            hanging.retain(|_, (until, _)| *until > number);
            let mut placed: BTreeMap<usize, String> =
                hanging.iter().map(|(&at, (_, text))| (at, text.clone())).collect();
            let mut next = 0;
            for &cell in &row.cells {
                let written = self.dom.number(cell, "aria-colindex").map(|index| index.saturating_sub(1));
                let start =
                    written.or_else(|| (next..).find(|at| !placed.contains_key(at))).unwrap_or(next).min(MAX_COLUMNS);
                next = (start + self.column_span(cell)).min(MAX_COLUMNS);
                let (text, height) = (self.cell_text(cell, format), self.row_span(cell));
                for at in start..next {
                    let text =
                        if at == start || self.roles[cell] == "columnheader" { text.clone() } else { String::new() };
                    if height > 1 {
                        hanging.insert(at, (number.saturating_add(height), text.clone()));
                    }
                    placed.insert(at, text);
                }
            }
            let width = placed.last_key_value().map_or(0, |(last, _)| last + 1);
            grid.push((0..width).map(|at| placed.remove(&at).unwrap_or_default()).collect());
        }
        grid
    }

    /// The cell's words, with the values of its fields. Pictures and checkboxes speak only where there are no words.
    fn cell_text(&self, cell: Id, format: CellFormat) -> String {
        let dom = &self.dom;
        let mut flow = if format == CellFormat::Markdown { Flow::for_markdown() } else { Flow::default() };
        let mut walk = dom.walk(cell);
        while let Some(visit) = walk.next() {
            flow.visit(dom, visit, |id| self.visibility[id].visible);
            if let WalkEvent::Enter(id) = visit
                && self.usage[id].usable
                && let Some(value) = self.value(id)
            {
                flow.insert(&format!(" {value} "), dom.rect(id));
                walk.skip_children();
            }
        }
        let finish =
            |text: &str| if format == CellFormat::Markdown { collapse(&escape_inline(text)) } else { collapse(text) };
        let text = finish(&flow.take());
        let is_header = self.roles[cell] == "columnheader" || dom.tag(dom.parent(dom.parent(cell))) == "thead";
        let stand_in = |id: Id| match self.roles[id] {
            "img" => Some(finish(&self.name(id).text)).filter(|name| !name.is_empty()),
            "checkbox" | "switch" | "radio" if !is_header => Some(self.is_checked(id).to_string()),
            _ => None,
        };
        let shown = dom.descendants(cell).filter(|&id| text.is_empty() && self.visibility[id].shows);
        shown.filter_map(stand_in).next().unwrap_or(text)
    }
}

fn column_names(headers: &[Vec<String>], width: usize) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |column: usize| {
        let mut parts: Vec<&str> =
            headers.iter().map(|row| row[column].as_str()).filter(|part| !part.is_empty()).collect();
        parts.dedup();
        let base = if parts.is_empty() { format!("column {}", column + 1) } else { parts.join(" / ") };
        let (mut name, mut copy) = (base.clone(), 1);
        while !taken.insert(name.clone()) {
            copy += 1;
            name = format!("{base} {copy}");
        }
        name
    };
    (0..width).map(name).collect()
}
