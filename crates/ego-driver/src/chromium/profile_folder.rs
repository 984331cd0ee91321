//! A user-data folder of ours, and the search for the browser and keyring that can read its cookies.

use std::fs;
use std::path::{Path, PathBuf};

use ego_cdp::Connection;
use ego_cdp::protocol::GetAllCookies;

use super::cookie_file::{COOKIE_FILES, CookieFile};
use super::key_store::KeyStore;
use super::launch::Launch;
use super::{profile_lock, read_cookies};
use crate::config::discover;
use crate::config::package::Package;
use crate::{Config, Error, ProfileSettings, Result};

/// Names the key store that last opened the folder. It is only a hint, since every launch is checked.
const KEY_STORE_FILE: &str = "ego-browser-key-store.json";
const STATE_FILE: &str = "Local State";
const DEFAULT_PROFILE: &str = "Default";
const TRIAL_FOLDER: &str = "ego-browser-trial";

/// A folder that no browser has open.
#[derive(Clone)]
pub(crate) struct ProfileFolder {
    pub path: PathBuf,
    pub settings: ProfileSettings,
    pub(super) cookies: CookieFile,
    last_key_store: Option<KeyStore>,
}

impl ProfileFolder {
    pub async fn open(path: PathBuf) -> Result<Self> {
        profile_lock::clear(&path).await?;
        let user_data = path.clone();
        let reading = tokio::task::spawn_blocking(move || CookieFile::open(&user_data));
        let cookies = reading.await.map_err(|error| Error::storage(&path, error))??;
        let last_key_store = fs::read(path.join(KEY_STORE_FILE)).ok().and_then(|it| serde_json::from_slice(&it).ok());
        Ok(Self { path, settings: ProfileSettings::default(), cookies, last_key_store })
    }

    pub fn with_settings(mut self, settings: ProfileSettings) -> Self {
        self.settings = settings;
        self
    }

    /// The key stores to try, in order. There is at least one. `imported_from` is the only browser allowed, if given.
    pub fn key_stores(&self, config: &Config, imported_from: Option<&Path>) -> Result<Vec<KeyStore>> {
        let programs = self.programs(config, imported_from)?;
        Package::of(&programs[0]).map_or(Ok(()), |package| package.share(&config.home))?;
        Ok(match self.cookies.needs_key() {
            true => KeyStore::candidates(&programs, self.last_key_store.as_ref()),
            false => vec![KeyStore::current(&programs[0])],
        })
    }

    fn programs(&self, config: &Config, imported_from: Option<&Path>) -> Result<Vec<PathBuf>> {
        if let Some(program) = imported_from {
            return which::which(program).map(|found| vec![found]).map_err(|_| {
                let program = program.display();
                Error::NoBrowser(format!("This profile needs {program}, which is gone. Install it, or import again."))
            });
        }
        let last = self.last_key_store.as_ref().and_then(|last| which::which(&last.program).ok());
        Ok(match (&config.chromium, last) {
            (Some(_), last) => [config.find_browser()?].into_iter().chain(last).collect(),
            (None, Some(last)) => vec![last],
            (None, None) if self.cookies.needs_key() => {
                let others = discover::installed_with("").filter(|program| Package::of(program).is_none());
                [config.find_browser()?].into_iter().chain(others).collect()
            }
            (None, None) => vec![config.find_browser()?],
        })
    }

