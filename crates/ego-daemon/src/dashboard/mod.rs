//! The dashboard's web server. It listens on loopback, needs a token, and cannot be reached from an agent's tab.

mod access;
mod connection;
mod files;
mod updates;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Router,
    extract::{State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use ego_driver::Driver;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::net::TcpSocket;

use self::access::Keys;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: &[(&str, &str, &str)] = &[
    ("/", HTML, include_str!("assets/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("assets/style.css")),
    ("/main.js", SCRIPT, include_str!("assets/main.js")),
    ("/connection.js", SCRIPT, include_str!("assets/connection.js")),
    ("/dom.js", SCRIPT, include_str!("assets/dom.js")),
    ("/chrome.js", SCRIPT, include_str!("assets/chrome.js")),
    ("/history.js", SCRIPT, include_str!("assets/history.js")),
    ("/input.js", SCRIPT, include_str!("assets/input.js")),
    ("/list.js", SCRIPT, include_str!("assets/list.js")),
    ("/notify.js", SCRIPT, include_str!("assets/notify.js")),
    ("/sheets.js", SCRIPT, include_str!("assets/sheets.js")),
    ("/write-prompt.js", SCRIPT, ego_driver::internal::WRITE_PROMPT_SCRIPT),
    ("/writes.js", SCRIPT, include_str!("assets/writes.js")),
    ("/words.js", SCRIPT, include_str!("assets/words.js")),
    ("/screen.js", SCRIPT, include_str!("assets/screen.js")),
];
/// Room for 32 MB of chosen files, in base64.
const MAX_MESSAGE_BYTES: usize = 48 << 20;

/// The dashboard's links. They hold its keys, so show them only to the person.
#[derive(Serialize, Deserialize)]
pub struct DashboardAddress {
    /// The port on 127.0.0.1.
    pub port: u16,
    /// Works until the daemon ends.
    pub url: String,
    /// Works once, so it may pass through a command line that other users can see.
    pub single_use_url: String,
}

/// Its port is held from the start, so that every browser can be launched unable to reach it. Nothing listens there
/// until the person asks.
pub(crate) struct Dashboard {
    pub port: u16,
    reserved: Mutex<Option<TcpSocket>>,
    keys: Arc<Keys>,
}

impl Dashboard {
    pub fn reserve() -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
        Ok(Self { port: socket.local_addr()?.port(), reserved: Mutex::new(Some(socket)), keys: Arc::new(Keys::new()?) })
    }

    /// Whether the person has it open.
    pub fn is_watched(&self) -> bool {
        self.keys.has_viewers()
    }

    pub fn open(&self, driver: &Driver) -> io::Result<DashboardAddress> {
        if let Some(socket) = self.reserved.lock().take() {
            let listener =
                axum::serve::ListenerExt::tap_io(socket.listen(64)?, |stream| drop(stream.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, routes(driver.clone(), self.keys.clone())).into_future());
        }
        let url = |key: &str| format!("http://127.0.0.1:{}/#{key}", self.port);
        Ok(DashboardAddress {
            port: self.port,
            url: url(&self.keys.token),
            single_use_url: url(&self.keys.new_single_use_key()?),
        })
    }
}

fn routes(driver: Driver, keys: Arc<Keys>) -> Router {
    let files = FILES.iter().fold(Router::new(), |router, (path, kind, text)| {
        router.route(path, get(async || ([(header::CONTENT_TYPE, *kind)], *text)))
    });
    let routes = files.route("/live", get(upgrade)).route("/file/{key}/{space}/{path}", get(files::serve));
    routes.layer(middleware::from_fn(access::check_origin)).with_state((driver, keys))
}

/// The key comes as the second subprotocol, which keeps it out of the URL.
async fn upgrade(
    State((driver, keys)): State<(Driver, Arc<Keys>)>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    let offered = headers.get(header::SEC_WEBSOCKET_PROTOCOL).and_then(|value| value.to_str().ok());
    let key = offered.and_then(|offered| offered.split(',').nth(1)).filter(|_| headers.contains_key(header::ORIGIN));
    let Some(viewer) = key.and_then(|key| keys.admit(key.trim())) else {
        return (StatusCode::FORBIDDEN, "Run `ego-browser dashboard` for a link.").into_response();
    };
    let request = request.protocols(["ego"]).max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    request.on_upgrade(async move |socket| {
        let _viewer = viewer;
        connection::serve(socket, &driver, &keys).await;
    })
}
