//! Finds what one selector matches: in the page where that can tell, and otherwise in a capture.

use ego_cdp::protocol::FrameId;
use ego_snapshot::{Intent, Match, NodeRef, Search, Selector};
use futures_util::future::join_all;

use super::nodes::{call_on_node, nodes_of};
use super::{Located, Target, invalid, refs};
use crate::Result;
use crate::page::Op;
use crate::page::capture::{may_have_closed_roots, with_capture};
use crate::page::injected::functions::document::{AreInside, Identify};
use crate::page::injected::messages::{Handle, Invocation, PageQuery, Receiver, Refusal};
use crate::page::injected::{Element, World};
use crate::page::op::CALL_GRACE;

pub(super) struct Candidate {
    pub place: Place,
    /// A capture says whether it is visible. The page says only whether it is rendered.
    pub visible: bool,
    /// Of several matches, this is the one that a person would mean.
    pub is_best: bool,
}

pub(super) enum Place {
    Held(World, Handle),
    Node(NodeRef),
}

impl Place {
    pub fn frame(&self) -> &str {
        match self {
            Self::Held(world, _) => &world.frame.0,
            Self::Node(node) => &node.frame,
        }
    }

    pub fn handle(&self) -> Option<Handle> {
        if let Self::Held(_, handle) = self { Some(*handle) } else { None }
    }

    pub async fn hold(&self, op: &Op) -> Result<Element> {
        match self {
            Self::Node(node) => Ok(call_on_node(op, node, &Identify {}).await?.0),
            Self::Held(world, handle) => Ok(Element { world: world.clone(), handle: *handle, label: String::new() }),
        }
    }
}

/// The node at each place, with one call for each frame.
pub(super) async fn nodes_at(op: &Op, places: Vec<&Place>) -> Result<Vec<NodeRef>> {
    let mut nodes = Vec::new();
    let mut rest = &places[..];
    while let Some(first) = rest.first() {
        let is_alike = |place: &&&Place| place.handle().is_some() && place.frame() == first.frame();
        let (run, after) = rest.split_at(rest.iter().take_while(is_alike).count().max(1));
        match first {
            Place::Node(node) => nodes.push(node.clone()),
            Place::Held(world, _) => {
                let handles = run.iter().filter_map(|place| place.handle()).collect();
                nodes.extend(nodes_of(op, world, handles).await?);
            }
        }
        rest = after;
    }
    Ok(nodes)
}

/// Where to search: anywhere, in one frame, or in some elements of it.
#[derive(Default)]
pub(super) struct Scope {
    pub frame: Option<FrameId>,
    pub containers: Option<Vec<Place>>,
}

pub(super) enum Found {
    /// There was one match, and the function has already run on it.
    Sole(Box<Located>),
    Candidates(Vec<Candidate>),
}

impl Found {
    fn is_empty(&self) -> bool {
        matches!(self, Self::Candidates(candidates) if candidates.is_empty())
    }

    /// For a search that was given no function to run.
    pub fn into_candidates(self) -> Vec<Candidate> {
        if let Self::Candidates(candidates) = self { candidates } else { Vec::new() }
    }
}

impl From<Vec<Match>> for Found {
    fn from(matches: Vec<Match>) -> Self {
        let candidate = |Match { node, visible, is_best }| Candidate { place: Place::Node(node), visible, is_best };
        Self::Candidates(matches.into_iter().map(candidate).collect())
    }
}

pub(super) struct Searcher<'a> {
    pub op: &'a Op,
    pub target: &'a Target,
    pub intent: Intent,
    /// May be run at once on a sole match, which saves a round trip.
    pub invocation: Option<&'a Invocation>,
}

