//! What the daemon does unasked: it frees memory, and ends when it is idle or can no longer be reached.

use std::time::{Duration, Instant};

use super::Server;
use crate::{memory, socket};

const INTERVAL: Duration = Duration::from_millis(500);
/// Rounds that follow each other sooner than this reuse the memory.
const QUIET_BEFORE_RELEASE: Duration = Duration::from_secs(2);

impl Server {
    /// Returns when the daemon should end.
    pub(super) async fn keep_up(&self) {
        let mut changes = self.driver.changes();
        let mut released_at = Instant::now();
        loop {
            tokio::time::sleep(INTERVAL).await;
            if self.driver.has_lost_home() {
                return;
            }
            if !self.listener.borrow().is_reachable() && self.should_end_without_socket().await {
                return;
            }
            let Some(last_used) = self.unused_since() else { continue };
            let is_idle = self.driver.config().idle_timeout().is_some_and(|idle| last_used.elapsed() >= idle);
            if is_idle && self.driver.browsers().is_empty() && self.can_end_without_loss().await {
                return;
            }
            let may_have_freed = last_used > released_at || changes.has_changed().unwrap_or(false);
            if may_have_freed && last_used.max(released_at).elapsed() >= QUIET_BEFORE_RELEASE {
                changes.mark_unchanged();
                released_at = Instant::now();
                let _ = tokio::task::spawn_blocking(memory::release_unused).await;
            }
        }
    }

    /// A daemon that holds something which its end would lose listens anew instead.
    async fn should_end_without_socket(&self) -> bool {
        if self.can_end_without_loss().await {
            return true;
        }
        socket::listen(&self.settings.config.home).map(|new| self.listener.send_replace(new.into())).is_err()
    }

    pub(super) async fn can_end_without_loss(&self) -> bool {
        let since = self.unused_since();
        since.is_some() && self.driver.unload_without_loss().await && self.unused_since() == since
    }

    /// `None` while a script, a command or the dashboard uses the daemon.
    fn unused_since(&self) -> Option<Instant> {
        let mut usage = self.usage.lock();
        if usage.scripts > 0 || usage.commands > 0 || self.is_watched() {
            usage.last_used = Instant::now();
            return None;
        }
        Some(usage.last_used)
    }
}
