//! Finds what lies behind a modal.

use super::dom::{Dom, Id, Kind};
use super::style::Position;
use super::visibility::{Visibility, is_visible_text};

pub(super) fn mark_covered(dom: &Dom, visibility: &mut [Visibility]) {
    let paint_order = |id: Id| dom.paint_order(id);
    let mut topmost: Vec<Option<Id>> = vec![None; dom.frames.len()];
    for id in overlays(dom, visibility) {
        let top = &mut topmost[dom.nodes[id].frame];
        if paint_order(id) > top.and_then(paint_order) {
            *top = Some(id);
        }
    }
    // `inert` and a covered `<iframe>` reach everything inside; paint order is each node's own.
    let mut inert_until = 0;
    for id in 1..visibility.len() {
        let node = &dom.nodes[id];
        let parent_is_covered = visibility[node.parent].covered;
        if dom.has(id, "inert") || (node.kind == Kind::Document && parent_is_covered) {
            inert_until = inert_until.max(node.end);
        }
        let is_behind = |overlay: Id| {
            !dom.subtree(overlay).contains(&id)
                && !dom.subtree(id).contains(&overlay)
                && paint_order(id).map_or(parent_is_covered, |order| Some(order) < paint_order(overlay))
        };
        visibility[id].covered = id < inert_until || topmost[node.frame].is_some_and(is_behind);
    }
    for overlay in topmost.into_iter().flatten() {
        let mut outside = dom.subtree(dom.frame(overlay).root).filter(|id| !dom.subtree(overlay).contains(id));
        let hides_text = outside.any(|id| visibility[id].covered && is_visible_text(dom, visibility, id));
        let is_dialog =
            |id| dom.tag(id) == "dialog" || dom.attribute(id, "role").is_some_and(|role| role.ends_with("dialog"));
        visibility[overlay].is_modal =
            hides_text && !dom.subtree(overlay).any(|id| visibility[id].shows && is_dialog(id));
    }
}

/// The modal dialogs, and the backdrops that lie over a whole viewport.
pub(super) fn overlays(dom: &Dom, visibility: &[Visibility]) -> impl Iterator<Item = Id> {
    let has_modal = (0..visibility.len()).any(|id| visibility[id].shows && dom.is_true(id, "aria-modal"));
    let seen = (0..visibility.len()).filter(|&id| visibility[id].visible && dom.is_element(id));
    seen.filter(move |&id| is_modal(dom, id) || is_backdrop(dom, visibility, id, has_modal))
}

/// `showModal()` makes a `<dialog>` fixed, and its backdrop is not in the capture.
fn is_modal(dom: &Dom, id: Id) -> bool {
    dom.tag(id) == "dialog" && (dom.style(id).position == Position::Fixed || dom.is_true(id, "aria-modal"))
}

/// A sheet over the whole viewport that takes the pointer. An opaque or clear one with nothing on it needs a modal
/// above it: alone it is usually a page's background.
fn is_backdrop(dom: &Dom, visibility: &[Visibility], id: Id, has_modal: bool) -> bool {
    let (style, viewport) = (dom.style(id), dom.frame(id).viewport);
    if !style.position.is_out_of_flow()
        || style.has_negative_z_index
        || style.ignores_pointer
        || dom.rect(id).intersection(viewport).area() < viewport.area() * 0.95
    {
        return false;
    }
    let dims = style.background.alpha > 0.0 && (style.background.alpha < 1.0 || style.translucent);
    let has_text = || dom.descendants(id).any(|inner| is_visible_text(dom, visibility, inner));
    dims || (style.position == Position::Fixed && (has_modal || has_text()))
}
