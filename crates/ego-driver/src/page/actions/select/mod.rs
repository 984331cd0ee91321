//! Leaves a native or custom list with exactly the options asked for, and checks that it took.

mod custom;
mod popup;
mod search;

use self::custom::CustomList;
use super::receipt::Receipt;
use super::{fill, input, lifecycle, server_answer};
use crate::Result;
use crate::page::Op;
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{ListKind, PrepareSelect, ReadSelected, Selected};
use crate::page::locate::{Pick, Subject, Target, locate};
use crate::tab::state::ActionKind;

pub(crate) async fn run(op: &Op, target: &Target, wanted: &[String]) -> Result<Receipt> {
    lifecycle::perform(op, ActionKind::Pointer, select(op, target, wanted)).await
}

async fn select(op: &Op, target: &Target, wanted: &[String]) -> Result<Receipt> {
    let mut prepare = PrepareSelect { wanted: wanted.to_vec(), bypass_widget: false };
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
                return confirm_native(op, &widget.relative(list), &values, selected).await;
            }
            ListKind::Suggestions { field, value } => {
                let field = widget.relative(field);
                return op.retry(|| fill::attempt(op, Subject::Element(&field), &value, false)).await;
            }
            ListKind::Custom { names, hides_native } => {
                if hides_native && !popup::open(op, &widget).await.map(|view| view.open || view.searchable)? {
                    prepare.bypass_widget = true;
                    continue;
                }
                return CustomList::new(op, &widget).choose(names).await;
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
