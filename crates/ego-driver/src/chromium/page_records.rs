//! The browser's own records of the pages that it has shown. They hold URLs, which can have a password or a token in
//! them, and what was typed into forms. No setting turns them all off.

use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 4] = [
    // The browser's own restore would also open these tabs outside any space.
    "Sessions",
    "Sessions_Encrypted",
    "Session Storage",
    // It has the URL of each download.
    "shared_proto_db",
];
/// `History` lists downloads even while it is turned off. A profile of version 0.2.0 has pages in all of these.
const DATABASES: [&str; 6] =
    ["Favicons", "History", "Network Action Predictor", "Shortcuts", "Top Sites", "../segmentation_platform/ukm_db"];
const CACHES: [&str; 2] = ["Cache", "Code Cache"];

/// Call it while no browser runs on the folder.
pub(super) fn delete(user_data: &Path) {
    let profile = user_data.join("Default");
    let cache_homes = [Some(profile.clone()), cache_outside(&profile)].into_iter().flatten();
    let caches = cache_homes.flat_map(|home| CACHES.map(|name| home.join(name)));
    for folder in FOLDERS.map(|name| profile.join(name)).into_iter().chain(caches) {
        let _ = fs::remove_dir_all(folder);
    }
    for name in DATABASES {
        for suffix in ["-journal", "-wal", "-shm", ""] {
            let _ = fs::remove_file(profile.join(format!("{name}{suffix}")));
        }
    }
}

/// A profile under the system's folder for settings, as on macOS, has its caches under the system's folder for those.
fn cache_outside(profile: &Path) -> Option<PathBuf> {
    let relative = profile.strip_prefix(dirs::config_dir()?).ok()?;
    dirs::cache_dir().filter(|_| cfg!(unix)).map(|caches| caches.join(relative))
}
