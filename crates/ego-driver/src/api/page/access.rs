//! What a call does to its tab, and what must hold before it may.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::Page;
use super::mask::{Mask, Verbatim};
use crate::page::Op;
use crate::page::writes::CallKind;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// It shows the agent nothing of what the page's fields hold: a wait, the page's size, its cookies.
    Inspect,
    /// It shows the agent the page.
    Read,
    /// It runs the agent's own code, which may read the page or change it.
    Script,
    /// It answers a dialog, which must be possible before the page can be read.
    Answer,
    Navigate,
    Input,
}

impl Page {
    /// Runs work on the tab, with `default` as its timeout unless the caller gave one.
    pub(super) async fn run_as<T: Mask, F: Future<Output = Result<T>>>(
        &self,
        access: Access,
        default: Duration,
        work: impl FnOnce(Op) -> F,
    ) -> Result<T> {
        self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            space.allowed_folders().map_or(Ok(()), |allowed| tab.check_shown_files(&allowed))?;
            let outcome = work(self.begin(access, space, tab.clone(), default).await?).await;
            if matches!(outcome, Err(Error::Reloaded)) {
                // Only the page can tell that a script would change it, so that refusal is noted here.
                tab.check_reload_seen(self.agent.run_id)?;
            }
            let outcome = outcome?;
            if matches!(access, Access::Read | Access::Navigate) {
                tab.mark_seen();
            }
            Ok(outcome)
        })
        .await
    }

    /// A script that gives a value counts as a read of the page.
    pub(super) async fn run_script<F: Future<Output = Result<Value>>>(
        &self,
        default: Duration,
        script: impl FnOnce(Op) -> F,
    ) -> Result<Value> {
        let run = |op: Op| async move {
            let tab = op.tab().clone();
            let value = script(op).await?;
            if !value.is_null() {
                tab.mark_seen();
                tab.update(|state| state.needs_view = false);
            }
            Ok(Verbatim(value))
        };
        Ok(self.run_as(Access::Script, default, run).await?.0)
    }

    /// An operation on a tab that this run may use in that way, and that has been repaired if it needed that.
    pub(super) async fn begin(
        &self,
        access: Access,
        space: Arc<Space>,
        tab: Arc<Tab>,
        default: Duration,
    ) -> Result<Op> {
        let run = self.agent.run_id;
        if matches!(access, Access::Answer | Access::Navigate | Access::Input) {
            self.await_tab(&space, &tab, default).await?;
        } else {
            space.claim_tab(run, &tab);
        }
        self.check_no_write_waits(&space, &tab, matches!(access, Access::Inspect | Access::Read | Access::Answer))?;
        tab.browser.cdp.session(&tab.id).await?;
        let op = self.op(space.clone(), tab.clone(), default);
        let took_time = crate::page::recover::run(&op).await?;
        match access {
            Access::Input => tab.check_reload_seen(run)?,
            Access::Script => tab.forget_reload_refused_before(run),
            _ => {}
        }
        match access {
            Access::Input | Access::Answer => op.observer().on_cause(&tab, CallKind::Input),
            Access::Navigate => op.observer().on_cause(&tab, CallKind::Navigation),
            _ => {}
        }
        if matches!(access, Access::Input | Access::Script) {
            tab.mark_changed();
            space.leave_keyboard_alone();
        }
        if access != Access::Inspect {
            tab.update(|state| state.needs_view = access != Access::Read);
        }
        if !matches!(access, Access::Inspect | Access::Read) {
            self.agent.mark_acted();
            space.downloads.on_action(run, access != Access::Script);
        }
        if matches!(access, Access::Navigate | Access::Input) {
            space.set_left_for_person(false);
        }
        Ok(if took_time { op.with_new_timeout(op.timeout()) } else { op })
    }

    /// Waits until no other run has the tab. So short runs that overlap, such as an MCP client's, take turns.
    pub(super) async fn await_tab(&self, space: &Space, tab: &Tab, default: Duration) -> Result<()> {
        let limit = self.options.timeout.unwrap_or(default);
        tokio::time::timeout(limit, space.await_tab(self.agent.run_id, tab)).await.map_err(|_| Error::TabInUse)
    }
}
