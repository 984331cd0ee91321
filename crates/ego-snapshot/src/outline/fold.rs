//! Short forms: one line that stands for several.

use std::collections::{HashMap, HashSet};

use super::budget::estimate_tokens;
use super::line::{Item, Line, Piece};
use crate::text::{clip, escape_refs};

const MAX_NAME_CHARS: usize = 40;
const MAX_LINE_CHARS: usize = 140;

pub(super) fn escape(words: &str) -> String {
    escape_refs(words).replace('|', "\\|")
}

/// What a piece says, without its role and ref.
pub(super) fn words_of(piece: &Piece) -> String {
    match piece {
        Piece::Words(words) | Piece::Note(words) => escape(words.trim()),
        Piece::Item(item) if item.is_on_hover => String::new(),
        Piece::Item(item) => {
            let is_abbreviation = item.name.contains(char::is_alphabetic) && item.after.starts_with(" hint ");
            let hint = if is_abbreviation { item.after.as_str() } else { "" };
            let lacks_arrow =
                !item.options.is_empty() && item.name.ends_with(char::is_alphanumeric) && item.role == "clickable";
            let arrow = if lacks_arrow { " (list)" } else { "" };
            format!("{}{hint}{arrow}{}", escape(&item.name), item.lasting_details()).trim().to_owned()
        }
    }
}

fn parts<'a>(lines: impl IntoIterator<Item = &'a Line>) -> impl Iterator<Item = String> {
    lines.into_iter().flat_map(Line::pieces).map(words_of).filter(|words| !words.is_empty())
}

/// The names in a run of navigation, as many as fit in `limit` tokens.
pub(super) fn navigation(lines: &[&Line], limit: usize) -> String {
    let has_controls = lines.iter().any(|line| line.has_ref());
    let is_group = |line: &Line| line.only_item().is_some_and(Item::is_container);
    let names = parts(lines.iter().copied().filter(|line| (line.has_ref() || !has_controls) && !is_group(line)));
    let names: Vec<String> = names.map(|name| clip(&name, MAX_NAME_CHARS)).collect();
    let mut spent = 0;
    let fits = |name: &&String| {
        spent += estimate_tokens(name);
        spent <= limit
    };
    let listed: Vec<&str> = names.iter().take_while(fits).map(String::as_str).collect();
    let more = (listed.len() < names.len()).then(|| format!("and {} more", names.len() - listed.len()));
    format!("nav: {}", listed.into_iter().chain(more.as_deref()).collect::<Vec<_>>().join("|"))
}

/// Rows repeat their menus and lists, whose options are printed once.
pub(super) fn repeated_options<'a>(lines: impl Iterator<Item = &'a mut Line>) {
    let mut listed = HashSet::new();
    for item in lines.flat_map(Line::items).filter(|item| !item.options.is_empty()) {
        if !listed.insert((item.name.clone(), item.options.clone())) {
            (item.options, item.short_options) = (" same options".to_owned(), None);
        }
    }
}

/// Prose links to the same place again and again. A link with no address goes where the last one of its name went.
pub(super) fn repeated_urls<'a>(lines: impl Iterator<Item = &'a mut Line>) {
    let mut latest = HashMap::new();
    for item in lines.flat_map(Line::items).filter(|item| item.url.is_some() && !item.name.is_empty()) {
        let link = (item.url.clone(), item.after.clone());
        // Two addresses that were clipped may only look the same.
        let is_whole = link.0.as_ref().is_some_and(|url| !url.ends_with('…'));
        if latest.insert(item.name.clone(), link.clone()) == Some(link) && is_whole {
            item.url = None;
            if item.after.starts_with(" hint ") {
                item.after.clear();
            }
        }
    }
}

/// The names of controls that have one role.
pub(super) fn controls(role: &str, lines: &[Line]) -> String {
    let ending = if role.ends_with(['x', 'h']) { "es" } else { "s" };
    let count_repeats = |run: &[String]| match run {
        [name, _, _, ..] => format!("{name} ({} times)", run.len()),
        _ => run.join("|"),
    };
    let names = Vec::from_iter(Vec::from_iter(parts(lines)).chunk_by(PartialEq::eq).map(count_repeats));
    format!("{}{role}{ending}: {}", lines[0].indent(), names.join("|"))
}

/// The words of a table's row, without roles and refs.
pub(super) fn row(line: &Line) -> String {
    format!("{}- {}", line.indent(), clip(&Vec::from_iter(parts([line])).join("|"), 6 * MAX_LINE_CHARS))
}

/// A run of plain text on one line: its start, and all of it.
pub(super) fn text(lines: &[Line]) -> (String, String) {
    let printed: Vec<String> = lines.iter().map(|line| line.print().0.trim().to_owned()).collect();
    let whole = lines[0].indent() + &printed.join("|");
    (clip(&whole, MAX_LINE_CHARS), whole)
}
