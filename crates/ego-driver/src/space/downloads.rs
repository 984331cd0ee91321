//! The downloads of one space, from their start until a script collects them.
//!
//! The actions that a run makes before it waits form a batch, and a download belongs to the batch in which it began.
//! A wait takes from the newest batch, in the order of beginning.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ego_cdp::protocol::{DownloadWillBegin, TargetId};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::home::Home;
use crate::tab::Tab;
use crate::tab::usage::RunId;
use crate::{Error, Result};

/// A download that has not ended by then lets a later one of its batch go first.
const ORDER_TIMEOUT: Duration = Duration::from_secs(1);
/// `Promise.all([waitForDownload(), click(…)])` begins the wait just before the action.
const ACTION_START_TIMEOUT: Duration = Duration::from_millis(250);
const BATCHES_KEPT: usize = 32;
const CLAIMED_KEPT: usize = 1000;
/// The browser's extension for a file that it is still writing.
pub(super) const PARTIAL: &str = "crdownload";

/// Removes what the browsers of an earlier process left half written.
pub(crate) fn remove_partial_files(home: &Home) {
    let files = std::fs::read_dir(home.root.join("downloads/.incoming")).into_iter().flatten().flatten();
    for path in files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == PARTIAL)) {
        let _ = std::fs::remove_file(path);
    }
}

/// A file that a page saved.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    pub path: PathBuf,
    pub suggested_filename: String,
}

/// A download that has begun, and may not have ended.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DownloadStart {
    pub id: String,
    pub url: String,
    pub suggested_filename: String,
}

/// Who began a download.
pub(super) enum Origin {
    Person,
    /// With the run that uses the tab, if one does.
    Agent(Option<RunId>),
}

struct Entry {
    guid: String,
    name: String,
    url: String,
    began: Instant,
    tab: TargetId,
    /// A link with `target=_blank` downloads in a tab of its own.
    opener: Option<TargetId>,
    /// `None` for the person's download, which leaves the queue when it ends.
    batch: Option<u64>,
    outcome: Option<Result<PathBuf>>,
    announced: bool,
}

struct Batch {
    number: u64,
    run: RunId,
    /// It has input or a navigation, after which a wait expects a download of this batch.
    has_input: bool,
    has_download: bool,
    /// A wait has ended since, so the run's next action begins a new batch.
    is_closed: bool,
}

#[derive(Default)]
struct Queue {
    entries: Vec<Entry>,
    /// Those that a wait took as they began. They are asked for by id from then on.
    claimed: Vec<Entry>,
    batches: Vec<Batch>,
    /// The person has had the space since the agent's last action.
    person_acted_last: bool,
    /// What the person downloaded. It goes into no file of ours, and to no agent.
    of_person: Vec<PathBuf>,
}

impl Queue {
    fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.claimed)
    }

    /// The newest batch, other than those of the `others`, in which a download is still expected.
    fn expectant_batch(&self, others: &[RunId]) -> Option<u64> {
        let batch = self.batches.iter().rfind(|batch| batch.has_input && !others.contains(&batch.run))?;
        (!batch.has_download && !batch.is_closed).then_some(batch.number)
    }

    fn run_of(&self, number: u64) -> Option<RunId> {
        self.batches.iter().find(|batch| batch.number == number).map(|batch| batch.run)
    }

    /// The positions of the downloads of the newest batch that has any, leaving out the batches of the `others`.
    fn newest(&self, others: &[RunId]) -> Vec<usize> {
        let is_ours = |number: &u64| self.run_of(*number).is_none_or(|run| !others.contains(&run));
        let newest = self.entries.iter().filter_map(|entry| entry.batch).filter(is_ours).max();
        (0..self.entries.len()).filter(|at| newest.is_some() && self.entries[*at].batch == newest).collect()
    }

    /// The position of the download that a wait may take after it has waited this long.
    fn next(&self, run: RunId, others: &[RunId], waited: Duration, is_last_try: bool) -> Option<usize> {
        let newest = self.newest(others);
        let batch = self.entries[*newest.first()?].batch?;
        let newer_may_come = self.expectant_batch(others).is_some_and(|expectant| expectant > batch)
            || (self.run_of(batch) != Some(run) && waited < ACTION_START_TIMEOUT);
        if newer_may_come && !is_last_try {
            return None;
        }
        let in_turn = if waited < ORDER_TIMEOUT && !is_last_try { &newest[..1] } else { &newest };
        in_turn.iter().copied().find(|at| self.entries[*at].outcome.is_some())
    }
}

