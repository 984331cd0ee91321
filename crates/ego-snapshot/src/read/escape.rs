//! Keeps a page's text from being read as Markdown. Only what would be markup is escaped, since each `\` costs a token.

use crate::model::flow::{MARKUP_END, MARKUP_START};

/// Escapes the page's text in one line, and unwraps our own markup.
pub(super) fn escape_line(line: &str) -> String {
    escape(line, block_marker(line))
}

/// The same, for text that does not start a line.
pub(super) fn escape_inline(text: &str) -> String {
    escape(text, None)
}

fn escape(line: &str, block_marker: Option<usize>) -> String {
    let mut escaped = String::with_capacity(line.len());
    let has_two_tildes = line.matches('~').nth(1).is_some();
    let mut markup_depth = 0_usize;
    for (at, c) in line.char_indices() {
        match c {
            MARKUP_START => markup_depth += 1,
            MARKUP_END => markup_depth = markup_depth.saturating_sub(1),
            _ => {
                let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
                let is_markup =
                    || block_marker == Some(at) || (c == '~' && has_two_tildes) || is_inline_markup(before, c, after);
                if markup_depth == 0 && is_markup() {
                    escaped.push('\\');
                }
                escaped.push(c);
            }
        }
    }
    escaped
}

fn is_inline_markup(before: &str, c: char, after: &str) -> bool {
    let stands_alone = || before.ends_with(' ') && (after.is_empty() || after.starts_with(' '));
    match c {
        '`' => true,
        '*' => !stands_alone(),
        '_' => {
            let is_inside_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            !stands_alone() && !is_inside_word
        }
        '\\' => after.is_empty() || after.starts_with(|next: char| next.is_ascii_punctuation() || next.is_control()),
        '[' => ["x]", "X]", " ]"].iter().any(|checkbox| after.starts_with(checkbox)),
        ']' => after.starts_with(['(', ':']),
        '!' => after.strip_prefix(MARKUP_START).is_some_and(|markup| markup.starts_with('[')),
        '<' => after.starts_with(|next: char| next.is_ascii_alphabetic() || matches!(next, '/' | '!' | '?')),
        '&' => {
            let rest = after.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '#');
            rest.len() < after.len() && rest.starts_with(';')
        }
        _ => false,
    }
}

/// The place of the character that would make the line a heading, a quotation, a list item, a rule or a table's row.
fn block_marker(line: &str) -> Option<usize> {
    let text = line.trim_start();
    let start = line.len() - text.len();
    let ends_marker = |rest: &str| rest.is_empty() || rest.starts_with([' ', '\t']);
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < text.len() {
        return after_number.strip_prefix(['.', ')']).is_some_and(ends_marker).then(|| line.len() - after_number.len());
    }
    let is_heading = text.starts_with('#') && ends_marker(text.trim_start_matches('#'));
    let is_item = text.strip_prefix(['-', '+', '*']).is_some_and(ends_marker);
    let is_rule = text.chars().all(|c| matches!(c, '-' | '=' | '|' | ':' | ' '));
    (is_heading || is_item || is_rule || text.starts_with(['>', '|'])).then_some(start)
}
