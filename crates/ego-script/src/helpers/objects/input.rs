//! `page.mouse` and `page.keyboard`.

use std::time::Duration;

use ego_driver::{Click, Modifiers, Page, Point, Receipt, Result, Spot};
use schemars::JsonSchema;
use serde::Deserialize;

use super::action;
use super::actions::ButtonArgs;
use crate::helpers::forms::paste;
use crate::helpers::targets::{Caption, Text};
use crate::values::Millis;
use crate::{ArgumentKind, Helper};

pub(super) fn mouse() -> Vec<Helper> {
    vec![
        action("page.mouse.click", &["x", "y"], "Click a point of the viewport.", click),
        action("page.mouse.move", &["x", "y"], "Move the pointer, with any button that is held.", move_to),
        action("page.mouse.down", &[], "Hold a button down where the pointer is.", |page, args| set_button(page, args, true))
            .details("If the script ends first, the button is released with no click or drop.")
            .example("await page.mouse.move(40, 80); await page.mouse.down(); await page.mouse.move(300, 80, { steps: 10 }); await page.mouse.up()"),
        action("page.mouse.up", &[], "Release a button that is held.", |page, args| set_button(page, args, false)),
        action("page.mouse.wheel", &["dx", "dy"], "Turn the wheel where the pointer is.", async |page: Page, args: WheelArgs| page.wheel_at_pointer(args.dx, args.dy).await),
    ]
}

pub(super) fn keyboard() -> Vec<Helper> {
    vec![
        action(
            "page.keyboard.down",
            &["key"],
            "Hold a key down, until up or the end of the script.",
            async |page: Page, args: KeyArgs| page.key_down(&args.key).await,
        )
        .details("A modifier that is held applies to key presses and to the mouse, and not to typed text."),
        action("page.keyboard.up", &["key"], "Release a key.", async |page: Page, args: KeyArgs| {
            page.key_up(&args.key).await
        }),
        action("page.keyboard.press", &["chord"], "Press a key or a chord. Named keys may be in any case.", press)
            .example("await page.keyboard.press('ControlOrMeta+a')"),
        action("page.keyboard.type", &["text"], "Type into whatever has the focus, key by key.", type_text),
        action(
            "page.keyboard.insertText",
            &["text"],
            "Insert text in one piece, with no key events.",
            async |page: Page, args: TextArgs| page.insert_text(&String::from(args.text)).await,
        ),
        action("page.keyboard.paste", &["text"], "Paste into the focus. The person's clipboard is left alone.", paste)
            .example("await page.keyboard.paste({ text: 'Bold', html: '<b>Bold</b>' })"),
    ]
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Delay {
    /// The time from each press to its release.
    delay: Option<Millis>,
}

impl Delay {
    pub fn get(&self) -> Duration {
        self.delay.unwrap_or_default().0
    }
}

#[derive(Deserialize, JsonSchema)]
struct ClickArgs {
    x: f64,
    y: f64,
    #[serde(flatten)]
    button: ButtonArgs,
    #[serde(flatten)]
    delay: Delay,
    #[serde(flatten)]
    _caption: Caption,
}

async fn click(page: Page, ClickArgs { x, y, button, delay, .. }: ClickArgs) -> Result<Receipt> {
    page.click(Spot::Point(Point { x, y }), Click { delay: delay.get(), ..button.click(1)? }).await
}

#[derive(Deserialize, JsonSchema)]
struct MoveArgs {
    x: f64,
    y: f64,
    /// How many moves the page gets on the way. Default 1.
    steps: Option<u32>,
    #[serde(flatten)]
    _caption: Caption,
}

async fn move_to(page: Page, MoveArgs { x, y, steps, .. }: MoveArgs) -> Result<Receipt> {
    page.move_mouse(Point { x, y }, steps.unwrap_or(1)).await
}

async fn set_button(page: Page, args: ButtonArgs, down: bool) -> Result<Receipt> {
    let Click { button, clicks, .. } = args.click(1)?;
    if down { page.mouse_down(button, clicks).await } else { page.mouse_up(button, clicks).await }
}

#[derive(Deserialize, JsonSchema)]
struct WheelArgs {
    dx: f64,
    dy: f64,
    #[serde(flatten)]
    _caption: Caption,
}

#[derive(Deserialize, JsonSchema)]
struct KeyArgs {
    #[schemars(transform = ArgumentKind::Key)]
    key: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PressArgs {
    #[schemars(transform = ArgumentKind::Key)]
    pub chord: String,
    #[serde(flatten)]
    pub delay: Delay,
    #[serde(flatten)]
    _caption: Caption,
}

async fn press(page: Page, args: PressArgs) -> Result<Receipt> {
    page.press_key_for(&args.chord, Modifiers::default(), args.delay.get()).await
}

#[derive(Deserialize, JsonSchema)]
struct TextArgs {
    #[schemars(transform = ArgumentKind::TypedText)]
    text: Text,
    #[serde(flatten)]
    _caption: Caption,
}

#[derive(Deserialize, JsonSchema)]
struct TypeArgs {
    /// The time between keys.
    delay: Option<Millis>,
    #[serde(flatten)]
    typed: TextArgs,
}

async fn type_text(page: Page, args: TypeArgs) -> Result<Receipt> {
    page.type_text_slowly(&String::from(args.typed.text), args.delay.unwrap_or_default().0).await
}
