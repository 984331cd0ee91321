//! Where and how to use the mouse, and the protocol events that make a click.

use std::time::Duration;

use ego_cdp::protocol::DispatchMouseEvent;

use super::keys::Modifiers;
use crate::page::geometry::Point;
use crate::page::locate::Target;
use crate::{Error, Result};

/// Where the pointer goes.
#[derive(Clone, Debug)]
pub enum Spot {
    Point(Point),
    /// An element, with an offset from its top left corner.
    Element(Target, Option<Point>),
}

impl<T: Into<Target>> From<T> for Spot {
    fn from(target: T) -> Self {
        Self::Element(target.into(), None)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

impl std::str::FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::Left, Self::Middle, Self::Right].into_iter().find(|button| button.protocol().0 == name).ok_or_else(
            || Error::InvalidArgument(format!("unsupported mouse button {name:?}. Use left, middle or right.")),
        )
    }
}

impl Button {
    pub(super) fn protocol(self) -> (&'static str, u8) {
        match self {
            Self::Left => ("left", 1),
            Self::Right => ("right", 2),
            Self::Middle => ("middle", 4),
        }
    }
}

/// How to click. The default is once, with the left button.
#[derive(Clone, Copy, Debug)]
pub struct Click {
    pub button: Button,
    /// 0 only hovers.
    pub clicks: u32,
    pub modifiers: Modifiers,
    /// How long the button stays down.
    pub delay: Duration,
    /// If something covers the element, that gets the input, and the receipt names it.
    pub force: bool,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, clicks: 1, modifiers: Modifiers::default(), delay: Duration::ZERO, force: false }
    }
}

impl Click {
    pub(super) fn moved(self, to: Point, held: bool) -> DispatchMouseEvent {
        let (button, buttons) = if held { self.button.protocol() } else { ("none", 0) };
        let (Point { x, y }, force) = (to, held.then_some(0.5));
        DispatchMouseEvent {
            r#type: "mouseMoved",
            x,
            y,
            modifiers: self.modifiers.bits(),
            button,
            buttons,
            force,
            ..Default::default()
        }
    }

    pub(super) fn pressed(self, at: Point, click_count: u32) -> DispatchMouseEvent {
        DispatchMouseEvent { r#type: "mousePressed", click_count, ..self.moved(at, true) }
    }

    pub(super) fn released(self, at: Point, click_count: u32) -> DispatchMouseEvent {
        DispatchMouseEvent { r#type: "mouseReleased", buttons: 0, force: None, ..self.pressed(at, click_count) }
    }

    pub(super) fn events(self, at: Point) -> Vec<DispatchMouseEvent> {
        let clicks = (1..=self.clicks).flat_map(|count| [self.pressed(at, count), self.released(at, count)]);
        [self.moved(at, false)].into_iter().chain(clicks).collect()
    }
}
