//! Waits for a popup, a download or a file chooser, which listen from the moment of the call.
//!
//! So a caller starts one, acts, and then awaits it. The future need not be polled in between.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::Page;
use super::labels::TabHandle;
use super::mask::Verbatim;
use super::waits::{DOWNLOAD_TIMEOUT, WAIT_TIMEOUT};
use crate::page::Op;
use crate::page::actions::{lifecycle, upload};
use crate::tab::TabOwner;
use crate::{Download, DownloadStart, Error, FileChooser, Result};

const TRANSFER_TIMEOUT: Duration = Duration::from_secs(300);

/// Awaits an event for as long as the operation may last and its tab lives.
async fn await_event<T>(op: &Op, what: &str, event: impl Future<Output = T>) -> Result<T> {
    let while_open = async {
        tokio::select! {
            biased;
            found = event => Ok(found),
            ended = op.tab().until(|_| None) => ended,
        }
    };
    timeout_at(op.deadline(), while_open).await.unwrap_or_else(|_| {
        op.tab().check_no_dialog()?;
        Err(op.timed_out(format!("no {what} came after this wait began. Start the wait, then act, then await it.")))
    })
}

impl Page {
    /// The next tab that this page opens.
    pub fn expect_popup(&self) -> impl Future<Output = Result<TabHandle>> + use<> {
        let (page, since) = (self.clone(), Instant::now());
        async move {
            let (space, mut changes) = (page.agent.space_for_pages()?, page.agent.driver.changes());
            let wait = |op: Op| async move {
                let opened = async {
                    loop {
                        let mut popups =
                            space.tabs().into_iter().filter(|tab| tab.opener.as_ref() == Some(&op.tab().id));
                        match popups.find(|tab| tab.opened_at >= since) {
                            Some(popup) => return popup,
                            None => drop(changes.changed().await),
                        }
                    }
                };
                let popup = await_event(&op, "popup", opened).await?;
                let handle = TabHandle::of(&space, &popup);
                popup.mark_noticed();
                lifecycle::await_popup(op.tab(), &popup).await;
                Ok(handle)
            };
            page.run(WAIT_TIMEOUT, wait).await
        }
    }

    /// The next download that begins in this page. [`Page::wait_for_download`] will not give it too.
    pub fn expect_download(&self) -> impl Future<Output = Result<DownloadStart>> + use<> {
        let (page, since) = (self.clone(), Instant::now());
        async move {
            let space = page.agent.space_for_pages()?;
            let wait = |op: Op| async move {
                // A popup that only downloads closes at once, so the wait may outlive its tab.
                let began = timeout_at(op.deadline(), space.downloads.claim(&op.tab().id, since)).await;
                match began {
                    Ok(start) => Ok(start),
                    Err(_) => await_event(&op, "download", std::future::pending()).await,
                }
            };
            page.run(DOWNLOAD_TIMEOUT, wait).await
        }
    }

    /// The next request of this page for files. [`Page::choose_files`] answers it.
    pub fn expect_file_chooser(&self) -> impl Future<Output = Result<FileChooser>> + use<> {
        let (page, since) = (self.clone(), Instant::now());
        let wait = move |op: Op| async move {
            await_event(&op, "file chooser", upload::next_chooser(&op, since)).await?.map(Verbatim)
        };
        async move { Ok(page.run(WAIT_TIMEOUT, wait).await?.0) }
    }

    /// The file of a download from [`Page::expect_download`], once it is complete.
    pub async fn downloaded(&self, id: &str) -> Result<Download> {
        let limit = self.options.timeout.unwrap_or(TRANSFER_TIMEOUT);
        self.in_space(|space| async move { space.downloads.await_end(id, limit).await }).await
    }

    /// Why that download failed, once it has ended. `None` if it did not.
    pub async fn download_failure(&self, id: &str) -> Result<Option<String>> {
        match self.downloaded(id).await {
            Ok(_) => Ok(None),
            Err(error @ (Error::Download(_) | Error::Refused(_))) => Ok(Some(error.to_string())),
            Err(error) => Err(error),
        }
    }

    /// Stops that download, unless it is complete.
    pub async fn cancel_download(&self, id: &str) -> Result<()> {
        self.in_space(|space| async move {
            if space.downloads.agents_tab(id).is_some() {
                space.cancel_download(id.to_owned());
            }
            Ok(())
        })
        .await?;
        self.download_failure(id).await.map(drop)
    }

    /// Removes the file of that download, once it has ended.
    pub async fn delete_download(&self, id: &str) -> Result<()> {
        self.download_failure(id).await?;
        self.in_space(|space| async move { space.downloads.delete(id) }).await
    }
}
