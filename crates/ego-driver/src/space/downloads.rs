//! The downloads of one space, from their start until a script collects them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ego_cdp::protocol::DownloadWillBegin;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::watch;

use crate::home::Home;
use crate::{Error, Result};

/// A file that a page saved.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    pub path: PathBuf,
    pub suggested_filename: String,
}

struct Entry {
    guid: String,
    name: String,
    outcome: Option<Result<PathBuf>>,
    announced: bool,
}

pub(crate) struct Downloads {
    home: Arc<Home>,
    folder: PathBuf,
    uncollected: watch::Sender<VecDeque<Entry>>,
}

impl Downloads {
    pub fn new(home: Arc<Home>, space: u64) -> Self {
        Self { home, folder: Path::new("downloads").join(space.to_string()), uncollected: watch::Sender::default() }
    }

    /// Gives the file's name, made safe to use as one path component.
    pub fn begin(&self, download: DownloadWillBegin) -> String {
        let name = download.suggested_filename.replace(|c: char| c == '/' || c == '\\' || c.is_control(), "_");
        let name = if name.trim_matches('.').is_empty() { "download".to_owned() } else { name };
        let entry = Entry { guid: download.guid, name: name.clone(), outcome: None, announced: false };
        self.uncollected.send_modify(|entries| entries.push_back(entry));
        name
    }

    /// `file` is `None` for a download that failed.
    pub fn finish(&self, guid: &str, file: Option<PathBuf>) {
        self.uncollected.send_modify(|entries| {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.guid == guid) {
                let file = file.ok_or_else(|| Error::Download(entry.name.clone()));
                entry.outcome = Some(file.and_then(|file| self.keep(&file, &entry.name)));
            }
        });
    }

    /// The download is whole, on a disk that we cannot read.
    pub fn fail_copy(&self, guid: &str, why: &str) {
        self.uncollected.send_modify(|entries| {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.guid == guid) {
                entry.outcome = Some(Err(Error::Refused(format!(
                    "{:?} was saved by the remote browser and could not be copied here ({why}). \
                     Try browserFetch(url, {{saveAs}}).",
                    entry.name
                ))));
            }
        });
    }

    fn keep(&self, file: &Path, name: &str) -> Result<PathBuf> {
        let folder = self.home.dir(&self.folder)?;
        let (stem, extension) = name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()));
        let numbered = (2..).map(|copy| folder.join(format!("{stem}-{copy}{extension}")));
        let path =
            [folder.join(name)].into_iter().chain(numbered).find(|path| !path.exists()).expect("names never end");
        std::fs::rename(file, &path).map_err(|error| Error::storage(file, error))?;
        Ok(path)
    }

    /// The oldest download that has ended, once there is one.
    pub async fn collect(&self) -> Result<Download> {
        let mut changes = self.uncollected.subscribe();
        loop {
            let mut ended = None;
            self.uncollected.send_if_modified(|entries| {
                ended = entries.pop_front_if(|entry| entry.outcome.is_some());
                ended.is_some()
            });
            if let Some(Entry { name, outcome: Some(outcome), .. }) = ended {
                return outcome.map(|path| Download { path, suggested_filename: name });
            }
            let _ = changes.changed().await;
        }
    }

    /// The names of downloads that no script has collected.
    pub fn waiting(&self) -> Vec<String> {
        self.uncollected.borrow().iter().map(|entry| entry.name.clone()).collect()
    }

    /// Like [`Self::waiting`], but each only once.
    pub fn announce(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.uncollected.send_modify(|entries| {
            for entry in entries.iter_mut().filter(|entry| !entry.announced) {
                entry.announced = true;
                names.push(entry.name.clone());
            }
        });
        names
    }
}
