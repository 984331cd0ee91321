//! Trails on disk: `trails/ID.json`, written off the agent's path.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::history::{Outcomes, last};
use super::{AgentState, Approval, History, MAX_STEPS, Outcome, SpaceSummary, Trail, TrailStep, migration};
use crate::Result;
use crate::home::Home;
use crate::space::Space;

const FOLDER: &str = "trails";
/// The trails of this many closed spaces are kept, the newest first.
const CLOSED_KEPT: usize = 50;

#[derive(Default, Serialize, Deserialize)]
struct SavedTrail {
    space: String,
    /// How things stand if the space is closed. Only a file of version 0.2.0 lacks it.
    state: Option<AgentState>,
    steps: VecDeque<TrailStep>,
    #[serde(flatten)]
    outcomes: Outcomes,
}

impl SavedTrail {
    fn of(space: &Space) -> Self {
        let History { files, requests, endings, steps, .. } = space.history(MAX_STEPS);
        let outcomes = Outcomes { files: files.into(), requests: requests.into(), endings: endings.into() };
        Self { space: space.name.clone(), state: Some(space.summary(true).state), steps: steps.into(), outcomes }
    }

    fn load(home: &Home, id: u64) -> Result<Self> {
        let mut saved: Self = home.load(&file(id))?;
        if saved.state.is_none() {
            (saved.state, saved.steps) = (Some(AgentState::default()), migration::redact(saved.steps));
        }
        for request in saved.outcomes.requests.iter_mut().filter(|request| request.approval == Some(Approval::Held)) {
            request.approval = Some(Approval::Interrupted);
        }
        Ok(saved)
    }

    fn summary(&self, id: u64) -> SpaceSummary {
        SpaceSummary {
            id,
            name: self.space.clone(),
            closed: true,
            state: self.state.unwrap_or_default(),
            last_at_ms: self.steps.back().map_or(0, |step| step.at_ms),
            file_count: self.outcomes.files.len(),
            request_count: self.outcomes.requests.len(),
            step_count: self.steps.len(),
        }
    }
}

fn file(id: u64) -> String {
    format!("{FOLDER}/{id}.json")
}

impl Trail {
    /// An unreadable trail must not keep its space from opening. It is set aside, and a new one begins.
    pub fn load(home: &Home, id: u64) -> Self {
        let mut saved = SavedTrail::load(home, id).unwrap_or_else(|error| {
            tracing::warn!(%error, "a trail was set aside");
            let path = home.root.join(file(id));
            let _ = std::fs::rename(&path, path.with_extension("unreadable"));
            SavedTrail::default()
        });
        for step in saved.steps.iter_mut().filter(|step| step.outcome == Outcome::Running) {
            step.outcome = Outcome::Cancelled;
        }
        Self { steps: Mutex::new(saved.steps), outcomes: Mutex::new(saved.outcomes) }
    }
}

#[derive(Default)]
pub(crate) struct TrailStore {
    /// Signals each step's start and end, and each other change of a trail.
    pub activity: watch::Sender<()>,
    unsaved: Mutex<HashMap<u64, Arc<Space>>>,
    /// Orders the writes, and holds the summary of each closed space's file that has been read since its last write.
    summaries: Mutex<HashMap<u64, Option<SpaceSummary>>>,
}

impl TrailStore {
    /// Rewrites the trails of version 0.2.0 without their secrets. One that fails is tried again at the next start.
    pub fn migrate(home: &Home) {
        let rewrite_if_old = |id| -> Result<(), Box<dyn std::error::Error>> {
            let path = home.root.join(file(id));
            let old = File::open(&path)?;
            // Every start looks at every trail, so only the fields before the steps are read.
            let mut first_lines = BufReader::new(&old).lines().map_while(Result::ok).take(4);
            if first_lines.any(|line| line.trim_start().starts_with(r#""state""#)) {
                return Ok(());
            }
            // The time decides which trails are kept.
            let written = old.metadata()?.modified()?;
            drop(old);
            home.save(&file(id), &SavedTrail::load(home, id)?)?;
            Ok(File::options().write(true).open(path)?.set_modified(written)?)
        };
        for error in closed(home, &[]).into_iter().filter_map(|id| rewrite_if_old(id).err()) {
            tracing::warn!(%error, "an old trail was not rewritten");
        }
    }

    pub fn touch(&self, space: &Arc<Space>) {
        // An isolated space leaves nothing, and no agent has worked in a sign-in's.
        if !space.isolated && !space.for_login {
            self.unsaved.lock().entry(space.id).or_insert_with(|| space.clone());
        }
        self.activity.send_replace(());
    }

    /// Writes the trails that changed. `open` lists the spaces that are not closed.
    pub fn save(&self, home: &Home, open: &[Arc<Space>]) {
        let mut summaries = self.summaries.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        if unsaved.is_empty() {
            return;
        }
        summaries.retain(|id, _| !unsaved.contains_key(id));
        let write = |space: &Arc<Space>| -> Result<()> {
            home.dir(FOLDER)?;
            home.save(&file(space.id), &SavedTrail::of(space))
        };
        if let Err(error) = unsaved.values().try_for_each(write) {
            tracing::error!(%error, "a trail was not saved");
        }
        for id in closed(home, open).into_iter().skip(CLOSED_KEPT) {
            summaries.remove(&id);
            let _ = std::fs::remove_file(home.root.join(file(id)));
        }
    }

    pub fn has_unsaved_closed(&self, open: &[Arc<Space>]) -> bool {
        self.unsaved.lock().keys().any(|id| open.iter().all(|space| space.id != *id))
    }

    /// The closed spaces whose trails are saved, the last used first.
    pub fn closed_summaries(&self, home: &Home, open: &[Arc<Space>]) -> Vec<SpaceSummary> {
        let mut summaries = self.summaries.lock();
        let read = |id| SavedTrail::load(home, id).ok().map(|saved| saved.summary(id));
        let ids = closed(home, open).into_iter();
        let mut found: Vec<_> = ids.filter_map(|id| summaries.entry(id).or_insert_with(|| read(id)).clone()).collect();
        found.sort_by_key(|summary| Reverse((summary.last_at_ms, summary.id)));
        found
    }

    /// The last `count` entries of each list of a closed space. They were redacted when they were saved.
    pub fn closed_history(home: &Home, id: u64, count: usize) -> Result<History> {
        let saved = SavedTrail::load(home, id)?;
        let Outcomes { files, requests, endings } = &saved.outcomes;
        Ok(History {
            summary: saved.summary(id),
            files: last(files, count),
            requests: last(requests, count),
            endings: last(endings, count),
            steps: last(&saved.steps, count),
        })
    }
}

/// The ids of closed spaces that have a trail, the last written first.
fn closed(home: &Home, open: &[Arc<Space>]) -> Vec<u64> {
    let files = std::fs::read_dir(home.root.join(FOLDER)).into_iter().flatten().flatten();
    let mut found: Vec<_> = files
        .filter_map(|file| {
            let id: u64 = file.file_name().to_str()?.strip_suffix(".json")?.parse().ok()?;
            Some((file.metadata().ok()?.modified().ok()?, id))
        })
        .filter(|(_, id)| open.iter().all(|space| space.id != *id))
        .collect();
    found.sort_by_key(|newest| Reverse(*newest));
    found.into_iter().map(|(_, id)| id).collect()
}
