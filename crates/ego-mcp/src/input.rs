//! Standard input, on its way to the protocol library.

use ego_script::replace_lone_surrogates;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

/// The library refuses a longer line, so one may pass in pieces.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// The client's lines, with invalid text replaced, because the library would drop such a request without an answer.
/// `input_closed` is cancelled when they end.
pub(crate) fn read(input_closed: CancellationToken) -> impl AsyncRead + Send + Unpin {
    let (repaired, mut sink) = io::duplex(1 << 16);
    tokio::spawn(async move {
        let _cancel_at_end = input_closed.drop_guard();
        let mut input = BufReader::new(io::stdin());
        loop {
            let mut bytes = Vec::new();
            if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).await? == 0 {
                return io::Result::Ok(());
            }
            let mut line = String::from_utf8_lossy(&bytes).into_owned();
            replace_lone_surrogates(&mut line);
            sink.write_all(line.as_bytes()).await?;
        }
    });
    repaired
}
