//! The keyboard, form controls and dialogs.

use std::path::PathBuf;

use ego_driver::{Error, Page, Receipt, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::targets::{Caption, HeldKeys, OneOrMany, TargetArgs, Text, modifiers};
use crate::{Args, ArgumentKind, Caller, Failure, Helper, Next};

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("fillInput", &["target", "value"], "Replace the text of a field or an editor.", fill)
            .details("It serves every input type, textareas, and rich and code editors. The value is read back, and the call throws if the page did not keep it.")
            .example("await fillInput('@2', 'ada@example.com')"),
        Helper::page("typeText", &["text"], "Type into whatever has the focus, key by key.", type_text).example("await typeText('hello world')"),
        Helper::page("pressKey", &["key", "modifiers"], "Press a key or a chord.", press_key).example("await pressKey('ControlOrMeta+a')"),
        Helper::page("selectOption", &["target", "option"], "Pick options of a native or custom list, by exact value or label.", select)
            .example("await selectOption('@14', 'Large')"),
        Helper::page("check", &["target"], "Tick a checkbox, switch or radio button, if it is not ticked.", |page, args| set_checked(page, args, true))
            .example("await check('@24')"),
        Helper::page("uncheck", &["target"], "Clear a checkbox or switch, if it is ticked.", |page, args| set_checked(page, args, false)),
        Helper::page("uploadFile", &["target", "paths"], "Give files to a file input, or to whatever opens a file chooser.", upload)
            .around(check_files)
            .example("await uploadFile('input[type=file]', 'report.pdf')"),
        Helper::page("paste", &["text"], "Paste into the focus. The person's clipboard is left alone.", paste)
            .example("await paste({ html: '<b>Bold</b> and plain' })"),
        Helper::page("handleDialog", &[], "Answer the open alert, confirm, prompt or HTTP sign-in.", handle_dialog)
            .details("A passkey prompt, and one to open another program, can only be declined.")
            .example("await handleDialog({ accept: true })"),
        Helper::page("dispatchKey", &["target", "key", "event"], "Send a DOM key event to an element, or a raw one to the page.", dispatch_key)
            .details("The object form takes the parameters of `Input.dispatchKeyEvent`. Prefer pressKey, whose keys are real.")
            .reshape(raw_form)
            .signature("dispatchKey(target, [key], [event])")
            .example("await dispatchKey('#search', 'Enter', 'keydown')"),
    ]
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OnElement {
    #[serde(flatten)]
    target: TargetArgs,
    #[serde(flatten)]
    _caption: Caption,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct FillArgs {
    #[serde(flatten)]
    element: OnElement,
    #[schemars(transform = ArgumentKind::TypedText)]
    value: Text,
    /// False adds to the end of the text. Default true.
    clear_first: Option<bool>,
}

pub(super) async fn fill(page: Page, args: FillArgs) -> Result<Receipt> {
    let (target, value) = (args.element.target, String::from(args.value));
    if args.clear_first == Some(false) { page.append(target, &value).await } else { page.fill(target, &value).await }
}

#[derive(Deserialize, JsonSchema)]
struct TypeArgs {
    #[schemars(transform = ArgumentKind::TypedText)]
    text: Text,
    #[serde(flatten)]
    _caption: Caption,
}

async fn type_text(page: Page, args: TypeArgs) -> Result<Receipt> {
    page.type_text(&String::from(args.text)).await
}

#[derive(Deserialize, JsonSchema)]
struct KeyArgs {
    #[schemars(transform = ArgumentKind::Key)]
    key: String,
    modifiers: Option<HeldKeys>,
    #[serde(flatten)]
    _caption: Caption,
}

async fn press_key(page: Page, args: KeyArgs) -> Result<Receipt> {
    page.press_key(&args.key, modifiers(args.modifiers.as_ref())?).await
}

#[derive(Deserialize, JsonSchema)]
struct SelectArgs {
    #[serde(flatten)]
    element: OnElement,
    #[schemars(transform = ArgumentKind::Text)]
    option: OneOrMany<Text>,
}

async fn select(page: Page, args: SelectArgs) -> Result<Receipt> {
    let options: Vec<_> = args.option.into_vec().into_iter().map(String::from).collect();
    page.select(args.element.target, &options).await
}

pub(super) async fn set_checked(page: Page, args: OnElement, checked: bool) -> Result<Receipt> {
    page.set_checked(args.target, checked).await
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct UploadArgs {
    #[serde(flatten)]
    element: OnElement,
    #[schemars(transform = ArgumentKind::Files)]
    paths: OneOrMany<PathBuf>,
}

/// The browser gets only files that the caller can read.
pub(super) async fn check_files(caller: Caller, mut args: Args, next: Next) -> Result<Value, Failure> {
    if let Some(Ok(paths)) = args.get("paths").map(OneOrMany::<PathBuf>::deserialize) {
        args["paths"] =
            json!(paths.into_vec().iter().map(|path| caller.readable(path)).collect::<Result<Vec<_>, _>>()?);
    }
    next.run(args).await
}

pub(super) async fn upload(page: Page, args: UploadArgs) -> Result<Receipt> {
    page.upload(args.element.target, &args.paths.into_vec()).await
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PasteArgs {
    #[schemars(transform = ArgumentKind::TypedText)]
    text: Option<String>,
    #[schemars(transform = ArgumentKind::TypedHtml)]
    html: Option<String>,
    #[serde(flatten)]
    _caption: Caption,
}

pub(super) async fn paste(page: Page, args: PasteArgs) -> Result<Receipt> {
    page.paste(args.text.as_deref(), args.html.as_deref()).await
}

#[derive(Deserialize, JsonSchema)]
struct DialogArgs {
    /// False cancels. Default true.
    accept: Option<bool>,
    /// The answer to a prompt.
    #[schemars(transform = ArgumentKind::TypedText)]
    text: Option<String>,
    /// For an HTTP sign-in.
    #[schemars(transform = ArgumentKind::TypedText)]
    username: Option<String>,
    #[schemars(transform = ArgumentKind::TypedText)]
    password: Option<String>,
}

async fn handle_dialog(page: Page, args: DialogArgs) -> Result<Receipt> {
    let accept = args.accept.unwrap_or(true);
    if accept && (args.username.is_some() || args.password.is_some()) {
        return page.sign_in(&args.username.unwrap_or_default(), &args.password.unwrap_or_default()).await;
    }
    page.handle_dialog(accept, args.text).await
}

#[derive(Deserialize, JsonSchema)]
struct DispatchArgs {
    #[schemars(transform = ArgumentKind::Target)]
    target: Option<String>,
    /// Default Enter.
    #[schemars(transform = ArgumentKind::Key)]
    key: Option<String>,
    /// keydown, keyup, or by default keypress.
    event: Option<String>,
    /// Where the object form arrives.
    #[schemars(transform = ArgumentKind::Opaque)]
    params: Option<Map<String, Value>>,
}

fn raw_form(mut values: Vec<Value>) -> Vec<Value> {
    if values.first().is_some_and(|first| first.is_object()) {
        let mut options = values.get(1).filter(|options| options.is_object()).cloned().unwrap_or(json!({}));
        options["params"] = values.swap_remove(0);
        return vec![options];
    }
    values
}

async fn dispatch_key(page: Page, args: DispatchArgs) -> Result<Receipt> {
    match (args.target, args.params) {
        (Some(target), _) => {
            page.dispatch_key(
                target,
                args.key.as_deref().unwrap_or("Enter"),
                args.event.as_deref().unwrap_or("keypress"),
            )
            .await
        }
        (None, Some(params)) => {
            page.cdp("Input.dispatchKeyEvent", params.into()).await?;
            Ok(Receipt { target: "the focus".into(), ..Receipt::default() })
        }
        (None, None) => Err(Error::InvalidArgument(
            "dispatchKey needs a target, or the parameters of Input.dispatchKeyEvent.".into(),
        )),
    }
}
