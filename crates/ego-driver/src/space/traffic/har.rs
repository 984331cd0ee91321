//! Writes traffic in the HTTP Archive format, version 1.2.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use url::Url;

use super::{Exchange, RequestDetails, Timing};

/// What the format has for a number that is not known.
const UNKNOWN: f64 = -1.0;

pub(crate) fn to_har<'a>(all: impl Iterator<Item = (&'a Exchange, RequestDetails)>) -> Value {
    let entries: Vec<_> = all.map(|(exchange, details)| entry(exchange, &details)).collect();
    let creator = json!({ "name": "ego-browser", "version": env!("CARGO_PKG_VERSION") });
    json!({ "log": { "version": "1.2", "creator": creator, "entries": entries } })
}

/// Whatever may hold a secret comes from `details`, which has none.
fn entry(exchange: &Exchange, details: &RequestDetails) -> Value {
    let started_ms = exchange.sent["wallTime"].as_f64().unwrap_or_default() * 1000.0;
    let version = exchange.response["protocol"].as_str().unwrap_or_default().to_uppercase();
    let Timing { dns_ms, connect_ms, wait_ms, receive_ms, total_ms } = details.timing;
    let phases: f64 = [dns_ms, connect_ms, wait_ms, receive_ms].into_iter().flatten().sum();
    let time = total_ms.unwrap_or_default().max(phases);
    let mut entry = json!({
        "startedDateTime": jiff::Timestamp::from_millisecond(started_ms as i64).unwrap_or_default().to_string(),
        "time": time,
        "request": request(details, &version),
        "response": response(exchange, details, &version),
        "cache": {},
        "timings": {
            "blocked": time - phases,
            "dns": dns_ms.unwrap_or(UNKNOWN),
            "connect": connect_ms.unwrap_or(UNKNOWN),
            "send": 0,
            "wait": wait_ms.unwrap_or_default(),
            "receive": receive_ms.unwrap_or_default(),
        },
        "_resourceType": details.request.resource,
    });
    if details.request.mocked {
        entry["_mocked"] = true.into();
    }
    entry
}

fn request(details: &RequestDetails, version: &str) -> Value {
    let url = Url::parse(&details.request.url).ok();
    let query = url.iter().flat_map(Url::query_pairs).map(|(name, value)| json!({ "name": name, "value": value }));
    let mut request = json!({
        "method": details.request.method,
        "url": details.request.url,
        "httpVersion": version,
        "cookies": [],
        "headers": list(&details.request_headers),
        "queryString": query.collect::<Vec<_>>(),
        "headersSize": -1,
        "bodySize": -1,
    });
    if let Some(text) = &details.request_body {
        request["postData"] = json!({ "mimeType": header(&details.request_headers, "content-type"), "text": text });
    }
    request
}

fn response(exchange: &Exchange, details: &RequestDetails, version: &str) -> Value {
    let mut content = json!({ "size": 0, "mimeType": header(&details.response_headers, "content-type") });
    match &details.response_body {
        Some(text) if details.base64 => {
            content["size"] = (text.trim_end_matches('=').len() * 3 / 4).into();
            (content["text"], content["encoding"]) = (json!(text), json!("base64"));
        }
        Some(text) => (content["size"], content["text"]) = (json!(text.len()), json!(text)),
        None => content["comment"] = "The browser did not have the body.".into(),
    }
    json!({
        "status": details.request.status.unwrap_or_default(),
        "statusText": exchange.response["statusText"].as_str().unwrap_or_default(),
        "httpVersion": version,
        "cookies": [],
        "headers": list(&details.response_headers),
        "content": content,
        "redirectURL": header(&details.response_headers, "location"),
        "headersSize": -1,
        "bodySize": -1,
        "_error": details.request.error,
    })
}

fn header<'a>(headers: &'a BTreeMap<String, String>, name: &str) -> &'a str {
    headers.get(name).map_or("", String::as_str)
}

/// The browser joins the values of a repeated header with line breaks.
fn list(headers: &BTreeMap<String, String>) -> Vec<Value> {
    let each = headers.iter().flat_map(|(name, values)| values.split('\n').map(move |value| (name, value)));
    each.map(|(name, value)| json!({ "name": name, "value": value })).collect()
}
