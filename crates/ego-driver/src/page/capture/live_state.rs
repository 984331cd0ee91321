//! What a capture does not record: the focus, invalid fields, mixed checkboxes, revealed passwords, unpainted SVG
//! text and the viewport's width.

use ego_cdp::protocol::{DescribeNode, GetResourceContent};
use ego_snapshot::{NodeRef, Page};
use futures_util::future::join_all;
use serde_json::Value;

use super::FRAME_TIMEOUT;
use crate::Result;
use crate::page::Op;
use crate::page::injected::functions::document::{GiveSheet, ReadLiveState, RevealedPasswords, TakeUnreadSheets};
use crate::page::injected::{World, node_ref};

#[derive(Default)]
pub(super) struct LiveState {
    width: Option<f64>,
    focus: Option<NodeRef>,
    invalid: Vec<NodeRef>,
    mixed: Vec<NodeRef>,
    on_hover: Vec<NodeRef>,
    unpainted: Vec<NodeRef>,
    revealed_passwords: Vec<NodeRef>,
}

impl LiveState {
    pub async fn read(op: &Op) -> Result<Self> {
        let state = Self::follow_focus(op).await?;
        Ok(Self { revealed_passwords: revealed_passwords(op).await, ..state })
    }

    /// Reads the main document, and each frame that the focus leads down into.
    async fn follow_focus(op: &Op) -> Result<Self> {
        let mut state = Self::default();
        let mut world = World::main(op).await?;
        let has_frames = op.tab().state().frames.has_subframes();
        loop {
            let mut found = world.call_for_node_ids(op, &ReadLiveState {}).await?;
            if found.last().and_then(Value::as_u64).is_some_and(|unread_sheets| unread_sheets > 0) {
                give_unread_sheets(op, &world).await?;
                found = world.call_for_node_ids(op, &ReadLiveState {}).await?;
            }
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
        let [width, focus, lists @ ..] = found else { return };
        let node = |id: &Value| id.as_i64().map(&node);
        self.width = self.width.or(width.as_f64());
        self.focus = node(focus);
        let mut values = lists.iter();
        for list in [&mut self.invalid, &mut self.mixed, &mut self.on_hover, &mut self.unpainted] {
            let length = values.next().and_then(Value::as_u64).unwrap_or_default();
            list.extend(values.by_ref().take(length as usize).filter_map(node));
        }
    }

    pub fn apply(self, page: Page) -> Page {
        let mut page = page
            .with_invalid(&self.invalid)
            .with_mixed(&self.mixed)
            .with_unpainted(&self.unpainted)
            .with_hover_controls(&self.on_hover)
            .with_revealed_passwords(&self.revealed_passwords);
        if let Some(width) = self.width {
            page = page.with_viewport(width);
        }
        if let Some(focus) = self.focus {
            page = page.with_focus(focus);
        }
        page
    }
}

/// A rule that shows a control on hover may be in a style sheet that only the browser can read.
async fn give_unread_sheets(op: &Op, world: &World) -> Result<()> {
    let brief = &op.capped_at(FRAME_TIMEOUT);
    let give = async |url: String| {
        let ask = GetResourceContent { frame_id: world.frame.clone(), url: url.clone() };
        let text = brief.call_in(world.session(), &ask).await?.content;
        if text.contains(":hover") { world.call(brief, &GiveSheet { url, text }).await } else { Ok(()) }
    };
    // A sheet that fails costs only its own rules.
    join_all(world.call(op, &TakeUnreadSheets {}).await?.into_iter().map(give)).await;
    Ok(())
}

/// Asks every frame, but only in a tab that has said that it has any.
async fn revealed_passwords(op: &Op) -> Vec<NodeRef> {
    if !op.tab().state().has_revealed_password {
        return Vec::new();
    }
    let (op, frames) = (&op.capped_at(FRAME_TIMEOUT), op.tab().all_frames());
    let in_frame = async |frame| {
        let ids = World::of(op, frame).await?.call_for_node_ids(op, &RevealedPasswords {}).await?;
        Result::Ok(Vec::from_iter(ids.iter().filter_map(Value::as_i64).map(|id| node_ref(op, frame, id))))
    };
    let found: Vec<Result<_>> = join_all(frames.iter().map(in_frame)).await;
    found.into_iter().flatten().flatten().collect()
}
