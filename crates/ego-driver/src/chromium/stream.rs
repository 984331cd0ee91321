//! Reads the streams in which the browser hands over large data.

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::Connection;
use ego_cdp::protocol::{Call, ReadStream, SessionId};

use crate::{Error, Result};

const CHUNK_BYTES: u32 = 1 << 20;

/// The next bytes, and whether they are the last.
pub(crate) async fn read_chunk(cdp: &Connection, session: &SessionId, handle: &str) -> Result<(Vec<u8>, bool)> {
    let chunk = cdp.call(Some(session), &ReadStream { handle: handle.to_owned(), size: CHUNK_BYTES }).await?;
    let bytes = if chunk.base64_encoded { BASE64_STANDARD.decode(chunk.data) } else { Ok(chunk.data.into_bytes()) };
    let unreadable =
        |error: base64::DecodeError| Error::Protocol { method: ReadStream::METHOD.into(), message: error.to_string() };
    Ok((bytes.map_err(unreadable)?, chunk.eof))
}
