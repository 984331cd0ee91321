//! The rule behind "Did you mean …?", for sites, tools, helpers and their arguments.

/// How similar a known name must be, from 0 to 1, to be offered as what was meant.
const LIKELY_TYPO: f64 = 0.8;
/// Comparing takes quadratic time, so only the start of a very long name is used.
const MAX_COMPARED_CHARS: usize = 64;

/// The known name that is most like `name`, however little that is.
pub fn closest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.max_by(|a, b| similarity(name, a).total_cmp(&similarity(name, b)))
}

/// The known name that `name` is probably a misspelling of.
pub fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    closest(name, known).filter(|candidate| similarity(name, candidate) > LIKELY_TYPO)
}

/// A sentence that offers the `known` names in place of `name`.
pub(crate) fn offer(name: &str, known: &[&str]) -> String {
    match suggestion(name, known.iter().copied()) {
        Some(candidate) => format!("Did you mean {candidate:?}?"),
        None if known.is_empty() => "There are none.".to_owned(),
        None => format!("Choose from: {}.", known.join(", ")),
    }
}

fn similarity(name: &str, candidate: &str) -> f64 {
    let start: String = name.chars().take(MAX_COMPARED_CHARS).collect();
    strsim::jaro_winkler(&start.to_lowercase(), &candidate.to_lowercase())
}
