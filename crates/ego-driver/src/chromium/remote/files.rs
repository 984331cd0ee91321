//! Copies a downloaded file over the DevTools connection, from a browser whose disk may not be ours.

use std::path::Path;

use ego_cdp::Connection;
use ego_cdp::protocol::*;
use tokio::io::AsyncWriteExt;

use crate::chromium::stream::read_chunk;
use crate::{Error, Result};

/// Copies a file from the browser's disk to ours, through a file input on a hidden page of our own.
pub(crate) async fn copy_here(cdp: &Connection, theirs: &str, ours: &Path) -> Result<()> {
    let page = CreateHiddenTarget { url: "about:blank", hidden: true, background: true };
    let target_id = cdp.call(None, &page).await?.target_id;
    let copied = async {
        let session = cdp.session(&target_id).await?;
        save_stream(cdp, &session, open_stream(cdp, &session, theirs).await?, ours).await
    };
    let copied = copied.await;
    cdp.call(None, &CloseTarget { target_id }).forget();
    copied
}

async fn open_stream(cdp: &Connection, session: &SessionId, path: &str) -> Result<String> {
    let evaluate = async |expression: &str| {
        let call = Evaluate { expression: expression.into(), ..Evaluate::default() };
        let Evaluated { result, exception_details } = cdp.call(Some(session), &call).await?;
        result.object_id.filter(|_| exception_details.is_none()).ok_or(Error::DocumentGone)
    };
    let object_id = evaluate("input = Object.assign(document.createElement('input'), { type: 'file' })").await?;
    cdp.call(Some(session), &SetFilesOfObject { files: vec![path.to_owned()], object_id }).await?;
    let object_id = evaluate("input.files[0]").await?;
    Ok(format!("blob:{}", cdp.call(Some(session), &ResolveBlob { object_id }).await?.uuid))
}

async fn save_stream(cdp: &Connection, session: &SessionId, handle: String, path: &Path) -> Result<()> {
    let unwritten = |error| Error::storage(path, error);
    let mut file = tokio::fs::File::create(path).await.map_err(unwritten)?;
    loop {
        let (bytes, is_last) = read_chunk(cdp, session, &handle).await?;
        file.write_all(&bytes).await.map_err(unwritten)?;
        if is_last {
            return file.flush().await.map_err(unwritten);
        }
    }
}
