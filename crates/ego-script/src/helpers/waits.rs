//! Waiting for the page.

use std::time::Duration;

use ego_driver::{FetchedResponse, Page, Presence, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::NoArgs;
use super::tabs::UrlPartArgs;
use super::targets::TargetArgs;
use crate::{Effect, Helper};

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page(
            "waitForElement",
            &["target"],
            "Wait up to 10 s for an element. Gives false on a time-out.",
            element,
        )
        .with_effect(Effect::Wait)
        .example("await waitForElement('.spinner', { gone: true })"),
        Helper::page(
            "waitForLoad",
            &[],
            "Wait up to 15 s for the page to load. Gives false on a time-out.",
            async |page: Page, _: NoArgs| page.wait_for_load().await,
        )
        .with_effect(Effect::Wait),
        Helper::page(
            "waitForUrl",
            &["urlPart"],
            "Wait up to 10 s for the tab's URL to hold a text. Gives false on a time-out.",
            url,
        )
        .with_effect(Effect::Wait)
        .example("await waitForUrl('/dashboard')"),
        Helper::page(
            "waitForNetworkIdle",
            &[],
            "Wait up to 10 s for requests to end. Gives false on a time-out.",
            network_idle,
        )
        .with_effect(Effect::Wait)
        .details("Event streams, WebSockets and requests pending for over 5 s do not count."),
        Helper::page(
            "waitForResponse",
            &["urlPart"],
            "Give the next response whose URL holds a text, with its body.",
            response,
        )
        .with_effect(Effect::Read)
        .details("It counts from the start of the last action or navigation, so call it after the click.")
        .example("await click('@9'); const { status, body } = await waitForResponse('/api/search')"),
        Helper::page(
            "waitForDownload",
            &[],
            "Give the download that the last action began, once it is complete.",
            async |page: Page, _: NoArgs| page.wait_for_download().await,
        )
        .details("After several actions that each began one, each call gives the next.")
        .example("await click('text=Export'); const { path } = await waitForDownload()"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ElementArgs {
    #[serde(flatten)]
    target: TargetArgs,
    /// It must also be visible.
    visible: Option<bool>,
    /// Wait until it is removed or hidden.
    gone: Option<bool>,
}

async fn element(page: Page, args: ElementArgs) -> Result<bool> {
    let presence = match (args.gone, args.visible) {
        (Some(true), _) => Presence::Gone,
        (_, Some(true)) => Presence::Visible,
        _ => Presence::InDocument,
    };
    page.wait_for_element(args.target, presence).await
}

async fn url(page: Page, args: UrlPartArgs) -> Result<bool> {
    page.wait_for_url(&args.url_part).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IdleArgs {
    /// How long the network must be quiet. Default 500.
    idle_ms: Option<u32>,
}

async fn network_idle(page: Page, args: IdleArgs) -> Result<bool> {
    page.wait_for_network_idle(Duration::from_millis(args.idle_ms.unwrap_or(500).into())).await
}

#[derive(Deserialize, JsonSchema)]
struct ResponseArgs {
    #[serde(flatten)]
    url: UrlPartArgs,
    /// Such as `windows-1252`, where the response names none or a wrong one.
    encoding: Option<String>,
}

async fn response(page: Page, args: ResponseArgs) -> Result<FetchedResponse> {
    page.wait_for_response_in(&args.url.url_part, args.encoding.as_deref()).await
}
