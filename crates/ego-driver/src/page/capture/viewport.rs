//! Captures only what is on screen of a large page, by a walk in the page.

use ego_snapshot::{Capture, Page, Part};
use serde_json::Value;

use super::{LiveState, all_listeners, by_node, check_same_document, documents, unreadable};
use crate::Result;
use crate::page::Op;
use crate::page::injected::World;
use crate::page::injected::functions::document::TranscribeViewport;

/// `None` where the whole page is cheaper to capture, or holds something that a walk cannot see.
pub(in crate::page) async fn capture_viewport(op: &Op) -> Result<Option<Page>> {
    op.retry(|| walk_viewport(op)).await
}

async fn walk_viewport(op: &Op) -> Result<Option<Page>> {
    let documents = documents(op);
    let world = World::main(op).await?;
    let walk = TranscribeViewport { params: ego_snapshot::excerpt_params(&world.frame.0) };
    let items = world.call_for_nodes(op, &walk).await?;
    let Some((json, nodes)) = items.split_first().filter(|(_, nodes)| !nodes.iter().any(has_closed_root)) else {
        return Ok(None);
    };
    let (listeners, live_state) = tokio::try_join!(all_listeners(op, world.session()), LiveState::read(op))?;
    check_same_document(op, &documents)?;
    let ids = nodes.iter().map(|node| node["value"]["backendNodeId"].as_i64().unwrap_or_default());
    let capture = Capture::parse(json["value"].as_str().unwrap_or_default()).map_err(unreadable)?;
    let capture = capture.with_node_ids(ids).with_listeners(by_node(&listeners));
    let page = live_state.apply(Page::new(vec![Part { capture, owner: None, documents }]));
    Ok((!page.depends_on_paint_order()).then_some(page))
}

/// The browser's own roots, in fields and players, are reported as closed too.
fn has_closed_root(node: &Value) -> bool {
    node["value"]["shadowRoot"]["value"]["mode"] == "closed"
        && node["value"]["localName"].as_str().is_some_and(ego_snapshot::may_host_shadow_root)
}
