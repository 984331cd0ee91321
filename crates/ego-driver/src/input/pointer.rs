//! Clicks and hovers: aim, send, then ask the page's guard where the input landed.

use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::{Call, DispatchMouseEvent, Done, GetEventListeners, ResolveNode};
use futures_util::future::{join_all, try_join_all};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::keys::Modifiers;
use crate::locate::Pick;
use crate::op::Op;
use crate::page::ACTION_TIMEOUT;
use crate::receipt::is_interruption;
use crate::tab::state::Cause;
use crate::world::{Element, Step, World, bare_step, decode, step};
use crate::{Error, Obstacle, Page, Receipt, Result, Target};

/// Something that has moved for this long may never rest. We click it then, and the guard tells whether we hit.
const MOTION_PATIENCE: Duration = Duration::from_secs(2);
/// A guard speaks by itself when input went as planned. After this long, we ask it.
const CONCLUSION_PATIENCE: Duration = Duration::from_millis(2);
const MAX_CLICKS: u32 = 10;

/// CSS pixels of the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A point, with the size of the viewport that it is in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PointInView {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl From<PointInView> for Point {
    fn from(PointInView { x, y, .. }: PointInView) -> Self {
        Self { x, y }
    }
}

/// Where the pointer goes.
#[derive(Clone, Debug)]
pub enum Spot {
    Point(Point),
    /// An element, with an offset from its top left corner.
    Element(Target, Option<Point>),
}

impl<T: Into<Target>> From<T> for Spot {
    fn from(target: T) -> Self {
        Self::Element(target.into(), None)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

impl std::str::FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::Left, Self::Middle, Self::Right].into_iter().find(|button| button.protocol().0 == name).ok_or_else(
            || Error::InvalidArgument(format!("unsupported mouse button {name:?}. Use left, middle or right.")),
        )
    }
}

impl Button {
    fn protocol(self) -> (&'static str, u8) {
        match self {
            Self::Left => ("left", 1),
            Self::Right => ("right", 2),
            Self::Middle => ("middle", 4),
        }
    }
}

/// How to click. The default is once, with the left button.
#[derive(Clone, Copy, Debug)]
pub struct Click {
    pub button: Button,
    /// 0 only hovers.
    pub clicks: u32,
    pub modifiers: Modifiers,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, clicks: 1, modifiers: Modifiers::default() }
    }
}

impl Click {
    pub(super) fn moved(self, to: Point, held: bool) -> DispatchMouseEvent {
        let (button, buttons) = if held { self.button.protocol() } else { ("none", 0) };
        let (Point { x, y }, force) = (to, held.then_some(0.5));
        DispatchMouseEvent {
            r#type: "mouseMoved",
            x,
            y,
            modifiers: self.modifiers.bits(),
            button,
            buttons,
            force,
            ..Default::default()
        }
    }

    pub(super) fn pressed(self, at: Point, click_count: u32) -> DispatchMouseEvent {
        DispatchMouseEvent { r#type: "mousePressed", click_count, ..self.moved(at, true) }
    }

    pub(super) fn released(self, at: Point, click_count: u32) -> DispatchMouseEvent {
        DispatchMouseEvent { r#type: "mouseReleased", buttons: 0, force: None, ..self.pressed(at, click_count) }
    }

    fn events(self, at: Point) -> Vec<DispatchMouseEvent> {
        let clicks = (1..=self.clicks).flat_map(|count| [self.pressed(at, count), self.released(at, count)]);
        [self.moved(at, false)].into_iter().chain(clicks).collect()
    }

    fn guard(self) -> Value {
        let guard = if self.clicks == 0 { "hover" } else { "click" };
        json!({ "guard": guard, "clicks": self.clicks, "primary": self.button == Button::Left, "enabled": self.clicks > 0 })
    }
}

/// What a guard saw. `js/guard.js` explains the outcomes.
#[derive(Debug, Deserialize)]
#[serde(tag = "outcome", content = "by", rename_all = "lowercase")]
pub(super) enum Verdict {
    Landed,
    Missed(String),
    Slipped(String),
    Pressed(String),
    Partial(String),
    Unseen,
}

/// A point that reaches an element, with guards up in its document and in those around it.
pub(super) struct Aimed<'a> {
    op: &'a Op,
    pub element: Element,
    pub point: Point,
    guarded: Vec<World>,
}

impl Drop for Aimed<'_> {
    fn drop(&mut self) {
        self.guarded.iter().for_each(|world| self.op.tell(world, &bare_step("disarm")));
    }
}

