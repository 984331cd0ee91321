//! Turns the pointer into a finger, on a tab that emulates a phone or a tablet.

use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::{DispatchMouseEvent, DispatchTouchEvent, Done, SetPageScale};
use serde_json::json;
use tokio::time::Instant;

use super::input;
use super::mouse::{Button, Click};
use crate::Result;
use crate::page::Op;
use crate::page::geometry::Point;
use crate::page::injected::call_main;
use crate::page::injected::functions::document::TwoFrames;

/// The browser takes two taps within this time for a double tap.
const DOUBLE_TAP: Duration = Duration::from_millis(450);
/// The browser makes this the least scale that the page allows.
const ZOOMED_OUT: f64 = 0.01;

/// Whether a finger takes the place of this button.
pub(super) fn replaces(op: &Op, button: Button) -> bool {
    button == Button::Left && has_touch_screen(op)
}

fn has_touch_screen(op: &Op) -> bool {
    op.tab().touch_screen().is_some()
}

/// A phone may show only a part of a wide page's viewport, and input counts from that part's corner. Once it is zoomed
/// out, our points are the browser's too. The browser learns of the scale from a frame.
pub(super) async fn show_whole_viewport(op: &Op) -> Result<()> {
    if has_touch_screen(op) {
        op.retry(|| op.call(&SetPageScale { page_scale_factor: ZOOMED_OUT })).await?;
        call_main(op, &TwoFrames {}).await?;
    }
    Ok(())
}

/// Keeps the next tap from making a double tap with the last. Call it before aiming, since the page may move meanwhile.
pub(super) async fn await_fresh_tap(op: &Op) {
    let last_tap = op.tab().state().last_tap;
    if let Some(last_tap) = last_tap {
        tokio::time::sleep_until(last_tap + DOUBLE_TAP).await;
    }
}

/// Clicks with the mouse, or taps if a finger takes its place. Only a mouse can hover.
pub(super) async fn click_or_tap(op: &Op, click: Click, at: Point) -> Result<()> {
    let is_tap = click.clicks > 0 && replaces(op, click.button);
    let events = click.events(at);
    let mut parts = events.split_inclusive(|event| !click.delay.is_zero() && event.r#type == "mousePressed");
    send_pointer(op, parts.next().unwrap_or_default(), is_tap).await?;
    for part in parts {
        tokio::time::sleep(click.delay).await;
        input::await_delivery(op, part.iter().map(|event| send(op, event, is_tap)).collect()).await?;
    }
    if is_tap {
        op.tab().update(|state| state.last_tap = Some(Instant::now()));
        // The browser makes a click of a tap only after the page has had the touch.
        input::follow_up(op, call_main(op, &TwoFrames {})).await?;
    }
    Ok(())
}

/// Begins an action's input with these events, of the mouse or `by_finger`.
pub(super) async fn send_pointer(op: &Op, events: &[DispatchMouseEvent], by_finger: bool) -> Result<()> {
    if !by_finger {
        return input::send_mouse(op, events).await;
    }
    input::begin(op);
    events.last().iter().for_each(|last| op.observer().on_pointer(Point { x: last.x, y: last.y }));
    // A finger does not move while it is off the screen.
    let touches = events.iter().filter(|event| event.r#type != "mouseMoved" || event.buttons != 0);
    input::await_delivery(op, touches.map(|event| send(op, event, true)).collect()).await
}

/// Sends one event of the mouse, or what a finger does in its place.
pub(super) fn send(op: &Op, event: &DispatchMouseEvent, by_finger: bool) -> Pending<Done> {
    let point = vec![json!({ "x": event.x, "y": event.y })];
    let (r#type, touch_points) = match event.r#type {
        _ if !by_finger => return input::send(op, event),
        "mousePressed" => ("touchStart", point),
        "mouseMoved" => ("touchMove", point),
        _ => ("touchEnd", Vec::new()),
    };
    input::send(op, &DispatchTouchEvent { r#type, touch_points, modifiers: event.modifiers })
}
