//! Takes the credentials out of the headers and bodies of requests and responses.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ego_snapshot::is_secret_name;
use regex::Regex;
use serde_json::Value;

use super::patterns::{hide_matches, is_doubtful, is_token_like, pattern};
use super::{MASK, Secrets, is_secret_header};

static FORM_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"form-data; name="(?<name>[^"]*)"\r\n\r\n(?<secret>[^\r]+)"#));
/// A hidden field or a `<meta>`, as pages carry their tokens against forged requests.
static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\bname=["'](?<name>[^"'<>]+)["'][^<>]*?\s(?:value|content)=["'](?<secret>[^"'<>]+)"#));

fn is_secret_field(name: &str, value: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    is_secret_name(name)
        || lower.contains("csrf")
        || lower.contains("xsrf")
        || (is_doubtful(name) && is_token_like(value))
}

/// True if it hid anything.
fn hide_in_json(name: &str, value: &mut Value) -> bool {
    match value {
        Value::Object(fields) => {
            fields.iter_mut().filter_map(|(name, it)| hide_in_json(name, it).then_some(())).count() > 0
        }
        Value::Array(items) => items.iter_mut().filter_map(|it| hide_in_json(name, it).then_some(())).count() > 0,
        Value::String(_) | Value::Number(_) if is_secret_field(name, value.as_str().unwrap_or_default()) => {
            *value = MASK.into();
            true
        }
        _ => false,
    }
}

impl Secrets {
    /// `reveal` names the headers that stay as they are.
    pub fn redact_headers(&self, headers: &mut BTreeMap<String, String>, reveal: &[String]) {
        for (name, value) in headers {
            if !reveal.iter().any(|revealed| revealed.eq_ignore_ascii_case(name)) {
                let is_secret = is_secret_header(name) || is_secret_field(name, value);
                *value = if is_secret { MASK.into() } else { self.redact(value) };
            }
        }
    }

    /// The value of one field of a body.
    pub fn redact_field(&self, name: &str, value: String) -> String {
        let was_entered = self.0.lock().entered.iter().any(|entered| entered.sensitive && entered.value == value);
        let is_secret = name.split(['.', '[', ']']).chain([name]).any(|part| is_secret_field(part, &value));
        if was_entered || (is_secret && !value.is_empty()) { MASK.into() } else { self.redact_body(value) }
    }

    /// A body without secrets stays exactly as it is.
    pub fn redact_body(&self, mut body: String) -> String {
        if let Ok(mut json) = serde_json::from_str(&body)
            && hide_in_json("", &mut json)
        {
            body = json.to_string();
        }
        let body = hide_matches(hide_matches(body, &FORM_PART, is_secret_field), &MARKUP, is_secret_field);
        // With a `?` before it, a form reads as the query of a URL.
        let is_form = body.contains('=') && !body.contains([' ', '"', '<', '\n']);
        if !is_form {
            return self.redact(&body);
        }
        self.redact(&super::patterns::hide_parameters(format!("?{body}"), is_secret_field)).split_off(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_loses_its_credentials_and_nothing_else() {
        let bodies = [
            r#"{"user":{"name":"ada","password":"§"},"access_token":"§","sessionId":"§","code":"US"}"#,
            "password=§&user=ada&csrfmiddlewaretoken=§",
            "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n§\r\n--b--",
            r#"<meta name="csrf-token" content="§"><input name="q" value="tea"><input name="_csrf" type="hidden" value="§">"#,
            "{ \"error\": \"No such tea\",\n  \"count\": 1.50 }",
        ];
        for body in bodies {
            assert_eq!(
                Secrets::default().redact_body(body.replace('§', "4f9Kq27xB1m8Zt03Lw")),
                body.replace('§', MASK)
            );
        }
    }
}
