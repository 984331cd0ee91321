//! The lines of a `diff`.

use std::hash::{DefaultHasher, Hash, Hasher};

use similar::{DiffOp, DiffTag};

use super::cut::Shown;
use super::filter::{MAX_CONTEXT_CHARS, PrintedLine, before_ref};
use super::looks;
use crate::text::clip;

/// The agent has already read removed lines. After this many in a row, only their number is shown.
const MAX_REMOVED_LINES: usize = 12;
/// Up to this many lines that changed only in their refs are printed, so that the agent has the new ones.
const MAX_REDRAWN_LINES: usize = 8;

/// A line with its place in the whole snapshot.
type Placed<'a> = (usize, &'a PrintedLine);

/// A line's text apart from its locators, which depend on the rest of the page, and apart from its refs' numbers.
fn key((_, line): &Placed) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (index, part) in line.without_locators().split("[ref=").enumerate() {
        part.trim_start_matches(|c: char| index > 0 && c.is_ascii_digit()).hash(&mut hasher);
    }
    hasher.finish()
}

/// Removed (`-`) and added (`+`) lines, each run after the unchanged line before it.
pub(super) fn between(old: &[Placed], new: &[Placed]) -> Vec<Shown> {
    let [old_keys, new_keys] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(key)));
    let context = |text| Shown { text, line: None, is_context: true };
    let (mut out, mut redrawn, mut before) = (Vec::new(), Vec::new(), None);
    for (tag, removed, added) in looks::diff(&old_keys, &new_keys).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            let pairs = old[removed].iter().zip(&new[added.clone()]);
            let with_new_refs = pairs.filter(|(old, new)| old.1.without_addresses() != new.1.without_addresses());
            redrawn.extend(with_new_refs.map(|(_, new)| new.1.without_addresses()));
            before = new[added].last();
            continue;
        }
        out.extend(before.take().map(|(_, line)| context(format!("  {}", clip(before_ref(&line.text), 80)))));
        // A ref that is gone must not be there to copy.
        let uncounted = removed.len().saturating_sub(MAX_REMOVED_LINES);
        let gone = old[removed].iter().take(MAX_REMOVED_LINES);
        let gone = gone.map(|(_, line)| clip(&line.without_addresses().replace("[ref=", "[was "), MAX_CONTEXT_CHARS));
        out.extend(gone.map(|line| context(format!("- {line}"))));
        out.extend((uncounted > 0).then(|| context(format!("(cut: {uncounted} more lines went)"))));
        let show =
            |&(index, line): &Placed| Shown { text: format!("+ {}", line.text), line: Some(index), is_context: false };
        out.extend(new[added].iter().map(show));
    }
    match redrawn.len() {
        0 => out.extend(out.is_empty().then(|| "(no change)".to_owned().into())),
        1..=MAX_REDRAWN_LINES => {
            out.push("(redrawn, with new refs:)".to_owned().into());
            out.extend(redrawn.into_iter().map(|line| context(format!("  {line}"))));
        }
        count => out.push(format!("(redrawn: {count} other lines are the same, but their refs have ended)").into()),
    }
    out
}
