//! Compares the words of a `text=` with words on the page.

use super::Intent;
use crate::locate::target::Selector;
use crate::text::{fold, letters_in_case};

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Exact,
    /// Exact but for marks at the ends, as in `Name *`, `+ Add` or `Drafts (3)`.
    Decorated,
    /// Whole words of a longer text.
    Words,
    Substring,
}

impl Closeness {
    pub fn is_partial(self) -> bool {
        self > Closeness::Decorated
    }
}

/// The words of a `text=`.
#[derive(Clone)]
pub(in crate::locate) struct Phrase {
    folded: String,
    /// For words that must be the whole text, in this case.
    exact: Option<String>,
    /// Input must not go to "Credit" for "Edit".
    begins_word: bool,
}

impl Phrase {
    pub fn of(selector: &Selector, intent: Intent) -> Option<Phrase> {
        let (words, exact) = match selector {
            Selector::Text(words) => (words, None),
            Selector::ExactText(words) => (words, Some(letters_in_case(words))),
            _ => return None,
        };
        Some(Phrase { folded: fold(words), exact, begins_word: intent != Intent::Read })
            .filter(|phrase| !phrase.folded.is_empty())
    }

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// Whether the words are exact, and the text is just those, whatever its spaces.
    pub fn is_spelled_by(&self, text: &str) -> bool {
        self.exact.as_ref().is_some_and(|exact| *exact == letters_in_case(text))
    }

    /// Where the words are in a folded text.
    pub fn places_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        // Other scripts may set no spaces between their words.
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let is_inside_word = move |at: usize| text[..at].ends_with(is_letter) && self.folded.starts_with(is_letter);
        text.match_indices(&self.folded).map(|(at, _)| at).filter(move |&at| !(self.begins_word && is_inside_word(at)))
    }

    pub fn as_str(&self) -> &str {
        &self.folded
    }

    pub(super) fn closeness(&self, text: &str) -> Option<Closeness> {
        self.closeness_of_folded(&fold(text)).filter(|_| !self.is_exact() || self.is_spelled_by(text))
    }

    pub(super) fn closeness_of_folded(&self, text: &str) -> Option<Closeness> {
        let (text, phrase) = (text.trim(), self.as_str());
        let is_whole_words = |(at, _): (usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + phrase.len()..].starts_with(char::is_alphanumeric)
        };
        if self.places_in(text).next().is_none() {
            None
        } else if text == phrase {
            Some(Closeness::Exact)
        } else if undecorated(text) == phrase {
            Some(Closeness::Decorated)
        } else if text.match_indices(phrase).any(is_whole_words) {
            Some(Closeness::Words)
        } else {
            Some(Closeness::Substring)
        }
    }
}

/// Other marks that touch a word are part of it, as in `C++` or `-5`.
fn undecorated(text: &str) -> &str {
    let is_mark = |word: &str| !word.contains(char::is_alphanumeric);
    let text = text.split_once(' ').filter(|(first, _)| is_mark(first)).map_or(text, |(_, rest)| rest);
    let is_count = |word: &str| {
        word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).is_some_and(|count| count.parse::<u32>().is_ok())
    };
    let text = text.rsplit_once(' ').filter(|(_, last)| is_mark(last) || is_count(last)).map_or(text, |(rest, _)| rest);
    text.trim_end_matches("...").trim_matches(['*', ':', ' '])
}
