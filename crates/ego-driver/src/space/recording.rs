//! A video of a space. It follows the current tab, and leaves out the time that the person drives.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt, Shared};
use tokio_util::sync::CancellationToken;

use super::trail::now_ms;
use super::{Space, mp4};
use crate::tab::video::Film;
use crate::tab::{Tab, TabOwner};
use crate::{Error, Result};

/// A recording that was forgotten ends by itself after this long.
const LONGEST: Duration = Duration::from_secs(30 * 60);
/// The end of a task stays on screen for this long.
const LAST_PICTURE: Duration = Duration::from_millis(500);
const LOST: &str = "The video was lost with its tab or its browser. Record it again.";

/// A finished recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Video {
    /// What was given at its start. The driver writes there only if the space or the driver ends first.
    pub path: PathBuf,
    pub mp4: Arc<Vec<u8>>,
}

#[derive(Clone, Default)]
struct Footage {
    mp4: Option<Arc<Vec<u8>>>,
    /// What the agent must know of it.
    gaps: Vec<&'static str>,
}

#[derive(Clone)]
pub(super) struct Recording {
    path: PathBuf,
    stop: CancellationToken,
    footage: Shared<BoxFuture<'static, Footage>>,
    /// The video has been given to an agent, or written.
    is_delivered: Arc<AtomicBool>,
}

impl Space {
    fn undelivered_recording(&self) -> Option<Recording> {
        self.recording.lock().clone().filter(|recording| !recording.is_delivered.load(Ordering::Relaxed))
    }

    /// The path of the recording that has yet to be stopped.
    pub fn recording_path(&self) -> Option<PathBuf> {
        self.undelivered_recording().map(|recording| recording.path)
    }

    /// Whether the browser is filming now.
    pub fn is_filming(&self) -> bool {
        let is_running = |it: &Recording| !it.stop.is_cancelled() && it.footage.clone().now_or_never().is_none();
        self.recording.lock().as_ref().is_some_and(is_running)
    }

    /// The caller holds [`Self::opening`], so that two calls do not both start one.
    pub async fn start_recording(self: &Arc<Self>, tab: Arc<Tab>, path: PathBuf) -> Result<()> {
        if let Some(path) = self.recording_path() {
            let path = path.display();
            return Err(Error::Refused(format!("This task space is recording {path}. Call stopRecording() first.")));
        }
        let (film, stop) = (tab.start_film().await?, CancellationToken::new());
        let task = tokio::spawn(self.clone().follow_current_tab(tab, film, stop.clone()));
        let footage = task.map(Result::unwrap_or_default).boxed().shared();
        *self.recording.lock() = Some(Recording { path, stop, footage, is_delivered: Arc::default() });
        Ok(())
    }

    /// Also gives what the video lacks. It is kept until the next one starts, in case its file cannot be written.
    pub async fn stop_recording(&self) -> Result<(Video, Vec<&'static str>)> {
        let none = "This task space is not recording. Call startRecording(path) first. If ego-browser stopped during a \
                    recording, that video is at its path.";
        let recording = self.recording.lock().clone().ok_or_else(|| Error::Refused(none.into()))?;
        let Footage { mp4, gaps } = self.end(&recording).await;
        recording.is_delivered.store(true, Ordering::Relaxed);
        Ok((Video { path: recording.path, mp4: mp4.ok_or_else(|| Error::Refused(LOST.into()))? }, gaps))
    }

    /// Ends a video that nobody has stopped, and writes its file. Gives what the agent should be told of that.
    pub async fn save_video(&self) -> Option<String> {
        let recording = self.undelivered_recording()?;
        let Footage { mp4, gaps } = self.end(&recording).await;
        if recording.is_delivered.swap(true, Ordering::Relaxed) {
            return None;
        }
        let Some(mp4) = mp4 else { return Some(LOST.into()) };
        let outcome = match self.write_video(&recording.path, &mp4) {
            Ok(()) => format!("The video was saved as {}.", recording.path.display()),
            Err(error) => {
                let spare = self.write_spare_video(&mp4).map(|path| format!("It was saved as {}.", path.display()));
                let outcome = format!("The video: {error}. {}", spare.unwrap_or_else(|error| error.to_string()));
                tracing::warn!(outcome, "a video was not written to its path");
                outcome
            }
        };
        Some([&[outcome.as_str()], &gaps[..]].concat().join(" "))
    }

    /// The path is judged again, since a link in it may have changed since the start.
    fn write_video(&self, path: &Path, mp4: &[u8]) -> Result<()> {
        self.allowed_folders().map_or(Ok(()), |allowed| allowed.check_path(path))?;
        let written = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        written.and_then(|()| ego_files::replace_file(path, mp4)).map_err(|error| Error::storage(path, error))
    }

    fn write_spare_video(&self, mp4: &[u8]) -> Result<PathBuf> {
        let path = self.home.dir("screenshots")?.join(format!("{:x}-{}.mp4", now_ms(), self.id));
        self.write_video(&path, mp4).map(|()| path)
    }

    async fn end(&self, recording: &Recording) -> Footage {
        if self.is_filming() {
            tokio::time::sleep(LAST_PICTURE).await;
        }
        recording.stop.cancel();
        recording.footage.clone().await
    }

    async fn follow_current_tab(self: Arc<Self>, first: Arc<Tab>, film: Film, stop: CancellationToken) -> Footage {
        let (mut changes, end) = (self.changes.subscribe(), tokio::time::Instant::now() + LONGEST);
        let (mut filming, mut films, mut gaps) = (Some((first, Some(film))), Vec::new(), Vec::new());
        loop {
            let is_late = tokio::time::Instant::now() >= end;
            let is_over = stop.is_cancelled() || self.is_closed() || is_late;
            let wanted = self.current_tab().filter(|_| !is_over && self.agent_has_control());
            if wanted.as_ref().map(|tab| &tab.id) != filming.as_ref().map(|(tab, _)| &tab.id) {
                if let Some((tab, film)) = filming.take() {
                    tab.end_film().await;
                    films.push(if let Some(film) = film { film.await } else { Arc::default() });
                }
                if let Some(tab) = wanted {
                    let film = tab.start_film().await.ok();
                    filming = Some((tab, film));
                }
                continue;
            }
            if is_over {
                gaps.extend(is_late.then_some("The video ends after 30 minutes, which is the longest."));
                let is_cut = films.iter().any(|take| !take.is_whole);
                gaps.extend(is_cut.then_some("The video lacks the end of a tab that closed itself or crashed."));
                let parts: Vec<_> = films.iter().map(|take| take.mp4.as_slice()).collect();
                return Footage { mp4: mp4::join(&parts).map(Arc::new), gaps };
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = stop.cancelled() => {}
                () = tokio::time::sleep_until(end) => {}
            }
        }
    }
}
