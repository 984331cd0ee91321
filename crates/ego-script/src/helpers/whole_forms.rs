//! Filling in and sending a whole form in one call. The trail and saved tools get the single steps.

use ego_driver::Page;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::NoArgs;
use crate::failure::Detail;
use crate::{Effect, Failure, Helper, Session};

const APPLY_BUTTON: &str = "applyButton";
const HAS_DIALOG: &str = "hasDialog";
const IS_LIST: &str = "isList";
const SUBMIT_BUTTON: &str = "submitButton";
/// A key that begins so is a target. Any other is a field's words.
const TARGET_PREFIXES: [&str; 6] = ["@", "text=", "loc=", "css=", "xpath=", "ref="];

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::composed("fillForm", &["fields"], "Set several fields of any kind, by their words.", fill_form)
            .details("A key is a field's words, or a target that begins with `@`, `text=`, `loc=`, `css=` or `xpath=`. Text and numbers are filled in, or chosen if the field is a list; an array is chosen; `true` and `false` tick and clear. If some fields are not found, the others are still set, and the error names the missing ones.")
            .example("await fillForm({ Name: 'Ada', Country: 'Chile', 'Gift wrap': true })"),
        Helper::composed("submit", &["fields"], "Set fields as fillForm does, then press the button that sends their form.", submit)
            .details("With no fields, it confirms the dialog in front, or sends the form that has the focus. It says which button it pressed. It presses nothing if a field was not set, or if several buttons may be meant.")
            .example("await submit({ Title: 'Crash on save', Priority: 'High' })"),
        Helper::composed("confirmDialog", &[], "Confirm the dialog in front, as submit does, if there is one.", confirm)
            .details("It gives `false`, and says so, if no dialog is open.")
            .example("await click('text=Delete'); await confirmDialog()"),
        Helper::page(APPLY_BUTTON, &["target"], "", async |page: Page, args: FieldArgs| page.apply_button(args.target).await)
            .with_effect(Effect::None)
            .unlisted()
            .unrecorded(),
        Helper::page(HAS_DIALOG, &[], "", async |page: Page, _: NoArgs| page.has_dialog().await)
            .with_effect(Effect::None)
            .unlisted()
            .unrecorded(),
        Helper::page(IS_LIST, &["target", "forDate"], "", async |page: Page, args: FieldArgs| page.is_list(args.target, args.for_date).await)
            .with_effect(Effect::None)
            .unlisted()
            .unrecorded(),
        Helper::page(SUBMIT_BUTTON, &["fields"], "", submit_button)
            .with_effect(Effect::None)
            .unlisted()
            .unrecorded(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct FormArgs {
    #[schemars(extend("tsType" = "Record<string, string | number | boolean | string[]>"))]
    fields: Option<Map<String, Value>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FieldArgs {
    target: String,
    #[serde(default)]
    for_date: bool,
}

#[derive(Deserialize, JsonSchema)]
struct ButtonArgs {
    fields: Vec<String>,
}

async fn submit_button(page: Page, args: ButtonArgs) -> ego_driver::Result<String> {
    page.submit_button(&Vec::from_iter(args.fields.into_iter().map(Into::into))).await
}

fn target_of(key: &str) -> String {
    if TARGET_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) { key.to_owned() } else { format!("text={key}") }
}

async fn fill_form(session: Session, args: FormArgs) -> Result<(), Failure> {
    let fields = args.fields.unwrap_or_default();
    if let Some((key, _)) = fields.iter().find(|(_, value)| value.is_null() || value.is_object()) {
        return Err(Failure::invalid_argument(format!("{key:?} needs text, a number, true, false or an array.")));
    }
    let mut missing = Vec::new();
    for (key, value) in &fields {
        match set(&session, &target_of(key), value).await {
            Err(failure) if matches!(failure.detail.as_deref(), Some(Detail::NotFound { .. })) => {
                missing.push((key, failure));
            }
            outcome => outcome?,
        }
    }
    let keys = Vec::from_iter(missing.iter().map(|(key, _)| format!("{key:?}"))).join(", ");
    let others = if missing.len() < fields.len() { " The other fields are set." } else { "" };
    match missing.into_iter().next() {
        Some((_, first)) => Err(Failure { message: format!("No field {keys}.{others} {}", first.message), ..first }),
        None => Ok(()),
    }
}

async fn set(session: &Session, target: &str, value: &Value) -> Result<(), Failure> {
    let (helper, args) = match value {
        Value::Bool(true) => ("check", vec![json!(target)]),
        Value::Bool(false) => ("uncheck", vec![json!(target)]),
        Value::Array(_) => ("selectOption", vec![json!(target), value.clone()]),
        _ => {
            let is_date = value.as_str().is_some_and(|text| text.parse::<jiff::civil::Date>().is_ok());
            let is_list = session.call(IS_LIST, vec![json!(target), json!(is_date)]).await?.parse()?;
            let helper = if is_list { "selectOption" } else { "fillInput" };
            (helper, vec![json!(target), value.clone()])
        }
    };
    session.call(helper, args).await?;
    if helper == "fillInput"
        && value != ""
        && let Some(button) = session.call(APPLY_BUTTON, vec![json!(target)]).await?.parse::<Option<Value>>()?
    {
        press(session, "click", vec![button], "Pressed").await?;
    }
    Ok(())
}

/// The agent did not name the button, so it is told which one it was.
async fn press(session: &Session, helper: &str, args: Vec<Value>, verb: &str) -> Result<Value, Failure> {
    let receipt: Value = session.call(helper, args).await?.parse()?;
    session.output.note(&format!("{verb} {}.", receipt["target"].as_str().unwrap_or_default()));
    Ok(receipt)
}

async fn submit(session: Session, args: FormArgs) -> Result<Value, Failure> {
    let targets = Vec::from_iter(args.fields.iter().flat_map(Map::keys).map(|key| target_of(key)));
    fill_form(session.clone(), args).await?;
    match session.call(SUBMIT_BUTTON, vec![json!(targets)]).await {
        Err(failure) if failure.code == "dialog_open" && targets.is_empty() => {
            press(&session, "handleDialog", Vec::new(), "Accepted").await
        }
        button => press(&session, "click", vec![button?.parse()?], "Pressed").await,
    }
}

async fn confirm(session: Session, _: NoArgs) -> Result<bool, Failure> {
    if !session.call(HAS_DIALOG, Vec::new()).await?.parse::<bool>()? {
        session.output.note("No dialog asked for a confirmation.");
        return Ok(false);
    }
    submit(session, FormArgs { fields: None }).await.map(|_| true)
}
