//! Recognises a secret that an earlier process knew, without a copy of it.

use std::fmt;
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::known::stands_alone;

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// Enough that no other text on a page has the same hash by chance.
const HASH_BITS: u32 = 40;

/// A secret's length in bytes and a rolling hash of it, so that a text is searched in one pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fingerprint {
    length: usize,
    hash: u64,
}

fn extend(hash: u64, byte: u8) -> u64 {
    hash.wrapping_add(byte.into()).wrapping_mul(MULTIPLIER)
}

fn shorten(hash: u64) -> u64 {
    hash >> (u64::BITS - HASH_BITS)
}

impl Fingerprint {
    pub fn of(secret: &str) -> Self {
        Self { length: secret.len(), hash: shorten(secret.bytes().fold(0, extend)) }
    }

    /// The secret, if the text has it: as it is, in a URL, or in quotes.
    pub fn find_in(self, text: &str) -> Option<String> {
        let decoded = |text: &str| self.find_exactly(&percent_decode_str(text).decode_utf8_lossy());
        let unquoted = || text.split(r"\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join(r"\");
        self.find_exactly(text)
            .or_else(|| text.contains('%').then(|| decoded(text))?)
            .or_else(|| text.contains('+').then(|| decoded(&text.replace('+', " ")))?)
            .or_else(|| text.contains('\\').then(|| self.find_exactly(&unquoted()))?)
    }

    fn find_exactly(self, text: &str) -> Option<String> {
        let (bytes, weight_of_first) = (text.as_bytes(), MULTIPLIER.wrapping_pow(self.length as u32));
        let mut hash = bytes.get(..self.length)?.iter().copied().fold(0, extend);
        for (start, end) in (self.length..=bytes.len()).enumerate() {
            if shorten(hash) == self.hash
                && let Some(found) = text.get(start..end)
                && stands_alone(&text[..start], found, &text[end..])
            {
                return Some(found.to_owned());
            }
            hash = extend(hash.wrapping_sub(weight_of_first.wrapping_mul(bytes[start].into())), *bytes.get(end)?);
        }
        None
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{:x}", self.length, self.hash)
    }
}

impl FromStr for Fingerprint {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (length, hash) = text.split_once('-').unwrap_or_default();
        Ok(Self { length: length.parse::<std::num::NonZeroUsize>()?.get(), hash: u64::from_str_radix(hash, 16)? })
    }
}
