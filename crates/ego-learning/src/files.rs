use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) const MANIFEST: &str = "manifest.json";

/// Reads UTF-8 text, without the byte order mark that Windows editors add.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned())
}

/// Reads the manifest of the site in `folder`, typed or as plain JSON.
pub(crate) fn read_manifest<T: DeserializeOwned>(folder: &Path) -> Result<T> {
    let path = inside(folder, MANIFEST)?;
    serde_json::from_str(&read_text(&path)?).map_err(|source| Error::Manifest { path, source })
}

/// The path of an existing file under `folder`, refused if `..`, a root or a link leads out of it.
pub(crate) fn inside(folder: &Path, relative: impl AsRef<Path>) -> Result<PathBuf> {
    let path = folder.join(&relative);
    let real = |path: &Path| path.canonicalize().map_err(Error::io(path));
    if climbs_out(relative.as_ref()) || !real(&path)?.starts_with(real(folder)?) {
        return Err(Error::LeavesFolder { path });
    }
    Ok(path.components().collect())
}

fn climbs_out(relative: &Path) -> bool {
    let depth = relative.components().try_fold(0_usize, |depth, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_none()
}

/// The site folders of a learnings folder, by name. Hidden folders and `node_modules` are not sites.
pub(crate) fn site_folders(learnings: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut folders: Vec<_> = fs::read_dir(learnings)
        .map_err(Error::io(learnings))?
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
        .filter(|(name, path)| !is_ignored(name) && path.is_dir())
        .collect();
    folders.sort();
    Ok(folders)
}

pub(crate) fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// Writes `folder/relative` so that a reader sees the old text or the new, never a part.
pub(crate) fn write_inside(folder: &Path, relative: &str, text: &str) -> Result<PathBuf> {
    let subfolder = Path::new(relative).parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder.join(subfolder)).map_err(Error::io(folder))?;
    inside(folder, subfolder)?;
    let path = folder.join(relative);
    ego_files::write_atomically(&path, text.as_bytes()).map_err(Error::io(&path))?;
    Ok(path)
}
