//! Films one tab. The browser encodes the video, as AV1 in fragmented MP4.

use std::sync::Arc;

use ego_cdp::Connection;
use ego_cdp::protocol::*;
use futures_util::future::{BoxFuture, FutureExt, Shared};

use super::Tab;
use crate::chromium::stream::read_chunk;
use crate::{Error, Result};

const LONGEST_SIDE: u32 = 1280;
const FRAMES_A_SECOND: u32 = 15;

/// A video that is being made. Awaiting it ends it, and gives `None` if its tab went first.
pub(crate) type Film = Shared<BoxFuture<'static, Option<Arc<Vec<u8>>>>>;

impl Tab {
    /// It takes a session of its own, since one session cannot also give the dashboard its pictures.
    pub async fn start_film(&self) -> Result<Film> {
        let cdp = self.browser.cdp.clone();
        let session = cdp.call(None, &AttachToTarget { target_id: self.id.clone(), flatten: true }).await?.session_id;
        let start =
            StartScreenRecording { max_width: LONGEST_SIDE, max_height: LONGEST_SIDE, frame_rate: FRAMES_A_SECOND };
        let stream = match cdp.call(Some(&session), &start).await {
            Ok(started) => started.stream,
            Err(error) => {
                cdp.call(None, &DetachFromTarget { session_id: session }).forget();
                return Err(explain(error, self.browser.major_version()));
            }
        };
        let film = async move {
            let video = finish(&cdp, &session, &stream).await;
            cdp.call(None, &DetachFromTarget { session_id: session }).forget();
            video.ok().map(Arc::new)
        };
        Ok(self.film.lock().insert(film.boxed().shared()).clone())
    }

    /// The browser drops a video with its tab, so this comes before closing.
    pub async fn end_film(&self) {
        let film = self.film.lock().clone();
        if let Some(film) = film {
            film.await;
        }
    }
}

async fn finish(cdp: &Connection, session: &SessionId, stream: &str) -> Result<Vec<u8>> {
    cdp.call(Some(session), &StopScreenRecording {}).await?;
    let mut video = Vec::new();
    loop {
        let (bytes, is_last) = read_chunk(cdp, session, stream).await?;
        video.extend(bytes);
        if is_last {
            return Ok(video);
        }
    }
}

fn explain(error: ego_cdp::Error, version: &str) -> Error {
    match error {
        ego_cdp::Error::Protocol { message, .. } if message.contains("wasn't found") => Error::Refused(format!(
            "This browser (version {version}) is too old to record video; version 156 can. Update it, or use \
             captureScreenshot."
        )),
        other => other.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_browser_without_the_call_is_named_as_too_old() {
        let method = "Page.startScreenRecording".to_owned();
        let unknown = ego_cdp::Error::Protocol { message: format!("'{method}' wasn't found"), method };
        assert!(super::explain(unknown, "131").to_string().starts_with("This browser (version 131) is too old"));
    }
}
