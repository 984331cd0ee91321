//! The computed styles that we ask for, and how their values are read.

use crate::model::style::{Color, Cursor, Display, Overflow, Position, Spacing, Style};

/// Each one adds about 2% to the time of a capture.
pub(crate) const PROPERTIES: [&str; 20] = [
    "display",
    "visibility",
    "opacity",
    "overflow",
    "position",
    "cursor",
    "pointer-events",
    "white-space-collapse",
    // The colour that glyphs are painted in: `color`, unless this overrides it.
    "-webkit-text-fill-color",
    "background-color",
    "background-image",
    "clip",
    "clip-path",
    "content-visibility",
    "-webkit-text-security",
    "filter",
    "z-index",
    // Unlike `text-decoration-line`, this includes the lines that ancestors draw.
    "-webkit-text-decorations-in-effect",
    "transform",
    "backface-visibility",
];

pub(super) fn parse(values: [&str; PROPERTIES.len()]) -> Style {
    let [
        display,
        visibility,
        opacity,
        overflow,
        position,
        cursor,
        pointer_events,
        white_space,
        color,
        background,
        image,
        clip,
        clip_path,
        content_visibility,
        text_security,
        filter,
        z_index,
        decorations,
        transform,
        backface,
    ] = values;
    let (overflow_x, overflow_y) = overflow.split_once(' ').unwrap_or((overflow, overflow));
    let opacity = number(opacity).unwrap_or(1.0) * filter_opacity(filter);
    let is_sticky = position == "sticky";
    let position = match position {
        "absolute" => Position::Absolute,
        "fixed" => Position::Fixed,
        "relative" | "sticky" => Position::Relative,
        _ => Position::Static,
    };
    Style {
        display: match display {
            "inline" | "contents" | "ruby" | "math" => Display::Inline,
            _ if display.starts_with("inline") => Display::InlineBlock,
            _ => Display::Block,
        },
        is_undisplayed: display == "none",
        arranges_children: display.ends_with("flex") || display.ends_with("grid"),
        is_sticky,
        is_struck_out: decorations.contains("line-through"),
        is_turned_over: arguments(transform, "matrix3d")
            .and_then(|cells| number(cells.get(10)?))
            .is_some_and(|z| z < 0.0),
        hides_back: backface == "hidden",
        invisible: matches!(visibility, "hidden" | "collapse"),
        transparent: opacity < 0.05,
        translucent: opacity < 1.0,
        overflow: [parse_overflow(overflow_x), parse_overflow(overflow_y)],
        position,
        cursor: match cursor.rsplit(' ').next() {
            Some("pointer" | "zoom-in" | "zoom-out") => Cursor::Pointer,
            Some("grab" | "grabbing" | "move" | "all-scroll") => Cursor::Grab,
            Some(cursor) if cursor.ends_with("-resize") => Cursor::Resize,
            _ => Cursor::Other,
        },
        ignores_pointer: pointer_events == "none",
        spacing: match white_space {
            "preserve" | "break-spaces" | "preserve-spaces" => Spacing::Preserve,
            "preserve-breaks" => Spacing::PreserveBreaks,
            _ => Spacing::Collapse,
        },
        color: parse_color(color),
        background: parse_color(background),
        has_background_image: !matches!(image, "none" | ""),
        clipped_away: (position.is_out_of_flow() && clip_is_empty(clip)) || clip_path_is_empty(clip_path),
        is_shaped: !matches!(clip_path, "none" | ""),
        has_negative_z_index: z_index.starts_with('-'),
        hides_content: content_visibility == "hidden",
        defers_content: content_visibility == "auto",
        masks_text: !matches!(text_security, "none" | ""),
    }
}

fn filter_opacity(filter: &str) -> f32 {
    filter.split(' ').filter_map(|function| number(arguments(function, "opacity")?.first()?)).product()
}

fn parse_overflow(value: &str) -> Overflow {
    match value {
        "hidden" | "clip" => Overflow::Clip,
        "auto" | "scroll" => Overflow::Scroll,
        _ => Overflow::Visible,
    }
}

/// The arguments of `name(…)`.
fn arguments<'a>(value: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let (inside, _) = value.strip_prefix(name)?.strip_prefix('(')?.split_once(')')?;
    Some(inside.split([',', ' ']).filter(|argument| !argument.is_empty()).collect())
}

fn number(argument: &str) -> Option<f32> {
    argument.trim_end_matches(['p', 'x', '%']).parse().ok()
}

fn parse_color(value: &str) -> Color {
    let channels = arguments(value, "rgb").or_else(|| arguments(value, "rgba")).unwrap_or_default();
    match channels.into_iter().filter_map(number).collect::<Vec<_>>()[..] {
        [r, g, b] => Color { rgb: Some([r as u8, g as u8, b as u8]), alpha: 1.0 },
        [r, g, b, alpha] => Color { rgb: Some([r as u8, g as u8, b as u8]), alpha },
        // Other colour spaces, such as `oklch(0.5 0.1 20 / 0.4)`.
        _ => {
            let alpha = value.rsplit_once("/ ").and_then(|(_, alpha)| number(alpha.trim_end_matches(')')));
            Color { rgb: None, alpha: alpha.unwrap_or(1.0) }
        }
    }
}

fn clip_is_empty(clip: &str) -> bool {
    let Some([top, right, bottom, left]) = arguments(clip, "rect").and_then(|edges| <[_; 4]>::try_from(edges).ok())
    else {
        return false;
    };
    let is_shut = |start, end| number(end).is_some_and(|end| end - number(start).unwrap_or(0.0) <= 1.0);
    is_shut(top, bottom) || is_shut(left, right)
}

fn clip_path_is_empty(path: &str) -> bool {
    if let Some(insets) = arguments(path, "inset") {
        let percent = |inset: &&str| inset.strip_suffix('%').and_then(number).unwrap_or(0.0);
        let insets: Vec<f32> = insets.iter().take_while(|inset| **inset != "round").map(percent).collect();
        let top = insets.first().unwrap_or(&0.0);
        let right = insets.get(1).unwrap_or(top);
        return top + insets.get(2).unwrap_or(top) >= 100.0 || right + insets.get(3).unwrap_or(right) >= 100.0;
    }
    if let Some(radii) = arguments(path, "circle").or_else(|| arguments(path, "ellipse")) {
        return radii.first().and_then(|radius| number(radius)) == Some(0.0);
    }
    let Some(points) = arguments(path, "polygon") else { return false };
    let is_flat = |axis: usize| points.iter().skip(axis).step_by(2).all(|point| *point == points[axis]);
    !path.contains("calc") && (is_flat(0) || is_flat(1))
}
