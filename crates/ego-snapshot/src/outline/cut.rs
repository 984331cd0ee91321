//! Cuts a snapshot to `max_tokens`: what is in front comes first, then the main content, and navigation is folded.

use super::areas::Area;
use super::budget::{self, Entry, estimate_tokens};
use super::filter::Placement;
use super::fold;

/// Room for the note that says where a snapshot was cut.
const CUT_NOTE_TOKENS: usize = 30;
const MIN_FOLDED_NAVIGATION: usize = 3;

const NOTES: usize = 0;
const DIALOG: usize = 1;
const FOLDED_NAVIGATION: usize = 2;
const MAIN: usize = 3;
const SIDE: usize = 4;
const NAVIGATION: usize = 5;
const CONTEXT: usize = 6;

/// A line on its way out.
pub(super) struct Shown {
    pub text: String,
    /// Its place in the whole snapshot, unless it is a note of ours.
    pub line: Option<usize>,
    /// Context, a removed line, or a line behind a modal. These are left out first when room is short.
    pub is_context: bool,
}

impl From<String> for Shown {
    fn from(text: String) -> Self {
        Self { text, line: None, is_context: false }
    }
}

impl Shown {
    fn rank(&self, placement: &Placement) -> usize {
        match self.line.map(|line| (placement.areas[line], &placement.lines[line])) {
            _ if self.is_context => CONTEXT,
            None => NOTES,
            Some((Area::Dialog | Area::Message, _)) => DIALOG,
            Some((Area::Main, _)) => MAIN,
            Some((Area::Navigation, line)) if !line.has_field() => NAVIGATION,
            Some(_) => SIDE,
        }
    }
}

/// The lines that fit.
pub(super) fn to_limit(lines: Vec<Shown>, limit: usize, placement: &Placement, folds_navigation: bool) -> Vec<String> {
    let total: usize = lines.iter().map(|line| estimate_tokens(&line.text)).sum();
    if total <= limit {
        return lines.into_iter().map(|line| line.text).collect();
    }
    let spare = limit.saturating_sub(CUT_NOTE_TOKENS);
    let entries = entries(&lines, placement, spare, folds_navigation);
    let mut chosen = budget::fit(&entries, spare, spare);
    chosen[0] = Some(&entries[0].text);
    let is_whole = |(text, entry): &(&Option<&str>, &Entry)| **text == Some(entry.full_text());
    let dropped =
        lines.len() - chosen.iter().zip(&entries).filter(is_whole).map(|(_, entry)| entry.lines).sum::<usize>();
    let mut kept: Vec<String> = chosen.into_iter().flatten().map(str::to_owned).collect();
    if dropped > 0 {
        kept.push(format!(
            "(cut: {dropped} more lines; narrow with find, root or interactive, or set maxTokens to {total})"
        ));
    }
    kept
}

fn entries(lines: &[Shown], placement: &Placement, spare: usize, folds_navigation: bool) -> Vec<Entry> {
    let is_navigation = |line: &Shown| line.rank(placement) == NAVIGATION;
    let navigation_lines = lines.iter().filter(|line| is_navigation(line)).count();
    let content = lines.iter().filter(|line| line.rank(placement) < NAVIGATION);
    let left_over = spare.saturating_sub(content.map(|line| estimate_tokens(&line.text)).sum());
    // Navigation that has room of its own is cut like any other lines.
    let folds = folds_navigation && left_over < spare / 2;
    let mut entries = Vec::new();
    for run in lines.chunk_by(|a, b| is_navigation(a) && is_navigation(b)) {
        if !folds || run.len() < MIN_FOLDED_NAVIGATION {
            entries.extend(run.iter().map(|line| Entry::line(line.text.clone(), line.rank(placement))));
            continue;
        }
        let places = || run.iter().filter_map(|line| line.line);
        let text = if places().all(|place| placement.seen[place]) {
            format!("nav: {} lines as before", run.len())
        } else {
            let share = left_over.max(spare / 5) * run.len() / navigation_lines;
            fold::navigation(&Vec::from_iter(places().map(|place| &placement.lines[place])), share)
        };
        let full = Vec::from_iter(run.iter().map(|line| line.text.as_str())).join("\n");
        entries.push(Entry {
            text,
            lines: run.len(),
            rank: FOLDED_NAVIGATION,
            full: Some((full, NAVIGATION)),
            title: None,
        });
    }
    entries
}
