//! Where a home's daemon listens, and who may reach it.

use std::{
    fs::{File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use ego_driver::internal::{LEAVE_SANDBOX, is_sandboxed, may_end_with_command};
use ego_script::Failure;
use interprocess::local_socket::{
    GenericFilePath, ListenerOptions,
    tokio::{self as local, Stream, prelude::*},
};

/// A daemon holds this file locked for as long as it lives, which shows it to be there when its socket is not.
const ALIVE_FILE: &str = "daemon.lock";
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// `attempt` completes "Cannot …". No advice leads to another home, which would have none of the person's logins.
pub(crate) fn unavailable(attempt: &str, home: &Path, error: &io::Error) -> Failure {
    let is_denied = matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem);
    let advice = match (is_sandboxed(), is_denied) {
        (true, _) => format!("This command is in a sandbox. {LEAVE_SANDBOX}"),
        (false, true) => format!("The person must make that folder theirs, unless this is a sandbox. {LEAVE_SANDBOX}"),
        (false, false) => "Tell the person, who can run `ego-browser doctor`.".into(),
    };
    Failure::permanent("daemon_unavailable", format!("Cannot {attempt} in {}: {error}. {advice}", home.display()))
}

/// Shows that this process is the daemon of a home, until it exits or drops this.
pub(crate) struct Alive {
    file: File,
    /// The last daemon was killed where commands take their processes with them, and this one is in such a place too.
    pub follows_killed_sandbox: bool,
}

pub(crate) fn mark_alive(home: &Path) -> io::Result<Alive> {
    let (path, is_at_risk) = (home.join(ALIVE_FILE), may_end_with_command());
    let was_at_risk = path.metadata().is_ok_and(|file| file.len() > 0);
    let file = File::create(path)?;
    file.lock()?;
    // The file has a length for as long as the risk lasts.
    file.set_len(is_at_risk.into())?;
    Ok(Alive { file, follows_killed_sandbox: was_at_risk && is_at_risk })
}

impl Alive {
    pub fn mark_orderly_end(&self) {
        let _ = self.file.set_len(0);
    }
}

/// Whether a daemon runs, and its socket is gone.
pub(crate) async fn is_cut_off(home: &Path) -> bool {
    matches!(try_connect(home).await, Ok(None)) && is_alive(home)
}

fn is_alive(home: &Path) -> bool {
    File::open(home.join(ALIVE_FILE)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Connects to the daemon of `home`, or gives `None` if there is none. One whose socket was deleted soon ends or
/// listens again, and this waits for either.
pub(crate) async fn connect(home: &Path) -> io::Result<Option<Stream>> {
    loop {
        match try_connect(home).await? {
            None if is_alive(home) => tokio::time::sleep(RETRY_PAUSE).await,
            connected => return Ok(connected),
        }
    }
}

async fn try_connect(home: &Path) -> io::Result<Option<Stream>> {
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
    Ok(Listener { listener, file: file_id(&path), path })
}

pub(crate) struct Listener {
    listener: local::Listener,
    path: PathBuf,
    file: Option<(u64, u64)>,
}

impl Listener {
    pub async fn accept(&self) -> io::Result<Stream> {
        self.listener.accept().await
    }

    /// False once its file has been deleted or replaced.
    pub fn is_reachable(&self) -> bool {
        file_id(&self.path) == self.file
    }

    /// Leaves the file alone if it is another daemon's by now.
    pub fn remove(&self) {
        if self.is_reachable() {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn file_id(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;

    path.symlink_metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// A named pipe has no file that could be deleted.
#[cfg(windows)]
fn file_id(_: &Path) -> Option<(u64, u64)> {
    None
}

#[cfg(unix)]
pub(crate) fn require_same_user(stream: &Stream) -> io::Result<()> {
    // `peer_creds` would fail for a peer whose process id is hidden from us, as one outside a sandbox is.
    let Stream::UdSocket(socket) = stream;
    if socket.inner().peer_cred()?.uid() == rustix::process::geteuid().as_raw() {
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
    ego_files::create_private_dir(&folder)?;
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
