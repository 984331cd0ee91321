//! Whether the text that a field holds means the same as the text that it was given.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// A shorter number is no telephone number, so digits in front of it are no country code.
const LEAST_PHONE_DIGITS: usize = 7;

/// `decimal_mark` is that of the field's language, if the page declares one.
pub(super) fn is_same(wanted: &str, held: &str, decimal_mark: Option<char>) -> bool {
    if wanted == held || wanted.contains('\n') {
        return wanted == held;
    }
    if let (Some(wanted), Some(held)) = (date_numbers(wanted), date_numbers(held)) {
        return wanted == held;
    }
    if has_added_prefix(wanted, held) {
        return true;
    }
    if let (Some(wanted), Some(held)) = (Amount::parse(wanted), Amount::parse(held)) {
        return wanted.is_same(&held, decimal_mark);
    }
    // Without its separators, 1/12 could as well be 11/2.
    let is_ambiguous_date = date_numbers(wanted).is_some() && digit_groups(wanted).any(|group| group.len() == 1);
    !is_ambiguous_date && differs_only_in_marks(wanted, held)
}

/// The letters and digits of a text, in lower case.
pub(in crate::page::actions) fn letters(text: &str) -> String {
    text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}

fn digit_groups(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_digit()).filter(|group| !group.is_empty())
}

/// The numbers of a date, a time or the like, where it matters which digits belong together.
fn date_numbers(text: &str) -> Option<Vec<u32>> {
    let words: Vec<_> = text.split(|character| "/.-:, ".contains(character)).filter(|word| !word.is_empty()).collect();
    let month = |word: &str| MONTHS.iter().position(|name| word.len() >= 3 && name.starts_with(&word.to_lowercase()));
    let number = |word: &&str| match month(word) {
        Some(index) => Some(index as u32 + 1),
        None => word.parse().ok().filter(|_| word.len() <= 4 && !word.starts_with('+')),
    };
    let numbers: Vec<u32> = words.iter().map(number).collect::<Option<_>>()?;
    let has_short_part = words.iter().any(|word| word.len() <= 2);
    let is_date = match numbers.len() {
        2 => text.contains(['/', ':']),
        3.. => words.iter().all(|word| word.len() != 3 || month(word).is_some()) || text.contains(['/', ':']),
        _ => false,
    };
    (is_date && has_short_part && (text.contains(['/', '.', '-', ':']) || text.contains(char::is_alphabetic)))
        .then_some(numbers)
}

/// Whether the field only put a country code before a telephone number, or a scheme before an address.
fn has_added_prefix(wanted: &str, held: &str) -> bool {
    if ["https://", "http://"].iter().any(|scheme| held.strip_prefix(scheme) == Some(wanted)) {
        return true;
    }
    let (number, dialled) = (letters(wanted), letters(held));
    let is_phone = number.len() >= LEAST_PHONE_DIGITS && number.bytes().all(|byte| byte.is_ascii_digit());
    // The code takes the place of a leading zero.
    let code = dialled.strip_suffix(&number).or_else(|| dialled.strip_suffix(number.strip_prefix('0')?));
    is_phone && held.starts_with('+') && !wanted.starts_with('+') && code.is_some_and(|code| code.len() <= 3)
}

/// A number with what stands around it, such as a currency or a unit.
struct Amount<'a> {
    is_negative: bool,
    /// From the first digit to the last.
    figure: &'a str,
    unit: String,
    has_dollar: bool,
}

impl<'a> Amount<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let first_digit = text.find(|character: char| character.is_ascii_digit())?;
        let end = text.rfind(|character: char| character.is_ascii_digit())? + 1;
        let has_bare_fraction = matches!(&text[..first_digit], "." | "," | "-." | "-," | "$.");
        let start = first_digit - usize::from(has_bare_fraction);
        let (before, figure, after) = (&text[..start], &text[start..end], &text[end..]);
        // The hyphen of "INV-5" is no sign.
        let sign = before.find(['-', '−']).filter(|&at| !before[..at].ends_with(char::is_alphabetic));
        let unit = letters(before) + &letters(after);
        let amount = Self { is_negative: sign.is_some(), figure, unit, has_dollar: text.contains('$') };
        amount.value('.').or_else(|| amount.value(',')).map(|_| amount)
    }

    /// The digits before and after the decimal mark, if the other marks group the whole part properly.
    fn value(&self, decimal_mark: char) -> Option<(String, &'a str)> {
        let (whole, fraction) = self.figure.split_once(decimal_mark).unwrap_or((self.figure, ""));
        let groups: Vec<_> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        let is_grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
                // Indian numbers have groups of two before the last.
                starts_well && middle.iter().all(|group| matches!(group.len(), 2 | 3)) && last.len() == 3
            }
            _ => true,
        };
        let digits = groups.concat();
        let are_digits = digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        (is_grouped && are_digits).then(|| (digits.trim_start_matches('0').to_owned(), fraction.trim_end_matches('0')))
    }

    fn is_same(&self, held: &Self, decimal_mark: Option<char>) -> bool {
        let read = |amount: &Self, mark: char| {
            let other = if mark == '.' { ',' } else { '.' };
            amount.value(mark).or_else(|| amount.value(other)).map(|(whole, fraction)| (whole, fraction.to_owned()))
        };
        let is_scaled = self.unit.is_empty() && ["k", "b"].contains(&held.unit.as_str());
        let keeps_unit = (self.unit.is_empty() || self.unit == held.unit) && !is_scaled;
        // The zeros of a postcode or an account number are a part of it.
        let lost_zeros = self.figure.len() > 2
            && self.figure.starts_with('0')
            && !self.figure.contains(['.', ','])
            && !held.figure.starts_with('0');
        // Where the page names no language, "1.234" is a thousand and more, unless it is of dollars or kilograms.
        let may_group_by_dots = decimal_mark.is_none() && held.unit.is_empty() && !held.has_dollar;
        let mark = decimal_mark.unwrap_or('.');
        let has_same_value = read(self, mark) == read(held, mark)
            || (may_group_by_dots && self.value('.').is_some_and(|_| read(self, '.') == read(held, ',')))
            || (self.figure.contains('.') && !held.figure.contains('.') && read(self, '.') == read(held, mark));
        self.is_negative == held.is_negative && keeps_unit && !lost_zeros && has_same_value
    }
}

