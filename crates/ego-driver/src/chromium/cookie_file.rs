//! A profile's cookie database, while no browser has it open.
//!
//! A browser deletes, as it starts, each cookie that it has no key for. So a copy is kept from before a launch until
//! the browser has shown that it has the key.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode};
use serde_json::Value;

use crate::{Error, Result};

/// Where the database lies in a profile, by system and version.
pub(crate) const COOKIE_FILES: [&str; 2] = ["Cookies", "Network/Cookies"];
/// An encrypted value begins with the kind of its key. On Linux, this kind is built into the browser.
const BUILT_IN_KEY: Option<&[u8]> = if cfg!(target_os = "linux") { Some(b"v10") } else { None };
/// The cookies that a browser with the key is sure to load. It drops session cookies that were unused for a week.
/// Chromium counts microseconds from 1601.
const SELECT_LASTING: &str = "
    SELECT CAST(substr(encrypted_value, 1, 3) AS BLOB), host_key, name
    FROM cookies, (SELECT unixepoch() + 11644473600 AS now)
    WHERE length(encrypted_value) > 0
      AND iif(has_expires, expires_utc / 1000000 > now + 60, last_access_utc / 1000000 > now - 6 * 86400)";

#[derive(Clone)]
pub(super) struct CookieFile {
    pub path: PathBuf,
    /// The host and name of the cookies that need a key from the system, by the kind of that key.
    encrypted: HashMap<Vec<u8>, HashSet<(String, String)>>,
}

impl CookieFile {
    /// First undoes a launch that never showed that it had the key, as when its daemon was killed.
    pub fn open(user_data: &Path) -> Result<Self> {
        let [old, new] = COOKIE_FILES.map(|place| user_data.join("Default").join(place));
        let mut file = Self { path: if new.exists() { new } else { old }, encrypted: HashMap::new() };
        file.restore_copy()?;
        if !file.path.exists() {
            return Ok(file);
        }
        match file.read_encrypted() {
            Ok(()) => Ok(file),
            Err(error) if is_damage(&error) => Ok(file),
            Err(error) => Err(Error::storage(file.path, error)),
        }
    }

    fn read_encrypted(&mut self) -> rusqlite::Result<()> {
        let database = Connection::open(&self.path)?;
        let mut select = database.prepare(SELECT_LASTING)?;
        for row in select.query_map([], |row| <(Vec<u8>, String, String)>::try_from(row))? {
            let (kind, host, name) = row?;
            if BUILT_IN_KEY != Some(&kind) {
                self.encrypted.entry(kind).or_default().insert((host, name));
            }
        }
        Ok(())
    }

    pub fn needs_key(&self) -> bool {
        !self.encrypted.is_empty()
    }

    /// Whether a browser that loaded these cookies has every key. One cookie proves a key, so that a single damaged
    /// row does not shut the profile.
    pub fn is_readable(&self, loaded: &[Value]) -> bool {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let loaded: HashSet<_> = loaded.iter().map(|cookie| (text(&cookie["domain"]), text(&cookie["name"]))).collect();
        self.encrypted.values().all(|cookies| !cookies.is_disjoint(&loaded))
    }

    pub fn keep_copy(&self) -> Result<()> {
        let unfinished = self.beside(".copying");
        let copy = || {
            fs::copy(&self.path, &unfinished)?;
            fs::File::options().write(true).open(&unfinished)?.sync_data()?;
            fs::rename(&unfinished, self.copy())
        };
        copy().map_err(|error| Error::storage(self.copy(), error))
    }

    pub fn discard_copy(&self) -> Result<()> {
        remove_if_present(&self.copy()).map_err(|error| Error::storage(self.copy(), error))
    }

    pub fn restore_copy(&self) -> Result<()> {
        if !self.copy().exists() {
            return Ok(());
        }
        let restore = || {
            remove_if_present(&self.beside("-journal"))?;
            remove_if_present(&self.beside("-wal"))?;
            fs::rename(self.copy(), &self.path)
        };
        restore().map_err(|error| Error::storage(&self.path, error))
    }

    /// Leaves the profile without cookies. The file stays beside it, in case its key turns up.
    pub fn set_aside(&self) -> Result<()> {
        let names = (1..).map(|number| self.beside(&format!(".old-{number}")));
        match names.into_iter().find(|name| !name.exists()).filter(|_| self.path.exists()) {
            Some(aside) => fs::rename(&self.path, aside).map_err(|error| Error::storage(&self.path, error)),
            None => Ok(()),
        }
    }

    fn copy(&self) -> PathBuf {
        self.beside(".before-launch")
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        self.path.with_file_name(format!("Cookies{suffix}"))
    }
}

/// A file that is no cookie database, or not yet one, is the browser's to repair.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | NotADatabase | Unknown))
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
