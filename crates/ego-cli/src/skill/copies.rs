//! The copies that `skill install` wrote, which follow the program when it is upgraded.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use ego_driver::internal::default_home;
use ego_files::{create_private_dir, replace_file, write_atomically};
use ego_script::Failure;

use super::{GUIDE, documents};
use crate::other_programs::is_shadowed;

const LIST: &str = "skills.json";

/// The checksum of each file of one version of the skill. A file that no longer has its own was edited.
type Checksums = BTreeMap<PathBuf, u32>;

/// The user's list of the copies, each with the version that was last written there.
pub struct Copies {
    folders: BTreeMap<PathBuf, Checksums>,
}

impl Copies {
    pub fn load() -> Self {
        let saved = || serde_json::from_slice(&fs::read(default_home()?.join(LIST)).ok()?).ok();
        Self { folders: saved().unwrap_or_default() }
    }

    /// Writes a copy over whatever is there, and lists it.
    pub fn add(&mut self, folder: &Path) -> Result<(), Failure> {
        documents().iter().try_for_each(|file| write(&folder.join(file.path()), file.contents()))?;
        self.folders.insert(folder.to_owned(), checksums());
        Ok(())
    }

    /// Brings every copy to this program's version, and says what an agent that has read one needs to know.
    pub fn refresh(&mut self) -> Vec<String> {
        if self.folders.is_empty() {
            return Vec::new();
        }
        let current = checksums();
        let stale: Vec<_> = self.folders.clone().into_iter().filter(|(_, written)| *written != current).collect();
        // The skill teaches the program that shells run.
        if stale.is_empty() || is_shadowed() {
            return Vec::new();
        }
        let mut notes = Vec::new();
        for (folder, written) in &stale {
            if !folder.join(GUIDE).exists() {
                self.folders.remove(folder);
                continue;
            }
            let news = match update(folder, written) {
                Ok(edited) => {
                    self.folders.insert(folder.clone(), current.clone());
                    news_of_update(&edited)
                }
                Err(failure) => {
                    format!("is for another version. `ego-browser skill` prints this one's. {}", failure.message)
                }
            };
            notes.push(format!("The skill in {} {news}", folder.display()));
        }
        // If the list cannot be saved, the next command tries again.
        let _ = self.save();
        notes
    }

    pub fn save(&self) -> io::Result<()> {
        let home = default_home().ok_or(io::ErrorKind::NotFound)?;
        create_private_dir(&home)?;
        write_atomically(&home.join(LIST), &serde_json::to_vec(&self.folders)?)
    }
}

fn checksums() -> Checksums {
    documents().iter().map(|file| (file.path().to_owned(), crc32fast::hash(file.contents()))).collect()
}

/// Replaces or removes the files that are as we wrote them. It gives those that were edited, and leaves them alone.
fn update(folder: &Path, written: &Checksums) -> Result<Vec<String>, Failure> {
    let is_unedited = |name: &Path, bytes: &[u8]| written.get(name) == Some(&crc32fast::hash(bytes));
    let (documents, mut edited) = (documents(), Vec::new());
    for file in &documents {
        let path = folder.join(file.path());
        match fs::read(&path) {
            Ok(theirs) if theirs == file.contents() => {}
            Ok(theirs) if !is_unedited(file.path(), &theirs) => edited.push(file.path().display().to_string()),
            _ => write(&path, file.contents())?,
        }
    }
    for name in written.keys().filter(|name| documents.iter().all(|file| file.path() != *name)) {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|theirs| is_unedited(name, &theirs)) {
            fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
        }
    }
    Ok(edited)
}

fn news_of_update(edited: &[String]) -> String {
    match edited {
        [] => "was updated to match this program. If you have read it, read it again.".into(),
        _ => format!(
            "was updated to match this program, except for what was edited: {}. `ego-browser skill PATH` prints \
             this version of a file, and `ego-browser skill install --force` writes it.",
            edited.join(", ")
        ),
    }
}

fn write(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| replace_file(path, contents))
        .map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::permanent("file_error", format!("Cannot write {}: {error}", path.display()))
}
