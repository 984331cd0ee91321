//! A request that may change something, as far as we can read it.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use url::Url;

use super::{body, graphql};

/// Fields that say what an endpoint which serves many purposes is asked to do.
const SELECTORS: [&str; 10] =
    ["action", "_action", "cmd", "command", "intent", "method", "_method", "op", "operation", "rest_route"];
const METHOD_OVERRIDES: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

/// Whether requests with this method are taken to change nothing.
pub(crate) fn is_safe_method(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|safe| safe.eq_ignore_ascii_case(method))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WriteKind {
    /// A form post, which loads a page.
    Form,
    /// A request by a script.
    Request,
    /// A WebSocket or another live channel, which may then carry anything.
    Channel,
    /// One message on such a channel.
    Message,
}

/// One value that a write carries. A nested one has a name such as `user.emails[0]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WriteField {
    pub name: String,
    pub value: String,
}

impl WriteField {
    pub(crate) fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

#[derive(Default)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// The browser does not show a stream, nor the content of a file.
    pub has_hidden_part: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub method: String,
    pub url: Url,
    pub kind: WriteKind,
    /// Those of its body, with their secrets.
    pub fields: Vec<WriteField>,
    /// What tells it from other requests to its path.
    pub(super) selectors: Vec<WriteField>,
    /// The text of a message on a channel.
    pub(super) message: Option<String>,
    /// It is a GraphQL query, which only reads.
    pub is_query: bool,
    /// The same for two requests that say the same.
    pub digest: u64,
}

impl Write {
    pub fn http<'a>(
        method: &str,
        url: Url,
        kind: WriteKind,
        headers: impl IntoIterator<Item = (&'a str, &'a str)>,
        body: &Body,
    ) -> Self {
        let headers: Vec<_> = headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect();
        let header = |wanted: &str| headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| *value);
        let content_type = header("content-type").unwrap_or_default();
        let fields = body::fields(content_type, body);
        let in_query = url.query_pairs().map(|(name, value)| WriteField::new(name, value));
        // A batch has its selectors one level down.
        let unbatched = fields.iter().map(|field| WriteField::new(without_index(&field.name), &field.value));
        let mut selectors: Vec<_> = in_query.chain(unbatched).filter(|it| SELECTORS.contains(&&*it.name)).collect();
        let overrides = METHOD_OVERRIDES.into_iter().filter_map(header);
        selectors.extend(overrides.map(|method| WriteField::new("_method", method)));
        let may_be_graphql = method == "POST" && kind == WriteKind::Request && !body.has_hidden_part;
        let graphql = may_be_graphql.then(|| graphql::read(&url, content_type, &body.bytes)).flatten();
        let is_query = selectors.is_empty() && graphql.as_ref().is_some_and(Vec::is_empty);
        selectors.extend(graphql.unwrap_or_default());
        // The boundary between a form's parts is new each time.
        let bytes = if content_type.starts_with("multipart/") { &[][..] } else { &body.bytes };
        let digest = digest((method, url.as_str(), &fields, &selectors, bytes));
        Self { method: method.to_owned(), url, kind, fields, selectors, message: None, is_query, digest }
    }

    /// The opening of a live channel, or a message on one. `method` is `WS`, `WEBTRANSPORT` or `WEBRTC`.
    pub fn channel(method: &str, url: Url, message: Option<String>) -> Self {
        Self {
            digest: digest((method, url.as_str(), &message)),
            method: method.to_owned(),
            url,
            kind: WriteKind::Channel,
            fields: Vec::new(),
            selectors: Vec::new(),
            message,
            is_query: false,
        }
    }

    /// Makes the message readable, which is too much work for each that passes.
    pub fn read_message(&mut self) {
        self.fields.extend(self.message.as_deref().map(body::message_fields).unwrap_or_default());
    }

    pub fn forget_content(&mut self) {
        (self.fields, self.message) = (Vec::new(), None);
    }

    pub fn is_delete(&self) -> bool {
        let purposes = self.selectors.iter().map(|selector| &selector.value).chain([&self.method]);
        purposes.into_iter().any(|purpose| purpose.to_ascii_lowercase().contains("delete"))
    }

    pub fn is_opening(&self) -> bool {
        self.kind == WriteKind::Channel && self.message.is_none()
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// Its host, with the port unless that is the usual one.
    pub fn site(&self) -> String {
        self.url.port().map_or_else(|| self.host().to_owned(), |port| format!("{}:{port}", self.host()))
    }

    /// The same for two requests of one kind with the same fields, whatever their ids and values.
    pub fn shape(&self) -> u64 {
        let top_level = self.fields.iter().filter_map(|field| without_index(&field.name).split(['.', '[']).next());
        digest((super::WriteRule::like(self), top_level.collect::<std::collections::BTreeSet<_>>()))
    }

    #[cfg(test)]
    pub fn post(url: &str, body: &str) -> Self {
        let is_form = !body.starts_with(['{', '[']);
        let headers = is_form.then_some(("Content-Type", "application/x-www-form-urlencoded"));
        let body = Body { bytes: body.into(), has_hidden_part: false };
        Self::http("POST", url.parse().unwrap(), WriteKind::Request, headers, &body)
    }
}

fn without_index(name: &str) -> &str {
    name.strip_prefix('[').and_then(|rest| rest.split_once("].")).map_or(name, |(_, inner)| inner)
}

fn digest(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
