//! What agents did, in the spaces that are open and in those that were closed lately.

use std::path::Path;

use crate::space::trail::{MAX_STEPS, TrailStore};
use crate::{Driver, Error, History, Result, SpaceKey, SpaceSummary};

impl Driver {
    /// The open spaces, and then the closed ones, the last used first.
    pub fn summaries(&self) -> Vec<SpaceSummary> {
        self.all_spaces().iter().map(|space| space.summary(false)).chain(self.closed_spaces()).collect()
    }

    /// The spaces that were closed lately, the last used first.
    pub fn closed_spaces(&self) -> Vec<SpaceSummary> {
        let open = self.all_spaces();
        if self.0.trails.has_unsaved_closed(&open) {
            self.save_trails();
        }
        self.0.trails.closed_summaries(&self.0.home, &open)
    }

    /// A space's history, with at most the last `count` entries of each list. It also finds a closed space.
    pub fn history(&self, key: &SpaceKey, count: usize) -> Result<History> {
        match self.find(key) {
            Ok(space) => Ok(space.history(count)),
            Err(missing @ Error::SpaceNotFound(_)) => {
                let closed = self.closed_spaces().into_iter().find(|space| key.matches(space.id, &space.name));
                TrailStore::closed_history(&self.0.home, closed.ok_or(missing)?.id, count)
            }
            Err(error) => Err(error),
        }
    }

    /// Whether this file is in the space's history, or is one that the person downloaded there.
    pub fn has_file(&self, key: &SpaceKey, path: &Path) -> bool {
        let is_own = self.find(key).is_ok_and(|space| space.downloads.of_person().iter().any(|own| own == path));
        let is_listed = |history: History| history.files.iter().any(|file| Path::new(&file.path) == path);
        is_own || self.history(key, MAX_STEPS).is_ok_and(is_listed)
    }
}
