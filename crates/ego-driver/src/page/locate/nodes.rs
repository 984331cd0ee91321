//! Converts between the nodes of a capture, the elements that the injected script holds, and frames.

use ego_cdp::protocol::{DescribeNode, FrameId, GetFrameOwner};
use ego_snapshot::NodeRef;
use serde_json::Value;

use super::Located;
use crate::page::Op;
use crate::page::injected::functions::document::HeldElements;
use crate::page::injected::functions::{Function, OnElement};
use crate::page::injected::messages::{Handle, Invocation, Receiver, RowCheck};
use crate::page::injected::{Element, World, node_ref};
use crate::{Error, Result};

/// Calls a function on a node of a capture.
pub(crate) async fn call_on_node<F: Function<On = OnElement>>(
    op: &Op,
    node: &NodeRef,
    function: &F,
) -> Result<(Element, F::Reply)> {
    invoke_on_node(op, node, None, &Invocation::of(function)).await?.into_reply("The element")
}

pub(super) async fn invoke_on_node(
    op: &Op,
    node: &NodeRef,
    row: Option<RowCheck>,
    invocation: &Invocation,
) -> Result<Located> {
    let world = World::of(op, &FrameId(node.frame.clone())).await?;
    // This check comes after the world is known, so the request below fails if the document changes in between.
    if !is_in_present_document(op, node) {
        return Err(Error::DocumentGone);
    }
    let answer =
        world.request_on_node(op, invocation, Receiver::Node { row, may_be_detached: false }, node.node).await?;
    Ok(Located { world, answer })
}

pub(super) fn is_in_present_document(op: &Op, node: &NodeRef) -> bool {
    op.tab().state().frames.get(&FrameId(node.frame.clone())).is_some_and(|frame| frame.document == node.document)
}

pub(crate) async fn node_of(op: &Op, element: &Element) -> Result<NodeRef> {
    nodes_of(op, &element.world, vec![element.handle]).await?.pop().ok_or(Error::DocumentGone)
}

pub(super) async fn nodes_of(op: &Op, world: &World, handles: Vec<Handle>) -> Result<Vec<NodeRef>> {
    let ids = world.call_for_node_ids(op, &HeldElements { handles }).await?;
    Ok(ids.iter().filter_map(Value::as_i64).map(|id| node_ref(op, &world.frame, id)).collect())
}

/// The frame that an `<iframe>` element shows.
pub(crate) async fn frame_in(op: &Op, owner: &Element) -> Result<Option<FrameId>> {
    let describe = DescribeNode { backend_node_id: node_of(op, owner).await?.node };
    let described = op.call_in(owner.world.session(), &describe).await?;
    Ok(described.node.frame_id.filter(|frame| *frame != owner.world.frame))
}

/// The `<iframe>` element of a frame. `None` for the main frame.
pub(crate) async fn owner_of(op: &Op, frame: &FrameId) -> Result<Option<NodeRef>> {
    let parent = op.tab().state().frames.get(frame).ok_or(Error::DocumentGone)?.parent.clone();
    let Some(parent) = parent else { return Ok(None) };
    let session = op.tab().state().frames.get(&parent).ok_or(Error::DocumentGone)?.session.clone();
    let owner = op.call_in(&session, &GetFrameOwner { frame_id: frame.clone() }).await?;
    Ok(Some(node_ref(op, &parent, owner.backend_node_id)))
}
