//! Finds the values of a tool's arguments in the recorded steps, and replaces them with placeholders.

use std::{cmp::Reverse, collections::BTreeSet};

use serde_json::Value;

use super::template::{Language, as_text, literal};
use crate::Args;

/// The named values, and which of them have been found.
pub(super) struct Parameters {
    /// Longest first, so that a title wins over a word in it.
    examples: Vec<(String, Value)>,
    pub used: BTreeSet<String>,
}

impl Parameters {
    pub fn new(named: &Args) -> Self {
        let mut placeholders = Self { examples: Vec::new(), used: BTreeSet::new() };
        named.iter().for_each(|(name, example)| placeholders.add(name, example.clone()));
        placeholders
    }

    pub fn add(&mut self, name: &str, example: Value) {
        self.examples.push((name.to_owned(), example));
        self.examples.sort_by_key(|(_, example)| Reverse(as_text(example).len()));
    }

    /// The name of a value that stands in `text` as whole words.
    pub fn name_in(&self, text: &str) -> Option<String> {
        let mut probe = Self { examples: self.examples.clone(), used: BTreeSet::new() };
        probe.scan(text, Spelling::Backslashes, |_, _| Some(""));
        probe.used.pop_first()
    }

    /// A placeholder for the whole of an argument, if `fits` takes some named value for it.
    pub fn whole(&mut self, fits: impl Fn(&Value) -> bool) -> Option<Value> {
        let (name, _) = self.examples.iter().find(|(_, example)| fits(example))?;
        self.used.insert(name.clone());
        Some(format!("{{{name}:json}}").into())
    }

    pub fn parameterize(&mut self, value: &Value, language: Language) -> Value {
        let is_data = language == Language::Text && !value.is_string();
        if is_data && let Some(placeholder) = self.whole(|example| as_text(example) == as_text(value)) {
            return placeholder;
        }
        match value {
            Value::String(text) => match language {
                Language::Text => self.scan(text, Spelling::Plain, |_, _| Some("")),
                Language::Html => self.scan(text, Spelling::Plain, |_, _| Some(":html")),
                Language::Url => self.in_url(text),
                Language::Locator => self.in_locator(text),
            }
            .into(),
            Value::Array(items) => items.iter().map(|item| self.parameterize(item, language)).collect(),
            Value::Object(all) => all.iter().map(|(name, field)| (name, self.parameterize(field, language))).collect(),
            plain => plain.clone(),
        }
    }

    fn in_url(&mut self, url: &str) -> String {
        self.scan(url, Spelling::Percent, |before, found| {
            let after_scheme = before.split_once("://").map(|(_, rest)| rest);
            match (before, found) {
                ("", _) if found.contains("://") => Some(""),
                _ if after_scheme.is_some_and(|rest| !rest.contains('/')) => None,
                _ if before.contains(['?', '#']) => Some(":query"),
                _ if found.contains('/') => Some(":path"),
                _ => Some(":segment"),
            }
        })
    }

    fn in_locator(&mut self, locator: &str) -> String {
        let (locator, nth) = locator.split_at(locator.rfind(" >> nth=").unwrap_or(locator.len()));
        if let Some(at) = locator.find(" >> text=").filter(|at| !is_in_quotes(&locator[..*at])) {
            let (outer, inner) = (&locator[..at], &locator[at + " >> ".len()..]);
            return format!("{} >> {}{}", self.in_locator(outer), self.in_locator(inner), literal(nth));
        }
        let after = |kinds: [&str; 2]| kinds.iter().find_map(|kind| locator.strip_prefix(kind));
        let bare_text = after(["text=", "loc=text:"]).filter(|words| !words.starts_with(['"', '\'']));
        let template = if let Some(url) = after(["href=", "loc=href:"]) {
            format!("loc=href:{}", self.in_url(url))
        } else if let Some(words) = bare_text.filter(|words| self.name_in(words).is_some()) {
            self.in_locator(&format!("{}{}", &locator[..locator.len() - words.len()], quote(words)))
        } else {
            let is_xpath =
                ["xpath=", "xpath:"].iter().any(|kind| locator.contains(kind)) || after(["//", "(//"]).is_some();
            self.scan(locator, Spelling::Backslashes, |before, _| match (is_in_quotes(before), is_xpath) {
                (true, false) => Some(":quoted"),
                (true, true) => Some(":xpath"),
                // As in `#row-42`. Elsewhere, bare words are the selector's own.
                (false, false) => before.ends_with(['-', '_']).then_some(":css"),
                (false, true) => None,
            })
        };
        template + &literal(nth)
    }

    /// Replaces each named value in `text`. `place` gets the text before a match and the match itself. It gives the
    /// placeholder's suffix, which says how to escape the value, or `None` to leave that match alone.
    fn scan(&mut self, text: &str, spelling: Spelling, place: impl Fn(&str, &str) -> Option<&'static str>) -> String {
        let examples: Vec<_> = self.examples.iter().map(|(name, example)| (name, as_text(example))).collect();
        let (mut template, mut at, mut in_word) = (String::new(), 0, false);
        while let Some((letter, width)) = spelling.first(&text[at..]) {
            let found = examples.iter().filter(|_| !(in_word && is_word(letter))).find_map(|(name, example)| {
                let length = spelling.length_of(example, &text[at..])?;
                Some((name, length, place(&text[..at], &text[at..at + length])?))
            });
            if let Some((name, length, place)) = found {
                self.used.insert((*name).clone());
                template += &format!("{{{name}{place}}}");
                (at, in_word) = (at + length, false);
            } else {
                template += &literal(&text[at..at + width]);
                (at, in_word) = (at + width, is_word(letter));
            }
        }
        template
    }
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Thai, Chinese and other writing from U+0E00 up often has no spaces, so its letters never count as inside a word.
fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() && letter < '\u{e00}'
}

