//! Answers a JavaScript dialog.

use ego_cdp::protocol::HandleDialog;

use super::receipt::Receipt;
use super::{input, lifecycle};
use crate::page::Op;
use crate::tab::state::ActionKind;
use crate::text::clip;
use crate::{Error, Result};

pub(crate) async fn run(op: &Op, accept: bool, text: Option<String>) -> Result<Receipt> {
    let tab = op.tab();
    let opened = tab.until(|state| tab.browser.cdp.dialog(state.session.as_ref()?));
    let dialog = tokio::time::timeout_at(op.deadline(), opened).await.map_err(|_| Error::NoDialog)??;
    let answer = async {
        tab.send(&HandleDialog { accept, prompt_text: Some(text.unwrap_or(dialog.default_prompt)) }).await?;
        if dialog.r#type == "beforeunload" && !accept {
            tab.update(|state| state.top_mut().navigation = None);
        }
        input::flush(op).await?;
        Ok(Receipt::on(format!("{} {:?}", dialog.r#type, clip(&dialog.message, 60))))
    };
    lifecycle::watch_effects(op, ActionKind::Pointer, answer).await
}
