//! Where a home's daemon listens, and who may reach it.

use std::{
    io,
    path::{Path, PathBuf},
};

use interprocess::local_socket::{
    GenericFilePath, ListenerOptions,
    tokio::{Listener, Stream, prelude::*},
};

/// Connects to the daemon of `home`, or gives `None` if none is listening.
pub(crate) async fn connect(home: &Path) -> io::Result<Option<Stream>> {
    let attempt = async { Stream::connect(address(home)?.to_fs_name::<GenericFilePath>()?).await };
    match attempt.await {
        Ok(stream) => require_same_user(&stream).map(|()| Some(stream)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Listens for `home`. Only the holder of the home's lock may call this, since it replaces a stale socket.
pub(crate) fn listen(home: &Path) -> io::Result<Listener> {
    let path = address(home)?;
    let name = path.as_path().to_fs_name::<GenericFilePath>()?;
    let listener = ListenerOptions::new().name(name).try_overwrite(true).reclaim_name(false).create_tokio()?;
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(listener)
}

pub(crate) fn remove(home: &Path) {
    let _ = address(home).and_then(std::fs::remove_file);
}

#[cfg(unix)]
pub(crate) fn require_same_user(stream: &Stream) -> io::Result<()> {
    if stream.peer_creds()?.euid() == Some(rustix::process::geteuid().as_raw()) {
        return Ok(());
    }
    Err(io::Error::other("the socket belongs to another user"))
}

/// A named pipe's default access rules let only its owner, and administrators, write to it.
#[cfg(windows)]
pub(crate) fn require_same_user(_: &Stream) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn address(home: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::MetadataExt;

    /// The size of `sun_path` on macOS, where it is smallest, without the final NUL.
    const LONGEST_SOCKET_PATH: usize = 103;

    let home = home.canonicalize()?;
    let in_home = home.join("daemon.sock");
    if in_home.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(in_home);
    }
    // TMPDIR would not do: it differs between callers, and its path may be too long as well.
    let user = rustix::process::geteuid().as_raw();
    let folder = PathBuf::from(format!("/tmp/ego-browser-{user}"));
    ego_driver::internal::create_private_dir(&folder).map_err(io::Error::other)?;
    let found = folder.symlink_metadata()?;
    if found.uid() != user || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!("{} is open to other users", folder.display())));
    }
    Ok(folder.join(format!("{:016x}.sock", stable_hash(&home))))
}

#[cfg(windows)]
fn address(home: &Path) -> io::Result<PathBuf> {
    Ok(format!(r"\\.\pipe\ego-browser-{:016x}", stable_hash(&home.canonicalize()?)).into())
}

/// FNV-1a. The standard library's hash may change between builds, which must still find each other.
fn stable_hash(path: &Path) -> u64 {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}
