//! Reads a table or grid whole, scrolling one that draws only the rows in view.

use std::collections::BTreeMap;
use std::time::Duration;

use ego_snapshot::{NodeRef, Table, TableRow};
use serde_json::{Map, Value, json};

use super::find_node;
use crate::page::capture::with_capture;
use crate::page::geometry::ScrollState;
use crate::page::injected::Element;
use crate::page::injected::functions::document::ScrollPaneTo;
use crate::page::locate::nodes::call_on_node;
use crate::page::locate::{Pick, Target};
use crate::page::{Op, settle};
use crate::tab::state::ActionKind;
use crate::{Error, Result};

pub(crate) const TABLE_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a grid may take to draw the rows that a scroll brought into view.
const DRAW_TIMEOUT: Duration = Duration::from_secs(2);
/// The same for its last row. The room that is left may be a footer's, so this is shorter.
const LAST_ROW_TIMEOUT: Duration = Duration::from_millis(500);
/// The share of the view that a header may take up above the first row, and a footer below the last.
const MARGIN: f64 = 1.0 / 3.0;

/// Rows by their ARIA index, else by their place in the pane.
type Rows = BTreeMap<i64, Vec<String>>;

/// The place of each column that `wanted` names, with the text that its cell must have.
type Condition = Vec<(usize, String)>;

