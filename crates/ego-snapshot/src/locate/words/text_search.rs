//! Finds the innermost elements whose text holds some words.

use super::phrase::{Closeness, Phrase};
use crate::model::dom::{Id, Kind, WalkEvent};
use crate::model::style::Display;
use crate::semantics::Page;
use crate::text::push_folded;

/// A frame's folded text, and the stretch of it that each element holds.
#[derive(Default)]
struct TextIndex {
    text: String,
    /// Each element after its children.
    spans: Vec<(Id, usize, usize)>,
}

/// An element that holds the words, while none of its children does.
pub(super) struct TextMatch {
    pub element: Id,
    pub closeness: Closeness,
}

/// The matches in reading order, in visible text or else in all text.
pub(super) fn search(
    page: &Page,
    frames: &[usize],
    phrase: &Phrase,
    visible: bool,
    is_in_scope: &dyn Fn(Id) -> bool,
) -> Vec<TextMatch> {
    let (words, mut matches) = (phrase.as_str(), Vec::new());
    for &frame in frames {
        let TextIndex { text, spans } = index_text(page, page.dom.frames[frame].root, visible);
        let hits: Vec<usize> = text.match_indices(words).map(|(at, _)| at).collect();
        let mut last_found = None;
        for (element, start, end) in spans {
            let first_hit = hits.get(hits.partition_point(|&at| at < start));
            let holds_words = first_hit.is_some_and(|at| at + words.len() <= end);
            let is_innermost = last_found.is_none_or(|inner| !page.dom.subtree(element).contains(&inner));
            if holds_words && is_innermost && is_in_scope(element) {
                last_found = Some(element);
                let closeness = match phrase.is_exact() {
                    true => spells(page, element, phrase, visible).then_some(Closeness::Exact),
                    false => phrase.closeness_of_folded(&text[start..end]),
                };
                matches.extend(closeness.map(|closeness| TextMatch { element, closeness }));
            }
        }
    }
    matches.sort_by_key(|found| found.element);
    matches
}

/// Whether exact words are the element's whole text, or a piece directly in it. A style sheet may have changed the
/// case, so they may be as drawn or as written.
fn spells<'a>(page: &'a Page, element: Id, phrase: &Phrase, visible: bool) -> bool {
    let dom = &page.dom;
    let drawn = |id: Id| own_text(page, id, visible);
    let written =
        |id: Id| if dom.nodes[id].kind == Kind::Text && !drawn(id).is_empty() { dom.value(id) } else { drawn(id) };
    let spells_by = |text: &dyn Fn(Id) -> &'a str| {
        phrase.is_spelled_by(&dom.subtree(element).map(text).collect::<String>())
            || dom.children(element).any(|child| phrase.is_spelled_by(text(child)))
    };
    spells_by(&drawn) || spells_by(&written)
}

/// The exact matches, or else all.
pub(super) fn closest(matches: &[TextMatch]) -> Vec<Id> {
    let is_exact = |found: &TextMatch| found.closeness == Closeness::Exact;
    let has_exact = matches.iter().any(is_exact);
    matches.iter().filter(|found| !has_exact || is_exact(found)).map(|found| found.element).collect()
}

fn index_text(page: &Page, root: Id, visible: bool) -> TextIndex {
    let dom = &page.dom;
    let mut index = TextIndex::default();
    let mut starts = Vec::new();
    let mut walk = dom.walk(root);
    while let Some(visit) = walk.next() {
        let (WalkEvent::Enter(id) | WalkEvent::Exit(id)) = visit;
        let node = &dom.nodes[id];
        let is_block = match node.layout {
            Some(_) => dom.style(id).display == Display::Block || dom.tag(id) == "br",
            None => !visible && !dom.is_inline_by_default(id),
        };
        if is_block && node.kind == Kind::Element {
            push_folded(&mut index.text, " ");
        }
        match visit {
            WalkEvent::Enter(_) => {
                starts.push(index.text.len());
                if dom.holds_no_prose(id) || (node.kind == Kind::Document && id != root) {
                    walk.skip_children();
                }
                push_folded(&mut index.text, own_text(page, id, visible));
            }
            WalkEvent::Exit(_) => {
                let start = starts.pop().unwrap_or_default();
                // A slot has no box to click, so its text belongs to the element around it.
                if node.kind == Kind::Element && (node.layout.is_some() || !visible) {
                    index.spans.push((id, start, index.text.len()));
                }
            }
        }
    }
    index
}

fn own_text(page: &Page, id: Id, visible: bool) -> &str {
    let dom = &page.dom;
    let counts = page.visibility[id].visible || !visible;
    match dom.nodes[id].kind {
        Kind::Text if !visible => dom.value(id),
        Kind::Text | Kind::Generated if counts || dom.drawn(id).trim().is_empty() => dom.drawn(id),
        Kind::Element if counts && matches!(dom.input_type(id), "submit" | "button" | "reset") => dom.value(id),
        _ => "",
    }
}
