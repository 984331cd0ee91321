//! Fits printed lines into `max_tokens`.

/// Room for the note that says where a snapshot was cut.
const CUT_NOTE_TOKENS: usize = 30;

/// A line on its way out.
pub(super) struct Shown {
    pub text: String,
    /// Context, a removed line, or a line behind a modal. These are left out first when room is short.
    pub is_context: bool,
}

impl From<String> for Shown {
    fn from(text: String) -> Self {
        Self { text, is_context: false }
    }
}

/// Drops lines until the rest fit. The note on the cut repeats any of `messages` that was dropped.
pub(super) fn fit(lines: &mut Vec<Shown>, limit: usize, messages: impl Iterator<Item = String>) {
    let cost = |line: &Shown| estimate_tokens(&line.text);
    let (total, count) = (lines.iter().map(cost).sum::<usize>(), lines.len());
    if total <= limit {
        return;
    }
    let has =
        |lines: &[Shown], message: &str| lines.iter().any(|line| line.text.contains(message.trim_end_matches('…')));
    let messages: Vec<_> = messages.filter(|message| has(lines, message)).collect();
    let mut spare = limit.saturating_sub(CUT_NOTE_TOKENS + estimate_tokens(&messages.concat()) - 1);
    let mut kept = vec![false; count];
    kept[0] = true;
    'filling: for context in [false, true] {
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.is_context == context) {
            let Some(left) = spare.checked_sub(cost(line)) else { break 'filling };
            (spare, kept[index]) = (left, true);
        }
    }
    let mut kept = kept.into_iter();
    lines.retain(|_| kept.next() == Some(true));
    let dropped = count - lines.len();
    if dropped > 0 {
        let lost: String =
            messages.iter().filter(|message| !has(lines, message)).map(|message| format!(", with {message}")).collect();
        let note = format!(
            "(cut: {dropped} more lines{lost}; narrow with find, root or interactive, or set maxTokens to {total})"
        );
        lines.push(note.into());
    }
}

/// Errs a little above what current tokenizers make of a line.
fn estimate_tokens(line: &str) -> usize {
    let class = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' => 0,
        b'0'..=b'9' => 1,
        b' ' => 2,
        0x80.. => 3,
        _ => 4,
    };
    let runs =
        line.as_bytes().chunk_by(|&a, &b| class(a) == class(b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    let cost = |run: &[u8]| match class(run[0]) {
        0 => run.len().div_ceil(7),
        1 => run.len().div_ceil(3) + 1,
        2 => usize::from(run.len() > 1),
        3 => run.len().div_ceil(3),
        _ => run.len().div_ceil(2),
    };
    1 + runs.map(cost).sum::<usize>()
}
