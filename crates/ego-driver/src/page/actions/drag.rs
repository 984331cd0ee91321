//! Drags, of the pointer kind and of the HTML kind. The browser turns the same mouse events into either.

use std::time::Duration;

use super::click::{point_under, prepare_pointer};
use super::mouse::{Button, Click, Spot};
use super::receipt::Receipt;
use super::{clipboard, input, lifecycle, touch};
use crate::page::Op;
use crate::page::geometry::Point;
use crate::page::injected::World;
use crate::page::injected::functions::pointer::{
    CheckDropTarget, FindCentre, InputOutcome, IsDraggable, PointerAction, PreparePointer, ReadDrag, WatchDrag,
};
use crate::page::locate::position::{describe_point, point_of};
use crate::page::locate::{Pick, Subject, locate};
use crate::tab::state::ActionKind;
use crate::{Error, Obstacle, Result};

const DROP_TIMEOUT: Duration = Duration::from_millis(500);
/// Libraries start a drag only after some pixels, and find the drop target from the moves on the way.
pub(super) const MOVES: u32 = 6;
const START_DISTANCE: f64 = 10.0;

/// How to drag. The default is the left button, without pauses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drag {
    pub button: Button,
    /// A pause after the press and at each point, for pages that want a long press.
    pub delay: Duration,
    /// If something covers an element of the path, that gets the input.
    pub force: bool,
}

/// A point of the drag's path, with the element and the document that are there.
pub(super) struct Waypoint {
    pub label: String,
    world: World,
    pub point: Point,
}

pub(crate) async fn run(op: &Op, path: &[Spot], drag: Drag) -> Result<Receipt> {
    let [from, rest @ ..] = path else { return Err(too_short()) };
    if rest.is_empty() {
        return Err(too_short());
    }
    clipboard::guard_button(op, drag.button).await?;
    lifecycle::perform(op, ActionKind::Pointer, drag_along(op, from, rest, drag)).await
}

fn too_short() -> Error {
    Error::InvalidArgument("dragMouse needs at least two points: dragMouse([from, to]).".into())
}

async fn drag_along(op: &Op, from: &Spot, rest: &[Spot], drag: Drag) -> Result<Receipt> {
    let mouse = Click { button: drag.button, ..Click::default() };
    check_drop_targets(op, rest, drag.force).await?;
    let by_finger = uses_finger(op, from, drag.button).await?;
    let press = || async {
        match (press_on(op, from, mouse, by_finger).await, from) {
            (Err(Error::Blocked { obstacle: Obstacle::Covered(cover), .. }), Spot::Element(target, offset))
                if drag.force =>
            {
                press_on(op, &Spot::Point(point_under(op, &cover, target, *offset).await?), mouse, by_finger).await
            }
            (outcome, _) => outcome,
        }
    };
    let source = op.retry(press).await?;
    let (mut at, mut destination, mut worlds) = (source.point, String::new(), vec![source.world]);
    for (leg, spot) in rest.iter().enumerate() {
        tokio::time::sleep(drag.delay).await;
        if leg == 0 {
            // The drag begins before any scrolling moves its source away.
            let to = find_waypoint(op, spot, false).await?.point;
            let distance = (to.x - at.x).hypot(to.y - at.y);
            at = towards(at, to, (START_DISTANCE / distance).min(1.0));
            move_along(op, source.point, at, 2, mouse, by_finger).await?;
        }
        let next = find_waypoint(op, spot, true).await?;
        let is_drawing = rest.len() > 2 && matches!(spot, Spot::Point(_));
        move_along(op, at, next.point, if is_drawing { 1 } else { MOVES }, mouse, by_finger).await?;
        (at, destination) = (next.point, next.label);
        if worlds.iter().all(|known| known.frame != next.world.frame) {
            next.world.call(op, &WatchDrag {}).await?;
            worlds.push(next.world);
        }
    }
    // `dragover`, which must accept the drop, comes only with a move after `dragenter`.
    move_along(op, at, at, 1, mouse, by_finger).await?;
    tokio::time::sleep(drag.delay).await;
    input::await_delivery(op, vec![touch::send(op, &mouse.released(at, 1), by_finger)]).await?;
    let is_swipe = by_finger && matches!(rest.last(), Some(Spot::Point(_)));
    if !is_swipe && !op.capped_at(DROP_TIMEOUT).eventually(|| is_dropped(op, &worlds)).await? {
        let outcome = format!("was dragged, but {destination} did not accept the drop.");
        return Err(Error::NotApplied { element: source.label, outcome });
    }
    Ok(Receipt::on(format!("{} to {destination}", source.label)))
}

