//! Whether closing a tab, and fetching its page again later, would lose anything.

use std::time::Duration;

use ego_cdp::protocol::{Evaluate, FrameId, GetEventListeners, GetPostData};
use percent_encoding::percent_decode_str;
use tokio::time::Instant;

use super::Op;
use super::injected::functions::document::{FindUnsaved, Unsaved};
use super::injected::{World, release};
use super::urls::site;
use crate::Result;
use crate::tab::network::Request;
use crate::tab::state::TabState;

/// A shorter text may be in any request by chance.
const MIN_TELLING_LENGTH: usize = 6;

/// A page that does not answer gives an error, since nothing is known of it.
pub(crate) async fn would_be_lost(op: &Op) -> Result<bool> {
    let tab = op.tab();
    if tab.state().crashed {
        return Ok(false);
    }
    if tab.dialog().is_some()
        || tab.has_stored_value()
        || shows_a_post(&tab.state())
        || tab.state().requests.iter().any(is_transfer)
    {
        return Ok(true);
    }
    for frame in tab.all_frames() {
        // A lazy frame that has yet to load has no document to ask.
        let has_document = tab.state().frames.get(&frame).is_some_and(|frame| !frame.url.is_empty());
        if has_document && has_unsaved_edit(op, &frame).await? || warns_on_leaving(op, &frame).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn has_unsaved_edit(op: &Op, frame: &FrameId) -> Result<bool> {
    // A script can set a field without any event. Where no agent ran one, the page did, and would do so again.
    let (find, asked) = (FindUnsaved { compare_fields: op.tab().is_changed() }, Instant::now());
    Ok(match World::of(op, frame).await?.call(op, &find).await? {
        Unsaved::Something => true,
        Unsaved::UnlessSent { texts, since_submit_ms, since_change_ms } => {
            let ago = |ms: f64| asked.checked_sub(Duration::from_millis(ms as u64 + 1)).unwrap_or(asked);
            let writes = accepted_writes(op);
            let is_unsent = |changed| writes.iter().all(|write| write.started < changed);
            since_change_ms.map(ago).is_some_and(is_unsent)
                || match since_submit_ms {
                    Some(ms) => !were_sent(op, writes, &texts, ago(ms)).await,
                    None => false,
                }
        }
    })
}

/// The requests with which the page's own site may have saved something.
fn accepted_writes(op: &Op) -> Vec<Request> {
    let own_site = site(&op.tab().url());
    let is_accepted_write = |Request { summary, .. }: &&Request| {
        summary.method != "GET" && matches!(summary.status, Some(200..300)) && site(&summary.url) == own_site
    };
    op.tab().state().requests.iter().filter(is_accepted_write).cloned().collect()
}

/// Whether the page's own site has accepted every text, and one of them after the form was submitted. Text that has
/// gone from the page in any other way may live on in its script, as in the earlier steps of a wizard.
async fn were_sent(op: &Op, writes: Vec<Request>, texts: &[String], submitted: Instant) -> bool {
    let (mut unsent, mut was_submitted) = (texts.to_vec(), false);
    for write in writes {
        let Ok(sent) = op.call_in(&write.session, &GetPostData { request_id: write.id }).await else { continue };
        let body = format!("{} {}", sent.post_data, percent_decode_str(&sent.post_data).decode_utf8_lossy());
        // Each format escapes other characters, so only the words are compared.
        let is_in_body = |text: &String| text.split(|it: char| !it.is_alphanumeric()).all(|word| body.contains(word));
        let is_telling = |text: &&String| text.matches(char::is_alphanumeric).count() >= MIN_TELLING_LENGTH;
        was_submitted |= write.started >= submitted && texts.iter().filter(is_telling).any(is_in_body);
        unsent.retain(|text| !is_in_body(text));
    }
    was_submitted && unsent.is_empty()
}

fn shows_a_post(state: &TabState) -> bool {
    let mut documents = state.frames.iter().filter_map(|(_, frame)| state.requests.get(&frame.document));
    state.top_was_posted || documents.any(|request| request.summary.method == "POST")
}

/// An upload, a navigation, or a body that a script is receiving. A long poll has no status yet, so it is none.
fn is_transfer(request: &Request) -> bool {
    let summary = &request.summary;
    let matters = match summary.status {
        None => summary.method != "GET" || summary.resource == "document",
        Some(_) => matches!(summary.resource.as_str(), "fetch" | "xhr"),
    };
    matters && request.answered_at().is_none()
}

async fn warns_on_leaving(op: &Op, frame: &FrameId) -> Result<bool> {
    let context = op.tab().state().frames.get(frame).and_then(|frame| frame.page_context.clone());
    let Some(context) = context else { return Ok(false) };
    let unique_context_id = Some(context.unique_id);
    let window = Evaluate { expression: "window".into(), unique_context_id, ..Evaluate::default() };
    let Some(object_id) = op.call_in(&context.session, &window).await?.result.object_id else { return Ok(false) };
    let list = GetEventListeners { object_id: object_id.clone(), depth: None, pierce: None };
    let listed = op.call_in(&context.session, &list);
    release(op, &context.session, Some(object_id));
    Ok(listed.await?.listeners.iter().any(|listener| listener.r#type == "beforeunload"))
}
