//! Whether a target is there and visible, by the snapshot's definition of visible.

use ego_snapshot::{Intent, Query};

use super::query::{ambiguous, scope_of};
use super::search::{Candidate, Place, Searcher, nodes_at};
use super::{Target, parse, refs};
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::page::injected::functions::document::{IsAnyVisible, IsPresented};
use crate::page::injected::messages::Invocation;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seen {
    Absent,
    /// Words that are in the document, but hidden. Only a wait for their removal tells this from `Absent`.
    HiddenWords,
    /// In the document, and either hidden or not checked.
    Present,
    Visible,
}

/// One look. Without `checks_visibility`, it may leave open whether a match is visible.
pub(crate) async fn look_for(op: &Op, target: &Target, checks_visibility: bool) -> Result<Seen> {
    let (matches, is_words) = match parse(target)? {
        ego_snapshot::Target::Ref(number) => (vec![by_ref(op, number).await?], false),
        ego_snapshot::Target::Query(query) => (by_query(op, target, &query).await?, query.last.selector.is_words()),
    };
    let unless_visible = match matches.is_empty() {
        true => Seen::Absent,
        false if is_words => Seen::HiddenWords,
        false => Seen::Present,
    };
    let is_visible = (checks_visibility || is_words) && shows_any(op, &matches).await?;
    Ok(if is_visible { Seen::Visible } else { unless_visible })
}

async fn by_ref(op: &Op, number: u64) -> Result<Candidate> {
    let located = refs::resolve_original(op, number, &Invocation::of(&IsPresented {})).await?;
    let (element, visible) = located.into_reply("The element")?;
    Ok(Candidate { place: Place::Held(element.world, element.handle), visible, is_best: false })
}

async fn by_query(op: &Op, target: &Target, query: &Query) -> Result<Vec<Candidate>> {
    let scope = match scope_of(op, target, query).await {
        Err(Error::NotFound { .. }) => return Ok(Vec::new()),
        scope => scope?,
    };
    let searcher = Searcher { op, target, intent: Intent::Read, invocation: None };
    let matches = searcher.search(&scope, &query.last.selector).await?.into_candidates();
    Ok(match query.last.position_among(matches.len()).or(target.nth) {
        Some(nth) => matches.into_iter().skip(nth).take(1).collect(),
        None if query.strict && matches.len() > 1 && !matches.iter().any(|found| found.is_best) => {
            return Err(ambiguous(op, target, &matches).await?);
        }
        None => matches,
    })
}

/// A capture has judged its own matches. Those that the page found need one too, unless the page is sure.
async fn shows_any(op: &Op, matches: &[Candidate]) -> Result<bool> {
    let places: Vec<_> = matches.iter().map(|candidate| &candidate.place).collect();
    let Some(Place::Held(world, _)) = places.first() else {
        return Ok(matches.iter().any(|candidate| candidate.visible));
    };
    let in_one_frame = places.iter().map(|place| place.handle().filter(|_| place.frame() == world.frame.0)).collect();
    if let Some(handles) = in_one_frame
        && let Some(is_visible) = world.call(op, &IsAnyVisible { handles }).await?
    {
        return Ok(is_visible);
    }
    let nodes = nodes_at(op, places).await?;
    with_capture(op, move |page| page.shows_any(&nodes)).await
}
