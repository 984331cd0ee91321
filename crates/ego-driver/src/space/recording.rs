//! A video of a space. It follows the current tab, and leaves out the time that the person drives.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt, Shared};
use tokio_util::sync::CancellationToken;

use super::{Space, mp4};
use crate::tab::video::Film;
use crate::tab::{Tab, TabOwner};
use crate::{Error, Result};

/// A recording that was forgotten ends by itself after this long.
const LONGEST: Duration = Duration::from_secs(30 * 60);
/// The end of a task stays on screen for this long.
const LAST_PICTURE: Duration = Duration::from_millis(500);

/// A finished recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Video {
    /// What was given at its start. The driver writes nothing there.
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
}

impl Space {
    /// The path of the recording that has yet to be stopped.
    pub fn recording_path(&self) -> Option<PathBuf> {
        self.recording.lock().as_ref().filter(|recording| !recording.stop.is_cancelled()).map(|it| it.path.clone())
    }

    /// Whether the browser is filming now.
    pub fn is_filming(&self) -> bool {
        let is_running = |it: &Recording| !it.stop.is_cancelled() && it.footage.clone().now_or_never().is_none();
        self.recording.lock().as_ref().is_some_and(is_running)
    }

    pub fn check_not_recording(&self) -> Result<()> {
        let Some(path) = self.recording_path() else { return Ok(()) };
        Err(Error::Refused(format!("This task space is recording {}. Call stopRecording() first.", path.display())))
    }

    /// The caller holds [`Self::opening`], so that two calls do not both start one.
    pub async fn start_recording(self: &Arc<Self>, tab: Arc<Tab>, path: PathBuf) -> Result<()> {
        self.check_not_recording()?;
        let (film, stop) = (tab.start_film().await?, CancellationToken::new());
        let task = tokio::spawn(self.clone().follow_current_tab(tab, film, stop.clone()));
        let footage = task.map(Result::unwrap_or_default).boxed().shared();
        *self.recording.lock() = Some(Recording { path, stop, footage });
        Ok(())
    }

    /// Also gives what the video lacks. It is kept until the next one starts, in case its file cannot be written.
    pub async fn stop_recording(&self) -> Result<(Video, Vec<&'static str>)> {
        let none = || Error::Refused("This task space is not recording. Call startRecording(path) first.".into());
        let Recording { path, stop, footage } = self.recording.lock().clone().ok_or_else(none)?;
        if self.is_filming() {
            tokio::time::sleep(LAST_PICTURE).await;
        }
        stop.cancel();
        let Footage { mp4, gaps } = footage.await;
        let lost = || Error::Refused("The video was lost with its tab or its browser. Record it again.".into());
        Ok((Video { path, mp4: mp4.ok_or_else(lost)? }, gaps))
    }

    pub fn drop_recording(&self) {
        self.recording.lock().take().iter().for_each(|recording| recording.stop.cancel());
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
                    films.push(if let Some(film) = film { film.await } else { None });
                }
                if let Some(tab) = wanted {
                    let film = tab.start_film().await.ok();
                    filming = Some((tab, film));
                }
                continue;
            }
            if is_over {
                gaps.extend(is_late.then_some("The video ends after 30 minutes, which is the longest."));
                gaps.extend(films.contains(&None).then_some("The video lacks a tab that closed itself or crashed."));
                let parts: Vec<_> = films.iter().flatten().map(|film| film.as_slice()).collect();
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
