//! Scripts, modules and specs as editors and shells save them. One with a broken character must not run.

use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or the encoding that a byte order mark names. `None` if the bytes are not valid in it.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).map(String::from)
}
