//! The waits of a Page. Unlike the flat ones, they throw on a time-out.

use std::time::Duration;

use ego_driver::{Error, Page, Presence, Target};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::page::{CodeArgs, Milestone, NETWORK_QUIET};
use super::{glob, script_types};
use crate::helpers::NoArgs;
use crate::helpers::targets::TargetArgs;
use crate::values::Millis;
use crate::{ArgumentKind, Caller, Effect, Failure, Helper};

const WAIT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn members() -> Vec<Helper> {
    vec![
        Helper::page("page.waitForSelector", &["target"], "Wait for an element to be in a state.", selector)
            .with_effect(Effect::Wait)
            .details("To `text=`, words that are hidden are not there.")
            .example("await page.waitForSelector('.spinner', { state: 'hidden' })"),
        Helper::page("page.waitForURL", &["matcher"], "Wait for the URL to match, and give it.", url)
            .with_effect(Effect::Wait)
            .unsaved_when(|args| !args.get("matcher").is_some_and(Value::is_string))
            .details("If a popup of the last action matches instead, it fails at once with the code `EGO_URL_OPENED_IN_POPUP`.")
            .example("await page.waitForURL('**/dashboard')"),
        Helper::page("page.waitForFunction", &["fnOrString", "arg"], "Wait until a function or an expression in the page is truthy.", function)
            .with_effect(Effect::Wait)
            .nullable("arg")
            .example("await page.waitForFunction(n => document.querySelectorAll('tr').length >= n, 20, { timeout: 5000 })"),
        Helper::page("page.waitForLoadState", &["state"], "Wait until the page has come this far.", load_state).with_effect(Effect::Wait),
        Helper::caller("page.waitForTimeout", &["ms"], "Pause.", pause)
            .details("Rarely needed: actions wait for their target, and reads wait for what an action set off."),
        Helper::page("page.waitForEvent", &["event"], "Give the next popup as a Page, within 10 s, or the next download, within 30 s.", event)
            .with_effect(Effect::None)
            .details("It listens from the moment of the call. So start it, then act, then await it.")
            .example("const [download] = await Promise.all([page.waitForEvent('download'), page.click('text=Export')])"),
        Helper::page("page.waitForFileChooser", &[], "Give the page's next request for files, within 10 s. It listens from the moment of the call.", file_chooser)
            .with_effect(Effect::None)
            .example("const [chooser] = await Promise.all([page.waitForFileChooser(), page.click('text=Attach')])"),
    ]
}

script_types! {
    FoundUrl(Value) = "string";
    Event(Value) = "Page & PageDownload";
    Chooser(Value) = "FileChooser";
}

#[derive(Deserialize, JsonSchema)]
struct Limit {
    /// Default 10000.
    timeout: Option<Millis>,
}

impl Limit {
    fn get(&self) -> Duration {
        self.timeout.map_or(WAIT_TIMEOUT, |millis| millis.0)
    }

