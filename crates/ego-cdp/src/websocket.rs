use std::io;
use std::time::Duration;

use futures_util::future::ready;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio_tungstenite::Connector;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::handshake::client::Request;
use tokio_tungstenite::tungstenite::http::header::{AUTHORIZATION, HOST};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::Transport;
use crate::transport::MAX_MESSAGE_BYTES;

/// Proxies hang up on a connection that stays silent.
const PING_AFTER: Duration = Duration::from_secs(20);

/// The `Host` to give when [`refuses_host_name`].
pub const ACCEPTED_HOST: &str = "localhost";

/// Whether an answer's body is Chromium's refusal to be called by a name, such as a container's.
pub fn refuses_host_name(body: &[u8]) -> bool {
    body.starts_with(b"Host header is specified")
}

impl Transport {
    /// A `ws://` or `wss://` endpoint. TLS trusts the system's authorities, or those in `SSL_CERT_FILE`.
    pub async fn websocket(url: &str, authorization: Option<&str>) -> io::Result<Self> {
        let mut request = url.into_client_request().map_err(io::Error::other)?;
        if let Some(authorization) = authorization {
            request.headers_mut().insert(AUTHORIZATION, authorization.parse().map_err(io::Error::other)?);
        }
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let disable_nagle = true;
        let connect = |request: Request| {
            let is_secure = request.uri().scheme_str() == Some("wss");
            let connector = if is_secure { Connector::Rustls(ego_http::tls_config()) } else { Connector::Plain };
            tokio_tungstenite::connect_async_tls_with_config(request, Some(config), disable_nagle, Some(connector))
        };
        let connected = match connect(request.clone()).await {
            Err(Error::Http(refusal)) if refusal.body().as_deref().is_some_and(refuses_host_name) => {
                request.headers_mut().insert(HOST, ACCEPTED_HOST.parse().map_err(io::Error::other)?);
                connect(request).await
            }
            connected => connected,
        };
        let (mut writer, reader) = connected.map_err(io::Error::other)?.0.split();

        let (outgoing, mut queue) = mpsc::unbounded_channel::<serde_json::Value>();
        tokio::spawn(async move {
            loop {
                let message = match tokio::time::timeout(PING_AFTER, queue.recv()).await {
                    Ok(Some(call)) => Message::text(call.to_string()),
                    Ok(None) => return writer.close().await,
                    Err(_) => Message::Ping(Default::default()),
                };
                writer.feed(message).await?;
                if queue.is_empty() {
                    writer.flush().await?;
                }
            }
        });
        let incoming = reader.take_while(|message| ready(message.is_ok())).filter_map(|message| {
            ready(if let Ok(Message::Text(text)) = message {
                Some(crate::Message::json(text.as_str().to_owned()))
            } else {
                None
            })
        });
        Ok(Self { outgoing, incoming: incoming.boxed() })
    }
}
