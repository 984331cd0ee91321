//! Moves a ref from an element that is gone to the one that was drawn in its place.

use std::collections::{HashMap, HashSet};

use super::line::Line;
use super::refs::RefMap;
use crate::locate::locator::Locators;
use crate::semantics::Page;

/// What must be as it was for a ref to move.
#[derive(Clone, Copy)]
pub(super) enum Proof {
    /// All that may tell which record the page shows.
    WholePage,
    /// The address and the headings. It is enough in a diff, which shows the agent every other change.
    Headings,
}

/// Moves the refs of all the controls in `lines` that have been redrawn, before those are given numbers of their own.
pub(super) fn follow_all(page: &Page, lines: &mut [Line], locators: &mut Locators, refs: &mut RefMap, proof: Proof) {
    let ids = lines.iter_mut().flat_map(Line::items).filter(|item| item.has_ref).map(|item| item.node);
    let (known, new): (Vec<_>, Vec<_>) = ids.partition(|&id| refs.remembers(&page.dom.node_ref(id)));
    let known = known.into_iter().map(|id| page.dom.node_ref(id)).collect();
    let originals = refs.originals_by_locator(&known);
    if originals.is_empty() {
        return;
    }
    let present: HashSet<_> =
        page.dom.nodes.iter().map(|node| (&page.dom.frames[node.frame].id, node.backend_id)).collect();
    let mut verdicts = HashMap::new();
    for id in new {
        let Some(&number) = locators.of(id).and_then(|loc| originals.get(&loc)) else { continue };
        let (node, Some(entry)) = (page.dom.node_ref(id), refs.get(number)) else { continue };
        let (old, new) = (&entry.fingerprint, locators.fingerprint(id, entry.row.is_some()));
        let has_same_surroundings = || match proof {
            Proof::WholePage => old.matches(&new, refs.used()),
            Proof::Headings => old.has_same_headings(&new),
        };
        let is_same = (&node.frame, &node.document) == (&entry.node.frame, &entry.node.document)
            && old.has_same_markup(&new)
            && entry.row.as_ref().is_none_or(|row| locators.rows.still_holds(id, row))
            && *verdicts.entry((old.surroundings(), new.surroundings())).or_insert_with(has_same_surroundings);
        if is_same && !present.contains(&(&entry.node.frame, entry.node.node)) {
            refs.move_to_new(number, node);
        }
    }
}

impl Page {
    /// Gives the ref to the one new element that is plainly the same control of the same record, if there is one.
    pub fn follow_redraw(&self, number: u64, refs: &mut RefMap) -> bool {
        let Some(entry) = refs.get(number) else { return false };
        // Without a locator of its own, the original had look-alikes, and the new element may be one of those.
        if entry.loc.as_ref().is_none_or(|loc| loc.contains(" >> nth=")) {
            return false;
        }
        let mut locators = Locators::new(self);
        let is_alike = |&id: &usize| {
            let frame = self.dom.frame(id);
            let is_same_document = frame.id == entry.node.frame && frame.document == entry.node.document;
            self.usage[id].usable
                && self.roles[id] == entry.role
                && is_same_document
                && self.name(id).text == entry.name
        };
        let is_same = |&id: &usize| {
            let is_same_record = match &entry.row {
                Some(row) => locators.rows.still_holds(id, row),
                None => locators.of(id) == entry.loc,
            };
            is_same_record && entry.fingerprint.matches(&locators.fingerprint(id, entry.row.is_some()), refs.used())
        };
        let successors: Vec<_> = (0..self.dom.nodes.len()).filter(is_alike).filter(is_same).take(2).collect();
        matches!(successors[..], [successor] if refs.move_to_new(number, self.dom.node_ref(successor)))
    }
}
