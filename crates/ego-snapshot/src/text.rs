//! Makes a page's text safe to print: it can start no line, hold no ref and send no terminal escape.

use icu_normalizer::ComposingNormalizerBorrowed;

/// Characters that draw nothing, steer a terminal or reorder a line.
pub fn is_unprintable(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Icon fonts keep their pictures in the private use areas.
fn is_icon_glyph(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub(crate) fn is_legible(c: char) -> bool {
    !is_unprintable(c) && !is_icon_glyph(c)
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(char::is_whitespace)
}

/// The legible characters of `text`, trimmed, with one space between words.
pub(crate) fn collapse(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    let mut space = false;
    for c in text.chars() {
        if c.is_whitespace() {
            space = !collapsed.is_empty();
        } else if is_legible(c) {
            if std::mem::take(&mut space) {
                collapsed.push(' ');
            }
            collapsed.push(c);
        }
    }
    collapsed
}

/// `text` as it is compared with what an agent types: collapsed, in lower case, and with plain punctuation.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded.truncate(folded.trim_end().len());
    folded
}

/// Appends `text`, folded. A space at its end is kept, to part it from what follows.
pub(crate) fn push_folded(folded: &mut String, text: &str) {
    push_plain(folded, text, false);
}

/// The same plain form of `text`, but in its own case and without spaces.
pub(crate) fn letters_in_case(text: &str) -> String {
    let mut letters = String::new();
    push_plain(&mut letters, text, true);
    letters.replace(' ', "")
}

fn push_plain(folded: &mut String, text: &str, keeps_case: bool) {
    // One accented letter or ligature can be written in several ways. This also spells out `…`.
    let normalized =
        if text.is_ascii() { text.into() } else { ComposingNormalizerBorrowed::new_nfkc().normalize(text) };
    for c in normalized.chars().filter(|&c| is_legible(c)) {
        match c {
            '‘' | '’' | 'ʼ' | '‚' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            '‐'..='―' | '−' => folded.push('-'),
            _ if !c.is_whitespace() && keeps_case => folded.push(c),
            _ if !c.is_whitespace() => folded.extend(c.to_lowercase()),
            _ if folded.is_empty() || folded.ends_with(' ') => {}
            _ => folded.push(' '),
        }
    }
}

/// Whether `whole` contains `part`, ignoring case, spaces and our marks.
pub(crate) fn contains_loosely(whole: &str, part: &str) -> bool {
    let squash = |text: &str| without_marks(text).split_whitespace().collect::<String>().to_lowercase();
    whole == part || squash(whole).contains(&squash(part))
}

/// `text` without the marks that a snapshot puts on struck-out, raised and lowered text.
pub(crate) fn without_marks(text: &str) -> String {
    text.replace("~~", "").replace(['^', '_'], "")
}

/// Whether the text is one or two capitals, as on an avatar. They say little of what they stand beside.
pub(crate) fn is_initials(text: &str) -> bool {
    (1..=2).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// At most `limit` characters, with `…` where text was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Breaks up anything that would read as a ref: `[ref=` becomes `[ref\=`.
pub fn escape_refs(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for piece in text.split_inclusive('=') {
        match piece.strip_suffix('=').filter(|before| opens_ref(before)) {
            Some(before) => escaped.extend([before, "\\="]),
            None => escaped.push_str(piece),
        }
    }
    escaped
}

fn opens_ref(before: &str) -> bool {
    before.rsplit_once('[').is_some_and(|(_, word)| word.trim().eq_ignore_ascii_case("ref"))
}

/// `text` in double quotes on one line. Nothing is lost: the target parser reads the escapes back.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            c if c.is_control() || is_unprintable(c) || matches!(c, '\u{2028}' | '\u{2029}') => {
                quoted.extend(c.escape_unicode());
            }
            c => quoted.push(c),
        }
    }
    quoted.push('"');
    if quoted.contains('=') { escape_refs(&quoted) } else { quoted }
}