/// What came of a wait.
pub(crate) struct Collected {
    pub download: Download,
    /// The last actions began no download, so this is an earlier one.
    pub is_earlier: bool,
}

pub(crate) struct Downloads {
    home: Arc<Home>,
    folder: PathBuf,
    queue: watch::Sender<Queue>,
}

impl Downloads {
    pub fn new(home: Arc<Home>, space: u64) -> Self {
        Self { home, folder: Path::new("downloads").join(space.to_string()), queue: watch::Sender::default() }
    }

    /// A run is about to do something that may begin a download. A script may too, but it is not input.
    pub fn on_action(&self, run: RunId, is_input: bool) {
        self.queue.send_modify(|Queue { batches, person_acted_last, .. }| {
            *person_acted_last = false;
            if let Some(open) = batches.iter_mut().rfind(|batch| batch.run == run).filter(|batch| !batch.is_closed) {
                open.has_input |= is_input;
                return;
            }
            let number = batches.last().map_or(1, |last| last.number + 1);
            batches.push(Batch { number, run, has_input: is_input, has_download: false, is_closed: false });
            batches.drain(..batches.len().saturating_sub(BATCHES_KEPT));
        });
    }

    pub(super) fn on_person_control(&self) {
        self.queue.send_modify(|queue| queue.person_acted_last = true);
    }

    pub(super) fn person_acted_last(&self) -> bool {
        self.queue.borrow().person_acted_last
    }

    /// Gives the file's name, made safe to use as one path component.
    pub(super) fn begin(&self, download: DownloadWillBegin, origin: Origin, tab: &Tab) -> String {
        let name = download.suggested_filename.replace(|c: char| c == '/' || c == '\\' || c.is_control(), "_");
        let name = if name.trim_matches('.').is_empty() { "download".to_owned() } else { name };
        self.queue.send_modify(|Queue { entries, batches, .. }| {
            let batch = match origin {
                Origin::Person => None,
                Origin::Agent(run) => {
                    let own = batches.iter().rposition(|batch| Some(batch.run) == run);
                    let at = own.or(batches.len().checked_sub(1));
                    Some(at.map_or(0, |at| {
                        batches[at].has_download = true;
                        batches[at].number
                    }))
                }
            };
            entries.push(Entry {
                guid: download.guid,
                name: name.clone(),
                url: download.url,
                began: Instant::now(),
                tab: tab.id.clone(),
                opener: tab.opener.clone(),
                batch,
                outcome: None,
                announced: false,
            });
        });
        name
    }

    /// `file` is `None` for a download that failed.
    pub fn finish(&self, guid: &str, file: Option<PathBuf>) {
        self.end(guid, |name| self.keep(&file.ok_or_else(|| Error::Download(name.to_owned()))?, name));
    }

    /// The download is whole, on a disk that we cannot read.
    pub fn fail_copy(&self, guid: &str, why: &str) {
        self.end(guid, |name| {
            Err(Error::Refused(format!(
                "{name:?} was saved by the remote browser and could not be copied here ({why}). \
                 Try browserFetch(url, {{saveAs}})."
            )))
        });
    }

    fn end(&self, guid: &str, outcome: impl FnOnce(&str) -> Result<PathBuf>) {
        self.queue.send_modify(|Queue { entries, claimed, of_person, .. }| {
            if let Some(entry) = entries.iter_mut().chain(claimed).find(|entry| entry.guid == guid) {
                let saved = entry.outcome.insert(outcome(&entry.name));
                of_person.extend(saved.iter().filter(|_| entry.batch.is_none()).cloned());
            }
            entries.retain(|entry| entry.batch.is_some() || entry.outcome.is_none());
        });
    }

