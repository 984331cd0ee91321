//! Tells whether a tab has closed shadow roots, at a small part of the cost of a capture.

use ego_cdp::protocol::FrameId;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{FRAME_TIMEOUT, document_object};
use crate::Result;
use crate::page::Op;
use crate::page::injected::{World, release};

const CLOSED_ROOT: &str = r#"shadowrootmode="closed""#;

/// False only if the markup of every frame shows none.
pub(in crate::page) async fn may_have_closed_roots(op: &Op) -> bool {
    let (op, frames) = (op.capped_at(FRAME_TIMEOUT), op.tab().all_frames());
    let markups = join_all(frames.iter().map(|frame| markup(&op, frame))).await;
    let has_none = |markup: &Value| markup["outerHTML"].as_str().is_some_and(|html| !html.contains(CLOSED_ROOT));
    !markups.iter().all(|markup| markup.as_ref().is_ok_and(has_none))
}

async fn markup(op: &Op, frame: &FrameId) -> Result<Value> {
    let world = World::of(op, frame).await?;
    let document = document_object(op, world.session(), Some(world.unique_context_id())).await?;
    let params = json!({ "objectId": document, "includeShadowDOM": true });
    let markup = op.tab().browser.cdp.call_raw(Some(world.session()), "DOM.getOuterHTML", &params);
    release(op, world.session(), Some(document));
    op.reply(markup).await
}
