//! The halves of a click and of a key press, and the moves in between.
//!
//! What goes down here stays down until it is let up, the run ends or the person takes the space.

use super::drag::{MOVES, find_waypoint, towards};
use super::keyboard::read_focus;
use super::keys::{Key, Modifiers};
use super::mouse::{Button, Click, Spot};
use super::receipt::Receipt;
use super::{clipboard, input, lifecycle};
use crate::page::Op;
use crate::page::geometry::Point;
use crate::page::locate::position::describe_point;
use crate::tab::state::ActionKind;
use crate::{Error, Result};

const MAX_STEPS: u32 = 1000;

pub(crate) fn pointer(op: &Op) -> Option<Point> {
    op.tab().pointer().map(|(x, y)| Point { x, y })
}

pub(super) fn modifiers(op: &Op) -> Modifiers {
    Modifiers::from_bits(op.tab().held_modifiers().into()).unwrap_or_default()
}

pub(crate) async fn move_mouse(op: &Op, to: Point, steps: u32) -> Result<Receipt> {
    if !(1..=MAX_STEPS).contains(&steps) {
        return Err(Error::InvalidArgument(format!("steps is from 1 to {MAX_STEPS}.")));
    }
    let action = async { glide(op, describe_point(op, to).await?, to, steps).await };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

/// A hover with a button held. What is dragged may lie over the spot, and a native drag sends it no pointer events.
pub(super) async fn drag_to(op: &Op, spot: &Spot) -> Result<Receipt> {
    let end = find_waypoint(op, spot, true).await?;
    glide(op, end.label, end.point, MOVES).await
}

async fn glide(op: &Op, label: String, to: Point, steps: u32) -> Result<Receipt> {
    input::begin(op);
    op.observer().on_pointer(to);
    let from = pointer(op).unwrap_or_default();
    // Moves that were sent together would reach the page as one.
    for done in 1..=steps {
        let moved = Click::default().moved(towards(from, to, f64::from(done) / f64::from(steps)), false);
        input::await_delivery(op, vec![input::send(op, &moved)]).await?;
    }
    Ok(Receipt::on(label))
}

pub(crate) async fn set_button(op: &Op, button: Button, count: u32, down: bool) -> Result<Receipt> {
    let action = async {
        let (name, bit) = button.protocol();
        let at = pointer(op).ok_or(Error::Refused("The pointer is nowhere yet. Move it first.".into()))?;
        match (down, op.tab().held_buttons() & bit != 0) {
            (true, true) => return Err(Error::Refused(format!("The {name} button is down already."))),
            (false, false) => {
                return Err(Error::Refused(format!(
                    "The {name} button is not down. A button is released when its script ends."
                )));
            }
            _ => {}
        }
        let (receipt, mouse) = (Receipt::on(describe_point(op, at).await?), Click { button, ..Click::default() });
        if down {
            clipboard::guard_button(op, button).await?;
            input::send_mouse(op, &[mouse.pressed(at, count)]).await?;
            op.tab().hold_pressed_input();
        } else {
            if op.tab().has_dragged() {
                // `dragover`, which must accept a drop, comes only with a move after `dragenter`.
                input::send_mouse(op, &[mouse.moved(at, true)]).await?;
            }
            input::send_mouse(op, &[mouse.released(at, count)]).await?;
        }
        input::flush(op).await.map(|()| receipt)
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

pub(crate) async fn set_key(op: &Op, key: &Key, down: bool) -> Result<Receipt> {
    let action = async {
        let (element, focus) = read_focus(op).await?;
        op.observer().on_key(focus.facts.is_sensitive());
        let key = key.under(modifiers(op));
        let mut strokes = key.strokes();
        let releases = strokes.split_off(strokes.len() / 2);
        input::begin(op);
        if down {
            clipboard::guard_key(op, &key).await?;
            strokes.iter_mut().for_each(|stroke| stroke.auto_repeat = op.tab().holds_key(&stroke.code).then_some(true));
            input::send_keys(op, &strokes).await?;
            op.tab().hold_pressed_input();
        } else {
            input::send_keys(op, &releases).await?;
        }
        input::flush_from(op, &element).await.map(|()| Receipt::on(element.label))
    };
    lifecycle::perform(op, key.action_kind(), action).await
}
