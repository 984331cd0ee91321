//! HTTP requests from the caller's process, without the browser or its cookies.

use std::time::Duration;

use ego_driver::internal::{LEAVE_SANDBOX, SavedSettings, is_offline, is_sandboxed};
use ego_driver::{Agent, Fetch, ProfileSettings};
use ego_http::{is_loopback, root_cause};
use reqwest::{
    Method, Response,
    header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderMap},
    redirect::Policy,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{NoArgs, evaluate::FetchArgs, files::parse_encoding, history};
use crate::{Effect, Failure, Helper, Seconds, Session, limits::MAX_MESSAGE_BYTES};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const ERROR_BODY_CHARS: usize = 200;
const STOP_CHECK: &str = "checkNotStopped";
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(100);
const PROFILE_QUERY: &str = "chosenProfile";
const WRITE_CHECK: &str = "checkWrite";

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::composed("serverFetch", &["url"], "Fetch a URL from outside the browser, without its cookies.", fetch)
            .details("Gives the body as text. A failure status throws, as in `HTTP 404`.")
            .example("const items = JSON.parse(await serverFetch('https://example.com/items.json'))"),
        Helper::agent(STOP_CHECK, &[], "", async |agent: Agent, _: NoArgs| agent.check_not_stopped())
            .with_effect(Effect::None)
            .unlisted()
            .unrecorded(),
        Helper::agent(PROFILE_QUERY, &[], "", async |agent: Agent, _: NoArgs| {
            Ok::<_, Failure>(agent.space().ok().map(|it| it.profile))
        })
        .with_effect(Effect::None)
        .unlisted()
        .unrecorded(),
        Helper::agent(WRITE_CHECK, &["url"], "", check_write).with_effect(Effect::None).unlisted().unrecorded(),
        history::helper(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ServerFetchArgs {
    #[serde(flatten)]
    request: FetchArgs,
    /// Default 20.
    timeout: Option<Seconds>,
}

async fn fetch(session: Session, args: ServerFetchArgs) -> Result<String, Failure> {
    check_not_stopped(&session).await?;
    tokio::select! {
        stopped = wait_for_stop(&session) => stopped,
        fetched = fetch_body(&session, args) => fetched,
    }
}

async fn check_not_stopped(session: &Session) -> Result<(), Failure> {
    if session.caller.is_all_stopped() { session.call(STOP_CHECK, Vec::new()).await.map(drop) } else { Ok(()) }
}

/// A run with no space may have no connection to the daemon, so nothing tells it of a stop.
async fn wait_for_stop(session: &Session) -> Result<String, Failure> {
    loop {
        tokio::time::sleep(STOP_CHECK_INTERVAL).await;
        check_not_stopped(session).await?;
    }
}

async fn fetch_body(session: &Session, args: ServerFetchArgs) -> Result<String, Failure> {
    let caller = &session.caller;
    if caller.allowed_folders().is_some() {
        return Err(Failure::permanent("refused", "serverFetch is not available here. Use browserFetch."));
    }
    let ServerFetchArgs { request: args, timeout } = args;
    let encoding = parse_encoding(args.encoding.as_deref())?;
    let url = Url::parse(&args.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Failure::invalid_argument("serverFetch: url must be a whole http or https URL."))?;
    // Credentials and query strings can be secrets, so errors leave them out.
    let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
    let method = args.method.as_deref().unwrap_or("GET").to_uppercase();
    let method: Method = method.parse().map_err(|error| Failure::invalid_argument(format!("serverFetch: {error}.")))?;
    let timeout = timeout.map_or(DEFAULT_TIMEOUT, |seconds| seconds.0);
    let is_guarded = !method.is_safe() && ask_to_write(session, &method, &args).await?;

    let settings = settings_of_profile(session).await?;
    // It is recorded first, since a run that is stopped meanwhile can record nothing more.
    let recorded = match method.is_safe() {
        true => None,
        false => Some(history::record_request(session, method.as_str(), &args.url, args.body.as_deref()).await),
    };
    let response =
        send(method, url, &args, timeout, &settings, is_guarded).await.map_err(|error| failure(&place, error))?;
    let status = response.status();
    if let Some(id) = recorded {
        history::record_answer(session, id, status.as_u16()).await;
    }
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).map(str::to_owned);
    let body = read_body(response).await.map_err(|error| failure(&place, error))?;
    let body = body.ok_or_else(|| Failure::too_large("The response", MAX_MESSAGE_BYTES))?;
    let text = || ego_http::decode(&body, encoding, content_type.as_deref());
    if !status.is_success() {
        let start: String = text().unwrap_or_default().chars().take(ERROR_BODY_CHARS).collect();
        let error = ego_driver::Error::Http { status: status.as_u16(), url: place, excerpt: format!(": {start:?}") };
        return Err(error.into());
    }
    match &args.save_as {
        Some(path) => {
            let path = caller.write(path, &body)?;
            history::record_download(session, &args.url, path.clone()).await;
            Ok(path.display().to_string())
        }
        None => text().map_err(|error| Failure::invalid_argument(error.in_answer_from(&place))),
    }
}

