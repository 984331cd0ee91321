//! What an SVG lays out but never paints.

use super::dom::{Dom, Id};

const MAX_DEPTH: usize = 16;

/// Whether the element holds definitions, which are drawn only where something refers to them.
pub(super) fn is_definition(dom: &Dom, id: Id) -> bool {
    matches!(dom.tag(id), "defs" | "symbol" | "clippath" | "mask" | "pattern" | "marker")
}

/// Whether the markup gives a text neither fill nor stroke.
pub(super) fn is_unpainted(dom: &Dom, text: Id) -> bool {
    let inherited = |property| dom.ancestors(text).take(MAX_DEPTH).find_map(|outer| declared(dom, outer, property));
    let is_off = |paint, opacity| {
        let is_clear = inherited(opacity).and_then(|opacity| opacity.parse::<f32>().ok()).is_some_and(|o| o < 0.05);
        is_clear || matches!(inherited(paint), Some("none" | "transparent"))
    };
    // Icons put `fill="none"` on the whole picture, and a style sheet then gives their text a colour.
    let is_off_nearby = dom
        .ancestors(text)
        .take_while(|&outer| dom.tag(outer) != "svg")
        .take(MAX_DEPTH)
        .any(|outer| declared(dom, outer, "fill").is_some() || declared(dom, outer, "fill-opacity").is_some());
    is_off_nearby
        && matches!(dom.tag(dom.parent(text)), "text" | "tspan" | "textpath")
        && is_off("fill", "fill-opacity")
        && (inherited("stroke").is_none() || is_off("stroke", "stroke-opacity"))
}

fn declared<'a>(dom: &'a Dom, id: Id, property: &str) -> Option<&'a str> {
    let mut rules = dom.attribute(id, "style").unwrap_or_default().split(';').filter_map(|rule| rule.split_once(':'));
    let inline = rules.find(|(name, _)| name.trim() == property).map(|(_, value)| value.trim());
    inline.or_else(|| dom.attribute(id, property))
}
