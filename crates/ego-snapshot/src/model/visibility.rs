//! The one definition of "visible": a person can see the node, now or by scrolling.

use std::collections::HashMap;

use super::clipping::{Clip, SCREEN_READER_BOX, clip_content, frame_reach};
use super::dom::{Dom, Id, Kind, WalkEvent};
use super::geometry::{X, Y};
use super::labels::Labels;
use super::style::{Color, Position};
use super::{modal, occlusion, svg};

/// How many boxes may lie between a node and the one that a person takes it for.
const MAX_WRAPPERS: usize = 3;
const WHITE: [u8; 3] = [255; 3];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Visibility {
    /// Has a box and is not `visibility: hidden`: a screen reader would find it.
    pub rendered: bool,
    /// Has room where it can be seen, whether or not it is painted there.
    pub placed: bool,
    /// Painted with no opacity, or in a colour that cannot be seen.
    pub faded: bool,
    /// Placed and not faded.
    pub visible: bool,
    /// It is visible, or something in it is.
    pub shows: bool,
    /// It is visible without scrolling, or something in it is.
    pub on_screen: bool,
    /// Lies behind a modal.
    pub covered: bool,
    /// Covers the page and holds content of its own, without saying that it is a dialog.
    pub is_modal: bool,
}

impl Visibility {
    pub fn fade(&mut self) {
        *self = Visibility { faded: true, visible: false, shows: false, on_screen: false, ..*self };
    }
}

/// What a node inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    in_flow: Clip,
    absolute: Clip,
    fixed: Clip,
    faded: bool,
    skipped: bool,
    /// The plain colour behind, if it is known.
    backdrop: Option<[u8; 3]>,
    /// Transparent text may be showing a gradient.
    over_image: bool,
    in_svg: bool,
    /// Its back faces the person, as one side of a card that flips always does.
    faces_away: bool,
}

/// The visibility of every node. Also tells `labels` which of them stand in for a hidden input.
pub(crate) fn compute(dom: &Dom, labels: &mut Labels) -> Vec<Visibility> {
    let mut visibility = vec![Visibility::default(); dom.nodes.len()];
    let mut stack: Vec<Surroundings> = Vec::new();
    let mut camouflaged = Vec::new();
    for visit in dom.walk(0) {
        let WalkEvent::Enter(id) = visit else {
            stack.pop();
            continue;
        };
        let outer = stack.last().copied().unwrap_or_default();
        if dom.nodes[id].kind == Kind::Document {
            stack.push(enter_frame(dom, id, outer, visibility[dom.parent(id)]));
            continue;
        }
        let (own, inner) = judge(dom, id, outer);
        if own.visible && dom.nodes[id].drawn != 0 && is_camouflaged(dom.style(id).color, inner) {
            camouflaged.push(id);
        }
        visibility[id] = own;
        stack.push(inner);
    }
    for text in occlusion::with_nothing_behind(dom, &visibility, &camouflaged) {
        visibility[text].fade();
    }
    for (opaque_box, text) in occlusion::overlaps(dom, &visibility) {
        if dom.paint_order(opaque_box) > dom.paint_order(text) {
            visibility[text].fade();
        }
    }
    for id in (1..visibility.len()).rev() {
        let Visibility { shows, on_screen, .. } = visibility[id];
        let parent = &mut visibility[dom.parent(id)];
        parent.shows |= shows;
        parent.on_screen |= on_screen;
    }
    modal::mark_covered(dom, &mut visibility);
    for id in 0..visibility.len() {
        let is_input = || matches!(dom.tag(id), "input" | "select") || (dom.tag(id) == "button" && is_toggle(dom, id));
        if !visibility[id].visible && is_input() {
            reveal_styled_input(dom, &mut visibility, labels, id);
        }
    }
    reveal_areas(dom, &mut visibility);
    visibility
}

pub(crate) fn is_visible_text(dom: &Dom, visibility: &[Visibility], id: Id) -> bool {
    visibility[id].visible && dom.nodes[id].kind == Kind::Text
}

pub(crate) fn depends_on_paint_order(dom: &Dom, visibility: &[Visibility]) -> bool {
    modal::overlays(dom, visibility).next().is_some() || !occlusion::overlaps(dom, visibility).is_empty()
}

