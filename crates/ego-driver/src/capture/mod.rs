//! Captures a tab, every renderer process of it, for `ego-snapshot`.

mod closed;
mod viewport;

use std::collections::HashMap;
use std::time::Duration;

use ego_cdp::Message;
use ego_cdp::protocol::{
    DescribeNode, Evaluate, EventListener, FrameId, GetEventListeners, GetFrameOwner, ObjectId, ReleaseObject,
    SessionId,
};
use ego_snapshot::{Capture, NodeRef, Page, Part};
use futures_util::future::join_all;
use serde_json::Value;

use crate::op::Op;
use crate::world::bare_step;
use crate::{Error, Result};

/// A stuck advert must not cost the agent the page around it.
const FRAME_PATIENCE: Duration = Duration::from_secs(3);
/// Larger captures are digested off the threads that serve other spaces.
const INLINE_BYTES: usize = 100 << 10;

/// The top frame of one renderer process's share of the tab.
struct Root {
    frame: FrameId,
    session: SessionId,
    parent: Option<SessionId>,
}

/// One process's capture, and how many bytes it came in.
type Captured = (Capture, usize);

#[derive(Default)]
struct Survey {
    width: Option<f64>,
    focus: Option<NodeRef>,
    invalid: Vec<NodeRef>,
    mixed: Vec<NodeRef>,
}

impl Survey {
    /// Takes in what the step `survey` gave for one frame.
    fn add(&mut self, found: &[Value], node: impl Fn(i64) -> NodeRef) {
        let [width, focus, count, fields @ ..] = found else { return };
        let node = |id: &Value| id.as_i64().map(&node);
        let count = count.as_u64().unwrap_or_default() as usize;
        self.width = self.width.or(width.as_f64());
        self.focus = node(focus);
        self.invalid.extend(fields.iter().take(count).filter_map(node));
        self.mixed.extend(fields.iter().skip(count).filter_map(node));
    }

    fn apply(self, page: Page) -> Page {
        let mut page = page.with_invalid(&self.invalid).with_mixed(&self.mixed);
        if let Some(width) = self.width {
            page = page.with_viewport(width);
        }
        if let Some(focus) = self.focus {
            page = page.with_focus(focus);
        }
        page
    }
}

