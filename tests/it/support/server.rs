//! The loopback server that all tests share. `tests/README.md` lists its routes.

use std::{
    collections::{BTreeMap, HashMap},
    convert::Infallible,
    fs,
    net::TcpListener,
    sync::LazyLock,
    time::Duration,
};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::ws::{Message, WebSocketUpgrade},
    http::{HeaderMap, Method, Response, Uri, response::Builder},
    routing::any,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

use super::tests_path;

const HTML: &str = "text/html; charset=utf-8";
const SOCKET_DELAY: Duration = Duration::from_millis(900);

pub struct Server {
    port: u16,
    pages: Mutex<Vec<String>>,
    received: Mutex<Vec<Received>>,
}

/// A request, as the server got it.
#[derive(Debug, Clone, Serialize)]
pub struct Received {
    pub method: String,
    /// The path and query.
    pub url: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

pub fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let app = Router::new()
            .route("/_socket", any(answer_socket))
            .fallback(handle)
            .layer(axum::extract::DefaultBodyLimit::disable());
        std::thread::spawn(|| serve(listener, app));
        Server { port, pages: Mutex::default(), received: Mutex::default() }
    });
    &SERVER
}

#[tokio::main(flavor = "current_thread")]
pub async fn serve(listener: TcpListener, app: Router) {
    listener.set_nonblocking(true).unwrap();
    axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).await.unwrap();
}

async fn handle(method: Method, uri: Uri, headers: HeaderMap, body: Bytes) -> Response<Body> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers = headers.iter().map(|(name, value)| (name.to_string(), text(value.as_bytes()))).collect();
    let request = Received { method: method.to_string(), url: uri.to_string(), headers, body: text(&body) };
    server().received.lock().push(request.clone());
    let response = server().respond(&uri, request).await;
    response.unwrap_or_else(|| Response::builder().status(404).body(Body::empty()).unwrap())
}

impl Server {
    /// The URL of `path`, which has no leading slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// The same on another site.
    pub fn cross_url(&self, path: &str) -> String {
        format!("http://localhost:{}/{path}", self.port)
    }

    /// Serves `html` at a new URL.
    pub fn page(&self, html: &str) -> String {
        let mut pages = self.pages.lock();
        pages.push(self.fill_in(html, ""));
        self.url(&format!("_page/{}.html", pages.len() - 1))
    }

    /// The requests so far whose path and query contain `part`.
    pub fn received(&self, part: &str) -> Vec<Received> {
        let is_match = |request: &&Received| request.url.contains(part) && !request.url.starts_with("/_received");
        self.received.lock().iter().filter(is_match).cloned().collect()
    }

    /// `None` is a 404.
    async fn respond(&self, uri: &Uri, request: Received) -> Option<Response<Body>> {
        let query: HashMap<_, _> = url::form_urlencoded::parse(uri.query().unwrap_or("").as_bytes()).collect();
        let given = |name: &str| query.get(name).map(|value| value.to_string());
        let head = Response::builder().header("cache-control", "no-store");
        let typed = |head: Builder, kind| head.header("content-type", kind);
        let (head, body): (Builder, Body) = match uri.path() {
            "/_hang" => std::future::pending().await,
            "/_slow" => {
                tokio::time::sleep(Duration::from_millis(given("ms")?.parse().ok()?)).await;
                (head, "ok".into())
            }
            "/_sse" => (typed(head, "text/event-stream"), ticks()),
            "/_redirect" => {
                let head = head.status(given("code").as_deref().unwrap_or("302"));
                (head.header("location", given("to")?), Body::empty())
            }
            "/_status" => (head.status(given("code")?.as_str()), Body::empty()),
            "/_cookie" => (typed(head, HTML).header("set-cookie", given("set")?), "ok".into()),
            "/_basic" => match basic_login(&request, given("length")?.parse().ok()?) {
                Some(login) => (typed(head, HTML), format!("Welcome, {login}").into()),
                None => (head.status(401).header("www-authenticate", "Basic realm=\"Staff\""), "Staff only".into()),
            },
            "/_download" => {
                let name = utf8_percent_encode(&given("name")?, NON_ALPHANUMERIC).to_string();
                let head = head.header("content-disposition", format!("attachment; filename*=UTF-8''{name}"));
                let body = given("body").unwrap_or_default();
                let body = match given("ms") {
                    Some(ms) => slow_to_end(body, Duration::from_millis(ms.parse().ok()?)),
                    None => body.into(),
                };
                (typed(head, "application/octet-stream"), body)
            }
            "/_echo" => (typed(head, "text/plain; charset=utf-8"), serde_json::to_string(&request).ok()?.into()),
            "/_received" => (head, serde_json::to_string(&self.received(&given("part")?)).ok()?.into()),
            "/_page" => (head, self.page(&request.body).into()),
            path => match path.strip_prefix("/_page/").and_then(|name| name.strip_suffix(".html")) {
                Some(number) => {
                    (typed(head, HTML), self.pages.lock().get(number.parse::<usize>().ok()?)?.clone().into())
                }
                None if path.starts_with("/_injected/") => {
                    let module = tests_path("../crates/ego-driver/js/injected").join(path.rsplit('/').next()?);
                    (typed(head, "text/javascript"), fs::read(module).ok()?.into())
                }
                None => self.file(head, &percent_decode_str(&path[1..]).decode_utf8().ok()?)?,
            },
        };
        head.body(body).ok()
    }

