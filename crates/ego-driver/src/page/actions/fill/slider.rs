//! Moves a slider that the page draws itself, by the keys and the pointer, so that it commits as it does for a person.

use crate::page::Op;
use crate::page::actions::click::prepare_pointer;
use crate::page::actions::input;
use crate::page::actions::mouse::Click;
use crate::page::actions::receipt::Receipt;
use crate::page::geometry::Point;
use crate::page::injected::Element;
use crate::page::injected::functions::pointer::{InputOutcome, PointerAction, PreparePointer};
use crate::page::injected::functions::widgets::{ReadSlider, SliderState};
use crate::page::locate::Subject;
use crate::text::escape_page_text;
use crate::{Obstacle, Result};

/// A value that is more steps away than this is reached by dragging.
const MAX_KEY_PRESSES: f64 = 60.0;
/// After a drag, keys cover what lies between two pixels, up to this many steps.
const MAX_FINE_PRESSES: f64 = 1000.0;
/// From this many steps on, the key for large steps is worth a try.
const LARGE_STEP_FROM: f64 = 12.0;
const MAX_DRAG_MOVES: u32 = 14;
/// The first move of a drag, which shows how far a pixel goes.
const TRIAL_DISTANCE: f64 = 24.0;
/// How many steps a bare thumb is moved to see which number follows it. A counter does not rise so evenly.
const TRIAL_STEPS: usize = 3;
/// The same for a thumb that takes no keys, in percent of its track.
const TRIAL_SHARE: f64 = 20.0;

struct Slider<'a> {
    op: &'a Op,
    element: &'a Element,
    state: SliderState,
    /// The value is the number that the page shows, and not the thumb's position or its count of steps.
    uses_readout: bool,
}

pub(super) async fn fill(op: &Op, element: &Element, value: &str) -> Result<Receipt> {
    let (number, is_percentage) = value.trim().strip_suffix('%').map_or((value, false), |number| (number, true));
    let wanted = number.trim().parse().map_err(|_| element.unsuitable("is a slider, and takes a number."))?;
    input::begin(op);
    let set = async {
        let state = element.call(op, &ReadSlider { moved_from: None }).await?;
        let original = state.value;
        let mut slider = Slider { op, element, state, uses_readout: false };
        let refusal = match slider.set(wanted, is_percentage).await? {
            Ok(shown) => return Ok(shown),
            Err(refusal) => refusal,
        };
        slider.uses_readout = false;
        slider.move_to(original).await?;
        let (held, unit) = match slider.state {
            SliderState { is_position: true, readout: None, value, .. } => (value, "% of its length"),
            SliderState { readout, value, .. } => (readout.unwrap_or(value), ""),
        };
        Err(element.not_applied(format!("{refusal} It now holds {held}{unit}.")))
    };
    let receipt = Receipt::on(&element.label);
    // What stood in the way after the first key is no reason to begin again.
    let shown = input::follow_up(op, set).await.map_err(|error| super::as_final(element, error))?;
    Ok(shown.map_or(receipt.clone(), |shown| receipt.with_value(&shown, false)))
}