/// A mask may change case, add marks and swap separators. It may drop nothing else.
fn differs_only_in_marks(wanted: &str, held: &str) -> bool {
    let has_letters = |text: &str| text.contains(char::is_alphanumeric);
    let has_digits = wanted.contains(|character: char| character.is_ascii_digit());
    let may_be_dropped =
        |character: char| " -()/".contains(character) && (has_digits || !wanted.trim().contains(character));
    let mut rest = held.chars().flat_map(char::to_lowercase);
    let mut kept = wanted.chars().flat_map(char::to_lowercase).filter(|&character| !may_be_dropped(character));
    let in_order =
        kept.all(|character| rest.find(|next| *next == character || next.is_alphanumeric()) == Some(character));
    in_order
        && has_letters(wanted) == has_letters(held)
        && !rest.any(char::is_alphanumeric)
        && (has_letters(wanted) || wanted.is_empty())
}

#[cfg(test)]
mod tests {
    use super::is_same;

    #[test]
    fn a_field_may_dress_a_value() {
        let same = [
            ("5551234567", "(555) 123-4567"),
            ("555-123-4567", "(555) 123 4567"),
            ("2025550123", "+1 (202) 555-0123"),
            ("030 1234567", "+49 30 1234567"),
            ("4111111111111111", "4111 1111 1111 1111"),
            ("ab12", "AB-12"),
            ("1234.5", "$1,234.50"),
            ("1234.5", "1.234,50 €"),
            ("1234", "1.234"),
            ("1234567", "12,34,567"),
            ("25", "25.00"),
            (".5", "0.50"),
            ("70", "70 kg"),
            ("-5", "−5,00"),
            ("03091990", "03/09/1990"),
            ("1/12/1990", "01/12/1990"),
            ("3/7/2031", "March 7, 2031"),
            ("example.com", "https://example.com"),
            ("", "(___) ___"),
            (" hi ", "hi"),
        ];
        for (wanted, held) in same {
            assert!(is_same(wanted, held, None), "{wanted:?} as {held:?}");
        }
    }

    #[test]
    fn a_field_may_not_change_a_value() {
        let changed = [
            ("12.5", "125"),
            ("1234", "12.34"),
            ("1234", "12,34 €"),
            ("1234", "1.234 kg"),
            ("500", "5,00 €"),
            ("1,5", "15.00"),
            ("-5", "5"),
            ("5", "-5"),
            ("5", "5k"),
            ("5 kg", "5 lb"),
            ("01234", "1234"),
            ("1/12/2031", "11/2/2031"),
            ("1/12/1990", "11/21/990"),
            ("1990-03-09", "19/90/0309"),
            ("1:30", "13:0"),
            ("abc", "ab"),
            ("abc", "abcd"),
            ("a@b.c", "abc"),
            ("", "old"),
            ("two words", "twowords"),
            ("a\n b", "a\nb"),
            ("!?", ""),
        ];
        for (wanted, held) in changed {
            assert!(!is_same(wanted, held, None), "{wanted:?} as {held:?}");
        }
    }

    #[test]
    fn the_language_decides_what_a_lone_mark_means() {
        assert!(is_same("1234", "1.234", Some(',')));
        assert!(is_same("1.234", "1,234", Some(',')));
        assert!(!is_same("1234", "1,234", Some(',')));
        assert!(!is_same("1234", "1.234", Some('.')));
        assert!(!is_same("1234.5", "12.345", Some(',')));
    }
}
