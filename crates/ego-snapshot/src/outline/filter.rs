//! Prints less than the whole snapshot: `interactive`, `find` and `diff`.

use std::collections::HashSet;
use std::ops::Range;

use super::areas::{self, Area};
use super::cut::{self, Shown};
use super::line::{Line, Piece};
use super::{Options, changes, lists};
use crate::model::dom::NodeRef;
use crate::semantics::Page;
use crate::text::{clip, collapse, quote};

/// `find` shows the whole of a dialog that has at most so many lines.
const MAX_DIALOG_LINES: usize = 30;
/// It shows whole rows while there are at most so many matches.
const MAX_MATCHES_WITH_ROWS: usize = 12;
pub(super) const MAX_CONTEXT_CHARS: usize = 200;
const MAX_MESSAGES: usize = 2;
const MAX_MESSAGE_CHARS: usize = 100;

/// A whole snapshot as text.
#[derive(Debug)]
pub(crate) struct Printed {
    header: Vec<String>,
    lines: Vec<PrintedLine>,
    pub scope: Scope,
}

/// What a snapshot covers. Only snapshots of the same scope can be compared.
#[derive(Debug, PartialEq)]
pub(crate) struct Scope {
    pub document: NodeRef,
    pub root: Option<NodeRef>,
    viewport_only: bool,
}

#[derive(Debug)]
pub(super) struct PrintedLine {
    pub text: String,
    /// Where its locators and URLs are.
    addresses: Vec<Range<usize>>,
    /// The group that the line is in.
    parent: Option<usize>,
    /// The header of its table, or else the heading that it comes under.
    heading: Option<usize>,
    is_interactive: bool,
    is_row: bool,
    is_covered: bool,
    /// An alert or a status, with its words.
    is_message: bool,
}

/// Where the lines are in the page. It is worked out only for `find` and `max_tokens`.
#[derive(Default)]
pub(super) struct Placement<'a> {
    pub lines: &'a [Line],
    pub areas: Vec<Area>,
    /// The rows, cards and small dialogs.
    blocks: Vec<Range<usize>>,
    /// Whether the agent has seen each line.
    pub seen: Vec<bool>,
}

