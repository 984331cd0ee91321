//! The daemon's end of a script run.

use std::{io, pin::pin};

use ego_script::{Backend, Failure, Json, LocalBackend, Reply, framing};
use futures_util::{
    StreamExt,
    stream::{self, FuturesUnordered},
};
use interprocess::local_socket::tokio::Stream;
use tokio::io::BufReader;
use tokio_util::sync::CancellationToken;

use crate::protocol::{Request, RequestKind, Response};

/// The reply to the client's request to finish.
pub(crate) struct FinishReply {
    id: u32,
    notes: Vec<String>,
}

impl FinishReply {
    pub async fn send(self, stream: &Stream) -> io::Result<()> {
        answer(stream, self.id, Reply { result: Ok(Json(String::new())), notes: self.notes, visits: Vec::new() }).await
    }
}

/// Answers calls until the client finishes or goes away. Either cancels the calls in flight.
pub(crate) async fn serve(
    backend: &LocalBackend,
    stream: &Stream,
    closing: &CancellationToken,
) -> io::Result<FinishReply> {
    let finished = answer_calls(backend, stream, closing).await;
    if finished.is_err() {
        backend.fail(&Failure::permanent("interrupted", "Its process ended before the script did."));
    }
    let notes = backend.finish().await;
    Ok(FinishReply { id: finished?, notes })
}

/// Gives the id of the request to finish.
async fn answer_calls(backend: &LocalBackend, mut stream: &Stream, closing: &CancellationToken) -> io::Result<u32> {
    // As a stream, a frame that is half read survives the other branches of the select.
    let mut requests = pin!(stream::unfold(BufReader::new(stream), |mut reader| async {
        Some((framing::read::<Request>(&mut reader).await, reader))
    }));
    let mut stopped = pin!(async {
        closing
            .run_until_cancelled(backend.stopped())
            .await
            .unwrap_or_else(|| Failure::permanent("daemon_stopped", "ego-browser was stopped while this script ran."))
    });
    let mut is_stopped = false;
    let mut calls = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            failure = &mut stopped, if !is_stopped => {
                is_stopped = true;
                calls.clear();
                framing::write(&mut stream, &Response::Stopped(failure), "").await?;
            }
            Some((id, reply)) = calls.next() => answer(stream, id, reply).await?,
            Some(request) = requests.next() => match request? {
                (Request { id, kind: RequestKind::Finish }, failure) => {
                    serde_json::from_str(&failure).iter().for_each(|failure| backend.fail(failure));
                    return Ok(id);
                }
                (Request { kind: RequestKind::Call(_), .. }, _) if is_stopped => {}
                (Request { id, kind: RequestKind::Call(helper) }, args) => {
                    let args = serde_json::from_str(&args)?;
                    calls.push(async move { (id, backend.call(&helper, args).await) });
                }
            },
        }
    }
}

async fn answer(mut stream: &Stream, id: u32, reply: Reply) -> io::Result<()> {
    let (failure, body) = framing::split(reply.result);
    framing::write(&mut stream, &Response::Reply { id, failure, notes: reply.notes, visits: reply.visits }, &body).await
}
