//! Made-up answers to a space's requests.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::{FulfillRequest, Request, RequestId};
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::text::clip;
use crate::{Error, Result};

/// Every mocked answer has this header.
pub(crate) const HEADER: &str = "x-ego-mock";
/// The protocol's reason for an abort. To the page it is a failure like any other, and our records can tell it apart.
pub(super) const ABORT: &str = "BlockedByClient";

pub(crate) fn is_abort(error: &str) -> bool {
    error == "net::ERR_BLOCKED_BY_CLIENT.Inspector"
}

/// An answer for the requests that match. [`Mock::new`] gives an empty one with the status 200.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mock {
    /// A part of the URL. With `*`, which is any text, it must reach the end of the URL or of its path.
    pub pattern: String,
    /// `None` is every method.
    pub method: Option<String>,
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: String,
    pub delay: Duration,
    pub action: MockAction,
}

/// What happens to a request after the delay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MockAction {
    Answer,
    /// It fails as if the connection had.
    Abort,
    /// It goes to the real server.
    Continue,
}

impl Mock {
    pub fn new(pattern: impl Into<String>) -> Self {
        Self {
            pattern: pattern.into(),
            method: None,
            status: 200,
            headers: BTreeMap::new(),
            body: String::new(),
            delay: Duration::ZERO,
            action: MockAction::Answer,
        }
    }

    /// The same mock with this body, which is declared as JSON unless a header says otherwise.
    pub fn json(mut self, body: &serde_json::Value) -> Self {
        if !self.headers.keys().any(|name| name.eq_ignore_ascii_case("content-type")) {
            self.headers.insert("content-type".into(), "application/json".into());
        }
        Self { body: body.to_string(), ..self }
    }

    /// The browser would leave a request hanging on an answer that it cannot use.
    pub(crate) fn checked(mut self) -> Result<Self> {
        let invalid = |problem: String| Err(Error::InvalidArgument(problem));
        if self.pattern.is_empty() || !self.pattern.bytes().all(|byte| byte.is_ascii_graphic()) {
            return invalid("A mock's pattern is a part of a URL as it is sent: '/api/items', '/a%20b' or '*'.".into());
        }
        let scheme = self.pattern.split_once("://").map(|(scheme, _)| scheme);
        if scheme.is_some_and(|scheme| ["file", "ws", "wss"].contains(&scheme)) {
            return invalid("Only http: and https: requests can be mocked.".into());
        }
        if !(200..=599).contains(&self.status) {
            return invalid(format!("A mock's status is from 200 to 599, not {}.", self.status));
        }
        self.method = self.method.map(|method| method.to_ascii_uppercase());
        if let Some(method) = self.method.as_ref().filter(|method| method.parse::<Method>().is_err()) {
            return invalid(format!("{:?} is no HTTP method.", clip(method, 60)));
        }
        for (name, value) in &self.headers {
            if name.parse::<HeaderName>().is_err() || value.parse::<HeaderValue>().is_err() {
                return invalid(format!("The header {:?} has a name or value that HTTP forbids.", clip(name, 60)));
            }
        }
        Ok(self)
    }

    /// Such as `POST /api/order`.
    pub(crate) fn label(&self) -> String {
        self.method.iter().map(|method| format!("{method} ")).chain([self.pattern.clone()]).collect()
    }

    /// A wildcard that every URL of ours matches.
    pub(super) fn wildcard(&self) -> String {
        format!("*{}*", self.pattern)
    }

    pub(super) fn matches(&self, request: &Request) -> bool {
        let method = preflight_method(request).unwrap_or(&request.method);
        self.method.as_ref().is_none_or(|own| own == method) && self.matches_url(&request.url)
    }

    fn matches_url(&self, url: &str) -> bool {
        if !self.pattern.contains('*') {
            return url.contains(&self.pattern);
        }
        let (wildcard, without_query) = (format!("*{}", self.pattern), url.split('?').next().unwrap_or(url));
        matches_wildcard(&wildcard, url) || matches_wildcard(&wildcard, without_query)
    }

    pub(super) fn answer(&self, request_id: RequestId, request: &Request) -> FulfillRequest {
        let mut headers = cors_headers(request);
        let guessed = Url::parse(&request.url).ok().and_then(|url| mime_guess::from_path(url.path()).first_raw());
        let by_content = if self.body.trim_start().starts_with('<') { "text/html" } else { "text/plain" };
        headers.insert("content-type".into(), format!("{}; charset=utf-8", guessed.unwrap_or(by_content)));
        // Else the page's memory cache could keep the answer after the mock has gone.
        headers.insert("cache-control".into(), "no-cache".into());
        let names: Vec<_> = self.headers.keys().map(String::as_str).collect();
        if headers.contains_key("access-control-allow-origin") && !names.is_empty() {
            headers.insert("access-control-expose-headers".into(), names.join(", "));
        }
        headers.extend(self.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone())));
        fulfil(request_id, self.status, headers, &self.body)
    }
}

/// Whether all of the text matches, where `*` is any text.
pub(super) fn matches_wildcard(wildcard: &str, text: &str) -> bool {
    let Some((first, rest)) = wildcard.split_once('*') else { return wildcard == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
}

/// The method that a CORS preflight asks about.
fn preflight_method(request: &Request) -> Option<&str> {
    header(request, "access-control-request-method").filter(|_| request.method == "OPTIONS")
}

/// Allows the request that a preflight asks about. `None` for any other request.
pub(super) fn allow_preflight(request_id: RequestId, request: &Request) -> Option<FulfillRequest> {
    let mut headers = cors_headers(request);
    headers.insert("access-control-allow-methods".into(), preflight_method(request)?.into());
    let asked = header(request, "access-control-request-headers");
    headers.extend(asked.map(|names| ("access-control-allow-headers".into(), names.into())));
    headers.insert("access-control-max-age".into(), "0".into());
    Some(fulfil(request_id, 204, headers, ""))
}

fn cors_headers(request: &Request) -> BTreeMap<String, String> {
    let Some(origin) = header(request, "origin") else { return BTreeMap::new() };
    [("access-control-allow-origin", origin), ("access-control-allow-credentials", "true")]
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .into()
}

fn fulfil(request_id: RequestId, status: u16, mut headers: BTreeMap<String, String>, body: &str) -> FulfillRequest {
    headers.insert(HEADER.into(), "true".into());
    FulfillRequest {
        request_id,
        response_code: status,
        response_phrase: StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or("Mocked"),
        response_headers: headers.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect(),
        body: BASE64_STANDARD.encode(body),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_a_part_of_the_url_and_with_a_star_reaches_its_end() {
        let url = "https://shop.example/api/items.json?page=2";
        for pattern in ["/api/", "items.json?page", "*", "**/api/items.json", "/api/*", "*.json", "https://*/api/*=2"] {
            assert!(Mock::new(pattern).matches_url(url), "{pattern}");
            assert!(matches_wildcard(&Mock::new(pattern).wildcard(), url), "{pattern}");
        }
        for pattern in ["/API/", "*.js", "**/api/items", "http://*", "/items*/api/*"] {
            assert!(!Mock::new(pattern).matches_url(url), "{pattern}");
        }
    }
}
