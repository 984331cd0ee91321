//! Gives a field a value, once, and checks that it holds it. The page says what kind of field it is.

pub(crate) mod changes;
mod date;
mod inline;
pub(super) mod meaning;
mod parts;
mod slider;
mod stepper;
pub(super) mod text;

use super::receipt::Receipt;
use super::{editor, input, lifecycle};
use crate::page::injected::functions::fields::{FieldKind, FillMode, FillPlan, HoldBody, PrepareFill};
use crate::page::injected::{Element, World};
use crate::page::locate::nodes::frame_in;
use crate::page::locate::{Pick, Subject, Target};
use crate::page::{Op, saving};
use crate::tab::state::ActionKind;
use crate::{Error, Obstacle, Result};

pub(crate) async fn run(op: &Op, target: &Target, value: &str, append: bool) -> Result<Receipt> {
    let value = &value.replace("\r\n", "\n").replace('\r', "\n");
    let attempt = || async {
        match attempt(op, Subject::Target(target), value, append).await {
            // A value that is set directly opened a dialog or left the page. Another attempt would set it twice.
            Err(error) if error.is_interruption() && op.tab().state().effects.landed => Ok(Receipt::on(&target.text)),
            outcome => outcome,
        }
    };
    lifecycle::perform(op, ActionKind::Text, op.retry(attempt)).await
}

pub(super) async fn attempt(op: &Op, subject: Subject<'_>, value: &str, append: bool) -> Result<Receipt> {
    let prepare = &PrepareFill { value: value.to_owned(), append, mode: FillMode::Whole };
    let (element, mut plan) = subject.call_picking(op, Pick::Field, prepare).await?;
    let mut field = element.relative(plan.field);
    if plan.kind == FieldKind::Frame {
        let frame = frame_in(op, &field).await?.ok_or_else(|| field.blocked(Obstacle::Detached))?;
        let world = World::of(op, &frame).await?;
        let body = Element { handle: world.call(op, &HoldBody {}).await?, world, label: element.label };
        plan = body.call(op, prepare).await?;
        field = body.relative(plan.field);
    }
    let sensitive = plan.facts.is_sensitive();
    // The field that a text opens says for itself whether it is sensitive.
    if plan.kind != FieldKind::Inline {
        op.observer().on_typing(value, sensitive);
    }
    changes::watch(op, &field.world);
    let is_plain = matches!(plan.kind, FieldKind::Plain | FieldKind::Direct);
    let _setting = (!is_plain).then(|| changes::Setting::begin(op, &field.world));
    op.observer().debug(format_args!("found {}, a field of the kind {:?}", field.label, plan.kind));
    // These are boxed so that a plain fill does not carry their state.
    match plan.kind {
        FieldKind::Plain => text::fill(op, &field, &plan, value).await,
        FieldKind::Direct => confirm_direct(op, &field, &plan).await,
        FieldKind::Parts => Box::pin(parts::fill(op, &field, value, sensitive)).await,
        FieldKind::Slider => Box::pin(slider::fill(op, &field, value)).await,
        FieldKind::Stepper => Box::pin(stepper::fill(op, &field, value)).await,
        FieldKind::Inline if matches!(subject, Subject::Element(_)) => Err(field.blocked(Obstacle::Detached)),
        FieldKind::Inline => Box::pin(inline::fill(op, &field, value, append)).await,
        FieldKind::DateText | FieldKind::DatePicker => Box::pin(date::fill(op, &field, &plan)).await,
        FieldKind::Rich | FieldKind::Code => Box::pin(editor::fill(op, &field, plan.kind, value, append)).await,
        FieldKind::RichPart => Box::pin(editor::fill_part(op, &field, value, append)).await,
        FieldKind::Frame => Err(field.not_applied("holds another frame. Target the field itself.")),
    }
}

async fn confirm_direct(op: &Op, field: &Element, plan: &FillPlan) -> Result<Receipt> {
    let held = input::follow_up(op, text::commit(op, field, String::new(), true)).await?;
    match held.filter(|held| *held != plan.text) {
        Some(held) => Err(not_kept(field, &held, plan.facts.is_sensitive())),
        None => Ok(Receipt::on(&field.label).with_value(&plan.text, plan.facts.is_sensitive())),
    }
}

fn quoted(value: &str, sensitive: bool) -> String {
    format!("{:?}", Receipt::default().with_value(value, sensitive).value.unwrap_or_default())
}

fn made_request(op: &Op) -> bool {
    let state = op.tab().state();
    state.last_action_began.is_some_and(|began| saving::script_requests(&state, began).next().is_some())
}

fn not_kept(field: &Element, held: &str, sensitive: bool) -> Error {
    let held = quoted(held, sensitive);
    field.not_applied(format!("did not keep the value: it holds {held}. The page changed or refused it."))
}

/// The page emptied the field. That is a success if it now shows the text elsewhere, or has sent a request.
fn judge_emptied(op: &Op, field: &Element, has_appeared: bool) -> Result<Receipt> {
    if !has_appeared && !made_request(op) {
        return Err(field.not_applied(
            "did not keep the value: it holds \"\". The page refused it, or has used it. Look before repeating it.",
        ));
    }
    op.observer().note(format!("The page took the text out of {} at once. Do not enter it again.", field.label));
    Ok(Receipt::on(&field.label))
}

/// Once a part of the value is in, an obstacle is no reason to begin again.
fn as_final(field: &Element, error: Error) -> Error {
    match error {
        Error::Blocked { .. } => field.not_applied(format!("may hold only a part of the value. {error}")),
        other => other,
    }
}
