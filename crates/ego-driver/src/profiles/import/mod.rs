//! Copies the logins of an installed browser's profile into a home. The source is only read.
//!
//! [`sources`] lists what there is. [`Import::stage`] makes the copy and proves that a browser can read it, and
//! [`ProfileChange::Install`](crate::ProfileChange::Install) makes it a profile.

mod bound_sessions;
mod cookies;
mod copy;
mod sources;
mod storage;

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

pub use self::sources::{Source, installed_sources, sources};
use crate::config::package::Package;
use crate::profiles::FOLDER;
use crate::{Config, Error, Result, Sites};

/// A copy that waits beside the profiles. Dropping it before it is installed removes it.
pub struct Import {
    pub staged: Staged,
    pub report: ImportSummary,
    _folder: TempDir,
}

/// Names an [`Import`] to the driver that holds the home, which may be in another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Staged {
    pub(crate) folder: String,
    pub(crate) email: Option<String>,
    pub(crate) program: Option<PathBuf>,
}

/// What came over.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportSummary {
    /// Cookies that the browser could read in the copy.
    pub cookies: usize,
    /// Their hosts, those with the most cookies first.
    pub hosts: Vec<String>,
    /// Cookies that it could not read, because the system ties their key to the source.
    pub unreadable_cookies: usize,
    pub local_storage_origins: usize,
    pub indexed_db_origins: usize,
    /// Hosts that tie their session to the source's device key. Their cookies came over, but will soon lapse.
    pub device_bound_hosts: Vec<String>,
}

impl Import {
    /// Copies `source`, whole or for some sites. Its browser may be running.
    pub async fn stage(config: &Config, source: &Source, sites: Option<&Sites>) -> Result<Self> {
        let program = source.program.clone().map_or_else(|| config.find_browser(), Ok)?;
        Package::of(&program).map_or(Ok(()), |package| package.share(&config.home))?;
        let profiles = config.home.join(FOLDER);
        ego_files::create_private_dir(&profiles).map_err(|error| Error::storage(&profiles, error))?;
        let folder =
            TempDir::with_prefix_in(".import-", &profiles).map_err(|error| Error::storage(&profiles, error))?;
        let (from, sites_to_keep) = (source.clone(), sites.cloned());
        let copying = tokio::task::spawn_blocking(move || {
            copy_logins(&from, folder.path(), sites_to_keep.as_ref()).map(|report| (folder, report))
        });
        let (folder, mut report) = copying.await.map_err(|error| Error::storage(&profiles, error))??;
        cookies::count_readable(&program, folder.path(), &mut report).await?;
        if report.cookies == 0 && report.unreadable_cookies > 0 {
            return Err(forbidden(format!(
                "none of the {} cookies can be read outside their own browser, or without its keyring",
                report.unreadable_cookies
            )));
        }
        if report.cookies + report.local_storage_origins + report.indexed_db_origins == 0 {
            let scope = sites.map(|sites| format!(" for {sites}")).unwrap_or_default();
            return Err(Error::InvalidArgument(format!(
                "{:?} has no logins{scope} on disk, so nothing was imported. A browser takes up to 30 s to save a new \
                 one. Try again, or run `ego-browser login`.",
                source.name
            )));
        }
        let name = folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let staged = Staged { folder: name, email: source.email.clone(), program: source.program.clone() };
        Ok(Self { staged, report, _folder: folder })
    }
}

/// The report counts every cookie as unreadable, until a browser has read it.
fn copy_logins(source: &Source, user_data: &Path, sites: Option<&Sites>) -> Result<ImportSummary> {
    let (from, to) = (source.user_data_dir.join(&source.id), user_data.join("Default"));
    ego_files::create_private_dir(&to).map_err(|error| Error::storage(&to, error))?;
    let (state, key) = (user_data.join(sources::STATE_FILE), sources::key_settings(&source.user_data_dir)?);
    fs::write(&state, json!({ "os_crypt": key }).to_string()).map_err(|error| Error::storage(state, error))?;
    Ok(ImportSummary {
        unreadable_cookies: cookies::copy(&from, &to, sites)?,
        local_storage_origins: storage::copy_local_storage(&from, &to, sites)?,
        indexed_db_origins: storage::copy_indexed_db(&from, &to, sites)?,
        device_bound_hosts: bound_sessions::hosts(&from, &to, sites)?,
        ..ImportSummary::default()
    })
}

fn forbidden(why: String) -> Error {
    Error::Refused(format!(
        "This system does not let the logins be copied: {why}. Nothing was imported. Sign in once with \
         `ego-browser login` instead."
    ))
}
