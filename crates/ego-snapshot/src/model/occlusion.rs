//! Finds text that cannot be read because of what is painted over it or behind it.

use super::clipping::overflow;
use super::dom::{Dom, Id, Kind, WalkEvent};
use super::style::{Overflow, Position};
use super::visibility::{Visibility, is_visible_text};

/// How many nodes beside an opaque box are looked at.
const MAX_STEPS: usize = 1000;
/// Bounds the search for something painted behind text that has its background's colour.
const MAX_BACKDROP_CHECKS: usize = 4_000_000;

/// Each blank, opaque box, with a text that lies wholly inside it. Paint order tells which of the two is on top.
///
/// Only text in the box's parent counts: the two then scroll, fade and are clipped together.
pub(super) fn overlaps(dom: &Dom, visibility: &[Visibility]) -> Vec<(Id, Id)> {
    let mut pairs = Vec::new();
    for blank in (0..visibility.len()).filter(|&id| is_blank_opaque_box(dom, visibility, id)) {
        let parent = dom.parent(blank);
        let mut walk = dom.walk(parent);
        for _ in 0..MAX_STEPS {
            let Some(visit) = walk.next() else { break };
            let WalkEvent::Enter(id) = visit else { continue };
            let scrolls = overflow(dom, id).contains(&Overflow::Scroll);
            if id == blank || scrolls || dom.nodes[id].kind == Kind::Document || is_control(dom, id) {
                walk.skip_children();
            } else if is_visible_text(dom, visibility, id) && dom.rect(id).intersection(dom.rect(blank)) == dom.rect(id)
            {
                pairs.push((blank, id));
            }
        }
    }
    pairs
}

/// A box with words of its own does not count. It is a menu or a tooltip, and the text under it is still content.
fn is_blank_opaque_box(dom: &Dom, visibility: &[Visibility], id: Id) -> bool {
    let style = dom.style(id);
    style.position == Position::Absolute
        && style.background.alpha == 1.0
        && !(style.translucent || style.is_shaped || style.has_negative_z_index)
        && visibility[id].visible
        && dom.is_element(id)
        && !dom.descendants(id).take(MAX_STEPS).any(|inner| is_visible_text(dom, visibility, inner))
}

/// A control keeps its words, so that an action on it can say what is in the way.
fn is_control(dom: &Dom, id: Id) -> bool {
    dom.nodes[id].listens && !matches!(dom.tag(id), "html" | "body") || dom.tag(id) == "button"
}

/// Those of `texts` that have no picture or painted box behind them. White text on a white parent is still legible
/// where something lies between the two.
pub(super) fn with_nothing_behind(dom: &Dom, visibility: &[Visibility], texts: &[Id]) -> Vec<Id> {
    if texts.is_empty() {
        return Vec::new();
    }
    let paints = |&id: &Id| {
        let style = dom.style(id);
        let is_picture = matches!(dom.tag(id), "img" | "video" | "canvas" | "svg" | "iframe" | "object" | "embed");
        let has_background = style.has_background_image || style.background.alpha > 0.0;
        visibility[id].visible && dom.nodes[id].kind != Kind::Text && (is_picture || has_background)
    };
    let painted: Vec<Id> = (0..visibility.len()).filter(paints).collect();
    let is_behind =
        |other: Id, text: Id| !dom.subtree(other).contains(&text) && dom.rect(other).overlaps(dom.rect(text));
    let checked = texts.iter().copied().take(MAX_BACKDROP_CHECKS / painted.len().max(1));
    checked.filter(|&text| !painted.iter().any(|&other| is_behind(other, text))).collect()
}
