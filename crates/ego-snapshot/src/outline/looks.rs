//! What the agent has been shown of a tab, and how the page differs from that now.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::line::Line;
use crate::model::dom::NodeRef;
use crate::semantics::Page;
use crate::text::{clip, quote};

/// After this long a diff settles for more lines than the fewest possible.
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);
const MIN_REPEATED_RUN: usize = 4;
const MAX_LOOKS: usize = 6;
const MAX_LABEL_CHARS: usize = 40;
/// When more than this has gone, as after a filter, what is left says more than what went.
const MAX_GONE_RUNS: usize = 4;
const MAX_GONE_SHARE: f32 = 0.35;

/// The page as it was at one snapshot or closing view.
#[derive(Debug)]
pub(super) struct Look {
    keys: Vec<u64>,
    identities: Vec<u64>,
    labels: Vec<String>,
    /// False for a `find`, which shows the agent only a few of these lines.
    is_overview: bool,
}

/// The latest looks at a tab, the newest last. They outlast its documents.
#[derive(Debug, Default)]
pub(super) struct Looks {
    earlier: Vec<Look>,
    /// The messages that were showing at the last view, each by its element and its words.
    messages: HashSet<(NodeRef, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    None,
    /// The same control, with another value or state.
    Value,
    New,
}

/// How the page differs from a look.
pub(super) struct Comparison {
    /// One for each line.
    pub changes: Vec<Change>,
    /// The first words of each run of lines that went.
    pub gone: Vec<String>,
    /// False if the page has come back to how it was at an earlier look.
    pub is_with_latest: bool,
    pub is_with_overview: bool,
}

pub(super) fn diff(old: &[u64], new: &[u64]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + DIFF_TIMEOUT))
}

/// What lies behind a modal is not being looked at, and what shows on hover comes and goes with the pointer.
fn is_compared(line: &Line) -> bool {
    !line.is_covered && !line.is_on_hover()
}

impl Look {
    pub fn of(lines: &[Line], is_overview: bool) -> Look {
        let lines = || lines.iter().filter(|line| is_compared(line));
        Look {
            keys: lines().map(Line::key).collect(),
            identities: lines().map(Line::identity).collect(),
            labels: lines().map(|line| clip(line.first_words(), MAX_LABEL_CHARS)).collect(),
            is_overview,
        }
    }

    /// Keeps some lines from being reported when they go, as a toast does by itself.
    pub fn forget_labels(&mut self, lines: &[Line], is_passing: impl Fn(usize) -> bool) {
        let places = (0..lines.len()).filter(|&place| is_compared(&lines[place]));
        places.zip(&mut self.labels).filter(|(place, _)| is_passing(*place)).for_each(|(_, label)| label.clear());
    }
}

impl Looks {
    pub fn record(&mut self, look: Look) {
        self.earlier.retain(|earlier| earlier.keys != look.keys || (earlier.is_overview && !look.is_overview));
        if self.earlier.len() == MAX_LOOKS {
            self.earlier.remove(0);
        }
        self.earlier.push(look);
    }

    pub fn record_messages<'a>(&mut self, page: &Page, lines: impl Iterator<Item = &'a Line>) {
        self.messages = lines.map(|line| (page.dom.node_ref(line.node), line.key())).collect();
    }

    /// Whether the last view had this very message, as it does when a toast outlasts a change of page.
    pub fn has_told(&self, page: &Page, line: &Line) -> bool {
        self.messages.contains(&(page.dom.node_ref(line.node), line.key()))
    }

    /// Remembers the page behind a modal unless that has been looked at, so that the modal's effect on it can be told.
    pub fn record_covered(&mut self, mut lines: Vec<Line>) {
        lines.iter_mut().for_each(|line| line.is_covered = false);
        if self.compare(&lines, |_| true, false).is_none() {
            self.record(Look::of(&lines, false));
        }
    }

    /// The identities of all lines that an overview has held.
    pub fn seen(&self) -> HashSet<u64> {
        self.earlier.iter().filter(|look| look.is_overview).flat_map(|look| look.identities.iter().copied()).collect()
    }

    /// The places of the lines that are in a run which an overview had too.
    pub fn repeated_lines(&self, lines: &[Line]) -> Vec<usize> {
        let overviews = self.earlier.iter().filter(|look| look.is_overview);
        let runs: HashSet<&[u64]> = overviews.flat_map(|look| look.keys.windows(MIN_REPEATED_RUN)).collect();
        let keys: Vec<u64> = lines.iter().map(Line::key).collect();
        let starts = keys.windows(MIN_REPEATED_RUN).enumerate().filter(|(_, run)| runs.contains(run));
        starts.flat_map(|(start, _)| start..start + MIN_REPEATED_RUN).collect()
    }

    /// Compares the lines with the newest look at the same page. `None` if most of the lines that are `content` are new.
    pub fn compare(
        &self,
        lines: &[Line],
        is_content: impl Fn(usize) -> bool,
        needs_overview: bool,
    ) -> Option<Comparison> {
        let places: Vec<usize> = (0..lines.len()).filter(|&place| is_compared(&lines[place])).collect();
        let keys: Vec<u64> = places.iter().map(|&place| lines[place].key()).collect();
        // The buttons that every row repeats count once.
        let content = places.iter().filter(|&&place| is_content(place));
        let content: HashSet<u64> = content.map(|&place| lines[place].identity()).collect();
        let is_same_page = |look: &Look| {
            let known: HashSet<&u64> = look.identities.iter().collect();
            content.iter().filter(|identity| known.contains(identity)).count() * 2 >= content.len().max(1)
        };
        let mut looks = self.earlier.iter().rev().filter(|look| look.is_overview || !needs_overview).enumerate();
        let (age, look) = looks.find(|(_, look)| is_same_page(look))?;

        let present: HashSet<u64> = lines.iter().map(Line::identity).collect();
        let (mut changes, mut gone, mut gone_lines) = (vec![Change::None; lines.len()], Vec::new(), 0);
        for (tag, removed, added) in diff(&look.keys, &keys).iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                continue;
            }
            let replaced: HashSet<&u64> = look.identities[removed.clone()].iter().collect();
            for &place in &places[added.clone()] {
                changes[place] = if replaced.contains(&lines[place].identity()) { Change::Value } else { Change::New };
            }
            if removed.len() > added.len() {
                gone_lines += removed.len() - added.len();
                let is_telling =
                    |&old: &usize| !present.contains(&look.identities[old]) && !look.labels[old].is_empty();
                gone.extend(removed.clone().find(is_telling).map(|old| quote(&look.labels[old])));
            }
        }
        let has_much_gone = gone.len() > MAX_GONE_RUNS || gone_lines as f32 > MAX_GONE_SHARE * look.keys.len() as f32;
        (!has_much_gone).then_some(Comparison {
            changes,
            gone,
            is_with_latest: age == 0,
            is_with_overview: look.is_overview,
        })
    }
}
