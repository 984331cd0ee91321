//! The members of a Page that act on an element or a dialog.

use std::num::NonZeroU32;

use ego_driver::{Choice, Click, Drag, Error, Modifiers, Page, Point, Receipt, Result, Spot};
use schemars::JsonSchema;
use serde::Deserialize;

use super::action;
use super::input::{Delay, PressArgs};
use crate::helpers::NoArgs;
use crate::helpers::forms::{check_files, fill, set_checked, upload};
use crate::helpers::pointer::ButtonArg;
use crate::helpers::targets::{Caption, HeldKeys, OneOrMany, TargetArgs, Text, modifiers};
use crate::{ArgumentKind, Helper};

pub(super) fn members() -> Vec<Helper> {
    vec![
        action("page.click", &["target"], "Click an element.", |page, args| click(page, args, 1))
            .details(
                "It waits up to 5 s until the element can be clicked, and throws if the click would land elsewhere.",
            )
            .example("const { popups, dialog } = await page.click('text=Save', { label: 'save the draft' })"),
        action("page.dblclick", &["target"], "Click an element twice.", |page, args| click(page, args, 2)),
        action("page.hover", &["target"], "Move the pointer onto an element, with any button that is held.", hover),
        action("page.dragAndDrop", &["from", "to"], "Drag one element onto another.", drag)
            .details("It serves pointer drags and HTML drag-and-drop, and throws when an HTML drop is not accepted."),
        action("page.fill", &["target", "value"], "Replace the text of a field or an editor, as fillInput does.", fill)
            .example("await page.fill('text=Email', 'ada@example.com')"),
        action(
            "page.focus",
            &["target"],
            "Give the focus to an element, or to the one control in it.",
            async |page: Page, args: TargetArgs| page.focus(args).await,
        ),
        action("page.press", &["target", "chord"], "Give an element the focus, and press a key or a chord.", press)
            .example("await page.press('#search', 'Enter')"),
        action(
            "page.check",
            &["target"],
            "Tick a checkbox, switch or radio button, if it is not ticked.",
            |page, args| set_checked(page, args, true),
        ),
        action("page.uncheck", &["target"], "Clear a checkbox or switch, if it is ticked.", |page, args| {
            set_checked(page, args, false)
        }),
        Helper::page(
            "page.selectOption",
            &["target", "value"],
            "Leave exactly these options of a list chosen, and give their values.",
            select,
        )
        .nullable("value")
        .details(
            "`null` and `[]` clear the list. A custom list has no indexes, and gives the names that it was asked for.",
        )
        .example("await page.selectOption('text=Size', { label: 'Large' })"),
        action(
            "page.setInputFiles",
            &["target", "paths"],
            "Give files to a file input, its label or a wrapper, or to whatever opens a file chooser.",
            upload,
        )
        .around(check_files),
        Helper::page(
            "page.acceptDialog",
            &["text"],
            "Accept the open alert, confirm or prompt. Gives false if none is open.",
            async |page: Page, args: AnswerArgs| answer(page, true, args.text).await,
        ),
        Helper::page(
            "page.dismissDialog",
            &[],
            "Dismiss it. Gives false if none is open.",
            async |page: Page, _: NoArgs| answer(page, false, None).await,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct HoverArgs {
    #[serde(flatten)]
    target: TargetArgs,
    /// From the element's top left corner.
    position: Option<Point>,
    modifiers: Option<HeldKeys>,
    /// If something covers the element, that gets the input, and a note says so.
    force: Option<bool>,
    #[serde(flatten)]
    _caption: Caption,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ButtonArgs {
    #[serde(flatten)]
    button: ButtonArg,
    click_count: Option<NonZeroU32>,
}

impl ButtonArgs {
    pub fn click(&self, usual_clicks: u32) -> Result<Click> {
        Ok(Click {
            button: self.button.parse()?,
            clicks: self.click_count.map_or(usual_clicks, u32::from),
            ..Click::default()
        })
    }
}

#[derive(Deserialize, JsonSchema)]
struct ClickArgs {
    #[serde(flatten)]
    button: ButtonArgs,
    #[serde(flatten)]
    delay: Delay,
    #[serde(flatten)]
    place: HoverArgs,
}

async fn click(page: Page, args: ClickArgs, usual_clicks: u32) -> Result<Receipt> {
    point_at(page, args.place, Click { delay: args.delay.get(), ..args.button.click(usual_clicks)? }).await
}

async fn hover(page: Page, args: HoverArgs) -> Result<Receipt> {
    point_at(page, args, Click { clicks: 0, ..Click::default() }).await
}

async fn point_at(page: Page, args: HoverArgs, click: Click) -> Result<Receipt> {
    let click = Click { modifiers: modifiers(args.modifiers.as_ref())?, force: args.force.unwrap_or(false), ..click };
    page.click(Spot::Element(args.target.into(), args.position), click).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DragArgs {
    #[schemars(transform = ArgumentKind::Target)]
    from: String,
    #[schemars(transform = ArgumentKind::Target)]
    to: String,
    #[serde(flatten)]
    button: ButtonArg,
    /// From the element's top left corner.
    source_position: Option<Point>,
    target_position: Option<Point>,
    /// If something covers either element, that gets the input.
    force: Option<bool>,
    #[serde(flatten)]
    _caption: Caption,
}

async fn drag(page: Page, args: DragArgs) -> Result<Receipt> {
    let path =
        [Spot::Element(args.from.into(), args.source_position), Spot::Element(args.to.into(), args.target_position)];
    page.drag(&path, Drag { button: args.button.parse()?, force: args.force.unwrap_or(false), ..Drag::default() }).await
}

#[derive(Deserialize, JsonSchema)]
struct PressOnArgs {
    #[serde(flatten)]
    target: TargetArgs,
    #[serde(flatten)]
    press: PressArgs,
}

async fn press(page: Page, PressOnArgs { target, press }: PressOnArgs) -> Result<Receipt> {
    page.focus(target).await?;
    page.press_key_for(&press.chord, Modifiers::default(), press.delay.get()).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
enum Wanted {
    Either(Text),
    Value { value: Text },
    Label { label: Text },
    Index { index: usize },
}

#[derive(Deserialize, JsonSchema)]
struct SelectArgs {
    #[serde(flatten)]
    target: TargetArgs,
    /// Plain text is a value, or else a label.
    #[schemars(transform = ArgumentKind::Text)]
    value: Selection,
    #[serde(flatten)]
    _caption: Caption,
}

/// Unlike an `Option`, it must be given.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Selection {
    Options(OneOrMany<Wanted>),
    None(()),
}

async fn select(page: Page, args: SelectArgs) -> Result<Vec<String>> {
    let wanted = if let Selection::Options(wanted) = args.value { wanted.into_vec() } else { Vec::new() };
    let choice = |wanted| match wanted {
        Wanted::Either(name) => Choice::ValueOrLabel(name.into()),
        Wanted::Value { value } => Choice::Value(value.into()),
        Wanted::Label { label } => Choice::Label(label.into()),
        Wanted::Index { index } => Choice::Index(index),
    };
    Ok(page.choose(args.target, &wanted.into_iter().map(choice).collect::<Vec<_>>()).await?.selected)
}

#[derive(Deserialize, JsonSchema)]
struct AnswerArgs {
    /// The answer to a prompt.
    #[schemars(transform = ArgumentKind::TypedText)]
    text: Option<String>,
}

async fn answer(page: Page, accept: bool, text: Option<String>) -> Result<bool> {
    match page.handle_dialog(accept, text).await {
        Err(Error::NoDialog) => Ok(false),
        answered => answered.map(|_| true),
    }
}
