//! A browser from a snap or a Flatpak, which may not use a hidden folder such as our home, nor our `/tmp`.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use ego_files::create_private_dir;

use crate::{Error, Result};

/// The folders of a home that the browser itself reads or writes.
const SHARED_FOLDERS: [&str; 3] = ["profiles", "downloads/.incoming", "window-extension"];
const MAX_SCRIPT_BYTES: u64 = 16 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Package {
    /// The folder that the system gives to the package.
    folder: PathBuf,
    /// A snap may also use what is not hidden in the user's home folder.
    user_folder: Option<PathBuf>,
}

impl Package {
    pub fn of(program: &Path) -> Option<Self> {
        let user = dirs::home_dir().filter(|_| cfg!(target_os = "linux"))?;
        let user = user.canonicalize().unwrap_or(user);
        let name_in = |folder: &str| {
            let mut links = std::iter::successors(Some(program.to_owned()), |link| link.read_link().ok()).take(8);
            let launcher = links.find(|link| link.parent().is_some_and(|parent| parent.ends_with(folder)))?;
            Some(launcher.file_name()?.to_str()?.to_owned())
        };
        if let Some(id) = name_in("flatpak/exports/bin") {
            return Some(Self { folder: user.join(".var/app").join(id).join("data"), user_folder: None });
        }
        let name = name_in("snap/bin").or_else(|| snap_started_by(program))?;
        Some(Self { folder: user.join("snap").join(name).join("common"), user_folder: Some(user) })
    }

    /// Whether the browser can open this path, which exists.
    pub fn reaches(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        let in_user_folder = self.user_folder.as_ref().and_then(|user| real.strip_prefix(user).ok()?.iter().next());
        real.starts_with(&self.folder)
            || in_user_folder.is_some_and(|top| top != "snap" && !top.as_encoded_bytes().starts_with(b"."))
    }

    /// Moves the browser's parts of `home` to where it can use them, and leaves links in their places.
    pub fn share(&self, home: &Path) -> Result<()> {
        let mut target = None;
        for path in SHARED_FOLDERS.map(|name| home.join(name)) {
            create_private_dir(&path).map_err(|error| Error::storage(&path, error))?;
            if self.reaches(&path) {
                continue;
            }
            if let Ok(linked) = path.read_link() {
                let (linked, folder) = (linked.display(), self.folder.display());
                let reason = format!("is a link to {linked}, and this browser is confined to {folder}.");
                return Err(Error::storage(path, reason + " Set EGO_BROWSER_CHROMIUM to another browser."));
            }
            self.move_in(&path, &mut target).map_err(|error| Error::storage(path, error))?;
        }
        Ok(())
    }

    fn move_in(&self, path: &Path, target: &mut Option<PathBuf>) -> io::Result<()> {
        let target = match target {
            Some(target) => target,
            // The name is new, so that a home which was deleted and made again does not get the old logins.
            None => {
                create_private_dir(&self.folder)?;
                let mut builder = tempfile::Builder::new();
                #[cfg(unix)]
                builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
                target.insert(builder.prefix("ego-browser-").tempdir_in(&self.folder)?.keep())
            }
        };
        let moved = target.join(path.file_name().unwrap_or_default());
        // Unlike a rename, this works between disks.
        let mv = Command::new("mv").arg(path).arg(&moved).output()?;
        if !mv.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&mv.stderr).trim().to_owned()));
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(&moved, path).inspect_err(|_| drop(fs::rename(&moved, path)))?;
        Ok(())
    }
}

/// The name by which any browser can open a path. A confined one cannot follow a link in our home.
pub(crate) fn for_browser(path: &Path) -> PathBuf {
    let is_linked = cfg!(target_os = "linux") && path.ancestors().any(Path::is_symlink);
    is_linked.then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.to_owned())
}

/// Ubuntu's `chromium-browser` is a script that starts the snap.
fn snap_started_by(program: &Path) -> Option<String> {
    let mut script = String::new();
    fs::File::open(program).ok()?.take(MAX_SCRIPT_BYTES).read_to_string(&mut script).ok()?;
    let started = script.lines().find_map(|line| line.trim().strip_prefix("exec ")?.split_once("/snap/bin/"))?.1;
    started.split([' ', '"']).next().map(str::to_owned)
}
