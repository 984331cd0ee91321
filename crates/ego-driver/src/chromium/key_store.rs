//! Where a browser finds the key to its cookies. The program decides that, and on Linux so does its environment.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
const DESKTOP: &str = "XDG_CURRENT_DESKTOP";
const KDE_VERSION: &str = "KDE_SESSION_VERSION";
/// By these, Chromium chooses between the Secret Service and each version of KWallet.
const DESKTOP_VARIABLES: [&str; 5] =
    [DESKTOP, KDE_VERSION, "DESKTOP_SESSION", "KDE_FULL_SESSION", "GNOME_DESKTOP_SESSION_ID"];
const USUAL_DESKTOPS: [&[(&str, &str)]; 3] =
    [&[(DESKTOP, "GNOME")], &[(DESKTOP, "KDE"), (KDE_VERSION, "6")], &[(DESKTOP, "KDE"), (KDE_VERSION, "5")]];

/// A browser, and the variables that lead it to a keyring.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KeyStore {
    pub program: PathBuf,
    bus: Option<String>,
    desktop: BTreeMap<String, String>,
}

impl KeyStore {
    /// The one that `program` would find in this process's environment.
    pub fn current(program: &Path) -> Self {
        let set = DESKTOP_VARIABLES.iter().filter_map(|name| Some((name.to_string(), env::var(name).ok()?)));
        Self { program: program.into(), bus: env::var(BUS).ok(), desktop: set.collect() }
    }

    /// Those that may have a profile's key, the likeliest first. `last` is the one that had it last.
    pub(super) fn candidates(programs: &[PathBuf], last: Option<&Self>) -> Vec<Self> {
        let mut candidates = Vec::new();
        for program in programs {
            let current = Self::current(program);
            let mut buses = vec![last.and_then(|last| last.bus.clone()), current.bus.clone(), usual_bus()];
            buses.retain(|bus| bus.as_deref().is_some_and(may_be_listening));
            let mut desktops: Vec<_> = last.iter().map(|last| last.desktop.clone()).collect();
            desktops.push(current.desktop.clone());
            if last.is_none() {
                let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
                desktops.extend(USUAL_DESKTOPS.map(|variables| variables.iter().map(owned).collect()));
            }
            for desktop in &desktops {
                let on_bus = |bus: &Option<_>| Self { bus: bus.clone(), desktop: desktop.clone(), ..current.clone() };
                candidates.extend(buses.iter().map(on_bus));
            }
            candidates.push(current);
        }
        let is_first = |(at, candidate): &(usize, &Self)| !candidates[..*at].contains(candidate);
        candidates.iter().enumerate().filter(is_first).map(|(_, candidate)| candidate.clone()).collect()
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        for name in DESKTOP_VARIABLES {
            command.env_remove(name);
        }
        command.env_remove(BUS).envs(self.bus.iter().map(|bus| (BUS, bus))).envs(&self.desktop);
        command
    }
}

/// Where systemd puts this user's session bus.
#[cfg(target_os = "linux")]
fn usual_bus() -> Option<String> {
    let by_user = || format!("/run/user/{}", rustix::process::getuid().as_raw());
    Some(format!("unix:path={}/bus", env::var("XDG_RUNTIME_DIR").unwrap_or_else(|_| by_user())))
}

#[cfg(not(target_os = "linux"))]
fn usual_bus() -> Option<String> {
    None
}

/// False for the address of a socket file that is gone.
fn may_be_listening(bus: &str) -> bool {
    let path = bus.strip_prefix("unix:path=").and_then(|rest| rest.split([',', ';']).next());
    path.is_none_or(|path| Path::new(&*percent_encoding::percent_decode_str(path).decode_utf8_lossy()).exists())
}