    fn passed(&self, what: impl std::fmt::Display) -> Failure {
        Failure::transient("timeout", format!("Timed out after {} ms: {what}.", self.get().as_millis()))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    Attached,
    Detached,
    #[default]
    Visible,
    Hidden,
}

#[derive(Deserialize, JsonSchema)]
struct SelectorArgs {
    #[serde(flatten)]
    target: TargetArgs,
    /// Default visible. An element that is not there is hidden too.
    state: Option<State>,
    #[serde(flatten)]
    limit: Limit,
}

async fn selector(page: Page, SelectorArgs { target, state, limit }: SelectorArgs) -> Result<bool, Failure> {
    let (presence, word) = match state.unwrap_or_default() {
        State::Attached => (Presence::InDocument, "attached"),
        State::Detached => (Presence::Removed, "detached"),
        State::Visible => (Presence::Visible, "visible"),
        State::Hidden => (Presence::Gone, "hidden"),
    };
    let target = Target::from(target);
    let came = page.timeout(limit.get()).wait_for_element(target.clone(), presence).await?;
    came.then_some(true).ok_or_else(|| limit.passed(format_args!("{:.200} is not {word}", target.text)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(extend("tsType" = "string | RegExp | ((url: URL) => boolean)"))]
enum Matcher {
    Glob(String),
    /// The script tries the URLs itself. This says with what.
    InScript {
        pattern: String,
    },
}

/// What the script has tried so far.
#[derive(Default, Deserialize)]
struct Tried {
    refused: Vec<String>,
    spent: Millis,
}

#[derive(Deserialize, JsonSchema)]
struct UrlArgs {
    /// Text is a whole URL, or a glob with `**`, `*` and `{a,b}`.
    #[schemars(transform = ArgumentKind::Url)]
    matcher: Matcher,
    #[serde(flatten)]
    limit: Limit,
    #[serde(default, rename = "$handle")]
    #[schemars(skip)]
    tried: Tried,
}

async fn url(page: Page, UrlArgs { matcher, limit, tried }: UrlArgs) -> Result<FoundUrl, Failure> {
    let test = |url: &str| match &matcher {
        Matcher::Glob(pattern) => glob::matches(pattern, url),
        Matcher::InScript { .. } => !tried.refused.iter().any(|refused| refused == url),
    };
    match page.timeout(limit.get().saturating_sub(tried.spent.0)).wait_for_matching_url(test).await? {
        Some((url, popup)) => {
            let in_popup = |label: &str| Error::OpenedInPopup { url: url.masked.clone(), label: label.into() };
            let failure = popup.map(|popup| Failure::from(in_popup(popup.name())));
            match matcher {
                Matcher::Glob(_) => failure.map_or(Ok(FoundUrl(url.masked.into())), Err),
                Matcher::InScript { .. } => {
                    Ok(FoundUrl(json!({ "candidate": url.passed, "url": url.masked, "failure": failure })))
                }
            }
        }
        None => {
            let (Matcher::Glob(pattern) | Matcher::InScript { pattern }) = matcher;
            let shown = page.tab().await?.map(|tab| tab.url).unwrap_or_default();
            Err(limit.passed(format_args!("the URL is {shown:.200}, which does not match {pattern:.200}")))
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Polling {
    Every(Millis),
    Often(Raf),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Raf {
    Raf,
}

#[derive(Deserialize, JsonSchema)]
struct FunctionArgs {
    #[serde(flatten)]
    code: CodeArgs,
    /// The time between tries. By default it grows from 4 to 50.
    polling: Option<Polling>,
    #[serde(flatten)]
    limit: Limit,
}

async fn function(page: Page, FunctionArgs { code, polling, limit }: FunctionArgs) -> Result<bool, Failure> {
    let interval = match polling {
        Some(Polling::Every(millis)) => Some(millis.0),
        Some(Polling::Often(Raf::Raf)) | None => None,
    };
    let came = page.timeout(limit.get()).wait_for_expression(&code.source(), interval).await?;
    came.then_some(true).ok_or_else(|| limit.passed("the page's function did not become truthy"))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LoadArgs {
    /// Default load.
    state: Option<Milestone>,
    /// How long the network must be quiet, for networkidle. Default 500.
    idle_ms: Option<Millis>,
    #[serde(flatten)]
    limit: Limit,
}

async fn load_state(page: Page, LoadArgs { state, idle_ms, limit }: LoadArgs) -> Result<(), Failure> {
    let state = state.unwrap_or_default().with_quiet(idle_ms.map_or(NETWORK_QUIET, |millis| millis.0));
    let came = page.timeout(limit.get()).wait_for_load_state(state).await?;
    came.then_some(()).ok_or_else(|| limit.passed(format_args!("the page has not reached {state}")))
}

#[derive(Deserialize, JsonSchema)]
struct PauseArgs {
    ms: Millis,
}

async fn pause(_: Caller, args: PauseArgs) -> Result<(), Failure> {
    tokio::time::sleep(args.ms.0).await;
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EventName {
    Popup,
    Download,
}

#[derive(Deserialize, JsonSchema)]
struct EventArgs {
    event: EventName,
}

async fn event(page: Page, args: EventArgs) -> Result<Event, Error> {
    Ok(Event(match args.event {
        EventName::Popup => json!(page.expect_popup().await?),
        EventName::Download => json!(page.expect_download().await?),
    }))
}

async fn file_chooser(page: Page, _: NoArgs) -> Result<Chooser, Error> {
    let chooser = page.expect_file_chooser().await?;
    Ok(Chooser(json!({ "id": chooser.id, "isMultiple": chooser.is_multiple })))
}
