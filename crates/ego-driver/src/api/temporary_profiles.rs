//! Deletes temporary profiles, and limits how many of their browsers stay open.

use std::io::ErrorKind;

use crate::profiles::temporary::id_of;
use crate::{Driver, Error, Result};

/// Callers seldom close their sessions, and each has a browser.
const MAX_IDLE_BROWSERS: usize = 3;

impl Driver {
    /// Deletes a temporary profile that has no space left.
    pub(crate) async fn delete_if_temporary(&self, profile: &str) -> Result<()> {
        let is_used = || self.all_spaces().iter().any(|space| space.profile == profile);
        let Some(id) = id_of(profile).filter(|_| !is_used()) else { return Ok(()) };
        let folder = id.session_folder(&self.0.home.root);
        self.0.closed_at.lock().remove(profile);
        let delete = async {
            match tokio::fs::remove_dir_all(&folder).await {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::storage(&folder, error)),
                _ => Ok(()),
            }
        };
        self.with_browser_closed(profile, delete).await
    }

    /// As a temporary profile's browser starts, closes those that have been idle longest, unless that would lose
    /// something. Their tabs open again on next use.
    pub(crate) fn make_room_for_temporary(&self, starting: &str) {
        if id_of(starting).is_none() {
            return;
        }
        let driver = self.clone();
        tokio::spawn(async move {
            for profile in driver.surplus_temporary_profiles() {
                for space in driver.spaces_on(&profile) {
                    driver.unload_if_nothing_is_lost(&space).await;
                }
                driver.close_browser_if_unneeded(&profile).await;
            }
        });
    }

    fn surplus_temporary_profiles(&self) -> Vec<String> {
        let unused_since = |profile: &str| {
            let times: Option<Vec<_>> = self.spaces_on(profile).iter().map(|space| space.unused_since()).collect();
            times?.into_iter().max()
        };
        let temporary = self.browsers().into_iter().map(|browser| browser.profile).filter(|name| id_of(name).is_some());
        let mut idle: Vec<_> = temporary.filter_map(|profile| Some((unused_since(&profile)?, profile))).collect();
        idle.sort();
        idle.truncate(idle.len().saturating_sub(MAX_IDLE_BROWSERS));
        idle.into_iter().map(|(_, profile)| profile).collect()
    }
}
