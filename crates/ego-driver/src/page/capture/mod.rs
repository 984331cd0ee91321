//! Captures a tab, every renderer process of it, for `ego-snapshot`.

mod closed_shadow_roots;
mod live_state;
mod viewport;

use std::collections::HashMap;
use std::time::Duration;

use ego_cdp::Message;
use ego_cdp::protocol::{Evaluate, EventListener, FrameId, GetEventListeners, GetFrameOwner, ObjectId, SessionId};
use ego_snapshot::{Capture, Page, Part};
use futures_util::future::join_all;

pub(super) use self::closed_shadow_roots::may_have_closed_roots;
use self::live_state::LiveState;
pub(super) use self::viewport::capture_viewport;
use super::Op;
use super::injected::functions::document::LayOutDeferred;
use super::injected::{World, release};
use crate::{Error, Result};

/// A stuck advert must not cost the agent the page around it.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);
/// Larger captures are read off the thread that serves other spaces.
const INLINE_BYTES: usize = 100 << 10;

/// The top frame of one renderer process's share of the tab.
struct ProcessRoot {
    frame: FrameId,
    session: SessionId,
    parent: Option<SessionId>,
}

/// One process's capture, and how many bytes it came in.
type Captured = (Capture, usize);

/// Captures the tab, and runs `work` on the result.
pub(super) async fn with_capture<T: Send + 'static>(
    op: &Op,
    work: impl FnOnce(Page) -> T + Send + 'static,
) -> Result<T> {
    let (parts, size, live_state) = op.retry(|| capture_tab(op)).await?;
    compute(size, move || work(live_state.apply(Page::new(parts)))).await
}

/// The same, but content that the browser has put off laying out is laid out first.
pub(super) async fn with_full_capture<T: Send + 'static>(
    op: &Op,
    work: impl FnOnce(Page) -> T + Clone + Send + 'static,
) -> Result<T> {
    let first = work.clone();
    if let Some(done) = with_capture(op, |page| (!page.has_undrawn_content()).then(|| first(page))).await? {
        return Ok(done);
    }
    let (brief, frames) = (op.capped_at(FRAME_TIMEOUT), op.tab().all_frames());
    let lay_out = async |frame| World::of(&brief, frame).await?.call(&brief, &LayOutDeferred {}).await;
    // Where this fails, the markup still says what is there.
    join_all(frames.iter().map(lay_out)).await;
    with_capture(op, work).await
}

async fn capture_tab(op: &Op) -> Result<(Vec<Part>, usize, LiveState)> {
    let (roots, documents) = (process_roots(op), documents(op));
    // The page reads its live state while we decode the captures.
    let (captures, live_state) =
        tokio::join!(biased; join_all(roots.iter().map(|root| capture_root(op, root))), LiveState::read(op));
    let (mut parts, mut total_size) = (Vec::new(), 0);
    let mut places: HashMap<&SessionId, usize> = HashMap::new();
    for (root, capture) in roots.iter().zip(captures) {
        let parent = root.parent.as_ref().map(|parent| places.get(parent).copied());
        let ((capture, size), owner) = match (capture, parent) {
            (Ok((captured, _)), None) => (captured, None),
            (Ok((captured, node)), Some(Some(parent))) => (captured, Some((parent, node))),
            (Err(error), None) => return Err(error),
            (Err(Error::Timeout { .. } | Error::Crashed), _) => {
                op.observer().note("A frame of this page does not answer; its content is left out.".into());
                continue;
            }
            _ => continue,
        };
        places.insert(&root.session, parts.len());
        parts.push(Part { capture, owner, documents: documents.clone() });
        total_size += size;
    }
    check_same_document(op, &documents)?;
    Ok((parts, total_size, live_state?))
}

/// The document that each frame shows, by the frame's id.
fn documents(op: &Op) -> HashMap<String, String> {
    op.tab().state().frames.iter().map(|(id, frame)| (id.0.clone(), frame.document.clone())).collect()
}

/// Node ids mean nothing outside their document. A child frame that moved on needs no check: its refs name its old
/// document, and so are dead.
fn check_same_document(op: &Op, before: &HashMap<String, String>) -> Result<()> {
    let is_same = before.get(&op.tab().id.0) == Some(&op.tab().state().top().document);
    if is_same { Ok(()) } else { Err(Error::DocumentGone) }
}

fn process_roots(op: &Op) -> Vec<ProcessRoot> {
    let state = op.tab().state();
    let root = |id: FrameId| {
        let frame = state.frames.get(&id)?;
        let parent = frame.parent.as_ref().and_then(|parent| Some(state.frames.get(parent)?.session.clone()));
        let starts_process = parent.as_ref() != Some(&frame.session);
        starts_process.then(|| ProcessRoot { frame: id, session: frame.session.clone(), parent })
    };
    state.frames.outside_in(&state.main).into_iter().filter_map(root).collect()
}

/// Also gives the backend id of the frame's element in its parent.
async fn capture_root(op: &Op, root: &ProcessRoot) -> Result<(Captured, i64)> {
    let Some(parent) = &root.parent else { return Ok((capture_process(op, &root.session).await?, 0)) };
    let op = op.capped_at(FRAME_TIMEOUT);
    let find_owner = GetFrameOwner { frame_id: root.frame.clone() };
    let (captured, owner) = tokio::join!(capture_process(&op, &root.session), op.call_in(parent, &find_owner));
    Ok((captured?, owner?.backend_node_id))
}

async fn capture_process(op: &Op, session: &SessionId) -> Result<Captured> {
    let (cdp, params) = (&op.tab().browser.cdp, ego_snapshot::capture_params());
    let capture = async {
        let reply: Message = op.reply(cdp.call_raw(Some(session), "DOMSnapshot.captureSnapshot", &params)).await?;
        let size = reply.size();
        Ok::<Captured, Error>((compute(size, move || reply.result()).await?.map_err(unreadable)?, size))
    };
    let (listeners, captured) = tokio::join!(biased; all_listeners(op, session), capture);
    let (capture, size) = captured?;
    Ok((capture.with_listeners(by_node(&listeners?)), size))
}

/// The listeners of every node in the process, through frames and shadow roots.
async fn all_listeners(op: &Op, session: &SessionId) -> Result<Vec<EventListener>> {
    let object_id = document_object(op, session, None).await?;
    let list = GetEventListeners { object_id: object_id.clone(), depth: Some(-1), pierce: Some(true) };
    let listed = op.call_in(session, &list);
    release(op, session, Some(object_id));
    Ok(listed.await?.listeners)
}

/// Each listener's event type, with the backend id of its node.
fn by_node(listeners: &[EventListener]) -> impl Iterator<Item = (&str, i64)> {
    listeners.iter().filter_map(|listener| Some((listener.r#type.as_str(), listener.backend_node_id?)))
}

/// The document of a script context, or else of the session's top frame.
async fn document_object(op: &Op, session: &SessionId, context: Option<&String>) -> Result<ObjectId> {
    let find = Evaluate { expression: "document".into(), unique_context_id: context.cloned(), ..Evaluate::default() };
    op.call_in(session, &find).await?.result.object_id.ok_or(Error::DocumentGone)
}

fn unreadable(reason: impl ToString) -> Error {
    Error::Protocol { method: "DOMSnapshot.captureSnapshot".into(), message: reason.to_string() }
}

async fn compute<T: Send + 'static>(size: usize, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    if size < INLINE_BYTES { Ok(job()) } else { tokio::task::spawn_blocking(job).await.map_err(unreadable) }
}
