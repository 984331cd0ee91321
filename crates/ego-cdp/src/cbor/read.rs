use base64::Engine;
use serde::Deserialize;
use serde::de::value::Error;
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};

use super::*;

/// The same as `serde_json` allows.
const MAX_DEPTH: usize = 128;

/// Gives what the message's JSON would. Half surrogate pairs and bytes that are not UTF-8 become U+FFFD.
pub(crate) struct Reader<'de> {
    input: &'de [u8],
    depth: usize,
}

/// The id of a reply, from its first bytes.
pub(crate) fn leading_id(start: &[u8]) -> Option<u64> {
    let mut reader = Reader::new(start.strip_prefix(&[MAP])?);
    String::deserialize(&mut reader).ok().filter(|key| key == "id")?;
    u64::deserialize(&mut reader).ok()
}

#[cold]
fn malformed() -> Error {
    Error::custom("malformed CBOR")
}

impl<'de> Reader<'de> {
    pub fn new(input: &'de [u8]) -> Self {
        Self { input, depth: 0 }
    }

    #[inline]
    fn take(&mut self, count: usize) -> Result<&'de [u8], Error> {
        self.input.split_off(..count).ok_or_else(malformed)
    }

    #[inline]
    fn argument(&mut self, first: u8) -> Result<u64, Error> {
        match first & 31 {
            small @ ..24 => Ok(small.into()),
            size @ ..28 => Ok(self.take(1 << (size - 24))?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))),
            _ => Err(malformed()),
        }
    }

    #[inline]
    fn bytes(&mut self, first: u8) -> Result<&'de [u8], Error> {
        let length = self.argument(first)?;
        self.take(length.try_into().map_err(|_| malformed())?)
    }

    #[inline]
    fn next<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        if self.input.first() == Some(&END) { Ok(None) } else { seed.deserialize(self).map(Some) }
    }

    fn nested<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("recursion limit exceeded"));
        }
        self.depth += 1;
        let value = visit(self)?;
        self.depth -= 1;
        if self.take(1)? == [END] { Ok(value) } else { Err(malformed()) }
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut first = self.take(1)?[0];
        if first == ENVELOPE[0] {
            first = self.take(ENVELOPE_HEAD)?[ENVELOPE_HEAD - 1];
        }
        match (first, first >> 5) {
            (_, UNSIGNED) => visitor.visit_u64(self.argument(first)?),
            (_, NEGATIVE) => visitor.visit_i64(!(self.argument(first)? as i64)),
            (_, TEXT) => visitor.visit_str(&String::from_utf8_lossy(self.bytes(first)?)),
            (_, BYTES) => {
                let units = Vec::from_iter(self.bytes(first)?.as_chunks().0.iter().copied().map(u16::from_le_bytes));
                visitor.visit_string(String::from_utf16_lossy(&units))
            }
            (LIST, _) => self.nested(|reader| visitor.visit_seq(reader)),
            (MAP, _) => self.nested(|reader| visitor.visit_map(reader)),
            (FALSE | TRUE, _) => visitor.visit_bool(first == TRUE),
            (NULL, _) => visitor.visit_unit(),
            (DOUBLE, _) => match f64::from_bits(self.argument(first)?) {
                whole if whole as i64 as f64 == whole && whole.abs() < 1e18 => visitor.visit_i64(whole as i64),
                number => visitor.visit_f64(number),
            },
            (BINARY, _) => {
                let first = self.take(1)?[0];
                visitor.visit_string(base64::engine::general_purpose::STANDARD.encode(self.bytes(first)?))
            }
            _ => Err(malformed()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.input.first() == Some(&NULL) { self.deserialize_any(visitor) } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    /// An envelope is skipped by its length.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !self.input.starts_with(&ENVELOPE) {
            return self.deserialize_any(visitor);
        }
        let first = self.take(ENVELOPE.len())?[ENVELOPE.len() - 1];
        self.bytes(first)?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct
        map struct enum identifier
    }
}

impl<'de> SeqAccess<'de> for Reader<'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        self.next(seed)
    }
}

impl<'de> MapAccess<'de> for Reader<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.next(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self)
    }
}
