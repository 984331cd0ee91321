//! From a ref to its element, as long as that is still the element that the snapshot showed.

use ego_snapshot::Options;

use super::Located;
use super::nodes::{invoke_on_node, is_in_present_document};
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::page::injected::messages::{Answer, Invocation, Refusal, RowCheck};
use crate::text::clip;
use crate::{Error, Result};

pub(super) async fn resolve(op: &Op, number: u64, invocation: &Invocation) -> Result<Located> {
    resolve_original(op, number, invocation).await
}

pub(super) async fn resolve_original(op: &Op, number: u64, invocation: &Invocation) -> Result<Located> {
    if op.tab().refs.lock().never_rendered() {
        let tab = op.tab().clone();
        with_capture(op, move |page| page.render(&Options::default(), &mut tab.refs.lock())).await?;
    }
    let unknown = |cause: &str| Error::UnknownRef { number, cause: cause.into() };
    let entry = op.tab().refs.lock().get(number).cloned();
    let entry = entry.ok_or_else(|| unknown("the latest snapshot of this tab did not show it"))?;
    op.observer().on_ref_used(number, &entry);
    let label = match entry.name.as_str() {
        "" => format!("{} @{number}", entry.role),
        name => format!("{} {:?}", entry.role, clip(name, 60)),
    };
    let row = entry.row.map(|row| RowCheck { levels_up: row.levels_up, marks: row.marks });
    match invoke_on_node(op, &entry.node, row, invocation).await {
        Err(Error::DocumentGone) if is_in_present_document(op, &entry.node) => {
            Err(unknown(&format!("{label} was removed from the page")))
        }
        Err(Error::DocumentGone) => Err(unknown("the page has navigated since")),
        Err(error) => Err(error),
        Ok(Located { answer: Answer { refusal: Some(Refusal::Stale(cause)), .. }, .. }) => Err(unknown(&cause)),
        Ok(Located { world, answer }) => Ok(Located { world, answer: Answer { label: Some(label), ..answer } }),
    }
}
