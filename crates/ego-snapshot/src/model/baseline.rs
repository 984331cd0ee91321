//! Raised and lowered text, which must not run into its neighbour: `$14` with a raised `95` is not `$1495`.

use super::geometry::{Rect, X, Y};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Baseline {
    #[default]
    Normal,
    Raised,
    Lowered,
}

impl Baseline {
    pub fn of_tag(tag: &str) -> Option<Baseline> {
        match tag {
            "sup" => Some(Baseline::Raised),
            "sub" => Some(Baseline::Lowered),
            _ => None,
        }
    }

    /// Where `next` stands, compared with the last line of the text before it.
    pub fn measure(last: Rect, next: Rect) -> Baseline {
        let height = next.size(Y);
        // The box of a text that wraps reaches past the start of what follows it, and is higher than a line.
        let wraps = last.end[X] > next.start[X] + height && last.size(Y) > 1.8 * height;
        let line_height = if wraps { 1.3 * height } else { last.size(Y) };
        let rise = last.end[Y] - next.end[Y];
        // Smaller text on the same baseline, or centred, ends higher too, by up to half of the difference in height.
        let least_rise = (0.2 * height).max(0.6 * (line_height - height));
        if height > line_height + 1.0 || rise >= line_height || -rise >= 0.7 * height {
            Baseline::Normal
        } else if rise > least_rise {
            Baseline::Raised
        } else if -rise > 0.1 * height && height < line_height - 1.0 {
            Baseline::Lowered
        } else {
            Baseline::Normal
        }
    }

    /// What is written between `before` and `text`, which starts on this baseline. `1st` and `CO2` need nothing.
    pub fn mark(self, before: &str, text: &str) -> Option<char> {
        let (last, first) = (before.chars().next_back()?, text.chars().next()?);
        let is_ordinal = matches!(text.trim(), "st" | "nd" | "rd" | "th" | "er" | "e" | "o" | "a") && last.is_numeric();
        let is_exponent = first.is_alphanumeric() || matches!(first, '-' | '−' | '+');
        let is_base = last.is_alphanumeric() || last == ')';
        let would_merge = (last.is_numeric() && first.is_numeric()) || (last.is_alphabetic() && first.is_alphabetic());
        match self {
            Baseline::Raised if is_base && is_exponent && !is_ordinal => Some('^'),
            Baseline::Lowered if would_merge => Some('_'),
            _ => None,
        }
    }
}
