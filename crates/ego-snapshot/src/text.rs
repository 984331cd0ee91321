//! Makes a page's text safe to print: it can start no line, hold no ref and send no terminal escape.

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

/// Whether `whole` contains `part`, ignoring case and spaces.
pub(crate) fn contains_loosely(whole: &str, part: &str) -> bool {
    let squash = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    whole == part || squash(whole).contains(&squash(part))
}

/// At most `limit` characters, with `…` where text was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Breaks up anything that would read as a ref: `[ref=` becomes `[ref\=`.
pub fn defuse(text: &str) -> String {
    let mut defused = String::with_capacity(text.len());
    for piece in text.split_inclusive('=') {
        match piece.strip_suffix('=').filter(|before| opens_ref(before)) {
            Some(before) => defused.extend([before, "\\="]),
            None => defused.push_str(piece),
        }
    }
    defused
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
    if quoted.contains('=') { defuse(&quoted) } else { quoted }
}
