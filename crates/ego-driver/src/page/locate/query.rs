//! From a selector to its element: in the page where that can tell, and otherwise in a capture.

use ego_cdp::protocol::FrameId;
use ego_snapshot::{Match, NodeRef, Query, Selector};
use futures_util::future::{join_all, try_join_all};

use super::nodes::{call_on_node, frame_in, invoke_on_node, node_of, nodes_of};
use super::{Located, Pick, Target, invalid};
use crate::page::Op;
use crate::page::capture::{may_have_closed_roots, with_capture};
use crate::page::injected::functions::document::{AreInside, Identify};
use crate::page::injected::messages::{Handle, Invocation, PageQuery, Receiver, Refusal};
use crate::page::injected::{Element, World};
use crate::page::op::CALL_GRACE;
use crate::{Error, Obstacle, Result};

const CANDIDATES_SHOWN: usize = 10;

struct Candidate {
    place: Place,
    visible: bool,
}

enum Place {
    Held(World, Handle),
    Node(NodeRef),
}

/// Where to search: anywhere, in one frame, or in some elements of it.
#[derive(Default)]
struct Scope {
    frame: Option<FrameId>,
    containers: Option<Vec<Handle>>,
}

enum Found {
    /// There was one match, and the function has already run on it.
    Sole(Box<Located>),
    Candidates(Vec<Candidate>),
}

impl Found {
    fn is_empty(&self) -> bool {
        matches!(self, Self::Candidates(candidates) if candidates.is_empty())
    }

    /// For a search that was given no function to run.
    fn into_candidates(self) -> Vec<Candidate> {
        if let Self::Candidates(candidates) = self { candidates } else { Vec::new() }
    }
}

impl From<Vec<Match>> for Found {
    fn from(matches: Vec<Match>) -> Self {
        let candidate = |Match { node, visible }| Candidate { place: Place::Node(node), visible };
        Self::Candidates(matches.into_iter().map(candidate).collect())
    }
}

pub(super) async fn resolve(
    op: &Op,
    target: &Target,
    query: &Query,
    pick: Pick,
    invocation: &Invocation,
) -> Result<Located> {
    let mut scope = Scope::default();
    for outer in &query.frames {
        scope = narrow(op, target, &scope, &outer.selector, outer.nth).await?;
    }
    let nth = query.step.nth.or(target.nth);
    let for_sole_match = nth.is_none().then_some(invocation);
    let mut pool = match search_in(op, target, &scope, &query.step.selector, for_sole_match).await? {
        Found::Sole(located) => return Ok(*located),
        Found::Candidates(candidates) => candidates,
    };
    let any_visible = pool.iter().any(|candidate| candidate.visible);
    if !query.strict && pick != Pick::First && any_visible {
        pool.retain(|candidate| candidate.visible);
    }
    let chosen = match (nth, pool.len()) {
        (_, 0) => return Err(Error::not_found(&target.text)),
        (Some(nth), count) if nth >= count => {
            return Err(Error::not_found(format!("{} has {count}, so nth {nth}", target.text)));
        }
        (Some(nth), _) => nth,
        (None, 1) => 0,
        _ if !query.strict && matches!(pick, Pick::First | Pick::FirstVisible) => 0,
        _ if !query.strict && pick == Pick::OnlyVisible && !any_visible => {
            return Err(Error::Blocked { element: target.text.clone(), obstacle: Obstacle::Hidden });
        }
        _ => return Err(ambiguous(op, target, &pool).await?),
    };
    match pool.swap_remove(chosen).place {
        Place::Node(node) => invoke_on_node(op, &node, None, invocation).await,
        Place::Held(world, handle) => {
            let answer = world.request(op, invocation, Receiver::Held { handle }, None).await?;
            Ok(Located { world, answer })
        }
    }
}

/// What a selector before `>>` narrows the search to: the frame that it names, or else all that it matches.
async fn narrow(op: &Op, target: &Target, scope: &Scope, selector: &Selector, nth: Option<usize>) -> Result<Scope> {
    let mut pool = search_in(op, target, scope, selector, None).await?.into_candidates();
    if let Some(nth) = nth {
        pool = pool.into_iter().skip(nth).take(1).collect();
    }
    let containers = try_join_all(pool.iter().map(|candidate| hold(op, candidate))).await?;
    let first = containers.first().ok_or_else(|| Error::not_found(&target.text))?;
    match frame_in(op, first).await? {
        Some(_) if pool.len() > 1 => Err(ambiguous(op, target, &pool).await?),
        Some(frame) => Ok(Scope { frame: Some(frame), containers: None }),
        None => {
            let frame = first.world.frame.clone();
            let in_frame = containers.iter().filter(|element| element.world.frame == frame);
            Ok(Scope { containers: Some(in_frame.map(|element| element.handle).collect()), frame: Some(frame) })
        }
    }
}

