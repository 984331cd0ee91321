//! Which sites a page belongs to, and the line that says so the first time.

use ego_driver::internal::FirstVisit;
use ego_driver::{Agent, Page};
use ego_learning::{Catalog, Site};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::{Failure, Helper, Session, helpers::NoArgs};

#[derive(Deserialize, JsonSchema)]
struct Glance {
    tab: String,
    selectors: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Topics {
    topics: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    words: String,
}

pub(super) fn helpers() -> [Helper; 4] {
    let glance = async |agent: Agent, args: Glance| agent.matches_selectors(&args.tab, &args.selectors).await;
    [
        Helper::agent("glance", &["tab", "selectors"], "", glance),
        Helper::agent("untold", &["topics"], "", async |agent: Agent, args: Topics| {
            agent.take_unannounced(args.topics)
        }),
        Helper::page("nearest", &["words"], "", async |page: Page, args: Wanted| page.nearest(&args.words).await),
        Helper::page("settle", &[], "", async |page: Page, _: NoArgs| page.settle().await),
    ]
    .map(|helper| helper.unlisted().unrecorded())
}

/// The current tab's id and address, if it shows a web page.
pub(super) async fn current(session: &Session) -> Result<Option<(String, Url)>, Failure> {
    let tab: Value = match session.call("currentTab", Vec::new()).await {
        Err(failure) if failure.code == ego_driver::Error::NoSpace.code() => return Ok(None),
        tab => tab?.parse()?,
    };
    let url = tab["url"].as_str().and_then(|url| Url::parse(url).ok()).filter(|url| url.scheme().starts_with("http"));
    Ok(tab["targetId"].as_str().map(str::to_owned).zip(url))
}

/// Makes the sites whose markers are in the tab match, whatever their domains.
pub(super) async fn recognize(session: &Session, catalog: &mut Catalog, tab: &str) -> Result<(), Failure> {
    let markers = catalog.markers();
    if !markers.is_empty() {
        let found: Vec<bool> = session.call("glance", vec![tab.into(), json!(markers)]).await?.parse()?;
        let found: Vec<_> = markers.into_iter().zip(found).filter_map(|(marker, is)| is.then_some(marker)).collect();
        catalog.recognize(&found);
    }
    Ok(())
}

/// Says what is known of the place, unless the space has heard it. The workspace is read only here, on a visit.
pub(crate) async fn announce(session: &Session, visit: FirstVisit) -> Result<(), Failure> {
    let mut catalog = session.caller.learnings().discover();
    recognize(session, &mut catalog, &visit.tab).await?;
    let sites = catalog.matching(&ego_learning::parse_address(&visit.place)?);
    let ids: Vec<_> = sites.iter().filter(|site| site.announcement().is_some()).map(|site| site.id()).collect();
    if !ids.is_empty() {
        let untold: Vec<String> = session.call("untold", vec![json!(ids)]).await?.parse()?;
        let sites = sites.into_iter().filter(|site| untold.iter().any(|id| id == site.id()));
        sites.filter_map(Site::announcement).for_each(|line| session.output.note(&line));
    }
    Ok(())
}
