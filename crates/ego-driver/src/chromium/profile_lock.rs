//! Chromium's own lock on a profile.

use std::path::Path;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::Result;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Why a browser that we have no connection to must end.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Finished,
    Abandoned,
    Forced,
}

/// Whether a running browser has this user-data folder open.
#[cfg(unix)]
pub(super) async fn is_held(user_data: &Path) -> bool {
    connect(user_data).await.is_some()
}

#[cfg(not(unix))]
pub(super) async fn is_held(user_data: &Path) -> bool {
    user_data.join("lockfile").exists()
}

#[cfg(unix)]
async fn connect(user_data: &Path) -> Option<tokio::net::UnixStream> {
    tokio::net::UnixStream::connect(user_data.join("SingletonSocket").read_link().ok()?).await.ok()
}

/// False if a browser still has the folder open after `limit`.
pub(super) async fn wait_until_free(user_data: &Path, limit: Duration) -> bool {
    let deadline = Instant::now() + limit;
    while is_held(user_data).await {
        if Instant::now() > deadline {
            return false;
        }
        sleep(POLL_INTERVAL).await;
    }
    true
}

/// Signals the browser that has the folder open. Its socket names it, whatever script started it.
#[cfg(unix)]
pub(super) async fn end_holder(user_data: &Path, ending: Ending) {
    use rustix::process::{Pid, Signal, kill_process};

    // On TERM it would not save its cookies, nor on getting the same signal twice.
    let signal = match ending {
        Ending::Finished => Signal::INT,
        Ending::Abandoned => Signal::HUP,
        Ending::Forced => Signal::KILL,
    };
    if let Some(pid) = connect(user_data).await.and_then(|socket| Pid::from_raw(socket.peer_cred().ok()?.pid()?)) {
        let _ = kill_process(pid, signal);
    }
}

/// Only the person can close a browser cleanly here.
#[cfg(not(unix))]
pub(super) async fn end_holder(_: &Path, _: Ending) {}

/// For a profile of our home, where whoever left a lock is ending or gone.
/// Waits for the browser of a daemon that was killed, then clears what is left of its lock. Chromium would not clear
/// one that names another host, as after a container restarts.
#[cfg(unix)]
pub(super) async fn clear(user_data: &Path) -> Result<()> {
    if !wait_until_free(user_data, super::connect::EXIT_TIMEOUT).await {
        let folder = user_data.display();
        return Err(crate::Error::Launch(format!("another browser has {folder} open. Ask the person to close it.")));
    }
    for name in ["SingletonLock", "SingletonSocket", "SingletonCookie"] {
        let _ = std::fs::remove_file(user_data.join(name));
    }
    Ok(())
}

/// The system releases the lock with its process.
#[cfg(not(unix))]
pub(super) async fn clear(_: &Path) -> Result<()> {
    Ok(())
}