    fn keep(&self, file: &Path, name: &str) -> Result<PathBuf> {
        let folder = self.home.dir(&self.folder)?;
        let (stem, extension) = name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()));
        let numbered = (2..).map(|copy| folder.join(format!("{stem}-{copy}{extension}")));
        let path =
            [folder.join(name)].into_iter().chain(numbered).find(|path| !path.exists()).expect("names never end");
        // A confined browser's folder may be on another disk.
        let copy = |_| std::fs::copy(file, &path).and_then(|_| std::fs::remove_file(file));
        let moved = std::fs::rename(file, &path).or_else(copy).inspect_err(|_| drop(std::fs::remove_file(&path)));
        moved.map_err(|error| Error::storage(file, error))?;
        Ok(path)
    }

    /// Waits for the download that the run's last actions began. `others` gives the other runs in the space, whose
    /// downloads are left to them.
    pub async fn collect(&self, run: RunId, others: impl Fn() -> Vec<RunId>, limit: Duration) -> Result<Collected> {
        let (began, mut changes) = (Instant::now(), self.queue.subscribe());
        loop {
            let (waited, others) = (began.elapsed(), others());
            let is_last_try = waited >= limit;
            let mut outcome = None;
            self.queue.send_if_modified(|queue| {
                let taken = queue.next(run, &others, waited, is_last_try).map(|at| queue.entries.remove(at));
                outcome = match taken {
                    Some(Entry { name, batch, outcome: Some(saved), .. }) => {
                        let is_earlier = queue.expectant_batch(&others) > batch;
                        let download = saved.map(|path| Download { path, suggested_filename: name });
                        Some(download.map(|download| Collected { download, is_earlier }))
                    }
                    _ if is_last_try => Some(Err(Error::Timeout { after: limit, what: why_none(queue, &others) })),
                    _ => return false,
                };
                let ours = queue.batches.iter_mut().filter(|batch| !others.contains(&batch.run));
                ours.for_each(|batch| batch.is_closed = true);
                true
            });
            if let Some(outcome) = outcome {
                return outcome;
            }
            let next_rule = [ACTION_START_TIMEOUT, ORDER_TIMEOUT].into_iter().find(|after| *after > waited);
            tokio::select! {
                _ = changes.changed() => {}
                () = sleep_until(began + next_rule.unwrap_or(limit).min(limit)) => {}
            }
        }
    }

    /// Waits for an agent's download to begin in the tab, at `since` or later, and takes it out of the queue.
    pub async fn claim(&self, tab: &TargetId, since: Instant) -> DownloadStart {
        let is_wanted = |entry: &Entry| {
            entry.batch.is_some() && entry.began >= since && (entry.tab == *tab || entry.opener.as_ref() == Some(tab))
        };
        let mut changes = self.queue.subscribe();
        loop {
            let mut start = None;
            self.queue.send_if_modified(|Queue { entries, claimed, batches, .. }| {
                let Some(entry) = entries.iter().position(is_wanted).map(|at| entries.remove(at)) else { return false };
                batches.iter_mut().for_each(|batch| batch.is_closed |= Some(batch.number) == entry.batch);
                let (id, url, suggested_filename) = (entry.guid.clone(), entry.url.clone(), entry.name.clone());
                start = Some(DownloadStart { id, url, suggested_filename });
                if claimed.len() >= CLAIMED_KEPT && claimed[0].outcome.is_some() {
                    claimed.remove(0);
                }
                claimed.push(entry);
                true
            });
            if let Some(start) = start {
                return start;
            }
            let _ = changes.changed().await;
        }
    }

    /// Waits for the end of a download that was claimed.
    pub async fn await_end(&self, guid: &str, limit: Duration) -> Result<Download> {
        let mut changes = self.queue.subscribe();
        let has_ended = |queue: &Queue| queue.claimed.iter().all(|entry| entry.guid != guid || entry.outcome.is_some());
        let _ = tokio::time::timeout(limit, changes.wait_for(has_ended)).await;
        let queue = self.queue.borrow();
        let entry = queue.claimed.iter().find(|entry| entry.guid == guid);
        let Entry { name, outcome, .. } =
            entry.ok_or_else(|| Error::InvalidArgument("This task space has no such download.".into()))?;
        match outcome {
            Some(Ok(path)) => Ok(Download { path: path.clone(), suggested_filename: name.clone() }),
            Some(Err(Error::Download(name))) => Err(Error::Download(name.clone())),
            Some(Err(other)) => Err(Error::Refused(other.to_string())),
            None => Err(Error::Timeout { after: limit, what: format!("{name:?} is still downloading. Wait again.") }),
        }
    }

    /// Removes the file of a download that was claimed and has ended.
    pub fn delete(&self, guid: &str) -> Result<()> {
        let mut file = None;
        self.queue.send_modify(|queue| {
            let entry =
                queue.claimed.iter_mut().find(|entry| entry.guid == guid && matches!(entry.outcome, Some(Ok(_))));
            let deleted = |entry: &mut Entry| {
                entry.outcome.replace(Err(Error::Refused(format!("{:?} was deleted.", entry.name))))
            };
            file = entry.and_then(deleted).and_then(Result::ok);
        });
        let Some(file) = file.filter(|file| file.exists()) else { return Ok(()) };
        std::fs::remove_file(&file).map_err(|error| Error::storage(file, error))
    }

    /// The ids of the downloads under way, the person's too.
    pub(super) fn under_way(&self) -> Vec<String> {
        let queue = self.queue.borrow();
        queue.all().filter(|entry| entry.outcome.is_none()).map(|entry| entry.guid.clone()).collect()
    }

    /// The tab in which the download began, unless the person began it.
    pub fn agents_tab(&self, guid: &str) -> Option<TargetId> {
        self.queue
            .borrow()
            .all()
            .find(|entry| entry.guid == guid && entry.batch.is_some())
            .map(|entry| entry.tab.clone())
    }

    /// Where a download of the agent's was saved, and where it came from.
    pub(super) fn saved(&self, guid: &str) -> Option<(PathBuf, String)> {
        let queue = self.queue.borrow();
        let entry = queue.all().find(|entry| entry.guid == guid)?;
        Some((entry.outcome.as_ref()?.as_ref().ok()?.clone(), entry.url.clone()))
    }

    pub fn of_person(&self) -> Vec<PathBuf> {
        self.queue.borrow().of_person.clone()
    }

    pub fn is_transferring(&self) -> bool {
        !self.under_way().is_empty()
    }

    /// The names of the agent's downloads that no script has collected.
    pub fn waiting(&self) -> Vec<String> {
        let queue = self.queue.borrow();
        queue.entries.iter().filter(|entry| entry.batch.is_some()).map(|entry| entry.name.clone()).collect()
    }

    /// Like [`Self::waiting`], but each only once.
    pub fn announce(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.queue.send_modify(|queue| {
            for entry in queue.entries.iter_mut().filter(|entry| entry.batch.is_some() && !entry.announced) {
                entry.announced = true;
                names.push(entry.name.clone());
            }
        });
        names
    }
}

/// Why a wait timed out. It names the earlier files, so that a stalled download keeps nobody from them.
fn why_none(queue: &Queue, others: &[RunId]) -> String {
    let Some(&first) = queue.newest(others).first() else { return "no download began.".into() };
    let saved = queue.entries.iter().filter_map(|entry| entry.outcome.as_ref()?.as_ref().ok());
    let earlier: String = saved.map(|path| format!(" An earlier download is saved as {path:?}.")).collect();
    format!("{:?} is still downloading. Wait again.{earlier}", queue.entries[first].name)
}
