//! Carries fantoccini's requests to the server. Left to itself, it drops the address's query, sends the login still
//! percent-encoded, and sends none when it ends a session.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use ego_http::root_cause;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, Uri};
use hyper_util::client::legacy::connect::{Connected, Connection};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::io::DuplexStream;

use super::http::{Cause, Server};

/// The address to give fantoccini. It is never looked up.
pub(super) const ADDRESS: &str = "http://relay.invalid/";

/// A connector whose connections stay in this process.
#[derive(Clone)]
pub(super) struct Relay(pub Server);

impl Relay {
    async fn answer(self, request: Request<Incoming>) -> hyper::http::Result<Response<Full<Bytes>>> {
        let (status, body) = self.forward(request).await.unwrap_or_else(|cause| {
            (500, json!({ "value": { "error": "session not created", "message": root_cause(&*cause) } }))
        });
        Response::builder().status(status).header(CONTENT_TYPE, "application/json").body(body.to_string().into())
    }

    async fn forward(&self, request: Request<Incoming>) -> Result<(u16, Value), Cause> {
        let (mut head, body) = request.into_parts();
        head.headers.remove(HOST);
        let path = format!("{}{}", self.0.url.path().trim_end_matches('/'), head.uri.path());
        let answer = self.0.send(&path, Request::from_parts(head, body.collect().await?.to_bytes())).await?;
        // A proxy's own error page may repeat the URL, key and all.
        let body =
            serde_json::from_slice(answer.body()).map_err(|_| format!("it answered HTTP {}", answer.status()))?;
        Ok((answer.status().as_u16(), body))
    }
}

impl tower_service::Service<Uri> for Relay {
    type Response = Pipe;
    type Error = Infallible;
    type Future = Ready<Result<Pipe, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        let (relay, (near, far)) = (self.clone(), tokio::io::duplex(1 << 16));
        let service = service_fn(move |request| relay.clone().answer(request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(far), service));
        ready(Ok(Pipe(TokioIo::new(near))))
    }
}

pub(super) struct Pipe(TokioIo<DuplexStream>);

impl Connection for Pipe {
    fn connected(&self) -> Connected {
        Connected::new()
    }
}

impl Read for Pipe {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: ReadBufCursor) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl Write for Pipe {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
