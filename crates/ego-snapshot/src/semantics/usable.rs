//! Which elements a person can use, and so get a ref.

use std::collections::HashMap;

use super::{editor, role};
use crate::model::dom::{Dom, Id, Kind};
use crate::model::labels::Labels;
use crate::model::scroll::Scroll;
use crate::model::style::Cursor;
use crate::model::visibility::Visibility;
use crate::text::is_blank;

/// A focusable element larger than this is a region to read, not a control.
const MAX_FOCUSABLE_NODES: usize = 30;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub usable: bool,
    pub holds_usable: bool,
    /// Holds a table, heading, frame or the like, which one line cannot show.
    pub holds_layout: bool,
    /// Holds several lines of preformatted text.
    holds_listing: bool,
    /// Part of a field's value, as everything in an editor is.
    pub in_field: bool,
    /// Inside an editable region, where links, buttons and checkboxes can still be used.
    in_editable: bool,
    /// Inside a link, a button or a label.
    in_control: bool,
    /// Inside a tab or tree item, whose icons may be controls of their own, but whose words are not.
    in_item: bool,
    /// Holds visible text that belongs to no control inside.
    holds_own_text: bool,
}

/// The usage of every node. An element that can be used or scrolled, and has no role, is given one here.
pub(crate) fn compute(
    dom: &Dom,
    visibility: &[Visibility],
    labels: &Labels,
    panes: &HashMap<Id, Scroll>,
    roles: &mut [&'static str],
) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); dom.nodes.len()];
    for id in 1..usage.len() {
        let parent = dom.parent(id);
        let outer = usage[parent];
        let in_field = outer.in_field || (outer.usable && content_is_value(dom, parent, roles[parent]));
        let has_parts = matches!(roles[parent], "tab" | "treeitem");
        let is_in_control = (outer.usable && role::is_named_by_content(roles[parent]) && !has_parts)
            || (dom.tag(parent) == "label" && labels.control_of(parent).is_some());
        let is_candidate = visibility[id].shows && !in_field && dom.is_element(id);
        if is_candidate && editor::is_code_editor(dom, id) {
            roles[id] = "textbox";
        }
        let is_native = matches!(dom.tag(id), "select" | "canvas") || dom.has(id, "controls");
        let in_editable = outer.in_editable || (outer.usable && role::is_editable(dom, parent));
        let is_embedded = in_editable && visibility[id].shows && matches!(roles[id], "link" | "button" | "checkbox");
        let usable = is_embedded || (is_candidate && (role::is_control(roles[id]) || is_native));
        usage[id] = Usage {
            usable,
            in_field,
            in_editable,
            in_control: outer.in_control || is_in_control,
            in_item: outer.in_item || has_parts,
            ..Usage::default()
        };
    }
    for id in (1..usage.len()).rev() {
        let own = usage[id];
        if visibility[id].shows && dom.is_element(id) && !(own.usable || own.in_field) {
            if panes.contains_key(&id) && roles[id].is_empty() {
                roles[id] = "pane";
            } else if !own.in_control && labels.control_of(id).is_none() && is_interactive(dom, id, roles[id], own) {
                make_usable(dom, visibility, id, roles, &mut usage);
            }
        }
        let own = usage[id];
        let is_text = dom.nodes[id].kind == Kind::Text && visibility[id].visible && !is_blank(dom.drawn(id));
        let is_layout = role::is_table(roles[id]) || matches!(roles[id], "heading" | "iframe" | "main" | "navigation");
        let is_listing =
            dom.tag(id) == "pre" && dom.subtree(id).take(500).any(|inner| dom.drawn(inner).trim_end().contains('\n'));
        let outer = &mut usage[dom.parent(id)];
        outer.holds_usable |= !own.in_field && (own.usable || own.holds_usable);
        outer.holds_listing |= visibility[id].shows && (is_listing || own.holds_listing);
        outer.holds_layout |= visibility[id].shows && (is_layout || is_listing || own.holds_layout);
        outer.holds_own_text |= is_text || (own.holds_own_text && !own.usable && dom.tag(id) != "label");
    }
    usage
}

fn content_is_value(dom: &Dom, id: Id, role: &str) -> bool {
    matches!(dom.tag(id), "select" | "textarea" | "video" | "audio" | "canvas")
        || role::is_editable(dom, id)
        || (role == "textbox" && editor::is_code_editor(dom, id))
}

/// Inherited cursors do not count: they would make a control of every span in a card.
fn own_cursor(dom: &Dom, id: Id) -> Cursor {
    let cursor = dom.style(id).cursor;
    let parent = || dom.ancestors(id).take(8).find(|&outer| dom.nodes[outer].layout.is_some());
    let is_own = cursor != Cursor::Other && parent().is_none_or(|parent| dom.style(parent).cursor != cursor);
    if is_own { cursor } else { Cursor::Other }
}

