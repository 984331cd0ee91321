//! The tabs that a session has named. Each is a file in the session's profile, and is deleted with it.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use ego_driver::internal::{PlainId, redact};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    call,
    report::{ListedTab, SnapshotEntry},
};
use crate::{Failure, Session, caller::file_failure, results::OpenTab};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTab {
    #[serde(flatten)]
    pub listed: ListedTab,
    pub target_id: String,
    /// The last snapshot, and the page that it was of.
    pub refs: Vec<SnapshotEntry>,
    pub refs_url: String,
}

pub(super) struct SavedTabs {
    folder: PathBuf,
}

impl SavedTabs {
    pub fn of(session: &Session, id: &PlainId) -> Self {
        Self { folder: id.session_folder(session.caller.home()).join("browse-tabs") }
    }

    fn path(&self, id: &PlainId) -> PathBuf {
        self.folder.join(format!("tab-{}.json", id.file_name()))
    }

    pub fn load(&self, id: &PlainId) -> Result<Option<SavedTab>, Failure> {
        read(&self.path(id))
    }

    pub fn require(&self, id: &PlainId) -> Result<SavedTab, Failure> {
        let message = || format!("This session has no tab {:?}. Give a url to open it.", id.as_str());
        self.load(id)?.ok_or_else(|| Failure::permanent("tab_not_found", message()))
    }

    pub fn save(&self, id: &PlainId, tab: &SavedTab) -> Result<(), Failure> {
        let path = self.path(id);
        let write = || -> io::Result<()> {
            ego_files::create_private_dir(&self.folder)?;
            ego_files::write_atomically(&path, &serde_json::to_vec(&redact(tab))?)
        };
        write().map_err(|error| file_failure("write", &path, &error))
    }

    pub fn remove(&self, id: &PlainId) -> Result<(), Failure> {
        let path = self.path(id);
        fs::remove_file(&path).map_err(|error| file_failure("remove", &path, &error))
    }

    fn all(&self) -> Result<Vec<SavedTab>, Failure> {
        let mut paths: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        paths.iter().filter_map(|path| read(path).transpose()).collect()
    }

    pub fn list(&self) -> Result<Vec<ListedTab>, Failure> {
        Ok(self.all()?.into_iter().map(|tab| tab.listed).collect())
    }

    /// The id of the open tab that is `saved`. A restart of the browser opens it again under a new id.
    pub async fn find_open(&self, session: &Session, saved: &SavedTab) -> Result<Option<String>, Failure> {
        let open: Vec<OpenTab> = call(session, "listTabs", json!({})).await?;
        let all_saved = self.all()?;
        let has_same_id = |tab: &&OpenTab| tab.target_id == saved.target_id;
        let is_unclaimed = |tab: &OpenTab| all_saved.iter().all(|other| other.target_id != tab.target_id);
        let is_reopened = |tab: &&OpenTab| redact(&tab.url) == saved.listed.url && is_unclaimed(tab);
        let found = open.iter().find(has_same_id).or_else(|| open.iter().find(is_reopened));
        Ok(found.map(|tab| tab.target_id.clone()))
    }
}

fn read(path: &Path) -> Result<Option<SavedTab>, Failure> {
    match fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| file_failure("read", path, &error)),
    }
}
