//! The lines of a snapshot, and how each is written.

use std::fmt::Write;
use std::ops::Range;

use crate::model::dom::Id;
use crate::semantics::role;
use crate::text::{escape_refs, quote};

/// Deeper groups are indented no further, so that the text stays linear in the size of the page.
const MAX_INDENT: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Line {
    pub depth: usize,
    /// Goes before the content: a heading's level, a list item's number.
    pub lead: String,
    pub is_heading: bool,
    /// Lies behind a modal.
    pub is_covered: bool,
    /// One, unless the line is a row.
    pub cells: Vec<Cell>,
    pub row: Option<Row>,
    /// A row of a long table, written without padding.
    pub is_terse: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub node: Id,
    pub table: Id,
}

#[derive(Debug, Default)]
pub(super) struct Cell {
    /// `aria-colindex`.
    pub column: Option<usize>,
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(super) enum Piece {
    /// The page's own text, on one line and not yet escaped.
    Words(String),
    /// Our own words, printed as they are.
    Note(String),
    Item(Box<Item>),
}

/// An element that is named by its role: `role "name" = "value" states [ref=…] after`.
#[derive(Debug, Default)]
pub(super) struct Item {
    pub node: Id,
    pub role: String,
    pub name: String,
    /// The value and states, escaped, each after a space.
    pub details: String,
    /// Follows the brackets, escaped.
    pub after: String,
    pub has_ref: bool,
    /// Written as its text and its ref alone, to keep a table short.
    pub is_bare: bool,
    pub number: Option<u64>,
    pub loc: Option<String>,
    pub url: Option<String>,
}

impl Line {
    pub fn of(depth: usize, piece: Piece) -> Line {
        Line { depth, cells: vec![Cell { column: None, pieces: vec![piece] }], ..Line::default() }
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.cells.iter().flat_map(|cell| &cell.pieces)
    }

    pub fn items(&mut self) -> impl Iterator<Item = &mut Item> {
        self.cells.iter_mut().flat_map(|cell| &mut cell.pieces).filter_map(|piece| match piece {
            Piece::Item(item) => Some(&mut **item),
            _ => None,
        })
    }

    pub fn has_ref(&self) -> bool {
        self.pieces().any(|piece| matches!(piece, Piece::Item(item) if item.has_ref))
    }

    /// The text, and where in it the locators and URLs are.
    pub fn print(&self) -> (String, Vec<Range<usize>>) {
        let mut addresses = Vec::new();
        let mut out = " ".repeat(self.depth.min(if self.is_terse { 1 } else { MAX_INDENT })) + &self.lead;
        let in_row = self.row.is_some();
        let filled = self.cells.iter().rposition(|cell| !cell.pieces.is_empty()).map_or(0, |last| last + 1);
        for (index, cell) in self.cells[..filled].iter().enumerate() {
            if index > 0 {
                out.push_str(if self.is_terse || self.cells[index - 1].pieces.is_empty() { "|" } else { " |" });
            }
            for (place, piece) in cell.pieces.iter().enumerate() {
                if place > 0 || (index > 0 && !self.is_terse) {
                    out.push(' ');
                }
                match piece {
                    Piece::Words(words) => out.push_str(&escape_words(words, in_row)),
                    Piece::Note(note) => out.push_str(note),
                    Piece::Item(item) => addresses.extend(item.write(&mut out)),
                }
            }
        }
        (out, addresses)
    }
}

impl Item {
    /// Adds the item to `out`, and gives the place of its locator and URL.
    pub fn write(&self, out: &mut String) -> Option<Range<usize>> {
        let start = out.len();
        let word = |out: &mut String, word: &str| {
            if !word.is_empty() {
                out.push_str(if out.len() > start { " " } else { "" });
                out.push_str(word);
            }
        };
        if self.is_bare && !self.name.is_empty() {
            word(out, escape_words(&self.name, true).trim_start());
        } else {
            word(out, &self.role);
            if !self.name.is_empty() {
                word(out, &quote(&self.name));
            }
        }
        word(out, self.details.trim_start());
        let address = self.number.map(|number| {
            word(out, "[ref=");
            // Writing to a string cannot fail.
            let _ = write!(out, "{number}");
            let from = out.len();
            self.loc.iter().for_each(|loc| out.extend([", loc=", loc]));
            self.url.iter().for_each(|url| out.extend([", url=", url]));
            out.push(']');
            from..out.len() - 1
        });
        out.push_str(&self.after);
        address.filter(|address| !address.is_empty())
    }
}

fn escape_words(words: &str, in_row: bool) -> String {
    if passes_for_ours(words.trim_start()) {
        return format!("text {}", quote(words));
    }
    let words = escape_refs(words);
    if in_row { words.replace('|', "\\|") } else { words }
}

/// Whether a page's text could be taken for a line that describes an element, or for one of our notes.
fn passes_for_ours(words: &str) -> bool {
    const OURS: &str = "page text nav header footer aside iframe pane clickable draggable canvas video audio";
    const NOTES: [&str; 7] = ["(a modal", "(viewport", "(the root", "(cut", "(no ", "(in each row", "(not compar"];
    let words = words.trim_start_matches(['•', '+', '-', ' ']);
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    if !first.starts_with(|c: char| c.is_ascii_lowercase()) {
        return NOTES.iter().any(|note| words.starts_with(note));
    }
    let is_role = || role::known(first) == Some(first) || OURS.split(' ').any(|word| word == first);
    matches!(first.as_bytes(), [b'h', b'1'..=b'6']) || ((rest.is_empty() || rest.starts_with(['"', '['])) && is_role())
}
