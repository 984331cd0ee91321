//! The code that the tests share: homes, processes, browsers and the web server.

pub mod accounts;
pub mod browsers;
#[cfg(target_os = "linux")]
pub mod desktop;
pub mod home;
pub mod javascript;
pub mod process;
pub mod server;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use home::Home;
pub use process::{Ran, Running, is_alive, signal};
pub use server::server;

/// The commands that run a script.
pub const HOSTS: [&str; 2] = ["run", "nodejs"];

/// How long anything may take before it counts as hung.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);

/// A path under the repository's `tests` folder.
pub fn tests_path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("tests").join(relative)
}

/// Waits until `condition` holds.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < HANG_TIMEOUT, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
