//! What showed the agent that its job had worked. A tool checks the same, so that it does not fail in silence.

use ego_driver::TrailStep;
use serde_json::Value;

use super::{
    range::{Candidate, Range, effect_of, page_of},
    template::as_text,
};
use crate::{Args, Effect, Failure, Table};

/// The steps that only looked at the tab after the last action, with the one that ended the looking.
fn aftermath<'a>(table: &Table, trail: &'a [TrailStep], action: &Candidate) -> &'a [TrailStep] {
    let later = &trail[action.index + 1..];
    let moves_on = |step: &TrailStep| effect_of(table, step).acts() || effect_of(table, step).navigates();
    let later = &later[..later.iter().position(moves_on).map_or(later.len(), |end| end + 1)];
    &later[..later.iter().take_while(|step| step.tab == action.step.tab).count()]
}

/// Whether the action led its tab to another page.
pub(super) fn led_elsewhere(table: &Table, trail: &[TrailStep], action: &Candidate) -> bool {
    aftermath(table, trail, action).last().is_some_and(|last| page_of(last) != page_of(action.step))
}

/// The step that is to bring the outcome: the last action, unless the job went elsewhere after it.
pub(super) fn final_action<'a>(chosen: &'a [Candidate<'a>]) -> Option<&'a Candidate<'a>> {
    chosen.iter().rfind(|it| it.effect.acts() || it.effect.navigates()).filter(|it| it.effect == Effect::Action)
}

/// The words that the agent searched the page for after its final action. Those with a number that is no argument are
/// left out, since it may be another in each run.
pub(crate) fn searched_words(
    table: &Table,
    trail: &[TrailStep],
    range: &Range,
    named: &Args,
) -> Result<Vec<String>, Failure> {
    let chosen = range.choose(table, trail)?;
    let Some(action) = final_action(&chosen) else { return Ok(Vec::new()) };
    let reads = aftermath(table, trail, action).iter().filter(|step| effect_of(table, step) == Effect::Read);
    let mut words: Vec<String> = reads
        .filter_map(|read| read.args.get("find"))
        .flat_map(|find| find.as_array().map_or(std::slice::from_ref(find), Vec::as_slice))
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect();
    let is_lasting = |words: &String| {
        let fixed = named.values().fold(words.clone(), |rest, example| rest.replace(&as_text(example), ""));
        !fixed.contains(|letter: char| letter.is_numeric()) && !words.contains(TrailStep::HIDDEN)
    };
    words.retain(is_lasting);
    words.sort();
    words.dedup();
    Ok(words)
}
