//! HTTP requests from the caller's process, without the browser or its cookies.

use std::{sync::Arc, time::Duration};

use encoding_rs::{Encoding, UTF_8};
use schemars::JsonSchema;
use serde::Deserialize;
use ureq::{Agent, Body, http, tls::TlsConfig};

use super::escapes::FetchArgs;
use crate::{Caller, Failure, Helper, Seconds, limits::MAX_MESSAGE_BYTES};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const ERROR_BODY_CHARS: usize = 200;

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::caller("serverFetch", &["url"], "Fetch a URL from outside the browser, without its cookies.", fetch)
            .details("Gives the body as text. A failure status throws, as in `HTTP 404`.")
            .example("const items = JSON.parse(await serverFetch('https://example.com/items.json'))"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ServerFetchArgs {
    #[serde(flatten)]
    request: FetchArgs,
    /// Default 20.
    timeout: Option<Seconds>,
}

async fn fetch(caller: Caller, args: ServerFetchArgs) -> Result<String, Failure> {
    if caller.fence().is_some() {
        return Err(Failure::permanent("refused", "serverFetch is not available here. Use browserFetch."));
    }
    tokio::task::spawn_blocking(move || fetch_blocking(&caller, &args)).await.map_err(Failure::internal)?
}

fn fetch_blocking(
    caller: &Caller,
    ServerFetchArgs { request: args, timeout }: &ServerFetchArgs,
) -> Result<String, Failure> {
    let url = url::Url::parse(&args.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Failure::invalid_argument("serverFetch: url must be a whole http or https URL."))?;
    // Credentials and query strings can be secrets, so errors leave them out.
    let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
    let mut response = send(&url, args, *timeout).map_err(|error| failure(&place, error))?;
    let reader = response.body_mut().as_reader();
    let bytes =
        crate::limits::read_at_most(reader, MAX_MESSAGE_BYTES).map_err(|error| failure(&place, error.into()))?;
    let bytes = bytes.ok_or_else(|| Failure::too_large("The response", MAX_MESSAGE_BYTES))?;
    let encoding = response.body().charset().and_then(|label| Encoding::for_label(label.as_bytes()));
    let text = || encoding.unwrap_or(UTF_8).decode(&bytes).0;
    let status = response.status();
    if !status.is_success() {
        let start: String = text().chars().take(ERROR_BODY_CHARS).collect();
        let message = format!("serverFetch: HTTP {status} from {place}: {start:?}");
        let may_pass = status.is_server_error() || status == http::StatusCode::TOO_MANY_REQUESTS;
        let failure = if may_pass { Failure::transient } else { Failure::permanent };
        return Err(failure("http_status", message));
    }
    match &args.save_as {
        Some(path) => Ok(caller.write(path, &bytes)?.display().to_string()),
        None => Ok(text().into_owned()),
    }
}

fn send(url: &url::Url, args: &FetchArgs, timeout: Option<Seconds>) -> Result<http::Response<Body>, ureq::Error> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build than aws-lc")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let agent: Agent = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
        .timeout_global(Some(timeout.map_or(DEFAULT_TIMEOUT, |seconds| seconds.0)))
        .user_agent(concat!("ego-browser/", env!("CARGO_PKG_VERSION")))
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_loopback(url)))
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .build()
        .into();
    let method = args.method.as_deref().unwrap_or("GET").to_uppercase();
    let request = http::Request::builder().method(method.as_str()).uri(url.as_str());
    let request = args.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    match &args.body {
        Some(body) => agent.run(request.body(body)?),
        None => agent.run(request.body(())?),
    }
}

/// As in the browser, a proxy is not asked for this machine's own servers.
fn is_loopback(url: &url::Url) -> bool {
    match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    }
}

fn failure(place: &str, error: ureq::Error) -> Failure {
    match error {
        ureq::Error::Http(error) => Failure::invalid_argument(format!("serverFetch: {error}.")),
        ureq::Error::Timeout(_) => {
            Failure::transient("timeout", format!("serverFetch timed out on {place}. Raise {{timeout}} if it is slow."))
        }
        error => Failure::transient("fetch_failed", format!("serverFetch could not fetch {place}: {error}")),
    }
}
