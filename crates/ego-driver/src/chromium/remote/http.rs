//! HTTP requests to an address that the operator gave. Each carries its login and its query.

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use hyper::header::AUTHORIZATION;
use hyper::{Request, Response};
use percent_encoding::percent_decode_str;
use reqwest::{Body, Client, redirect};
use url::Url;

const MAX_ANSWER_BYTES: usize = 16 << 20;

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone)]
pub(super) struct Server {
    pub url: Url,
    client: Client,
}

impl Server {
    pub fn at(url: &Url) -> Result<Self, Cause> {
        // The DevTools socket that follows goes straight to this address, so these requests do too.
        let client = ego_http::client_builder().no_proxy().redirect(redirect::Policy::none()).build()?;
        Ok(Self { url: url.clone(), client })
    }

    pub async fn send(&self, path: &str, mut request: Request<Bytes>) -> Result<Response<Bytes>, Cause> {
        let mut url = without_login(&self.url);
        url.set_path(path);
        *request.uri_mut() = url.as_str().parse()?;
        if let Some(authorization) = authorization(&self.url) {
            request.headers_mut().insert(AUTHORIZATION, authorization.parse()?);
        }
        // The URL may hold a key, so errors leave it out.
        let response = self.client.execute(request.try_into()?).await.map_err(reqwest::Error::without_url)?;
        let (head, body) = Response::<Body>::from(response).into_parts();
        Ok(Response::from_parts(head, Limited::new(body, MAX_ANSWER_BYTES).collect().await?.to_bytes()))
    }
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
