use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use include_dir::{Dir, DirEntry, include_dir};

use crate::{Catalog, Error, Result, ValidationReport, validate};

/// The learnings that ship with ego-browser.
pub static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$LEARNINGS_FOLDER");

pub const WORKSPACE_VARIABLE: &str = "EGO_BROWSER_AGENT_WORKSPACE";
const LEARNINGS: &str = "learnings";
const AGENT_HELPERS: &str = "agent_helpers.js";

/// Where `learnings/` and `agent_helpers.js` are looked for: a writable folder, over an optional bundled one.
///
/// Making one touches no file.
#[derive(Debug, Clone)]
pub struct Workspace {
    own: PathBuf,
    bundle: Option<Bundle>,
}

/// Embedded files. They are unpacked once a version, so that both script hosts can import them by path.
#[derive(Debug, Clone)]
struct Bundle {
    files: &'static Dir<'static>,
    cache: PathBuf,
}

impl Workspace {
    /// This folder alone.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        Self { own: std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()), bundle: None }
    }

    /// The user's `own` folder over the `bundled` learnings, which are unpacked under `cache` on first use.
    pub fn layered(own: impl AsRef<Path>, bundled: &'static Dir<'static>, cache: impl Into<PathBuf>) -> Self {
        Self { bundle: Some(Bundle { files: bundled, cache: cache.into() }), ..Self::at(own) }
    }

    /// The folder that `EGO_BROWSER_AGENT_WORKSPACE` names, alone, if it is set.
    pub fn from_environment() -> Option<Self> {
        env::var_os(WORKSPACE_VARIABLE).filter(|folder| !folder.is_empty()).map(Self::at)
    }

    /// The learnings folder that saves go to.
    pub fn learnings(&self) -> PathBuf {
        self.own.join(LEARNINGS)
    }

    /// Reads every site's manifest. Whatever cannot be read is listed in [`Catalog::broken`].
    pub fn discover(&self) -> Catalog {
        let mut catalog = Catalog::default();
        catalog.add_layer(&self.learnings());
        match self.bundled() {
            Ok(Some(learnings)) => catalog.add_layer(&learnings),
            Ok(None) => {}
            Err(error) => catalog.add_broken("bundled learnings".to_owned(), error),
        }
        catalog
    }

    /// The user's `agent_helpers.js`, if there is one.
    pub fn agent_helpers(&self) -> Option<PathBuf> {
        Some(self.own.join(AGENT_HELPERS)).filter(|file| file.is_file())
    }

    /// Validates every layer. Over a bundle, the user need not have saved anything yet.
    pub fn validate(&self) -> Result<ValidationReport> {
        let own = Some(self.learnings()).filter(|learnings| self.bundle.is_none() || learnings.exists());
        let mut report = ValidationReport::default();
        for learnings in own.into_iter().chain(self.bundled()?) {
            let layer = validate(&learnings)?;
            report.sites += layer.sites;
            report.faults.extend(layer.faults);
        }
        Ok(report)
    }

    fn bundled(&self) -> Result<Option<PathBuf>> {
        let unpack = |bundle: &Bundle| Ok(bundle.unpack().map_err(Error::io(&bundle.cache))?.join(LEARNINGS));
        self.bundle.as_ref().map(unpack).transpose()
    }
}

impl Bundle {
    /// The folder is named after its contents and appears in one rename, so it is never stale or partial.
    fn unpack(&self) -> io::Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        hash_files(self.files, &mut hasher);
        let folder = self.cache.join(format!("{:016x}", hasher.finish()));
        if folder.is_dir() {
            return Ok(folder);
        }
        ego_files::create_private_dir(&self.cache)?;
        let staged = tempfile::tempdir_in(&self.cache)?;
        fs::create_dir(staged.path().join(LEARNINGS))?;
        self.files.extract(staged.path().join(LEARNINGS))?;
        match fs::rename(staged.path(), &folder) {
            // Losing the race to another process leaves the same files in place.
            Err(error) if !folder.is_dir() => Err(error),
            _ => Ok(folder),
        }
    }
}

fn hash_files(folder: &Dir<'_>, hasher: &mut impl Hasher) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(folder) => hash_files(folder, hasher),
            DirEntry::File(file) => (file.path(), file.contents()).hash(hasher),
        }
    }
}
