//! The kinds of background request that the person has allowed for a site.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::{Write, WriteField, WriteKind, host_of, is_safe_method, not_a_site};
use crate::{Error, Result};

/// A kind of request that needs no approval on one site. It never covers a form post.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WriteRule {
    /// A host, on any port unless it names one.
    pub site: String,
    pub request: RequestPattern,
}

/// A method and a path, as in `POST /api/sessions/*`. In the path, `*` is one segment and `**` any number.
///
/// `?action=heartbeat` names fields that the query or the body must have. For a live channel the method is `WS`,
/// `WEBTRANSPORT` or `WEBRTC`, and `WS /run unless execute delete` still asks about a message with one of those words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RequestPattern {
    method: String,
    path: String,
    fields: Vec<WriteField>,
    unless: Vec<String>,
}

impl WriteRule {
    /// The rule for requests like this one, whatever ids they have.
    pub(crate) fn like(write: &Write) -> Self {
        let mut fields = Vec::new();
        for WriteField { name, value } in &write.selectors {
            let is_path = value.contains('/');
            let field = WriteField::new(name, if is_path { without_ids(value) } else { escape(value) });
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        let (method, path) = (write.method.clone(), without_ids(write.url.path()));
        Self { site: write.site(), request: RequestPattern { method, path, fields, unless: Vec::new() } }
    }

    pub(super) fn checked(self) -> Result<Self> {
        Ok(Self { site: site_of(&self.site)?, ..self })
    }

    pub(super) fn is_for_socket(&self) -> bool {
        self.request.method == "WS"
    }

    pub(super) fn has_exceptions(&self) -> bool {
        !self.request.unless.is_empty()
    }

    pub(crate) fn covers(&self, write: &Write) -> bool {
        let RequestPattern { method, path, fields, .. } = &self.request;
        let port = write.url.port_or_known_default().unwrap_or_default();
        let is_site = self.site == write.host() || self.site == format!("{}:{port}", write.host());
        if !is_site || write.kind == WriteKind::Form || *method != write.method || !matches(path, write.url.path()) {
            return false;
        }
        let in_query: Vec<_> = write.url.query_pairs().map(|(name, value)| WriteField::new(name, value)).collect();
        let all = || in_query.iter().chain(&write.fields).chain(&write.selectors);
        let is_named =
            |sent: &WriteField| fields.iter().any(|it| it.name == sent.name && matches(&it.value, &sent.value));
        let is_met = |wanted: &WriteField| {
            let mut sent = all().filter(|sent| sent.name == wanted.name).peekable();
            sent.peek().is_some() && sent.all(is_named)
        };
        // A rule for an endpoint that serves many purposes must name the one that it allows.
        fields.iter().all(is_met) && write.selectors.iter().all(is_named)
    }

    pub(super) fn singles_out(&self, write: &Write) -> bool {
        let has_word = |message: &String| self.request.unless.iter().any(|word| message.contains(word));
        write.message.as_ref().is_some_and(has_word) && self.covers(write)
    }
}

/// A host or an address, as a rule names its site.
pub(super) fn site_of(name: &str) -> Result<String> {
    let host = host_of(name).ok_or_else(|| not_a_site(name))?;
    let authority = name.rsplit("://").next().and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let port = authority.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
    Ok(port.map_or(host.clone(), |port| format!("{host}:{port}")))
}

fn escape(text: &str) -> String {
    text.replace('*', "%2A")
}

fn without_ids(path: &str) -> String {
    let is_id = |segment: &str| {
        let is_all = |test: fn(char) -> bool| segment.chars().all(|c| test(c) || "-_".contains(c));
        let digits = segment.chars().filter(char::is_ascii_digit).count();
        let is_hex = segment.len() >= 7 && is_all(|c| c.is_ascii_hexdigit());
        let is_token = segment.len() >= 16 && digits >= 3 && is_all(|c| c.is_ascii_alphanumeric());
        digits > 0 && (is_all(|c| c.is_ascii_digit()) || is_hex || is_token)
    };
    path.split('/')
        .map(|segment| if is_id(segment) { "*".into() } else { escape(segment) })
        .collect::<Vec<_>>()
        .join("/")
}

fn matches(pattern: &str, path: &str) -> bool {
    let segments: Vec<_> = path.split('/').collect();
    // Whether the pattern so far can match that many segments.
    let mut reached: Vec<_> = (0..=segments.len()).map(|count| count == 0).collect();
    for wanted in pattern.split('/') {
        let fits = |segment: &str| wanted == escape(segment) || wanted == "*" && !segment.is_empty();
        let first = reached.iter().position(|is_reached| *is_reached);
        let is_reached = |count: usize| match wanted {
            "**" => first.is_some_and(|first| first <= count),
            _ => count > 0 && reached[count - 1] && fits(segments[count - 1]),
        };
        reached = (0..=segments.len()).map(is_reached).collect();
    }
    reached[segments.len()]
}

impl FromStr for RequestPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |why: &str| Error::InvalidArgument(format!("{text:?} is not a kind of request: {why}."));
        let (method, target, unless) = match &text.split_whitespace().collect::<Vec<_>>()[..] {
            [method, target] => (method.to_ascii_uppercase(), *target, Vec::new()),
            [method, target, "unless", words @ ..] if !words.is_empty() => {
                (method.to_ascii_uppercase(), *target, words.iter().map(|word| word.to_string()).collect())
            }
            _ => return Err(invalid("write a method and a path, as in POST /api/sessions/*")),
        };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        if !method.chars().all(|c| c.is_ascii_alphabetic() || c == '-') || !path.starts_with('/') {
            return Err(invalid("write a method and a path, as in POST /api/sessions/*"));
        } else if is_safe_method(&method) {
            return Err(invalid("that method is never held"));
        } else if path.split('/').any(|segment| segment.contains('*') && !matches!(segment, "*" | "**")) {
            return Err(invalid("* and ** stand for whole segments of the path"));
        } else if !unless.is_empty() && method != "WS" {
            return Err(invalid("only WS takes \"unless\""));
        }
        let fields = form_urlencoded::parse(query.as_bytes()).map(|(name, value)| WriteField::new(name, value));
        Ok(Self { method, path: path.to_owned(), fields: fields.collect(), unless })
    }
}