/// Those of the chosen space's profile, or of the default one. The daemon is asked only if that makes a difference.
async fn settings_of_profile(session: &Session) -> Result<ProfileSettings, Failure> {
    let saved = SavedSettings::read(session.caller.home())?;
    let default = saved.of(None);
    if saved.all().values().all(|settings| *settings == default) {
        return Ok(default);
    }
    let profile: Option<String> = session.call(PROFILE_QUERY, Vec::new()).await?.parse()?;
    Ok(saved.of(profile.as_deref()))
}

async fn check_write(agent: Agent, args: FetchArgs) -> ego_driver::Result<bool> {
    let FetchArgs { url, method, headers, body, .. } = args;
    agent.check_write(&url, Fetch { method, headers, body, ..Fetch::default() })
}

/// Fails if the write may not leave. True if writes are guarded at all.
async fn ask_to_write(session: &Session, method: &Method, args: &FetchArgs) -> Result<bool, Failure> {
    // A run with no space need not start the daemon, unless the person guards some profile.
    if !session.has_called_backend() && !ego_driver::internal::guards_writes(session.caller.home()) {
        return Ok(false);
    }
    let request = json!({ "method": method.as_str(), "headers": args.headers, "body": args.body });
    session.call(WRITE_CHECK, vec![args.url.as_str().into(), request]).await?.parse()
}

/// The guard has judged one site, so a redirect may not take the write to another.
fn keep_write_on_site() -> Policy {
    Policy::custom(|attempt| {
        let repeats_write = matches!(attempt.status().as_u16(), 307 | 308);
        match attempt.previous().first() {
            Some(first) if repeats_write && first.host() != attempt.url().host() => attempt.stop(),
            _ => Policy::default().redirect(attempt),
        }
    })
}

async fn send(
    method: Method,
    url: Url,
    args: &FetchArgs,
    timeout: Duration,
    settings: &ProfileSettings,
    is_guarded: bool,
) -> reqwest::Result<Response> {
    let client = ego_http::client_builder_trusting(&settings.certificates()).timeout(timeout);
    let client = match &settings.proxy {
        // As in the browser, a proxy is not asked for this machine's own servers.
        _ if is_loopback(&url) => client.no_proxy(),
        Some(proxy) => {
            let bypass = format!("localhost,127.0.0.0/8,::1,{}", settings.proxies().bypass.join(","));
            client.proxy(reqwest::Proxy::all(proxy.expose())?.no_proxy(reqwest::NoProxy::from_string(&bypass)))
        }
        None => client,
    };
    let client = if is_guarded { client.redirect(keep_write_on_site()) } else { client };
    let mut defaults = HeaderMap::new();
    // Some servers refuse a POST that states no length, even if it has no body.
    if args.body.as_ref().is_none_or(String::is_empty) && [Method::POST, Method::PUT, Method::PATCH].contains(&method) {
        defaults.insert(CONTENT_LENGTH, 0.into());
    }
    let mut request = client.default_headers(defaults).build()?.request(method, url);
    for (name, value) in &args.headers {
        request = request.header(name, value);
    }
    if let Some(body) = &args.body {
        request = request.body(body.clone());
    }
    request.send().await
}

/// Gives `None` as soon as the body, once decompressed, is over the limit.
async fn read_body(mut response: Response) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > MAX_MESSAGE_BYTES {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

fn failure(place: &str, error: reqwest::Error) -> Failure {
    let error = error.without_url();
    let cause = root_cause(&error);
    if error.is_builder() {
        Failure::invalid_argument(format!("serverFetch: {cause}."))
    } else if error.is_timeout() {
        Failure::transient("timeout", format!("serverFetch timed out on {place}. Raise {{timeout}} if it is slow."))
    } else if is_sandboxed() && is_offline() {
        Failure::permanent("fetch_failed", format!("serverFetch could not fetch {place}: {cause}. {LEAVE_SANDBOX}"))
    } else {
        Failure::transient("fetch_failed", format!("serverFetch could not fetch {place}: {cause}"))
    }
}
