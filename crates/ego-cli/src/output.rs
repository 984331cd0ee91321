//! What the commands print: plain text, JSON or columns.

use clap::Args;
use ego_script::{Output, Stdio};

use crate::exit::Exit;

/// A longer cell overflows its column, so that one long title does not widen every row.
const MAX_COLUMN_WIDTH: usize = 60;

#[derive(Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// Prints a command's result, and gives the exit status of success.
pub fn print(text: &str) -> Result<i32, Exit> {
    Stdio.print(text);
    Ok(0)
}

/// Lines the rows up under the heading. Cells may come from pages, so control characters become spaces.
pub fn columns<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let without_controls = |row: [String; N]| row.map(|cell| cell.replace(char::is_control, " "));
    let mut lines = vec![heading.map(String::from)];
    lines.extend(rows.into_iter().map(without_controls));

    let widths: [usize; N] = std::array::from_fn(|column| {
        let widest = lines.iter().map(|row| row[column].chars().count()).max();
        widest.unwrap_or(0).min(MAX_COLUMN_WIDTH)
    });
    let align = |row: &[String; N]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    lines.iter().map(align).collect::<Vec<_>>().join("\n")
}
