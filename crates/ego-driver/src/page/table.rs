//! Reads a table or grid whole, scrolling one that draws only the rows in view.

use std::collections::BTreeMap;
use std::time::Duration;

use ego_snapshot::{NodeRef, Table};
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::Page;
use crate::op::Op;
use crate::tab::state::Cause;
use crate::world::step;
use crate::{Error, Result, ScrollState, Target};

const TABLE_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a grid may take to draw the rows that a scroll brought into view.
const DRAW_PATIENCE: Duration = Duration::from_secs(2);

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

impl Page {
    /// One object a row, keyed by the column headers.
    pub async fn read_table(&self, target: impl Into<Target>) -> Result<Vec<Map<String, Value>>> {
        self.read_table_until(target, &Map::new()).await
    }

    /// The same, up to the first row with these cells, by column. A grid that scrolls is left showing that row.
    pub async fn read_table_until(
        &self,
        target: impl Into<Target>,
        cells: &Map<String, Value>,
    ) -> Result<Vec<Map<String, Value>>> {
        let target = &target.into();
        self.run(TABLE_TIMEOUT, |op| async move {
            op.settle().await?;
            let node = op.root(Some(target)).await?.ok_or(Error::DocumentGone)?;
            let table = op.table_at(&node, target).await?;
            let last = &condition(&table, cells)?;
            let mut rows = match &table.scroller {
                Some(pane) if table.total_rows != Some(table.rows.len()) => {
                    op.scroll_through(&node, pane, target, last).await?
                }
                _ => table.rows.into_iter().map(|row| row.cells).collect(),
            };
            if let Some(end) = rows.iter().position(|cells| meets(cells, last)) {
                rows.truncate(end + 1);
            } else if !last.is_empty() {
                return Err(Error::not_found(format!("in {} rows of {}, {}", rows.len(), target.text, json!(cells))));
            } else if let Some(total) = table.total_rows.filter(|total| *total > rows.len()) {
                op.agent.note(format!(
                    "readTable gave {} of the table's {total} rows; the page does not show the others.",
                    rows.len()
                ));
            }
            let masked = |cell| Value::from(op.space.secrets.mask(cell));
            Ok(rows
                .into_iter()
                .map(|cells| table.columns.iter().cloned().zip(cells.into_iter().map(masked)).collect())
                .collect())
        })
        .await
    }
}

impl Op {
    async fn table_at(&self, node: &NodeRef, target: &Target) -> Result<Table> {
        let node = node.clone();
        let table = self.digest(move |page| page.table(&node)).await?;
        table.ok_or_else(|| Error::Unsuitable {
            element: target.text.clone(),
            reason: "is not a table or grid, and holds none.".into(),
        })
    }

    async fn scroll_through(
        &self,
        node: &NodeRef,
        pane: &NodeRef,
        target: &Target,
        last: &Condition,
    ) -> Result<Vec<Vec<String>>> {
        let _turn = self.tab.input.lock().await;
        let (pane, start) = self.on_node::<ScrollState>(pane, &step("scrollPaneTo", json!({ "top": null }))).await?;
        let scroll_to = |top: f64| self.on_element::<ScrollState>(&pane, step("scrollPaneTo", json!({ "top": top })));
        let (mut rows, mut top) = (Rows::new(), 0.0);
        loop {
            self.tab.update(|state| state.stir(Cause::Scroll));
            let view = scroll_to(top).await?;
            let table = self.drawn_table(node, target, &view).await?;
            let lowest = table.rows.last().map_or(0.0, |row| row.offset);
            let found = table.rows.iter().find(|row| meets(&row.cells, last)).map(|row| row.offset);
            for row in table.rows {
                let key = row.index.map_or(row.offset.round() as i64, |index| index as i64);
                // A row at the edge may be drawn before its cells are.
                let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
                if rows.get(&key).is_none_or(|known| filled(known) <= filled(&row.cells)) {
                    rows.insert(key, row.cells);
                }
            }
            if let Some(offset) = found {
                let view = scroll_to((offset - view.viewport_height / 3.0).max(0.0)).await?;
                self.drawn_table(node, target, &view).await?;
                return Ok(rows.into_values().collect());
            }
            if view.at_bottom && !self.grows(&view, || scroll_to(view.y)).await? {
                break;
            }
            if Instant::now() >= self.deadline {
                return Err(self.timed_out(format!(
                    "readTable had read {} rows and was not at the end. Give it a longer timeout.",
                    rows.len()
                )));
            }
            top = lowest.max(view.y + view.viewport_height / 2.0);
        }
        scroll_to(start.y).await?;
        Ok(rows.into_values().collect())
    }

    /// The table, once its rows fill the view.
    async fn drawn_table(&self, node: &NodeRef, target: &Target, view: &ScrollState) -> Result<Table> {
        let patient = self.within(DRAW_PATIENCE);
        let drawn = patient.retrying(|| async {
            let table = self.table_at(node, target).await?;
            let filled =
                || table.rows.iter().filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).map(|row| row.offset);
            let reach = view.viewport_height / 3.0;
            let fills = filled().any(|offset| offset <= view.y + if view.y > 0.0 { 1.0 } else { reach })
                && filled().any(|offset| offset >= view.y + view.viewport_height - reach);
            if fills || Instant::now() >= patient.deadline { Ok(table) } else { Err(Error::DocumentGone) }
        });
        match drawn.await {
            Err(Error::DocumentGone) => self.table_at(node, target).await,
            table => table,
        }
    }

    /// Whether reaching the end made the page fetch more rows.
    async fn grows<F: Future<Output = Result<ScrollState>>>(
        &self,
        end: &ScrollState,
        look: impl Fn() -> F,
    ) -> Result<bool> {
        self.settle().await?;
        Ok(look().await?.scroll_height > end.scroll_height)
    }
}
