//! One request with its headers, bodies and timing, and without its credentials.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::Connection;
use ego_cdp::protocol::{GetPostData, GetResponseBody, RequestId};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;

use super::{Exchange, headers};
use crate::RequestSummary;
use crate::policy::archive::{Credentials, hide_random_text, is_harmless_header};
use crate::policy::{MASK, Secrets};
use crate::tab::mocks;

/// A page behind a dialog gives no bodies.
const BODY_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestDetails {
    #[serde(flatten)]
    pub request: RequestSummary,
    /// By their names in lower case.
    pub request_headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_body: Option<String>,
    pub response_headers: BTreeMap<String, String>,
    /// `null` when the browser does not have it, as after the tab has left the page.
    pub response_body: Option<String>,
    /// The response's body is not text, and is given in base64.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub base64: bool,
    pub timing: Timing,
}

/// In milliseconds. A phase that did not happen is left out.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dns_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect_ms: Option<f64>,
    /// From sending the request until the response's headers came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receive_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_ms: Option<f64>,
}

/// What to hide in some exchanges.
pub(crate) struct Redaction<'a> {
    secrets: &'a Secrets,
    credentials: Credentials,
    /// The names of the headers to leave as they are.
    reveal: &'a [String],
}

impl<'a> Redaction<'a> {
    pub fn of(all: &[Exchange], secrets: &'a Secrets, reveal: &'a [String]) -> Self {
        Self { secrets, credentials: Credentials::in_headers(all.iter().flat_map(Exchange::headers)), reveal }
    }

    fn url(&self, url: &str) -> String {
        self.credentials.hide(&self.secrets.redact(&url.to_owned()))
    }

    fn body(&self, body: String) -> String {
        self.credentials.hide(&self.secrets.redact_body(body))
    }

    fn unrevealed<'b>(
        &self,
        headers: &'b mut BTreeMap<String, String>,
    ) -> impl Iterator<Item = (&'b String, &'b mut String)> {
        headers.iter_mut().filter(|(name, _)| !self.reveal.iter().any(|it| it.eq_ignore_ascii_case(name)))
    }

    fn headers(&self, headers: &mut BTreeMap<String, String>) {
        self.secrets.redact_headers(headers, self.reveal);
        for (name, value) in self.unrevealed(headers) {
            let known = self.credentials.hide(value);
            *value = if is_harmless_header(name) { known } else { hide_random_text(&known) };
        }
    }

    /// A file gets passed on, so it also loses what only might be a credential.
    pub fn for_file(&self, mut details: RequestDetails) -> RequestDetails {
        for headers in [&mut details.request_headers, &mut details.response_headers] {
            for (name, value) in self.unrevealed(headers) {
                *value = if is_harmless_header(name) { hide_random_text(value) } else { MASK.into() };
            }
        }
        let kind = details.response_headers.get("content-type").and_then(|it| it.split('/').next());
        if details.base64 && !matches!(kind, Some("image" | "font" | "audio" | "video")) {
            (details.response_body, details.base64) = (Some(MASK.into()), false);
        }
        let response_text = details.response_body.iter_mut().filter(|_| !details.base64);
        for text in response_text.chain(&mut details.request_body).chain([&mut details.request.url]) {
            *text = hide_random_text(text);
        }
        details
    }
}

impl Exchange {
    /// Those of the request, and those of the response.
    fn headers(&self) -> [BTreeMap<String, String>; 2] {
        [[&self.wire_request, &self.sent["request"]["headers"]], [&self.wire_response, &self.response["headers"]]]
            .map(headers)
    }

    /// `cdp` is the browser that may have its bodies.
    pub async fn details(&self, cdp: Option<&Connection>, redaction: &Redaction<'_>) -> RequestDetails {
        let [mut request_headers, mut response_headers] = self.headers();
        let cdp = cdp.filter(|_| !self.is_redirected);
        let (sent, received) = tokio::join!(self.request_body(cdp), self.response_body(cdp));
        let base64 = received.as_ref().is_some_and(|(_, is_base64)| *is_base64);
        let status = self.response["status"].as_u64().and_then(|status| status.try_into().ok());
        let error = self.error.clone().filter(|_| !matches!(status, Some(204 | 205)));
        let request = RequestSummary {
            method: self.method().to_owned(),
            url: redaction.url(self.url()),
            resource: self.sent["type"].as_str().unwrap_or("other").to_lowercase(),
            mocked: response_headers.contains_key(mocks::HEADER) || error.as_deref().is_some_and(mocks::is_abort),
            status,
            error,
        };
        redaction.headers(&mut request_headers);
        redaction.headers(&mut response_headers);
        RequestDetails {
            request,
            request_headers,
            request_body: sent.map(|body| redaction.body(body)),
            response_headers,
            response_body: received.map(|(body, _)| if base64 { body } else { redaction.body(body) }),
            base64,
            timing: self.timing(),
        }
    }

    fn id(&self) -> RequestId {
        RequestId(self.sent["requestId"].as_str().unwrap_or_default().to_owned())
    }

    async fn request_body(&self, cdp: Option<&Connection>) -> Option<String> {
        let request = &self.sent["request"];
        if let Some(body) = request["postData"].as_str() {
            return Some(body.to_owned());
        }
        let cdp = cdp.filter(|_| request["hasPostData"] == true)?;
        let asked = cdp.call(Some(&self.session), &GetPostData { request_id: self.id() });
        let reply = asked.until(Instant::now() + BODY_TIMEOUT).await.ok()?;
        if !reply.base64_encoded {
            return Some(reply.post_data);
        }
        Some(String::from_utf8_lossy(&BASE64_STANDARD.decode(reply.post_data).ok()?).into_owned())
    }

    /// The body, and whether it is in base64.
    async fn response_body(&self, cdp: Option<&Connection>) -> Option<(String, bool)> {
        let asked = cdp?.call(Some(&self.session), &GetResponseBody { request_id: self.id() });
        let reply = asked.until(Instant::now() + BODY_TIMEOUT).await.ok()?;
        let text = reply.base64_encoded.then(|| String::from_utf8(BASE64_STANDARD.decode(&reply.body).ok()?).ok());
        Some(text.flatten().map_or((reply.body, reply.base64_encoded), |text| (text, false)))
    }

    fn timing(&self) -> Timing {
        let marks = &self.response["timing"];
        let mark = |name: &str| marks[name].as_f64().filter(|ms| *ms >= 0.0);
        let span = |from: Option<f64>, to: Option<f64>| Some(((to? - from?).max(0.0) * 10.0).round() / 10.0);
        let ended_after = |start: Option<f64>| Some((self.ended_at? - start?) * 1000.0);
        Timing {
            dns_ms: span(mark("dnsStart"), mark("dnsEnd")),
            connect_ms: span(mark("connectStart"), mark("connectEnd")),
            wait_ms: span(mark("sendEnd"), mark("receiveHeadersEnd")),
            receive_ms: span(mark("receiveHeadersEnd"), ended_after(mark("requestTime"))),
            total_ms: span(Some(0.0), ended_after(self.sent["timestamp"].as_f64())),
        }
    }
}
