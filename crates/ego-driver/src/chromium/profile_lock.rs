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
    connect(user_data).await.is_some() || !confined_holders(user_data).is_empty()
}

#[cfg(not(unix))]
pub(super) async fn is_held(user_data: &Path) -> bool {
    user_data.join("lockfile").exists()
}

#[cfg(unix)]
async fn connect(user_data: &Path) -> Option<tokio::net::UnixStream> {
    tokio::net::UnixStream::connect(user_data.join("SingletonSocket").read_link().ok()?).await.ok()
}

/// The socket of a snap or a Flatpak is in a `/tmp` of its own, so such a browser is known by its command line.
#[cfg(unix)]
fn confined_holders(user_data: &Path) -> Vec<i32> {
    let socket = user_data.join("SingletonSocket");
    if !socket.is_symlink() || socket.exists() {
        return Vec::new();
    }
    let flag = format!("--user-data-dir={} ", crate::config::package::for_browser(user_data).display());
    let holder = |process: std::fs::DirEntry| {
        let line = std::fs::read_to_string(process.path().join("cmdline")).ok()?.replace('\0', " ") + " ";
        let is_wrapper = line.split(' ').next().is_some_and(|program| program.ends_with("bwrap"));
        let is_browser = line.contains(&flag) && !line.contains(" --type=") && !is_wrapper;
        is_browser.then(|| process.file_name().to_str()?.parse().ok())?
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(holder).collect()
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
    let peer = connect(user_data).await.and_then(|socket| socket.peer_cred().ok()?.pid());
    for pid in peer.into_iter().chain(confined_holders(user_data)).filter_map(Pid::from_raw) {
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
