//! HTTP requests to an address that the operator gave. Each carries its login and its query.

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::header::AUTHORIZATION;
use hyper::{Request, Response};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use percent_encoding::percent_decode_str;
use url::Url;

const MAX_ANSWER_BYTES: usize = 16 << 20;

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone)]
pub(super) struct Server {
    pub url: Url,
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
}

impl Server {
    pub fn at(url: &Url) -> Result<Self, Cause> {
        let mut authorities = rustls::RootCertStore::empty();
        authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[expect(deprecated, reason = "ring is far lighter to build than aws-lc")]
        let tls = rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(authorities)
            .with_no_client_auth();
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1().build();
        Ok(Self { url: url.clone(), client: Client::builder(TokioExecutor::new()).build(connector) })
    }

    pub async fn send(&self, path: &str, mut request: Request<Bytes>) -> Result<Response<Bytes>, Cause> {
        let mut url = without_login(&self.url);
        url.set_path(path);
        *request.uri_mut() = url.as_str().parse()?;
        if let Some(authorization) = authorization(&self.url) {
            request.headers_mut().insert(AUTHORIZATION, authorization.parse()?);
        }
        let (head, body) = self.client.request(request.map(Full::new)).await?.into_parts();
        Ok(Response::from_parts(head, Limited::new(body, MAX_ANSWER_BYTES).collect().await?.to_bytes()))
    }
}

/// The innermost error, which is the one that says what happened.
pub(super) fn root_of(cause: &Cause) -> String {
    let root = std::iter::successors(Some(&**cause as &dyn std::error::Error), |error| error.source()).last();
    root.map(ToString::to_string).unwrap_or_default()
}

pub(super) fn authorization(url: &Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    (login != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>())))
}

pub(super) fn without_login(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url
}
