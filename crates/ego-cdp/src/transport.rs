use futures_util::stream::{self, BoxStream, StreamExt};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::{Message, cbor};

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
            let mut bytes = Vec::with_capacity(length as usize);
            (&mut reader).take(length.into()).read_to_end(&mut bytes).await.ok()?;
            Some((Message::cbor(bytes), reader))
        });
        Self { outgoing, incoming: incoming.boxed() }
    }
}
