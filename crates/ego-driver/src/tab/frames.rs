//! A tab's frames: their documents, script contexts and navigations.

use std::collections::HashMap;

use ego_cdp::protocol::{self, ExecutionContext, FrameId, FrameTree, SessionId};

use super::injected_script::WORLD;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Back from the back-forward cache, with frames that we have yet to learn.
    Restored,
    Committed,
    Parsed,
    #[default]
    Loaded,
}

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub session: SessionId,
    pub id: i64,
    /// Unlike `id`, never used again by another process.
    pub unique_id: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Navigation {
    pub url: String,
    /// `None` while the page has only asked for it, and may still call it off.
    pub loader: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub session: SessionId,
    pub is_session_lost: bool,
    pub parent: Option<FrameId>,
    /// The loader id, which names the present document.
    pub document: String,
    pub url: String,
    pub stage: Stage,
    /// The document is the browser's error page for `url`.
    pub unreachable: bool,
    pub is_pdf: bool,
    pub navigation: Option<Navigation>,
    /// Counts navigations, those within a document too.
    pub arrivals: u64,
    pub page_context: Option<Context>,
    pub our_context: Option<Context>,
}

#[derive(Default)]
pub(crate) struct Frames(HashMap<FrameId, Frame>);

impl Frames {
    pub fn get(&self, id: &FrameId) -> Option<&Frame> {
        self.0.get(id)
    }

    pub fn get_mut(&mut self, id: &FrameId) -> Option<&mut Frame> {
        self.0.get_mut(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&FrameId, &Frame)> {
        self.0.iter()
    }

    pub fn has_subframes(&self) -> bool {
        self.0.len() > 1
    }

    /// Parents before their children, in an order that does not change between calls.
    pub fn outside_in(&self, root: &FrameId) -> Vec<FrameId> {
        let mut order = vec![root.clone()];
        let mut next = 0;
        while let Some(parent) = order.get(next) {
            let mut children: Vec<_> = self
                .iter()
                .filter(|(_, frame)| frame.parent.as_ref() == Some(parent))
                .map(|(id, _)| id.clone())
                .collect();
            children.sort_by(|a, b| a.0.cmp(&b.0));
            order.extend(children);
            next += 1;
        }
        order
    }

    /// The frame now lives in this session's process.
    pub fn place(&mut self, id: FrameId, parent: Option<FrameId>, session: &SessionId) -> &mut Frame {
        let frame = self.0.entry(id).or_default();
        frame.session = session.clone();
        frame.is_session_lost = false;
        frame.parent = parent.or(frame.parent.take());
        frame
    }

    pub fn remove(&mut self, id: &FrameId) {
        for gone in self.outside_in(id) {
            self.0.remove(&gone);
        }
    }

    pub fn commit(&mut self, new: protocol::Frame, session: &SessionId, stage: Stage) {
        // The cross-site frames of a restored page attach before it commits, and are announced only once.
        let is_restored =
            |frame: &Frame| stage == Stage::Restored && frame.session != *session && !frame.is_session_lost;
        for child in self.outside_in(&new.id).into_iter().skip(1) {
            if !self.get(&child).is_some_and(is_restored) {
                self.0.remove(&child);
            }
        }
        let frame = self.place(new.id.clone(), new.parent_id.clone(), session);
        // A later navigation may have started while this one was committing.
        frame.navigation.take_if(|pending| {
            pending.loader.as_ref().is_none_or(|loader| *loader == new.loader_id) || stage == Stage::Restored
        });
        frame.stage = stage;
        frame.arrivals += 1;
        frame.show(new);
    }

    /// Fills in frames that had their documents before we listened.
    pub fn learn(&mut self, tree: FrameTree, session: &SessionId) {
        if self.get(&tree.frame.id).is_none_or(|known| known.document.is_empty()) {
            self.place(tree.frame.id.clone(), tree.frame.parent_id.clone(), session).show(tree.frame);
        }
        tree.child_frames.into_iter().for_each(|child| self.learn(child, session));
    }

    pub fn end_navigation(&mut self, loader: &str) -> Option<&FrameId> {
        let ends = |pending: &mut Navigation| pending.loader.as_deref() == Some(loader);
        self.0.iter_mut().find_map(|(id, frame)| frame.navigation.take_if(ends).map(|_| id))
    }

    pub fn add_context(&mut self, new: ExecutionContext, session: &SessionId) {
        let context = Some(Context { session: session.clone(), id: new.id, unique_id: new.unique_id });
        if new.aux_data.is_default {
            self.place(new.aux_data.frame_id, None, session).page_context = context;
        } else if new.name == WORLD {
            self.place(new.aux_data.frame_id, None, session).our_context = context;
        }
    }

    pub fn mark_session_lost(&mut self, session: &SessionId) {
        self.0.values_mut().filter(|frame| frame.session == *session).for_each(|frame| frame.is_session_lost = true);
    }

    pub fn drop_contexts(&mut self, gone: impl Fn(&Context) -> bool) {
        for frame in self.0.values_mut() {
            frame.page_context.take_if(|context| gone(context));
            frame.our_context.take_if(|context| gone(context));
        }
    }
}

impl Frame {
    fn show(&mut self, new: protocol::Frame) {
        self.document = new.loader_id;
        self.is_pdf = new.mime_type == "application/pdf";
        self.unreachable = new.unreachable_url.is_some();
        self.url = new.unreachable_url.unwrap_or(new.url + &new.url_fragment);
    }
}
