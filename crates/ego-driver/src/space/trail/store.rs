//! Trails on disk: `trails/ID.json`, written off the agent's path.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{MAX_STEPS, Outcome, Trail, TrailStep};
use crate::Result;
use crate::home::Home;
use crate::space::{Space, SpaceKey};

const FOLDER: &str = "trails";
/// The trails of this many closed spaces are kept, the newest first.
const CLOSED_KEPT: usize = 20;

#[derive(Default, Serialize, Deserialize)]
struct SavedTrail {
    space: String,
    steps: Vec<TrailStep>,
}

fn file(id: u64) -> String {
    format!("{FOLDER}/{id}.json")
}

impl Trail {
    /// An unreadable trail must not keep its space from opening. It is set aside, and a new one begins.
    pub fn load(home: &Home, id: u64) -> Self {
        let mut saved: SavedTrail = home.load(&file(id)).unwrap_or_else(|error| {
            tracing::warn!(%error, "a trail was set aside");
            let path = home.root.join(file(id));
            let _ = std::fs::rename(&path, path.with_extension("unreadable"));
            SavedTrail::default()
        });
        for step in saved.steps.iter_mut().filter(|step| step.outcome == Outcome::Running) {
            step.outcome = Outcome::Cancelled;
        }
        Self(Mutex::new(saved.steps.into()))
    }
}

#[derive(Default)]
pub(crate) struct TrailStore {
    /// Signals each step's start and end.
    pub activity: watch::Sender<()>,
    unsaved: Mutex<HashMap<u64, Arc<Space>>>,
    saving: Mutex<()>,
}

impl TrailStore {
    pub fn touch(&self, space: &Arc<Space>) {
        // An isolated space leaves nothing.
        if !space.isolated {
            self.unsaved.lock().entry(space.id).or_insert_with(|| space.clone());
        }
        self.activity.send_replace(());
    }

    /// Writes the trails that changed. `open` lists the spaces that are not closed.
    pub fn save(&self, home: &Home, open: &[Arc<Space>]) {
        let _saving = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        if unsaved.is_empty() {
            return;
        }
        let write = |space: &Arc<Space>| -> Result<()> {
            home.dir(FOLDER)?;
            let steps = space.trail.latest(MAX_STEPS, &space.secrets);
            home.save(&file(space.id), &SavedTrail { space: space.name.clone(), steps })
        };
        if let Err(error) = unsaved.values().try_for_each(write) {
            tracing::error!(%error, "a trail was not saved");
        }
        for id in closed(home, open).into_iter().skip(CLOSED_KEPT) {
            let _ = std::fs::remove_file(home.root.join(file(id)));
        }
    }

    pub fn of_closed(&self, home: &Home, open: &[Arc<Space>], key: &SpaceKey) -> Option<Vec<TrailStep>> {
        closed(home, open).into_iter().find_map(|id| {
            let saved: SavedTrail = home.load(&file(id)).ok()?;
            let is_it = match key {
                SpaceKey::Id(wanted) => *wanted == id,
                SpaceKey::Name(name) => *name == saved.space || *name == id.to_string(),
            };
            is_it.then_some(saved.steps)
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
