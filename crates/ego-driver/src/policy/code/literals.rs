//! Finds the data in JavaScript: its strings, numbers, regular expressions and comments.

use std::ops::Range;

/// After one of these words, a slash begins a regular expression.
const KEYWORDS: [&str; 5] = ["return", "typeof", "case", "of", "await"];

/// The place of each, without its quotes or other marks. The code may be cut short, or not valid at all.
pub(super) fn find(code: &str) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (code.as_bytes(), Vec::new(), 0);
    // For each open brace, whether it is the `${` of a template.
    let mut braces = Vec::new();
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let (opening, closers): (usize, &[&str]) = match byte {
            b'\'' => (1, &["'"]),
            b'"' => (1, &["\""]),
            b'`' => (1, &["`", "${"]),
            b'}' if braces.pop() == Some(true) => (1, &["`", "${"]),
            b'/' if rest.starts_with(b"//") => (2, &["\n"]),
            b'/' if rest.starts_with(b"/*") => (2, &["*/"]),
            b'/' if expects_value(&code[..at]) => (1, &["/"]),
            _ => {
                let word = rest.iter().take_while(|byte| is_in_word(**byte)).count();
                found.extend(byte.is_ascii_digit().then_some(at..at + word));
                braces.extend((byte == b'{').then_some(false));
                at += word.max(1);
                continue;
            }
        };
        let start = at + opening;
        let (length, closer) = length_until(&bytes[start..], closers);
        found.push(start..start + length);
        braces.extend((closer == "${").then_some(true));
        at = start + length + closer.len();
    }
    found
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

fn expects_value(before: &str) -> bool {
    let before = before.trim_end();
    let last_word = before.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    KEYWORDS.contains(&last_word) || before.bytes().last().is_none_or(|last| b"(,=:[!&|?{};>+".contains(&last))
}

/// How far it is to the first of the closers that is not escaped, and which one that is.
fn length_until<'a>(text: &[u8], closers: &[&'a str]) -> (usize, &'a str) {
    let (is_pattern, mut in_class, mut at) = (closers == ["/"], false, 0);
    while let Some(&byte) = text.get(at) {
        if let Some(closer) = closers.iter().find(|closer| !in_class && text[at..].starts_with(closer.as_bytes())) {
            return (at, closer);
        }
        in_class = is_pattern && (byte == b'[' || (in_class && byte != b']'));
        at += if byte == b'\\' { 2 } else { 1 };
    }
    (text.len(), "")
}
