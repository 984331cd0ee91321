//! What a remote server receives for the parts of its URL: the login, the prefix, the query and the host's name.

use std::{net::TcpListener, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::{Method, StatusCode},
};
use parking_lot::Mutex;
use serde_json::json;

use crate::support::{Home, server};

const HOST_REFUSAL: &str = "Host header is specified and is not an IP address or localhost.";

/// The requests that opening a tab makes of a server which advertises sockets and opens none. `url` has `PORT` in it.
/// Like Chromium, the server refuses a name as its host: here `localhost:PORT`, which is sure to resolve.
fn requests_for(variable: &'static str, url: &str) -> Vec<String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, received) = (listener.local_addr().unwrap().port(), Arc::new(Mutex::new(Vec::new())));
    let log = received.clone();
    let answer = move |request: Request| async move {
        let header = |name| request.headers().get(name).map_or("", |value| value.to_str().unwrap());
        let (status, body) = match (request.method(), header("upgrade")) {
            _ if header("host").starts_with("localhost:") => {
                return (StatusCode::INTERNAL_SERVER_ERROR, [("content-type", "text/html")], HOST_REFUSAL.to_owned());
            }
            (_, "websocket") => (StatusCode::NOT_FOUND, json!({})),
            (&Method::GET, _) => (StatusCode::OK, json!({ "webSocketDebuggerUrl": "ws://inside/devtools/B?own=1" })),
            _ => {
                let session = json!({ "sessionId": "S", "capabilities": { "se:cdp": "ws://inside/session/S/se/cdp" } });
                (StatusCode::OK, json!({ "value": session }))
            }
        };
        log.lock()
            .push(format!("{} {} {}", request.method(), request.uri(), header("authorization")).trim().to_owned());
        (status, [("content-type", "application/json")], body.to_string())
    };
    std::thread::spawn(|| server::serve(listener, Router::new().fallback(answer)));
    let mut home = Home::private();
    home.set(variable, url.replace("PORT", &port.to_string()));
    home.script("run", "await newTaskSpace('far'); await newTab('about:blank')").fails(1, "gave no browser");
    received.lock().clone()
}

#[test]
fn remote_webdriver_requests_all_carry_the_login_prefix_and_query() {
    let wanted = [
        "POST /grid/wd/hub/session",
        "GET /grid/session/S/se/cdp",
        "GET /session/S/se/cdp",
        "DELETE /grid/wd/hub/session/S",
    ];
    assert_eq!(
        requests_for("EGO_BROWSER_WEBDRIVER_URL", "http://me%40corp:p%40ss@127.0.0.1:PORT/grid/wd/hub?token=k"),
        // me@corp:p@ss
        wanted.map(|request| format!("{request}?token=k Basic bWVAY29ycDpwQHNz"))
    );
}

#[test]
fn remote_cdp_requests_carry_the_prefix_and_query() {
    assert_eq!(
        requests_for("EGO_BROWSER_CDP_URL", "http://127.0.0.1:PORT/chrome/?key=k"),
        ["GET /chrome/json/version?key=k", "GET /chrome/devtools/B?own=1&key=k", "GET /devtools/B?own=1&key=k"]
    );
}

#[test]
fn remote_cdp_reaches_a_browser_that_refuses_its_name() {
    assert_eq!(
        requests_for("EGO_BROWSER_CDP_URL", "http://localhost:PORT"),
        ["GET /json/version", "GET /devtools/B?own=1"]
    );
}
