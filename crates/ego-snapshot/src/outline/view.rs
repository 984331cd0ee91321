//! The closing view: in few tokens, what the agent has not yet seen of a page.

use super::areas::{self, Area};
use super::budget::{self, Entry};
use super::condense::{self, Condenser, MAIN, MESSAGES, VALUES};
use super::line::{Item, Line};
use super::looks::Look;
use super::refs::RefMap;
use super::selection::Selection;
use super::{build, lists, successor};
use crate::locate::locator::Locators;
use crate::semantics::Page;
use crate::text::quote;

/// The note on a cut names the rows, if there are no more than this.
const MAX_LISTED_TITLES: usize = 18;
const VIEW_TOKENS: usize = 350;
const BRIEF_TOKENS: usize = 130;
/// A dialog and the rows that were asked for come on top of that, up to this many in all.
const MAX_VIEW_TOKENS: usize = 800;
/// A form gets all of that, since the agent can fill it in one round only if it has seen every field.
const MIN_FORM_FIELDS: usize = 5;

/// What a closing view holds besides the page.
#[derive(Clone, Debug, Default)]
pub struct ViewOptions {
    /// The few lines that an earlier `find` showed are not enough, as after a failure.
    pub needs_overview: bool,
    /// The page is about to close, so only its dialogs and messages matter.
    pub only_messages: bool,
    /// The agent has acted on the page since it last looked.
    pub follows_action: bool,
    /// The agent expects a change, and is told if there is none.
    pub reports_no_change: bool,
    /// The lines and rows that hold any of these are shown, new or not, in place of the other rows.
    pub words: Vec<String>,
    /// The texts of messages that came and went.
    pub missed_messages: Vec<String>,
}

impl Page {
    /// What is new since the agent last looked, or `None` if nothing is. Its refs work, and earlier ones stay.
    pub fn view(&self, options: &ViewOptions, refs: &mut RefMap) -> Option<String> {
        let (covered, lines): (Vec<_>, Vec<_>) =
            self.lines_for_view(refs).into_iter().partition(|line| line.is_covered);
        let node_areas = areas::of_nodes(self);
        let areas: Vec<Area> = lines.iter().map(|line| node_areas[line.node]).collect();
        let items = lists::items(self, &lines);
        let comparison = refs.looks.compare(&lines, |place| areas[place] != Area::Navigation, options.needs_overview);
        let selection = Selection::new(&lines, &areas, &items, comparison.as_ref(), &refs.looks, &options.words);
        let Selection { wanted, found, .. } = &selection;
        let is_search = !options.words.is_empty();
        let fields = lines.iter().zip(wanted).filter(|(line, wanted)| **wanted && line.has_field()).count();
        // A message after an action is most often all that the agent wanted to know.
        let has_message =
            (0..lines.len()).any(|place| wanted[place] && areas[place] == Area::Message && !lines[place].has_ref());
        let is_brief = is_search || (has_message && options.follows_action && !options.needs_overview);
        let limit = match is_brief {
            true => BRIEF_TOKENS,
            false if fields >= MIN_FORM_FIELDS => MAX_VIEW_TOKENS,
            false => VIEW_TOKENS,
        };
        let changes = comparison.as_ref().map(|found| &found.changes[..]);
        let mut entries = Condenser { lines: &lines, areas: &areas, wanted, found, changes, is_search }.entries(&items);
        let missed = options.missed_messages.iter().map(|message| format!("(came and went: {})", quote(message)));
        entries.extend(missed.map(|line| (MESSAGES, Entry::line(line, MESSAGES))));

        let title = self.title_line();
        let has_moved = refs.last_title.replace(title.clone()).as_ref() != Some(&title);
        let gone = comparison.as_ref().map_or(&[][..], |found| &found.gone);
        let dialog = areas.iter().position(|&area| area == Area::Dialog);
        let leaves_out =
            selection.skips_repeats || comparison.as_ref().is_some_and(|found| has_moved || !found.is_with_latest);
        let notes = [
            (!gone.is_empty()).then(|| format!("(gone: {})", gone.join("; "))),
            (is_search && !found.contains(&true)).then(|| "(no line holds those words)".to_owned()),
            dialog
                .filter(|&place| !wanted[place] && !entries.is_empty())
                .map(|_| "(a modal or dialog is still open)".to_owned()),
            leaves_out.then(|| "(the rest is unchanged)".to_owned()),
        ];
        entries.extend(notes.into_iter().flatten().map(|note| (MAIN, Entry::line(note, VALUES))));
        let mut look = Look::of(&lines, comparison.as_ref().map_or(!is_brief, |found| found.is_with_overview));
        look.forget_labels(&lines, |place| areas[place] == Area::Message);
        if !covered.is_empty() {
            refs.looks.record_covered(covered);
        }
        refs.looks.record(look);

        entries.retain(|(section, _)| *section <= MESSAGES || !options.only_messages);
        if entries.is_empty() && (!has_moved || options.only_messages) {
            return (options.reports_no_change && !options.only_messages).then(|| "(no change)".to_owned());
        }
        entries.sort_by_key(|(section, _)| *section);
        let entries: Vec<Entry> = entries.into_iter().map(|(_, entry)| entry).collect();
        let header = if has_moved { title } else { "(changes)".to_owned() };
        Some([header].into_iter().chain(print(&entries, limit)).collect::<Vec<_>>().join("\n"))
    }

    /// The lines, without the indentation that their containers give them.
    fn lines_for_view(&self, refs: &mut RefMap) -> Vec<Line> {
        let mut lines = build::lines(self, 0, false);
        let mut locators = Locators::new(self);
        successor::follow_all(self, &mut lines, &mut locators, refs, successor::Proof::WholePage);
        refs.extend();
        for item in lines.iter_mut().flat_map(Line::items).filter(|item| item.has_ref) {
            self.give_ref(item, &mut locators, refs);
            item.shows_loc = false;
        }
        let mut are_containers: Vec<bool> = Vec::new();
        for line in &mut lines {
            are_containers.truncate(line.depth);
            line.depth = are_containers.iter().filter(|&&is_container| !is_container).count();
            are_containers.push(line.only_item().is_some_and(Item::is_container));
        }
        lines
    }
}

/// Marks each cut where it is made.
fn print(entries: &[Entry], limit: usize) -> Vec<String> {
    let first = entries.iter().filter(|entry| entry.rank <= condense::FOUND);
    let first: usize = first.map(|entry| budget::estimate_tokens(&entry.text)).sum();
    let limit = (limit + first).min(MAX_VIEW_TOKENS);
    let chosen = budget::fit(entries, limit).into_iter().zip(entries);
    let (unasked, chosen): (Vec<_>, Vec<_>) = chosen.partition(|(_, entry)| entry.text.is_empty());
    let unasked = (!unasked.is_empty()).then(|| format!("(cut: {} rows without those words)", unasked.len()));
    let print_run = |run: &[(Option<&str>, &Entry)]| match run[0].0 {
        Some(text) => text.to_owned(),
        None if run.iter().all(|(_, entry)| entry.title.is_some()) => {
            let titles =
                run.iter().filter(|_| run.len() <= MAX_LISTED_TITLES).filter_map(|(_, entry)| entry.title.as_deref());
            let titles = Vec::from_iter(titles).join("|");
            format!("(cut: {} more rows{}{titles})", run.len(), if titles.is_empty() { "" } else { ": " })
        }
        None => format!("(cut: {} more lines)", run.iter().map(|(_, entry)| entry.lines).sum::<usize>()),
    };
    chosen.chunk_by(|a, b| a.0.is_none() && b.0.is_none()).map(print_run).chain(unasked).collect()
}
