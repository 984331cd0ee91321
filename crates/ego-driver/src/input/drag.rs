//! Drags, of the pointer kind and of the HTML kind. The browser turns the same mouse events into either.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::pointer::{Subject, Verdict};
use crate::locate::Pick;
use crate::op::Op;
use crate::page::ACTION_TIMEOUT;
use crate::tab::state::Cause;
use crate::world::{World, bare_step, step};
use crate::{Button, Click, Error, Obstacle, Page, Point, Receipt, Result, Spot};

/// Libraries start a drag only after some pixels, and find the drop target from the moves on the way.
const STEPS: u32 = 6;
const START_DISTANCE: f64 = 10.0;

/// How to drag. The default is the left button, without pauses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drag {
    pub button: Button,
    /// A pause after the press and at each point, for pages that want a long press.
    pub delay: Duration,
}

#[derive(Deserialize)]
struct DragSeen {
    native: bool,
    dropped: bool,
}

impl Page {
    /// Presses at the first spot, moves through the others, and releases at the last.
    pub async fn drag(&self, path: &[Spot], drag: Drag) -> Result<Receipt> {
        let [from, rest @ ..] = path else { return Err(too_short()) };
        if rest.is_empty() {
            return Err(too_short());
        }
        self.run(ACTION_TIMEOUT, |op| async move { op.act(Cause::Pointer, op.drag(from, rest, drag)).await }).await
    }
}

fn too_short() -> Error {
    Error::InvalidArgument("dragMouse needs at least two points: dragMouse([from, to]).".into())
}

impl Op {
    async fn drag(&self, from: &Spot, rest: &[Spot], drag: Drag) -> Result<Receipt> {
        let mouse = Click { button: drag.button, ..Click::default() };
        self.check_destinations(rest).await?;
        let (source, source_world, start) = self.retrying(|| self.grab(from, mouse)).await?;
        let (mut at, mut destination, mut worlds) = (start, String::new(), vec![source_world]);
        for (leg, spot) in rest.iter().enumerate() {
            tokio::time::sleep(drag.delay).await;
            if leg == 0 {
                // The drag begins before any scrolling moves its source away.
                let (.., to) = self.place_of(spot, false).await?;
                at = towards(at, to, (START_DISTANCE / (to.x - at.x).hypot(to.y - at.y)).min(1.0));
                self.glide(start, at, 2, mouse).await?;
            }
            let (label, world, to) = self.place_of(spot, true).await?;
            let is_drawing = rest.len() > 2 && matches!(spot, Spot::Point(_));
            self.glide(at, to, if is_drawing { 1 } else { STEPS }, mouse).await?;
            (at, destination) = (to, label);
            if worlds.iter().all(|known| known.frame != world.frame) {
                self.in_document::<()>(&world, bare_step("watchDrag")).await?;
                worlds.push(world);
            }
        }
        // `dragover`, which must accept the drop, comes only with a move after `dragenter`.
        self.glide(at, at, 1, mouse).await?;
        tokio::time::sleep(drag.delay).await;
        self.delivered(vec![self.input(&mouse.released(at, 1))]).await?;
        let receipt = Receipt::on(format!("{source} to {destination}"));
        let is_dropped = self
            .within(Duration::from_millis(500))
            .eventually(|| async {
                let mut seen = Vec::new();
                for world in &worlds {
                    seen.push(self.after_input(self.in_document::<DragSeen>(world, bare_step("readDrag"))).await?);
                }
                Ok(seen.iter().any(|seen| seen.as_ref().is_none_or(|seen| seen.dropped))
                    || !seen.iter().flatten().any(|seen| seen.native))
            })
            .await?;
        if is_dropped {
            Ok(receipt)
        } else {
            Err(Error::NotApplied {
                element: source,
                outcome: format!("was dragged, but {destination} did not accept the drop."),
            })
        }
    }

    /// Fails before the press if a destination is missing or covered.
    async fn check_destinations(&self, spots: &[Spot]) -> Result<()> {
        for spot in spots {
            let Spot::Element(target, offset) = spot else { continue };
            let check = step("checkDestination", json!({ "offset": offset }));
            self.retrying(|| self.locate::<()>(target, Pick::OnlyVisible, &check)).await?;
        }
        Ok(())
    }

    async fn grab(&self, from: &Spot, mouse: Click) -> Result<(String, World, Point)> {
        let Spot::Element(target, offset) = from else {
            let (label, world, at) = self.place_of(from, true).await?;
            self.in_document::<()>(&world, bare_step("watchDrag")).await?;
            self.send_mouse(&[mouse.moved(at, false), mouse.pressed(at, 1)]).await?;
            return Ok((label, world, at));
        };
        let aim = json!({ "guard": "press", "offset": offset, "patient": true, "enabled": true });
        let mut aimed = self.aim(Subject::Target(target), aim).await?;
        self.send_mouse(&[mouse.moved(aimed.point, false), mouse.pressed(aimed.point, 1)]).await?;
        let element = aimed.element.clone();
        let error = match aimed.verdict(false).await? {
            Some(Verdict::Landed) => return Ok((element.label, element.world, aimed.point)),
            Some(Verdict::Missed(by)) => element.blocked(Obstacle::Covered(by)),
            _ => element.not_applied("could not be dragged: the page changed at the press."),
        };
        self.tab.release_held_input();
        Err(error)
    }

    async fn place_of(&self, spot: &Spot, reveal: bool) -> Result<(String, World, Point)> {
        match spot {
            Spot::Point(point) => Ok((self.describe_point(*point).await?, self.main_world().await?, *point)),
            Spot::Element(target, offset) => {
                let (element, point) =
                    self.retrying(|| self.centre_of(target, Pick::OnlyVisible, *offset, reveal)).await?;
                Ok((element.label, element.world, point))
            }
        }
    }

    /// Each move is awaited: moves sent together would reach the page as one.
    async fn glide(&self, from: Point, to: Point, steps: u32, mouse: Click) -> Result<()> {
        for step in 1..=steps {
            self.reply(self.input(&mouse.moved(towards(from, to, f64::from(step) / f64::from(steps)), true))).await?;
        }
        Ok(())
    }
}

fn towards(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
