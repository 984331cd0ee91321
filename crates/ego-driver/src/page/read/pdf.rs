//! Makes the text of the PDFs that a tab shows readable, by asking the browser's viewer for it.

use std::time::Duration;

use ego_cdp::protocol::{CallFunctionOn, FrameId};
use ego_snapshot::NodeRef;
use serde_json::json;
use tokio::time::Instant;

use super::evaluate::page_context;
use crate::page::Op;
use crate::page::injected::{node_ref, release, returned};
use crate::tab::state::TabState;
use crate::{Error, Result};

const SHOW_PDF_TEXT: &str = include_str!("../../../js/page-world/pdf-text.js");
const VIEWER_URL: &str = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/";
const VIEWER_TIMEOUT: Duration = Duration::from_secs(10);

/// Puts the text of each PDF where a capture finds it. If the tab is itself a PDF, gives the node that holds its text.
pub(in crate::page) async fn show_text(op: &Op) -> Result<Option<NodeRef>> {
    let (tab, count_pdfs) =
        (op.tab(), |state: &TabState| state.frames.iter().filter(|(_, frame)| frame.is_pdf).count());
    if count_pdfs(&tab.state()) == 0 {
        return Ok(None);
    }
    let deadline = op.deadline().min(last_requested(&tab.state()) + VIEWER_TIMEOUT);
    tab.comes_true(deadline, |state| viewers(state).len() >= count_pdfs(state)).await?;
    let (viewers, mut holder) = (viewers(&tab.state()), None);
    for viewer in &viewers {
        match op.retry(|| show_text_in(op, viewer)).await {
            Ok(node) => holder = Some(node),
            Err(error @ (Error::PageScript(_) | Error::DocumentGone)) => op.observer().debug(format_args!("{error}")),
            Err(error) => return Err(error),
        }
    }
    if holder.is_none() {
        op.observer().note("The text of this tab's PDF cannot be read. captureScreenshot shows it.".into());
    }
    Ok(holder.filter(|_| tab.state().top().is_pdf))
}

/// When the newest of the PDFs began to load.
fn last_requested(state: &TabState) -> Instant {
    let pdfs = state.frames.iter().filter(|(_, frame)| frame.is_pdf);
    pdfs.filter_map(|(_, frame)| Some(state.requests.get(&frame.document)?.started)).max().unwrap_or_else(Instant::now)
}

fn viewers(state: &TabState) -> Vec<FrameId> {
    let viewers = state.frames.iter().filter(|(_, frame)| frame.url.starts_with(VIEWER_URL));
    viewers.map(|(id, _)| id.clone()).collect()
}

async fn show_text_in(op: &Op, viewer: &FrameId) -> Result<NodeRef> {
    let context = page_context(op, viewer).await?;
    let call = CallFunctionOn {
        function_declaration: SHOW_PDF_TEXT.into(),
        arguments: vec![json!({ "value": (op.timeout() / 2).as_millis() as f64 })],
        await_promise: true,
        unique_context_id: Some(context.unique_id),
        serialization_options: Some(json!({ "serialization": "deep", "maxDepth": 0 })),
        ..CallFunctionOn::default()
    };
    let holder = returned(op.call_in(&context.session, &call).await?)?;
    release(op, &context.session, holder.object_id);
    let id = holder.deep_serialized_value["value"]["backendNodeId"].as_i64().ok_or(Error::DocumentGone)?;
    Ok(node_ref(op, viewer, id))
}
