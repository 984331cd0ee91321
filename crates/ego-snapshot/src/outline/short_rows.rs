//! The rows of a list, each on one line. The controls that they repeat are named once.

use std::collections::{HashMap, HashSet};

use super::fold::{escape, words_of};
use super::line::{Form, Item, Line, Piece};
use crate::semantics::role;
use crate::text::{clip, is_initials};

/// For each text of a row and for all of it. A row that was asked for may be three times as long.
const MAX_PART_CHARS: usize = 70;
const MAX_ROW_CHARS: usize = 130;
const MAX_TITLE_CHARS: usize = 26;

pub(super) struct ShortRows<'a> {
    rows: &'a [&'a [Line]],
    /// How many rows have a control with each name.
    counts: HashMap<String, usize>,
    /// How many rows have a text that begins in each way.
    openings: HashMap<String, usize>,
}

fn possible_titles(row: &[Line]) -> impl Iterator<Item = String> {
    let words = row.iter().flat_map(Line::pieces).map(words_of);
    words.filter(|words| words.contains(char::is_alphabetic) && !is_initials(words))
}

fn opening(title: &str) -> String {
    clip(title, MAX_TITLE_CHARS - 8)
}

fn are_initials_of(initials: &str, name: &str) -> bool {
    let first_letters = name.split_whitespace().filter_map(|word| word.chars().next());
    is_initials(initials) && first_letters.take(initials.len()).eq(initials.chars())
}

fn controls(row: &[Line]) -> impl Iterator<Item = (&Piece, &Item)> {
    row.iter().flat_map(Line::pieces).filter_map(|piece| match piece {
        Piece::Item(item) if item.has_ref => Some((piece, &**item)),
        _ => None,
    })
}

impl<'a> ShortRows<'a> {
    pub fn new(rows: &'a [&'a [Line]]) -> Self {
        let mut counts = HashMap::new();
        for name in rows.iter().flat_map(|row| controls(row).map(|(piece, _)| words_of(piece)).collect::<HashSet<_>>())
        {
            *counts.entry(name).or_default() += 1;
        }
        let mut openings = HashMap::new();
        for start in rows.iter().flat_map(|row| HashSet::<_>::from_iter(possible_titles(row).map(|t| opening(&t)))) {
            *openings.entry(start).or_default() += 1;
        }
        ShortRows { rows, counts, openings }
    }

    fn is_shared(&self, words: &str) -> bool {
        self.counts.get(words).is_some_and(|count| count * 2 > self.rows.len())
    }

    /// The controls that the short rows leave out, and the checkbox that they do not show as one.
    pub fn shared_controls(&self) -> Option<String> {
        let is_box = |item: &Item| matches!(item.role.as_str(), "checkbox" | "switch");
        let with_box = self.rows.iter().filter(|row| controls(row).any(|(_, item)| is_box(item))).count();
        let (mut names, mut listed, mut is_in_all) = (Vec::new(), HashSet::new(), true);
        for (piece, item) in self.rows.iter().flat_map(|row| controls(row)) {
            let words = words_of(piece);
            let (key, name, count) = match &words {
                _ if item.is_on_hover => {
                    (item.name.clone(), clip(&escape(&item.name), MAX_PART_CHARS), self.rows.len())
                }
                _ if is_box(item) => (item.role.clone(), item.role.clone(), with_box),
                words if words.is_empty() => continue,
                words => {
                    let role = if role::is_field(&item.role) { format!("{} ", item.role) } else { String::new() };
                    (
                        words.clone(),
                        format!("{role}{words}{}{}", item.after, item.options_as(Form::Short)),
                        self.counts[words],
                    )
                }
            };
            if count * 2 > self.rows.len() && listed.insert(key) {
                is_in_all &= count >= self.rows.len();
                names.push(name);
            }
        }
        let subject = if is_in_all { "each row has" } else { "most rows have" };
        (!names.is_empty()).then(|| format!("{}({subject}: {})", self.rows[0][0].indent(), names.join("|")))
    }

    /// The row's first words that few other rows have.
    pub fn title(&self, row: &[Line]) -> Option<String> {
        let titles = Vec::from_iter(possible_titles(row));
        let is_rare = |title: &&String| self.openings[&opening(title)] * 3 <= self.rows.len().max(3);
        titles.iter().find(is_rare).or(titles.first()).map(|title| clip(title, MAX_TITLE_CHARS))
    }

    /// The row's own words and states, and the ref of what opens it.
    pub fn row(&self, row: &[Line], is_asked_for: bool) -> String {
        let room = if is_asked_for { 3 } else { 1 };
        let own_words = |piece: &Piece| match (piece, words_of(piece)) {
            (Piece::Item(item), words) if role::is_checkable(&item.role) && self.is_shared(&words) => {
                item.lasting_details().trim().to_owned()
            }
            (_, words) if self.is_shared(&words) => String::new(),
            (_, words) => words,
        };
        let cells = row.iter().flat_map(|line| line.cells.iter().map(move |cell| (line, cell))).map(|(line, cell)| {
            let words = cell.pieces.iter().map(own_words).filter(|words| !words.is_empty());
            (line, clip(&Vec::from_iter(words).join(" "), room * MAX_PART_CHARS))
        });
        // A table's empty cells stay, so that its columns can be counted. An avatar's initials go.
        let mut cells: Vec<_> = cells.filter(|(line, words)| line.row.is_some() || !words.is_empty()).collect();
        if matches!(&cells[..], [(line, first), (_, next), ..] if line.row.is_none() && are_initials_of(first, next)) {
            cells.remove(0);
        }
        let mut cells: Vec<String> = cells.into_iter().map(|(_, words)| words).collect();
        cells.dedup_by(|a, b| a == b && row[0].row.is_none());
        let opens_row = |(piece, item): &(&Piece, &Item)| {
            let words = words_of(piece);
            item.role == "row"
                || (words.contains(char::is_alphanumeric) && !self.is_shared(&words) && !role::is_checkable(&item.role))
        };
        let is_link = |item: &Item| item.role == "link" || (item.role == "clickable" && row[0].row.is_some());
        let link = controls(row).find(|(_, item)| is_link(item)).filter(opens_row);
        let number = link.or_else(|| controls(row).next().filter(opens_row));
        let number =
            number.and_then(|(_, item)| item.number).map(|number| format!(" [ref={number}]")).unwrap_or_default();
        format!("{}- {}{number}", row[0].indent(), clip(&cells.join("|"), room * MAX_ROW_CHARS))
    }
}
