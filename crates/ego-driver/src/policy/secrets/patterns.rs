//! Finds secrets by where they stand: in a URL, a header or an assignment.

use std::borrow::Cow;
use std::sync::LazyLock;

use ego_snapshot::{is_password_name, is_secret_name};
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use super::MASK;

/// A name that ends in one of these may be a secret's or not, as in `?code=US`. Then the value decides.
const DOUBTFUL_ENDINGS: [&str; 11] =
    ["auth", "code", "credential", "hash", "jwt", "key", "session", "sid", "sig", "signature", "ticket"];
/// A parameter with one of these in its name holds a session's id or a signed answer.
const DOUBTFUL_PARTS: [&str; 3] = ["sessionid", "session_id", "saml"];
pub(super) const MIN_TOKEN_LENGTH: usize = 16;

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// In each of these, the group `secret` is what may be hidden.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"://(?:[^\s/?#:"]*:)?(?<secret>[^\s/?#"]+)@"#));
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[?&#;](?:(?<name>[^\s?&#;="]+)=)?(?<secret>[^\s?&#;"'`\]]*[^\s?&#;"'`\],.])"#));
static TOKEN_IN_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let purpose = "reset|verif|confirm|invit|activat|magic|token|unsubscribe|login|auth|hook";
    pattern(&format!(r"(?i-u)/[\w-]*(?:{purpose})[\w-]*/(?:[\w-]{{1,15}}/){{0,2}}(?<secret>[\w.~-]{{16,}})"))
});
static SIGNED_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:(?:Bearer|Basic) |\beyJ[\w-]+\.[\w-]+\.)(?<secret>[\w.~+/=-]{12,})"));
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?<name>[\w-]+)["']?(?:\s*:\s*|\s+=\s+)["'`](?<secret>[^"'`\n]+)["'`]"#));

/// Hides the password of each URL, in its login or in its query. A user name alone is most often a token.
pub(super) fn hide_credentials(text: String) -> String {
    let text = if text.contains('@') { hide_matches(text, &LOGIN, |_, _| true) } else { text };
    hide_parameters(text, |name, _| is_password_name(name))
}

/// Hides tokens and keys: in URLs, in `Authorization` values, and in code such as `{ apiKey: '…' }`.
pub(super) fn hide_tokens(text: String) -> String {
    let text = hide_parameters(text, |name, value| is_secret_name(name) || (is_doubtful(name) && is_token_like(value)));
    let text = hide_matches(text, &TOKEN_IN_PATH, |_, value| is_token_like(value));
    let text = hide_matches(text, &SIGNED_TOKEN, |_, value| value.contains(|c: char| c.is_ascii_digit() || c == '='));
    hide_matches(text, &ASSIGNMENT, |name, _| is_secret_name(name))
}

/// Hides the values in queries and fragments for which `is_secret` holds. It gets each name and value decoded.
pub(super) fn hide_parameters(text: String, is_secret: impl Fn(&str, &str) -> bool) -> String {
    let may_have_parameters = text.contains(['?', '#']) || (text.contains('&') && text.contains('='));
    if !may_have_parameters {
        return text;
    }
    let decode = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    hide_matches(text, &PARAMETER, |name, value| is_secret(&decode(name), &decode(value)))
}

pub(crate) fn is_secret_header(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    is_secret_name(name) || is_doubtful(name) || lower.ends_with("cookie") || lower.ends_with("authorization")
}

pub(super) fn is_doubtful(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    DOUBTFUL_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || DOUBTFUL_PARTS.iter().any(|part| name.contains(part))
}

/// Whether a value is long and random, unlike a word, a slug or a number.
pub(super) fn is_token_like(value: &str) -> bool {
    let is_random = |run: &str| {
        let has = |test: fn(char) -> bool| run.contains(test);
        let mixes_digits = has(|c| c.is_ascii_digit()) && has(|c| c.is_ascii_alphabetic());
        run.len() >= 8 && mixes_digits
    };
    value.len() >= MIN_TOKEN_LENGTH && !value.contains(' ') && value.split(['-', '_', '.']).any(is_random)
}

pub(super) fn hide_matches(text: String, pattern: &Regex, is_secret: impl Fn(&str, &str) -> bool) -> String {
    let hide = |found: &Captures| {
        let (whole, name) = (found.get_match(), found.name("name").map_or("", |name| name.as_str()));
        match found.name("secret").filter(|secret| is_secret(name, secret.as_str())) {
            Some(secret) => {
                format!("{}{MASK}{}", &text[whole.start()..secret.start()], &text[secret.end()..whole.end()])
            }
            None => whole.as_str().to_owned(),
        }
    };
    match pattern.replace_all(&text, hide) {
        Cow::Owned(hidden) => hidden,
        Cow::Borrowed(_) => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(text: &str) -> String {
        hide_tokens(hide_credentials(text.into()))
    }

    #[test]
    fn credentials_and_tokens_are_hidden() {
        let token = "4f9Kq27xB1m8Zt03Lw";
        let texts = [
            "Navigation to https://ada:§@example.com/a@b failed; mail a@b.c",
            "https://§@example.com/",
            "/cb?access_token=§&state=1#id_token=§",
            "/in?user%5Bpassword%5D=§&code=§",
            "/f.zip?X-Amz-Signature=§, then",
            "/password_reset/MQ/§/",
            "fetch('/', { headers: { Authorization: 'Bearer §', 'x-api-key': \"§\" } })",
        ];
        for text in texts {
            assert_eq!(redact(&text.replace('§', token)), text.replace('§', MASK));
        }
        assert_eq!(redact("https://ada:p@ss@example.com/?pw=a"), "https://ada:(hidden)@example.com/?pw=(hidden)");
    }

    #[test]
    fn other_addresses_and_code_stay() {
        let texts = [
            "/list?code=US&key=PROJ-1234&pageToken=4f9Kq27xB1m8Zt03Lw&id=4f9Kq27xB1m8Zt03Lw#top",
            "/commit/4f9a27b18d034f9a27b18d034f9a27b18d03",
            "/authors/ada-lovelace-and-the-engine",
            "input[name='password'], #password",
            "Basic subscription plan",
        ];
        for text in texts {
            assert_eq!(redact(text), text);
        }
    }
}
