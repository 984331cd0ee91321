//! The side of a run that belongs to whoever started it: their folders and their files.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ego_driver::AllowedFolders;
use ego_driver::internal::{LEAVE_SANDBOX, is_sandboxed};
use ego_files::{create_private_dir, replace_file};
use ego_learning::{BUNDLED, WORKSPACE_VARIABLE, Workspace};

use crate::{
    Failure,
    limits::{MAX_MESSAGE_BYTES, read_at_most},
};

const OWN_WORKSPACE: &str = "workspace";
const UNPACKED: &str = "bundled";

/// The caller's surroundings. Every file that a helper reads or writes passes through here.
#[derive(Debug, Clone)]
pub struct Caller {
    directory: PathBuf,
    home: PathBuf,
    workspace: Option<PathBuf>,
    allowed_folders: Option<AllowedFolders>,
}

impl Caller {
    /// A caller working in the absolute path `directory`, whose ego-browser state is under `home`.
    pub fn new(directory: impl Into<PathBuf>, home: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into(), home: home.into(), workspace: None, allowed_folders: None }
    }

    /// This process: its working directory and its `EGO_BROWSER_AGENT_WORKSPACE`.
    pub fn from_env(home: impl Into<PathBuf>) -> Result<Self, Failure> {
        let directory = std::env::current_dir().map_err(|error| file_failure("work in", Path::new("."), &error))?;
        let workspace = std::env::var_os(WORKSPACE_VARIABLE).filter(|path| !path.is_empty());
        Ok(Self { workspace: workspace.map(|path| directory.join(path)), ..Self::new(directory, home) })
    }

    /// The same caller, kept to the files under `roots` in its own process and in the browser, and without
    /// `serverFetch`. It works in the first root if its directory is in none.
    pub fn confined(self, roots: &[PathBuf]) -> Self {
        let allowed_folders = AllowedFolders::new(roots, &self.home);
        let moved =
            roots.iter().find(|root| root.is_dir()).filter(|_| allowed_folders.check_path(&self.directory).is_err());
        Self { directory: moved.cloned().unwrap_or(self.directory), allowed_folders: Some(allowed_folders), ..self }
    }

    /// The same caller, who may also import the workspace's tools and helpers when confined.
    pub(crate) fn as_importer(&self) -> Self {
        let own = self.workspace.clone().unwrap_or_else(|| self.home.join(OWN_WORKSPACE));
        let allowed_folders = self
            .allowed_folders
            .as_ref()
            .map(|allowed_folders| allowed_folders.widened(&[own, self.home.join(UNPACKED)]));
        Self { allowed_folders, ..self.clone() }
    }

    /// Whether the person has stopped all agents. Asking starts no daemon.
    pub(crate) fn is_all_stopped(&self) -> bool {
        ego_driver::internal::is_all_stopped(&self.home)
    }

    pub(crate) fn allowed_folders(&self) -> Option<&AllowedFolders> {
        self.allowed_folders.as_ref()
    }

    /// The directory that relative paths start from.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The folder of all ego-browser state.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A folder in the home. It is private even if the home, made by someone else, is not.
    pub fn home_folder(&self, name: &str) -> Result<PathBuf, Failure> {
        let folder = self.home.join(name);
        create_private_dir(&folder).map_err(|error| file_failure("create", &folder, &error))?;
        Ok(folder)
    }

    /// Where a screenshot that was given no path goes. A sandbox may let the caller write only in its own directory.
    pub(crate) fn screenshot_folder(&self) -> Result<PathBuf, Failure> {
        let in_home = self.home_folder("screenshots");
        if !is_sandboxed() || in_home.as_deref().is_ok_and(ego_files::is_writable) {
            return in_home;
        }
        let folder = self.absolute(Path::new(".ego-browser-screenshots"))?;
        create_private_dir(&folder).map_err(|error| file_failure("create", &folder, &error))?;
        // Pictures of the person's pages do not belong in the project's repository.
        self.write(folder.join(".gitignore"), "*\n").map(|_| folder)
    }

    /// The workspace that the caller named, else the one in the home over the bundled learnings.
    pub fn learnings(&self) -> Workspace {
        let layered = || Workspace::layered(self.home.join(OWN_WORKSPACE), &BUNDLED, self.home.join(UNPACKED));
        self.workspace.as_ref().map_or_else(layered, Workspace::at)
    }

    /// The absolute form of `path`, once it is shown to exist and to be open to the caller.
    pub fn readable(&self, path: impl AsRef<Path>) -> Result<PathBuf, Failure> {
        let path = self.absolute(path.as_ref())?;
        let opened = if path.is_dir() { fs::read_dir(&path).map(drop) } else { fs::File::open(&path).map(drop) };
        opened.map_err(|error| file_failure("read", &path, &error))?;
        Ok(path)
    }

    /// The absolute form of `path`, once it is shown that the caller can write it. That makes only its folders.
    pub(crate) fn writable(&self, path: &Path) -> Result<PathBuf, Failure> {
        let path = self.absolute(path)?;
        let probe = || {
            if path.symlink_metadata().is_ok() {
                return fs::File::options().append(true).open(&path).map(drop);
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::create_new(&path).map(drop).and_then(|()| fs::remove_file(&path))
        };
        probe().map_err(|error| file_failure("write", &path, &error))?;
        Ok(path)
    }

    /// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read_text(&self, path: impl AsRef<Path>) -> Result<String, Failure> {
        let path = self.readable(path)?;
        crate::text::decode(&self.read(&path)?).ok_or_else(|| {
            Failure::permanent("file_error", format!("{} is not UTF-8 text. Save it as UTF-8.", path.display()))
        })
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        let path = self.readable(path)?;
        fs::File::open(&path)
            .and_then(|file| read_at_most(file, MAX_MESSAGE_BYTES))
            .map_err(|error| file_failure("read", &path, &error))?
            .ok_or_else(|| Failure::too_large(&path.display().to_string(), MAX_MESSAGE_BYTES))
    }

    /// Writes a file, making its folders, and gives its absolute path. If that fails, the old file is kept.
    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<PathBuf, Failure> {
        let path = self.absolute(path.as_ref())?;
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| replace_file(&path, bytes.as_ref()))
            .map_err(|error| file_failure("write", &path, &error))?;
        Ok(path)
    }

    /// Copies a file of any size, making its folders, and gives its absolute path. If that fails, the old file is kept.
    pub(crate) fn copy(&self, from: &Path, to: &Path) -> Result<PathBuf, Failure> {
        let from = self.readable(from)?;
        if from.metadata().is_ok_and(|file| file.len() <= MAX_MESSAGE_BYTES as u64) {
            return self.write(to, self.read(&from)?);
        }
        let to = self.absolute(to)?;
        let name = to.file_name().unwrap_or_default().to_string_lossy();
        let staged = self.write(to.with_file_name(format!(".{name}.{}", std::process::id())), "")?;
        let copied = fs::copy(&from, &staged).and_then(|_| fs::rename(&staged, &to));
        copied.inspect_err(|_| drop(fs::remove_file(&staged))).map_err(|error| file_failure("write", &to, &error))?;
        Ok(to)
    }

    pub(crate) fn absolute(&self, path: &Path) -> Result<PathBuf, Failure> {
        let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let path: PathBuf = self.directory.join(in_home.as_deref().unwrap_or(path)).components().collect();
        self.allowed_folders.as_ref().map_or(Ok(()), |allowed_folders| allowed_folders.check_path(&path))?;
        Ok(path)
    }
}

pub(crate) fn file_failure(verb: &str, path: &Path, error: &io::Error) -> Failure {
    let code = if error.kind() == io::ErrorKind::NotFound { "file_not_found" } else { "file_error" };
    let is_denied = matches!(error.kind(), io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied);
    let advice = (is_denied && is_sandboxed()).then(|| format!(". If it must be that path: {LEAVE_SANDBOX}"));
    Failure::permanent(code, format!("Cannot {verb} {}: {error}{}", path.display(), advice.unwrap_or_default()))
}
