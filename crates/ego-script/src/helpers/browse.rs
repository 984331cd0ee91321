//! The helpers that `browse` needs and scripts do not.

use ego_driver::{Agent, Page, Result, SpaceInfo};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{NoArgs, spaces::Creation, targets::TargetArgs};
use crate::{Effect, Helper};

pub(super) fn helpers() -> Vec<Helper> {
    let helpers = [
        Helper::agent("useThrowawaySpace", &[], "", throwaway),
        Helper::page("focus", &["target"], "", async |page: Page, target: TargetArgs| page.focus(target).await),
        Helper::page("clearLogs", &[], "", async |page: Page, _: NoArgs| page.clear_logs().await),
        Helper::page("pendingDownloads", &[], "", async |page: Page, _: NoArgs| page.pending_downloads().await),
        Helper::page("textOf", &["target"], "", async |page: Page, target: TargetArgs| page.text_of(target).await),
        Helper::page("extract", &["what"], "", extract),
    ];
    helpers.map(|helper| helper.unlisted().with_effect(Effect::None)).into()
}

async fn throwaway(agent: Agent, creation: Creation) -> Result<SpaceInfo> {
    agent.throwaway_space("browse", &creation.into())
}

#[derive(Deserialize, JsonSchema)]
struct ExtractArgs {
    what: Option<String>,
}

async fn extract(page: Page, args: ExtractArgs) -> Result<Option<String>> {
    page.extract(args.what.as_deref().unwrap_or("text")).await
}
