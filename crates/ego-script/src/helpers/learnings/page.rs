//! Which sites a page belongs to, and the line that says so the first time.

use ego_driver::internal::FirstVisit;
use ego_driver::{Agent, Page};
use ego_learning::{Catalog, Site};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::{Failure, Helper, Session, helpers::NoArgs, results::OpenTab};

#[derive(Deserialize, JsonSchema)]
struct SelectorsArgs {
    tab: String,
    selectors: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct TopicsArgs {
    topics: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct NearestArgs {
    words: String,
}

pub(super) fn helpers() -> [Helper; 4] {
    let matches = async |agent: Agent, args: SelectorsArgs| agent.matches_selectors(&args.tab, &args.selectors).await;
    [
        Helper::agent("matchesSelectors", &["tab", "selectors"], "", matches),
        Helper::agent("takeUnannounced", &["topics"], "", async |agent: Agent, args: TopicsArgs| {
            agent.take_unannounced(args.topics)
        }),
        Helper::page("nearest", &["words"], "", async |page: Page, args: NearestArgs| page.nearest(&args.words).await),
        Helper::page("settle", &[], "", async |page: Page, _: NoArgs| page.settle().await),
    ]
    .map(|helper| helper.unlisted().unrecorded())
}

/// The current tab's id and address, if it shows a web page.
pub(super) async fn current(session: &Session) -> Result<Option<(String, Url)>, Failure> {
    let tab: Option<OpenTab> = match session.call("currentTab", Vec::new()).await {
        Err(failure) if failure.code == ego_driver::Error::NoSpace.code() => return Ok(None),
        tab => tab?.parse()?,
    };
    let Some(tab) = tab else { return Ok(None) };
    let url = Url::parse(&tab.url).ok().filter(|url| url.scheme().starts_with("http"));
    Ok(url.map(|url| (tab.target_id, url)))
}

/// Makes the sites whose markers are in the tab match, whatever their domains.
pub(super) async fn recognize(session: &Session, catalog: &mut Catalog, tab: &str) -> Result<(), Failure> {
    let markers = catalog.markers();
    if !markers.is_empty() {
        let found: Vec<bool> = session.call("matchesSelectors", vec![tab.into(), json!(markers)]).await?.parse()?;
        let found: Vec<_> = markers.into_iter().zip(found).filter_map(|(marker, is)| is.then_some(marker)).collect();
        catalog.recognize(&found);
    }
    Ok(())
}

/// Prints what is known of the site, unless this space has been told already. Calls that reach no new site never
/// read the workspace.
pub(crate) async fn announce(session: &Session, visit: FirstVisit) -> Result<(), Failure> {
    let mut catalog = session.caller.learnings().discover();
    recognize(session, &mut catalog, &visit.tab).await?;
    let sites = catalog.matching(&ego_learning::parse_address(&visit.place)?);
    let ids: Vec<_> = sites.iter().filter(|site| site.announcement().is_some()).map(|site| site.id()).collect();
    if !ids.is_empty() {
        let unannounced: Vec<String> = session.call("takeUnannounced", vec![json!(ids)]).await?.parse()?;
        let sites = sites.into_iter().filter(|site| unannounced.iter().any(|id| id == site.id()));
        sites.filter_map(Site::announcement).for_each(|line| session.output.note(&line));
    }
    Ok(())
}
