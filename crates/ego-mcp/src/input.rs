//! Standard input, on its way to the protocol library.

use ego_cdp::replace_lone_surrogates;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

/// The library refuses a longer line, so one may pass in pieces.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// The client's lines, with broken text mended: the library would drop such a request unanswered. Cancels `left` at
/// their end.
pub(crate) fn read(left: CancellationToken) -> impl AsyncRead + Send + Unpin {
    let (mended, mut sink) = io::duplex(1 << 16);
    tokio::spawn(async move {
        let _leaving = left.drop_guard();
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
    mended
}
