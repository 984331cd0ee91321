//! What can be told from the text of an agent's JavaScript: which of it may be a secret, and what it does to the page.

mod literals;

use std::sync::LazyLock;

use regex::Regex;

use super::MASK;

/// A string that is given first to one of these names a part of the page.
const TAKE_A_NAME: [&str; 11] = [
    "querySelector",
    "querySelectorAll",
    "closest",
    "matches",
    "getElementById",
    "getElementsByClassName",
    "getElementsByTagName",
    "getAttribute",
    "getItem",
    "addEventListener",
    "Event",
];
const HTTP_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// A card's security code is the shortest secret.
const MIN_SECRET_LENGTH: usize = 3;
const MIN_CREDENTIAL_LENGTH: usize = 8;
const MIN_CARD_DIGITS: usize = 14;
/// Calls that change nothing, and keywords that stand before a bracket.
const READERS: &str = "querySelector querySelectorAll closest matches matchMedia checkVisibility contains FormData URL \
    URLSearchParams Date DateTimeFormat NumberFormat resolvedOptions String Number Boolean stringify parse keys values \
    entries fromEntries includes join slice split trim test match if for return async await function typeof";
/// These call the function that they are given, so they only read if it is written out.
const READERS_WITH_CALLBACK: &str = "map filter find some every";

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<name>[\w$]+|\])\s*(?:\?\.)?[(`](?<arrow>\s*(?:[\w$]+|\([^()]*\))\s*=>)?").expect("it is valid")
});
static NO_ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[=!]==?|=>|[<>]=|\b(?:const|let|var)\s+[\w$]+\s*=").expect("it is valid"));
static STORE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:window|globalThis|self)\.[\w$]+\s*(?:\|\||\?\?)?=[^=]").expect("it is valid"));
static GETTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(?:get|has|is|to)(?:[A-Z]|$)").expect("it is valid"));

/// Whether a value that was given to the page's JavaScript could be a secret. Nobody can tell a password from any other
/// word, so only what is plainly something else passes. A URL loses its secrets later, as every URL does.
pub fn may_be_secret(value: &str) -> bool {
    let is_url = ["/", "http://", "https://"].iter().any(|start| value.starts_with(start));
    value.trim().len() >= MIN_SECRET_LENGTH && !is_url && !HTTP_METHODS.contains(&value)
}

/// Whether it has the form of a password, a token or a card number.
pub(crate) fn looks_like_secret(value: &str) -> bool {
    let has = |test: fn(char) -> bool| value.contains(test);
    let is_mixed = has(|it| it.is_ascii_digit()) && has(char::is_alphabetic) && !has(char::is_whitespace);
    may_be_secret(value) && (has_card_number(value) || (is_mixed && value.len() >= MIN_CREDENTIAL_LENGTH))
}

pub(crate) fn has_card_number(text: &str) -> bool {
    let mut runs = text.split(|it: char| !it.is_ascii_digit() && !" -".contains(it));
    runs.any(|run| run.chars().filter(char::is_ascii_digit).count() >= MIN_CARD_DIGITS)
}

/// Whether the code has a string, number, pattern or comment that could be a secret, and may hand it to the page.
pub fn may_hold_secret(code: &str) -> bool {
    !only_reads(code) && hide_literals(code, may_be_secret) != code
}

/// Hides each string, number, pattern and comment for which `is_secret` holds, apart from selectors.
pub(crate) fn hide_literals(code: &str, mut is_secret: impl FnMut(&str) -> bool) -> String {
    replace_literals(code, |before, literal| (!is_name(before) && is_secret(literal)).then_some(MASK))
}

fn is_name(before: &str) -> bool {
    let call = before.strip_suffix(['\'', '"', '`']).and_then(|before| before.trim_end().strip_suffix('('));
    call.is_some_and(|call| TAKE_A_NAME.iter().any(|name| call.ends_with(name)))
}

/// Whether the code assigns nothing, and calls only functions that are known to read.
pub(crate) fn only_reads(code: &str) -> bool {
    let code = replace_literals(code, |_, _| Some(""));
    let is_among = |names: &str, name: &str| names.split_whitespace().any(|known| known == name);
    let reads = |call: regex::Captures| {
        let name = &call["name"];
        is_among(READERS, name)
            || GETTER.is_match(name)
            || (is_among(READERS_WITH_CALLBACK, name) && call.name("arrow").is_some())
    };
    let changes = ["=", "++", "--", "delete "];
    let rest = NO_ASSIGNMENT.replace_all(&code, "");
    !changes.iter().any(|sign| rest.contains(sign)) && CALL.captures_iter(&code).all(reads)
}

/// Whether the code puts something on `window`, which is how an agent keeps a value for a later round.
pub(crate) fn stores_value(code: &str) -> bool {
    STORE.is_match(code)
}

/// `replacement` gets the code before a literal, and the literal.
fn replace_literals(code: &str, mut replacement: impl FnMut(&str, &str) -> Option<&'static str>) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for place in literals::find(code) {
        if let Some(new) = replacement(&code[..place.start], &code[place.clone()]) {
            replaced.extend([&code[copied..place.start], new]);
            copied = place.end;
        }
    }
    replaced + &code[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_hidden_wherever_it_stands_in_code() {
        let codes = [
            r#"signIn('§', "§", 12) /*§*/ + a1234 / b / '§' //§"#,
            "`§${ok ? `§` : { a: '§' }.a}§`",
            r"text.replace(/['/]§/, '\'§') + '§",
            "document.querySelector('#password').value = `§`; fetch('/in', { method: 'POST' })",
        ];
        for code in codes {
            let hidden = hide_literals(&code.replace('§', "sécret"), may_be_secret);
            assert_eq!(hidden, code.replace("['/]", "").replace(r"\'", "").replace('§', MASK));
        }
        assert_eq!(hide_literals("pay(4111111111111111, 737)", may_be_secret), "pay((hidden), (hidden))");
        assert_eq!(
            hide_literals("f('Ada Byron', 500, 'hunter2!')", looks_like_secret),
            "f('Ada Byron', 500, '(hidden)')"
        );
    }

    #[test]
    fn code_only_reads_if_every_call_is_known_to() {
        let reading = [
            "const a = document.getElementById('a=b'); a.value === localStorage.getItem('submit()')",
            "[...document.querySelectorAll('a')].map(a => a.closest('p').textContent.trim())",
        ];
        let acting =
            ["form.submit()", "form['submit']()", "form.submit?.()", "forms.map(send)", "location = '/'", "`${pay()}`"];
        assert!(reading.into_iter().all(only_reads));
        assert_eq!(acting.into_iter().find(|code| only_reads(code)), None);
    }
}
