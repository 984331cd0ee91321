//! Sets a date or a time from an ISO value: as text in the field's own format, or else through its picker.

use std::time::Duration;

use super::{parts, text};
use crate::page::Op;
use crate::page::actions::receipt::Receipt;
use crate::page::actions::{click, input};
use crate::page::injected::Element;
use crate::page::injected::functions::fields::{FieldKind, FillPlan};
use crate::page::injected::functions::widgets::{
    DayLookup, FindCalendarOpeners, FindDateConfirmer, FindDay, FindTimeStep, IsMarkedInvalid, LeaveDateField,
    ReadDate, ReadOldDate, RewriteDate, TimeStep,
};
use crate::{Error, Obstacle, Result};

/// How long a calendar may take to open.
const OPEN_TIMEOUT: Duration = Duration::from_millis(600);
/// A far date takes many turns of a calendar. Without a timeout from the caller, they get this long.
const TURNING_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a field may take to show the day that was clicked.
const SHOW_TIMEOUT: Duration = Duration::from_millis(400);

pub(super) async fn fill(op: &Op, field: &Element, plan: &FillPlan) -> Result<Receipt> {
    let receipt = Receipt::on(&field.label);
    let is_typed = plan.kind == FieldKind::DateText;
    if !is_typed {
        input::begin(op);
    } else if enter(op, field, plan).await?.is_none() {
        return Ok(receipt);
    }
    let set = input::follow_up(op, set(op, field, is_typed, plan.facts.is_sensitive())).await;
    let shown = set.map_err(|error| super::as_final(field, error))?;
    Ok(shown.map_or(receipt.clone(), |shown| receipt.with_value(&shown, plan.facts.is_sensitive())))
}

/// Types the date, and once more if that shows a mask with another format. `None` if the page was left.
async fn enter(op: &Op, field: &Element, plan: &FillPlan) -> Result<Option<String>> {
    let Some(held) = text::enter(op, field, plan, &plan.text).await? else { return Ok(None) };
    if held == plan.text {
        return Ok(Some(held));
    }
    match input::follow_up(op, field.call(op, &RewriteDate { held: held.clone() })).await? {
        Some(Some((rewritten, format))) => {
            op.observer().note(format!("{} names no format. The date was written as {format}.", field.label));
            text::retype(op, field, &rewritten, held).await
        }
        answer => Ok(answer.map(|_| held)),
    }
}

/// Gives the text that the field shows in the end.
async fn set(op: &Op, field: &Element, is_typed: bool, sensitive: bool) -> Result<String> {
    let mut has_picked = false;
    if is_typed {
        // An open calendar tells whether the page understood the text.
        has_picked = use_calendar(op, field, true).await?.is_some_and(|lookup| lookup != DayLookup::Chosen);
        confirm(op, field).await?;
        leave(op, field).await?;
    }
    let is_set = field.call(op, &ReadDate {}).await?.is_right && !field.call(op, &IsMarkedInvalid {}).await?;
    if !is_set && !has_picked {
        has_picked = open_and_pick(op, field, is_typed).await?;
        // With nothing picked, OK would give the field whatever the popup began with.
        if has_picked {
            confirm(op, field).await?;
        }
        leave(op, field).await?;
    }
    let shown = field.call(op, &ReadDate {}).await?;
    let held = super::quoted(&shown.text, sensitive);
    match (shown.is_right, has_picked) {
        (true, _) => {}
        (false, true) => return Err(super::not_kept(field, &shown.text, sensitive)),
        (false, false) if is_typed => {
            let old = field.call(op, &ReadOldDate {}).await?;
            if old != shown.text {
                text::retype(op, field, &old, shown.text).await?;
                leave(op, field).await?;
            }
            let now = super::quoted(&field.call(op, &ReadDate {}).await?.text, sensitive);
            return Err(field.not_applied(format!(
                "did not keep the value: it made {held} of it, and now holds {now}. Write it in the field's own format."
            )));
        }
        (false, false) => {
            return Err(field.unsuitable("takes no text, and opens no calendar in which that value can be picked."));
        }
    }
    if field.call(op, &IsMarkedInvalid {}).await? {
        op.observer().note(format!("The page marks {} as invalid.", field.label));
    }
    Ok(shown.text)
}

