//! A session on chromedriver or a Selenium Grid. WebDriver starts and ends the browser; DevTools does the rest.

use std::path::PathBuf;
use std::time::Duration;

use ego_cdp::Transport;
use ego_http::is_loopback;
use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use super::endpoint;
use super::http::{Cause, Server};
use super::relay::{self, Relay};
use crate::Result;
use crate::chromium::launch::behaviour_flags;
use crate::config::Reserved;

/// A Grid may queue the request until a node is free.
const SESSION_TIMEOUT: Duration = Duration::from_secs(120);
const END_TIMEOUT: Duration = Duration::from_secs(10);
/// A Grid ends a session that has had no WebDriver command for some minutes.
const KEEP_ALIVE: Duration = Duration::from_secs(45);

pub(crate) struct WebDriverSession(Client);

impl WebDriverSession {
    pub async fn open(address: &str, headless: bool) -> Result<(Self, Transport)> {
        let url = endpoint::parse(Reserved::WebDriver, address, &["http", "https"])?;
        let advice = "Check that chromedriver, or a Selenium Grid with a Chrome node, runs there.";
        let failed = |cause| endpoint::unreachable(Reserved::WebDriver, &url, &cause, advice);
        let session = Self::request(&url, headless).await.map_err(failed)?;
        match session.devtools(&url).await {
            Ok(transport) => Ok((session, transport)),
            Err(cause) => {
                session.end().await;
                Err(failed(cause))
            }
        }
    }

    async fn request(url: &Url, headless: bool) -> Result<Self, Cause> {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut flags = behaviour_flags(headless);
        #[cfg(unix)]
        if is_loopback(url) && rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox");
        }
        let wanted = json!({
            "browserName": "chrome",
            "unhandledPromptBehavior": "ignore",
            "goog:chromeOptions": { "args": flags, "excludeSwitches": ["disable-popup-blocking"] },
        });
        let mut builder = ClientBuilder::new(Relay(Server::at(url)?));
        builder.capabilities(serde_json::from_value::<Capabilities>(wanted)?);
        Ok(Self(timeout(SESSION_TIMEOUT, builder.connect(relay::ADDRESS)).await.map_err(|_| "no session came free")??))
    }

    fn capability(&self, name: &str) -> &Value {
        self.0.capabilities().and_then(|granted| granted.get(name)).unwrap_or(&Value::Null)
    }

    async fn devtools(&self, url: &Url) -> Result<Transport, Cause> {
        if let Some(socket) = self.capability("se:cdp").as_str() {
            return endpoint::with_connect_timeout(endpoint::open_advertised(url, socket)).await;
        }
        match self.capability("goog:chromeOptions")["debuggerAddress"].as_str() {
            Some(address) if is_loopback(url) => endpoint::connect(&Url::parse(&format!("http://{address}"))?).await,
            Some(_) => Err("a bare chromedriver offers DevTools to its own machine only".into()),
            None => Err("its session has no DevTools endpoint".into()),
        }
    }

    /// A folder on the browser's disk that goes away with the session.
    pub fn scratch_folder(&self) -> Option<PathBuf> {
        Some(format!("{}/downloads", self.capability("chrome")["userDataDir"].as_str()?).into())
    }

    pub async fn keep_alive(&self) {
        loop {
            tokio::time::sleep(KEEP_ALIVE).await;
            let _ = self.0.get_timeouts().await;
        }
    }

    pub async fn end(&self) {
        let _ = timeout(END_TIMEOUT, self.0.clone().close()).await;
    }
}
