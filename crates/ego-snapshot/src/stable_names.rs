//! Tells the names that an author chose from those that a framework makes anew on each load.

const MAX_LENGTH: usize = 60;
const GENERATORS: [&str; 8] = ["radix-", "headlessui-", "react-aria", "css-", "sc-", "jsx-", "svelte-", "_r_"];

/// Any digit is suspect: it is a counter, a hash or a position.
pub(crate) fn is_stable(name: &str) -> bool {
    (1..=MAX_LENGTH).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '-' | '_' | '.' | '[' | ']'))
        && !GENERATORS.iter().any(|prefix| name.starts_with(prefix))
        && name.split(|c: char| !c.is_ascii_alphabetic()).all(is_word)
}

/// A stable name with small numbers in it, such as `item-2-price`.
pub(crate) fn is_numbered(name: &str) -> bool {
    let numbers = || name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers().count() <= 2
        && numbers().all(|digits| digits.len() <= 3)
        && is_stable(&name.replace(char::is_numeric, "-"))
}

fn is_word(word: &str) -> bool {
    let longest_consonant_run = word.split(|c| "aeiouyAEIOUY".contains(c)).map(str::len).max().unwrap_or(0);
    let humps = word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let humps = humps.count();
    longest_consonant_run <= 5 && (humps < 2 || word.len() > humps * 4)
}
