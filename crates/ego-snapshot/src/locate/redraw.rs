//! Recognises a control after the page has thrown its element away and drawn a new one.
//!
//! A look-alike is not enough: the "Delete" of the next invoice looks the same. So the control's own markup must be
//! the same, and all that told which record it belongs to must still be there.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::row_marks;
use crate::model::dom::Id;
use crate::semantics::{Page, role};

/// How many nodes of a control's row are compared.
const MAX_ROW_NODES: usize = 200;

/// A piece of a page that may tell which record it shows: words, a key, or the value of a field.
#[derive(Debug, PartialEq)]
struct Landmark {
    id: Id,
    hash: u64,
    /// A heading says what the whole page is about, wherever it is.
    is_heading: bool,
    is_in_row: bool,
    /// The `backendNodeId` of the field that holds this value.
    field: Option<i64>,
}

/// The landmarks of one capture.
#[derive(Debug, PartialEq)]
pub(crate) struct Landmarks {
    all: Vec<Landmark>,
    /// The dialogs and main contents, in reading order.
    regions: Vec<Range<Id>>,
}

/// What a redrawn control must have in common with the original.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    /// That of the element in the capture of `landmarks`, which a ref keeps after it has moved.
    pub backend_id: i64,
    own: u64,
    has_row_identity: bool,
    landmarks: Arc<Landmarks>,
    /// The dialog, main content or document around the control, in the capture of `landmarks`.
    region: Range<Id>,
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn is_row(page: &Page, id: Id) -> bool {
    matches!(page.roles[id], "row" | "listitem" | "option" | "treeitem")
}

impl Landmarks {
    pub fn of(page: &Page) -> Landmarks {
        let Page { dom, roles, usage, .. } = page;
        let top = &dom.frames[0];
        let address =
            Landmark { id: 0, hash: hash_of((&top.url, &top.title)), is_heading: true, is_in_row: false, field: None };
        let mut landmarks = vec![address];
        let has_live_regions = dom.has_any_attribute(|name| name == "aria-live");
        let has_keys = dom.has_any_attribute(|name| row_marks::is_key_attribute(name) || name == "action");
        let (mut next, mut heading_end, mut control_end, mut row_end) = (0, 0, 0, 0);
        while next < dom.nodes.len() {
            let id = next;
            next += 1;
            if matches!(roles[id], "status" | "timer" | "alert" | "log")
                || (has_live_regions && dom.has(id, "aria-live"))
            {
                next = dom.nodes[id].end;
                continue;
            }
            if is_row(page, id) && !usage[id].holds_layout {
                row_end = row_end.max(dom.nodes[id].end);
            }
            if roles[id] == "heading" {
                heading_end = dom.nodes[id].end;
            } else if usage[id].usable && roles[id] != "link" && !page.is_card(id) {
                control_end = control_end.max(dom.nodes[id].end);
            }
            let is_heading = id < heading_end;
            let is_field = role::is_field(roles[id]) && matches!(dom.tag(id), "input" | "textarea");
            let text = if page.is_visible_text(id) {
                // The words on a control are its state, and may change.
                (is_heading || id >= control_end || usage[id].in_field).then(|| dom.drawn(id))
            } else if is_field || dom.input_type(id) == "hidden" {
                Some(dom.value(id))
            } else if has_keys && dom.is_element(id) {
                row_marks::key(page, id).or_else(|| dom.attribute(id, "action"))
            } else {
                None
            };
            if let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) {
                let field = is_field.then_some(dom.nodes[id].backend_id);
                landmarks.push(Landmark { id, hash: hash_of(text), is_heading, is_in_row: id < row_end, field });
            }
        }
        let regions = (0..roles.len()).filter(|&id| matches!(roles[id], "dialog" | "alertdialog" | "main"));
        Landmarks { all: landmarks, regions: regions.map(|id| dom.subtree(id)).collect() }
    }
}

impl Fingerprint {
    pub fn of(page: &Page, id: Id, has_row_identity: bool, landmarks: Arc<Landmarks>) -> Fingerprint {
        let dom = &page.dom;
        let region = landmarks.regions.iter().rfind(|region| region.contains(&id)).cloned();
        let region = region.unwrap_or(dom.subtree(dom.frame(id).root));
        Fingerprint {
            backend_id: dom.nodes[id].backend_id,
            own: Self::own_hash(page, id, has_row_identity),
            has_row_identity,
            landmarks,
            region,
        }
    }

    /// A row that has no identity to check must read the same as a whole.
    fn own_hash(page: &Page, id: Id, has_row_identity: bool) -> u64 {
        let dom = &page.dom;
        let mut hasher = DefaultHasher::new();
        (dom.tag(id), page.roles[id], &page.name(id).text).hash(&mut hasher);
        (dom.nodes[id].frame != 0).then_some(&dom.frame(id).url).hash(&mut hasher);
        let is_identifying =
            |name| matches!(name, "name" | "href" | "onclick") || (name == "value" && dom.tag(id) == "button");
        dom.attributes(id).filter(|&(name, _)| is_identifying(name)).for_each(|attribute| attribute.hash(&mut hasher));
        let row = if has_row_identity { None } else { dom.lineage(id).find(|&outer| is_row(page, outer)) };
        for inner in row.into_iter().flat_map(|row| dom.subtree(row)).take(MAX_ROW_NODES) {
            (dom.drawn(inner), row_marks::key(page, inner)).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub fn has_same_markup(&self, other: &Fingerprint) -> bool {
        self.own == other.own
    }

    /// Equal for the controls of one capture whose surroundings are the same.
    pub fn surroundings(&self) -> (usize, Range<Id>, bool) {
        (Arc::as_ptr(&self.landmarks) as usize, self.region.clone(), self.has_row_identity)
    }

    /// Whether the page's address, title and headings are all still there.
    pub fn has_same_headings(&self, other: &Fingerprint) -> bool {
        let headings = |of: &Fingerprint| {
            let headings = of.landmarks.all.iter().filter(|landmark| landmark.is_heading);
            headings.map(|landmark| landmark.hash).collect::<HashSet<_>>()
        };
        headings(self).is_subset(&headings(other))
    }

    /// Whether `other` may be the same control. The values of `edited_fields` may have changed.
    pub fn matches(&self, other: &Fingerprint, edited_fields: &HashSet<i64>) -> bool {
        let hashes = |of: &Fingerprint| of.relevant_landmarks().map(|landmark| landmark.hash).collect::<HashSet<_>>();
        let (before, now) = (hashes(self), hashes(other));
        // A list may lose rows and still be the same list, but not if others have taken their place.
        let has_new_rows =
            other.relevant_landmarks().any(|landmark| landmark.is_in_row && !before.contains(&landmark.hash));
        let may_go = |landmark: &Landmark| {
            let is_edited = landmark.field.is_some_and(|field| edited_fields.contains(&field));
            is_edited || (landmark.is_in_row && (self.has_row_identity || !has_new_rows))
        };
        self.has_same_markup(other)
            && self.relevant_landmarks().all(|landmark| now.contains(&landmark.hash) || may_go(landmark))
    }

    fn relevant_landmarks(&self) -> impl Iterator<Item = &Landmark> {
        self.landmarks.all.iter().filter(|landmark| landmark.is_heading || self.region.contains(&landmark.id))
    }
}
