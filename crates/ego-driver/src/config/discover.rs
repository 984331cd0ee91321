//! Finds an installed Chromium, Chrome, Edge or Brave.

use std::path::{Path, PathBuf};

use super::downloaded::DownloadedBrowser;
use super::package::Package;
use crate::{Error, Result};

const ON_PATH: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
    "brave-browser",
    "brave",
];

const HOW_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "brew install --cask google-chrome"
} else if cfg!(windows) {
    "winget install Google.Chrome"
} else {
    "sudo apt-get install chromium"
};

pub(crate) fn find(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(named) = named {
        return which::which(named).map_err(|_| {
            Error::NoBrowser(format!(
                "EGO_BROWSER_CHROMIUM is {}, which is not a program. Point it at Chromium, Chrome, Edge or Brave, or unset it.",
                named.display()
            ))
        });
    }
    find_with("").or_else(|| DownloadedBrowser::of_this_system()?.installed()).ok_or_else(|| {
        Error::NoBrowser(format!(
            "No Chromium, Chrome, Edge or Brave was found. Install one (`{HOW_TO_INSTALL}`), or set EGO_BROWSER_CHROMIUM. \
             `ego-browser doctor --install-browser` downloads one, and needs no root."
        ))
    })
}

/// The first installed browser whose usual name or place has `part` in it.
pub(crate) fn find_with(part: &str) -> Option<PathBuf> {
    installed_with(part).next()
}

/// Every installed browser whose usual name or place has `part` in it. One may come under several names.
/// Snaps and Flatpaks come last, since they can do less.
pub(crate) fn installed_with(part: &str) -> impl Iterator<Item = PathBuf> {
    let names = ON_PATH.iter().map(PathBuf::from).chain(usual_places()).chain(flatpaks());
    let named = names.filter(|name| name.to_string_lossy().to_lowercase().contains(&part.to_lowercase()));
    let found = named.filter_map(|name| which::which(name).ok());
    let (free, confined): (Vec<_>, Vec<_>) = found.partition(|program| Package::of(program).is_none());
    free.into_iter().chain(confined)
}

/// The launchers of the Flatpaks that this user or the system may have.
fn flatpaks() -> Vec<PathBuf> {
    let ids = ["org.chromium.Chromium", "com.google.Chrome", "com.microsoft.Edge", "com.brave.Browser"];
    let roots = dirs::data_dir().into_iter().chain(["/var/lib".into()]).filter(|_| cfg!(target_os = "linux"));
    roots.flat_map(|root| ids.map(|id| root.join("flatpak/exports/bin").join(id))).collect()
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, &[&str]) = if cfg!(target_os = "macos") {
        (
            dirs::home_dir()
                .map(|home| home.join("Applications"))
                .into_iter()
                .chain(["/Applications".into()])
                .collect(),
            &[
                "Chromium.app/Contents/MacOS/Chromium",
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
                "Brave Browser.app/Contents/MacOS/Brave Browser",
            ],
        )
    } else if cfg!(windows) {
        (
            ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"]
                .iter()
                .filter_map(std::env::var_os)
                .map(Into::into)
                .collect(),
            &[
                r"Chromium\Application\chrome.exe",
                r"Google\Chrome\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
                r"BraveSoftware\Brave-Browser\Application\brave.exe",
            ],
        )
    } else {
        (
            vec!["/".into()],
            &[
                "usr/bin/chromium",
                "opt/google/chrome/chrome",
                "opt/microsoft/msedge/msedge",
                "opt/brave.com/brave/brave",
                "snap/bin/chromium",
                "snap/bin/brave",
            ],
        )
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
