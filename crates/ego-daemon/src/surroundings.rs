//! What a daemon inherits from the command that starts it, and passes on to its browsers.
//!
//! Each run brings its own surroundings. If the daemon's would not do for it, the daemon makes way for a new one.

use std::env;

use ego_driver::Proxies;
use ego_driver::internal::{FLAGS_VARIABLE, is_offline, is_sandboxed};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    is_sandboxed: bool,
    is_offline: bool,
    /// The hard limits, in the order of [`limits::hard`].
    limits: Vec<u64>,
    proxies: Proxies,
    flags: Option<String>,
    display: [Option<String>; 2],
    time_zone: Option<String>,
    /// These count only as a browser starts, since agents differ in them all the time.
    others: [Option<String>; 4],
}

/// How a daemon's surroundings fall short of a caller's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// It completes "The running daemon was started …".
    how: String,
    /// What follows from it.
    pub severity: Severity,
}

/// How much a [`Mismatch`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    /// Pages work, and look or appear otherwise.
    Cosmetic,
    /// Pages may fail.
    Harmful,
    /// Requests would go another way than the caller has asked for, so its run is refused.
    Refused,
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "The running daemon was started {}.", self.how)
    }
}

impl Surroundings {
    pub fn current() -> Self {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            is_sandboxed: is_sandboxed(),
            is_offline: is_offline(),
            limits: limits::hard(),
            proxies: Proxies::from_env(),
            flags: variable(FLAGS_VARIABLE),
            display: ["DISPLAY", "WAYLAND_DISPLAY"].map(variable),
            time_zone: variable("TZ"),
            others: ["XAUTHORITY", "LANG", "LANGUAGE", "LC_ALL"].map(variable),
        }
    }

    /// A daemon that such a caller started could do less than this one. Its proxy is its sandbox's own.
    pub fn is_more_confined_than(&self, running: &Self) -> bool {
        self.is_sandboxed && !running.is_sandboxed || self.is_offline && !running.is_offline
    }

    /// Whether a browser would start otherwise here.
    pub fn starts_browsers_unlike(&self, running: &Self) -> bool {
        let variables = |it: &Self| (it.flags.clone(), it.display.clone(), it.time_zone.clone(), it.others.clone());
        variables(self) != variables(running)
    }

    /// The gravest way in which `running` would not do for this caller.
    pub fn mismatch(&self, running: &Self, uses_proxy: bool, uses_display: bool) -> Option<Mismatch> {
        let found = |how: &str, severity| Some(Mismatch { how: how.into(), severity });
        let has_other_proxy = uses_proxy && self.proxies != running.proxies;
        let proxy =
            running.proxies.first().map_or("without a proxy".into(), |proxy| format!("behind the proxy {proxy}"));
        let lower_limit = self.limits.iter().zip(&running.limits).position(|(wanted, has)| has < wanted);
        if self.is_more_confined_than(running) {
            None
        } else if has_other_proxy && self.proxies.first().is_some() {
            found(&format!("{proxy}, and this command's proxy variables differ"), Severity::Refused)
        } else if self.flags.is_some() && self.flags != running.flags {
            found(&format!("with another {FLAGS_VARIABLE}"), Severity::Refused)
        } else if running.is_offline && !self.is_offline {
            found("where there is no network", Severity::Harmful)
        } else if running.is_sandboxed && !self.is_sandboxed {
            found("in a sandbox", Severity::Harmful)
        } else if let Some(at) = lower_limit {
            found(&format!("under a lower `ulimit {}`", limits::option(at)), Severity::Harmful)
        } else if has_other_proxy {
            found(&format!("{proxy}, and this command has none"), Severity::Harmful)
        } else if uses_display && self.display != [None, None] && self.display != running.display {
            found("without this display, so its windows do not appear here", Severity::Cosmetic)
        } else if self.time_zone.is_some() && self.time_zone != running.time_zone {
            found("in another time zone than this command's TZ", Severity::Cosmetic)
        } else {
            None
        }
    }
}

#[cfg(unix)]
pub(crate) mod limits {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// Each limit that can stop a browser, with the option of `ulimit` for it, and a value that is plenty.
    const LIMITS: [(Resource, &str, u64); 6] = [
        (Resource::As, "-v", u64::MAX),
        (Resource::Data, "-d", u64::MAX),
        (Resource::Fsize, "-f", u64::MAX),
        (Resource::Cpu, "-t", u64::MAX),
        (Resource::Nofile, "-n", 8192),
        (Resource::Nproc, "-u", 8192),
    ];

    pub fn hard() -> Vec<u64> {
        LIMITS.map(|(resource, _, plenty)| getrlimit(resource).maximum.unwrap_or(plenty).min(plenty)).into()
    }

    pub fn option(at: usize) -> &'static str {
        LIMITS[at].1
    }

    /// A soft limit was meant for one command, and the daemon serves all that follow.
    pub fn raise_soft() {
        for ((resource, ..), wanted) in LIMITS.into_iter().zip(hard()) {
            let limit = getrlimit(resource);
            if limit.current.is_some_and(|current| current < wanted) {
                let _ = setrlimit(resource, Rlimit { current: Some(wanted).filter(|it| *it < u64::MAX), ..limit });
            }
        }
    }
}

/// Windows has limits only on jobs, which the daemon leaves as it starts.
#[cfg(windows)]
pub(crate) mod limits {
    pub fn hard() -> Vec<u64> {
        Vec::new()
    }

    pub fn option(_: usize) -> &'static str {
        ""
    }

    pub fn raise_soft() {}
}