    /// The first of these that can read the cookies. Each is tried on a copy of them.
    pub async fn find_key_store<'a>(&self, candidates: &'a [KeyStore]) -> Result<&'a KeyStore> {
        for candidate in candidates {
            if !self.cookies.needs_key() || self.is_readable_with(candidate).await? {
                return Ok(candidate);
            }
        }
        Err(Error::Refused(self.explain_missing_key()))
    }

    async fn is_readable_with(&self, key_store: &KeyStore) -> Result<bool> {
        let trial = self.path.join(TRIAL_FOLDER);
        copy_cookies(&self.path, DEFAULT_PROFILE, &trial)?;
        let launch =
            Launch { log: self.path.join("browser.log"), ..Launch::own(key_store, &trial, true, &self.settings)? };
        let loaded = read_cookies(launch).await;
        let _ = fs::remove_dir_all(&trial);
        Ok(self.cookies.is_readable(&loaded?))
    }

    /// Fails with [`Error::Refused`] if the browser that has just started here lacks the key.
    pub(super) async fn check_key(&self, cdp: &Connection) -> Result<()> {
        if !self.cookies.needs_key() {
            return Ok(());
        }
        match cdp.call(None, &GetAllCookies {}).await {
            Ok(all) if self.cookies.is_readable(&all.cookies) => self.cookies.discard_copy(),
            Ok(_) => Err(Error::Refused(self.explain_missing_key())),
            // The keyring is asking for its password, and another attempt would only ask again.
            Err(ego_cdp::Error::Deadline { .. }) => Err(Error::Launch(self.explain_missing_key())),
            Err(error) => Err(error.into()),
        }
    }

    pub fn remember(&self, key_store: &KeyStore) {
        if self.last_key_store.as_ref() == Some(key_store) {
            return;
        }
        let json = serde_json::to_vec_pretty(key_store).map_err(std::io::Error::other);
        if let Err(error) = json.and_then(|json| fs::write(self.path.join(KEY_STORE_FILE), json)) {
            tracing::warn!(%error, "the profile's key store was not saved");
        }
    }

    pub fn reset_cookies(&self) -> Result<()> {
        self.cookies.set_aside()
    }

    fn explain_missing_key(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        format!(
            "Profile {name:?} was not opened, because the keyring with the key to its cookies is locked, out of reach \
             or changed. Its logins are intact. Ask the person to unlock the keyring, or else to run `ego-browser \
             stop` and then `ego-browser login --as {name}` on their desktop. If the key is gone for good, they add \
             `--reset-cookies` and sign in again."
        )
    }
}

/// The key store with which the person's own folder opens without loss. Their folder is only read: the search runs on
/// a copy of its cookies in `scratch`.
pub(super) async fn key_store_of_user_folder(config: &Config, user_data: &Path, scratch: PathBuf) -> Result<KeyStore> {
    let state = fs::read(user_data.join(STATE_FILE)).unwrap_or_default();
    let state: serde_json::Value = serde_json::from_slice(&state).unwrap_or_default();
    copy_cookies(user_data, state["profile"]["last_used"].as_str().unwrap_or(DEFAULT_PROFILE), &scratch)?;
    let search = async {
        let copy = ProfileFolder::open(scratch.clone()).await?;
        let candidates = copy.key_stores(config, Some(&config.find_browser()?))?;
        copy.find_key_store(&candidates).await.cloned()
    };
    let found = search.await;
    let _ = fs::remove_dir_all(&scratch);
    found.map_err(|error| match error {
        Error::Refused(_) => Error::Refused(format!(
            "{} was not opened, because the keyring with the key to its cookies is locked or out of reach. Its logins \
             are intact. Ask the person to unlock the keyring, or to open that browser themselves.",
            user_data.display()
        )),
        other => other,
    })
}

/// Makes `to` a user-data folder that has only the cookies of one profile in `from`.
fn copy_cookies(from: &Path, profile: &str, to: &Path) -> Result<()> {
    let _ = fs::remove_dir_all(to);
    let in_profile = |file: String| (from.join(profile).join(&file), to.join(DEFAULT_PROFILE).join(&file));
    let parts = COOKIE_FILES.iter().flat_map(|file| ["", "-journal", "-wal"].map(|suffix| format!("{file}{suffix}")));
    // On Windows, the key itself is in the state file.
    let files = parts.map(in_profile).chain([(from.join(STATE_FILE), to.join(STATE_FILE))]);
    for (original, copy) in files.filter(|(original, _)| original.exists()) {
        let copied = copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(original, &copy));
        copied.map_err(|error| Error::storage(copy, error))?;
    }
    Ok(())
}
