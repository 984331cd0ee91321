//! The native side of `js/globals`: `URL`, `TextDecoder`, `Buffer` and their relatives in the `run` host.
//!
//! Bytes are copied into the engine's own memory, so that they count towards its limit.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use rquickjs::{ArrayBuffer, Ctx, Function, Object, Result, TypedArray, function::MutFn};
use url::{Url, form_urlencoded, quirks};

use super::bytecode;

/// Gives the globals that one module of `js/globals` defines.
pub(super) fn load<'js>(ctx: Ctx<'js>, module: String) -> Result<Object<'js>> {
    let native = Object::new(ctx.clone())?;
    let bytecode = match module.as_str() {
        "url" => {
            native.set("parse", Function::new(ctx.clone(), parse_url))?;
            native.set("withPart", Function::new(ctx.clone(), with_part))?;
            native.set("parseQuery", Function::new(ctx.clone(), parse_query))?;
            native.set("encodeQueryText", Function::new(ctx.clone(), encode_query_text))?;
            bytecode::URL
        }
        "text" => {
            native.set("toUtf8", Function::new(ctx.clone(), to_utf8))?;
            native.set("encodingOf", Function::new(ctx.clone(), encoding_of))?;
            native.set("newDecoder", Function::new(ctx.clone(), new_decoder))?;
            bytecode::TEXT
        }
        _ => {
            native.set("toUtf8", Function::new(ctx.clone(), to_utf8))?;
            native.set("fromUtf8", Function::new(ctx.clone(), from_utf8))?;
            native.set("fromBase64", Function::new(ctx.clone(), from_base64))?;
            bytecode::BUFFER
        }
    };
    bytecode.load(&ctx)?.call((native,))
}

fn parse_url<'js>(ctx: Ctx<'js>, input: String, base: Option<String>) -> Result<Option<Object<'js>>> {
    let url = match base {
        Some(base) => Url::parse(&base).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    url.ok().map(|url| parts_of(ctx, &url)).transpose()
}

fn with_part<'js>(ctx: Ctx<'js>, href: String, part: String, value: String) -> Result<Option<Object<'js>>> {
    let Ok(mut url) = Url::parse(&href) else { return Ok(None) };
    // The standard's setters ignore a value that does not fit.
    match part.as_str() {
        "protocol" => _ = quirks::set_protocol(&mut url, &value),
        "username" => _ = quirks::set_username(&mut url, &value),
        "password" => _ = quirks::set_password(&mut url, &value),
        "host" => _ = quirks::set_host(&mut url, &value),
        "hostname" => _ = quirks::set_hostname(&mut url, &value),
        "port" => _ = quirks::set_port(&mut url, &value),
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        "hash" => quirks::set_hash(&mut url, &value),
        _ => return Ok(None),
    }
    parts_of(ctx, &url).map(Some)
}

fn parts_of<'js>(ctx: Ctx<'js>, url: &Url) -> Result<Object<'js>> {
    let parts = Object::new(ctx)?;
    parts.set("href", quirks::href(url))?;
    parts.set("origin", quirks::origin(url))?;
    parts.set("protocol", quirks::protocol(url))?;
    parts.set("username", quirks::username(url))?;
    parts.set("password", quirks::password(url))?;
    parts.set("host", quirks::host(url))?;
    parts.set("hostname", quirks::hostname(url))?;
    parts.set("port", quirks::port(url))?;
    parts.set("pathname", quirks::pathname(url))?;
    parts.set("search", quirks::search(url))?;
    parts.set("hash", quirks::hash(url))?;
    Ok(parts)
}

fn parse_query(query: String) -> Vec<Vec<String>> {
    form_urlencoded::parse(query.as_bytes()).into_owned().map(|(name, value)| vec![name, value]).collect()
}

fn encode_query_text(text: String) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn to_utf8(ctx: Ctx<'_>, text: String) -> Result<ArrayBuffer<'_>> {
    ArrayBuffer::new_copy(ctx, text)
}

fn from_utf8(bytes: TypedArray<'_, u8>) -> String {
    String::from_utf8_lossy(&copy_of(&bytes)).into_owned()
}

/// As forgiving as Node.js: it takes both alphabets, skips other characters and stops at the padding.
fn from_base64(ctx: Ctx<'_>, text: String) -> Result<ArrayBuffer<'_>> {
    const UNPADDED: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::RequireNone)
        .with_decode_allow_trailing_bits(true);
    let standard_digit = |byte: u8| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    };
    let mut digits: Vec<u8> = text.bytes().take_while(|&byte| byte != b'=').filter_map(standard_digit).collect();
    // One digit alone holds less than a byte.
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    let bytes = GeneralPurpose::new(&alphabet::STANDARD, UNPADDED).decode(digits).map_err(std::io::Error::other)?;
    ArrayBuffer::new_copy(ctx, bytes)
}

fn encoding_of(label: String) -> Option<String> {
    Encoding::for_label_no_replacement(label.as_bytes()).map(|encoding| encoding.name().to_lowercase())
}

/// A function that decodes one stream, chunk by chunk.
fn new_decoder<'js>(ctx: Ctx<'js>, label: String, fatal: bool, keeps_bom: bool) -> Result<Function<'js>> {
    let encoding = Encoding::for_label(label.as_bytes()).ok_or(rquickjs::Error::Unknown)?;
    let new =
        if keeps_bom { Encoding::new_decoder_without_bom_handling } else { Encoding::new_decoder_with_bom_removal };
    let mut decoder = Some(new(encoding));
    let decode = move |chunk: TypedArray<'js, u8>, is_last: bool| {
        let text = decode_chunk(decoder.as_mut()?, &copy_of(&chunk), fatal, is_last);
        // A decoder panics if it is used after its last chunk.
        decoder.take_if(|_| is_last);
        text
    };
    Function::new(ctx, MutFn::new(decode))
}

/// Gives `None` if `fatal` is set and the bytes are not valid.
fn decode_chunk(decoder: &mut Decoder, chunk: &[u8], fatal: bool, is_last: bool) -> Option<String> {
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(chunk.len())?);
    if fatal {
        let (result, _) = decoder.decode_to_string_without_replacement(chunk, &mut text, is_last);
        return (result == DecoderResult::InputEmpty).then_some(text);
    }
    _ = decoder.decode_to_string(chunk, &mut text, is_last);
    Some(text)
}

fn copy_of(bytes: &TypedArray<'_, u8>) -> Vec<u8> {
    // SAFETY: no JavaScript runs while the slice is alive.
    #[allow(unsafe_code)]
    let bytes = unsafe { bytes.as_bytes() };
    bytes.unwrap_or_default().to_vec()
}