fn enter_frame(dom: &Dom, id: Id, outer: Surroundings, owner: Visibility) -> Surroundings {
    let frame = dom.frame(id);
    if id != 0 && !owner.visible {
        return Surroundings { skipped: true, ..Surroundings::default() };
    }
    let view = if id == 0 { frame.viewport } else { frame.viewport.intersection(outer.in_flow.view) };
    let html = dom.children(id).find(|&child| dom.is_element(child));
    // Under a dark colour scheme the canvas is not white, and the root's text is.
    let is_light = id == 0 && html.is_some_and(|html| dom.style(html).color.rgb != Some(WHITE));
    let clip = Clip { reach: html.map_or(frame.content, |html| frame_reach(dom, html)), view };
    let fixed = Clip { reach: frame.viewport, view };
    Surroundings {
        in_flow: clip,
        absolute: clip,
        fixed,
        backdrop: is_light.then_some(WHITE),
        ..Surroundings::default()
    }
}

fn judge(dom: &Dom, id: Id, outer: Surroundings) -> (Visibility, Surroundings) {
    let (node, style) = (&dom.nodes[id], dom.style(id));
    let mut inner = outer;
    inner.skipped |=
        is_in_closed_details(dom, id) || style.is_undisplayed || (outer.in_svg && svg::is_definition(dom, id));
    let Some(layout) = node.layout.filter(|_| !inner.skipped) else { return (Visibility::default(), inner) };
    let mut clip = outer.in_flow;
    // A text node reports its parent's style, which has been applied already.
    if node.kind != Kind::Text {
        if style.clipped_away {
            (inner.in_flow, inner.absolute, inner.fixed) = Default::default();
        }
        clip = match style.position {
            Position::Absolute => inner.absolute,
            Position::Fixed => inner.fixed,
            _ => inner.in_flow,
        };
        inner.in_flow = clip_content(dom, id, clip);
        if style.defers_content && layout.rect.size(X) > SCREEN_READER_BOX {
            // Until it nears the viewport the box has a stand-in height, which its content may outgrow.
            inner.in_flow.view = inner.in_flow.view.intersection(layout.rect);
            inner.in_flow.reach.end[Y] =
                if layout.rect.start[Y] <= clip.reach.end[Y] { f32::MAX } else { clip.reach.end[Y] };
        }
        if style.position != Position::Static {
            inner.absolute = inner.in_flow;
        }
        inner.faces_away ^= style.is_turned_over;
        inner.faded |= style.transparent || (inner.faces_away && style.hides_back);
        inner.skipped |= style.hides_content;
        inner.in_svg |= dom.tag(id) == "svg";
        if style.has_background_image || style.background.alpha > 0.0 {
            inner.over_image = style.has_background_image;
            inner.backdrop = style.background.rgb.filter(|_| style.background.alpha == 1.0 && !inner.over_image);
        }
    }
    let is_text = node.drawn != 0 && node.kind != Kind::Element;
    let is_large_enough =
        layout.rect.size(Y) > SCREEN_READER_BOX || (!is_text && layout.rect.size(X) > SCREEN_READER_BOX);
    let has_room = clip.reach.size(X) > SCREEN_READER_BOX && clip.reach.size(Y) > SCREEN_READER_BOX;
    let rendered = !style.invisible;
    let placed = rendered && is_large_enough && has_room && layout.rect.overlaps(clip.reach);
    let has_no_colour = || {
        if inner.in_svg {
            return svg::is_unpainted(dom, id);
        }
        style.color.alpha < 0.05 && !inner.over_image && !is_text_layer(dom, id)
    };
    let faded = inner.faded || (is_text && has_no_colour());
    let visible = placed && !faded;
    let on_screen = visible && layout.rect.overlaps(clip.view);
    (Visibility { rendered, placed, faded, visible, shows: visible, on_screen, ..Visibility::default() }, inner)
}

/// A document viewer paints a page on a canvas, and lays the same words over it, transparent, to be selected.
fn is_text_layer(dom: &Dom, text: Id) -> bool {
    let around = || dom.ancestors(text).take(MAX_WRAPPERS + 2);
    let is_canvas_beneath = |id: Id| dom.tag(id) == "canvas" && dom.rect(id).overlaps(dom.rect(text));
    let mut neighbours = around().flat_map(|outer| dom.preceding_siblings(outer).take(2));
    around().take(2).any(|outer| dom.style(outer).position == Position::Absolute)
        && neighbours.any(|neighbour| dom.subtree(neighbour).take(4).any(is_canvas_beneath))
}

