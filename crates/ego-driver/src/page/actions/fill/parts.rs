//! Types a value part by part: into the segments of a date or a time, or the boxes of a code.

use std::time::Duration;

use crate::page::Op;
use crate::page::actions::input;
use crate::page::actions::receipt::Receipt;
use crate::page::injected::Element;
use crate::page::injected::functions::document::NextTask;
use crate::page::injected::functions::pointer::{InputOutcome, StopIntercepting};
use crate::page::injected::functions::widgets::{
    ChoosePart, FocusPart, LeaveParts, Part, PlanParts, ReadParts, ShownValue,
};
use crate::{Obstacle, Result};

/// How long the parts may take to show what was typed.
const SHOW_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) async fn fill(op: &Op, field: &Element, value: &str, sensitive: bool) -> Result<Receipt> {
    let parts = field.call(op, &PlanParts { value: value.to_owned() }).await?;
    input::begin(op);
    let entered =
        input::follow_up(op, enter(op, field, &parts)).await.map_err(|error| super::as_final(field, error))?;
    let receipt = Receipt::on(&field.label);
    match entered {
        None => Ok(receipt),
        Some(shown) if shown.is_right => Ok(receipt.with_value(&shown.text, sensitive)),
        Some(shown) if shown.text.is_empty() => super::judge_emptied(op, field, false),
        Some(shown) => Err(super::not_kept(field, &shown.text, sensitive)),
    }
}

async fn enter(op: &Op, field: &Element, parts: &[Part]) -> Result<ShownValue> {
    // A code is sent when its last box is full, so no old character may be left to complete it.
    for part in parts.iter().rev().filter(|part| part.needs_clearing) {
        focus(op, &field.relative(part.handle)).await?;
        input::press_named(op, "Backspace").await?;
    }
    for part in parts {
        if part.is_list {
            field.relative(part.handle).call(op, &ChoosePart {}).await?;
            field.world.call(op, &NextTask {}).await?;
            continue;
        }
        focus(op, &field.relative(part.handle)).await?;
        input::type_keys(op, &part.text).await?;
        if let InputOutcome::Missed(by) = field.world.call(op, &StopIntercepting {}).await? {
            return Err(field.blocked(Obstacle::FocusLost(by)));
        }
    }
    field.call(op, &LeaveParts {}).await?;
    let is_right = || async { Ok(field.call(op, &ReadParts {}).await?.is_right) };
    op.with_new_timeout(SHOW_TIMEOUT).eventually(is_right).await?;
    field.call(op, &ReadParts {}).await
}

async fn focus(op: &Op, part: &Element) -> Result<()> {
    // The page may enable a box only once the one before it is full.
    op.with_new_timeout(SHOW_TIMEOUT).retry(|| part.call(op, &FocusPart {})).await?;
    part.world.call(op, &NextTask {}).await
}
