//! Chromium's own lock on a profile.

use std::path::Path;

/// Whether a running browser has this user-data folder open.
#[cfg(unix)]
pub(super) async fn is_held(user_data: &Path) -> bool {
    let Ok(socket) = user_data.join("SingletonSocket").read_link() else { return false };
    tokio::net::UnixStream::connect(socket).await.is_ok()
}

#[cfg(not(unix))]
pub(super) async fn is_held(user_data: &Path) -> bool {
    user_data.join("lockfile").exists()
}

/// For a profile of our home, where whoever left a lock is ending or gone.
/// Waits for the browser of a daemon that was killed, then clears what is left of its lock. Chromium would not clear
/// one that names another host, as after a container restarts.
#[cfg(unix)]
pub(super) async fn clear(user_data: &Path) {
    use std::time::Duration;

    let deadline = tokio::time::Instant::now() + super::connect::EXIT_TIMEOUT;
    while is_held(user_data).await {
        if tokio::time::Instant::now() > deadline {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    for name in ["SingletonLock", "SingletonSocket", "SingletonCookie"] {
        let _ = std::fs::remove_file(user_data.join(name));
    }
}

/// The system releases the lock with its process.
#[cfg(not(unix))]
pub(super) async fn clear(_: &Path) {}
