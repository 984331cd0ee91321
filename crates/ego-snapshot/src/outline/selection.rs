//! Chooses the lines of a closing view: those that the agent has not seen, and those that it asks for.

use std::slice;

use super::areas::Area;
use super::line::{Item, Line};
use super::lists::ListItem;
use super::looks::{Change, Comparison, Looks};
use super::view::ViewOptions;
use crate::semantics::Page;
use crate::text::fold;

/// Fewer unchanged lines than this between two changes are printed too, since they may match by chance.
const MIN_UNCHANGED_RUN: usize = 2;
const MAX_ICON_BYTES: usize = 3;
/// An entered value that is shorter, or stands in more lines, is there by chance.
const MIN_ENTERED_CHARS: usize = 4;
const MAX_LINES_WITH_VALUE: usize = 3;

/// Each list has an element for each line.
pub(super) struct Selection {
    pub wanted: Vec<bool>,
    /// The line holds words that were asked for, or that the agent has just entered, or its row does.
    pub found: Vec<bool>,
    /// A page that is new repeats some lines of an earlier one, and those are left out.
    pub skips_repeats: bool,
}

/// Whether the line is the text of an alert or a toast, and not an item of an open menu.
pub(super) fn is_message(line: &Line, area: Area) -> bool {
    area == Area::Message && !line.has_ref()
}

impl Selection {
    pub fn new(
        page: &Page,
        lines: &[Line],
        areas: &[Area],
        items: &[ListItem],
        comparison: Option<&Comparison>,
        looks: &Looks,
        options: &ViewOptions,
    ) -> Selection {
        let mut found = found_lines(lines, items, &options.words);
        let mut wanted = match comparison {
            Some(comparison) => changed_lines(lines, areas, items, comparison),
            None => unrepeated_lines(lines, items, looks),
        };
        let skips_repeats =
            comparison.is_none() && (0..lines.len()).any(|place| !wanted[place] && areas[place] != Area::Navigation);
        let seen = looks.seen();
        let first_of_dialog = areas.iter().position(|&area| area == Area::Dialog).unwrap_or_default();
        for (place, line) in lines.iter().enumerate() {
            let is_known_navigation = areas[place] == Area::Navigation && seen.contains(&line.identity());
            let is_container = line.only_item().is_some_and(Item::is_container);
            let closes_toast = areas[place] == Area::Message && ["×", "✕", "✖"].contains(&line.first_words());
            let is_told = is_message(line, areas[place]) && looks.has_told(page, line);
            // An open dialog is in the way of whatever comes next, so a search shows how to end it.
            let is_button = line.only_item().is_some_and(|item| item.role == "button");
            let frames_dialog =
                areas[place] == Area::Dialog && (place == first_of_dialog || line.is_heading || is_button);
            let is_asked_for = options.words.is_empty() || is_message(line, areas[place]) || frames_dialog;
            let is_noise = is_known_navigation || is_container || closes_toast || is_told;
            wanted[place] = found[place] || (wanted[place] && is_asked_for && !is_noise);
        }
        if options.words.is_empty() {
            let is_rare = |value: &&String| holding(lines, slice::from_ref(value)).count() <= MAX_LINES_WITH_VALUE;
            let values = options.entered.iter().filter(|value| value.chars().count() >= MIN_ENTERED_CHARS);
            found = found_lines(lines, items, &Vec::from_iter(values.filter(is_rare).cloned()));
            (0..lines.len()).for_each(|place| found[place] &= wanted[place] && !lines[place].has_field());
        }
        Selection { wanted, found, skips_repeats: skips_repeats && options.words.is_empty() }
    }
}

/// The lines that changed, with what tells where they are: the first line of their row, or their dialog.
fn changed_lines(lines: &[Line], areas: &[Area], items: &[ListItem], comparison: &Comparison) -> Vec<bool> {
    let changed: Vec<usize> = (0..lines.len()).filter(|&place| comparison.changes[place] != Change::None).collect();
    let mut wanted = vec![false; lines.len()];
    for run in changed.chunk_by(|&a, &b| b - a <= MIN_UNCHANGED_RUN) {
        wanted[run[0]..=run[run.len() - 1]].fill(true);
    }
    let first_of_dialog = areas.iter().position(|&area| area == Area::Dialog);
    if let Some(first) = first_of_dialog.filter(|_| changed.iter().any(|&place| areas[place] == Area::Dialog)) {
        wanted[first] = true;
    }
    let headings: Vec<usize> = (0..lines.len()).filter(|&place| lines[place].is_heading).collect();
    for item in items {
        if wanted[item.lines.clone()].contains(&true) {
            let title = item.lines.clone().find(|&place| lines[place].first_words().len() > MAX_ICON_BYTES);
            wanted[item.lines.start..=title.unwrap_or(item.lines.start)].fill(true);
            // A page with several lists says under which heading the row is.
            let above = headings.partition_point(|&heading| heading < item.lines.start);
            if above > 1 {
                wanted[headings[above - 1]] = true;
            }
        }
    }
    wanted
}

/// All but the toolbars and the like that the agent has seen on another page. Headings and rows always stay.
fn unrepeated_lines(lines: &[Line], items: &[ListItem], looks: &Looks) -> Vec<bool> {
    let mut wanted = vec![true; lines.len()];
    for place in looks.repeated_lines(lines) {
        wanted[place] = lines[place].is_heading || lines[place].row.is_some() || !lines[place].has_ref();
    }
    for item in items.iter().filter(|item| item.lines.len() > 1 || lines[item.lines.start].is_long()) {
        wanted[item.lines.clone()].fill(true);
    }
    wanted
}

/// The places of the lines that hold any of the words.
fn holding(lines: &[Line], words: &[String]) -> impl Iterator<Item = usize> {
    let words: Vec<String> = words.iter().map(|words| fold(words)).collect();
    (0..if words.is_empty() { 0 } else { lines.len() }).filter(move |&place| {
        let said = lines[place].pieces().map(|piece| fold(&piece.words_and_details())).collect::<Vec<_>>().join(" ");
        words.iter().any(|words| said.contains(words))
    })
}

/// Those lines, with the rest of their rows. A label comes with its control.
fn found_lines(lines: &[Line], items: &[ListItem], words: &[String]) -> Vec<bool> {
    let mut found = vec![false; lines.len()];
    for place in holding(lines, words) {
        let is_control =
            |next: &Line| next.only_item().is_some_and(|item| !item.options.is_empty()) || next.has_field();
        let is_label =
            lines[place].is_words() && !lines[place].is_long() && lines.get(place + 1).is_some_and(is_control);
        found[place..=place + usize::from(is_label)].fill(true);
    }
    for item in items {
        let is_found = found[item.lines.clone()].contains(&true);
        found[item.lines.clone()].fill(is_found);
    }
    found
}