impl fmt::Display for RequestPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.fields.iter().map(|field| (&field.name, &field.value));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().replace("%2F", "/");
        write!(formatter, "{} {}{}{query}", self.method, self.path, if query.is_empty() { "" } else { "?" })?;
        if self.unless.is_empty() { Ok(()) } else { write!(formatter, " unless {}", self.unless.join(" ")) }
    }
}

impl fmt::Display for WriteRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} on {}", self.request, self.site)
    }
}

impl TryFrom<String> for RequestPattern {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<RequestPattern> for String {
    fn from(pattern: RequestPattern) -> Self {
        pattern.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(path: &str, body: &str) -> Write {
        Write::post(&format!("https://a.test{path}"), body)
    }

    fn rule(text: &str) -> WriteRule {
        WriteRule { site: "a.test".into(), request: text.parse().unwrap() }
    }

    #[test]
    fn a_rule_is_made_with_ids_as_wildcards_and_covers_its_request() {
        for (path, body, text) in [
            ("/v2/s/12/3fa85f64-5717-4562-b3fc-2c963f66afa6/ping?t=1", "", "POST /v2/s/*/*/ping"),
            ("/ajax.php", "action=heartbeat&id=4", "POST /ajax.php?action=heartbeat"),
            ("/?rest_route=%2Fposts%2F7%2Flock", "", "POST /?rest_route=/posts/*/lock"),
            ("/rpc", r#"[{"method":"a b"},{"method":"c"}]"#, "POST /rpc?method=a+b&method=c"),
            ("/graphql", r#"{"query":"mutation M { x: markSeen(id: 1) { ok } }"}"#, "POST /graphql?mutation=markSeen"),
            ("/graphql", r#"{"operationName":"Feed","extensions":{}}"#, "POST /graphql?persisted=Feed"),
            ("/**", "action=*", "POST /%2A%2A?action=%252A"),
        ] {
            assert_eq!(WriteRule::like(&post(path, body)).request.to_string(), text);
            assert!(rule(text).covers(&post(path, body)), "{text}");
        }
    }

    #[test]
    fn a_rule_covers_nothing_else() {
        let (checkpoints, heartbeat) = (rule("post /files/**/checkpoints"), rule("POST /ajax?action=heartbeat"));
        assert!(checkpoints.covers(&post("/files/a/b.txt/checkpoints", "")));
        assert!(!checkpoints.covers(&post("/files/a/checkpoints/1", "")));
        assert!(!checkpoints.covers(&post("/files/a/checkpoints", "_method=DELETE")));
        assert!(!checkpoints.covers(&Write { kind: WriteKind::Form, ..post("/files/a/checkpoints", "") }));
        assert!(!checkpoints.covers(&Write::post("https://b.a.test/files/a/checkpoints", "")));
        assert!(!WriteRule { site: "a.test:81".into(), ..checkpoints }.covers(&post("/files/a/checkpoints", "")));
        for (path, body) in [("/ajax", ""), ("/ajax", "action=delete"), ("/ajax?action=heartbeat", "action=delete")] {
            assert!(!heartbeat.covers(&post(path, body)), "{path} {body}");
        }
        assert!(!rule("POST /graphql").covers(&post("/graphql", r#"{"query":"mutation { pay }"}"#)));
    }

    #[test]
    fn a_bad_pattern_is_refused() {
        for bad in ["", "POST", "POST x", "GET /x", "POST /a*", "POST /x unless y", "WS /x unless", "WS /x y"] {
            assert!(bad.parse::<RequestPattern>().is_err(), "{bad:?}");
        }
        assert_eq!(rule("ws /k/* unless run  stop").to_string(), "WS /k/* unless run stop on a.test");
    }
}