/// The content of a closed `<details>` keeps its boxes once it has had them.
fn is_in_closed_details(dom: &Dom, id: Id) -> bool {
    let parent = dom.parent(id);
    dom.tag(parent) == "details"
        && !dom.has(parent, "open")
        && dom.tag(id) != "summary"
        && dom.nodes[id].kind != Kind::Generated
}

fn is_camouflaged(color: Color, around: Surroundings) -> bool {
    let Some((text, backdrop)) = color.rgb.zip(around.backdrop) else { return false };
    !around.in_svg && text.iter().zip(backdrop).all(|(text, backdrop)| text.abs_diff(backdrop) <= 3)
}

/// A hidden input shows if a person uses it through its label, or through what is drawn beneath it.
fn reveal_styled_input(dom: &Dom, visibility: &mut [Visibility], labels: &mut Labels, input: Id) {
    // This is a custom widget's copy of its value, kept for the form. The widget has a role of its own.
    if (dom.is_true(input, "aria-hidden") || (dom.tag(input) == "select" && dom.has(input, "hidden")))
        && dom.attribute(input, "tabindex") == Some("-1")
        && dom.input_type(input) != "file"
    {
        return;
    }
    let mut around = dom.ancestors(input).take(MAX_WRAPPERS);
    let is_box = matches!(dom.input_type(input), "checkbox" | "radio");
    if is_box && around.any(|outer| is_toggle(dom, outer) && visibility[outer].shows) {
        return;
    }
    let is_clicked = matches!(dom.input_type(input), "checkbox" | "radio" | "file") || is_toggle(dom, input);
    let label = labels.of(input).iter().copied().find(|&label| is_clicked && visibility[label].shows);
    let may_be_overlay = is_clicked || dom.input_type(input) == "range" || dom.tag(input) == "select";
    // An empty field may be transparent while its label floats in its place.
    let is_in_label =
        labels.of(input).iter().any(|&label| dom.subtree(label).contains(&input) && visibility[label].shows);
    let is_overlay = (may_be_overlay || is_in_label) && visibility[input].placed && dom.style(input).transparent;
    let beneath = Some(dom.parent(input)).filter(|&parent| is_overlay && visibility[parent].visible);
    let Some(shown) = label.or(beneath).or_else(|| widget_around(dom, visibility, input)) else { return };
    if let Some(label) = label {
        labels.set_stand_in(input, label);
    }
    let Visibility { on_screen, covered, .. } = visibility[shown];
    visibility[input] = Visibility { shows: true, on_screen, covered, ..visibility[input] };
}

fn is_toggle(dom: &Dom, id: Id) -> bool {
    matches!(dom.attribute(id, "role"), Some("checkbox" | "radio" | "switch"))
}

/// The visible part of a custom slider, dropdown or checkbox that keeps a real input for the keyboard, shrunk or
/// transparent.
fn widget_around(dom: &Dom, visibility: &[Visibility], input: Id) -> Option<Id> {
    let is_named = dom.has(input, "aria-label") || dom.has(input, "aria-labelledby");
    let is_widget = match dom.input_type(input) {
        "checkbox" | "radio" => is_named,
        kind => kind == "range" || dom.attribute(input, "role") == Some("combobox"),
    };
    let is_tiny = |id: Id| [X, Y].iter().all(|&axis| dom.rect(id).size(axis) <= SCREEN_READER_BOX);
    let is_concealed = |id: Id| dom.style(id).clipped_away || is_tiny(id);
    let hides_itself = dom.style(input).transparent || is_concealed(input) || is_concealed(dom.parent(input));
    if !is_widget || !hides_itself || !visibility[input].rendered || dom.is_true(input, "aria-hidden") {
        return None;
    }
    let widget = dom.ancestors(input).take(MAX_WRAPPERS).find(|&outer| !is_concealed(outer));
    widget.filter(|&widget| visibility[widget].visible)
}

/// The links of an image map have no boxes. They are visible where their image is.
fn reveal_areas(dom: &Dom, visibility: &mut [Visibility]) {
    let images = (0..visibility.len()).filter(|&id| dom.tag(id) == "img" && visibility[id].visible);
    let users: HashMap<_, _> = images
        .filter_map(|image| Some((dom.attribute(image, "usemap")?.strip_prefix('#')?, visibility[image])))
        .collect();
    for area in (0..visibility.len()).filter(|&id| !users.is_empty() && dom.tag(id) == "area") {
        if let Some(image) = dom.attribute(dom.parent(area), "name").and_then(|name| users.get(name)) {
            visibility[area] = Visibility { visible: false, ..*image };
        }
    }
}
