//! Which panes scroll, and how far.

use std::collections::HashMap;

use super::clipping::overflow;
use super::dom::{Dom, Id, Kind};
use super::geometry::{Rect, X, Y};
use super::style::{Overflow, Position};
use super::visibility::Visibility;

/// Glyphs and shadows overhang a box by a few pixels without giving it anything to scroll to.
const OVERHANG: f32 = 12.0;

/// How much content lies outside a pane, along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scroll {
    pub before: [f32; 2],
    pub after: [f32; 2],
}

impl Scroll {
    pub fn of(window: Rect, content: Rect) -> Scroll {
        let beyond = |distance: f32| if distance > OVERHANG { distance } else { 0.0 };
        Scroll {
            before: [X, Y].map(|axis| beyond(window.start[axis] - content.start[axis])),
            after: [X, Y].map(|axis| beyond(content.end[axis] - window.end[axis])),
        }
    }

    pub fn moves(self, axis: usize) -> bool {
        self.before[axis] + self.after[axis] > 0.0
    }
}

pub(crate) fn panes(dom: &Dom, visibility: &[Visibility]) -> HashMap<Id, Scroll> {
    let mut panes = HashMap::new();
    let mut contents: Vec<Option<Rect>> = vec![None; dom.nodes.len()];
    for (id, node) in dom.nodes.iter().enumerate().rev() {
        let mut extent = contents[id];
        if let Some(layout) = node.layout.filter(|layout| layout.rect.size(X) + layout.rect.size(Y) > 0.0) {
            let content = extent.map_or(layout.rect, |content| content.union(layout.rect));
            let (mut scrollable, mut spilled) = (layout.rect, layout.rect);
            for (axis, overflow) in overflow(dom, id).into_iter().enumerate() {
                match overflow {
                    Overflow::Visible => spilled = spilled.with_axis(axis, content),
                    Overflow::Scroll => scrollable = scrollable.with_axis(axis, content),
                    Overflow::Clip => {}
                }
            }
            let scroll = Scroll::of(layout.rect, scrollable);
            if scroll != Scroll::default() {
                panes.insert(id, scroll);
            }
            extent = Some(spilled);
        }
        let position = dom.style(id).position;
        let is_out_of_reach = visibility[id].rendered && !visibility[id].placed && !visibility[id].shows;
        let is_moved_off_page = position == Position::Absolute && is_out_of_reach && dom.rect(id).area() > 0.0;
        let extends_parent = node.kind != Kind::Document && position != Position::Fixed && !is_moved_off_page;
        if let Some(extent) = extent.filter(|_| extends_parent) {
            let around = &mut contents[node.parent];
            *around = Some(around.map_or(extent, |around| around.union(extent)));
        }
    }
    panes
}
