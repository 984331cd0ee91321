//! Whether closing a tab, and fetching its page again later, would lose anything.

use ego_cdp::protocol::{Evaluate, FrameId, GetEventListeners};

use super::Op;
use super::injected::functions::document::HasUnsavedState;
use super::injected::{World, release};
use crate::Result;
use crate::tab::network::Request;
use crate::tab::state::TabState;

/// A page that does not answer gives an error, since nothing is known of it.
pub(crate) async fn would_be_lost(op: &Op) -> Result<bool> {
    let tab = op.tab();
    if tab.state().crashed {
        return Ok(false);
    }
    if tab.dialog().is_some() || shows_a_post(&tab.state()) || tab.state().requests.iter().any(is_transfer) {
        return Ok(true);
    }
    // A script can set a field without any event. Where no agent ran one, the page did, and would do so again.
    let check = HasUnsavedState { compare_fields: tab.is_changed() };
    for frame in tab.all_frames() {
        // A lazy frame that has yet to load has no document to ask.
        let has_document = tab.state().frames.get(&frame).is_some_and(|frame| !frame.url.is_empty());
        if has_document && World::of(op, &frame).await?.call(op, &check).await? || warns_on_leaving(op, &frame).await? {
            return Ok(true);
        }
    }
    Ok(false)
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
