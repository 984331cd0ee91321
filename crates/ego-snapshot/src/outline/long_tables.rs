//! Says once what every row of a long table repeats.

use super::line::{Cell, Item, Line, Piece};
use crate::locate::locator::Locators;
use crate::text::quote;

const LONG_TABLE: usize = 40;
/// How many columns are tried as the one that a locator quotes.
const MAX_SOURCE_COLUMNS: usize = 8;

/// Without `locators`, each row keeps its own.
pub(super) fn shorten(lines: &mut Vec<Line>, mut locators: Option<&mut Locators>) {
    let mut rest = std::mem::take(lines).into_iter().peekable();
    while let Some(first) = rest.next() {
        let (table, width, depth) = (first.row.map(|row| row.table), first.cells.len(), first.depth);
        let is_alike =
            |line: &Line| table.is_some() && line.row.map(|row| row.table) == table && line.cells.len() == width;
        lines.push(first);
        // The first row may be the header, which follows no pattern.
        let start = lines.len();
        lines.extend(std::iter::from_fn(|| rest.next_if(is_alike)));
        let rows = &mut lines[start..];
        if rows.len() < LONG_TABLE {
            continue;
        }
        let mut notes: Vec<_> =
            (0..width).filter_map(|column| share_locators(rows, column, locators.as_mut()?)).collect();
        notes.extend((0..width).filter_map(|column| share_filler(rows, column)));
        rows.iter_mut().for_each(|row| row.is_terse = true);
        if !notes.is_empty() {
            lines.insert(
                start,
                Line::of(
                    table.unwrap_or_default(),
                    depth,
                    Piece::Note(format!("(in each row below, {})", notes.join("; "))),
                ),
            );
        }
    }
}

fn only_item(cell: &mut Cell) -> Option<&mut Item> {
    match &mut cell.pieces[..] {
        [Piece::Item(item)] => Some(item),
        _ => None,
    }
}

fn only_text(cell: &Cell) -> Option<&str> {
    match &cell.pieces[..] {
        [Piece::Words(words)] => Some(words),
        [Piece::Item(item)] => Some(&item.name),
        _ => None,
    }
}

/// Where the locators of a column differ only by the text of another column, one pattern stands for them all.
fn share_locators(rows: &mut [Line], column: usize, locators: &mut Locators) -> Option<String> {
    let mut items: Vec<&mut Item> =
        rows.iter_mut().map(|row| only_item(&mut row.cells[column])).collect::<Option<_>>()?;
    if items.iter().all(|item| item.url.is_some() && item.loc.is_none()) {
        items.iter_mut().for_each(|item| item.is_bare = true);
        return None;
    }
    let printed: Vec<String> = items.iter().map(|item| item.loc.clone()).collect::<Option<_>>()?;
    let by_name: Option<Vec<String>> = items.iter().map(|item| locators.by_name(item.node)).collect();
    let mut sources = (0..rows[0].cells.len()).filter(|&source| source != column).take(MAX_SOURCE_COLUMNS);
    let (pattern, holds_name) = sources.find_map(|source| {
        let named = by_name.as_ref().and_then(|locs| common_pattern(rows, locs, source));
        named.map(|pattern| (pattern, true)).or_else(|| Some((common_pattern(rows, &printed, source)?, false)))
    })?;
    for item in rows.iter_mut().filter_map(|row| only_item(&mut row.cells[column])) {
        item.loc = None;
        if holds_name && !pattern.contains('…') {
            item.role.clear();
            item.name.clear();
        }
    }
    Some(format!("column {} is loc={pattern}", column + 1))
}

fn common_pattern(rows: &[Line], locs: &[String], source: usize) -> Option<String> {
    let mut patterns = rows.iter().zip(locs).map(|(row, loc)| {
        let quoted = quote(only_text(&row.cells[source]).filter(|text| !text.is_empty())?);
        let (before, after) = loc.rsplit_once(&quoted[1..quoted.len() - 1])?;
        Some(format!("{before}{{column {}}}{after}", source + 1))
    });
    let first = patterns.next()??;
    patterns.all(|pattern| pattern.as_ref() == Some(&first)).then_some(first)
}

/// A dash or an icon, as opposed to a word.
fn filler(cell: &Cell) -> Option<&str> {
    match &cell.pieces[..] {
        [Piece::Words(words)] if !words.contains(char::is_alphanumeric) => Some(words),
        [Piece::Item(item)] if !item.has_ref && item.details.is_empty() => Some(&item.name),
        _ => None,
    }
}

/// Blanks the dash or icon that nearly all of a column holds, if no cell there is blank already.
fn share_filler(rows: &mut [Line], column: usize) -> Option<String> {
    let cells = || rows.iter().map(|row| &row.cells[column]);
    let is_usual = |text: &&str| cells().filter(|cell| filler(cell) == Some(text)).count() * 10 >= rows.len() * 9;
    let usual = cells().take(8).filter_map(filler).find(is_usual)?.to_owned();
    if cells().any(|cell| cell.pieces.is_empty()) {
        return None;
    }
    let cells = rows.iter_mut().map(|row| &mut row.cells[column]);
    cells.filter(|cell| filler(cell) == Some(&usual)).for_each(|cell| cell.pieces.clear());
    Some(format!("blank column {} is {}", column + 1, quote(&usual)))
}
