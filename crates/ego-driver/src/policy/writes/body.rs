//! Turns a request's body into fields that a person can read.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Body, WriteField};

/// The name of content that has none of its own.
const WHOLE: &str = "body";

pub(super) fn fields(content_type: &str, body: &Body) -> Vec<WriteField> {
    let mut fields = Vec::new();
    let boundary = content_type.split_once("boundary=").filter(|_| content_type.starts_with("multipart/"));
    if let Some((_, boundary)) = boundary {
        let boundary = boundary.split(';').next().unwrap_or_default().trim_matches('"');
        fields.extend(String::from_utf8_lossy(&body.bytes).split(&format!("--{boundary}")).filter_map(part));
        if !fields.is_empty() {
            return fields;
        }
    }
    match (serde_json::from_slice(&body.bytes), str::from_utf8(&body.bytes)) {
        (Ok(json), _) => flatten("", &json, &mut fields),
        (_, Ok("")) => {}
        (_, Ok(text)) if is_form(content_type, text) => {
            fields.extend(url::form_urlencoded::parse(&body.bytes).map(|(name, value)| WriteField::new(name, value)));
        }
        (_, Ok(text)) if !text.contains('\0') => fields.push(WriteField::new(WHOLE, text)),
        _ => fields.push(WriteField::new(WHOLE, format!("({} bytes that are not text)", body.bytes.len()))),
    }
    fields.extend(body.has_hidden_part.then(|| WriteField::new(WHOLE, "(a file or a stream, which cannot be shown)")));
    fields
}

/// Scripts often send a form without saying so.
fn is_form(content_type: &str, text: &str) -> bool {
    text.trim_end_matches('=').contains('=') && !text.contains([' ', '\n', '<', '"'])
        || content_type.contains("urlencoded") && text.contains('=')
}

fn part(part: &str) -> Option<WriteField> {
    static NAMES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"; name="([^"]*)"(?:; filename="([^"]*)")?"#).expect("it is valid"));
    let (head, content) = part.split_once("\r\n\r\n")?;
    let names = NAMES.captures(head)?;
    let value = match names.get(2).map(|file| file.as_str()) {
        Some("") => "(no file)".to_owned(),
        Some(file) => format!("(the file {file})"),
        None => content.strip_suffix("\r\n").unwrap_or(content).to_owned(),
    };
    Some(WriteField::new(&names[1], value))
}

/// A binary message often frames pieces of JSON.
pub(super) fn message_fields(message: &str) -> Vec<WriteField> {
    let (mut fields, mut rest) = (Vec::new(), message);
    if !message.contains('\0') {
        return self::fields("", &Body { bytes: message.into(), has_hidden_part: false });
    }
    while let Some(start) = rest.find("{\"") {
        let mut pieces = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let Some(Ok(json)) = pieces.next() else { break };
        flatten("", &json, &mut fields);
        rest = &rest[start + pieces.byte_offset()..];
    }
    if fields.is_empty() { vec![WriteField::new(WHOLE, "(a message that is not text)")] } else { fields }
}

fn flatten(name: &str, value: &Value, fields: &mut Vec<WriteField>) {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let dot = if name.is_empty() { "" } else { "." };
            members.iter().for_each(|(key, value)| flatten(&format!("{name}{dot}{key}"), value, fields));
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(at, item)| flatten(&format!("{name}[{at}]"), item, fields));
        }
        _ => fields.push(WriteField::new(
            if name.is_empty() { WHOLE } else { name },
            value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(fields: Vec<WriteField>) -> String {
        fields.iter().map(|field| format!("{}: {}", field.name, field.value)).collect::<Vec<_>>().join("; ")
    }

    fn read(content_type: &str, bytes: &[u8]) -> String {
        lines(fields(content_type, &Body { bytes: bytes.into(), has_hidden_part: false }))
    }

    #[test]
    fn each_kind_of_body_is_readable() {
        assert_eq!(read("application/x-www-form-urlencoded", b"to=Ada+L&sum=%E2%82%AC5"), "to: Ada L; sum: €5");
        assert_eq!(read("text/plain", br#"{"to":{"ids":[1,"b"]},"cc":[]}"#), "to.ids[0]: 1; to.ids[1]: b; cc: []");
        assert_eq!(read("text/plain", b"x = 1"), "body: x = 1");
        assert_eq!(read("image/png", b"\x89PNG"), "body: (4 bytes that are not text)");
        let form = "--B\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\na\r\n\r\nb\r\n--B\r\n\
                    Content-Disposition: form-data; name=\"cv\"; filename=\"cv.pdf\"\r\n\r\n%PDF\r\n--B--\r\n";
        assert_eq!(read("multipart/form-data; boundary=B", form.as_bytes()), "note: a\r\n\r\nb; cv: (the file cv.pdf)");
        assert_eq!(lines(message_fields("\0{\0shell{\"type\":\"run\"}{}{\"code\":\"1\"}")), "type: run; code: 1");
    }
}
