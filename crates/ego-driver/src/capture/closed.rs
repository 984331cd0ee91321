//! Tells whether a tab has closed shadow roots, at a small part of the cost of a capture.

use ego_cdp::protocol::FrameId;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::FRAME_PATIENCE;
use crate::Result;
use crate::op::Op;

const CLOSED_ROOT: &str = r#"shadowrootmode="closed""#;

impl Op {
    /// False only if the markup of every frame shows none.
    pub async fn may_have_closed_roots(&self) -> bool {
        let (op, frames) = (self.within(FRAME_PATIENCE), self.tab.state().frames.outside_in(&self.tab.main_frame()));
        let markups = join_all(frames.iter().map(|frame| op.markup(frame))).await;
        let has_none = |markup: &Value| markup["outerHTML"].as_str().is_some_and(|html| !html.contains(CLOSED_ROOT));
        !markups.iter().all(|markup| markup.as_ref().is_ok_and(has_none))
    }

    async fn markup(&self, frame: &FrameId) -> Result<Value> {
        let world = self.world(frame).await?;
        let session = &world.context.session;
        let document = self.document_object(session, Some(&world.context.unique_id)).await?;
        let params = json!({ "objectId": document, "includeShadowDOM": true });
        let markup = self.tab.browser.cdp.call_raw(Some(session), "DOM.getOuterHTML", &params);
        self.release(&world, Some(document));
        self.reply(markup).await
    }
}
