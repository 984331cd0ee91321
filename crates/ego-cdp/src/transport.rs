use futures_util::stream::{self, BoxStream, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::{Message, cbor};

/// Chromium hangs up on a call of over 100 MiB, and then ends.
pub(crate) const MAX_CALL_BYTES: usize = 100_000_000;
/// As much as Chromium sends at once over a WebSocket. On a pipe it knows no limit.
pub(crate) const MAX_MESSAGE_BYTES: usize = 256 << 20;
/// The error code of a reply that was skipped for its size. The browser's own codes are negative.
pub(crate) const REPLY_TOO_LARGE: i64 = 413;

/// Whole protocol messages, both ways. The connection is over when `incoming` ends.
pub struct Transport {
    pub outgoing: mpsc::UnboundedSender<Value>,
    pub incoming: BoxStream<'static, Message>,
}

impl Transport {
    /// The two ends of `--remote-debugging-pipe=cbor`.
    pub fn pipe(
        reader: impl AsyncRead + Unpin + Send + 'static,
        mut writer: impl AsyncWrite + Unpin + Send + 'static,
    ) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, 256).await > 0 {
                let mut bytes = Vec::new();
                for message in batch.drain(..) {
                    cbor::encode(&message, &mut bytes);
                }
                if writer.write_all(&bytes).await.is_err() {
                    break;
                }
            }
        });
        let incoming = stream::unfold(BufReader::with_capacity(1 << 16, reader), |mut reader| async move {
            let mut head = [0; cbor::ENVELOPE_HEAD];
            reader.read_exact(&mut head).await.ok()?;
            let length = u32::from_be_bytes(head.strip_prefix(&cbor::ENVELOPE)?.try_into().ok()?);
            if length as usize > MAX_MESSAGE_BYTES {
                return Some((skip(&mut reader, length.into()).await?, reader));
            }
            let mut bytes = Vec::with_capacity(length as usize);
            (&mut reader).take(length.into()).read_to_end(&mut bytes).await.ok()?;
            Some((Message::cbor(bytes), reader))
        });
        Self { outgoing, incoming: incoming.boxed() }
    }
}

/// Passes over a message without holding it. A reply becomes an error, and an event is lost.
async fn skip(reader: &mut (impl AsyncBufRead + Unpin), length: u64) -> Option<Message> {
    let (mut message, mut start) = (reader.take(length), [0; 16]);
    message.read_exact(&mut start).await.ok()?;
    tokio::io::copy_buf(&mut message, &mut tokio::io::sink()).await.ok()?;
    let error = json!({ "code": REPLY_TOO_LARGE, "message": "too large" });
    Some(Message::json(json!({ "id": cbor::leading_id(&start), "error": error }).to_string()))
}
