//! Pictures of a tab for the person: one screencast, shared by all who watch.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Event;
use ego_cdp::protocol::{AckScreencastFrame, GetLayoutMetrics, StartScreencast, StopScreencast};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};

use super::Tab;

/// How a JPEG begins, in base64.
const JPEG: &str = "/9j/";
const LONGEST_SIDE: u32 = 1600;

/// How often a changing page is pictured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Enough to work in it.
    Live,
    /// Enough for a thumbnail.
    Thumbnail,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Picture {
    /// In base64.
    pub jpeg: String,
    /// The viewport that it shows, in CSS pixels.
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    data: String,
    session_id: i64,
    metadata: Metadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    device_width: f64,
    device_height: f64,
}

#[derive(Default)]
pub(crate) struct Screencast {
    viewers: Mutex<Viewers>,
    viewers_changed: Notify,
    picture: watch::Sender<Option<Arc<Picture>>>,
    /// The page zoom, which a frame's size leaves out.
    zoom: Mutex<Option<f64>>,
}

#[derive(Default)]
struct Viewers {
    paces: Vec<Pace>,
    running: bool,
}

pub(crate) struct Viewer {
    tab: Arc<Tab>,
    pace: Pace,
    pictures: watch::Receiver<Option<Arc<Picture>>>,
}

impl Viewer {
    pub async fn next(&mut self) -> Arc<Picture> {
        loop {
            let _ = self.pictures.changed().await;
            if let Some(picture) = self.pictures.borrow_and_update().clone() {
                return picture;
            }
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let paces = &mut self.tab.screencast.viewers.lock().paces;
        paces.iter().position(|pace| *pace == self.pace).map(|at| paces.swap_remove(at));
        self.tab.screencast.viewers_changed.notify_one();
    }
}

impl Tab {
    pub fn watch(self: &Arc<Self>, pace: Pace) -> Viewer {
        let mut viewers = self.screencast.viewers.lock();
        viewers.paces.push(pace);
        if !std::mem::replace(&mut viewers.running, true) {
            tokio::spawn(self.clone().run_screencast());
        }
        let mut pictures = self.screencast.picture.subscribe();
        pictures.mark_changed();
        Viewer { tab: self.clone(), pace, pictures }
    }

    /// Pauses after each new picture, so that an animation costs little. Starting again always gives a frame, so the
    /// last change is never missed.
    async fn run_screencast(self: Arc<Self>) {
        let mut pictures = self.screencast.picture.subscribe();
        while let Some(pause) = self.pause_between_pictures() {
            pictures.mark_unchanged();
            let metrics = self.send(&GetLayoutMetrics {});
            let rezoomed = async {
                let zoom = metrics.await.ok()?.zoom();
                (self.screencast.zoom.lock().replace(zoom).unwrap_or(1.0) != zoom).then_some(())
            };
            self.restart_screencast("jpeg", LONGEST_SIDE, 1);
            let changed = tokio::select! {
                biased;
                Some(()) = rezoomed => false,
                _ = pictures.changed() => true,
                () = self.screencast.viewers_changed.notified() => false,
            };
            self.send(&StopScreencast {}).forget();
            self.keep_painting();
            if changed {
                tokio::time::sleep(pause).await;
            }
        }
    }

    /// `None` once nobody watches.
    fn pause_between_pictures(&self) -> Option<Duration> {
        let mut viewers = self.screencast.viewers.lock();
        viewers.running = !viewers.paces.is_empty();
        if !viewers.running {
            self.screencast.picture.send_replace(None);
        }
        viewers.running.then(|| Duration::from_millis(if viewers.paces.contains(&Pace::Live) { 50 } else { 1000 }))
    }

    /// A tab behind another drops to about one frame a second unless something captures it.
    pub fn keep_painting(&self) {
        if self.browser.has_windows {
            self.restart_screencast("png", 16, 1000);
        }
    }

    fn restart_screencast(&self, format: &'static str, side: u32, every_nth_frame: u32) {
        self.send(&StopScreencast {}).forget();
        self.send(&StartScreencast { format, quality: 70, max_width: side, max_height: side, every_nth_frame })
            .forget();
    }

    /// Whether the event was a frame of ours, which no agent may read.
    pub(super) fn take_frame(&self, event: &Event) -> bool {
        if event.method != "Page.screencastFrame" {
            return false;
        }
        if !self.screencast.viewers.lock().running {
            return self.browser.has_windows;
        }
        if let Ok(Frame { data, session_id, metadata }) = serde_json::from_str(event.params.get())
            && data.starts_with(JPEG)
        {
            let zoom = self.screencast.zoom.lock().unwrap_or(1.0);
            let (width, height) = (metadata.device_width / zoom, metadata.device_height / zoom);
            let new = Some(Arc::new(Picture { jpeg: data, width, height }));
            if !self.screencast.picture.send_if_modified(|shown| std::mem::replace(shown, new) != *shown) {
                self.send(&AckScreencastFrame { session_id }).forget();
            }
        }
        true
    }
}
