//! What the browser sends, in the encoding of its transport.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::cbor::Reader;

/// One reply or event, not yet read.
pub struct Message(Encoded);

enum Encoded {
    Json(String),
    Cbor(Vec<u8>),
}

impl Message {
    pub fn json(mut text: String) -> Self {
        // Chromium writes its escapes in lower case.
        if text.contains("\\ud") {
            replace_lone_surrogates(&mut text);
        }
        Self(Encoded::Json(text))
    }

    pub(crate) fn cbor(bytes: Vec<u8>) -> Self {
        Self(Encoded::Cbor(bytes))
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        match &self.0 {
            Encoded::Json(text) => text.len(),
            Encoded::Cbor(bytes) => bytes.len(),
        }
    }

    /// The result of a reply, or why it is unreadable.
    pub fn result<R: DeserializeOwned>(&self) -> Result<R, String> {
        #[derive(Deserialize)]
        struct Reply<R> {
            result: R,
        }
        self.parse().map(|reply: Reply<R>| reply.result)
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        match &self.0 {
            Encoded::Json(text) => serde_json::from_str(text).map_err(|error| error.to_string()),
            Encoded::Cbor(bytes) => T::deserialize(&mut Reader::new(bytes)).map_err(|error| error.to_string()),
        }
    }

    pub(crate) fn into_json(self) -> Result<String, String> {
        match self.0 {
            Encoded::Json(text) => Ok(text),
            Encoded::Cbor(bytes) => serde_json::to_string(&serde_transcode::Transcoder::new(&mut Reader::new(&bytes)))
                .map_err(|error| error.to_string()),
        }
    }
}

/// What a reply can be taken as: its result, or the [`Message`] itself, to be read off the connection's thread.
pub trait FromReply: Sized {
    fn from_reply(reply: Message) -> Result<Self, String>;
}

impl<R: DeserializeOwned> FromReply for R {
    fn from_reply(reply: Message) -> Result<Self, String> {
        reply.result()
    }
}

impl FromReply for Message {
    fn from_reply(reply: Message) -> Result<Self, String> {
        Ok(reply)
    }
}

/// JSON may hold half surrogate pairs (text cut in the middle of an emoji), which Rust strings cannot.
pub fn replace_lone_surrogates(message: &mut String) {
    let is_half = |text: &str, at: usize, low: bool| match text.as_bytes().get(at..at + 6) {
        Some([b'\\', b'u', b'd' | b'D', digit @ (b'8'..=b'9' | b'a'..=b'f' | b'A'..=b'F'), ..]) => {
            (digit.to_ascii_lowercase() >= b'c') == low
        }
        _ => false,
    };
    let mut at = 0;
    while let Some(offset) = message.get(at..).and_then(|rest| rest.find('\\')) {
        at += offset;
        if is_half(message, at, false) && is_half(message, at + 6, true) {
            at += 12;
            continue;
        }
        if is_half(message, at, false) || is_half(message, at, true) {
            message.replace_range(at..at + 6, "\\ufffd");
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mut message = r#""\ud83d\ude42 \ud83d \ude42 \\ud83d \ud55c""#.to_owned();
        super::replace_lone_surrogates(&mut message);
        assert_eq!(serde_json::from_str::<String>(&message).unwrap(), "🙂 \u{fffd} \u{fffd} \\ud83d 한");
    }
}
