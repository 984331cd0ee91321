//! Fits printed lines into a number of tokens.

/// A part of the output: a line, or a short form that stands for several.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub text: String,
    /// How many lines of the snapshot it stands for.
    pub lines: usize,
    /// Lower ranks get room first.
    pub rank: usize,
    /// The long form, and the rank at which it takes the place of `text`.
    pub full: Option<(String, usize)>,
    /// The first words of a row, for the note on a cut.
    pub title: Option<String>,
}

impl Entry {
    pub fn line(text: String, rank: usize) -> Entry {
        Entry { text, lines: 1, rank, ..Entry::default() }
    }

    pub fn full_text(&self) -> &str {
        self.full.as_ref().map_or(&self.text, |(text, _)| text)
    }
}

/// The text that is printed for each entry, or `None` if it is cut. Room is given rank by rank, until something does
/// not fit. A long form that does not fit is passed over. One of the last rank must fit within `long_limit` in all.
pub(super) fn fit(entries: &[Entry], limit: usize, long_limit: usize) -> Vec<Option<&str>> {
    let short = entries.iter().enumerate().map(|(index, entry)| (entry.rank, index, entry.text.as_str()));
    let full = entries.iter().enumerate().filter_map(|(index, entry)| {
        let (text, rank) = entry.full.as_ref()?;
        Some((*rank, index, text.as_str()))
    });
    let mut requests: Vec<_> = short.chain(full).collect();
    requests.sort_by_key(|&(rank, index, _)| (rank, index));
    let mut chosen: Vec<Option<&str>> = vec![None; entries.len()];
    let mut spent = 0;
    for (rank, index, text) in requests {
        let total = spent + estimate_tokens(text) - chosen[index].map_or(0, estimate_tokens);
        if total <= if rank == usize::MAX { long_limit } else { limit } {
            (spent, chosen[index]) = (total, Some(text));
        } else if chosen[index].is_none() {
            break;
        }
    }
    chosen
}

/// Errs a little above what current tokenizers make of the lines.
pub(super) fn estimate_tokens(text: &str) -> usize {
    let class = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' => 0,
        b'0'..=b'9' => 1,
        b' ' => 2,
        0x80.. => 3,
        _ => 4,
    };
    let cost = |run: &[u8]| match class(run[0]) {
        0 => run.len().div_ceil(7),
        1 => run.len().div_ceil(3) + 1,
        2 => usize::from(run.len() > 1),
        3 => run.len().div_ceil(3),
        _ => run.len().div_ceil(2),
    };
    let is_same_run = |&a: &u8, &b: &u8| class(a) == class(b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    text.split('\n').map(|line| 1 + line.as_bytes().chunk_by(is_same_run).map(cost).sum::<usize>()).sum()
}