/// The browser's own kind of drag cannot be made with an emulated finger.
async fn uses_finger(op: &Op, from: &Spot, button: Button) -> Result<bool> {
    match from {
        _ if !touch::replaces(op, button) => Ok(false),
        Spot::Point(_) => Ok(true),
        Spot::Element(target, _) => Ok(!op.retry(|| locate(op, target, Pick::OnlyVisible, &IsDraggable {})).await?.1),
    }
}

/// Only a drag of the browser's own kind can be refused. A drop that left the page or opened a dialog was taken.
async fn is_dropped(op: &Op, worlds: &[World]) -> Result<bool> {
    let mut is_native = false;
    for world in worlds {
        match input::follow_up(op, world.call(op, &ReadDrag {})).await? {
            Some(state) if !state.dropped => is_native |= state.native,
            _ => return Ok(true),
        }
    }
    Ok(!is_native)
}

/// Fails before the press if a destination is missing or covered.
async fn check_drop_targets(op: &Op, spots: &[Spot], force: bool) -> Result<()> {
    for spot in spots {
        let Spot::Element(target, offset) = spot else { continue };
        let check = &CheckDropTarget { offset: *offset };
        op.retry(|| async {
            match locate(op, target, Pick::OnlyVisible, check).await {
                Err(Error::Blocked { obstacle: Obstacle::Covered(_), .. }) if force => Ok(()),
                checked => checked.map(drop),
            }
        })
        .await?;
    }
    Ok(())
}

async fn press_on(op: &Op, from: &Spot, mouse: Click, by_finger: bool) -> Result<Waypoint> {
    let Spot::Element(target, offset) = from else {
        let start = find_waypoint(op, from, true).await?;
        start.world.call(op, &WatchDrag {}).await?;
        touch::send_pointer(op, &[mouse.moved(start.point, false), mouse.pressed(start.point, 1)], by_finger).await?;
        return Ok(start);
    };
    let prepare =
        PreparePointer { action: PointerAction::DragStart, offset: *offset, words: None, require_stable: true };
    let mut prepared = prepare_pointer(op, Subject::Target(target), &prepare).await?;
    let (element, point) = (prepared.element.clone(), prepared.point);
    touch::send_pointer(op, &[mouse.moved(point, false), mouse.pressed(point, 1)], by_finger).await?;
    let error = match prepared.outcome(false).await? {
        Some(InputOutcome::Landed) => return Ok(Waypoint { label: element.label, world: element.world, point }),
        Some(InputOutcome::Missed(by)) => element.blocked(Obstacle::Covered(by)),
        _ => element.not_applied("could not be dragged: the page changed at the press."),
    };
    op.tab().release_pressed_input();
    Err(error)
}

pub(super) async fn find_waypoint(op: &Op, spot: &Spot, scroll: bool) -> Result<Waypoint> {
    match *spot {
        Spot::Point(point) => {
            Ok(Waypoint { label: describe_point(op, point).await?, world: World::main(op).await?, point })
        }
        Spot::Element(ref target, offset) => {
            let (element, point) = point_of(op, target, Pick::OnlyVisible, &FindCentre { offset, scroll }).await?;
            Ok(Waypoint { label: element.label, world: element.world, point })
        }
    }
}

/// Each move is awaited: moves sent together would reach the page as one.
async fn move_along(op: &Op, from: Point, to: Point, moves: u32, mouse: Click, by_finger: bool) -> Result<()> {
    for done in 1..=moves {
        let point = towards(from, to, f64::from(done) / f64::from(moves));
        op.reply(touch::send(op, &mouse.moved(point, true), by_finger)).await?;
    }
    Ok(())
}

pub(super) fn towards(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
