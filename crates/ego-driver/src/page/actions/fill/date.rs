//! Sets a date or a time from an ISO value: as text in the field's own format, or else through its calendar.

use std::time::Duration;

use super::text;
use crate::page::Op;
use crate::page::actions::receipt::Receipt;
use crate::page::actions::{click, input};
use crate::page::injected::Element;
use crate::page::injected::functions::fields::{FieldKind, FillPlan};
use crate::page::injected::functions::widgets::{
    DayLookup, FindCalendarOpeners, FindDateConfirmer, FindDay, IsMarkedInvalid, LeaveDateField, ReadDate,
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
    } else if text::enter(op, field, plan, &plan.text).await?.is_none() {
        return Ok(receipt);
    }
    let set = input::follow_up(op, set(op, field, is_typed, plan.facts.is_sensitive())).await;
    let shown = set.map_err(|error| super::as_final(field, error))?;
    Ok(shown.map_or(receipt.clone(), |shown| receipt.with_value(&shown, plan.facts.is_sensitive())))
}

/// Gives the text that the field shows in the end.
async fn set(op: &Op, field: &Element, is_typed: bool, sensitive: bool) -> Result<String> {
    let mut has_picked = false;
    if is_typed {
        // An open calendar tells whether the page understood the text.
        has_picked = use_calendar(op, field, true).await?.is_some_and(|lookup| lookup != DayLookup::Chosen);
        finish(op, field).await?;
    }
    let is_set = field.call(op, &ReadDate {}).await?.is_right && !field.call(op, &IsMarkedInvalid {}).await?;
    if !is_set && !has_picked {
        has_picked = open_and_pick(op, field).await?;
        finish(op, field).await?;
    }
    let shown = field.call(op, &ReadDate {}).await?;
    if !shown.is_right && !is_typed && !has_picked {
        return Err(field.unsuitable("takes no text, and opens no calendar in which that value can be picked."));
    }
    if !shown.is_right {
        let held = super::quoted(&shown.text, sensitive);
        let advice = if has_picked { "The page changed or refused it." } else { "Write it in the field's own format." };
        return Err(field.not_applied(format!("did not keep the value: it holds {held}. {advice}")));
    }
    if field.call(op, &IsMarkedInvalid {}).await? {
        op.observer().note(format!("The page marks {} as invalid.", field.label));
    }
    Ok(shown.text)
}

/// False if no calendar opens.
async fn open_and_pick(op: &Op, field: &Element) -> Result<bool> {
    if use_calendar(op, field, false).await?.is_some() {
        return Ok(true);
    }
    for opener in field.call(op, &FindCalendarOpeners {}).await? {
        match click::once(&op.with_new_timeout(OPEN_TIMEOUT), &field.relative(opener)).await {
            Err(Error::Blocked { obstacle: Obstacle::Covered(_) | Obstacle::Hidden, .. }) => continue,
            clicked => clicked?,
        }
        if op.with_new_timeout(OPEN_TIMEOUT).poll(|| use_calendar(op, field, false)).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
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
            let is_shown = || async {
                Ok(field.call(op, &ReadDate {}).await?.is_right
                    || field.call(op, &FindDateConfirmer {}).await?.is_some())
            };
            op.with_new_timeout(SHOW_TIMEOUT).eventually(is_shown).await?;
        }
        Ok(Some(lookup).filter(|lookup| *lookup != DayLookup::NoCalendar))
    };
    let picked = pick.await.map_err(|error| super::as_final(field, error));
    if picked.as_ref().is_err_and(|error| !error.is_interruption()) {
        leave(op, field).await?;
    }
    picked
}

async fn finish(op: &Op, field: &Element) -> Result<()> {
    if let Some(button) = field.call(op, &FindDateConfirmer {}).await? {
        click::once(&op.with_new_timeout(op.timeout()), &field.relative(button)).await?;
    }
    leave(op, field).await
}

async fn leave(op: &Op, field: &Element) -> Result<()> {
    // Escape comes last, since it may also undo the entry or close a dialog around the field.
    if !field.call(op, &LeaveDateField {}).await? {
        input::press_named(op, "Escape").await?;
        field.call(op, &LeaveDateField {}).await?;
    }
    Ok(())
}
