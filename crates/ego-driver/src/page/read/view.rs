//! The closing view: what the agent has not yet seen of a page when its run ends.

use std::mem;

use ego_snapshot::ViewOptions;

use crate::Result;
use crate::page::capture::with_capture;
use crate::page::injected::call_main;
use crate::page::injected::functions::document::TakeAlerts;
use crate::page::{Op, settle};
use crate::tab::state::ActionKind;

/// `None` if nothing is new. The page's alerts count as seen afterwards, also those that came and went.
pub(crate) async fn unseen(op: &Op, mut options: ViewOptions) -> Result<Option<String>> {
    settle::run(op).await?;
    call_main(op, &TakeAlerts {}).await?;
    let tab = op.tab().clone();
    with_capture(op, move |page| {
        options.missed_messages = tab.update(|state| {
            options.follows_action = mem::take(&mut state.acted_unseen);
            let follows_click = options.follows_action && state.last_action_kind == ActionKind::Pointer;
            options.reports_no_change |= follows_click && !options.needs_overview;
            options.entered = mem::take(&mut state.entered).into();
            mem::take(&mut state.missed_alerts)
        });
        page.view(&options, &mut tab.refs.lock())
    })
    .await
}
