//! Puts the requests that may change something on a site into their space's history.

use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Event;
use ego_cdp::protocol::{GetPostData, Notice, RequestWillBeSent};
use serde_json::Value;

use super::Router;
use crate::space::Space;
use crate::space::trail::SiteRequest;
use crate::space::trail::fields::{field_names, worth_keeping};
use crate::tab::{Tab, TabOwner};

const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
/// The browser sends these for statistics, not for anything that was done.
const REPORTS: [&str; 2] = ["Ping", "CSPViolationReport"];
/// Any other body is a file, which is not worth fetching from the browser.
const TYPES_WITH_FIELDS: [&str; 3] = ["json", "form", "text/plain"];
const FORM_TIMEOUT: Duration = Duration::from_secs(1);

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
            space.record_request(SiteRequest::new(Some(id.clone()), sent.request.method.clone(), &sent.request.url));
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
        let names = worth_keeping(&names);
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
