//! The allow-list of folders for an agent that has no shell, and for the browser under it.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::text::clip;
use crate::{Error, Result};

/// The folders whose files an agent may use. Paths are judged by where they lead, links followed.
///
/// Of the home, only downloads, screenshots and folders named in it are inside, even when it lies in one of the folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AllowedFolders {
    roots: Vec<PathBuf>,
    home: PathBuf,
}

impl AllowedFolders {
    /// Allows `roots` to an agent of `home`. All are absolute paths.
    pub fn new(roots: &[PathBuf], home: &Path) -> Self {
        let roots = roots.iter().filter_map(|root| real_path(root)).collect();
        Self { roots, home: real_path(home).unwrap_or_else(|| home.to_owned()) }
    }

    /// The same folders, and some more.
    pub fn widened(&self, more: &[PathBuf]) -> Self {
        Self::new(&[&self.roots, more].concat(), &self.home)
    }

    /// Refuses an absolute path that leads outside. The file need not exist.
    pub fn check_path(&self, path: &Path) -> Result<()> {
        if self.contains(path) { Ok(()) } else { Err(self.refusal(&path.display().to_string())) }
    }

    fn contains(&self, path: &Path) -> bool {
        let Some(path) = real_path(path) else { return false };
        // The profiles of a snap or a Flatpak lie outside the home.
        if self.home.join("profiles").canonicalize().is_ok_and(|profiles| path.starts_with(profiles)) {
            return false;
        }
        let mut around = self.roots.iter().filter(|root| path.starts_with(root));
        let Ok(in_home) = path.strip_prefix(&self.home) else { return around.next().is_some() };
        let is_result = in_home.starts_with("screenshots")
            || in_home.starts_with("downloads") && !in_home.starts_with("downloads/.incoming");
        is_result || around.any(|root| root.starts_with(&self.home))
    }

    /// A folder is uploaded with all that is in it.
    pub(crate) fn check_upload(&self, path: &Path) -> Result<()> {
        self.check_path(path)?;
        walkdir::WalkDir::new(path).follow_links(true).into_iter().try_for_each(|entry| {
            let unreadable = |error| Error::InvalidArgument(format!("Cannot upload {}: {error}", path.display()));
            self.check_path(entry.map_err(unreadable)?.path())
        })
    }

    /// The browser's own pages are outside, since some of them read files.
    pub(crate) fn allows(&self, url: &str) -> bool {
        let Ok(parsed) = Url::parse(url) else { return false };
        match parsed.scheme() {
            "http" | "https" | "data" | "blob" => true,
            "about" => matches!(parsed.path(), "blank" | "srcdoc"),
            "file" => parsed.to_file_path().is_ok_and(|path| self.contains(&path)),
            "view-source" => self.allows(&parsed[url::Position::BeforePath..]),
            _ => false,
        }
    }

    pub(crate) fn check_url(&self, url: &str) -> Result<()> {
        if self.allows(url) { Ok(()) } else { Err(self.refusal(&clip(url, 200))) }
    }

    pub(crate) fn refusal(&self, what: &str) -> Error {
        let roots: Vec<_> = self.roots.iter().map(|root| root.display().to_string()).collect();
        let roots = if roots.is_empty() { "none".to_owned() } else { roots.join(", ") };
        Error::Refused(format!("{what} is outside the allowed folders ({roots}), or private to the browser."))
    }
}

/// Where an absolute path leads. `None` for a broken link, or a `..` after a folder that does not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.is_absolute() && part.symlink_metadata().is_ok())?;
    let mut rest = path.strip_prefix(existing).ok()?.components();
    rest.try_fold(existing.canonicalize().ok()?, |real, part| {
        matches!(part, Component::Normal(_)).then(|| real.join(part))
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn a_path_counts_by_where_it_leads() {
        let folder = tempfile::tempdir().unwrap();
        let (root, outside) = (folder.path().join("root"), folder.path().join("root-not"));
        [root.join("home"), outside.clone()].iter().for_each(|path| fs::create_dir_all(path).unwrap());
        symlink(&outside, root.join("out")).unwrap();
        symlink(outside.join("unborn"), root.join("broken")).unwrap();
        let allowed = AllowedFolders::new(std::slice::from_ref(&root), &root.join("home"));
        for inside in ["", "new/file", "out/../root/file", "home/downloads/1/a.csv", "home/screenshots/a.png"] {
            assert!(allowed.contains(&root.join(inside)), "{inside}");
        }
        for path in
            ["..", "../root-not", "out/a", "broken", "new/../../a", "home/spaces.json", "home/downloads/.incoming"]
        {
            assert!(!allowed.contains(&root.join(path)), "{path}");
        }
        assert!(!allowed.contains(Path::new("relative")));
    }
}
