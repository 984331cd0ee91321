//! Finds credentials in traffic whatever their names: by their values, by their looks, and by not being known as harmless.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Captures, Regex, RegexBuilder};

use super::patterns::{MIN_TOKEN_LENGTH, is_token_like, pattern};
use super::{MASK, is_secret_header, known};

/// The standard headers that say how to fetch, cache or show something, and not who asks. A `*` is any ending.
const HARMLESS_HEADERS: &str = "accept* access-control-* age allow alt-svc cache-control connection content-* \
    cross-origin-* date dnt etag expires host if-* keep-alive last-modified link location origin permissions-policy \
    pragma priority range referer referrer-policy retry-after sec-ch-* sec-fetch-* sec-gpc sec-purpose server \
    server-timing strict-transport-security timing-allow-origin transfer-encoding upgrade* user-agent vary via \
    x-cache x-content-type-options x-ego-mock x-frame-options x-powered-by x-requested-with x-xss-protection";
/// What `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A run of the characters of base64, also escaped for JSON or a URL. Other escapes match so that no run begins in one.
static RUN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)(?<run>(?:[\w+/-]|\\/|%2[bBfF]){16,})|\\u[[:xdigit:]]{4}|\\[\\a-z]|%[[:xdigit:]]{2}")
});
/// A slash may be a part of a token, or of the path around it.
static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)%2[fF]|(?<piece>(?:[\w+-]|%2[bB])+)"));

/// The values of the cookies and secret headers that some traffic carried.
pub(crate) struct Credentials(Option<Regex>);

impl Credentials {
    pub fn in_headers(lists: impl Iterator<Item = BTreeMap<String, String>>) -> Self {
        let mut spellings = BTreeSet::new();
        let secret: BTreeSet<_> = lists.flatten().filter(|(name, _)| is_secret_header(name)).collect();
        // A short value or a plain word, such as a language, is other data too.
        for value in
            secret.iter().flat_map(|(name, lines)| values_in(name, lines)).filter(|it| known::is_distinctive(it))
        {
            let decoded = percent_decode_str(value).decode_utf8_lossy();
            let encoded = utf8_percent_encode(&decoded, COMPONENT).to_string();
            spellings.extend([value.to_owned(), encoded, decoded.replace('/', r"\/"), decoded.into_owned()]);
        }
        // One value may begin with another, so the longer comes first.
        let any: Vec<_> = spellings.iter().rev().map(|spelling| regex::escape(spelling)).collect();
        let build = || RegexBuilder::new(&any.join("|")).size_limit(usize::MAX).build().expect("literals are valid");
        Self((!any.is_empty()).then(build))
    }

    pub fn hide(&self, text: &str) -> String {
        let Some(any) = &self.0 else { return text.to_owned() };
        let hide = |found: &Captures| {
            let found = found.get_match();
            let is_whole = known::stands_alone(&text[..found.start()], found.as_str(), &text[found.end()..]);
            if is_whole { MASK } else { found.as_str() }.to_owned()
        };
        any.replace_all(text, hide).into_owned()
    }
}

/// The browser joins the values of a repeated header with line breaks.
fn values_in<'a>(name: &str, lines: &'a str) -> Vec<&'a str> {
    let of_cookie =
        |cookie: &'a str| cookie.split_once('=').map_or(cookie, |(_, value)| value).trim().trim_matches('"');
    match name {
        "cookie" => lines.split([';', '\n']).map(of_cookie).collect(),
        "set-cookie" => lines.lines().filter_map(|line| line.split(';').next()).map(of_cookie).collect(),
        _ => lines.lines().filter_map(|line| line.split(' ').next_back()).collect(),
    }
}

/// `name` is in lower case.
pub(crate) fn is_harmless_header(name: &str) -> bool {
    let covers = |known: &str| known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start));
    HARMLESS_HEADERS.split_whitespace().any(covers)
}

/// Hides whatever looks like a token, wherever it stands. Ids and hashes look the same, and go too.
pub(crate) fn hide_random_text(text: &str) -> String {
    let hide_run =
        |found: &Captures| found.name("run").map_or_else(|| found[0].to_owned(), |run| hide_in_run(run.as_str()));
    RUN.replace_all(text, hide_run).into_owned()
}

fn hide_in_run(run: &str) -> String {
    let pieces = PIECE.captures_iter(run).filter_map(|found| Some(found.name("piece")?.as_str()));
    let is_base64 = pieces.filter(|piece| is_scrambled(piece)).map(str::len).sum::<usize>() >= MIN_TOKEN_LENGTH;
    let hide = |found: &Captures| {
        let is_token = |piece: &str| is_token_like(piece) || (is_base64 && is_scrambled(piece));
        if found.name("piece").is_some_and(|piece| is_token(piece.as_str())) { MASK } else { &found[0] }.to_owned()
    };
    PIECE.replace_all(run, hide).into_owned()
}

/// Whether capitals, small letters and digits take turns more often than in a name such as `getElementsByTagName`.
fn is_scrambled(piece: &str) -> bool {
    let is_turn = |pair: &&[u8]| match (pair[0], pair[1]) {
        (b'a'..=b'z', b'A'..=b'Z' | b'0'..=b'9') | (b'A'..=b'Z', b'0'..=b'9') => true,
        (before, after) => before.is_ascii_digit() && after.is_ascii_alphabetic(),
    };
    let is_capitals = |three: &&[u8]| three.iter().all(u8::is_ascii_uppercase) && piece.contains(char::is_lowercase);
    let turns =
        piece.as_bytes().windows(2).filter(is_turn).count() + piece.as_bytes().windows(3).filter(is_capitals).count();
    piece.len() >= 4 && turns * 4 >= piece.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_text_is_hidden_and_words_stay() {
        for token in ["4f9Kq27xB1m8Zt03Lw", "0b9d1c3e-7a41-4c55-9a10-3f6e2d8b7c01", "kQzRvTTbWmxPLnaYcHHd"] {
            for text in
                [r#"{"x":"a\n§"}"#, "https://a.example/api/v1/§/edit?u=§&n=1", "next%3D%2Fto%2F§%26", "<p>§.</p>"]
            {
                assert_eq!(hide_random_text(&text.replace('§', token)), text.replace('§', MASK));
            }
        }
        assert_eq!(hide_random_text(r"wJa7rXUt\/K7MdEnG/bPx9fiCY="), r"(hidden)\/(hidden)/(hidden)=");
        let plain = "document.getElementsByTagName /api/v1/users/12/orders 2031-04-05T10:00:00Z 1234567890123456789 \
                     application/x-www-form-urlencoded MAX_TOKEN_LENGTH_IN_BYTES /authors/ada-lovelace-and-the-engine";
        assert_eq!(hide_random_text(plain), plain);
    }

    #[test]
    fn a_cookies_value_is_hidden_in_any_spelling() {
        let headers = [("cookie", "lang=de; s=ab%2Fc.12"), ("set-cookie", "t=987654; Path=/shop/1")];
        let credentials =
            Credentials::in_headers([headers.map(|(name, it)| (name.into(), it.into())).into()].into_iter());
        let hidden = credentials.hide(r"de ab/c.12 ab\/c.12 ?a=ab%2Fc.12 987654 19876540 /shop/1");
        assert_eq!(hidden, "de (hidden) (hidden) ?a=(hidden) (hidden) 19876540 /shop/1");
    }
}
