//! Ranks the lines of a closing view, and gives short forms to what a page repeats.

use std::collections::HashMap;

use super::areas::Area;
use super::budget::{Entry, estimate_tokens};
use super::fold;
use super::line::{Form, Line};
use super::lists::ListItem;
use super::looks::Change;
use super::short_rows::ShortRows;
use crate::model::dom::Id;

/// A view that costs no more than this is printed as a snapshot would be.
const SMALL_VIEW_TOKENS: usize = 150;
/// Shorter runs and lists are printed as they are.
const MIN_FOLDED_NAVIGATION: usize = 4;
const MIN_FOLDED_CONTROLS: usize = 3;
const MIN_FOLDED_ITEMS: usize = 3;
/// So many items of each list are as important as the controls around it.
const LEADING_ITEMS: usize = 2;
/// A few boxes with headings or fields are the sections of a page or a form, and not rows.
const MIN_COMPLEX_ITEMS: usize = 6;
const MAX_ROW_BYTES: usize = 800;
const NAVIGATION_TOKENS: usize = 150;

/// The ranks of the budget. The later items of lists follow [`LIST_ITEMS`], by their place in the list.
/// Headings and buttons are short, and may come after a long form. They rank just before the dialog or main content
/// that they are in.
const DIALOG: usize = 1;
pub(super) const MESSAGES: usize = 2;
pub(super) const VALUES: usize = 3;
pub(super) const FOUND: usize = 4;
const NAVIGATION: usize = 5;
pub(super) const MAIN: usize = 7;
const SIDE: usize = 8;
const LIST_ITEMS: usize = 9;
const ALL_TEXT: usize = usize::MAX;

/// Each slice has an element for each line.
pub(super) struct Condenser<'a> {
    pub lines: &'a [Line],
    pub areas: &'a [Area],
    pub wanted: &'a [bool],
    pub found: &'a [bool],
    /// `None` for a page that is new.
    pub changes: Option<&'a [Change]>,
    /// There is little room, and navigation gets it last.
    pub is_brief: bool,
}

