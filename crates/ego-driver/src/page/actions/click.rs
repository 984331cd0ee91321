//! Clicks and hovers: find a point on the element, send the events, then ask the page where they landed.

use std::time::Duration;

use ego_cdp::protocol::{GetEventListeners, ResolveNode};
use ego_snapshot::Selector;
use futures_util::future::{join_all, try_join_all};
use tokio::time::Instant;

use super::mouse::{Button, Click, Spot};
use super::receipt::Receipt;
use super::{clipboard, held, input, lifecycle, touch};
use crate::page::Op;
use crate::page::geometry::Point;
use crate::page::injected::functions::document::TwoFrames;
use crate::page::injected::functions::pointer::{
    FindCentre, FindHoverHost, InputOutcome, PointerAction, PreparePointer, PreparePointerThroughFrame,
    StopIntercepting,
};
use crate::page::injected::{Element, World, release};
use crate::page::locate::nodes::{call_on_node, node_of, owner_of};
use crate::page::locate::position::{describe_point, point_of};
use crate::page::locate::{Pick, Subject, Target};
use crate::tab::state::ActionKind;
use crate::{Error, Obstacle, Result};

/// Something that has moved for this long may never rest. We click it then, and the interceptor tells whether we hit.
const MOTION_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CLICKS: u32 = 10;
/// The page checks where input lands for only a little longer than this.
const LONGEST_PRESS: Duration = Duration::from_secs(8);

