//! Bytes as text, in the encoding that someone has named. No encoding is ever guessed.

use std::str::FromStr;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// How far into a document its own declaration may stand.
const HEAD_BYTES: usize = 16 << 10;

/// `<meta charset=…>`, `<meta http-equiv content="…; charset=…">` or `<?xml encoding=…?>`.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?([\w:.-]+)"#).expect("it is valid")
});

/// An encoding of the WHATWG Encoding Standard, parsed from any of its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a text encoding. Use a name such as utf-8, windows-1252, shift_jis, gbk or utf-16le.")]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        // This is how Node.js spells it, and scripts with it.
        let standard = if label == "utf16le" { "utf-16le" } else { label };
        let known = encoding_rs::Encoding::for_label_no_replacement(standard.as_bytes());
        known.map(Self).ok_or_else(|| UnknownEncoding(label.to_owned()))
    }
}

/// Its message continues a sentence that begins with the name of the file or the response.
#[derive(Debug, thiserror::Error)]
#[error(
    "is not UTF-8 text, and names no other encoding. Pass {{encoding: 'windows-1252'}} for Western European text, \
     such as a CSV file from Excel, or another such as 'shift_jis' or 'gbk'"
)]
pub struct Unlabelled;

impl Unlabelled {
    /// The message for a response. It says that the request took effect, since repeating it may not be safe.
    pub fn in_answer_from(&self, url: &str) -> String {
        format!("The request succeeded, but the answer from {url} {self}, or use {{saveAs}}.")
    }
}

/// Decodes by the first of these that there is: a byte order mark, the encoding that the caller `asked` for, the
/// `Content-Type` header's charset, UTF-8 if the bytes are valid in it, and an HTML or XML document's declaration.
///
/// UTF-8 comes before the declaration because a document that was saved again as UTF-8 keeps its old one. As in a
/// browser, bytes that are not valid in a named encoding become U+FFFD.
pub fn decode(bytes: &[u8], asked: Option<Encoding>, content_type: Option<&str>) -> Result<String, Unlabelled> {
    let Encoding(encoding) = encoding_rs::Encoding::for_bom(bytes)
        .map(|(marked, _)| Encoding(marked))
        .or(asked)
        .or_else(|| charset_of(content_type?))
        .or_else(|| str::from_utf8(bytes).is_ok().then_some(Encoding::UTF_8))
        .or_else(|| declared_in(bytes))
        .ok_or(Unlabelled)?;
    Ok(encoding.decode_with_bom_removal(bytes).0.into_owned())
}

/// The `length` bytes that a browser decoded as `text`. `None` if they cannot be told, as after a byte order mark.
pub fn encode_again(text: &str, content_type: &str, length: u64) -> Option<Vec<u8>> {
    let named = charset_of(content_type).map_or(encoding_rs::WINDOWS_1252, |Encoding(named)| named);
    [named, encoding_rs::UTF_8].into_iter().find_map(|encoding| {
        let (bytes, used, is_lossy) = encoding.encode(text);
        (used == encoding && !is_lossy && bytes.len() as u64 == length).then(|| bytes.into_owned())
    })
}

fn charset_of(content_type: &str) -> Option<Encoding> {
    let (_, label) = content_type
        .split([';', ','])
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
    label.trim().trim_matches('"').parse().ok()
}

fn declared_in(document: &[u8]) -> Option<Encoding> {
    let found = DECLARATION.captures(&document[..document.len().min(HEAD_BYTES)])?;
    let Encoding(declared) = str::from_utf8(&found[1]).ok()?.parse().ok()?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(Encoding(declared.output_encoding()))
}
