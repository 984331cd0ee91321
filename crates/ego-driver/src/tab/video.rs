//! Films one tab. The browser encodes the video, as AV1 in fragmented MP4.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Connection;
use ego_cdp::protocol::*;
use futures_util::future::{BoxFuture, FutureExt, Shared};
use tokio_util::sync::CancellationToken;

use super::Tab;
use crate::chromium::stream::read_chunk;
use crate::{Error, Result};

const LONGEST_SIDE: u32 = 1280;
const FRAMES_A_SECOND: u32 = 15;
/// The browser drops what we have not read when the tab goes.
const READ_INTERVAL: Duration = Duration::from_secs(1);

/// A video that is being made. Awaiting it ends it.
pub(crate) type Film = Shared<BoxFuture<'static, Arc<Take>>>;

/// What was filmed of one tab.
#[derive(Default)]
pub(crate) struct Take {
    pub mp4: Vec<u8>,
    /// False if the tab went first, with the last seconds.
    pub is_whole: bool,
}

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
        let stop = CancellationToken::new();
        let stopped = stop.clone();
        let filming = tokio::spawn(async move {
            let mut mp4 = Vec::new();
            let is_whole = collect(&cdp, &session, &stream, &stopped, &mut mp4).await.is_ok();
            cdp.call(None, &DetachFromTarget { session_id: session }).forget();
            Take { mp4, is_whole }
        });
        let film = async move {
            stop.cancel();
            Arc::new(filming.await.unwrap_or_default())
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

async fn collect(
    cdp: &Connection,
    session: &SessionId,
    stream: &str,
    stop: &CancellationToken,
    mp4: &mut Vec<u8>,
) -> Result<()> {
    loop {
        let is_stopped = tokio::time::timeout(READ_INTERVAL, stop.cancelled()).await.is_ok();
        if is_stopped {
            cdp.call(Some(session), &StopScreenRecording {}).await?;
        }
        // While the browser films, the stream ends wherever it has come to.
        loop {
            let (bytes, is_last) = read_chunk(cdp, session, stream).await?;
            let has_no_more = is_last || (bytes.is_empty() && !is_stopped);
            mp4.extend(bytes);
            if has_no_more {
                break;
            }
        }
        if is_stopped {
            return Ok(());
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
