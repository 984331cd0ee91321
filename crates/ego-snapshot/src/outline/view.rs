//! The closing view: in few tokens, what the agent has not yet seen of a page.

use super::areas::{self, Area};
use super::budget::{self, Entry};
use super::condense::{self, Condenser, MAIN, MESSAGES, VALUES};
use super::line::{Item, Line};
use super::looks::Look;
use super::refs::RefMap;
use super::selection::{Selection, is_message};
use super::{build, lists, successor};
use crate::locate::locator::Locators;
use crate::semantics::Page;
use crate::text::quote;

/// Lines that cost no more than this are printed in place of the note that they were cut.
const CUT_NOTE_TOKENS: usize = 12;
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
    /// The lines and rows that hold any of these are shown, new or not, and nothing else but messages.
    pub words: Vec<String>,
    /// The values that the agent has entered since its last view. The new lines that hold one are shown whole.
    pub entered: Vec<String>,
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
        let selection = Selection::new(self, &lines, &areas, &items, comparison.as_ref(), &refs.looks, options);
        let Selection { wanted, found, .. } = &selection;
        let is_search = !options.words.is_empty();
        let fields = lines.iter().zip(wanted).filter(|(line, wanted)| **wanted && line.has_field()).count();
        // A message after an action is most often all that the agent wanted to know.
        let messages = || (0..lines.len()).filter(|&place| is_message(&lines[place], areas[place]));
        let has_message = messages().any(|place| wanted[place]);
        let is_brief = is_search || (has_message && options.follows_action && !options.needs_overview);
        let limit = match is_brief {
            true => BRIEF_TOKENS,
            false if fields >= MIN_FORM_FIELDS => MAX_VIEW_TOKENS,
            false => VIEW_TOKENS,
        };
        let changes = comparison.as_ref().map(|found| &found.changes[..]);
        let mut entries = Condenser { lines: &lines, areas: &areas, wanted, found, changes, is_brief }.entries(&items);
        let missed = options.missed_messages.iter().map(|message| format!("(came and went: {})", quote(message)));
        entries.extend(missed.map(|line| (MESSAGES, Entry::line(line, MESSAGES))));

        let title = self.title_line();
        let has_moved = refs.last_title.replace(title.clone()).as_ref() != Some(&title);
        refs.looks.record_messages(self, messages().map(|place| &lines[place]));
        if is_search {
            // The agent sees only a few lines, so the rest stays new to it.
            let none = (!found.contains(&true)).then(|| "(no line holds those words)".to_owned());
            let title = has_moved.then_some(title);
            return Some(Vec::from_iter(title.into_iter().chain(print(entries, limit, true)).chain(none)).join("\n"));
        }
        let gone = comparison.as_ref().map_or(&[][..], |found| &found.gone);
        let dialog = areas.iter().position(|&area| area == Area::Dialog);
        let leaves_out =
            selection.skips_repeats || comparison.as_ref().is_some_and(|found| has_moved || !found.is_with_latest);
        let notes = [
            (!gone.is_empty()).then(|| format!("(gone: {})", gone.join("; "))),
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
        let header = if has_moved || comparison.is_none() { title } else { "(changes)".to_owned() };
        Some([header].into_iter().chain(print(entries, limit, is_brief)).collect::<Vec<_>>().join("\n"))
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

/// Marks each cut where it is made, or once at the end of a brief view.
fn print(mut entries: Vec<(usize, Entry)>, limit: usize, is_brief: bool) -> Vec<String> {
    entries.sort_by_key(|(section, _)| *section);
    let entries: Vec<Entry> = entries.into_iter().map(|(_, entry)| entry).collect();
    let first = entries.iter().filter(|entry| entry.rank <= condense::FOUND);
    let first: usize = first.map(|entry| budget::estimate_tokens(&entry.text)).sum();
    let chosen = budget::fit(&entries, (limit + first).min(MAX_VIEW_TOKENS), limit.min(VIEW_TOKENS));
    let chosen = Vec::from_iter(chosen.into_iter().zip(&entries));
    let count_cut = |run: &[Chosen]| {
        let lines: usize = run.iter().filter(|(text, _)| text.is_none()).map(|(_, entry)| entry.lines).sum();
        (lines > 0).then(|| format!("(cut: {lines} more lines)"))
    };
    if is_brief {
        return chosen.iter().filter_map(|(text, _)| text.map(str::to_owned)).chain(count_cut(&chosen)).collect();
    }
    let print_run = |run: &[Chosen]| {
        let texts = Vec::from_iter(run.iter().map(|(text, entry)| text.unwrap_or(&entry.text))).join("\n");
        let titles: Option<Vec<&str>> = run.iter().map(|(_, entry)| entry.title.as_deref()).collect();
        match titles {
            _ if run[0].0.is_some() || budget::estimate_tokens(&texts) <= CUT_NOTE_TOKENS => texts,
            Some(titles) if run.len() <= MAX_LISTED_TITLES => {
                format!("(cut: {} more rows: {})", run.len(), titles.join("|"))
            }
            Some(_) => format!("(cut: {} more rows)", run.len()),
            None => count_cut(run).unwrap_or_default(),
        }
    };
    chosen.chunk_by(|a, b| a.0.is_none() && b.0.is_none()).map(print_run).collect()
}

/// An entry with its text, unless it is cut.
type Chosen<'a> = (Option<&'a str>, &'a Entry);
