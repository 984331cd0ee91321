//! Deletes temporary profiles, and limits how many of their browsers stay open.

use std::io::ErrorKind;
use std::sync::Arc;

use crate::profiles::temporary::id_of;
use crate::space::Space;
use crate::{Driver, Error, Ownership, Result};

/// Callers seldom close their sessions, and each has a browser.
const MAX_IDLE_BROWSERS: usize = 3;

impl Driver {
    /// Deletes a temporary profile that has no space left.
    pub(crate) async fn delete_if_temporary(&self, profile: &str) -> Result<()> {
        let is_used = || self.all_spaces().iter().any(|space| space.profile == profile);
        let Some(id) = id_of(profile).filter(|_| !is_used()) else { return Ok(()) };
        let folder = id.session_folder(&self.0.home.root);
        let delete = async {
            match tokio::fs::remove_dir_all(&folder).await {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::storage(&folder, error)),
                _ => Ok(()),
            }
        };
        self.with_browser_closed(profile, delete).await
    }

    /// As a temporary profile's browser starts, closes those that have been idle longest. Their tabs open again on next use.
    pub(crate) fn make_room_for_temporary(&self, starting: &str) {
        if id_of(starting).is_none() {
            return;
        }
        let driver = self.clone();
        tokio::spawn(async move {
            while let Some(profile) = driver.surplus_temporary_profile() {
                let _ = driver.with_browser_closed(&profile, async { Ok(()) }).await;
            }
        });
    }

    fn surplus_temporary_profile(&self) -> Option<String> {
        let spaces = self.all_spaces();
        let idle_since = |profile: &str| {
            let is_idle =
                |space: &Space| Arc::strong_count(&space.chosen_at) == 1 && space.ownership() == Ownership::Agent;
            let own = spaces.iter().filter(|space| space.profile == profile);
            own.map(|space| is_idle(space).then(|| *space.chosen_at.lock()))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .max()
        };
        let temporary = self.browsers().into_iter().map(|browser| browser.profile).filter(|name| id_of(name).is_some());
        let idle: Vec<_> = temporary.filter_map(|profile| Some((idle_since(&profile)?, profile))).collect();
        idle.iter().min().filter(|_| idle.len() > MAX_IDLE_BROWSERS).map(|(_, profile)| profile.clone())
    }
}