impl Condenser<'_> {
    /// The entries in reading order, each with the section that it is printed in.
    pub fn entries(&self, items: &[ListItem]) -> Vec<(usize, Entry)> {
        let places = || (0..self.lines.len()).filter(|&place| self.wanted[place]);
        let section = |rank: usize| if rank <= VALUES { rank } else { MAIN };
        let mut cost = 0;
        let is_small = places().all(|place| {
            cost += estimate_tokens(&self.lines[place].print().0);
            cost <= SMALL_VIEW_TOKENS
        });
        if is_small && !self.found.contains(&true) {
            let entry = |place: usize| Entry::line(self.lines[place].print().0, self.rank(place));
            return places().map(|place| (section(self.rank(place)), entry(place))).collect();
        }
        let mut entries = Vec::new();
        let navigation: Vec<&Line> =
            places().filter(|&place| self.is_navigation(place)).map(|place| &self.lines[place]).collect();
        let folds_navigation = navigation.len() >= MIN_FOLDED_NAVIGATION;
        if folds_navigation {
            let text = fold::navigation(&navigation, NAVIGATION_TOKENS);
            let rank = if self.is_brief { LIST_ITEMS + LEADING_ITEMS } else { NAVIGATION };
            entries.push((MAIN, Entry { text, lines: navigation.len(), rank, ..Entry::default() }));
        }
        let (mut short_items, mut place) = (self.short_items(items), 0);
        while place < self.lines.len() {
            if !self.wanted[place] || (folds_navigation && self.is_navigation(place)) {
                place += 1;
                continue;
            }
            let entry = short_items.remove(&place).unwrap_or_else(|| self.entry_at(place, &short_items));
            let rank = self.rank(place);
            place += entry.lines;
            entries.push((section(rank), entry));
        }
        entries
    }

    fn rank(&self, place: usize) -> usize {
        let is_new_value = self.changes.is_some_and(|changes| changes[place] == Change::Value);
        match self.areas[place] {
            Area::Dialog => DIALOG,
            Area::Message => MESSAGES,
            Area::Navigation => NAVIGATION,
            // A line in a row or group needs the lines above it, and so stays among them.
            _ if is_new_value && self.lines[place].depth == 0 && self.lines[place].has_field() => VALUES,
            _ if self.found[place] => FOUND,
            Area::Main => MAIN,
            Area::Side => SIDE,
        }
    }

    fn is_navigation(&self, place: usize) -> bool {
        self.areas[place] == Area::Navigation && !self.lines[place].has_field()
    }

    /// Text that is followed by a control may be its label, and keeps a line of its own.
    fn is_plain_text(&self, place: usize) -> bool {
        let line = &self.lines[place];
        let is_label = self.lines.get(place + 1).is_some_and(Line::has_ref) && !line.is_long();
        line.is_words() && !line.is_heading && !is_label && !self.found[place]
    }

    /// The role of a control that needs nothing but its words to be named and understood.
    fn plain_control_role(&self, place: usize) -> Option<&str> {
        let (line, item) = (&self.lines[place], self.lines[place].only_item()?);
        let holds_lines = self.lines.get(place + 1).is_some_and(|next| next.depth > line.depth);
        let is_plain =
            item.has_ref && item.options.is_empty() && !item.is_on_hover && !holds_lines && !line.has_field();
        let has_words = item.name.contains(char::is_alphanumeric) && !line.is_long() && item.after.is_empty();
        // The buttons of a dialog keep their refs.
        let may_fold = self.rank(place) > FOUND || (item.role != "button" && !self.found[place]);
        (is_plain && has_words && !line.is_heading && may_fold).then_some(item.role.as_str())
    }

    /// The line at `place`, or the run of text or of plain controls that begins there.
    fn entry_at(&self, place: usize, short_items: &HashMap<usize, Entry>) -> Entry {
        let (line, rank) = (&self.lines[place], self.rank(place));
        let run_of = |belongs: &dyn Fn(usize) -> bool| {
            let is_alike = |&next: &usize| {
                self.wanted[next]
                    && self.rank(next) == rank
                    && self.lines[next].depth == line.depth
                    && !short_items.contains_key(&next)
            };
            &self.lines[place
                ..place + (place..self.lines.len()).take_while(is_alike).take_while(|&next| belongs(next)).count()]
        };
        let text = run_of(&|next| self.is_plain_text(next));
        if !text.is_empty() {
            let (short, full) = fold::text(text);
            let full = (full != short).then_some((full, if rank == MESSAGES { VALUES } else { ALL_TEXT }));
            return Entry { text: short, lines: text.len(), rank, full, ..Entry::default() };
        }
        let is_button = line.only_item().is_some_and(|item| item.role == "button" && item.options.is_empty());
        let is_table_header = line.row.is_some() && (place == 0 || self.lines[place - 1].row.is_none());
        let is_outline = is_button
            || line.is_heading
            || is_table_header
            || self.lines.get(place + 1).is_some_and(|next| next.depth > line.depth);
        let early_rank = rank - usize::from(is_outline && matches!(rank, DIALOG | MAIN));
        if let Some(role) = self.plain_control_role(place) {
            let controls = run_of(&|next| self.plain_control_role(next) == Some(role));
            if controls.len() >= MIN_FOLDED_CONTROLS {
                return Entry {
                    text: fold::controls(role, controls),
                    lines: controls.len(),
                    rank: early_rank,
                    ..Entry::default()
                };
            }
        }
        let form = match line.row {
            Some(_) => Form::Bare,
            None if self.found[place] => Form::Full,
            None => Form::Short,
        };
        let text = line.print_as(form).0;
        // A table's row with an open list in it would otherwise be too long to show at all.
        let text = if line.row.is_some() && text.len() > MAX_ROW_BYTES { fold::row(line) } else { text };
        Entry::line(text, early_rank)
    }

    /// The short forms of the items of lists, by their first line.
    fn short_items(&self, items: &[ListItem]) -> HashMap<usize, Entry> {
        let is_row = |item: &&ListItem| {
            let lines = &self.lines[item.lines.clone()];
            let is_one_control = lines.len() == 1 && lines[0].only_item().is_some() && !lines[0].is_long();
            let is_part_of_form = lines.iter().any(|line| line.has_field() && line.row.is_none());
            self.areas[item.lines.start] != Area::Navigation && !is_one_control && !is_part_of_form
        };
        let mut lists: HashMap<Id, Vec<&ListItem>> = HashMap::new();
        items.iter().filter(is_row).for_each(|item| lists.entry(item.list).or_default().push(item));
        let mut entries = HashMap::new();
        for list in lists.values().filter(|list| list.len() >= MIN_FOLDED_ITEMS) {
            let rows = Vec::from_iter(list.iter().map(|item| &self.lines[item.lines.clone()]));
            let needs_own_line = |line: &Line| line.is_heading || line.has_field();
            if rows.len() < MIN_COMPLEX_ITEMS && rows.iter().any(|row| row.iter().any(needs_own_line)) {
                continue;
            }
            let short_rows = ShortRows::new(&rows);
            let mut shared = short_rows.shared_controls();
            let is_wanted = |item: &&&ListItem| self.wanted[item.lines.start];
            for (index, item) in list.iter().filter(is_wanted).enumerate() {
                let (place, lines) = (item.lines.start, item.lines.len());
                let shared = shared.take();
                let print = |is_long| {
                    let row = short_rows.row(&self.lines[item.lines.clone()], is_long);
                    Vec::from_iter(shared.clone().into_iter().chain([row])).join("\n")
                };
                let (text, full) = (print(self.found[place]), Some((print(true), ALL_TEXT)));
                let rank = if index < LEADING_ITEMS || self.found[place] || self.areas[place] == Area::Dialog {
                    self.rank(place)
                } else {
                    LIST_ITEMS + index
                };
                entries.insert(
                    place,
                    Entry { text, lines, rank, full, title: short_rows.title(&self.lines[item.lines.clone()]) },
                );
            }
        }
        entries
    }
}
