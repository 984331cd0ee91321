//! How far the boxes around a node let it be seen.

use super::dom::{Dom, Id};
use super::geometry::{Rect, X};
use super::style::{Display, Overflow};

/// Text for screen readers is kept in a box of one CSS pixel, which is up to this many device pixels.
pub(super) const SCREEN_READER_BOX: f32 = 3.0;
/// A capture does not say how far a pane is scrolled. Its in-flow content does, give or take this much.
const PANE_SLACK: f32 = 900.0;
/// The same, for a pane that positions all its content.
const POSITIONED_PANE_SLACK: f32 = 5000.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Clip {
    /// What scrolling can bring into view.
    pub reach: Rect,
    /// What is in view now.
    pub view: Rect,
}

/// What scrolling a frame can bring into view. `html` is the frame's root element.
pub(super) fn frame_reach(dom: &Dom, html: Id) -> Rect {
    let frame = dom.frame(html);
    let roots = || std::iter::once(html).chain(dom.children(html));
    let mut reach = frame.content;
    // Only sideways clipping counts: a page locks vertical scrolling while a modal is open, but keeps its text.
    if roots().any(|root| scrolls_frame(dom, root) && dom.style(root).overflow[X] == Overflow::Clip) {
        reach = reach.with_axis(X, frame.viewport);
    } else if roots().any(|root| dom.attribute(root, "dir") == Some("rtl")) {
        reach.start[X] -= frame.content.size(X) - frame.viewport.size(X);
    }
    reach
}

/// The overflow of `<html>`, or else of `<body>`, belongs to the viewport.
fn scrolls_frame(dom: &Dom, id: Id) -> bool {
    match dom.tag(id) {
        "html" => true,
        "body" => dom.style(dom.parent(id)).overflow == [Overflow::Visible; 2],
        _ => false,
    }
}

/// How the node's own box treats what overflows it.
pub(super) fn overflow(dom: &Dom, id: Id) -> [Overflow; 2] {
    let style = dom.style(id);
    let applies = style.overflow != [Overflow::Visible; 2]
        && dom.is_element(id)
        && (style.display != Display::Inline || matches!(dom.tag(id), "svg" | "iframe"))
        && !scrolls_frame(dom, id);
    if applies { style.overflow } else { [Overflow::Visible; 2] }
}

/// The clip for what is inside an element, given the clip for the element itself.
pub(super) fn clip_content(dom: &Dom, id: Id, outer: Clip) -> Clip {
    let rect = dom.rect(id);
    let (window, view) = (rect.intersection(outer.reach), rect.intersection(outer.view));
    let mut inner = outer;
    for (axis, overflow) in overflow(dom, id).into_iter().enumerate() {
        if overflow == Overflow::Visible {
            continue;
        }
        inner.view = inner.view.with_axis(axis, view);
        inner.reach = inner.reach.with_axis(axis, window);
        if overflow == Overflow::Scroll && window.size(axis) > SCREEN_READER_BOX {
            let in_flow = dom.children(id).filter(|&child| !dom.style(child).position.is_out_of_flow());
            let boxes =
                in_flow.filter_map(|child| dom.nodes[child].layout).filter(|layout| layout.rect.size(axis) > 0.0);
            let first = boxes.map(|layout| layout.rect.start[axis]).reduce(f32::min);
            inner.reach.start[axis] = first
                .map_or(rect.start[axis] - POSITIONED_PANE_SLACK, |first| first.min(rect.start[axis]) - PANE_SLACK);
            inner.reach.end[axis] = f32::MAX;
        }
    }
    inner
}
