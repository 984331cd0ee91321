//! Finds a known secret in a text, without taking other data for it.

use super::MASK;

const MIN_DISTINCTIVE_LENGTH: usize = 6;
const LONGEST_WORD: usize = 12;
/// So much of a secret counts as the secret, where a text was cut short.
const MIN_CLIPPED_LENGTH: usize = 6;
/// A secret this long is no part of other data by chance, so it is hidden inside words too.
const UNMISTAKABLE_LENGTH: usize = 16;

/// Whether a page that shows this text is echoing the secret. A short one, or a plain word, may well be other data.
pub(super) fn is_distinctive(secret: &str) -> bool {
    let is_word = secret.len() <= LONGEST_WORD && secret.chars().all(char::is_alphabetic);
    secret.len() >= MIN_DISTINCTIVE_LENGTH && !is_word
}

/// Hides the secret wherever it stands as a whole, and not as a part of a longer word or number.
pub(super) fn hide_word(text: String, secret: &str) -> String {
    let (mut hidden, mut copied) = (String::new(), 0);
    for (at, byte) in text.bytes().enumerate() {
        if at >= copied
            && (byte == secret.as_bytes()[0] || matches!(byte, b'%' | b'+'))
            && let Some(length) = spelling(&text[at..], secret).filter(|length| text.is_char_boundary(at + length))
            && stands_alone(&text[..at], secret, &text[at + length..])
        {
            hidden.extend([&text[copied..at], MASK]);
            copied = at + length;
        }
    }
    if copied == 0 { text } else { hidden + &text[copied..] }
}

/// Hides the secret where it is the whole of a string in code, or the whole text.
pub(super) fn hide_string_literal(text: String, secret: &str) -> String {
    if text == secret {
        return MASK.into();
    }
    let hide = |text: String, quote| text.replace(&format!("{quote}{secret}{quote}"), &format!("{quote}{MASK}{quote}"));
    ['\'', '"', '`'].into_iter().fold(text, hide)
}

pub(super) fn stands_alone(before: &str, secret: &str, after: &str) -> bool {
    // The last character of `%3D` or `\n` belongs to no word.
    let follows_escape = matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'\\', _]);
    let runs_back = !follows_escape && runs_on(secret.chars().next(), before.chars().rev());
    secret.len() >= UNMISTAKABLE_LENGTH || !(runs_back || runs_on(secret.chars().next_back(), after.chars()))
}

/// Whether the word or number that ends in `edge` goes on into the characters beside it.
fn runs_on(edge: Option<char>, mut beside: impl Iterator<Item = char>) -> bool {
    let is_digit = |character: Option<char>| character.is_some_and(|character| character.is_ascii_digit());
    match beside.next() {
        Some('.' | ',' | '-') => is_digit(edge) && is_digit(beside.next()),
        // Only ASCII counts, since Chinese and Japanese put no spaces around a word.
        next => [edge, next].iter().all(|character| character.is_some_and(|it| it.is_ascii_alphanumeric())),
    }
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
        if count >= MIN_CLIPPED_LENGTH && rest.starts_with("…".as_bytes()) {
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
