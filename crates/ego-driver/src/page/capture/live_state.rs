//! What a capture does not record: the focus, invalid fields, mixed checkboxes and the viewport's width.

use ego_cdp::protocol::DescribeNode;
use ego_snapshot::{NodeRef, Page};
use serde_json::Value;

use crate::Result;
use crate::page::Op;
use crate::page::injected::functions::document::ReadLiveState;
use crate::page::injected::{World, node_ref};

#[derive(Default)]
pub(super) struct LiveState {
    width: Option<f64>,
    focus: Option<NodeRef>,
    invalid: Vec<NodeRef>,
    mixed: Vec<NodeRef>,
}

impl LiveState {
    /// Reads the main document, and each frame that the focus leads down into.
    pub async fn read(op: &Op) -> Result<Self> {
        let mut state = Self::default();
        let mut world = World::main(op).await?;
        let has_frames = op.tab().state().frames.has_subframes();
        loop {
            let found = world.call_for_node_ids(op, &ReadLiveState {}).await?;
            state.add(&found, |id| node_ref(op, &world.frame, id));
            let Some(focus) = state.focus.as_ref().filter(|_| has_frames) else { return Ok(state) };
            let described = op.call_in(world.session(), &DescribeNode { backend_node_id: focus.node }).await?;
            match described.node.frame_id.filter(|inner| *inner != world.frame) {
                Some(inner) => world = World::of(op, &inner).await?,
                None => return Ok(state),
            }
        }
    }

    fn add(&mut self, found: &[Value], node: impl Fn(i64) -> NodeRef) {
        let [width, focus, count, fields @ ..] = found else { return };
        let node = |id: &Value| id.as_i64().map(&node);
        let count = count.as_u64().unwrap_or_default() as usize;
        self.width = self.width.or(width.as_f64());
        self.focus = node(focus);
        self.invalid.extend(fields.iter().take(count).filter_map(node));
        self.mixed.extend(fields.iter().skip(count).filter_map(node));
    }

    pub fn apply(self, page: Page) -> Page {
        let mut page = page.with_invalid(&self.invalid).with_mixed(&self.mixed);
        if let Some(width) = self.width {
            page = page.with_viewport(width);
        }
        if let Some(focus) = self.focus {
            page = page.with_focus(focus);
        }
        page
    }
}
