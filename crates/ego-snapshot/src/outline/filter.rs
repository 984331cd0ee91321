//! Prints less than the whole snapshot: `interactive`, `find` and `diff`.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::Options;
use super::budget::{self, Shown};
use super::line::{Line, Piece};
use crate::model::dom::NodeRef;
use crate::text::{clip, collapse, quote};

/// After this long a diff settles for more lines than the fewest possible.
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);
const MAX_CONTEXT_CHARS: usize = 200;
const MAX_MESSAGES: usize = 2;
const MAX_MESSAGE_CHARS: usize = 100;
/// The agent has already read removed lines. After this many in a row, only their number is shown.
const MAX_REMOVED_LINES: usize = 12;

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
struct PrintedLine {
    text: String,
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

#[derive(Clone, Copy, PartialEq)]
enum Relevance {
    Wanted,
    Context,
}

fn is_message(piece: &Piece) -> bool {
    matches!(piece, Piece::Item(item) if matches!(item.role.as_str(), "alert" | "status") && !item.name.is_empty())
}

impl PrintedLine {
    fn without_addresses(&self) -> String {
        let mut text = self.text.clone();
        self.addresses.iter().rev().for_each(|address| text.replace_range(address.clone(), ""));
        text
    }

    fn shown_as(&self, relevance: Relevance) -> Shown {
        let text = match relevance {
            Relevance::Wanted => return Shown { text: self.text.clone(), is_context: self.is_covered },
            Relevance::Context if self.is_interactive || self.is_row => self.without_addresses(),
            Relevance::Context => clip(&self.text, MAX_CONTEXT_CHARS),
        };
        Shown { text, is_context: true }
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

    pub(super) fn filter(&self, options: &Options, last: Option<&Printed>) -> String {
        let mut out: Vec<Shown> = self.header.iter().cloned().map(Shown::from).collect();
        let comparable = last.filter(|_| options.diff);
        if options.diff && comparable.is_none() {
            out.push("(not compared: there is no earlier snapshot of this document and scope)".to_owned().into());
        }
        let lines = self.select(options);
        match (comparable, &options.find) {
            (Some(last), _) => {
                let changes = changes(&last.select(options), &lines);
                out.extend(changes.is_empty().then(|| "(no change)".to_owned().into()).into_iter().chain(changes));
            }
            (None, Some(any)) if lines.is_empty() => {
                let words: Vec<_> = any.lines().map(quote).collect();
                out.push(format!("(no line holds {})", words.join(" or ")).into());
                out.extend(self.messages().map(Shown::from));
            }
            (None, _) => out.extend(lines.into_iter().map(|(line, relevance)| line.shown_as(relevance))),
        }
        if let Some(limit) = options.max_tokens {
            budget::fit(&mut out, limit, self.messages());
        }
        out.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
    }

    /// How an action turned out, as a rule: worth a few words even where they were not asked for.
    fn messages(&self) -> impl Iterator<Item = String> {
        let messages = self.lines.iter().filter(|line| line.is_message).take(MAX_MESSAGES);
        messages.map(|line| clip(before_ref(&line.text).trim_start(), MAX_MESSAGE_CHARS))
    }

    fn select(&self, options: &Options) -> Vec<(&PrintedLine, Relevance)> {
        let is_eligible = |index: &usize| !options.interactive || self.lines[*index].is_interactive;
        let mut relevances = vec![None; self.lines.len()];
        let context = if options.find.is_some() { Relevance::Context } else { Relevance::Wanted };
        match &options.find {
            None => {
                (0..relevances.len()).filter(is_eligible).for_each(|index| relevances[index] = Some(Relevance::Wanted))
            }
            Some(any) => {
                let found = self.find(any, is_eligible);
                let neighbours = found.iter().flat_map(|&index| self.neighbours(index));
                neighbours.filter(is_eligible).for_each(|index| relevances[index] = Some(Relevance::Context));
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
        self.lines.iter().zip(relevances).filter_map(|(line, relevance)| Some((line, relevance?))).collect()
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

/// Removed (`-`) and added (`+`) lines, each run after the unchanged line before it.
fn changes(old: &[(&PrintedLine, Relevance)], new: &[(&PrintedLine, Relevance)]) -> Vec<Shown> {
    let [old_texts, new_texts] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(|(line, _)| &line.text)));
    let deadline = Some(Instant::now() + DIFF_TIMEOUT);
    let context = |text| Shown { text, is_context: true };
    let mut out = Vec::new();
    let mut before = None;
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, &old_texts, &new_texts, deadline) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            before = new_texts[added].last();
            continue;
        }
        out.extend(before.take().map(|line| context(format!("  {}", clip(before_ref(line), 80)))));
        // A ref that is gone must not be there to copy.
        let uncounted = removed.len().saturating_sub(MAX_REMOVED_LINES);
        let gone = old[removed].iter().take(MAX_REMOVED_LINES);
        let gone = gone.map(|(line, _)| clip(&line.without_addresses().replace("[ref=", "[was "), MAX_CONTEXT_CHARS));
        out.extend(gone.map(|line| context(format!("- {line}"))));
        out.extend((uncounted > 0).then(|| context(format!("(cut: {uncounted} more lines went)"))));
        out.extend(new_texts[added].iter().map(|line| format!("+ {line}").into()));
    }
    out
}

fn before_ref(line: &str) -> &str {
    line.split_once(" [ref=").map_or(line, |(before, _)| before)
}
