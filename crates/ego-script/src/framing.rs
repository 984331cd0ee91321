//! Messages over a byte stream: a small JSON head, and a body that is passed on unparsed.
//!
//! A frame is the two lengths as little-endian `u32`s, then the head, then the body.

use std::io;

use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::{Failure, Json, limits::MAX_MESSAGE_BYTES};

/// A body up to this size is copied behind its head, to save a system call.
const SMALL_BODY: usize = 64 << 10;

/// Reads a frame. Not cancel-safe. A closed stream is [`io::ErrorKind::UnexpectedEof`].
pub async fn read<Head: DeserializeOwned>(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<(Head, String)> {
    let (head_length, body_length) = (stream.read_u32_le().await? as usize, stream.read_u32_le().await? as usize);
    if head_length.max(body_length) > MAX_MESSAGE_BYTES {
        return Err(io::Error::new(io::ErrorKind::InvalidData, Failure::too_large("A message", MAX_MESSAGE_BYTES)));
    }
    let (mut head, mut body) = (vec![0; head_length], vec![0; body_length]);
    stream.read_exact(&mut head).await?;
    stream.read_exact(&mut body).await?;
    let body = String::from_utf8(body).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
    Ok((serde_json::from_slice(&head)?, body))
}

/// Writes a frame. Not cancel-safe.
pub async fn write(stream: &mut (impl AsyncWrite + Unpin), head: &impl Serialize, body: &str) -> io::Result<()> {
    let head = serde_json::to_vec(head)?;
    let length = |bytes: &[u8]| u32::try_from(bytes.len()).map(u32::to_le_bytes).map_err(io::Error::other);
    let (attached, separate) = if body.len() <= SMALL_BODY { (body, "") } else { ("", body) };
    let start = [&length(&head)?[..], &length(body.as_bytes())?, &head, attached.as_bytes()].concat();
    stream.write_all(&start).await?;
    stream.write_all(separate.as_bytes()).await
}

/// Splits a result into a head and a body. A value goes in the body. A failure goes in the head, and its detail in
/// the body.
pub fn split(result: Result<Json, Failure>) -> (Option<Failure>, String) {
    match result {
        Ok(json) => (None, json.0),
        Err(failure) => {
            let detail = serde_json::to_string(&failure.detail).unwrap_or_default();
            (Some(failure), detail)
        }
    }
}

/// The reverse of [`split`].
pub fn join(failure: Option<Failure>, body: String) -> Result<Json, Failure> {
    match failure {
        None => Ok(Json(body)),
        Some(failure) => Err(Failure { detail: serde_json::from_str(&body).unwrap_or_default(), ..failure }),
    }
}