impl Slider<'_> {
    /// Gives the value in the page's words, or why the slider has to be moved back.
    async fn set(&mut self, wanted: f64, is_percentage: bool) -> Result<Result<String, String>> {
        const NO_SCALE: &str = "does not show its value or its range. Give a share of its length, as in \"65%\".";
        if self.state.is_position {
            let step = self.try_out().await?;
            self.uses_readout = self.state.readout.is_some();
            if is_percentage && self.state.readout.is_some_and(|readout| (readout - self.state.value).abs() > 0.5) {
                return Ok(Err("shows its value beside it. Give that, not a percentage.".into()));
            }
            if !is_percentage && !self.uses_readout && (step - 1.0).abs() > 1e-3 {
                return Ok(Err(NO_SCALE.into()));
            }
        }
        let mut has_arrived = false;
        if !self.state.is_position && self.state.readout.is_none_or(|amount| amount == self.state.value) {
            has_arrived = self.move_to(wanted).await?;
        }
        // The amount that a slider gives in words is the one meant, where its value only counts steps.
        self.uses_readout |=
            !self.state.is_position && self.state.readout.is_some_and(|amount| amount != self.state.value);
        if self.state.is_position || self.uses_readout {
            has_arrived = self.move_to(wanted).await?;
        }
        if !has_arrived {
            let nearest = self.value();
            let missed = format!("does not stop at {wanted}: it came to {nearest}.");
            return Ok(Err(if nearest.is_nan() { NO_SCALE.into() } else { missed }));
        }
        if self.state.is_position && !self.uses_readout {
            let label = &self.element.label;
            self.op.observer().note(format!("{label} shows no value. It was set to {wanted}% of its length."));
            return Ok(Ok(format!("{wanted}%")));
        }
        if let Some(words) = self.state.text.take_if(|_| self.state.is_position) {
            // The number may be something that follows from the value, such as a price.
            let line = format!("{} states no value. It was set by the number in {words:?}.", self.element.label);
            self.op.observer().note(escape_page_text(&line));
        }
        Ok(Ok(self.state.text.take().unwrap_or_else(|| wanted.to_string())))
    }

    /// Moves a bare thumb out and a part of the way back, which shows whether a number on the page follows it. Gives the
    /// size of a key's step.
    async fn try_out(&mut self) -> Result<f64> {
        let start = self.value();
        let (out, back, share) = match start < 50.0 {
            true => ("ArrowRight", "ArrowLeft", TRIAL_SHARE),
            false => ("ArrowLeft", "ArrowRight", -TRIAL_SHARE),
        };
        let step = self.press(out).await?.abs();
        if step == 0.0 {
            self.drag_to(start + share).await?;
            self.drag_to(start + share / 2.0).await?;
            return Ok(step);
        }
        for key in [out; TRIAL_STEPS - 1].into_iter().chain([back]) {
            self.press(key).await?;
        }
        Ok(step)
    }

    /// NaN once the number that was taken for the value has stopped following the thumb.
    fn value(&self) -> f64 {
        if self.uses_readout { self.state.readout.unwrap_or(f64::NAN) } else { self.state.value }
    }

    async fn move_to(&mut self, wanted: f64) -> Result<bool> {
        if !self.step_to(wanted, MAX_KEY_PRESSES).await? && !self.is_at(wanted) && !self.value().is_nan() {
            self.drag_to(wanted).await?;
            self.step_to(wanted, MAX_FINE_PRESSES).await?;
        }
        Ok(self.is_at(wanted))
    }

    fn is_at(&self, wanted: f64) -> bool {
        (self.value() - wanted).abs() <= wanted.abs().max(1.0) * 1e-9
    }

    /// Reads the value anew, and gives how far it has moved.
    async fn read_move(&mut self) -> Result<f64> {
        let before = self.value();
        self.state = self.element.call(self.op, &ReadSlider { moved_from: Some(self.state.value) }).await?;
        Ok(self.value() - before)
    }

    async fn press(&mut self, key: &str) -> Result<f64> {
        if !self.state.has_focus {
            return Ok(0.0);
        }
        input::press_named(self.op, key).await?;
        self.read_move().await
    }

    /// Comes as near as the keys can. False if they do not work, or would take too many presses.
    async fn step_to(&mut self, wanted: f64, max_presses: f64) -> Result<bool> {
        if self.is_at(wanted) {
            return Ok(true);
        }
        let Some((arrows, step)) = self.find_arrows(wanted).await? else { return Ok(false) };
        let mut large_step = None;
        for _ in 0..max_presses as u32 {
            let distance = wanted - self.value();
            let (steps, direction) = (distance.abs() / step, usize::from(distance > 0.0));
            if steps < 0.501 || steps.is_nan() {
                return Ok(true);
            }
            let takes_large_step = large_step
                .map_or(steps >= LARGE_STEP_FROM, |large: f64| large > step && distance.abs() > large / 2.0 + step);
            if large_step.is_some_and(|large| distance.abs() / large.max(step) > max_presses) {
                return Ok(false);
            }
            if takes_large_step {
                let moved = self.press(["PageDown", "PageUp"][direction]).await?;
                large_step = Some(moved * distance.signum());
            } else {
                self.press(arrows[direction]).await?;
                // The slider is at a limit, or its steps are uneven and this one went past the value.
                if (wanted - self.value()).abs() >= distance.abs() {
                    return Ok(true);
                }
            }
        }
        Ok(self.is_at(wanted))
    }

    /// The keys that lower and raise the value, and the size of their step.
    async fn find_arrows(&mut self, wanted: f64) -> Result<Option<([&'static str; 2], f64)>> {
        let rises = wanted > self.value();
        for [lower, raise] in [["ArrowLeft", "ArrowRight"], ["ArrowDown", "ArrowUp"]] {
            let moved = self.press(if rises { raise } else { lower }).await?;
            if moved != 0.0 {
                // In a right-to-left page the keys are swapped.
                let arrows = if (moved > 0.0) == rises { [lower, raise] } else { [raise, lower] };
                return Ok(Some((arrows, moved.abs())));
            }
        }
        Ok(None)
    }

    /// Drags the thumb, and corrects each move by the value that the last one gave.
    async fn drag_to(&mut self, wanted: f64) -> Result<()> {
        let (op, mouse) = (self.op, Click::default());
        let prepare =
            PreparePointer { action: PointerAction::DragStart, offset: None, words: None, require_stable: true };
        let element = self.element;
        let mut prepared = op.retry(|| prepare_pointer(op, Subject::Element(element), &prepare)).await?;
        let start = prepared.point;
        input::send_mouse(op, &[mouse.moved(start, false), mouse.pressed(start, 1)]).await?;
        if let Some(InputOutcome::Missed(by)) = prepared.outcome(false).await? {
            return Err(self.element.blocked(Obstacle::Covered(by)));
        }
        self.state = self.element.call(op, &ReadSlider { moved_from: None }).await?;
        let is_vertical = self.state.is_vertical;
        let point_at = |offset: f64| match is_vertical {
            true => Point { y: (start.y - offset).max(0.0), ..start },
            false => Point { x: (start.x + offset).max(0.0), ..start },
        };
        let (mut offset, mut stride) = (0.0, TRIAL_DISTANCE.copysign(wanted - self.value()));
        for _ in 0..MAX_DRAG_MOVES {
            if self.is_at(wanted) || stride.abs() < 0.25 || stride.is_nan() {
                break;
            }
            offset += stride;
            op.reply(input::send(op, &mouse.moved(point_at(offset), true))).await?;
            let moved = self.read_move().await?;
            stride = match moved {
                0.0 if stride.abs() > 8.0 * TRIAL_DISTANCE => break,
                0.0 => stride * 2.0,
                moved => (wanted - self.value()) * stride / moved,
            };
        }
        input::await_delivery(op, vec![input::send(op, &mouse.released(point_at(offset), 1))]).await?;
        self.state = self.element.call(op, &ReadSlider { moved_from: None }).await?;
        Ok(())
    }
}
