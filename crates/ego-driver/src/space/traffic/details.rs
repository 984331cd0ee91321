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
use crate::policy::Secrets;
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

impl Exchange {
    /// `cdp` is the browser that may have its bodies. `reveal` names the secret headers to leave as they are.
    pub async fn details(&self, cdp: Option<&Connection>, secrets: &Secrets, reveal: &[String]) -> RequestDetails {
        let mut request_headers = headers([&self.wire_request, &self.sent["request"]["headers"]]);
        let mut response_headers = headers([&self.wire_response, &self.response["headers"]]);
        let cdp = cdp.filter(|_| !self.is_redirected);
        let (sent, received) = tokio::join!(self.request_body(cdp), self.response_body(cdp));
        let base64 = received.as_ref().is_some_and(|(_, is_base64)| *is_base64);
        let status = self.response["status"].as_u64().and_then(|status| status.try_into().ok());
        let error = self.error.clone().filter(|_| !matches!(status, Some(204 | 205)));
        let request = RequestSummary {
            method: self.method().to_owned(),
            url: secrets.redact(&self.url().to_owned()),
            resource: self.sent["type"].as_str().unwrap_or("other").to_lowercase(),
            mocked: response_headers.contains_key(mocks::HEADER) || error.as_deref().is_some_and(mocks::is_abort),
            status,
            error,
        };
        secrets.redact_headers(&mut request_headers, reveal);
        secrets.redact_headers(&mut response_headers, reveal);
        RequestDetails {
            request,
            request_headers,
            request_body: sent.map(|body| secrets.redact_body(body)),
            response_headers,
            response_body: received.map(|(body, _)| if base64 { body } else { secrets.redact_body(body) }),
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
