//! Every space as the person sees it.

use serde::Serialize;

use crate::api::page::mask::Mask;
use crate::api::page::tabs::list_as_last_seen;
use crate::space::Space;
use crate::{Dialog, Driver, SpaceInfo, TrailStep};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SpaceOverview {
    #[serde(flatten)]
    pub info: SpaceInfo,
    pub tabs: Vec<TabOverview>,
    /// The dialog that blocks the current tab.
    pub dialog: Option<Dialog>,
    /// Set while the current tab waits for the person's files: whether it takes several.
    pub wants_many_files: Option<bool>,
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
        let chooser = current.as_ref().and_then(|tab| tab.state().effects.file_chooser.clone());
        SpaceOverview {
            info: self.describe(space),
            tabs: tabs.collect(),
            dialog: current.as_ref().and_then(|tab| tab.dialog()).map(|dialog| dialog.masked(&space.secrets)),
            wants_many_files: chooser
                .filter(|_| space.ownership() != crate::Ownership::Agent)
                .map(|chooser| chooser.mode != "selectSingle"),
            steps: space.trail.latest(steps, &space.secrets),
        }
    }

    /// Yields once to begin with, and then whenever the overview may have changed, at most ten times a second.
    pub fn overview_changes(&self) -> impl futures_util::Stream<Item = ()> + Send + use<> {
        const PACE: std::time::Duration = std::time::Duration::from_millis(100);
        let mut signals = (self.changes(), self.0.trails.activity.subscribe(), self.clone());
        signals.0.mark_changed();
        futures_util::stream::unfold(signals, |(mut spaces, mut steps, driver)| async move {
            tokio::select! {
                _ = spaces.changed() => {}
                _ = steps.changed() => {}
            }
            let (_, ()) = tokio::join!(tokio::time::timeout(PACE, driver.refresh_titles()), tokio::time::sleep(PACE));
            spaces.mark_unchanged();
            steps.mark_unchanged();
            Some(((), (spaces, steps, driver)))
        })
    }
}