impl Searcher<'_> {
    pub async fn search(&self, scope: &Scope, selector: &Selector) -> Result<Found> {
        let listing = Self { invocation: None, ..*self };
        let query = match selector {
            Selector::Css(css) => PageQuery::Css(css.clone()),
            Selector::XPath(xpath) => PageQuery::Xpath(xpath.clone()),
            Selector::Ref(number) => return self.keep_inside(scope, self.by_ref(*number).await?).await,
            semantic => return self.by_meaning(scope, semantic).await,
        };
        let searcher = if scope.containers.is_some() { &listing } else { self };
        self.keep_inside(scope, searcher.in_page(scope.frame.as_ref(), &query).await?).await
    }

    async fn by_ref(&self, number: u64) -> Result<Found> {
        let Located { world, answer } = refs::resolve(self.op, number, &Invocation::of(&Identify {})).await?;
        let place = Place::Held(world, answer.handle.unwrap_or_default());
        Ok(Found::Candidates(vec![Candidate { place, visible: true, is_best: false }]))
    }

    /// A text, role or link selector prefers exact matches, so the capture must know the containers as it searches.
    async fn by_meaning(&self, scope: &Scope, selector: &Selector) -> Result<Found> {
        if let (Some(query), None) = (self.plain_query(selector), &scope.containers) {
            let frame = scope.frame.clone().unwrap_or_else(|| self.op.tab().main_frame());
            let plain_match = self.in_frame(&frame, &query).await?;
            if !plain_match.is_empty() {
                return Ok(plain_match);
            }
        }
        let containers = match &scope.containers {
            Some(containers) => Some(nodes_at(self.op, containers.iter().collect()).await?),
            None => None,
        };
        let frame = scope.frame.as_ref().map(|frame| frame.0.clone());
        let (search, selector) = (Search { frame, containers, intent: self.intent }, selector.clone());
        with_capture(self.op, move |page| page.search(&search, &selector)).await.map(Found::from)
    }

    /// How the page can look for the plainest case by itself, if it can.
    fn plain_query(&self, selector: &Selector) -> Option<PageQuery> {
        match selector {
            Selector::Text(words) => words_query(words.clone(), self.intent),
            // A printed locator's `nth` counts names that only a capture knows, such as an icon's.
            Selector::Role { role, name: Some(name) } if self.invocation.is_some() => {
                Some(PageQuery::Role(role.clone(), name.clone()))
            }
            _ => None,
        }
    }

    async fn keep_inside(&self, scope: &Scope, found: Found) -> Result<Found> {
        let (Some(frame), Some(containers)) = (&scope.frame, &scope.containers) else { return Ok(found) };
        let mut pool = found.into_candidates();
        pool.retain(|candidate| candidate.place.frame() == frame.0);
        let places: Vec<&Place> = pool.iter().map(|candidate| &candidate.place).collect();
        let inside = if let Some(containers) = containers.iter().map(Place::handle).collect() {
            let handles = places.into_iter().filter_map(Place::handle).collect();
            World::of(self.op, frame).await?.call(self.op, &AreInside { handles, containers }).await?
        } else {
            let nodes = nodes_at(self.op, places).await?;
            let containers = nodes_at(self.op, containers.iter().collect()).await?;
            with_capture(self.op, move |page| page.are_inside(&nodes, &containers)).await?
        };
        let kept = pool.into_iter().zip(inside).filter_map(|(candidate, inside)| inside.then_some(candidate));
        Ok(Found::Candidates(kept.collect()))
    }

    /// Searches one frame, or without one, the main frame and then all others.
    async fn in_page(&self, frame: Option<&FrameId>, query: &PageQuery) -> Result<Found> {
        let first = frame.cloned().unwrap_or_else(|| self.op.tab().main_frame());
        let mut found = self.in_frame(&first, query).await?;
        if found.is_empty() && reveal_closed_roots(self.op).await? {
            found = self.in_frame(&first, query).await?;
        }
        if !found.is_empty() || frame.is_some() {
            return Ok(found);
        }
        let (frames, brief) = (self.op.tab().all_frames(), self.op.capped_at(CALL_GRACE));
        let listing = Searcher { op: &brief, invocation: None, ..*self };
        let searches = join_all(frames[1..].iter().map(|frame| listing.in_frame(frame, query))).await;
        Ok(Found::Candidates(searches.into_iter().flatten().flat_map(Found::into_candidates).collect()))
    }

    async fn in_frame(&self, frame: &FrameId, query: &PageQuery) -> Result<Found> {
        let world = World::of(self.op, frame).await?;
        let receiver = Receiver::Query { query: query.clone(), list_only: self.invocation.is_none() };
        let identify = Invocation::of(&Identify {});
        let answer = world.request(self.op, self.invocation.unwrap_or(&identify), receiver, None).await?;
        if let Some(Refusal::InvalidSelector(reason)) = answer.refusal {
            return Err(invalid(self.target, reason));
        }
        let Some(matches) = &answer.matches else { return Ok(Found::Sole(Box::new(Located { world, answer }))) };
        let candidate = |(index, &visible)| Candidate {
            place: Place::Held(world.clone(), (matches.list, index)),
            visible,
            is_best: false,
        };
        Ok(Found::Candidates((0..).zip(&matches.rendered).map(candidate).collect()))
    }
}

/// How the page can look for the words by itself, if it can.
fn words_query(words: String, intent: Intent) -> Option<PageQuery> {
    match intent {
        Intent::Read => Some(PageQuery::Text(words)),
        Intent::Click => Some(PageQuery::ClickText(words)),
        Intent::Fill => Some(PageQuery::FieldLabel(words)),
        Intent::Select => Some(PageQuery::ListLabel(words)),
        Intent::Check => Some(PageQuery::CheckboxLabel(words)),
        Intent::Upload | Intent::ReadTable | Intent::SetValue => None,
    }
}

/// Only a capture sees into closed shadow roots. The injected script remembers those that it is shown.
pub(in crate::page) async fn reveal_closed_roots(op: &Op) -> Result<bool> {
    if !may_have_closed_roots(op).await {
        return Ok(false);
    }
    let members = with_capture(op, |page| page.closed_root_members()).await?;
    join_all(members.iter().map(|member| call_on_node(op, member, &Identify {}))).await;
    Ok(!members.is_empty())
}
