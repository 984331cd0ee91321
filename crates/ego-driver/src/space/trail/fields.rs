//! The names of the fields in a request's body, without any of their values.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

const MAX_FIELDS: usize = 40;
/// A longer name is more likely data than the name of a field.
const MAX_NAME_CHARS: usize = 60;

/// The names that a history keeps, each once.
pub(crate) fn worth_keeping(names: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = names.iter().filter(|name| name.chars().count() <= MAX_NAME_CHARS && seen.insert(*name));
    names.take(MAX_FIELDS).cloned().collect()
}

/// The names in a form, or the keys at the top of a JSON object.
pub(crate) fn field_names(content_type: &str, body: &str) -> Vec<String> {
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