/// False if no picker opens.
async fn open_and_pick(op: &Op, field: &Element, is_typed: bool) -> Result<bool> {
    if pick(op, field).await? {
        return Ok(true);
    }
    for opener in field.call(op, &FindCalendarOpeners {}).await? {
        match click::once(&op.with_new_timeout(OPEN_TIMEOUT), &field.relative(opener)).await {
            Err(Error::Blocked { obstacle: Obstacle::Covered(_) | Obstacle::Hidden, .. }) => continue,
            Err(Error::Blocked { obstacle: Obstacle::Moving, .. }) => {
                click::once(&op.with_new_timeout(op.timeout()), &field.relative(opener)).await?;
            }
            clicked => clicked?,
        }
        if op.with_new_timeout(OPEN_TIMEOUT).eventually(|| pick(op, field)).await? {
            return Ok(true);
        }
    }
    // A field that takes no text has no other way, so its picker gets the time that a busy machine needs.
    Ok(!is_typed && op.with_new_timeout(op.timeout()).eventually(|| pick(op, field)).await?)
}

/// Picks the day and then the time. False if no picker is open.
async fn pick(op: &Op, field: &Element) -> Result<bool> {
    let has_day = use_calendar(op, field, false).await?.is_some();
    Ok(leaving_on_error(op, field, pick_time(op, field).await).await? || has_day)
}

async fn pick_time(op: &Op, field: &Element) -> Result<bool> {
    let mut has_picked = false;
    while let Some(step) = field.call(op, &FindTimeStep {}).await? {
        has_picked = true;
        let op = &op.with_new_timeout(op.timeout());
        match step {
            TimeStep::Click { handle } => click::once(op, &field.relative(handle)).await?,
            // The popup may write the time in its own way. The field is what counts.
            TimeStep::Fill { handle, time } => match parts::fill(op, &field.relative(handle), &time, false).await {
                Ok(_) | Err(Error::NotApplied { .. }) => {}
                Err(error) => return Err(error),
            },
        }
    }
    if has_picked {
        await_shown(op, field).await?;
    }
    Ok(has_picked)
}

/// Waits until the field shows the value, or its popup offers to confirm it.
async fn await_shown(op: &Op, field: &Element) -> Result<()> {
    let is_shown = || async {
        Ok(field.call(op, &ReadDate {}).await?.is_right || field.call(op, &FindDateConfirmer {}).await?.is_some())
    };
    op.with_new_timeout(SHOW_TIMEOUT).eventually(is_shown).await.map(drop)
}

/// Clicks the day in the field's calendar, unless it is chosen already. `None` if no calendar is open.
async fn use_calendar(op: &Op, field: &Element, after_typing: bool) -> Result<Option<DayLookup>> {
    let turning = op.with_new_timeout(if op.timeout_is_given() { op.timeout() } else { TURNING_TIMEOUT });
    let pick = async {
        let mut lookup = field.call(&turning, &FindDay { after_typing }).await?;
        while lookup == DayLookup::Turning {
            if turning.is_overdue() {
                return Err(turning.timed_out(format!("the calendar of {} has not reached that month.", field.label)));
            }
            lookup = field.call(&turning, &FindDay { after_typing: false }).await?;
        }
        if let DayLookup::Day(handle) = lookup {
            let day =
                Element { label: format!("The day in the calendar of {}", field.label), ..field.relative(handle) };
            click::once(&op.with_new_timeout(op.timeout()), &day).await?;
            await_shown(op, field).await?;
        }
        Ok(Some(lookup).filter(|lookup| *lookup != DayLookup::NoCalendar))
    };
    leaving_on_error(op, field, pick.await).await
}

async fn leaving_on_error<T>(op: &Op, field: &Element, outcome: Result<T>) -> Result<T> {
    if outcome.as_ref().is_err_and(|error| !error.is_interruption()) {
        leave(op, field).await?;
    }
    outcome.map_err(|error| super::as_final(field, error))
}

async fn confirm(op: &Op, field: &Element) -> Result<()> {
    let Some(button) = field.call(op, &FindDateConfirmer {}).await? else { return Ok(()) };
    click::once(&op.with_new_timeout(op.timeout()), &field.relative(button)).await
}

async fn leave(op: &Op, field: &Element) -> Result<()> {
    // Escape comes last, since it may also undo the entry or close a dialog around the field.
    if !field.call(op, &LeaveDateField {}).await? {
        input::press_named(op, "Escape").await?;
        field.call(op, &LeaveDateField {}).await?;
    }
    Ok(())
}
