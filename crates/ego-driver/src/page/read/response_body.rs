//! The body of one of the page's own responses, read by the same rules as one that we fetch.

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::GetResponseBody;
use ego_http::Encoding;

use crate::page::Op;
use crate::tab::network::Request;
use crate::text::clip;
use crate::{Error, Result};

/// `None` when the browser does not have it. What is neither text nor sent as text comes in base64.
pub(super) async fn read(op: &Op, request: &Request, encoding: Option<Encoding>) -> Result<Option<String>> {
    let ask = GetResponseBody { request_id: request.id.clone() };
    let Ok(reply) = op.call_in(&request.session, &ask).await else { return Ok(None) };
    let content_type = request.content_type.as_str();
    let bytes = if reply.base64_encoded {
        BASE64_STANDARD.decode(&reply.body).ok()
    } else {
        // The browser has decoded it, as Windows-1252 if it is plain text that names no encoding.
        ego_http::encode_again(&reply.body, content_type, request.bytes_received)
    };
    let Some(bytes) = bytes else { return Ok(Some(reply.body)) };
    let url = clip(&request.summary.url, 200);
    match ego_http::decode(&bytes, encoding, Some(content_type)) {
        Ok(text) => Ok(Some(text)),
        Err(error)
            if content_type.starts_with("text/") || ["json", "xml"].iter().any(|it| ends_in(content_type, it)) =>
        {
            Err(Error::InvalidArgument(format!("The answer from {url} {error}. It is still there to be waited for.")))
        }
        Err(_) => {
            op.observer().note(format!("The answer from {url} is not UTF-8 text, so its body is given in base64."));
            Ok(Some(BASE64_STANDARD.encode(bytes)))
        }
    }
}

fn ends_in(content_type: &str, format: &str) -> bool {
    content_type.split(';').next().is_some_and(|media_type| media_type.trim().ends_with(format))
}