    fn file(&self, mut head: Builder, path: &str) -> Option<(Builder, Body)> {
        let file = ["fixtures", "cases"].map(tests_path).into_iter().find_map(|root| {
            let root = root.canonicalize().ok()?;
            root.join(path).canonicalize().ok().filter(|file| file.starts_with(&root) && file.is_file())
        })?;
        let kind = match file.extension().and_then(|extension| extension.to_str()) {
            Some("html") => HTML,
            Some("js" | "mjs") => "text/javascript",
            Some("css") => "text/css",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            Some("txt") => "text/plain; charset=utf-8",
            _ => "application/octet-stream",
        };
        head = head.header("content-type", kind);
        let extra = fs::read_to_string(file.with_added_extension("headers")).unwrap_or_default();
        for (name, value) in extra.lines().filter_map(|line| line.split_once(':')) {
            head.headers_mut()?.insert(name.parse::<axum::http::HeaderName>().ok()?, value.trim().parse().ok()?);
        }
        let folder = path.split_inclusive('/').next().filter(|first| first.ends_with('/')).unwrap_or("");
        Some(match String::from_utf8(fs::read(file).ok()?) {
            Ok(html) if kind == HTML => (head, self.fill_in(&html, folder).into()),
            Ok(text) => (head, text.into()),
            Err(binary) => (head, binary.into_bytes().into()),
        })
    }

    fn fill_in(&self, html: &str, folder: &str) -> String {
        html.replace("{{BASE}}", &self.url(folder)).replace("{{CROSS}}", &self.cross_url(folder))
    }
}

/// The padding is more than a browser reads to tell a file's type, so that the download begins at once.
fn slow_to_end(start: String, delay: Duration) -> Body {
    use futures_util::{StreamExt, stream};

    let end = stream::once(tokio::time::sleep(delay)).map(|()| String::new());
    Body::from_stream(stream::iter([start + &" ".repeat(4096)]).chain(end).map(Ok::<_, Infallible>))
}

/// The request's `name:password`, if the password has this length. So no URL needs to hold the password itself.
fn basic_login(request: &Received, length: usize) -> Option<String> {
    let encoded = request.headers.get("authorization")?.strip_prefix("Basic ")?;
    let login = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    (login.split_once(':')?.1.len() == length).then_some(login)
}

/// Answers each message of a WebSocket with its text in capitals, after `SOCKET_DELAY`. One that ends in a question
/// mark is acknowledged at once with "ok".
async fn answer_socket(uri: Uri, upgrade: WebSocketUpgrade) -> Response<Body> {
    let record = move |method: &str, body: &str| {
        let (method, url, body) = (method.into(), uri.to_string(), body.into());
        server().received.lock().push(Received { method, url, headers: BTreeMap::new(), body });
    };
    record("OPEN", "");
    upgrade.on_upgrade(async move |mut socket| {
        while let Some(Ok(Message::Text(text))) = socket.recv().await {
            record("MESSAGE", &text);
            if text.ends_with('?') {
                let _ = socket.send(Message::text("ok")).await;
            }
            tokio::time::sleep(SOCKET_DELAY).await;
            let _ = socket.send(Message::text(text.to_uppercase())).await;
        }
    })
}

fn ticks() -> Body {
    let every = tokio::time::interval(Duration::from_millis(200));
    Body::from_stream(futures_util::stream::unfold(every, |mut every| async {
        every.tick().await;
        Some((Ok::<_, Infallible>("data: tick\n\n"), every))
    }))
}
