use serde_json::Value;

use super::*;

pub(crate) fn encode(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.push(NULL),
        Value::Bool(truth) => out.push(if *truth { TRUE } else { FALSE }),
        Value::Number(number) => {
            // Fields that take integers refuse a double, however whole.
            let number = number.as_f64().unwrap_or_default();
            match number as i32 {
                whole if f64::from(whole) != number => out.extend([DOUBLE].into_iter().chain(number.to_be_bytes())),
                whole @ 0.. => write_head(UNSIGNED, whole as u32, out),
                whole => write_head(NEGATIVE, !whole as u32, out),
            }
        }
        Value::String(text) => write_text(text, out),
        Value::Array(items) => enclose(LIST, out, |out| items.iter().for_each(|item| encode(item, out))),
        Value::Object(entries) => enclose(MAP, out, |out| {
            for (key, value) in entries {
                write_text(key, out);
                encode(value, out);
            }
        }),
    }
}

/// At least the length that [`encode`] writes.
pub(crate) fn size_bound(value: &Value) -> usize {
    const LONGEST_HEAD: usize = 9;
    let content = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size_bound).sum(),
        Value::Object(entries) => entries.iter().map(|(key, value)| LONGEST_HEAD + key.len() + size_bound(value)).sum(),
        _ => 0,
    };
    LONGEST_HEAD + content
}

fn write_head(kind: u8, argument: u32, out: &mut Vec<u8>) {
    out.extend([kind << 5 | 26].into_iter().chain(argument.to_be_bytes()));
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    write_head(TEXT, text.len() as u32, out);
    out.extend(text.as_bytes());
}

fn enclose(opening: u8, out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    out.extend(ENVELOPE.into_iter().chain([0; 4]));
    let start = out.len();
    out.push(opening);
    content(out);
    out.push(END);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
}
