//! Which part of a page each node is in, so that a budget goes to the parts that matter.

use crate::model::dom::Id;
use crate::model::geometry::{X, Y};
use crate::model::style::Position;
use crate::semantics::Page;

/// A sidebar is at most this share of the viewport's width, and at least that share of its height.
const MAX_SIDEBAR_WIDTH: f32 = 0.3;
const MIN_SIDEBAR_HEIGHT: f32 = 0.6;
/// A fixed box that spans this much of the viewport is part of the page's frame, and does not float over it.
const FULL_SPAN: f32 = 0.9;

/// The most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Area {
    Dialog,
    /// An alert, a toast, or an open menu.
    Message,
    Main,
    /// Beside the main content.
    Side,
    Navigation,
}

/// The area of every node.
pub(super) fn of_nodes(page: &Page) -> Vec<Area> {
    let Page { dom, roles, visibility, .. } = page;
    let has_main = (0..roles.len()).any(|id| roles[id] == "main" && visibility[id].shows && dom.nodes[id].frame == 0);
    let mut areas = vec![if has_main { Area::Side } else { Area::Main }; roles.len()];
    for id in 1..roles.len() {
        let outer = areas[dom.parent(id)];
        let is_outside_main = outer == Area::Side || (outer == Area::Main && !has_main);
        areas[id] = match roles[id] {
            _ if outer == Area::Dialog || !visibility[id].shows || !dom.is_element(id) => outer,
            "dialog" | "alertdialog" => Area::Dialog,
            _ if visibility[id].is_modal => Area::Dialog,
            "alert" | "status" => Area::Message,
            "main" => Area::Main,
            "navigation" | "banner" | "contentinfo" if is_outside_main => Area::Navigation,
            _ if is_outside_main && is_sidebar(page, id) => Area::Navigation,
            "complementary" if is_outside_main => Area::Side,
            _ if floats(page, id) => Area::Message,
            _ => outer,
        };
    }
    areas
}

fn is_sidebar(page: &Page, id: Id) -> bool {
    let (rect, viewport) = (page.dom.rect(id), page.dom.frames[0].viewport);
    let holds_text_field = || page.dom.subtree(id).filter(|&inner| page.roles[inner] == "textbox").nth(1).is_some();
    rect.start[X] < viewport.start[X] + viewport.size(X) / 20.0
        && rect.size(X) < MAX_SIDEBAR_WIDTH * viewport.size(X)
        && rect.size(Y) > MIN_SIDEBAR_HEIGHT * viewport.size(Y)
        && page.usage[id].holds_usable
        && !holds_text_field()
}

fn floats(page: &Page, id: Id) -> bool {
    let (position, rect, viewport) = (page.dom.style(id).position, page.dom.rect(id), page.dom.frame(id).viewport);
    let is_popup = matches!(page.roles[id], "menu" | "listbox") && position.is_out_of_flow();
    is_popup
        || (position == Position::Fixed && [X, Y].iter().all(|&axis| rect.size(axis) < FULL_SPAN * viewport.size(axis)))
}
