//! One request to an HTTP proxy, with its login.

use std::error::Error;
use std::time::Duration;

use http_body_util::Empty;
use hyper::body::{Body, Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::{HOST, PROXY_AUTHENTICATE, PROXY_AUTHORIZATION};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::SET_PROXY;
use crate::{ProfileSettings, Proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// No site can have this host.
const UNUSED_HOST: &str = "ego-browser.invalid:443";

type Cause = Box<dyn Error + Send + Sync>;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(super) struct Upstream {
    pub proxy: Proxy,
    tls: Option<TlsConnector>,
}

/// Fails, with the reason, if the proxy cannot be reached or refuses its login. No site is contacted.
pub async fn check_proxy(proxy: &Proxy, settings: &ProfileSettings) -> Result<(), String> {
    let upstream = Upstream::new(proxy, settings);
    if !proxy.has_login() {
        // The browser may have a way of its own to sign in, such as Kerberos.
        return upstream.connect().await.map(drop);
    }
    let request = Request::connect(UNUSED_HOST).header(HOST, UNUSED_HOST).body(Empty::<Bytes>::new());
    let sending = upstream.send(request.map_err(|error| error.to_string())?);
    timeout(CONNECT_TIMEOUT, sending).await.map_err(|_| upstream.unreachable("it does not answer"))?.map(drop)
}

impl Upstream {
    pub fn new(proxy: &Proxy, settings: &ProfileSettings) -> Self {
        let tls = proxy.is_tls().then(|| ego_http::tls_config_trusting(&settings.certificates()).into());
        Self { proxy: proxy.clone(), tls }
    }

    /// The error is a sentence for the agent.
    pub async fn send<B>(&self, mut request: Request<B>) -> Result<Response<Incoming>, String>
    where
        B: Body<Data: Send, Error: Into<Cause>> + Send + 'static,
    {
        let (proxy, stream) = (&self.proxy, self.connect().await?);
        request
            .headers_mut()
            .extend(proxy.authorization().and_then(|it| Some((PROXY_AUTHORIZATION, it.parse().ok()?))));
        let exchange = async {
            let (mut sender, connection) =
                http1::Builder::new().preserve_header_case(true).handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection.with_upgrades());
            sender.send_request(request).await
        };
        let response = exchange.await.map_err(|error| format!("The proxy {proxy} gave no answer: {error}."))?;
        if response.status() != StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            return Ok(response);
        }
        let mut challenges = response.headers().get_all(PROXY_AUTHENTICATE).iter();
        let takes_basic = challenges.any(|it| it.to_str().is_ok_and(|it| it.to_lowercase().contains("basic")));
        let problem = match (takes_basic, proxy.has_login()) {
            (false, _) => "wants a kind of login other than Basic, which is the only one that we can give it",
            (true, true) => "refused its name and password",
            (true, false) => "wants a login",
        };
        Err(format!("The proxy {proxy} {problem}. {SET_PROXY}"))
    }

    async fn connect(&self) -> Result<Box<dyn Stream>, String> {
        let (host, port) = self.proxy.host_and_port();
        let host = host.trim_matches(['[', ']']).to_owned();
        let connecting = async {
            let stream = TcpStream::connect((host.as_str(), port)).await?;
            stream.set_nodelay(true)?;
            Ok::<Box<dyn Stream>, Cause>(match &self.tls {
                Some(tls) => Box::new(tls.connect(host.clone().try_into()?, stream).await?),
                None => Box::new(stream),
            })
        };
        let connected =
            timeout(CONNECT_TIMEOUT, connecting).await.map_err(|_| self.unreachable("it does not answer"))?;
        connected.map_err(|error| self.unreachable(&error.to_string()))
    }

    fn unreachable(&self, cause: &str) -> String {
        format!("The proxy {} is out of reach: {cause}. {SET_PROXY}", self.proxy)
    }
}
