//! Chromium's dialect of CBOR, which general readers do not know: envelopes, and UTF-16 in byte strings.
//!
//! The browser holds its messages in this form. Asked for JSON, it converts them on the one thread that also routes
//! input and navigation, and a large capture then takes a third longer.

mod read;
mod write;

pub(crate) use read::{Reader, leading_id};
pub(crate) use write::{encode, size_bound};

/// Every map and list lies in an envelope: these bytes, then its length in four more.
pub(crate) const ENVELOPE: [u8; 3] = [0xd8, 0x18, 0x5a];
pub(crate) const ENVELOPE_HEAD: usize = ENVELOPE.len() + 4;

const UNSIGNED: u8 = 0;
const NEGATIVE: u8 = 1;
/// UTF-16 text, unless it follows [`BINARY`].
const BYTES: u8 = 2;
const TEXT: u8 = 3;
const LIST: u8 = 0x9f;
const MAP: u8 = 0xbf;
const BINARY: u8 = 0xd6;
const FALSE: u8 = 0xf4;
const TRUE: u8 = 0xf5;
const NULL: u8 = 0xf6;
const DOUBLE: u8 = 0xfb;
const END: u8 = 0xff;

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use serde::Deserialize;
    use serde_json::{Value, json};

    use super::*;

    fn read(bytes: &[u8]) -> Option<Value> {
        Value::deserialize(&mut Reader::new(bytes)).ok()
    }

    fn written(value: &Value) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(value, &mut bytes);
        bytes
    }

    /// Any JSON. Numbers are as the browser has them: doubles, of which the whole ones are written as integers.
    fn any_json() -> impl Strategy<Value = Value> {
        const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).prop_map(Value::from),
            (-1e9..1e9).prop_filter("whole", |number: &f64| number.fract() != 0.0).prop_map(Value::from),
            any_text().prop_map(Value::from),
        ];
        leaf.prop_recursive(4, 48, 6, |inner| {
            let object = vec((any_text(), inner.clone()), 0..6).prop_map(Value::from_iter);
            prop_oneof![vec(inner, 0..6).prop_map(Value::from), object]
        })
    }

    fn any_text() -> impl Strategy<Value = String> {
        vec(any::<char>(), 0..30).prop_map(String::from_iter)
    }

    proptest! {
        #[test]
        fn any_value_reads_back_as_serde_json_writes_it(value in any_json()) {
            let bytes = written(&value);
            prop_assert!(bytes.len() <= size_bound(&value));
            let as_json = serde_json::to_string(&serde_transcode::Transcoder::new(&mut Reader::new(&bytes)));
            prop_assert_eq!(as_json.unwrap(), value.to_string());
            prop_assert_eq!(read(&bytes), Some(value));
        }

        #[test]
        fn a_field_is_found_after_any_value_that_is_skipped(skipped in any_json(), wanted in any_text()) {
            #[derive(Deserialize)]
            struct Reply {
                wanted: String,
            }
            let bytes = written(&json!({ "skipped": skipped, "wanted": wanted }));
            prop_assert_eq!(Reply::deserialize(&mut Reader::new(&bytes)).unwrap().wanted, wanted);
        }

        #[test]
        fn a_message_that_is_cut_short_is_refused(value in any_json(), end: prop::sample::Index) {
            let bytes = written(&value);
            prop_assert_eq!(read(&bytes[..end.index(bytes.len())]), None);
        }
    }

    #[test]
    fn a_message_survives_the_way_there_and_back() {
        let message = json!({
            "id": 7, "empty": [{}, [], ""], "text": "\"한\"\n\u{0}🙂", "flags": [true, false, null],
            "numbers": [0, -1, 23, 24, -2147483648, 2147483648u32, 9007199254740991u64, 0.1, -1e300],
        });
        let bytes = written(&message);
        assert_eq!(read(&bytes), Some(message));
        assert!((0..bytes.len()).all(|end| read(&bytes[..end]).is_none()));
    }

    #[test]
    fn what_only_the_browser_sends_is_read() {
        let short_numbers = [0x17, 0x18, 0xff, 0x39, 0x01, 0x00];
        let utf16_with_a_half_pair = [0x46, 0x3d, 0xd8, 0x42, 0xde, 0x3d, 0xd8];
        let (binary, latin1) = ([BINARY, 0x42, 0xff, 0x00], [0x62, b'a', 0xe9]);
        let not_a_number = [&[DOUBLE][..], &f64::NAN.to_be_bytes()].concat();
        let list = [&[LIST][..], &short_numbers, &utf16_with_a_half_pair, &binary, &latin1, &not_a_number, &[END]];
        assert_eq!(read(&list.concat()), Some(json!([23, 255, -257, "🙂\u{fffd}", "/wA=", "a\u{fffd}", null])));
    }

    #[test]
    fn deep_nesting_is_refused_unless_it_is_skipped() {
        #[derive(Deserialize)]
        struct Point {
            at: [f32; 2],
        }
        let bytes = written(&json!({ "deep": (0..200).fold(json!([]), |inner, _| json!([inner])), "at": [1, 0.5] }));
        assert_eq!(read(&bytes), None);
        assert_eq!(Point::deserialize(&mut Reader::new(&bytes)).unwrap().at, [1.0, 0.5]);
    }
}
