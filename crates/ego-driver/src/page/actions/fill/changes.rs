//! Tells the agent when a page changes a field, a list or a box after the receipt has given its value.

use std::mem;
use std::ops::Range;
use std::time::Duration;

use tokio::time::Instant;

use super::{meaning, quoted};
use crate::Result;
use crate::page::injected::World;
use crate::page::injected::functions::document::TwoFrames;
use crate::page::injected::functions::fields::{BeginSetting, CheckFilled, EndSetting};
use crate::page::{Op, settle};
use crate::tab::field_edits::FieldChange;
use crate::text::escape_page_text;

/// How long after an edit its timers are waited for.
const TIMER_TIMEOUT: Duration = Duration::from_millis(1100);

/// Notes that a control of the document is being set, so that the run's end checks it.
pub(in crate::page::actions) fn watch(op: &Op, world: &World) {
    let now = Instant::now();
    let oldest = now.checked_sub(settle::REQUEST_CAP).unwrap_or(now);
    op.tab().update(|state| {
        let first = state.fills.get(&world.frame).filter(|edits| edits.end > oldest).map(|edits| edits.start);
        let first = first.or(state.last_action_began).unwrap_or(now);
        state.fills.insert(world.frame.clone(), first.max(oldest)..now);
    });
}

/// While this lives, the document knows that our presses and keys set a control, and so send no form.
pub(in crate::page::actions) struct Setting<'a> {
    op: &'a Op,
    world: World,
}

impl<'a> Setting<'a> {
    pub fn begin(op: &'a Op, world: &World) -> Self {
        watch(op, world);
        world.send(op, &BeginSetting {});
        Self { op, world: world.clone() }
    }
}

impl Drop for Setting<'_> {
    fn drop(&mut self) {
        watch(self.op, &self.world);
        self.world.send(self.op, &EndSetting {});
    }
}

/// Tells of the fields that no longer mean what they were filled with, as far as the page has found.
pub(in crate::page) fn report(op: &Op) -> Option<String> {
    let describe = |change: &FieldChange| {
        let [was, now] = [&change.was, &change.now].map(|value| quoted(value, change.facts.is_sensitive()));
        format!("{} holds {now}, not {was}", change.label)
    };
    let changes = op.tab().update(|state| mem::take(&mut state.changed_fields));
    let changes = changes.iter().filter(|change| !meaning::is_same(&change.was, &change.now, None));
    let report = changes.map(describe).reduce(|all, one| format!("{all}; {one}"))?;
    op.observer().note(format!("The page changed what was chosen or filled: {}.", escape_page_text(&report)));
    Some(report)
}

/// Reports on the fields that no click or Enter has used yet, once the timers and answers that they set off are over.
pub(crate) async fn check(op: &Op) {
    if op.tab().state().maybe_stuck {
        return;
    }
    let op = &op.with_new_timeout(TIMER_TIMEOUT + settle::REQUEST_CAP).without_grace();
    for (frame, edits) in op.tab().update(|state| mem::take(&mut state.fills)) {
        let Some(world) = World::known(op, &frame) else { continue };
        if check_in(op, &world, &edits).await.unwrap_or(false) {
            op.tab().update(|state| _ = state.fills.entry(frame).or_insert(edits));
        }
    }
    report(op);
}

/// True if some of the document's fields are still as they were filled.
async fn check_in(op: &Op, world: &World, edits: &Range<Instant>) -> Result<bool> {
    let ask = CheckFilled { timers_ms: TIMER_TIMEOUT.as_millis() as f64 };
    let has_more = world.call(op, &ask).await?;
    if !has_more || !settle::await_answers_to(op, edits).await? {
        return Ok(has_more);
    }
    world.call(op, &TwoFrames {}).await?;
    world.call(op, &ask).await
}
