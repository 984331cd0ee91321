//! Every space as the person sees it.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use crate::api::page::mask::Mask;
use crate::api::page::tabs::list_as_last_seen;
use crate::space::Space;
use crate::{AgentState, Dialog, Driver, SpaceInfo, TrailStep};

const PACE: Duration = Duration::from_millis(100);
/// The browser does not announce a title that a page sets, so we ask this often.
const TITLE_INTERVAL: Duration = Duration::from_millis(700);

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SpaceOverview {
    #[serde(flatten)]
    pub info: SpaceInfo,
    pub state: AgentState,
    /// The person holds it only because they stopped all agents.
    pub stopped: bool,
    /// It was opened for the person to sign in, and closes when they are done.
    pub for_login: bool,
    pub tabs: Vec<TabOverview>,
    /// The tabs are only saved addresses, which load when the space is next used.
    pub unloaded: bool,
    /// The dialog that blocks the current tab.
    pub dialog: Option<Dialog>,
    /// The answer that a `prompt` dialog offers.
    pub default_answer: String,
    /// What the person downloaded here.
    pub own_downloads: Vec<PathBuf>,
    /// Set while the current tab waits for the person's files: whether it takes several.
    pub wants_many_files: Option<bool>,
    /// The writes that wait for the person, in the order to answer them.
    pub write_prompts: Vec<crate::WritePrompt>,
    /// The end of the trail, oldest first.
    pub steps: Vec<TrailStep>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TabOverview {
    pub id: String,
    pub title: String,
    pub url: String,
    pub active: bool,
}

impl Driver {
    /// Each space, with as many of its last steps as `steps_of` gives for its id.
    pub fn overview(&self, steps_of: impl Fn(u64) -> usize) -> Vec<SpaceOverview> {
        self.all_spaces().iter().map(|space| self.overview_of(space, steps_of(space.id))).collect()
    }

    pub(crate) fn overview_of(&self, space: &Space, steps: usize) -> SpaceOverview {
        let current = space.current_tab();
        let tabs = list_as_last_seen(space, current.clone())
            .masked(&space.secrets)
            .into_iter()
            .map(|tab| TabOverview { id: tab.target_id, title: tab.title, url: tab.url, active: tab.active });
        let mut tabs: Vec<_> = tabs.collect();
        let unloaded = tabs.is_empty() && space.next_unloaded_tab().is_some();
        if unloaded {
            let saved = space.to_saved().tabs.into_iter().enumerate();
            tabs.extend(saved.map(|(at, tab)| TabOverview {
                id: at.to_string(),
                title: tab.title,
                url: tab.url,
                active: tab.active,
            }));
        }
        let prompt = current.as_ref().and_then(|tab| tab.browser.cdp.dialog(&tab.session()?));
        let chooser = current.as_ref().and_then(|tab| tab.state().effects.file_chooser.clone());
        SpaceOverview {
            info: self.describe(space),
            state: space.summary(false).state,
            stopped: space.is_stopped(),
            for_login: space.for_login,
            tabs,
            unloaded,
            default_answer: prompt.map(|prompt| prompt.default_prompt).unwrap_or_default(),
            own_downloads: space.downloads.of_person(),
            dialog: current.as_ref().and_then(|tab| tab.dialog()).map(|dialog| dialog.masked(&space.secrets)),
            wants_many_files: chooser
                .filter(|_| space.ownership() != crate::Ownership::Agent)
                .map(|chooser| chooser.mode != "selectSingle"),
            write_prompts: self.held_writes_of(space).iter().map(crate::HeldWrite::prompt).collect(),
            steps: space.trail.latest(steps, &space.secrets),
        }
    }

    /// Never returns. A title that has changed signals a change of its space.
    async fn keep_titles_fresh(&self) {
        loop {
            tokio::time::sleep(TITLE_INTERVAL).await;
            self.refresh_titles().await;
        }
    }

    /// Yields once to begin with, and then whenever the overview may have changed, at most ten times a second.
    pub fn overview_changes(&self) -> impl futures_util::Stream<Item = ()> + Send + use<> {
        let mut signals = (self.changes(), self.0.trails.activity.subscribe(), self.clone());
        signals.0.mark_changed();
        futures_util::stream::unfold(signals, |(mut spaces, mut steps, driver)| async move {
            tokio::select! {
                _ = spaces.changed() => {}
                _ = steps.changed() => {}
                () = driver.keep_titles_fresh() => {}
            }
            let (_, ()) = tokio::join!(tokio::time::timeout(PACE, driver.refresh_titles()), tokio::time::sleep(PACE));
            spaces.mark_unchanged();
            steps.mark_unchanged();
            Some(((), (spaces, steps, driver)))
        })
    }
}
