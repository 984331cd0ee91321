//! Requests made as the page, and the bodies of the page's own.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_http::Encoding;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::response_body;
use crate::page::injected::World;
use crate::page::injected::functions::document::{FetchAsPage, FetchOutcome};
use crate::page::op::CALL_GRACE;
use crate::page::urls::resolve;
use crate::page::writes::CallKind;
use crate::page::{Op, settle};
use crate::policy::writes::{HOLD_TIMEOUT, is_safe_method};
use crate::tab::network::{Request, RequestSummary};
use crate::tab::state::TabState;
use crate::text::clip;
use crate::{Error, Result};

pub(crate) const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

/// A request for [`Page::fetch`](crate::Page::fetch). The default is a GET for text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Fetch {
    pub method: Option<String>,
    pub headers: BTreeMap<String, String>,
    pub body: Option<String>,
    /// Give the body in base64.
    pub binary: bool,
    /// The text's encoding, such as `windows-1252`, where the response names none or a wrong one.
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FetchedResponse {
    #[serde(flatten)]
    pub request: RequestSummary,
    /// `null` when the browser does not have it, as when the page never read it.
    pub body: Option<String>,
}

/// The answer to [`Page::request`](crate::Page::request).
#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    /// After any redirects.
    pub url: String,
    /// Those that the page may read, with their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// Text, or base64 where the request asked for that.
    pub body: String,
}

pub(crate) async fn as_page(op: &Op, url: &str, request: Fetch) -> Result<String> {
    let (binary, encoding) = (request.binary, encoding_of(&request)?);
    let response = send(op, url, request, Map::new()).await?;
    match response.status {
        200..=299 | 304 if binary => Ok(response.body),
        200..=299 | 304 => text_of(&response, encoding),
        status => {
            let content = text_of(&response, encoding).unwrap_or_default();
            let content = content.trim();
            let is_worth_quoting = !content.is_empty() && !content.starts_with('<');
            let excerpt = if is_worth_quoting { format!(": {:?}", clip(content, 300)) } else { String::new() };
            Err(Error::Http { status, url: clip(&response.url, 200), excerpt })
        }
    }
}

pub(crate) async fn response(op: &Op, url: &str, request: Fetch, init: Map<String, Value>) -> Result<Response> {
    let (binary, encoding) = (request.binary, encoding_of(&request)?);
    let response = send(op, url, request, init).await?;
    if binary { Ok(response) } else { Ok(Response { body: text_of(&response, encoding)?, ..response }) }
}

fn encoding_of(request: &Fetch) -> Result<Option<Encoding>> {
    let encoding = request.encoding.as_ref().map(|label| label.parse::<Encoding>()).transpose();
    encoding.map_err(|error| Error::InvalidArgument(error.to_string()))
}

fn text_of(response: &Response, encoding: Option<Encoding>) -> Result<String> {
    let bytes = BASE64_STANDARD.decode(&response.body).map_err(|error| Error::PageScript(error.to_string()))?;
    ego_http::decode(&bytes, encoding, Some(response.headers.get("content-type").map_or("", String::as_str)))
        .map_err(|error| Error::InvalidArgument(error.in_answer_from(&clip(&response.url, 200))))
}

/// Gives the body in base64.
async fn send(
    op: &Op,
    url: &str,
    Fetch { method, headers, body, .. }: Fetch,
    init: Map<String, Value>,
) -> Result<Response> {
    settle::await_document(op).await?;
    let url = resolve(url, &op.tab().url())?.to_string();
    let may_be_held =
        op.tab().settings().guards_writes.is_some() && method.as_deref().is_some_and(|it| !is_safe_method(it));
    if may_be_held {
        op.observer().on_cause(op.tab(), CallKind::Request);
    }
    // The page must not give up while the person decides.
    let timeout_ms = (op.timeout() + if may_be_held { HOLD_TIMEOUT } else { Duration::ZERO }).as_millis() as f64;
    let fetch =
        FetchAsPage { url: url.clone(), method, headers, body, init: Value::from(init).to_string(), timeout_ms };
    // The page's own timeout must come first, since only the page can cancel the request.
    let outcome = World::main(op).await?.call(&op.with_new_timeout(op.timeout() + CALL_GRACE), &fetch).await?;
    let url = clip(&url, 200);
    match outcome {
        FetchOutcome::Answered { status, status_text, url, headers, base64 } => {
            Ok(Response { status, status_text, url, headers, body: base64 })
        }
        FetchOutcome::TimedOut => Err(op.timed_out(format!("{url} did not answer."))),
        FetchOutcome::Failed { reason } => Err(Error::Navigation {
            url,
            reason: format!(
                "{reason}. The server is unreachable, or does not let this page fetch it (CORS): open a tab there, or \
                 use serverFetch."
            ),
        }),
    }
}

pub(crate) async fn next_response(op: &Op, part: &str, encoding: Option<&str>) -> Result<FetchedResponse> {
    let encoding = encoding.map(str::parse::<Encoding>).transpose();
    let encoding = encoding.map_err(|error| Error::InvalidArgument(error.to_string()))?;
    let tab = op.tab();
    let since = tab.state().last_action_began;
    let is_wanted = |request: &&Request| {
        let is_answered = request.answered_at().is_some() && request.answered_at() >= since;
        is_answered && !request.private && !request.collected && request.summary.url.contains(part)
    };
    let never = op.deadline() + RESPONSE_TIMEOUT;
    let answered_at = |state: &TabState| state.requests.iter().find(is_wanted).and_then(Request::answered_at);
    tab.reaches(op.deadline(), |state| answered_at(state).unwrap_or(never)).await?;
    let Some(request) = tab.state().requests.iter().find(is_wanted).cloned() else {
        tab.check_no_dialog()?;
        return Err(
            op.timed_out(format!("no response came whose URL holds {part:?}. networkRequests() shows what did."))
        );
    };
    let mark = |is_collected| {
        tab.update(|state| state.requests.get_mut(&request.id).into_iter().for_each(|it| it.collected = is_collected))
    };
    mark(true);
    let body = response_body::read(op, &request, encoding).await.inspect_err(|_| mark(false))?;
    Ok(FetchedResponse { request: request.summary, body })
}
