//! What we need to know of a node's computed style.

#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    pub display: Display,
    /// `display: none`. Only a group in an SVG still has a box then.
    pub is_undisplayed: bool,
    /// A flex or grid container, which can show its children in any order.
    pub arranges_children: bool,
    pub invisible: bool,
    pub transparent: bool,
    pub translucent: bool,
    pub overflow: [Overflow; 2],
    pub position: Position,
    pub is_sticky: bool,
    pub cursor: Cursor,
    pub ignores_pointer: bool,
    pub spacing: Spacing,
    pub color: Color,
    pub background: Color,
    pub has_background_image: bool,
    /// `clip` or `clip-path` leaves nothing.
    pub clipped_away: bool,
    /// Has a `clip-path`, so it may paint less than its box.
    pub is_shaped: bool,
    pub has_negative_z_index: bool,
    pub hides_content: bool,
    /// The content gets no layout until it nears the viewport.
    pub defers_content: bool,
    pub masks_text: bool,
    pub is_struck_out: bool,
    /// Its transform turns its back to the front of its parent.
    pub is_turned_over: bool,
    pub hides_back: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Display {
    #[default]
    Inline,
    InlineBlock,
    Block,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Overflow {
    #[default]
    Visible,
    Clip,
    Scroll,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Position {
    #[default]
    Static,
    Relative,
    Absolute,
    Fixed,
}

impl Position {
    pub fn is_out_of_flow(self) -> bool {
        matches!(self, Position::Absolute | Position::Fixed)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Cursor {
    #[default]
    Other,
    Pointer,
    Grab,
    Resize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Spacing {
    #[default]
    Collapse,
    PreserveBreaks,
    Preserve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Color {
    /// `None` outside sRGB.
    pub rgb: Option<[u8; 3]>,
    pub alpha: f32,
}

impl Color {
    /// How far this colour is from the one behind it, summed over the channels. No background counts as white.
    pub fn contrast_with(self, background: Color) -> Option<f32> {
        let behind = background.rgb.filter(|_| background.alpha > 0.5).unwrap_or([255; 3]);
        Some(
            self.rgb?.iter().zip(behind).map(|(own, behind)| f32::from(own.abs_diff(behind))).sum::<f32>() * self.alpha,
        )
    }
}
