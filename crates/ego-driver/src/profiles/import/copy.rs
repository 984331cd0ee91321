//! Copies files that a running browser may be writing.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, iter};

use walkdir::WalkDir;

use super::forbidden;
use crate::{Error, Result};

const ATTEMPTS: usize = 20;
const WINDOWS_SHARING_VIOLATION: i32 = 32;

type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Copies the named files and folders as they were at one moment, since the parts of a database must agree.
/// Those that do not exist are left out.
pub(super) fn copy_together(from: &Path, to: &Path, names: &[&str]) -> Result<()> {
    for _ in 0..ATTEMPTS {
        let before = list(from, names)?;
        for (file, ..) in &before {
            copy_file(&from.join(file), &to.join(file))?;
        }
        if list(from, names)? == before {
            return Ok(());
        }
        before.iter().for_each(|(file, ..)| drop(fs::remove_file(to.join(file))));
    }
    let busy: PathBuf = iter::once(from).chain(names.first().map(Path::new)).collect();
    Err(Error::storage(busy, "keeps changing, so nothing was imported. Close that browser and try again."))
}

/// Copies an SQLite database with its journals. Gives the copy's path, if there is such a database.
pub(super) fn copy_database(from: &Path, to: &Path, name: &str) -> Result<Option<PathBuf>> {
    copy_together(from, to, &[name, &format!("{name}-journal"), &format!("{name}-wal")])?;
    Ok(Some(to.join(name)).filter(|copy| copy.exists()))
}

fn list(root: &Path, names: &[&str]) -> Result<Listing> {
    let mut files = Vec::new();
    for entry in names.iter().flat_map(|name| WalkDir::new(root.join(name)).sort_by_file_name()) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((about, entry)) if about.is_file() && entry.file_name() != "LOCK" => {
                let file = entry.path().strip_prefix(root).unwrap_or(entry.path());
                files.push((file.to_owned(), about.len(), about.modified().ok()));
            }
            Err(error) if error.io_error().is_none_or(|error| error.kind() != ErrorKind::NotFound) => {
                let path = error.path().unwrap_or(root).to_owned();
                return Err(unreadable(&path, error.into()));
            }
            _ => {}
        }
    }
    Ok(files)
}

fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut source = match fs::File::open(from) {
        // The second listing will differ.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => opened.map_err(|error| unreadable(from, error))?,
    };
    to.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| io::copy(&mut source, &mut fs::File::create(to)?))
        .map(drop)
        .map_err(|error| Error::storage(to, error))
}

pub(super) fn unreadable(path: &Path, error: io::Error) -> Error {
    let is_locked = cfg!(windows) && error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION);
    if cfg!(target_os = "macos") && error.kind() == ErrorKind::PermissionDenied {
        return Error::Refused(format!(
            "macOS denies access to {}. Give this terminal Full Disk Access, in System Settings under Privacy & \
             Security, and try again. Or sign in once with `ego-browser login`.",
            path.display()
        ));
    }
    if is_locked || error.kind() == ErrorKind::PermissionDenied {
        return forbidden(format!("{}: {error}", path.display()));
    }
    Error::storage(path, error)
}
