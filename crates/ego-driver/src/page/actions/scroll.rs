//! Scrolling, by the wheel or directly.

use ego_cdp::protocol::DispatchMouseEvent;

use super::mouse::Click;
use super::receipt::Receipt;
use super::{input, lifecycle};
use crate::Result;
use crate::page::geometry::{Point, ScrollState};
use crate::page::injected::call_main;
use crate::page::injected::functions::document::{AwaitScrollEnd, PrepareWheel, ScrollMainPane};
use crate::page::injected::functions::pointer::FindViewportCentre;
use crate::page::locate::position::describe_point;
use crate::page::{Op, settle};
use crate::tab::state::ActionKind;

pub(crate) async fn wheel(op: &Op, over: Option<Point>, dx: f64, dy: f64) -> Result<Receipt> {
    let action = async {
        let aim = async {
            let over = match over {
                Some(point) => point,
                None => call_main(op, &FindViewportCentre {}).await?,
            };
            Ok((over, Receipt::on(describe_point(op, over).await?)))
        };
        let ((), (over, receipt)) = tokio::try_join!(call_main(op, &PrepareWheel {}), aim)?;
        let moved = Click::default().moved(over, false);
        let wheel = DispatchMouseEvent { r#type: "mouseWheel", delta_x: Some(dx), delta_y: Some(dy), ..moved.clone() };
        input::send_mouse(op, &[moved, wheel]).await?;
        input::follow_up(op, call_main(op, &AwaitScrollEnd {})).await.map(|_| receipt)
    };
    lifecycle::perform(op, ActionKind::Scroll, action).await
}

pub(crate) async fn scroll_by(op: &Op, dx: f64, dy: f64) -> Result<ScrollState> {
    settle::await_answers(op).await?;
    if dx != 0.0 || dy != 0.0 {
        op.tab().update(|state| state.begin_action(ActionKind::Scroll));
    }
    call_main(op, &ScrollMainPane { dx, dy }).await
}