fn is_in_quotes(before: &str) -> bool {
    let (mut open, mut letters) = (None, before.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '"' | '\'' if open.is_none() => open = Some(letter),
            _ if open == Some(letter) => open = None,
            _ => {}
        }
    }
    open.is_some()
}

/// How a text may write a letter other than as itself.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    Percent,
    Backslashes,
}

impl Spelling {
    /// The first letter, and the bytes that spell it.
    fn first(self, text: &str) -> Option<(char, usize)> {
        let mut letters = text.chars();
        let plain = letters.next()?;
        let decode = |width| {
            let letter = percent_encoding::percent_decode_str(text.get(..width)?).decode_utf8().ok()?.parse().ok()?;
            Some((letter, width))
        };
        let spelt = match (self, plain) {
            (Self::Percent, '%') => [3, 6, 9, 12].into_iter().find_map(decode),
            (Self::Backslashes, '\\') => letters.next().map(|letter| (letter, 1 + letter.len_utf8())),
            _ => None,
        };
        spelt.or(Some((plain, plain.len_utf8())))
    }

    /// How many bytes at the start of `text` spell `example`. `None` if they do not, or if that would cut a word.
    fn length_of(self, example: &str, text: &str) -> Option<usize> {
        let decoded = || {
            example.chars().try_fold(0, |at, wanted| {
                let (letter, width) = self.first(&text[at..])?;
                (letter == wanted || (self, letter, wanted) == (Self::Percent, '+', ' ')).then_some(at + width)
            })
        };
        let length = decoded().or(text.starts_with(example).then_some(example.len()))?;
        let goes_on = self.first(&text[length..]).is_some_and(|(next, _)| is_word(next));
        (length > 0 && !(goes_on && example.ends_with(is_word))).then_some(length)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::template::fill_value, *};

    fn swap(language: Language, recorded: &str, old: Value, new: Value) -> Result<String, String> {
        let named = |value| Args::from_iter([("it".to_owned(), value)]);
        let template = Parameters::new(&named(old)).parameterize(&recorded.into(), language);
        fill_value(&template, &named(new)).map(|filled| as_text(&filled)).map_err(|failure| failure.message)
    }

    #[test]
    fn a_new_value_is_escaped_for_the_place_of_the_old() {
        for (language, recorded, old, new, expected) in [
            (Language::Text, "{a} tea, {{teapot}}", "tea", "{it}", "{a} {it}, {{teapot}}"),
            (Language::Text, "订购绿茶", "绿茶", "红茶", "订购红茶"),
            (Language::Html, "<b>tea</b>", "tea", "<i>", "<b>&#60;i&#62;</b>"),
            (
                Language::Url,
                "http://a.test/?q=z%C3%B6+e&r=z%C3%B6%20e",
                "zö e",
                "a&b=#",
                "http://a.test/?q=a%26b%3D%23&r=a%26b%3D%23",
            ),
            (Language::Url, "http://127.0.0.1:1/1/12", "1", "a/b?", "http://127.0.0.1:1/a%2Fb%3F/12"),
            (Language::Url, "http://a.test/ada/shop/new", "ada/shop", "bo/x y", "http://a.test/bo/x%20y/new"),
            (Language::Url, "http://a.test/new", "http://a.test", "https://b.test", "https://b.test/new"),
            (Language::Locator, "text=Ada >> nth=0", "Ada", "\"B\" >> nth=1", r#"text="\"B\" >> nth=1" >> nth=0"#),
            (
                Language::Locator,
                r#"loc=role:link[name="a \"link\""]"#,
                "link",
                "\"]\\",
                r#"loc=role:link[name="a \"\"]\\\""]"#,
            ),
            (Language::Locator, r#"[title='O\'Neil']"#, "O'Neil", "'], a", r#"[title='\'], a']"#),
            (
                Language::Locator,
                "#row-2 :nth-child(2) >> nth=2",
                "2",
                "7,",
                r"#row-\000037\00002c :nth-child(2) >> nth=2",
            ),
            (Language::Locator, ".card >> text=Buy tea", "tea", "\"", r#".card >> text="Buy \"""#),
            (Language::Locator, "loc=href:/users/ada", "ada", "a >> b", "loc=href:/users/a%20%3E%3E%20b"),
            (Language::Locator, "xpath=//a[.='a']", "a", "b]", "xpath=//a[.='b]']"),
        ] {
            assert_eq!(swap(language, recorded, json!(old), json!(new)).unwrap(), expected);
        }
    }

    #[test]
    fn a_value_that_cannot_stay_text_is_refused() {
        assert!(swap(Language::Url, "http://a.test/x/7/edit", json!(7), json!("..")).unwrap_err().contains("path"));
        assert!(swap(Language::Locator, "//a[.='x']", json!("x"), json!("' or '1")).unwrap_err().contains("quote"));
    }
}
