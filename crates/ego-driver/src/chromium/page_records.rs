//! The browser's own records of the pages that it has shown. They hold URLs, which can have a password or a token in
//! them, and what was typed into forms. No setting turns them all off.

use std::fs;
use std::path::{Path, PathBuf};

use super::connect::EXIT_TIMEOUT;
use super::profile_lock;

/// The open tabs, with the contents of their forms. The browser would also restore these outside any space.
const TAB_FOLDERS: [&str; 2] = ["Sessions", "Sessions_Encrypted"];
/// The second has the URL of each download.
const FOLDERS: [&str; 2] = ["Session Storage", "shared_proto_db"];
/// `History` lists downloads even while it is turned off. A profile of version 0.2.0 has pages in all of these.
const DATABASES: [&str; 6] =
    ["Favicons", "History", "Network Action Predictor", "Shortcuts", "Top Sites", "../segmentation_platform/ukm_db"];
const CACHES: [&str; 2] = ["Cache", "Code Cache"];

/// Waits for a browser that is still ending, as that of a killed daemon may be. The caller keeps a new one from starting.
pub(crate) async fn delete_when_free(user_data: PathBuf) {
    if user_data.join("Default").is_dir() && profile_lock::wait_until_free(&user_data, EXIT_TIMEOUT).await {
        let _ = tokio::task::spawn_blocking(move || delete(&user_data)).await;
    }
}

/// Call it while no browser runs on the folder.
pub(super) fn delete(user_data: &Path) {
    let profile = user_data.join("Default");
    let cache_homes = [Some(profile.clone()), cache_outside(&profile)].into_iter().flatten();
    let caches = cache_homes.flat_map(|home| CACHES.map(|name| home.join(name)));
    for folder in FOLDERS.map(|name| profile.join(name)).into_iter().chain(caches) {
        let _ = fs::remove_dir_all(folder);
    }
    for folder in TAB_FOLDERS.map(|name| profile.join(name)) {
        // With a file in the folder's place, the browser goes without that record.
        let _ = fs::remove_dir_all(&folder);
        let _ = fs::create_dir_all(&profile).and_then(|()| fs::write(folder, ""));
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
