//! From an address that the operator gave, to a DevTools connection.

use std::path::Path;
use std::time::Duration;

use ego_cdp::{ACCEPTED_HOST, Transport, refuses_host_name};
use hyper::Request;
use hyper::body::Bytes;
use hyper::header::HOST;
use url::{Position, Url};

use super::http::{Cause, Server, authorization, without_login};
use crate::config::Reserved;
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Under the two minutes after which an agent's shell gives up, so that the agent can tell the person.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(100);

/// Connects to `EGO_BROWSER_CDP_URL`.
pub(crate) async fn attach(address: &str) -> Result<Transport> {
    let url = parse(Reserved::Cdp, address, &["http", "https", "ws", "wss"])?;
    let advice = "Check that a browser runs there with --remote-debugging-port. If it was opened at chrome://inspect, the \
                  person must press Allow in its dialog.";
    connect(&url).await.map_err(|cause| unreachable(Reserved::Cdp, &url, &cause, advice))
}

/// Connects to the browser that has this user-data folder open. `None` if it takes no connections.
pub(crate) async fn attach_to_folder(user_data: &Path) -> Result<Option<Transport>> {
    let Some(url) = announced_in(user_data) else { return Ok(None) };
    // The browser holds the handshake until the person has answered its dialog.
    let connected = tokio::time::timeout(CONSENT_TIMEOUT, open_socket(&url)).await.map_err(|_| {
        Error::NoBrowser(
            "The person's browser is waiting for their consent. Ask them to press Allow in its dialog on remote \
             debugging, and call again."
                .into(),
        )
    })?;
    Ok(connected.ok())
}

fn announced_in(user_data: &Path) -> Option<Url> {
    let announced = std::fs::read_to_string(user_data.join("DevToolsActivePort")).ok()?;
    let (port, path) = announced.trim().split_once('\n')?;
    let mut url = Url::parse(&format!("ws://127.0.0.1:{}", port.trim().parse::<u16>().ok()?)).ok()?;
    url.set_path(path);
    Some(url)
}

pub(super) fn parse(setting: Reserved, address: &str, schemes: &[&str]) -> Result<Url> {
    Url::parse(address).ok().filter(|url| schemes.contains(&url.scheme())).ok_or_else(|| {
        Error::InvalidArgument(format!("{} must begin with {}://.", setting.variable(), schemes.join(":// or ")))
    })
}

/// Names the host alone, since the rest of such a URL often holds a key.
pub(super) fn unreachable(setting: Reserved, url: &Url, cause: &Cause, advice: &str) -> Error {
    let cause = ego_http::root_cause(&**cause);
    let cause = crate::text::clip(cause.lines().next().unwrap_or_default().trim_end_matches('.'), 300);
    let host = &url[Position::BeforeHost..Position::AfterPort];
    Error::NoBrowser(format!("{} ({host}) gave no browser: {cause}. {advice}", setting.variable()))
}

pub(super) async fn connect(url: &Url) -> Result<Transport, Cause> {
    let connecting = async {
        if url.scheme().starts_with("ws") {
            return open_socket(url).await;
        }
        open_advertised(url, &ask_for_socket(url).await?).await
    };
    with_connect_timeout(connecting).await
}

pub(super) async fn with_connect_timeout(
    connecting: impl Future<Output = Result<Transport, Cause>>,
) -> Result<Transport, Cause> {
    tokio::time::timeout(CONNECT_TIMEOUT, connecting).await.map_err(|_| "it does not answer")?
}

async fn open_socket(url: &Url) -> Result<Transport, Cause> {
    Ok(Transport::websocket(without_login(url).as_str(), authorization(url).as_deref()).await?)
}

async fn ask_for_socket(url: &Url) -> Result<String, Cause> {
    let (server, path) = (Server::at(url)?, format!("{}/json/version", prefix_of(url)));
    let mut answer = server.send(&path, Request::default()).await?;
    if refuses_host_name(answer.body()) {
        answer = server.send(&path, Request::builder().header(HOST, ACCEPTED_HOST).body(Bytes::new())?).await?;
    }
    if !answer.status().is_success() {
        return Err(format!("/json/version answered HTTP {}", answer.status()).into());
    }
    let version: serde_json::Value = serde_json::from_slice(answer.body()).unwrap_or_default();
    Ok(version["webSocketDebuggerUrl"].as_str().ok_or("/json/version names no DevTools socket")?.to_owned())
}

/// Opens the advertised socket at the address that the operator named: behind a proxy or in a container, a server
/// knows neither its own host nor its prefix.
pub(super) async fn open_advertised(named: &Url, advertised: &str) -> Result<Transport, Cause> {
    let (mut socket, advertised) = (named.clone(), Url::parse(advertised)?);
    let _ = socket.set_scheme(if named.scheme() == "https" { "wss" } else { "ws" });
    if advertised.query().is_some() {
        socket.set_query(advertised.query());
        for (key, value) in named.query_pairs().filter(|(key, _)| advertised.query_pairs().all(|own| own.0 != *key)) {
            socket.query_pairs_mut().append_pair(&key, &value);
        }
    }
    let prefix = prefix_of(named).trim_end_matches("/wd/hub");
    if !advertised.path().starts_with(&format!("{prefix}/")) {
        socket.set_path(&format!("{prefix}{}", advertised.path()));
        // Some servers have their sockets outside the prefix.
        if let Ok(transport) = open_socket(&socket).await {
            return Ok(transport);
        }
    }
    socket.set_path(advertised.path());
    open_socket(&socket).await
}

/// The path under which the server's own paths lie.
fn prefix_of(url: &Url) -> &str {
    url.path().trim_end_matches('/').trim_end_matches("/json/version")
}
