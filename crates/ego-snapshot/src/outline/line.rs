//! The lines of a snapshot, and how each is written.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::model::dom::Id;
use crate::semantics::role;
use crate::text::{escape_refs, quote};

/// Deeper groups are indented no further, so that the text stays linear in the size of the page.
const MAX_INDENT: usize = 24;
const MAX_LABEL_BYTES: usize = 60;

#[derive(Debug, Default)]
pub(super) struct Line {
    /// Its element, or the first node of its text.
    pub node: Id,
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
    /// Where the part of `details` begins that only says where the focus, a modal or the scroll position is.
    pub passing_from: usize,
    /// Follows the brackets, escaped.
    pub after: String,
    /// The options of a list, escaped, after a space.
    pub options: String,
    /// The first few of them, if there are more.
    pub short_options: Option<String>,
    pub is_on_hover: bool,
    pub has_ref: bool,
    /// Written as its text and its ref alone, to keep a table short.
    pub is_bare: bool,
    pub number: Option<u64>,
    pub loc: Option<String>,
    pub shows_loc: bool,
    pub url: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Full,
    /// With only the first options of a list.
    Short,
    /// With no options.
    Bare,
}

impl Line {
    pub fn of(node: Id, depth: usize, piece: Piece) -> Line {
        Line { node, depth, cells: vec![Cell { column: None, pieces: vec![piece] }], ..Line::default() }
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

    pub fn has_field(&self) -> bool {
        self.pieces().any(|piece| matches!(piece, Piece::Item(item) if role::is_field(&item.role)))
    }

    /// The element, if it is all that the line holds.
    pub fn only_item(&self) -> Option<&Item> {
        match &self.cells.first().filter(|_| self.row.is_none())?.pieces[..] {
            [Piece::Item(item)] => Some(item),
            _ => None,
        }
    }

    pub fn is_on_hover(&self) -> bool {
        self.pieces().all(|piece| matches!(piece, Piece::Item(item) if item.is_on_hover))
    }

    /// Whether its first words are more than a label.
    pub fn is_long(&self) -> bool {
        self.first_words().len() >= MAX_LABEL_BYTES
    }

    pub fn is_words(&self) -> bool {
        self.row.is_none() && self.pieces().all(|piece| matches!(piece, Piece::Words(_)))
    }

    pub fn first_words(&self) -> &str {
        self.pieces().map(Piece::words).find(|words| !words.is_empty()).unwrap_or_default()
    }

    /// The same for two lines that have the same roles and words.
    pub fn identity(&self) -> u64 {
        self.hash_with(|_| "")
    }

    /// The same for two lines that also have the same values and states.
    pub fn key(&self) -> u64 {
        self.hash_with(Item::lasting_details)
    }

    fn hash_with(&self, details: impl Fn(&Item) -> &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        for piece in self.pieces() {
            match piece {
                Piece::Item(item) if item.is_on_hover => {}
                Piece::Item(item) => (&item.role, &item.name, details(item)).hash(&mut hasher),
                _ => piece.words().hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    pub fn indent(&self) -> String {
        " ".repeat(self.depth.min(if self.is_terse { 1 } else { MAX_INDENT }))
    }

    /// The text, and where in it the locators and URLs are.
    pub fn print(&self) -> (String, Vec<Range<usize>>) {
        self.print_as(Form::Full)
    }

    pub fn print_as(&self, form: Form) -> (String, Vec<Range<usize>>) {
        let mut addresses = Vec::new();
        let mut out = self.indent() + &self.lead;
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
                    Piece::Item(item) => addresses.extend(item.write(&mut out, form)),
                }
            }
        }
        (out, addresses)
    }
}

impl Piece {
    pub fn words_and_details(&self) -> String {
        match self {
            Piece::Item(item) => format!("{}{}", item.name, item.lasting_details()),
            _ => self.words().to_owned(),
        }
    }

    /// The text or the name, not yet escaped.
    pub fn words(&self) -> &str {
        match self {
            Piece::Words(words) | Piece::Note(words) => words.trim(),
            Piece::Item(item) => &item.name,
        }
    }
}

impl Item {
    /// Whether it only holds other lines, and says nothing of them.
    pub fn is_container(&self) -> bool {
        matches!(self.role.as_str(), "main" | "nav" | "header" | "footer" | "aside" | "pane")
            && !self.details.contains(" items ")
    }

    pub fn options_as(&self, form: Form) -> &str {
        match form {
            Form::Full => &self.options,
            Form::Short => self.short_options.as_ref().unwrap_or(&self.options),
            Form::Bare => "",
        }
    }

    pub fn lasting_details(&self) -> &str {
        &self.details[..self.passing_from]
    }

    /// Adds the item to `out`, and gives the place of its locator and URL.
    pub fn write(&self, out: &mut String, form: Form) -> Option<Range<usize>> {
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
            self.loc.iter().filter(|_| self.shows_loc).for_each(|loc| out.extend([", loc=", loc]));
            self.url.iter().for_each(|url| out.extend([", url=", url]));
            out.push(']');
            from..out.len() - 1
        });
        out.push_str(&self.after);
        out.push_str(self.options_as(form));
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
    const NOTES: &str = "(a modal|(viewport|(the root|(the rest|(cut|(no |(in each row|(not compar|(gone|(came and|(changes|\
                         (redrawn|(each row|(most rows|nav:";
    let words = words.trim_start_matches(['•', '+', '-', ' ']);
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    if first == "nav:" || !first.starts_with(|c: char| c.is_ascii_lowercase()) {
        return first.starts_with(['(', 'n']) && NOTES.split('|').any(|note| words.starts_with(note));
    }
    let is_role = || role::known(first) == Some(first) || OURS.split(' ').any(|word| word == first);
    matches!(first.as_bytes(), [b'h', b'1'..=b'6']) || ((rest.is_empty() || rest.starts_with(['"', '['])) && is_role())
}
