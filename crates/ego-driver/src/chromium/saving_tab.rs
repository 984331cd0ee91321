//! A tab in the plain browser that makes it write its cookies to disk every two seconds, and not every 30.
//!
//! Nothing drives that browser, so an ordinary page on loopback fills the batch at which Chromium commits. We set its
//! pace through an event stream, because the timers of a tab in the background run only once a minute.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{self, StreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::Response;
use hyper::body::{Bytes, Frame};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::cookie_flush::COMMIT_BATCH;

/// Cookies ignore ports, so the page has a host of its own.
const HOST: &str = "ego-browser.localhost";
const PAGE: &str = include_str!("saving_tab.html");
const INTERVAL: Duration = Duration::from_secs(2);
/// A page that was reloaded, or lost its connection, is back within this time.
const RETURN_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct SavingTab {
    port: u16,
    streams: Arc<Streams>,
    _server: JoinSet<()>,
}

#[derive(Default)]
struct Streams {
    opened: Notify,
    /// Each open stream holds a receiver.
    open: watch::Sender<()>,
}

impl SavingTab {
    pub async fn serve() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (port, streams, mut server) = (listener.local_addr()?.port(), Arc::<Streams>::default(), JoinSet::new());
        server.spawn(accept(listener, streams.clone()));
        Ok(Self { port, streams, _server: server })
    }

    pub fn url(&self) -> String {
        format!("http://{HOST}:{}/", self.port)
    }

    /// Lets the browser of a confined profile reach the page.
    pub fn resolver_rule(&self) -> String {
        format!("MAP {HOST}:{} 127.0.0.1", self.port)
    }

    /// Resolves when the person has closed the tab, or left its page.
    pub async fn closed(&self) {
        self.streams.opened.notified().await;
        loop {
            self.streams.open.closed().await;
            sleep(RETURN_TIMEOUT).await;
            if self.streams.open.is_closed() {
                return;
            }
        }
    }
}

async fn accept(listener: TcpListener, streams: Arc<Streams>) {
    while let Ok((connection, _)) = listener.accept().await {
        let streams = streams.clone();
        let service = service_fn(move |request| std::future::ready(answer(request.uri().path(), &streams)));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(connection), service));
    }
}

fn answer(path: &str, streams: &Streams) -> hyper::http::Result<Response<UnsyncBoxBody<Bytes, Infallible>>> {
    let head = Response::builder().header(CACHE_CONTROL, "no-store");
    if path != "/ticks" {
        return head.header(CONTENT_TYPE, "text/html; charset=utf-8").body(Full::from(PAGE).boxed_unsync());
    }
    let pauses = stream::unfold(streams.open.subscribe(), |open| async {
        sleep(INTERVAL).await;
        Some(((), open))
    });
    streams.opened.notify_one();
    let tick = |()| Ok(Frame::data(format!("retry: 200\ndata: {COMMIT_BATCH}\n\n").into()));
    let ticks = stream::iter([()]).chain(pauses).map(tick);
    head.header(CONTENT_TYPE, "text/event-stream").body(StreamBody::new(ticks).boxed_unsync())
}