fn condition(table: &Table, wanted: &Map<String, Value>) -> Result<Condition> {
    let cell = |(column, value): (&String, &Value)| {
        let place = table.columns.iter().position(|known| known.to_lowercase() == column.to_lowercase());
        let unknown =
            || Error::InvalidArgument(format!("until names {column:?}. The columns are {:?}.", table.columns));
        Ok((place.ok_or_else(unknown)?, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    };
    wanted.iter().map(cell).collect()
}

fn meets(cells: &[String], last: &Condition) -> bool {
    !last.is_empty() && last.iter().all(|(place, text)| cells.get(*place) == Some(text))
}

/// Reads up to the first row that has the cells in `until`, or all rows if that is empty.
pub(crate) async fn read(op: &Op, target: &Target, until: &Map<String, Value>) -> Result<Vec<Map<String, Value>>> {
    settle::run(op).await?;
    let node = find_node(op, target, Pick::Table).await?;
    let table = table_at(op, &node, target).await?;
    let last = &condition(&table, until)?;
    let mut rows = match &table.scroller {
        Some(pane) if table.total_rows != Some(table.rows.len()) => {
            scroll_through(op, &node, pane, target, last).await?
        }
        _ => table.rows.into_iter().map(|row| row.cells).collect(),
    };
    if let Some(end) = rows.iter().position(|cells| meets(cells, last)) {
        rows.truncate(end + 1);
    } else if !last.is_empty() {
        return Err(Error::not_found(format!("in {} rows of {}, {}", rows.len(), target.text, json!(until))));
    } else if let Some(total) = table.total_rows.filter(|total| *total > rows.len()) {
        let count = rows.len();
        op.observer()
            .note(format!("readTable gave {count} of the table's {total} rows; the page does not show the others."));
    }
    let by_column =
        |cells: Vec<String>| table.columns.iter().cloned().zip(cells.into_iter().map(Value::from)).collect();
    Ok(rows.into_iter().map(by_column).collect())
}

async fn table_at(op: &Op, node: &NodeRef, target: &Target) -> Result<Table> {
    let node = node.clone();
    let table = with_capture(op, move |page| page.table(&node)).await?;
    table.ok_or_else(|| Error::unsuitable(&target.text, "is not a table or grid, and holds none."))
}

async fn scroll_through(
    op: &Op,
    node: &NodeRef,
    pane: &NodeRef,
    target: &Target,
    last: &Condition,
) -> Result<Vec<Vec<String>>> {
    let _turn = op.tab().input.lock().await;
    let (pane, start) = call_on_node(op, pane, &ScrollPaneTo { top: None }).await?;
    let scroll_to = |top: f64| scroll_pane(op, &pane, top);
    let (mut rows, mut top, mut lowest) = (Rows::new(), 0.0, start.viewport_height * MARGIN);
    loop {
        op.tab().update(|state| state.begin_action(ActionKind::Scroll));
        let view = scroll_to(top).await?;
        let table = drawn_table(op, node, target, &view, lowest).await?;
        lowest = table.rows.last().map_or(0.0, |row| row.offset);
        let found = table.rows.iter().find(|row| meets(&row.cells, last)).map(|row| row.offset);
        merge(&mut rows, table.rows, &view);
        if let Some(offset) = found {
            let view = scroll_to((offset - view.viewport_height * MARGIN).max(0.0)).await?;
            drawn_table(op, node, target, &view, offset).await?;
            return Ok(rows.into_values().collect());
        }
        if view.at_bottom && !loads_more_rows(op, &pane, &view).await? {
            break;
        }
        if op.is_overdue() {
            return Err(op.timed_out(format!(
                "readTable had read {} rows and was not at the end. Give it a longer timeout.",
                rows.len()
            )));
        }
        // The last row that was read stays in view, clear of a sticky header, so that none can be skipped.
        let margin = view.viewport_height * MARGIN;
        top = (lowest - margin).max(view.y + margin);
    }
    scroll_to(start.y).await?;
    Ok(rows.into_values().collect())
}

/// Adds the rows that are drawn now to those that were read before.
fn merge(rows: &mut Rows, drawn: Vec<TableRow>, view: &ScrollState) {
    // A table that keeps all its rows is taken as it is now, so it may move as pictures load or a header folds.
    let keeps_rows = rows.len() <= drawn.len()
        && rows.values().zip(&drawn).all(|(known, row)| *known == row.cells && row.index.is_none())
        && rows.keys().zip(&drawn).take(1).all(|(top, row)| row.offset - (*top as f64) < view.viewport_height * MARGIN);
    if keeps_rows {
        rows.clear();
    }
    for row in drawn {
        // A place that lies between two pixels may be rounded either way.
        let place = row.offset.round() as i64;
        let known_place = || rows.range(place - 1..=place + 1).next().map_or(place, |(known, _)| *known);
        let key = row.index.map_or_else(known_place, |index| index as i64);
        // A row at the edge may be drawn before its cells are.
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        if rows.get(&key).is_none_or(|known| filled(known) <= filled(&row.cells)) {
            rows.insert(key, row.cells);
        }
    }
}

async fn scroll_pane(op: &Op, pane: &Element, top: f64) -> Result<ScrollState> {
    pane.call(op, &ScrollPaneTo { top: Some(top) }).await
}

/// The table, once its rows fill the view from the offset `from` on. If they do not in time, it is the table as it is then.
async fn drawn_table(op: &Op, node: &NodeRef, target: &Target, view: &ScrollState, from: f64) -> Result<Table> {
    // Only the page knows how far a pane is scrolled. A capture would miss its padding.
    let read = || async {
        let mut table = table_at(op, node, target).await?;
        table.rows.iter_mut().for_each(|row| row.offset += view.y);
        Ok::<_, Error>(table)
    };
    // The last scroll may be so short that the rows from before it still fill the view.
    if view.at_bottom {
        let has_last_row = || async { Ok(reaches_end(&read().await?, view)) };
        op.capped_at(LAST_ROW_TIMEOUT).eventually(has_last_row).await?;
    }
    let if_drawn = || async { Ok(Some(read().await?).filter(|table| fills_view(table, view, from))) };
    match op.capped_at(DRAW_TIMEOUT).poll(if_drawn).await? {
        Some(table) => Ok(table),
        None => read().await,
    }
}

fn fills_view(table: &Table, view: &ScrollState, from: f64) -> bool {
    let filled = table.rows.iter().filter(|row| row.cells.iter().any(|cell| !cell.is_empty()));
    let mut offsets = filled.map(|row| row.offset);
    let top = from.max(view.y) + 1.0;
    let bottom = view.y + view.viewport_height * (1.0 - MARGIN);
    offsets.clone().any(|offset| offset <= top) && offsets.any(|offset| offset >= bottom)
}

/// Whether there is no room for a further row.
fn reaches_end(table: &Table, view: &ScrollState) -> bool {
    let [.., before, last] = &table.rows[..] else { return false };
    last.offset + 1.5 * (last.offset - before.offset) >= view.scroll_height
}

/// Whether reaching the end made the page fetch more rows.
async fn loads_more_rows(op: &Op, pane: &Element, end: &ScrollState) -> Result<bool> {
    settle::run(op).await?;
    Ok(scroll_pane(op, pane, end.y).await?.scroll_height > end.scroll_height)
}