impl Aimed<'_> {
    /// Takes the guards down. `None` if our input left the page or opened a dialog before they could speak.
    pub async fn verdict(&mut self, ends_in_click: bool) -> Result<Option<Verdict>> {
        let op = self.op;
        let may_volunteer = ends_in_click && self.guarded.len() == 1;
        let asked = join_all(self.guarded.iter().map(|world| op.conclusion::<Verdict>(world, may_volunteer))).await;
        self.guarded.clear();
        let mut verdicts = asked.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
        Ok(match verdicts.next().flatten() {
            Some(Verdict::Unseen) => Some(
                verdicts.flatten().find(|verdict| matches!(verdict, Verdict::Missed(_))).unwrap_or(Verdict::Unseen),
            ),
            own => own,
        })
    }
}

impl Page {
    /// Waits until the spot can be clicked, and fails rather than click anything else.
    pub async fn click(&self, spot: impl Into<Spot>, click: Click) -> Result<Receipt> {
        let spot = &spot.into();
        if click.clicks > MAX_CLICKS {
            return Err(Error::InvalidArgument(format!("clicks is at most {MAX_CLICKS}.")));
        }
        self.run(ACTION_TIMEOUT, |op| async move {
            let action = async {
                match spot {
                    Spot::Element(target, offset) => op.click(Subject::Target(target), *offset, click).await,
                    Spot::Point(point) => {
                        let receipt = Receipt::on(op.describe_point(*point).await?);
                        op.send_mouse(&click.events(*point)).await?;
                        op.flush().await.map(|()| receipt)
                    }
                }
            };
            op.act(Cause::Pointer, action).await
        })
        .await
    }

    /// Moves the pointer onto an element or a point.
    pub async fn hover(&self, spot: impl Into<Spot>) -> Result<Receipt> {
        self.click(spot, Click { clicks: 0, ..Click::default() }).await
    }

    /// The middle of the element, which is scrolled into view if need be.
    pub async fn centre_of(&self, target: impl Into<Target>) -> Result<Point> {
        let target = &target.into();
        self.run(ACTION_TIMEOUT, |op| async move {
            op.await_requests().await?;
            op.retrying(|| op.centre_of(target, Pick::FirstVisible, None, true)).await.map(|(_, point)| point)
        })
        .await
    }
}

/// An element to act on: found anew at each attempt, or in hand already.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Target(&'a Target),
    Element(&'a Element),
}

impl Op {
    /// What the document's guard says of our input. `None` if that left the page or opened a dialog first.
    pub(super) async fn conclusion<R: serde::de::DeserializeOwned>(
        &self,
        world: &World,
        may_volunteer: bool,
    ) -> Result<Option<R>> {
        self.after_input(async {
            let deadline = Instant::now() + CONCLUSION_PATIENCE;
            if may_volunteer && self.tab.comes_true(deadline, |state| state.effects.conclusion.is_some()).await? {
                return decode(self.tab.update(|state| state.effects.conclusion.take()).unwrap_or_default());
            }
            self.in_document(world, bare_step("conclude")).await
        })
        .await
    }

    pub(super) async fn on_subject<R: serde::de::DeserializeOwned>(
        &self,
        subject: Subject<'_>,
        step: Step,
    ) -> Result<(Element, R)> {
        match subject {
            Subject::Target(target) => self.locate(target, Pick::OnlyVisible, &step).await,
            Subject::Element(element) => Ok((element.clone(), self.on_element(element, step).await?)),
        }
    }

    pub(super) async fn click(&self, subject: Subject<'_>, offset: Option<Point>, click: Click) -> Result<Receipt> {
        let began = Instant::now();
        let slipped = &parking_lot::Mutex::new(None);
        let attempt = || async move {
            let mut aim = click.guard();
            (aim["offset"], aim["patient"]) = (json!(offset), json!(began.elapsed() < MOTION_PATIENCE));
            let mut aimed = self.aim(subject, aim).await?;
            self.send_mouse(&click.events(aimed.point)).await?;
            let element = aimed.element.clone();
            let by = match aimed.verdict(click.clicks > 0 && click.button == Button::Left).await? {
                Some(Verdict::Landed) => None,
                None if self.tab.state().effects.landed || self.tab.dialog().is_some() || click.clicks == 0 => None,
                None => {
                    return Err(element.not_applied(
                        "may not have been clicked: the page went away at that moment. Look before repeating it.",
                    ));
                }
                Some(Verdict::Missed(by)) => return Err(element.blocked(Obstacle::Covered(by))),
                Some(Verdict::Unseen) if click.clicks == 0 => return Err(element.blocked(Obstacle::Moving)),
                Some(Verdict::Unseen) => {
                    return Err(
                        element.not_applied("got no click: a frame came in the way, or the page takes no input now.")
                    );
                }
                Some(Verdict::Partial(by)) => {
                    return Err(element.not_applied(format!(
                        "got the first click, and then {by} took its place. The rest were stopped."
                    )));
                }
                Some(Verdict::Pressed(by)) => self.listens_for(&element, &["click"]).await?.then_some(by),
                Some(Verdict::Slipped(by)) => Some(by),
            };
            let Some(by) = by else { return Ok(Receipt::on(element.label)) };
            let error = element.not_applied(format!("was pressed, but {by} took its place before the release, so it got no click. The page may have acted on the press."));
            // One more press is safe enough; more could repeat whatever the press itself does.
            let first_slip = slipped.lock().replace(error).is_none();
            Err(if first_slip {
                element.blocked(Obstacle::Moving)
            } else {
                slipped.lock().take().unwrap_or(Error::DocumentGone)
            })
        };
        self.retrying(attempt).await.map_err(|error| slipped.lock().take().unwrap_or(error))
    }

