//! From a ref to its element, as long as that is still the control that the snapshot showed.

use ego_snapshot::RefEntry;

use super::Located;
use super::nodes::{invoke_on_node, is_in_present_document};
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::page::injected::messages::{Answer, Invocation, Refusal, RowCheck};
use crate::text::clip;
use crate::{Error, Obstacle, Result};

/// If the element has been redrawn, the ref moves to the new one.
pub(super) async fn resolve(op: &Op, number: u64, invocation: &Invocation) -> Result<Located> {
    let entry = entry_of(op, number).await?;
    if let Some(located) = invoke_unless_removed(op, number, &entry, invocation).await? {
        return Ok(located);
    }
    let tab = op.tab().clone();
    if with_capture(op, move |page| page.follow_redraw(number, &mut tab.refs.lock())).await? {
        // If it is redrawn again at once, the next attempt follows it again.
        let located = invoke_unless_removed(op, number, &entry_of(op, number).await?, invocation).await?;
        return located.ok_or_else(|| Error::blocked(label_of(number, &entry), Obstacle::Detached));
    }
    Err(removed(number, &entry))
}

/// The very element that the ref was given for.
pub(super) async fn resolve_original(op: &Op, number: u64, invocation: &Invocation) -> Result<Located> {
    let entry = entry_of(op, number).await?;
    invoke_unless_removed(op, number, &entry, invocation).await?.ok_or_else(|| removed(number, &entry))
}

async fn entry_of(op: &Op, number: u64) -> Result<RefEntry> {
    if op.tab().refs.lock().never_rendered() {
        let tab = op.tab().clone();
        with_capture(op, move |page| page.number_controls(&mut tab.refs.lock())).await?;
    }
    let entry = op.tab().refs.lock().get_for_use(number).cloned();
    let entry = entry.ok_or_else(|| unknown(number, "the latest snapshot of this tab did not show it"))?;
    op.observer().on_ref_used(number, &entry);
    Ok(entry)
}

async fn invoke_unless_removed(
    op: &Op,
    number: u64,
    entry: &RefEntry,
    invocation: &Invocation,
) -> Result<Option<Located>> {
    let row = entry.row.clone().map(|row| RowCheck { levels_up: row.levels_up, marks: row.marks });
    let Located { world, answer } = match invoke_on_node(op, &entry.node, row, invocation).await {
        Err(Error::DocumentGone) if is_in_present_document(op, &entry.node) => return Ok(None),
        Err(Error::DocumentGone) => return Err(unknown(number, "the page has navigated since")),
        located => located?,
    };
    match answer.refusal {
        Some(Refusal::Removed) => Ok(None),
        Some(Refusal::Stale(cause)) => Err(unknown(number, &cause)),
        _ => Ok(Some(Located { world, answer: Answer { label: Some(label_of(number, entry)), ..answer } })),
    }
}

fn label_of(number: u64, entry: &RefEntry) -> String {
    match entry.name.as_str() {
        "" => format!("{} @{number}", entry.role),
        name => format!("{} {:?}", entry.role, clip(name, 60)),
    }
}

fn removed(number: u64, entry: &RefEntry) -> Error {
    unknown(number, &format!("{} was removed from the page", label_of(number, entry)))
}

fn unknown(number: u64, cause: &str) -> Error {
    Error::UnknownRef { number, cause: cause.into(), nearest: Vec::new() }
}
