//! Where an element is in the tab's viewport, and what is at a point.

use super::nodes::{call_on_node, owner_of};
use super::{Pick, Target, locate};
use crate::page::geometry::{Point, PointInView};
use crate::page::injected::functions::pointer::{DescribePoint, FindCentre, MapOutOfFrame};
use crate::page::injected::{Element, call_main};
use crate::page::{Op, settle};
use crate::{Error, Result};

/// The middle of the element, which is scrolled into view if need be.
pub(crate) async fn centre_of(op: &Op, target: &Target) -> Result<Point> {
    settle::await_answers(op).await?;
    Ok(point_of(op, target, Pick::FirstVisible, &FindCentre { offset: None, scroll: true }).await?.1)
}

/// Waits for the target, and gives a point on it.
pub(in crate::page) async fn point_of(
    op: &Op,
    target: &Target,
    pick: Pick,
    find: &FindCentre,
) -> Result<(Element, Point)> {
    op.retry(|| async {
        let (element, inner) = locate(op, target, pick, find).await?;
        let point = to_viewport(op, &element, inner).await?;
        Ok((element, point))
    })
    .await
}

/// Maps a point from the viewport of the element's frame to the tab's.
pub(in crate::page) async fn to_viewport(op: &Op, element: &Element, mut inner: PointInView) -> Result<Point> {
    let mut frame = element.world.frame.clone();
    while let Some(owner) = owner_of(op, &frame).await? {
        let (owner, outer) = call_on_node(op, &owner, &MapOutOfFrame { inner }).await?;
        (inner, frame) = (outer, owner.world.frame);
    }
    Ok(inner.into())
}

/// Names what lies at a point, which must be in the viewport.
pub(in crate::page) async fn describe_point(op: &Op, point: Point) -> Result<String> {
    let found = call_main(op, &DescribePoint { point }).await?;
    found.label.ok_or_else(|| {
        Error::InvalidArgument(format!(
            "invalid mouse target: {},{} is outside the {}×{} viewport. Scroll first.",
            point.x, point.y, found.viewport_width, found.viewport_height
        ))
    })
}
