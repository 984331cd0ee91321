//! Leaves a native or custom list with exactly the options asked for, and checks that it took.

mod custom;
mod popup;
mod search;

use self::custom::CustomList;
use super::fill::changes;
use super::receipt::Receipt;
use super::{fill, input, lifecycle, server_answer};
use crate::Result;
use crate::page::Op;
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{ListKind, MatchBy, PrepareSelect, ReadSelected, Selected};
use crate::page::locate::{Pick, Subject, Target, locate};
use crate::tab::state::ActionKind;

/// An option of a list. A custom list knows its options only by what they show, and by no index.
#[derive(Clone, Debug)]
pub enum Choice {
    ValueOrLabel(String),
    Value(String),
    Label(String),
    Index(usize),
}

/// `may_clear` lets a native list that takes one option be left with none.
pub(crate) async fn run(op: &Op, target: &Target, choices: &[Choice], may_clear: bool) -> Result<Receipt> {
    let parts = |choice: &Choice| match choice {
        Choice::ValueOrLabel(name) => (name.clone(), MatchBy::Either),
        Choice::Value(value) => (value.clone(), MatchBy::Value),
        Choice::Label(label) => (label.clone(), MatchBy::Label),
        Choice::Index(index) => (index.to_string(), MatchBy::Index),
    };
    let (wanted, by): (Vec<_>, _) = choices.iter().map(parts).unzip();
    let action = async {
        let receipt =
            select(op, target, PrepareSelect { wanted: wanted.clone(), by, may_clear, bypass_widget: false }).await?;
        let set_natively = op.tab().update(|state| state.effects.chosen.take());
        Ok(if receipt.selected.is_empty() {
            Receipt { selected: set_natively.unwrap_or(wanted), ..receipt }
        } else {
            receipt
        })
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

async fn select(op: &Op, target: &Target, mut prepare: PrepareSelect) -> Result<Receipt> {
    loop {
        let attempt = || async {
            match locate(op, target, Pick::List, &prepare).await {
                // The change itself opened a dialog or left the page. Another attempt would choose twice.
                Err(error) if error.is_interruption() && op.tab().state().effects.landed => Ok(None),
                found => found.map(Some),
            }
        };
        let Some((widget, kind)) = op.retry(attempt).await? else { return Ok(Receipt::on(&target.text)) };
        match kind {
            ListKind::Native { list, values, selected } => {
                changes::watch(op, &widget.world);
                return confirm_native(op, &widget.relative(list), &values, selected).await;
            }
            ListKind::Suggestions { field, value } => {
                let field = widget.relative(field);
                let receipt = op.retry(|| fill::attempt(op, Subject::Element(&field), &value, false)).await?;
                return Ok(Receipt { selected: vec![value], ..receipt });
            }
            ListKind::Custom { names, values, hides_native } => {
                let _setting = changes::Setting::begin(op, &widget.world);
                if hides_native && !popup::open(op, &widget).await.map(|view| view.open || view.searchable)? {
                    prepare.bypass_widget = true;
                    continue;
                }
                return Ok(Receipt { selected: values, ..CustomList::new(op, &widget).choose(names).await? });
            }
        }
    }
}

async fn confirm_native(op: &Op, list: &Element, values: &[String], mut selected: Selected) -> Result<Receipt> {
    let after_answer = async {
        if server_answer::wait(op).await? { list.call(op, &ReadSelected {}).await.map(Some) } else { Ok(None) }
    };
    if let Some(now) = input::follow_up(op, after_answer).await?.flatten() {
        selected = now;
    }
    if selected.values != values {
        return Err(list.not_applied(format!("did not keep the choice: it shows {:?}.", selected.labels)));
    }
    Ok(Receipt::on(&list.label).with_value(&selected.labels.join(", "), false))
}
