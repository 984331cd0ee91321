//! Writes a file so that a failure, such as a full disk, leaves what was there before.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Linux follows no more links than this in one path.
const MAX_LINKS: usize = 40;

/// As [`fs::write`], it follows links, and a file keeps its owner and its permissions.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() => {}
        // A device or a pipe has no content to keep.
        Ok(_) => return fs::write(path, bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => return create(path, bytes),
        Err(error) => return Err(error),
    }
    // Opening it refuses a read-only file, which a rename would not.
    let old = File::options().write(true).open(path)?;
    let Some(target) = link_target(path) else { return overwrite(old, bytes) };
    let Some(staged) = stage_beside(&target, &old) else { return overwrite(old, bytes) };
    // A file that is a mount point, as in a container, cannot be renamed over.
    crate::fill(staged, bytes)?.persist(&target).map(drop).map_err(drop).or_else(|()| overwrite(old, bytes))
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::create(path)?.write_all(bytes).inspect_err(|_| {
        let _ = link_target(path).map(fs::remove_file);
    })
}

/// Where the links at `path` lead. `None` for a name such as `/dev/stdout`, which stands for a file that is held open.
fn link_target(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let mut steps: Vec<_> = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1).collect();
    let is_held_open = steps.iter().any(|step| step.starts_with("/dev/fd") || step.starts_with("/proc"));
    steps.pop().filter(|_| !is_held_open)
}

/// An empty file that can take the place of `old` with nothing changed but the content, if one can be made.
fn stage_beside(target: &Path, old: &File) -> Option<NamedTempFile> {
    let metadata = old.metadata().ok()?;
    let staged = NamedTempFile::new_in(target.parent()?).ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if metadata.nlink() > 1 || has_access_list(old) || has_access_list(staged.as_file()) {
            return None;
        }
        fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok()?;
    }
    staged.as_file().set_permissions(metadata.permissions()).ok()?;
    Some(staged)
}

#[cfg(target_os = "linux")]
fn has_access_list(file: &File) -> bool {
    rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0u8; 0]).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_access_list(_: &File) -> bool {
    false
}

/// Writes in place. The part that needs new room goes first, so a full disk is met before any old byte is changed.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.seek(SeekFrom::End(0))?;
    let (start, growth) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all(growth) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)
}
