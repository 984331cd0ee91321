//! The mouse, and scrolling.

use std::time::Duration;

use ego_driver::{Button, Click, Drag, Error, Page, Point, Receipt, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::NoArgs;
use super::targets::{Caption, HeldKeys, MouseTarget, modifiers};
use crate::{ArgumentKind, Effect, Helper};

const SCROLL_STEP: f64 = 900.0;

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("click", &["target"], "Click an element or a point.", |page, args| click(page, args, 1))
            .details("It waits until the element can be clicked, and throws if the click would land elsewhere. The receipt tells of any navigation, new tab, dialog or download.")
            .example("await click('@21', { label: 'open the first issue' })"),
        Helper::page("doubleClick", &["target"], "Click twice.", |page, args| click(page, args, 2)).example("await doubleClick('text=Untitled')"),
        Helper::page("hover", &["target"], "Move the pointer onto an element or a point.", |page, args| click(page, ClickArgs { clicks: None, ..args }, 0))
            .example("await hover('@5')"),
        Helper::page("dragMouse", &["points"], "Press at the first target, move through the others, and release.", drag)
            .details("It serves pointer drags and HTML drag-and-drop, and throws when an HTML drop is not accepted.")
            .example("await dragMouse(['@12', { selector: '#canvas', x: 300, y: 120 }])"),
        Helper::page("scroll", &[], "Turn the mouse wheel over a point.", scroll)
            .reshape(point_first)
            .signature("scroll({x, y, dx, dy})")
            .signature("scroll(x, y, {dx, dy})")
            .example("await scroll({ dy: 900 })"),
        Helper::page("scrollBy", &["pixels"], "Scroll the window, or the main pane if the window does not scroll.", scroll_by)
            .example("const { y } = await scrollBy(900)"),
        Helper::page("scrollState", &[], "", async |page: Page, _: NoArgs| page.scroll_by(0.0, 0.0).await)
            .with_effect(Effect::None).unlisted(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClickArgs {
    #[schemars(transform = ArgumentKind::Target)]
    target: MouseTarget,
    /// Picks one of several matches, from 0.
    nth: Option<usize>,
    #[serde(flatten)]
    button: ButtonArg,
    clicks: Option<std::num::NonZeroU32>,
    /// The same as clicks.
    click_count: Option<std::num::NonZeroU32>,
    modifiers: Option<HeldKeys>,
    #[serde(flatten)]
    _caption: Caption,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ButtonArg {
    #[schemars(extend("enum" = ["left", "middle", "right"]))]
    button: Option<String>,
}

impl ButtonArg {
    pub fn parse(&self) -> Result<Button> {
        self.button.as_deref().map_or(Ok(Button::Left), str::parse)
    }
}

async fn click(page: Page, args: ClickArgs, usual_clicks: u32) -> Result<Receipt> {
    let clicks = args.clicks.or(args.click_count).filter(|_| usual_clicks > 0).map_or(usual_clicks, u32::from);
    let click = Click {
        button: args.button.parse()?,
        clicks,
        modifiers: modifiers(args.modifiers.as_ref())?,
        ..Click::default()
    };
    page.click(args.target.spot(args.nth)?, click).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DragArgs {
    #[schemars(with = "Vec<MouseTarget>")]
    #[schemars(transform = ArgumentKind::Target)]
    points: Value,
    #[serde(flatten)]
    button: ButtonArg,
    /// A pause after the press and at each point.
    delay_ms: Option<u16>,
    #[serde(flatten)]
    _caption: Caption,
}

async fn drag(page: Page, args: DragArgs) -> Result<Receipt> {
    let points: Vec<MouseTarget> = serde_json::from_value(args.points).unwrap_or_default();
    let path = points.iter().map(|point| point.spot(None)).collect::<Result<Vec<_>>>()?;
    let drag = Drag {
        button: args.button.parse()?,
        delay: Duration::from_millis(args.delay_ms.unwrap_or(0).into()),
        force: false,
    };
    page.drag(&path, drag).await
}

/// A distance in CSS pixels.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct Offset(#[schemars(with = "f64")] Value);

fn pixels(offset: Option<Offset>) -> Result<Option<f64>> {
    let number = |Offset(given)| {
        given.as_f64().ok_or_else(|| {
            Error::InvalidArgument(format!("invalid mouse offset {:.40}. Give a number of pixels.", given.to_string()))
        })
    };
    offset.map(number).transpose()
}

/// With no distance at all, a step down.
fn distance(dx: Option<Offset>, dy: Option<Offset>) -> Result<(f64, f64)> {
    let (dx, dy) = (pixels(dx)?, pixels(dy)?);
    Ok((dx.unwrap_or(0.0), dy.unwrap_or(if dx.is_some() { 0.0 } else { SCROLL_STEP })))
}

#[derive(Deserialize, JsonSchema)]
struct ScrollArgs {
    /// Default: the middle of the viewport.
    x: Option<Offset>,
    y: Option<Offset>,
    dx: Option<Offset>,
    /// Default 900.
    dy: Option<Offset>,
    #[serde(flatten)]
    _caption: Caption,
}

fn point_first(values: Vec<Value>) -> Vec<Value> {
    let [x, y, rest @ ..] = &values[..] else { return values };
    let mut options = rest.first().filter(|options| options.is_object()).cloned().unwrap_or(json!({}));
    (options["x"], options["y"]) = (x.clone(), y.clone());
    if x.is_object() { values } else { vec![options] }
}

async fn scroll(page: Page, args: ScrollArgs) -> Result<Receipt> {
    let (x, y, (dx, dy)) = (pixels(args.x)?, pixels(args.y)?, distance(args.dx, args.dy)?);
    let over = x.or(y).map(|_| Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) });
    page.wheel(over, dx, dy).await
}

#[derive(Deserialize, JsonSchema)]
struct ScrollByArgs {
    /// Downwards. Default 900.
    pixels: Option<Offset>,
    dx: Option<Offset>,
    dy: Option<Offset>,
    /// The same as dx.
    left: Option<Offset>,
    /// The same as dy.
    top: Option<Offset>,
    /// Has no effect: the scroll is done when the call returns.
    #[serde(rename = "behavior")]
    _behavior: Option<String>,
}

async fn scroll_by(page: Page, args: ScrollByArgs) -> Result<Point> {
    let (dx, dy) = distance(args.dx.or(args.left), args.pixels.or(args.dy).or(args.top))?;
    page.scroll_by(dx, dy).await.map(|state| Point { x: state.x, y: state.y })
}
