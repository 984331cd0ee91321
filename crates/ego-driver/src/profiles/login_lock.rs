//! Tells whether the `login` command of a profile still runs. The system releases the lock however its process ends.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check_profile_name;
use crate::config::Reserved;
use crate::{Error, Result};

const FOLDER: &str = "logins";
/// The daemon takes the lock for an instant each time that it looks.
const ATTEMPTS: usize = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// A sign-in that begins while this is held ends when it is dropped.
pub struct LoginLock {
    _file: File,
}

impl LoginLock {
    /// Fails if another process is signing in to the profile.
    pub async fn acquire(home: &Path, profile: &str) -> Result<Self> {
        check_can_sign_in(profile)?;
        ego_files::create_private_dir(&home.join(FOLDER)).map_err(|error| Error::storage(home.join(FOLDER), error))?;
        let path = path_of(home, profile);
        let file = File::create(&path).map_err(|error| Error::storage(&path, error))?;
        for _ in 0..ATTEMPTS {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(RETRY_PAUSE).await,
                Err(TryLockError::Error(error)) => return Err(Error::storage(path, error)),
            }
        }
        Err(Error::Refused(format!("Another `ego-browser login` is open on {profile:?}. Finish that one first.")))
    }

    pub(crate) fn is_held(home: &Path, profile: &str) -> bool {
        File::open(path_of(home, profile))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// `login` works on a profile that the person has named, or could.
pub(crate) fn check_can_sign_in(profile: &str) -> Result<()> {
    let Some(kind) = Reserved::named(profile) else { return check_profile_name(profile) };
    Err(Error::InvalidArgument(format!(
        "The browser of {} keeps its own logins. Sign in there, or name a profile with --as.",
        kind.variable()
    )))
}

fn path_of(home: &Path, profile: &str) -> PathBuf {
    home.join(FOLDER).join(format!("{profile}.lock"))
}
