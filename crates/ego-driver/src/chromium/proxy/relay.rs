//! A proxy on loopback that passes requests on to the real one.
//!
//! It adds the login, so the browser never has the password and no record of its traffic can show it. It also keeps a
//! confined profile to its sites, which the browser's resolver cannot do behind a proxy.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, upgrade};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::peer;
use super::upstream::Upstream;
use crate::{ProfileSettings, Proxy, Sites};

/// An older failure is not taken for the cause of a page's.
const FAILURE_KEPT: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Relay {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    _server: JoinSet<()>,
}

struct Shared {
    upstream: Upstream,
    allowed_sites: Option<Sites>,
    /// The latest failures, each with its time and host.
    failures: Mutex<Vec<(Instant, String, String)>>,
}

impl Relay {
    pub async fn start(proxy: &Proxy, settings: &ProfileSettings, allowed_sites: Option<Sites>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let shared = Shared { upstream: Upstream::new(proxy, settings), allowed_sites, failures: Mutex::default() };
        let (address, shared, mut server) = (listener.local_addr()?, Arc::new(shared), JoinSet::new());
        server.spawn(accept(listener, shared.clone()));
        Ok(Self { address, shared, _server: server })
    }

    pub fn recent_failure(&self, host: &str) -> Option<String> {
        let failures = self.shared.failures.lock();
        let (.., reason) = failures.iter().find(|(at, failed, _)| failed == host && at.elapsed() < FAILURE_KEPT)?;
        Some(reason.clone())
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    loop {
        match listener.accept().await {
            Ok((connection, _)) => drop(tokio::spawn(serve(connection, shared.clone()))),
            // Most likely the process is out of file descriptors.
            Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
        }
    }
}

async fn serve(connection: TcpStream, shared: Arc<Shared>) -> io::Result<()> {
    let (ours, theirs) = (connection.local_addr()?, connection.peer_addr()?);
    if !tokio::task::spawn_blocking(move || peer::may_be_this_user(ours, theirs)).await? {
        return Ok(());
    }
    connection.set_nodelay(true)?;
    let service = service_fn(|request| shared.answer(request));
    let mut server = http1::Builder::new();
    server.preserve_header_case(true).auto_date_header(false);
    server.serve_connection(TokioIo::new(connection), service).with_upgrades().await.map_err(io::Error::other)
}

impl Shared {
    /// An error closes the connection.
    async fn answer(&self, request: Request<Incoming>) -> Result<Response<Incoming>, String> {
        // A page that fetches this port as a site names no host here.
        let host = request.uri().host().ok_or("not a request for a proxy")?.to_ascii_lowercase();
        let outcome = self.forward(&host, request).await;
        let mut failures = self.failures.lock();
        failures.retain(|(at, failed, _)| *failed != host && at.elapsed() < FAILURE_KEPT);
        outcome.inspect_err(|reason| failures.push((Instant::now(), host, reason.clone())))
    }

    async fn forward(&self, host: &str, mut request: Request<Incoming>) -> Result<Response<Incoming>, String> {
        if let Some(sites) = self.allowed_sites.as_ref().filter(|sites| !sites.has_host(host)) {
            return Err(sites.explain_confinement());
        }
        let browser = (request.method() == Method::CONNECT).then(|| upgrade::on(&mut request));
        let mut response = self.upstream.send(request).await?;
        let Some(browser) = browser else { return Ok(response) };
        if !response.status().is_success() {
            return Err(format!("The proxy {} answered {} for {host}.", self.upstream.proxy, response.status()));
        }
        let proxy = upgrade::on(&mut response);
        tokio::spawn(async move {
            if let Ok((browser, proxy)) = tokio::try_join!(browser, proxy) {
                let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut TokioIo::new(proxy)).await;
            }
        });
        // Some proxies give the answer a length, which hyper refuses for a tunnel.
        response.headers_mut().clear();
        Ok(response)
    }
}
