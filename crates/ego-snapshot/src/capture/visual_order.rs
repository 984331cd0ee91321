//! Puts siblings in the order in which they are shown, where CSS makes that differ from their order in the markup.

use crate::model::geometry::{Rect, X, Y};
use crate::model::style::{Position, Style};

/// A higher row holds the columns of a page, which are read in the author's order.
const MAX_ROW_HEIGHT: f32 = 120.0;
/// Fewer positioned boxes than this are no list.
const MIN_POSITIONED_ITEMS: usize = 3;

/// A child with a box, and its place among its siblings.
pub(super) struct Child<'a> {
    pub place: usize,
    pub rect: Rect,
    pub style: &'a Style,
}

/// Whether `next` is drawn wholly above `first`, or wholly to its left on the same line.
pub(super) fn is_drawn_before(next: Rect, first: Rect) -> bool {
    next.end[Y] <= first.start[Y] + 1.0 || (next.is_level_with(first) && next.end[X] <= first.start[X] + 1.0)
}

/// Sorts the children that form one column or one short row. The others keep their places.
pub(super) fn sort(siblings: &mut [usize], parent: &Style, mut children: Vec<Child>, is_left_to_right: bool) {
    let is_positioned = |child: &Child| child.style.position == Position::Absolute;
    // A virtual list reuses its elements, and positions each where its new record belongs.
    let is_virtual_list = children.len() >= MIN_POSITIONED_ITEMS && children.iter().all(is_positioned);
    if !is_virtual_list {
        children.retain(|child| {
            parent.arranges_children && !child.style.position.is_out_of_flow() && !child.style.is_sticky
        });
    }
    let places: Vec<usize> = children.iter().map(|child| child.place).collect();
    let may_be_row = is_left_to_right && children.iter().all(|child| child.rect.size(Y) <= MAX_ROW_HEIGHT);
    let mut lines_up = |axis: usize| {
        children.sort_by(|a, b| a.rect.start[axis].total_cmp(&b.rect.start[axis]));
        children.windows(2).all(|pair| {
            let (first, next) = (pair[0].rect, pair[1].rect);
            first.end[axis] <= next.start[axis] + 1.0 && (axis == Y || first.is_level_with(next))
        })
    };
    if lines_up(Y) || (may_be_row && lines_up(X)) {
        let sorted: Vec<usize> = children.iter().map(|child| siblings[child.place]).collect();
        places.into_iter().zip(sorted).for_each(|(place, sibling)| siblings[place] = sibling);
    }
}
