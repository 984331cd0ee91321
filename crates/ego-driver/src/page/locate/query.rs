//! From a query to its one element: follows each `>>`, and chooses among the matches.

use ego_snapshot::{Intent, Query, Segment, Selector};

use super::nodes::{frame_in, invoke_on_node};
use super::search::{Candidate, Found, Place, Scope, Searcher, nodes_at};
use super::{Located, Pick, Target};
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::page::injected::functions::document::PreferHoverControls;
use crate::page::injected::messages::{Invocation, Receiver};
use crate::{Error, Obstacle, Result};

const CANDIDATES_SHOWN: usize = 10;

pub(super) async fn resolve(
    op: &Op,
    target: &Target,
    query: &Query,
    pick: Pick,
    invocation: &Invocation,
) -> Result<Located> {
    let scope = scope_of(op, target, query).await?;
    let has_nth = query.last.nth.is_some() || target.nth.is_some();
    let searcher = Searcher { op, target, intent: pick.intent(), invocation: (!has_nth).then_some(invocation) };
    let mut pool = match searcher.search(&scope, &query.last.selector).await? {
        Found::Sole(located) => return Ok(*located),
        Found::Candidates(candidates) => candidates,
    };
    // A capture knows the hover controls of only some rows. The next attempt has this row's.
    if let Some(container) = scope.containers.iter().flatten().next().filter(|_| pool.is_empty()) {
        container.hold(op).await?.call(op, &PreferHoverControls {}).await?;
    }
    if pool.is_empty() && query.outer.last().is_some_and(|outer| outer.selector.is_words()) {
        pool = match searcher.search(&widen_to_rows(op, scope, query).await?, &query.last.selector).await? {
            Found::Sole(located) => return Ok(*located),
            Found::Candidates(candidates) => candidates,
        };
    }
    let any_visible = pool.iter().any(|candidate| candidate.visible);
    if !query.strict && pick != Pick::First && any_visible {
        pool.retain(|candidate| candidate.visible);
    }
    let (is_words, nth) = (query.last.selector.is_words(), query.last.position_among(pool.len()).or(target.nth));
    let takes_first = matches!(pick, Pick::First | Pick::FirstVisible) || (pick == Pick::Table && !is_words);
    let chosen = match (nth, pool.len(), pool.iter().position(|candidate| candidate.is_best)) {
        (_, 0, _) => return Err(Error::not_found(&target.text)),
        (Some(nth), count, _) if nth >= count => {
            let nth = query.last.nth.unwrap_or(nth.cast_signed());
            return Err(Error::not_found(format!("{} has {count}, so nth {nth}", target.text)));
        }
        (Some(nth), ..) => nth,
        (None, 1, _) => 0,
        (None, _, Some(best)) => best,
        _ if !query.strict && takes_first => 0,
        _ if !query.strict && pick != Pick::Only && !any_visible => {
            return Err(Error::blocked(&target.text, Obstacle::Hidden));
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

/// Where the query's last segment is to be searched for.
pub(super) async fn scope_of(op: &Op, target: &Target, query: &Query) -> Result<Scope> {
    let mut scope = Scope::default();
    for outer in &query.outer {
        scope = narrow(op, target, &scope, outer).await?;
    }
    Ok(scope)
}

/// Words hold no controls themselves, so before `>>` they stand for their row.
async fn widen_to_rows(op: &Op, scope: Scope, query: &Query) -> Result<Scope> {
    let words = match &query.outer[..] {
        [Segment { selector: Selector::Text(words), nth: None }] => Some(words.clone()),
        _ => None,
    };
    let nodes = nodes_at(op, scope.containers.iter().flatten().collect()).await?;
    let parts = with_capture(op, move |page| page.rows_around(&nodes, words.as_deref())).await?;
    Ok(Scope { containers: Some(parts.into_iter().map(Place::Node).collect()), ..scope })
}

/// What a segment before `>>` narrows the search to: the frame that it names, or else all that it matches.
async fn narrow(op: &Op, target: &Target, scope: &Scope, segment: &Segment) -> Result<Scope> {
    let searcher = Searcher { op, target, intent: Intent::Read, invocation: None };
    let mut pool = searcher.search(scope, &segment.selector).await?.into_candidates();
    if let Some(nth) = segment.position_among(pool.len()) {
        pool = pool.into_iter().skip(nth).take(1).collect();
    }
    let first = pool.first().ok_or_else(|| Error::not_found(&target.text))?.place.hold(op).await?;
    match frame_in(op, &first).await? {
        Some(_) if pool.len() > 1 => Err(ambiguous(op, target, &pool).await?),
        Some(frame) => Ok(Scope { frame: Some(frame), containers: None }),
        None => {
            let frame = first.world.frame;
            let in_frame = pool.into_iter().map(|candidate| candidate.place).filter(|place| place.frame() == frame.0);
            Ok(Scope { containers: Some(in_frame.collect()), frame: Some(frame) })
        }
    }
}

/// The error that lists the candidates, each with a ref that works.
pub(super) async fn ambiguous(op: &Op, target: &Target, pool: &[Candidate]) -> Result<Error> {
    let nodes = nodes_at(op, pool.iter().take(CANDIDATES_SHOWN).map(|candidate| &candidate.place).collect()).await?;
    let tab = op.tab().clone();
    let mut candidates = with_capture(op, move |page| page.describe_candidates(&nodes, &mut tab.refs.lock())).await?;
    if pool.len() > CANDIDATES_SHOWN {
        candidates.push(format!("… and {} more", pool.len() - CANDIDATES_SHOWN));
    }
    Ok(Error::Ambiguous { target: target.text.clone(), count: pool.len(), candidates })
}
