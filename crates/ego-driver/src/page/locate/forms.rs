//! What `fillForm` and `submit` must know of a form: the kind of each field, and the button that sends it.

use ego_snapshot::NodeRef;

use super::nodes::nodes_of;
use super::{Pick, Target, locate, nearest};
use crate::page::capture::with_capture;
use crate::page::injected::functions::document::Identify;
use crate::page::{Op, settle};
use crate::{Error, Result};

const SUBMIT_BUTTON: &str = "a submit button for this form or dialog";

async fn node_of_field(op: &Op, target: &Target) -> Result<NodeRef> {
    let (element, _) = locate(op, target, Pick::AnyField, &Identify {}).await?;
    nodes_of(op, &element.world, vec![element.handle]).await?.pop().ok_or_else(|| Error::not_found(&target.text))
}

/// Waits for the field, and says whether its value is chosen and not typed.
pub(crate) async fn is_list(op: &Op, target: &Target, for_date: bool) -> Result<bool> {
    match op.retry(|| node_of_field(op, target)).await {
        Ok(node) => with_capture(op, move |page| page.is_list(&node, for_date)).await,
        Err(error) => Err(nearest::add_to(op, error, true).await),
    }
}

/// The ref of the button that makes the page take this one field's value, if it has one.
pub(crate) async fn apply_button(op: &Op, target: &Target) -> Result<Option<u64>> {
    let Ok(field) = node_of_field(op, target).await else { return Ok(None) };
    let tab = op.tab().clone();
    with_capture(op, move |page| page.ref_for(&page.apply_button(&field)?, &mut tab.refs.lock())).await
}

/// Whether the last action has brought up a dialog, or one was open before.
pub(crate) async fn has_dialog(op: &Op) -> Result<bool> {
    settle::run(op).await?;
    with_capture(op, |page| page.has_dialog()).await
}

/// The ref of the one button that sends the form of `fields`, or else the dialog in front.
pub(crate) async fn submit_button(op: &Op, fields: &[Target]) -> Result<u64> {
    settle::run(op).await?;
    let attempt = || async {
        // A field that was named by its value has another name now, and a ref may have ended.
        let mut field = None;
        for target in fields.iter().rev() {
            field = node_of_field(op, target).await.ok();
            if field.is_some() {
                break;
            }
        }
        let tab = op.tab().clone();
        let choose = move |page: ego_snapshot::Page| {
            let (buttons, mut refs) = (page.submit_buttons(field.as_ref()), tab.refs.lock());
            match &buttons[..] {
                [] => Err(Error::not_found(SUBMIT_BUTTON)),
                [button] => page.ref_for(button, &mut refs).ok_or_else(|| Error::not_found(SUBMIT_BUTTON)),
                several => Err(Error::Ambiguous {
                    target: SUBMIT_BUTTON.into(),
                    count: several.len(),
                    candidates: page.describe_candidates(several, &mut refs),
                }),
            }
        };
        with_capture(op, choose).await?
    };
    match op.retry(attempt).await {
        Err(error) => Err(nearest::add_to(op, error, false).await),
        button => button,
    }
}