impl<'a> Placement<'a> {
    pub fn of(page: &Page, lines: &'a [Line], options: &Options, seen: &HashSet<u64>) -> Self {
        if options.find.is_none() && options.max_tokens.is_none() {
            return Placement::default();
        }
        let node_areas = areas::of_nodes(page);
        let areas: Vec<Area> = lines.iter().map(|line| node_areas[line.node]).collect();
        let (mut blocks, mut start) = (Vec::new(), 0);
        if options.find.is_some() {
            blocks.extend(lists::items(page, lines).into_iter().map(|item| item.lines));
            for run in areas.chunk_by(|a, b| a == b) {
                blocks.extend(
                    (run[0] == Area::Dialog && run.len() <= MAX_DIALOG_LINES).then_some(start..start + run.len()),
                );
                start += run.len();
            }
        }
        let seen = lines.iter().map(|line| !seen.is_empty() && seen.contains(&line.identity())).collect();
        Placement { lines, areas, blocks, seen }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Relevance {
    Wanted,
    Context,
}

fn is_message(piece: &Piece) -> bool {
    matches!(piece, Piece::Item(item) if matches!(item.role.as_str(), "alert" | "status") && !item.name.is_empty())
}

impl PrintedLine {
    pub fn without_addresses(&self) -> String {
        self.without(|_| true)
    }

    pub fn without_locators(&self) -> String {
        self.without(|address| address.starts_with(", loc="))
    }

    fn without(&self, is_dropped: impl Fn(&str) -> bool) -> String {
        let mut text = self.text.clone();
        let dropped = self.addresses.iter().rev().filter(|&address| is_dropped(&self.text[address.clone()]));
        dropped.for_each(|address| text.replace_range(address.clone(), ""));
        text
    }

    fn shown_as(&self, index: usize, relevance: Relevance) -> Shown {
        let text = match relevance {
            Relevance::Wanted => self.text.clone(),
            Relevance::Context if self.is_interactive || self.is_row => self.without_addresses(),
            Relevance::Context => clip(&self.text, MAX_CONTEXT_CHARS),
        };
        Shown { text, line: Some(index), is_context: self.is_covered || relevance == Relevance::Context }
    }
}

impl Printed {
    pub(super) fn new(header: Vec<String>, lines: &[Line], options: &Options, document: NodeRef) -> Printed {
        let mut printed: Vec<PrintedLine> = Vec::with_capacity(lines.len());
        let mut groups: Vec<usize> = Vec::new();
        let (mut heading, mut first_row) = (None, None);
        for (index, line) in lines.iter().enumerate() {
            groups.truncate(line.depth);
            let is_note = line.pieces().any(|piece| matches!(piece, Piece::Note(_)));
            let is_alert = line.pieces().any(|piece| matches!(piece, Piece::Item(item) if item.role == "alert"));
            let is_row = line.row.is_some();
            first_row = if is_row || is_note { first_row.or(Some(index)) } else { None };
            heading = if line.is_heading && !line.lead.is_empty() { Some(index) } else { heading };
            let (text, addresses) = line.print();
            printed.push(PrintedLine {
                text,
                addresses,
                parent: groups.last().copied(),
                heading: first_row.or(heading),
                is_interactive: line.has_ref() || line.is_heading || is_note || is_alert,
                is_row,
                is_covered: line.is_covered,
                is_message: line.pieces().any(is_message),
            });
            groups.push(index);
        }
        let scope = Scope { document, root: options.root.clone(), viewport_only: options.viewport_only };
        Printed { header, lines: printed, scope }
    }

    /// The text, and whether a `find` matched nothing.
    pub(super) fn filter(&self, options: &Options, last: Option<&Printed>, placement: &Placement) -> (String, bool) {
        let mut out: Vec<Shown> = self.header.iter().cloned().map(Shown::from).collect();
        let comparable = last.filter(|_| options.diff);
        if options.diff && comparable.is_none() {
            out.push("(not compared: there is no earlier snapshot of this document and scope)".to_owned().into());
        }
        let lines = self.select(options, if options.diff { &[] } else { &placement.blocks });
        let found_nothing = options.find.is_some() && lines.is_empty();
        match (comparable, &options.find) {
            (Some(last), _) => {
                let [old, new] = [(last, last.select(options, &[])), (self, lines)].map(|(printed, lines)| {
                    Vec::from_iter(lines.iter().map(|&(index, _)| (index, &printed.lines[index])))
                });
                out.extend(changes::between(&old, &new));
            }
            (None, Some(any)) if lines.is_empty() => {
                let words: Vec<_> = any.lines().map(quote).collect();
                out.push(format!("(no line holds {})", words.join(" or ")).into());
                out.extend(self.messages().map(Shown::from));
            }
            (None, _) => {
                out.extend(lines.into_iter().map(|(index, relevance)| self.lines[index].shown_as(index, relevance)))
            }
        }
        let texts = match options.max_tokens {
            Some(limit) => {
                let is_whole = options.find.is_none() && options.root.is_none() && comparable.is_none();
                cut::to_limit(out, limit, placement, is_whole)
            }
            None => out.into_iter().map(|line| line.text).collect(),
        };
        (texts.join("\n"), found_nothing)
    }

    /// How an action turned out, as a rule: worth a few words even where they were not asked for.
    fn messages(&self) -> impl Iterator<Item = String> {
        let messages = self.lines.iter().filter(|line| line.is_message).take(MAX_MESSAGES);
        messages.map(|line| clip(before_ref(&line.text).trim_start(), MAX_MESSAGE_CHARS))
    }

    fn select(&self, options: &Options, blocks: &[Range<usize>]) -> Vec<(usize, Relevance)> {
        let is_eligible = |index: &usize| !options.interactive || self.lines[*index].is_interactive;
        let mut relevances = vec![None; self.lines.len()];
        let context = if options.find.is_some() { Relevance::Context } else { Relevance::Wanted };
        match &options.find {
            None => {
                (0..relevances.len()).filter(is_eligible).for_each(|index| relevances[index] = Some(Relevance::Wanted))
            }
            Some(any) => {
                let found = self.find(any, is_eligible);
                let blocks = if found.len() <= MAX_MATCHES_WITH_ROWS { blocks } else { &[] };
                let around = |&index: &usize| {
                    let holders = blocks.iter().filter(|block| block.len() > 1 && block.contains(&index));
                    match holders.max_by_key(|block| block.len()) {
                        Some(block) => block.clone().collect::<Vec<_>>(),
                        None => self.neighbours(index).collect(),
                    }
                };
                found
                    .iter()
                    .flat_map(around)
                    .filter(is_eligible)
                    .for_each(|index| relevances[index] = Some(Relevance::Context));
                found.into_iter().filter(is_eligible).for_each(|index| relevances[index] = Some(Relevance::Wanted));
            }
        }
        for (index, line) in self.lines.iter().enumerate().rev() {
            if let Some(relevance) = relevances[index] {
                let heading =
                    line.heading.filter(|_| line.is_row || (options.find.is_some() && relevance == Relevance::Wanted));
                line.parent.into_iter().chain(heading).for_each(|above| _ = relevances[above].get_or_insert(context));
            }
        }
        relevances.into_iter().enumerate().filter_map(|(index, relevance)| Some((index, relevance?))).collect()
    }

    /// Locators and URLs repeat the page's words far from where they show, so they count only where nothing else does.
    fn find(&self, any: &str, is_eligible: impl Fn(&usize) -> bool) -> Vec<usize> {
        let texts: Vec<String> = self.lines.iter().map(|line| line.text.to_lowercase()).collect();
        let find = |words: &str| {
            let words = collapse(words).to_lowercase();
            let anywhere = (0..texts.len()).filter(|&index| texts[index].contains(&words));
            let (said, addressed): (Vec<_>, Vec<_>) =
                anywhere.partition(|&index| self.lines[index].without_addresses().to_lowercase().contains(&words));
            if said.iter().any(&is_eligible) { said } else { [said, addressed].concat() }
        };
        any.lines().flat_map(find).collect()
    }

    /// The words before a line in its group, or the link that its sentence goes on from,
    /// and the line after it in that group. A row has no neighbours.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let line = &self.lines[index];
        let goes_on = !line.is_interactive && !line.text.trim_start().starts_with(char::is_uppercase);
        let before = index.checked_sub(1).filter(|&before| goes_on || !self.lines[before].is_interactive);
        let is_near = move |&other: &usize| {
            let is_beside = |other: &PrintedLine| other.parent == line.parent || other.parent == Some(index);
            !line.is_row && self.lines.get(other).is_some_and(is_beside)
        };
        before.into_iter().chain([index + 1]).filter(is_near)
    }
}

pub(super) fn before_ref(line: &str) -> &str {
    line.split_once(" [ref=").map_or(line, |(before, _)| before)
}
