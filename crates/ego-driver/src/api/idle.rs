//! Frees what nobody uses: a space's tabs, and then their browser. Whatever could not be brought back is kept.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::driver::Shared;
use crate::config::Reserved;
use crate::page::restore::RestorePoint;
use crate::page::{ACTION_TIMEOUT, Op, READ_TIMEOUT, unsaved};
use crate::space::Space;
use crate::tab::{TabOwner, refresh_titles};
use crate::{Driver, PageOptions};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// macOS gives the person's links to any running copy of their browser, so there ours does not linger.
const LONGEST_WITHOUT_SPACE: Duration = if cfg!(target_os = "macos") { Duration::from_secs(60) } else { Duration::MAX };

/// When a space that is now closed was last on each profile.
pub(super) type ClosedAt = HashMap<String, Instant>;

pub(super) async fn keep_freeing(shared: Weak<Shared>, idle: Duration) {
    loop {
        tokio::time::sleep((idle / 4).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)).await;
        let Some(driver) = shared.upgrade().map(Driver).filter(|driver| !driver.is_shut_down()) else { return };
        for space in driver.all_spaces().iter().filter(|space| is_idle(space, idle)) {
            driver.unload_if_nothing_is_lost(space).await;
        }
        for browser in driver.browsers() {
            // The next task is likely to follow the last one soon, and should find the browser running.
            let closed_at = driver.0.closed_at.lock().get(&browser.profile).copied();
            let spaces = driver.spaces_on(&browser.profile);
            if closed_at.is_none_or(|at| at.elapsed() >= idle.min(LONGEST_WITHOUT_SPACE))
                && spaces.iter().all(|space| is_idle(space, idle))
            {
                driver.close_browser_if_unneeded(&browser.profile).await;
            }
        }
    }
}

fn is_idle(space: &Space, idle: Duration) -> bool {
    space.unused_since().is_some_and(|since| since.elapsed() >= idle)
}

impl Driver {
    /// Unloads every space, if each would come back after [`Self::shutdown`] just as it is now. False if one would not.
    pub async fn unload_without_loss(&self) -> bool {
        let spaces = self.all_spaces();
        for space in &spaces {
            let is_changed = space.tabs().iter().any(|tab| tab.is_changed());
            if is_changed || !space.is_wholly_saved() {
                return false;
            }
            let points = self.prepare_to_unload(space).await;
            if points.is_none_or(|points| points.iter().any(|(_, point)| point.has_private_part())) {
                return false;
            }
        }
        for space in &spaces {
            self.unload_if_nothing_is_lost(space).await;
        }
        spaces.iter().all(|space| !space.needs_browser() && space.is_wholly_saved())
    }

    pub(super) fn spaces_on(&self, profile: &str) -> Vec<Arc<Space>> {
        self.all_spaces().into_iter().filter(|space| space.profile == profile).collect()
    }

    pub(super) async fn unload_if_nothing_is_lost(&self, space: &Arc<Space>) {
        if space.tabs().is_empty() && space.window().is_none() {
            return;
        }
        let _ = refresh_titles(&space.tabs()).await;
        if let Some(points) = self.prepare_to_unload(space).await
            && let Ok(_opening) = space.opening.try_lock()
        {
            space.unload_idle(points).await;
        }
    }

    /// A browser that is not ours is left alone, since its session may not outlive our connection.
    pub(super) async fn close_browser_if_unneeded(&self, profile: &str) {
        let is_done_with = |space: &Arc<Space>| space.unused_since().is_some() && !space.needs_browser();
        let is_ours = Reserved::named(profile.split('/').next().unwrap_or(profile)).is_none();
        if is_ours && self.spaces_on(profile).iter().all(is_done_with) {
            let _ = self.with_browser_closed(profile, async { Ok(()) }).await;
        }
    }

    /// A restore point for each tab. `None` if the space must stay loaded.
    async fn prepare_to_unload(&self, space: &Arc<Space>) -> Option<Vec<(Op, RestorePoint)>> {
        let (since, tabs) = (space.unused_since(), space.tabs());
        since?;
        if !space.needs_browser() {
            return Some(Vec::new());
        }
        let is_watched = space.window().is_some_and(|window| window.watched.load(Ordering::Relaxed));
        if space.isolated || space.is_left_for_person() || space.is_filming() || is_watched {
            return None;
        }
        if space.has_held_writes() {
            return None;
        }
        let page = self.agent().page(PageOptions::default());
        let mut points = Vec::new();
        for tab in &tabs {
            let op = page.op(space.clone(), tab.clone(), ACTION_TIMEOUT);
            if !tab.browser.is_own() || unsaved::would_be_lost(&op).await.unwrap_or(true) {
                return None;
            }
            let op = op.with_new_timeout(READ_TIMEOUT);
            points.push((op.clone(), RestorePoint::take(&op).await.ok()?));
        }
        // A run or a popup may have come while the pages were being asked.
        let is_as_before = space.unused_since() == since && space.tabs().len() == tabs.len();
        (is_as_before && !space.downloads.is_transferring()).then_some(points)
    }
}
