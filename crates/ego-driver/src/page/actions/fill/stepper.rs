//! Presses the minus or the plus of a number that takes no text, until it shows the value.

use crate::Result;
use crate::page::Op;
use crate::page::actions::check::STATE_TIMEOUT;
use crate::page::actions::receipt::Receipt;
use crate::page::actions::{click, input, server_answer};
use crate::page::injected::Element;
use crate::page::injected::functions::widgets::ReadStepper;

/// Each press may be an order to a server.
const MAX_PRESSES: f64 = 100.0;

pub(super) async fn fill(op: &Op, stepper: &Element, value: &str) -> Result<Receipt> {
    let wanted = value.trim().parse::<f64>().ok().filter(|wanted| wanted.is_finite());
    let wanted = wanted.ok_or_else(|| stepper.unsuitable("is a stepper, and takes a number."))?;
    let set = async {
        let original = stepper.world.call(op, &ReadStepper {}).await?.value;
        let nearest = step_to(op, stepper, wanted).await?;
        if nearest == wanted {
            return Ok(());
        }
        let held = step_to(op, stepper, original).await?;
        Err(stepper.not_applied(format!("does not step to {wanted}: it came to {nearest}. It now holds {held}.")))
    };
    let receipt = Receipt::on(&stepper.label);
    let is_set = input::follow_up(op, set).await.map_err(|error| super::as_final(stepper, error))?;
    Ok(if is_set.is_some() { receipt.with_value(&wanted.to_string(), false) } else { receipt })
}

/// Gives the value at which it stopped.
async fn step_to(op: &Op, stepper: &Element, wanted: f64) -> Result<f64> {
    let read = || stepper.world.call(op, &ReadStepper {});
    let mut state = read().await?;
    while state.value != wanted {
        let before = state.value;
        let Some(button) = (if wanted > before { state.raise } else { state.lower }) else { break };
        click::once(&op.with_new_timeout(op.timeout()), &stepper.relative(button)).await?;
        op.with_new_timeout(STATE_TIMEOUT).eventually(|| async { Ok(read().await?.value != before) }).await?;
        server_answer::wait(op).await?;
        state = read().await?;
        let presses_left = (wanted - state.value) / (state.value - before);
        if !(0.0..MAX_PRESSES).contains(&presses_left) {
            break;
        }
    }
    Ok(state.value)
}
