//! The numbers by which an agent names elements.

use std::collections::{HashMap, HashSet};

use super::filter::Printed;
use super::looks::Looks;
use crate::locate::redraw::Fingerprint;
use crate::locate::row_identity::RowIdentity;
use crate::model::dom::NodeRef;

/// Past this many remembered elements, those that the latest snapshot did not show are forgotten.
const MAX_REMEMBERED: usize = 50_000;
/// Past this many scopes, the oldest snapshot with a `root` is no longer kept for `diff`.
const MAX_BASELINES: usize = 6;

/// What a ref stood for when it was shown.
#[derive(Clone, Debug, PartialEq)]
pub struct RefEntry {
    pub node: NodeRef,
    pub role: String,
    pub name: String,
    pub loc: Option<String>,
    pub row: Option<RowIdentity>,
    pub(crate) fingerprint: Fingerprint,
}

/// One tab's refs. A number is never given to a second control, nor to a second record in the same element.
#[derive(Debug, Default)]
pub struct RefMap {
    shown: HashMap<u64, RefEntry>,
    remembered: HashMap<NodeRef, (u64, Option<RowIdentity>)>,
    given: NumberSet,
    /// The `backendNodeId` of each element whose ref has been used since the latest snapshot.
    used: HashSet<i64>,
    rendered: bool,
    /// For `diff`: the latest snapshot of each scope, the newest last.
    baselines: Vec<Printed>,
    pub(super) looks: Looks,
    /// The first line of the latest snapshot or closing view.
    pub(super) last_title: Option<String>,
}

impl RefMap {
    /// Whether no ref has been shown for this tab yet.
    pub fn never_rendered(&self) -> bool {
        !self.rendered
    }

    /// The entry of a ref that the latest snapshot showed, or that an error has listed since.
    pub fn get(&self, number: u64) -> Option<&RefEntry> {
        self.shown.get(&number)
    }

    /// The same, for a ref that is about to be acted on.
    pub fn get_for_use(&mut self, number: u64) -> Option<&RefEntry> {
        let entry = self.shown.get(&number)?;
        self.used.insert(entry.fingerprint.backend_id);
        Some(entry)
    }

    pub(super) fn used(&self) -> &HashSet<i64> {
        &self.used
    }

    pub(super) fn remembers(&self, node: &NodeRef) -> bool {
        self.remembered.contains_key(node)
    }

    /// The refs whose elements are not among `present`, by their locators. Those that had a look-alike are left out.
    pub(super) fn originals_by_locator(&self, present: &HashSet<NodeRef>) -> HashMap<String, u64> {
        let mut absent: Vec<_> = self.shown.iter().filter(|(_, entry)| !present.contains(&entry.node)).collect();
        // Of several with one locator, the newest element is the one that the agent saw last.
        absent.sort_by_key(|(_, entry)| entry.node.node);
        let by_locator = absent.into_iter().filter_map(|(&number, entry)| Some((entry.loc.clone()?, number)));
        by_locator.filter(|(loc, _)| !loc.contains(" >> nth=")).collect()
    }

    /// Moves a ref to another element, unless that has had a ref of its own.
    pub(super) fn move_to_new(&mut self, number: u64, node: NodeRef) -> bool {
        let Some(entry) = self.shown.get_mut(&number).filter(|_| !self.remembered.contains_key(&node)) else {
            return false;
        };
        self.remembered.remove(&entry.node);
        self.remembered.insert(node.clone(), (number, entry.row.clone()));
        entry.node = node;
        true
    }

    /// Stores a snapshot for a later `diff`, and gives the one of the same scope that it replaces.
    pub(super) fn replace_baseline(&mut self, printed: Printed) -> (Option<Printed>, &Printed) {
        self.baselines.retain(|earlier| earlier.scope.document == printed.scope.document);
        let same_scope = self.baselines.iter().position(|earlier| earlier.scope == printed.scope);
        let replaced = same_scope.map(|place| self.baselines.remove(place));
        let oldest_part = self.baselines.iter().position(|earlier| earlier.scope.root.is_some());
        if let Some(place) = oldest_part.filter(|_| self.baselines.len() >= MAX_BASELINES) {
            self.baselines.remove(place);
        }
        self.baselines.push(printed);
        (replaced, &self.baselines[self.baselines.len() - 1])
    }

    /// Starts a new snapshot: no earlier ref is valid until it is shown again.
    pub(crate) fn restart(&mut self, is_live: impl Fn(&NodeRef) -> bool) {
        self.used.clear();
        let is_full = self.remembered.len() > MAX_REMEMBERED;
        let shown: HashSet<u64> = self.shown.drain().map(|(number, _)| number).collect();
        self.remembered.retain(|node, (number, _)| is_live(node) && (!is_full || shown.contains(number)));
        self.rendered = true;
    }

    /// Starts a snapshot that leaves earlier refs valid, unless there are too many of them.
    pub(super) fn extend(&mut self) {
        if self.shown.len() > MAX_REMEMBERED {
            self.restart(|_| true);
        }
        self.rendered = true;
    }

    /// The entry's number: the one it had before, unless the element no longer `holds` the record it had then.
    pub(crate) fn show(&mut self, entry: RefEntry, holds: impl FnOnce(&RowIdentity) -> bool) -> u64 {
        let number = match self.remembered.get(&entry.node) {
            Some((number, record)) if *record == entry.row || record.as_ref().is_none_or(holds) => *number,
            // The earlier number stays known, so that its use is refused with the true cause.
            _ => self.given.take(entry.node.node.unsigned_abs()),
        };
        // A row that shows no record for a moment, while it loads or is edited, is still held to its last one.
        let remembered = self.remembered.entry(entry.node.clone()).or_default();
        if remembered.0 != number || entry.row.is_some() {
            *remembered = (number, entry.row.clone());
        }
        self.shown.insert(number, RefEntry { row: remembered.1.clone(), ..entry });
        self.rendered = true;
        number
    }
}

/// The numbers given out, a bit each.
#[derive(Debug, Default)]
struct NumberSet {
    words: HashMap<u64, u64>,
    /// No number up to this one is free.
    full_to: u64,
}

impl NumberSet {
    /// Takes `wanted` if it is free, and otherwise the lowest free number.
    fn take(&mut self, wanted: u64) -> u64 {
        if wanted > self.full_to && self.insert(wanted) {
            return wanted;
        }
        loop {
            self.full_to += 1;
            if self.insert(self.full_to) {
                return self.full_to;
            }
        }
    }

    fn insert(&mut self, number: u64) -> bool {
        let (word, bit) = (self.words.entry(number / 64).or_default(), 1 << (number % 64));
        let was_free = *word & bit == 0;
        *word |= bit;
        was_free
    }
}
