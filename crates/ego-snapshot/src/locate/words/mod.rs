//! `text=`: what some words mean, given what the caller is about to do.

mod click;
mod field;
mod phrase;
mod table;
mod text_search;

pub(super) use phrase::Phrase;
use text_search::TextMatch;

use crate::model::dom::Id;
use crate::semantics::Page;

/// What a target is wanted for. The same words may name a button to a click, and the field beside it to a fill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    /// To read or wait for: words mean the element that shows them.
    #[default]
    Read,
    Click,
    Fill,
    Select,
    Check,
    Upload,
    /// To fill or to select, whichever suits the field.
    SetValue,
    ReadTable,
}

/// The elements that some words may mean.
#[derive(Default)]
pub(super) struct Meanings {
    /// In the order in which `nth` counts them.
    pub all: Vec<Id>,
    /// The one that a person would mean, if there is just one.
    pub best: Option<Id>,
}

/// One search for words, among the nodes that `is_in_scope` accepts.
struct WordSearch<'a> {
    page: &'a Page,
    phrase: Phrase,
    is_in_scope: &'a dyn Fn(Id) -> bool,
    /// Every innermost element that shows the words.
    texts: Vec<TextMatch>,
    dialog: Option<Id>,
}

/// The elements that hold the words, hidden or not.
pub(super) fn in_hidden_text(
    page: &Page,
    frames: &[usize],
    phrase: Option<Phrase>,
    is_in_scope: &dyn Fn(Id) -> bool,
) -> Vec<Id> {
    let texts = phrase.map(|phrase| text_search::search(page, frames, &phrase, false, is_in_scope));
    text_search::closest(&texts.unwrap_or_default())
}

/// Searches each group of frames in turn, until the words mean something there.
pub(super) fn meanings(
    page: &Page,
    frame_groups: &[Vec<usize>],
    phrase: Option<Phrase>,
    intent: Intent,
    is_inside: &dyn Fn(Id) -> bool,
) -> Meanings {
    let mut fallback = Meanings::default();
    for frames in frame_groups {
        let Some(phrase) = phrase.clone() else { break };
        let is_in_scope = &|id: Id| is_inside(id) && frames.binary_search(&page.dom.nodes[id].frame).is_ok();
        let texts = text_search::search(page, frames, &phrase, true, is_in_scope);
        let search = WordSearch { page, phrase, is_in_scope, texts, dialog: page.active_dialog() };
        let shown = text_search::closest(&search.texts);
        let named = match intent {
            Intent::Read if shown.is_empty() => search.named_controls(),
            Intent::Read => shown.clone(),
            Intent::Click => search.click_targets(),
            Intent::ReadTable => search.tables(),
            Intent::Fill | Intent::Select | Intent::Check | Intent::Upload => search.fields(intent),
            Intent::SetValue => search.fields_of_either_kind(),
        };
        // A dialog may lie in a frame, over the same words in the page.
        let is_final = intent == Intent::Read || named.iter().any(|&id| !page.visibility[id].covered);
        let is_first = fallback.all.is_empty() || (fallback.best.is_none() && !named.is_empty());
        let meanings = search.list(shown, named, intent);
        if is_final && !meanings.all.is_empty() {
            return meanings;
        }
        if is_first {
            fallback = meanings;
        }
    }
    fallback
}

impl WordSearch<'_> {
    /// `nth` counts the places where the words are shown, which is what a caller can see, whichever is best.
    fn list(&self, shown: Vec<Id>, named: Vec<Id>, intent: Intent) -> Meanings {
        let best = named.first().copied().filter(|_| named.len() == 1);
        let mut all = shown;
        if !matches!(intent, Intent::Read | Intent::Click) {
            self.replace_by_controls(&mut all, &named);
        }
        let listed: std::collections::HashSet<Id> = all.iter().copied().collect();
        all.extend(named.into_iter().filter(|id| !listed.contains(id)));
        Meanings { all, best }
    }

    /// Puts each control in the place of the words that are nearest to it in the tree.
    fn replace_by_controls(&self, shown: &mut [Id], controls: &[Id]) {
        let (dom, texts) = (&self.page.dom, shown.to_vec());
        for &control in controls {
            let Err(after) = texts.binary_search(&control) else { continue };
            let neighbours = [after.checked_sub(1), Some(after).filter(|&after| after < texts.len())];
            let free = neighbours.into_iter().flatten().filter(|&place| shown[place] == texts[place]);
            let depth = |&place: &usize| dom.common_ancestor(&[texts[place].min(control), texts[place].max(control)]);
            if let Some(place) = free.rev().max_by_key(depth) {
                shown[place] = control;
            }
        }
    }

    fn elements(&self) -> impl Iterator<Item = Id> {
        (0..self.page.dom.nodes.len()).filter(|&id| self.page.dom.is_element(id) && (self.is_in_scope)(id))
    }

    /// Whether the element is behind a modal, or outside the active dialog and the popups above it.
    fn is_behind_dialog(&self, id: Id) -> bool {
        let dom = &self.page.dom;
        let is_behind = |dialog: Id| {
            let is_above =
                dom.nodes[id].frame == dom.nodes[dialog].frame && dom.paint_order(id) > dom.paint_order(dialog);
            !dom.subtree(dialog).contains(&id) && !is_above
        };
        self.page.visibility[id].covered || self.dialog.is_some_and(is_behind)
    }
}

/// The candidates that share the lowest rank, in reading order.
fn best_ranked<Rank: Ord + Copy>(candidates: impl IntoIterator<Item = (Rank, Id)>) -> Vec<Id> {
    let candidates: Vec<_> = candidates.into_iter().collect();
    let best = candidates.iter().map(|&(rank, _)| rank).min();
    let mut ids: Vec<Id> = candidates.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, id)| id).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