pub(crate) async fn run(op: &Op, spot: &Spot, click: Click) -> Result<Receipt> {
    if click.clicks > MAX_CLICKS {
        return Err(Error::InvalidArgument(format!("clicks is at most {MAX_CLICKS}.")));
    }
    if click.delay.saturating_mul(click.clicks) > LONGEST_PRESS {
        return Err(Error::InvalidArgument(format!(
            "A click lasts at most {LONGEST_PRESS:?}. For a longer press, use mouse.down and mouse.up."
        )));
    }
    let action = async {
        clipboard::guard_button(op, click.button).await?;
        touch::await_fresh_tap(op).await;
        match spot {
            _ if click.clicks == 0 && op.tab().held_buttons() != 0 => held::drag_to(op, spot).await,
            Spot::Element(target, offset) => click_element(op, Subject::Target(target), *offset, click).await,
            Spot::Point(point) => click_point(op, *point, click).await.map(Receipt::on),
        }
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

/// Gives the label of what is there.
async fn click_point(op: &Op, point: Point, click: Click) -> Result<String> {
    let label = describe_point(op, point).await?;
    touch::click_or_tap(op, click, point).await?;
    input::flush(op).await.map(|()| label)
}

/// The point of an element that is covered, for input that is forced. The agent is told what will get that input.
pub(super) async fn point_under(op: &Op, cover: &str, target: &Target, offset: Option<Point>) -> Result<Point> {
    let (element, point) = point_of(op, target, Pick::OnlyVisible, &FindCentre { offset, scroll: true }).await?;
    op.observer().note(crate::text::escape_page_text(&format!(
        "The forced input went to {cover}, which covers {}.",
        element.label
    )));
    Ok(point)
}

/// A plain click on an element in hand, as a part of another action.
pub(super) async fn once(op: &Op, element: &Element) -> Result<()> {
    with(op, element, Click::default()).await
}

/// The same, with any kind of click.
pub(super) async fn with(op: &Op, element: &Element, click: Click) -> Result<()> {
    click_element(op, Subject::Element(element), None, click).await.map(drop)
}

/// The same with one attempt, for an element that may act on the press, so that a second press could choose twice. An
/// error means that the page got no input. What the input did is for the caller to find out.
pub(super) async fn press(op: &Op, element: &Element, began: Instant) -> Result<()> {
    let action = PointerAction::Click { count: 1, primary: true };
    let prepare =
        PreparePointer { action, offset: None, words: None, require_stable: began.elapsed() < MOTION_TIMEOUT };
    match attempt_revealed(op, Subject::Element(element), prepare, Click::default()).await {
        Ok(_) | Err(Error::NotApplied { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}

enum Attempt {
    /// It holds the label of the element.
    Clicked(String),
    /// The press landed, and something took the element's place before the release.
    Slipped(Error),
}

async fn click_element(op: &Op, subject: Subject<'_>, offset: Option<Point>, click: Click) -> Result<Receipt> {
    let began = Instant::now();
    let action = match click.clicks {
        0 => PointerAction::Hover,
        count => PointerAction::Click { count, primary: click.button == Button::Left },
    };
    let attempt = || {
        let require_stable = began.elapsed() < MOTION_TIMEOUT;
        let prepare = PreparePointer { action, offset, words: words_of(subject), require_stable };
        async move {
            match (attempt_revealed(op, subject, prepare, click).await, subject) {
                (Err(Error::Blocked { obstacle: Obstacle::Covered(cover), .. }), Subject::Target(target))
                    if click.force =>
                {
                    click_point(op, point_under(op, &cover, target, offset).await?, click).await.map(Attempt::Clicked)
                }
                (outcome, _) => outcome,
            }
        }
    };
    let slip = match op.retry(attempt).await? {
        Attempt::Clicked(label) => return Ok(Receipt::on(label)),
        Attempt::Slipped(error) if op.is_overdue() => return Err(error),
        Attempt::Slipped(error) => error,
    };
    // One more press is safe enough. More could repeat whatever the press itself does.
    op.observer().debug(format_args!("pressing once more, since {slip}"));
    match op.retry(attempt).await {
        Ok(Attempt::Clicked(label)) => Ok(Receipt::on(label)),
        Ok(Attempt::Slipped(error)) => Err(error),
        Err(_) => Err(slip),
    }
}

/// The words of a `text=` target.
fn words_of(subject: Subject<'_>) -> Option<String> {
    let Subject::Target(target) = subject else { return None };
    let Ok(ego_snapshot::Target::Query(query)) = ego_snapshot::Target::parse(&target.text) else { return None };
    let (Selector::Text(words) | Selector::ExactText(words)) = query.last.selector else { return None };
    Some(words)
}

/// One attempt. If the element does not show, the pointer first goes over what is around it, as a person's would.
async fn attempt_revealed(op: &Op, subject: Subject<'_>, prepare: PreparePointer, click: Click) -> Result<Attempt> {
    let hidden = match attempt_click(op, subject, &prepare, click).await {
        Err(error @ Error::Blocked { obstacle: Obstacle::Hidden | Obstacle::Disabled, .. }) => error,
        outcome => return outcome,
    };
    let Ok((element, Some(host))) = subject.call(op, &FindHoverHost {}).await else { return Err(hidden) };
    let hover = PreparePointer { action: PointerAction::Hover, offset: None, words: None, require_stable: false };
    match attempt_click(op, Subject::Element(&element.relative(host)), &hover, Click { clicks: 0, ..click }).await {
        Ok(_) => attempt_click(op, subject, &prepare, click).await,
        Err(_) => Err(hidden),
    }
}

async fn attempt_click(op: &Op, subject: Subject<'_>, prepare: &PreparePointer, click: Click) -> Result<Attempt> {
    let mut prepared = prepare_pointer(op, subject, prepare).await?;
    let (element, point, is_hover) = (prepared.element.clone(), prepared.point, click.clicks == 0);
    op.observer().debug(format_args!("found {}; sending the mouse to {:.0},{:.0}", element.label, point.x, point.y));
    touch::click_or_tap(op, click, point).await?;
    let outcome = prepared.outcome(!is_hover && click.button == Button::Left).await?;

    let clicked = Ok(Attempt::Clicked(element.label.clone()));
    match outcome {
        Some(InputOutcome::Landed) => clicked,
        None if is_hover || op.tab().state().effects.landed || op.tab().dialog().is_some() => clicked,
        None => Err(element
            .not_applied("may not have been clicked: the page went away at that moment. Look before repeating it.")),
        Some(InputOutcome::Missed(by)) => Err(element.blocked(Obstacle::Covered(by))),
        Some(InputOutcome::Unseen) if is_hover => Err(element.blocked(Obstacle::Moving)),
        Some(InputOutcome::Unseen) => {
            Err(element.not_applied("got no click: a frame came in the way, or the page takes no input now."))
        }
        Some(InputOutcome::Partial(by)) => Err(element
            .not_applied(format!("got the first click, and then {by} took its place. The rest were stopped."))),
        Some(InputOutcome::Pressed(_)) if !listened_events(op, &element).await?.contains(&"click".into()) => clicked,
        Some(InputOutcome::Pressed(by) | InputOutcome::Slipped(by)) => Ok(Attempt::Slipped(element.not_applied(format!(
            "was pressed, but {by} took its place before the release, so it got no click. The page may have acted on \
             the press."
        )))),
    }
}

/// A point that reaches an element. Input is intercepted in its document, and in those around it, until this is dropped.
pub(super) struct PreparedPointer<'a> {
    op: &'a Op,
    pub element: Element,
    pub point: Point,
    intercepting: Vec<World>,
}

/// Finds a point on the element, through every frame around it.
pub(super) async fn prepare_pointer<'a>(
    op: &'a Op,
    subject: Subject<'_>,
    prepare: &PreparePointer,
) -> Result<PreparedPointer<'a>> {
    let (element, mut inner) = subject.call(op, prepare).await?;
    let mut prepared = PreparedPointer { op, intercepting: vec![element.world.clone()], point: inner.into(), element };
    let mut frame = prepared.element.world.frame.clone();
    while let Some(owner) = owner_of(op, &frame).await? {
        let through = PreparePointerThroughFrame { inner, require_stable: prepare.require_stable };
        let (owner, outer) = call_on_node(op, &owner, &through).await.map_err(|error| match error {
            Error::Blocked { obstacle, .. } => prepared.element.blocked(obstacle),
            other => other,
        })?;
        (inner, frame) = (outer, owner.world.frame.clone());
        prepared.intercepting.push(owner.world);
    }
    // The browser routes input to a cross-site frame by where it was last drawn.
    if prepared.intercepting.iter().any(|world| world.session() != prepared.element.world.session()) {
        try_join_all(prepared.intercepting.iter().map(|world| world.call(op, &TwoFrames {}))).await?;
    }
    prepared.point = inner.into();
    Ok(prepared)
}

impl PreparedPointer<'_> {
    /// Stops intercepting. `None` if our input left the page or opened a dialog before the page could answer.
    pub async fn outcome(&mut self, ends_in_click: bool) -> Result<Option<InputOutcome>> {
        let may_be_pushed = ends_in_click && self.intercepting.len() == 1;
        let results =
            join_all(self.intercepting.iter().map(|world| input::result(self.op, world, may_be_pushed))).await;
        self.intercepting.clear();
        let results = results.into_iter().collect::<Result<Vec<_>>>()?;
        let mut outcomes = results.into_iter().map(|result| result.map(|result| result.outcome));
        let own = outcomes.next().flatten();
        if own != Some(InputOutcome::Unseen) {
            return Ok(own);
        }
        // A document around the element's may have stopped the input.
        Ok(outcomes.flatten().find(|outer| matches!(outer, InputOutcome::Missed(_))).or(own))
    }
}

impl Drop for PreparedPointer<'_> {
    fn drop(&mut self) {
        self.intercepting.iter().for_each(|world| world.send(self.op, &StopIntercepting {}));
    }
}

/// The events that the page listens for on the element itself.
pub(super) async fn listened_events(op: &Op, element: &Element) -> Result<Vec<String>> {
    let session = element.world.session();
    let resolve = ResolveNode { backend_node_id: node_of(op, element).await?.node, execution_context_id: None };
    let object_id = op.call_in(session, &resolve).await?.object.object_id.unwrap_or_default();
    let listed = op.call_in(session, &GetEventListeners { object_id: object_id.clone(), depth: None, pierce: None });
    release(op, session, Some(object_id));
    Ok(listed.await?.listeners.into_iter().map(|listener| listener.r#type).collect())
}