    /// Finds a point on the element, through every frame around it.
    pub(super) async fn aim(&self, subject: Subject<'_>, args: Value) -> Result<Aimed<'_>> {
        let (element, mut inner) = self.on_subject::<PointInView>(subject, step("aim", args.clone())).await?;
        let mut aimed = Aimed { op: self, guarded: vec![element.world.clone()], point: inner.into(), element };
        let mut frame = aimed.element.world.frame.clone();
        while let Some(owner) = self.owner_of(&frame).await? {
            let through =
                step("aimThroughFrame", json!({ "inner": inner, "guard": args["guard"], "patient": args["patient"] }));
            let (owner, outer) = self.on_node::<PointInView>(&owner, &through).await.map_err(|error| match error {
                Error::Blocked { obstacle, .. } => aimed.element.blocked(obstacle),
                other => other,
            })?;
            (inner, frame) = (outer, owner.world.frame.clone());
            aimed.guarded.push(owner.world);
        }
        // The browser routes input to a cross-site frame by where it was last drawn.
        if aimed.guarded.iter().any(|world| world.context.session != aimed.element.world.context.session) {
            try_join_all(aimed.guarded.iter().map(|world| self.in_document::<()>(world, bare_step("twoFrames"))))
                .await?;
        }
        aimed.point = inner.into();
        Ok(aimed)
    }

    pub(super) async fn centre_of(
        &self,
        target: &Target,
        pick: Pick,
        offset: Option<Point>,
        reveal: bool,
    ) -> Result<(Element, Point)> {
        let (element, inner) =
            self.locate(target, pick, &step("centre", json!({ "offset": offset, "reveal": reveal }))).await?;
        let point = self.to_viewport(&element, inner).await?;
        Ok((element, point))
    }

    /// From the viewport of the element's frame to the tab's.
    pub(crate) async fn to_viewport(&self, element: &Element, mut inner: PointInView) -> Result<Point> {
        let mut frame = element.world.frame.clone();
        while let Some(owner) = self.owner_of(&frame).await? {
            let (owner, outer) = self.on_node(&owner, &step("outOfFrame", json!({ "inner": inner }))).await?;
            (inner, frame) = (outer, owner.world.frame);
        }
        Ok(inner.into())
    }

    /// Names what lies at a point, which must be in the viewport.
    pub(super) async fn describe_point(&self, point: Point) -> Result<String> {
        let (label, width, height): (Option<String>, f64, f64) =
            self.in_main(step("describePoint", json!(point))).await?;
        label.ok_or_else(|| {
            Error::InvalidArgument(format!(
                "invalid mouse target: {},{} is outside the {width}×{height} viewport. Scroll first.",
                point.x, point.y
            ))
        })
    }

    pub(super) async fn send_mouse(&self, events: &[DispatchMouseEvent]) -> Result<()> {
        self.begin_input();
        if let Some(last) = events.last() {
            self.note_point(Point { x: last.x, y: last.y });
        }
        self.delivered(events.iter().map(|event| self.input(event)).collect()).await
    }

    pub(super) fn input<C: Call>(&self, event: &C) -> Pending<Done> {
        self.tab.send_input(C::METHOD, event)
    }

    /// Waits until the page has had input that was sent together. The input may open a dialog or close the page.
    pub(super) async fn delivered(&self, sent: Vec<Pending<Done>>) -> Result<()> {
        for pending in sent {
            match self.reply(pending).await {
                Err(error) if is_interruption(&error) => break,
                Err(Error::Timeout { after, .. }) => {
                    let what =
                        "the input was sent, and the page is still busy with it. Look before repeating it.".into();
                    return Err(Error::Timeout { after, what });
                }
                outcome => outcome.map(drop)?,
            }
        }
        Ok(())
    }

    /// Whether the page has put a listener of one of these types on the element itself.
    async fn listens_for(&self, element: &Element, types: &[&str]) -> Result<bool> {
        let backend_node_id = self.node_of(element).await?.node;
        let session = &element.world.context.session;
        let object =
            self.ask_in(session, &ResolveNode { backend_node_id, execution_context_id: None }).await?.object.object_id;
        let listeners = self
            .ask_in(
                session,
                &GetEventListeners { object_id: object.clone().unwrap_or_default(), depth: None, pierce: None },
            )
            .await;
        self.release(&element.world, object);
        Ok(listeners?.listeners.iter().any(|listener| types.contains(&listener.r#type.as_str())))
    }
}
