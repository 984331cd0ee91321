//! Kills the browser if this process dies.
//!
//! A browser whose pipe closes lets go of the requests that it has paused, and unloads its pages with nobody to ask.
//! So a small process keeps the pipe open until it has killed the browser, which then sends nothing.

/// It stands down when dropped.
pub(crate) struct Watchdog {
    _process: tokio::process::Child,
}

/// Our end of a browser's pipe.
#[cfg(unix)]
pub(super) type Pipe = std::os::fd::OwnedFd;
#[cfg(not(unix))]
pub(super) type Pipe = ();

impl Watchdog {
    /// `browser` leads its own process group.
    #[cfg(unix)]
    pub(super) fn start(browser: u32, pipe: &Pipe) -> Option<Self> {
        use std::process::Stdio;

        let mut command = tokio::process::Command::new("/bin/sh");
        // Its input ends only when we do.
        command.args(["-c", r#"read -r nothing; kill -s KILL -- "-$0""#, &browser.to_string()]);
        command.stdin(Stdio::piped()).stdout(pipe.try_clone().ok()?).stderr(Stdio::null());
        let process = command.current_dir("/").process_group(0).kill_on_drop(true).spawn();
        process
            .inspect_err(|error| tracing::warn!(%error, "no watchdog started"))
            .ok()
            .map(|_process| Self { _process })
    }

    #[cfg(not(unix))]
    pub(super) fn start(_: u32, _: &Pipe) -> Option<Self> {
        None
    }
}