pub(crate) fn is_draggable(dom: &Dom, id: Id) -> bool {
    dom.is_true(id, "draggable") || own_cursor(dom, id) == Cursor::Grab
}

fn is_interactive(dom: &Dom, id: Id, role: &str, usage: Usage) -> bool {
    if matches!(dom.tag(id), "html" | "body" | "iframe")
        || role::is_table(role)
        || (usage.in_item && usage.holds_own_text)
    {
        return false;
    }
    if is_draggable(dom, id) {
        return true;
    }
    let listens = dom.nodes[id].listens;
    // In a table row that has a pointer cursor, an anchor with no address is often all that reacts.
    let is_anchor_in_cell = dom.tag(id) == "a" && usage.holds_own_text && dom.tag(dom.parent(id)) == "td";
    let cursor = if is_anchor_in_cell { dom.style(id).cursor } else { own_cursor(dom, id) };
    let declares_click = (cursor == Cursor::Pointer && !dom.style(id).ignores_pointer) || dom.has(id, "onclick");
    // A box around controls that appear on hover shows nothing itself.
    if !usage.holds_own_text && dom.children(id).take(4).any(|child| dom.tag(child) == "button") {
        return false;
    }
    if usage.holds_usable {
        // A listener around controls usually handles their events. If a sibling has one too, each is an item to click.
        let is_item = || matches!(role, "row" | "listitem" | "columnheader") || has_listening_sibling(dom, id);
        return usage.holds_own_text && (declares_click || (listens && is_item()));
    }
    let tab_index = dom.attribute(id, "tabindex");
    let is_small = dom.subtree(id).len() <= MAX_FOCUSABLE_NODES && !usage.holds_layout;
    let is_tab_stop = tab_index.is_some_and(|index| !index.starts_with('-'))
        && is_small
        && matches!(role, "" | "listitem" | "img" | "row" | "cell" | "separator")
        && dom.tag(id) != "pre";
    let is_delegate = dom.rect(id).area() > dom.frame(id).viewport.area() / 2.0;
    declares_click
        || is_tab_stop
        || (listens && !is_delegate && !dom.style(id).ignores_pointer && looks_usable(dom, id, role, usage))
        || (tab_index.is_some() && matches!(role, "gridcell" | "columnheader"))
}

/// Listeners also sit on scroll bars, toolbars, code samples and empty boxes, where a person sees nothing to click.
fn looks_usable(dom: &Dom, id: Id, role: &str, usage: Usage) -> bool {
    let is_structure =
        matches!(role, "toolbar" | "region" | "group" | "form" | "dialog" | "navigation" | "tablist" | "tabpanel");
    let is_marked = |part: Id| {
        let style = dom.style(part);
        style.has_background_image
            || style.background.alpha > 0.0
            || dom.nodes[part].kind == Kind::Generated
            || matches!(dom.tag(part), "img" | "svg" | "a" | "rect" | "circle" | "path" | "td")
            || ["id", "title", "aria-label"].iter().any(|name| dom.has(part, name))
    };
    let names_another = dom.tag(id) == "label" && dom.has(id, "id");
    !(is_structure || names_another || usage.holds_listing || dom.style(id).cursor == Cursor::Resize)
        && (usage.holds_own_text || dom.subtree(id).take(MAX_FOCUSABLE_NODES).any(is_marked))
}

fn has_listening_sibling(dom: &Dom, id: Id) -> bool {
    let is_alike = |other: Id| {
        other != id
            && dom.nodes[other].listens
            && dom.tag(other) == dom.tag(id)
            && dom.classes(other).next() == dom.classes(id).next()
            && dom.children(other).take(16).count() == dom.children(id).take(16).count()
    };
    dom.children(dom.parent(id)).take(16).any(is_alike)
}

/// Makes the element usable. A list hands that on to its items, which are what a person clicks.
fn make_usable(dom: &Dom, visibility: &[Visibility], id: Id, roles: &mut [&'static str], usage: &mut [Usage]) {
    let mut targets = vec![id];
    if roles[id] == "list" && !is_draggable(dom, id) {
        targets = dom.children(id).filter(|&item| roles[item] == "listitem" && visibility[item].shows).collect();
        targets.retain(|&item| usage[item].holds_own_text);
        usage[id].holds_usable |= !targets.is_empty();
        usage[id].holds_own_text &= targets.is_empty();
    }
    for id in targets {
        usage[id].usable = true;
        if matches!(roles[id], "" | "list" | "listitem" | "paragraph" | "article" | "figure") {
            roles[id] = match dom.tag(id) {
                "a" if dom.nodes[id].listens => "link",
                _ if is_draggable(dom, id) => "draggable",
                _ => "clickable",
            };
        }
    }
}
