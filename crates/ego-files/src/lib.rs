//! How ego-browser's crates write files: privately, and so that a failure leaves what was there before.
//! It knows nothing of browsers, and it is plumbing for those crates, not a public API.

mod replace;

use std::fs::DirBuilder;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub use replace::replace_file;
use tempfile::NamedTempFile;

/// Makes a folder, and any missing ones above it, for this user alone.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Whether this process can make files in the folder.
pub fn is_writable(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// Writes a file of ours, for this user alone. A reader sees the old content or the new, never a part.
/// For a file of the user's, which must keep its links and permissions, use [`replace_file`].
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let staged = NamedTempFile::new_in(path.parent().ok_or(ErrorKind::InvalidInput)?)?;
    Ok(fill(staged, bytes)?.persist(path).map(drop)?)
}

/// The content must be on the disk before the rename, or a power cut could leave an empty file.
fn fill(mut staged: NamedTempFile, bytes: &[u8]) -> io::Result<NamedTempFile> {
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_data()?;
    Ok(staged)
}
