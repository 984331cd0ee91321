//! Puts the requests that may change something on a site into their space's history.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ego_cdp::Event;
use ego_cdp::protocol::{GetPostData, Notice, RequestWillBeSent};
use regex::Regex;
use serde_json::Value;

use super::Router;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};

const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
/// The browser sends these for statistics, not for anything that was done.
const REPORTS: [&str; 2] = ["Ping", "CSPViolationReport"];
/// Any other body is a file, which is not worth fetching from the browser.
const TYPES_WITH_FIELDS: [&str; 3] = ["json", "form", "text/plain"];
const FORM_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_FIELDS: usize = 40;
/// A longer name is more likely data than the name of a field.
const MAX_NAME_CHARS: usize = 60;

impl Router {
    pub(super) fn record_request(&self, tab: &Arc<Tab>, event: &Event, notice: &Notice) {
        let may_change = |method: &str| !SAFE_METHODS.contains(&method);
        let (id, is_new_change) = match notice {
            Notice::RequestSent(sent) => (&sent.request_id, may_change(&sent.request.method)),
            Notice::ResponseReceived(received) => (&received.request_id, false),
            _ => return,
        };
        let is_answer = tab.state().requests.get(&id.0).is_some_and(|asked| may_change(&asked.summary.method));
        let Some(space) = (is_new_change || is_answer).then(|| self.space_of(tab)).flatten() else { return };
        let details: Value = serde_json::from_str(event.params.get()).unwrap_or_default();
        // A redirect's answer comes with the next request, which has the same id.
        let response = details.get("response").unwrap_or(&details["redirectResponse"]);
        if let Some(status) = response["status"].as_u64().and_then(|status| status.try_into().ok()) {
            space.update_request(id, |request| _ = request.status.get_or_insert(status));
        }
        if let Notice::RequestSent(sent) = notice
            && is_new_change
            && space.agent_has_control()
            && !tab.is_private_request(&id.0)
            && !REPORTS.contains(&sent.r#type.as_str())
        {
            space.record_request(id.clone(), sent.request.method.clone(), &sent.request.url);
            record_fields(space, tab.clone(), event, sent, &details["request"]);
        }
    }
}

fn record_fields(space: Arc<Space>, tab: Arc<Tab>, event: &Event, sent: &RequestWillBeSent, request: &Value) {
    let mut headers = request["headers"].as_object().into_iter().flatten();
    let kind = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let kind = kind.and_then(|(_, kind)| kind.as_str()).unwrap_or_default().to_ascii_lowercase();
    if request["hasPostData"] != true || !TYPES_WITH_FIELDS.iter().any(|known| kind.contains(known)) {
        return;
    }
    let (id, is_form) = (sent.request_id.clone(), sent.r#type == "Document");
    let ask = || tab.browser.cdp.call(event.session.as_ref(), &GetPostData { request_id: id.clone() });
    let body = request["postData"].as_str().map(str::to_owned).ok_or_else(ask);
    tokio::spawn(async move {
        let names = match body {
            Ok(given) => field_names(&kind, &given),
            // The browser forgets the body of a form with a file once that is redirected, so the page tells us.
            Err(asked) => match sent_form(&tab, is_form).await {
                Some(names) => names,
                None => field_names(&kind, &asked.await.map(|reply| reply.post_data).unwrap_or_default()),
            },
        };
        let mut seen = std::collections::HashSet::new();
        let names = names.iter().filter(|name| name.chars().count() <= MAX_NAME_CHARS && seen.insert(*name));
        let names: Vec<_> = names.take(MAX_FIELDS).cloned().collect();
        space.update_request(&id, |request| request.fields = names.clone());
        if is_form {
            tab.update(|state| state.sent_form = None);
        }
    });
}

async fn sent_form(tab: &Tab, is_form: bool) -> Option<Vec<String>> {
    if !is_form {
        return None;
    }
    tokio::time::timeout(FORM_TIMEOUT, tab.until(|state| state.sent_form.clone())).await.ok()?.ok()
}

/// The names in a form, or the keys at the top of a JSON object.
fn field_names(content_type: &str, body: &str) -> Vec<String> {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\r\nContent-Disposition: form-data; name="([^"]*)""#).expect("it is valid"));
    if let Ok(json) = serde_json::from_str::<Value>(body) {
        let objects = json.as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);
        objects.iter().filter_map(Value::as_object).flat_map(|object| object.keys().cloned()).collect()
    } else if content_type.starts_with("multipart/") {
        PART.captures_iter(body).map(|part| part[1].to_owned()).collect()
    } else if content_type.contains("urlencoded") && body.trim_end_matches('=').contains('=') {
        // Without the last check, a bare token would pass for a name.
        url::form_urlencoded::parse(body.as_bytes()).map(|(name, _)| name.into_owned()).collect()
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_come_out_of_a_body() {
        const FORM: &str = "application/x-www-form-urlencoded";
        assert_eq!(field_names(FORM, "user%5Bname%5D=ada&tag=a&tag=b"), ["user[name]", "tag", "tag"]);
        assert_eq!(field_names("text/plain", r#"[{"id": 1, "card": {"number": "4242"}}]"#), ["id", "card"]);
        for bare in ["hunter2", "aHVudGVyMg==", r#""hunter2""#] {
            assert!(field_names(FORM, bare).is_empty(), "{bare}");
        }
    }
}
