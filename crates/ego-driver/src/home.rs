//! The folder that holds all state, and the versioned files in it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ego_files::{create_private_dir, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;
const LOCK_FILE: &str = "home.lock";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// A home that this process holds alone.
pub(crate) struct Home {
    pub root: PathBuf,
    lock: File,
}

impl Home {
    pub fn open(root: &Path) -> Result<Self> {
        let root = std::path::absolute(root).map_err(|error| Error::storage(root, error))?;
        create_private_dir(&root).map_err(|error| Error::storage(&root, error))?;
        let path = root.join(LOCK_FILE);
        let lock = File::create(&path).map_err(|error| Error::storage(&path, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { root, lock }),
            Err(TryLockError::WouldBlock) => Err(Error::HomeInUse(root)),
            Err(TryLockError::Error(error)) => Err(Error::storage(path, error)),
        }
    }

    pub fn release(&self) {
        let _ = self.lock.unlock();
    }

    /// Whether the folder was deleted or replaced. What is at its path then belongs to someone else.
    pub fn is_lost(&self) -> bool {
        match (self.lock.metadata(), fs::metadata(self.root.join(LOCK_FILE))) {
            #[cfg(unix)]
            (Ok(held), Ok(found)) => {
                use std::os::unix::fs::MetadataExt;
                (held.dev(), held.ino()) != (found.dev(), found.ino())
            }
            (_, found) => found.is_err_and(|error| error.kind() == ErrorKind::NotFound),
        }
    }

    fn check_not_lost(&self) -> Result<()> {
        if self.is_lost() { Err(Error::storage(&self.root, "was deleted or replaced while in use.")) } else { Ok(()) }
    }

    /// A folder inside the home, created if need be.
    pub fn dir(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        self.check_not_lost()?;
        let path = self.root.join(relative);
        create_private_dir(&path).map_err(|error| {
            match path.ancestors().find(|part| part.is_symlink() && !part.exists()) {
                Some(link) => {
                    Error::storage(link, "is a link to a folder that is gone. Restore that, or delete the link.")
                }
                None => Error::storage(&path, error),
            }
        })?;
        Ok(path)
    }

    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        Self::read(&self.root, name)
    }

    /// Reads a file of a home that another process may hold. A missing file is the default. A damaged or newer one is
    /// an error, so that nothing overwrites it.
    pub fn read<T: DeserializeOwned + Default>(root: &Path, name: &str) -> Result<T> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let path = root.join(name);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(T::default()),
            read => read.map_err(|error| Error::storage(&path, error))?,
        };
        let damaged = |error| {
            Error::storage(&path, format!("is damaged ({error}) and was left as it is. Repair it, or move it away."))
        };
        let Header { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if version > FORMAT_VERSION {
            let reason = format!("is from a newer ego-browser (format {version}) and was left as it is. Upgrade.");
            return Err(Error::storage(&path, reason));
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    pub fn save(&self, name: &str, content: &impl Serialize) -> Result<()> {
        self.check_not_lost()?;
        let path = self.root.join(name);
        let write =
            || write_atomically(&path, &serde_json::to_vec_pretty(&Versioned { version: FORMAT_VERSION, content })?);
        write().map_err(|error| Error::storage(&path, format!("could not be saved: {error}")))
    }
}
