//! Chooses the steps of a trail that make up a tool.

use ego_driver::{Outcome, TrailStep};

use super::refusal;
use crate::{ArgumentKind, Effect, Failure, Table};

/// The helper whose call marks a save in the trail.
pub(crate) const SAVE_MARKER: &str = "savedTool";

/// Which steps of the trail to take. With neither `from` nor `last`, they are the steps since the last save.
pub(crate) struct Range<'a> {
    pub from: Option<&'a str>,
    pub last: Option<usize>,
    pub without: &'a [String],
}

/// A step of the trail that succeeded, and that a tool can repeat.
pub(super) struct Candidate<'a> {
    /// Its place in the trail.
    pub index: usize,
    pub step: &'a TrailStep,
    /// The step after it in the trail. That one's tab and URL show where this step ended.
    pub next: &'a TrailStep,
    pub effect: Effect,
}

impl Range<'_> {
    /// The steps that the tool needs. There is at least one.
    pub(super) fn choose<'a>(&self, table: &Table, trail: &'a [TrailStep]) -> Result<Vec<Candidate<'a>>, Failure> {
        let mut chosen = Vec::new();
        for (index, step) in trail.iter().enumerate().skip(self.earliest_index(table, trail)?) {
            let effect = effect_of(table, step);
            if step.outcome == Outcome::Done && effect.can_be_saved() && !self.without.contains(&step.helper) {
                chosen.push(Candidate { index, step, next: trail.get(index + 1).unwrap_or(step), effect });
            }
        }
        keep_only_the_final_read(&mut chosen);
        if let Some(url_part) = self.from {
            chosen.drain(..start_of_latest_visit(&chosen, url_part)?);
            while let Some(again) = start_of_second_attempt(table, trail, &chosen) {
                chosen.drain(..again);
            }
        }
        if let Some(count) = self.last {
            chosen.drain(..chosen.len().saturating_sub(count));
        }
        if chosen.is_empty() {
            return Err(refusal("there are no new steps. Do the job first, or reach further back with from or last"));
        }
        Ok(chosen)
    }

    /// A tool cannot repeat what the person did, so it never reaches back past their turn.
    fn earliest_index(&self, table: &Table, trail: &[TrailStep]) -> Result<usize, Failure> {
        let is_since_last_save = self.from.is_none() && self.last.is_none();
        let is_boundary = |step: &TrailStep| {
            let is_persons_turn = step.by_person || effect_of(table, step) == Effect::HandOff;
            is_persons_turn || (is_since_last_save && step.helper == SAVE_MARKER)
        };
        match trail.iter().rposition(is_boundary) {
            Some(boundary) => Ok(boundary + 1),
            None if is_since_last_save && trail.first().is_some_and(|step| step.number > 1) => {
                Err(refusal("the trail no longer holds the first steps. Choose a range with from or last"))
            }
            None => Ok(0),
        }
    }
}

pub(super) fn effect_of(table: &Table, step: &TrailStep) -> Effect {
    table.get(&step.helper).map_or(Effect::None, |helper| helper.effect_of_call(&step.args))
}

/// The last read after the last change is the tool's result. The agent made the other reads to find its way.
fn keep_only_the_final_read(chosen: &mut Vec<Candidate>) {
    let after_last_change = chosen.iter().rev().take_while(|it| !it.effect.acts() && !it.effect.navigates());
    let final_read = after_last_change.filter(|it| it.effect == Effect::Read).map(|it| it.index).next();
    chosen.retain(|it| it.effect != Effect::Read || Some(it.index) == final_read);
}

/// The position of the first step of the latest visit to a page with `url_part` in its URL.
fn start_of_latest_visit(chosen: &[Candidate], url_part: &str) -> Result<usize, Failure> {
    let is_there = |it: &Candidate| {
        let url = it.step.url.as_deref().unwrap_or_default();
        // A sign-in page names the next page in its query, so the query counts only when it is asked for.
        let searched = if url_part.contains('?') { url } else { url.split('?').next().unwrap_or(url) };
        searched.contains(url_part)
    };
    let last_action = chosen.iter().rposition(|it| is_there(it) && it.effect.acts());
    let end = last_action.or(chosen.iter().rposition(is_there));
    let end = end.ok_or_else(|| refusal(format!("no step was taken on a page with {url_part:?} in its URL")))?;
    let arrival = chosen[..end].iter().rposition(|it| !is_there(it)).map_or(0, |elsewhere| elsewhere + 1);

    // An agent that loads the first page again has abandoned its earlier attempt.
    let first_page = page_of(chosen[arrival].step);
    let starts_over = |it: &Candidate| {
        let is_new_tab = it.effect == Effect::OpenTab && it.next.tab != it.step.tab;
        (it.effect == Effect::Navigation || is_new_tab) && page_of(it.next) == first_page
    };
    Ok(chosen[arrival..end].iter().rposition(starts_over).map_or(arrival, |restart| arrival + restart + 1))
}

/// Where the agent ran its script again from the top. That reuses the tab, so no load marks the place. The second
/// attempt repeats every action of the first, which either broke off or had only filled fields.
fn start_of_second_attempt(table: &Table, trail: &[TrailStep], chosen: &[Candidate]) -> Option<usize> {
    let first_page = page_of(chosen.first()?.step);
    let only_sets_value = |it: &Candidate| {
        let helper = table.get(&it.step.helper).ok();
        let has = |kind| helper.is_some_and(|helper| helper.find_argument(&it.step.args, kind).is_some());
        has(ArgumentKind::Target)
            && has(ArgumentKind::TypedText)
            && it.step.args.get("clearFirst") != Some(&false.into())
    };
    let starts_again = |&at: &usize| {
        let (earlier, later) = chosen.split_at(at);
        let reopening = &later[0];
        let is_reopening = reopening.effect == Effect::OpenTab && page_of(reopening.next) == first_page;
        let mut first = earlier.iter().filter(|it| it.effect.acts());
        let Some(last) = first.clone().next_back().filter(|_| is_reopening) else { return false };
        let has_failed = |step: &TrailStep| matches!(step.outcome, Outcome::Failed { .. });
        let was_abandoned =
            trail[last.index..reopening.index].iter().any(has_failed) || first.clone().all(only_sets_value);
        let mut second = later.iter();
        was_abandoned && first.all(|it| second.any(|again| is_same_action(it.step, again.step)))
    };
    (1..chosen.len()).find(starts_again).map(|reopening| reopening + 1)
}

fn is_same_action(one: &TrailStep, other: &TrailStep) -> bool {
    one.helper == other.helper && one.target == other.target && (one.target.is_some() || one.args == other.args)
}

/// The URL at which a step began, without its query.
pub(super) fn page_of(step: &TrailStep) -> Option<url::Url> {
    page_at(step.url.as_deref()?)
}

pub(super) fn page_at(url: &str) -> Option<url::Url> {
    let mut url = url::Url::parse(url).ok()?;
    url.set_query(None);
    Some(url)
}