async fn hold(op: &Op, candidate: &Candidate) -> Result<Element> {
    match &candidate.place {
        Place::Node(node) => Ok(call_on_node(op, node, &Identify {}).await?.0),
        Place::Held(world, handle) => Ok(Element { world: world.clone(), handle: *handle, label: String::new() }),
    }
}

/// `invocation` may be run at once on a sole match, which saves a round trip.
async fn search_in(
    op: &Op,
    target: &Target,
    scope: &Scope,
    selector: &Selector,
    invocation: Option<&Invocation>,
) -> Result<Found> {
    let (Some(frame), Some(containers)) = (&scope.frame, &scope.containers) else {
        return search(op, target, scope.frame.as_ref(), selector, invocation).await;
    };
    let world = World::of(op, frame).await?;
    // These prefer exact matches, and one outside the containers must not count.
    if !matches!(selector, Selector::Css(_) | Selector::XPath(_)) {
        let nodes = nodes_of(op, &world, containers.clone()).await?;
        let (frame, selector) = (frame.clone(), selector.clone());
        return with_capture(op, move |page| page.find_inside(&frame.0, &nodes, &selector)).await.map(Found::from);
    }
    let pool = search(op, target, Some(frame), selector, None).await?.into_candidates();
    let elements = try_join_all(pool.iter().map(|candidate| hold(op, candidate))).await?;
    let handles = elements.iter().map(|element| element.handle).collect();
    let inside = world.call(op, &AreInside { handles, containers: containers.clone() }).await?;
    let kept = pool.into_iter().zip(inside).filter_map(|(candidate, inside)| inside.then_some(candidate));
    Ok(Found::Candidates(kept.collect()))
}

/// Searches one frame, or without one, the main frame and then all others.
async fn search(
    op: &Op,
    target: &Target,
    frame: Option<&FrameId>,
    selector: &Selector,
    invocation: Option<&Invocation>,
) -> Result<Found> {
    let first = frame.cloned().unwrap_or_else(|| op.tab().main_frame());
    if let Selector::Text(text) = selector {
        let plain_match = query_page(op, target, &first, &PageQuery::Text(text.clone()), invocation).await?;
        if !plain_match.is_empty() {
            return Ok(plain_match);
        }
    }
    let query = &match selector {
        Selector::Css(css) => PageQuery::Css(css.clone()),
        Selector::XPath(xpath) => PageQuery::Xpath(xpath.clone()),
        semantic => {
            let (frame, selector) = (frame.map(|frame| frame.0.clone()), semantic.clone());
            return with_capture(op, move |page| page.find(frame.as_deref(), &selector)).await.map(Found::from);
        }
    };
    let mut found = query_page(op, target, &first, query, invocation).await?;
    if found.is_empty() && reveal_closed_roots(op).await? {
        found = query_page(op, target, &first, query, invocation).await?;
    }
    if !found.is_empty() || frame.is_some() {
        return Ok(found);
    }
    let (frames, brief) = (op.tab().all_frames(), op.capped_at(CALL_GRACE));
    let searches = join_all(frames[1..].iter().map(|frame| query_page(&brief, target, frame, query, None))).await;
    Ok(Found::Candidates(searches.into_iter().flatten().flat_map(Found::into_candidates).collect()))
}

async fn query_page(
    op: &Op,
    target: &Target,
    frame: &FrameId,
    query: &PageQuery,
    invocation: Option<&Invocation>,
) -> Result<Found> {
    let world = World::of(op, frame).await?;
    let receiver = Receiver::Query { query: query.clone(), list_only: invocation.is_none() };
    let answer = world.request(op, invocation.unwrap_or(&Invocation::of(&Identify {})), receiver, None).await?;
    if let Some(Refusal::InvalidSelector(reason)) = answer.refusal {
        return Err(invalid(target, reason));
    }
    let Some(matches) = &answer.matches else { return Ok(Found::Sole(Box::new(Located { world, answer }))) };
    let candidate = |(index, &visible)| Candidate { place: Place::Held(world.clone(), (matches.list, index)), visible };
    Ok(Found::Candidates((0..).zip(&matches.rendered).map(candidate).collect()))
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

/// The error that lists the candidates, each with a ref that works.
async fn ambiguous(op: &Op, target: &Target, pool: &[Candidate]) -> Result<Error> {
    let mut nodes = Vec::new();
    for candidate in pool.iter().take(CANDIDATES_SHOWN) {
        nodes.push(match &candidate.place {
            Place::Node(node) => node.clone(),
            Place::Held(..) => node_of(op, &hold(op, candidate).await?).await?,
        });
    }
    let tab = op.tab().clone();
    let mut candidates = with_capture(op, move |page| page.grant(&nodes, &mut tab.refs.lock())).await?;
    if pool.len() > CANDIDATES_SHOWN {
        candidates.push(format!("… and {} more", pool.len() - CANDIDATES_SHOWN));
    }
    Ok(Error::Ambiguous { target: target.text.clone(), count: pool.len(), candidates })
}
