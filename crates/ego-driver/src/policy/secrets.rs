//! Passwords that were typed in a space. Pages echo them into URLs and logs; we do not pass them on.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::text::escape_page_text;

pub(crate) const MASK: &str = "(hidden)";
/// Masking anything shorter, or a plain word, would garble ordinary text.
const MIN_LENGTH: usize = 6;
const LONGEST_WORD: usize = 12;
const CAPACITY: usize = 64;

#[derive(Default)]
pub(crate) struct Secrets(Mutex<VecDeque<String>>);

impl Secrets {
    pub fn remember(&self, password: &str) {
        if password.len() < MIN_LENGTH || password.len() <= LONGEST_WORD && password.chars().all(char::is_alphabetic) {
            return;
        }
        let mut known = self.0.lock();
        known.retain(|other| other != password);
        known.push_front(password.to_owned());
        known.truncate(CAPACITY);
    }

    pub fn mask(&self, text: String) -> String {
        self.0.lock().iter().fold(text, |text, secret| hide(text, secret))
    }

    /// A page's words, fit to stand in a message of ours.
    pub fn clean(&self, text: String) -> String {
        escape_page_text(&self.mask(text))
    }
}

fn hide(text: String, secret: &str) -> String {
    let (mut hidden, mut copied) = (String::new(), 0);
    for (at, byte) in text.bytes().enumerate() {
        if at >= copied
            && (byte == secret.as_bytes()[0] || matches!(byte, b'%' | b'+'))
            && let Some(length) = spelling(&text[at..], secret).filter(|length| text.is_char_boundary(at + length))
        {
            hidden.extend([&text[copied..at], MASK]);
            copied = at + length;
        }
    }
    if copied == 0 { text } else { hidden + &text[copied..] }
}

/// The length of the secret at the start of `text`. Each part of a URL encodes other characters, and quoting adds
/// backslashes, so any byte may be written either way. A text that was clipped may hold only its start.
fn spelling(text: &str, secret: &str) -> Option<usize> {
    if text.starts_with(secret) {
        return Some(secret.len());
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut rest = text.as_bytes();
    for (count, byte) in secret.bytes().enumerate() {
        if count >= MIN_LENGTH && rest.starts_with("…".as_bytes()) {
            break;
        }
        while byte != b'\\' && rest.first() == Some(&b'\\') {
            rest = &rest[1..];
        }
        rest = match rest {
            [b'%', high, low, after @ ..]
                if digit(high).zip(digit(low)) == Some((byte as u32 / 16, byte as u32 % 16)) =>
            {
                after
            }
            [first, after @ ..] if *first == byte || (*first, byte) == (b'+', b' ') => after,
            _ => return None,
        };
    }
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_password_is_hidden_however_it_is_encoded_or_quoted() {
        let secrets = super::Secrets::default();
        secrets.remember(r#"é "a\b!"#);
        for spelling in [r#"é "a\b!"#, r#"é \"a\\b!"#, "%C3%A9+%22a%5Cb%21", r"%c3%a9%20%22a\b!"] {
            assert_eq!(secrets.mask(format!("é={spelling}&{spelling}%")), "é=(hidden)&(hidden)%");
        }
        assert_eq!(secrets.mask(r#"é "a\b… é…"#.into()), "(hidden)… é…");
    }
}