fn presses(listeners: &[EventListener]) -> impl Iterator<Item = (&str, i64)> {
    listeners.iter().filter_map(|listener| Some((listener.r#type.as_str(), listener.backend_node_id?)))
}

fn unreadable(reason: impl ToString) -> Error {
    Error::Protocol { method: "DOMSnapshot.captureSnapshot".into(), message: reason.to_string() }
}

async fn compute<T: Send + 'static>(size: usize, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    if size < INLINE_BYTES { Ok(job()) } else { tokio::task::spawn_blocking(job).await.map_err(unreadable) }
}

impl Op {
    /// Captures the tab, and runs `work` on the result.
    pub async fn digest<T: Send + 'static>(&self, work: impl FnOnce(Page) -> T + Send + 'static) -> Result<T> {
        let (parts, size, survey) = self.retrying(|| self.capture_once()).await?;
        compute(size, move || work(survey.apply(Page::new(parts)))).await
    }

    /// The same, but content that the browser has put off laying out is laid out first.
    pub async fn digest_all<T: Send + 'static>(
        &self,
        work: impl FnOnce(Page) -> T + Clone + Send + 'static,
    ) -> Result<T> {
        let first = work.clone();
        if let Some(done) = self.digest(|page| (!page.has_undrawn_content()).then(|| first(page))).await? {
            return Ok(done);
        }
        let (op, frames) = (self.within(FRAME_PATIENCE), self.tab.state().frames.outside_in(&self.tab.main_frame()));
        let lay_out = async |frame| op.in_document::<()>(&op.world(frame).await?, bare_step("layOutDeferred")).await;
        // Where this fails, the markup still says what is there.
        join_all(frames.iter().map(lay_out)).await;
        self.digest(work).await
    }

    fn documents(&self) -> HashMap<String, String> {
        self.tab.state().frames.iter().map(|(id, frame)| (id.0.clone(), frame.document.clone())).collect()
    }

    fn roots(&self) -> Vec<Root> {
        let state = self.tab.state();
        let root = |id: FrameId| {
            let frame = state.frames.get(&id)?;
            let parent =
                frame.parent.as_ref().and_then(|parent| state.frames.get(parent)).map(|parent| parent.session.clone());
            (parent.as_ref() != Some(&frame.session)).then(|| Root {
                frame: id,
                session: frame.session.clone(),
                parent,
            })
        };
        state.frames.outside_in(&state.main).into_iter().filter_map(root).collect()
    }

    async fn capture_once(&self) -> Result<(Vec<Part>, usize, Survey)> {
        let (roots, documents) = (self.roots(), self.documents());
        // The page answers the survey while we read the captures.
        let (captures, survey) =
            tokio::join!(biased; join_all(roots.iter().map(|root| self.capture_root(root))), self.survey());
        let (mut parts, mut total_size) = (Vec::new(), 0);
        let mut places: HashMap<&SessionId, usize> = HashMap::new();
        for (root, capture) in roots.iter().zip(captures) {
            let parent = root.parent.as_ref().map(|parent| places.get(parent).copied());
            let ((capture, size), owner) = match (capture, parent) {
                (Ok((captured, _)), None) => (captured, None),
                (Ok((captured, node)), Some(Some(parent))) => (captured, Some((parent, node))),
                (Err(error), None) => return Err(error),
                (Err(Error::Timeout { .. } | Error::Crashed), _) => {
                    self.agent.note("A frame of this page does not answer; its content is left out.");
                    continue;
                }
                _ => continue,
            };
            places.insert(&root.session, parts.len());
            parts.push(Part { capture, owner, documents: documents.clone() });
            total_size += size;
        }
        // Node ids mean nothing outside their document. A child that moved on keeps its old token, so its refs die.
        let main = &self.tab.id.0;
        if self.documents().get(main) != documents.get(main) {
            return Err(Error::DocumentGone);
        }
        Ok((parts, total_size, survey?))
    }

    async fn capture_root(&self, root: &Root) -> Result<(Captured, i64)> {
        let Some(parent) = &root.parent else { return Ok((self.capture_process(&root.session).await?, 0)) };
        let op = self.within(FRAME_PATIENCE);
        let (captured, owner) = tokio::join!(
            op.capture_process(&root.session),
            op.ask_in(parent, &GetFrameOwner { frame_id: root.frame.clone() })
        );
        Ok((captured?, owner?.backend_node_id))
    }

    async fn capture_process(&self, session: &SessionId) -> Result<Captured> {
        let (cdp, params) = (&self.tab.browser.cdp, ego_snapshot::capture_params());
        let capture = async {
            let reply: Message =
                self.reply(cdp.call_raw(Some(session), "DOMSnapshot.captureSnapshot", &params)).await?;
            let size = reply.size();
            Ok::<Captured, Error>((compute(size, move || reply.result()).await?.map_err(unreadable)?, size))
        };
        let (listeners, captured) = tokio::join!(biased; self.listeners(session), capture);
        let (capture, size) = captured?;
        Ok((capture.with_listeners(presses(&listeners?)), size))
    }

    /// Those of every node in the process, through frames and shadow roots.
    async fn listeners(&self, session: &SessionId) -> Result<Vec<EventListener>> {
        let object_id = self.document_object(session, None).await?;
        let list = GetEventListeners { object_id: object_id.clone(), depth: Some(-1), pierce: Some(true) };
        let listed = self.ask_in(session, &list);
        self.tab.browser.cdp.call(Some(session), &ReleaseObject { object_id }).forget();
        Ok(listed.await?.listeners)
    }

    /// The document of a script context, or else of the session's top frame.
    async fn document_object(&self, session: &SessionId, context: Option<&String>) -> Result<ObjectId> {
        let find =
            Evaluate { expression: "document".into(), unique_context_id: context.cloned(), ..Evaluate::default() };
        self.ask_in(session, &find).await?.result.object_id.ok_or(Error::DocumentGone)
    }

    /// Follows the focus down through frames.
    async fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        let mut world = self.main_world().await?;
        let has_frames = self.tab.state().frames.has_subframes();
        loop {
            let found = self.node_ids(&world, bare_step("survey")).await?;
            survey.add(&found, |id| self.node_ref(&world.frame, id));
            let Some(focus) = survey.focus.as_ref().filter(|_| has_frames) else { return Ok(survey) };
            let described = self.ask_in(&world.context.session, &DescribeNode { backend_node_id: focus.node }).await?;
            match described.node.frame_id.filter(|inner| *inner != world.frame) {
                Some(inner) => world = self.world(&inner).await?,
                None => return Ok(survey),
            }
        }
    }

    pub fn node_ref(&self, frame: &FrameId, node: i64) -> NodeRef {
        let document = self.tab.state().frames.get(frame).map(|frame| frame.document.clone()).unwrap_or_default();
        NodeRef { frame: frame.0.clone(), document, node }
    }
}
