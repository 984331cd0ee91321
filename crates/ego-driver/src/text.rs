//! Makes a page's text safe to quote in our messages.

pub(crate) use ego_snapshot::clip;
use ego_snapshot::{escape_refs, is_unprintable};

/// A page's text, made unable to steer a terminal, to start a line of its own or to pass for a ref.
pub(crate) fn escape_page_text(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => safe.push_str("\n  "),
            '\t' => safe.push(c),
            c if c.is_control() || is_unprintable(c) || matches!(c, '\u{2028}' | '\u{2029}') => {
                safe.extend(c.escape_unicode())
            }
            c => safe.push(c),
        }
    }
    escape_refs(&safe)
}
