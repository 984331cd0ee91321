//! `text=`: the innermost elements that hold some words, case aside. An exact match wins.

use crate::model::dom::{Id, Kind, WalkEvent};
use crate::model::style::Display;
use crate::semantics::Page;
use crate::text::{collapse, is_legible};

/// A frame's text in lower case, and the stretch of it that each element holds.
#[derive(Default)]
struct TextIndex {
    text: String,
    /// Each element after its children.
    spans: Vec<(Id, usize, usize)>,
}

pub(super) fn search(
    page: &Page,
    frames: &[usize],
    words: &str,
    visible: bool,
    counts: &dyn Fn(Id) -> bool,
) -> Vec<Id> {
    let words: String = collapse(words).chars().flat_map(char::to_lowercase).collect();
    let (mut exact, mut partial) = (Vec::new(), Vec::new());
    for &frame in frames.iter().filter(|_| !words.is_empty()) {
        let TextIndex { text, spans } = index_text(page, page.dom.frames[frame].root, visible);
        let hits: Vec<usize> = text.match_indices(&words).map(|(at, _)| at).collect();
        let mut last_found = None;
        for (id, start, end) in spans {
            let holds_words =
                hits.get(hits.partition_point(|&at| at < start)).is_some_and(|at| at + words.len() <= end);
            if holds_words && counts(id) && last_found.is_none_or(|inner| !page.dom.subtree(id).contains(&inner)) {
                last_found = Some(id);
                if text[start..end].trim() == words { exact.push(id) } else { partial.push(id) }
            }
        }
    }
    if exact.is_empty() { partial } else { exact }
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
            index.push(" ");
        }
        match visit {
            WalkEvent::Enter(_) => {
                starts.push(index.text.len());
                if dom.holds_no_prose(id) || (node.kind == Kind::Document && id != root) {
                    walk.skip_children();
                }
                index.push(own_text(page, id, visible));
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

impl TextIndex {
    fn push(&mut self, text: &str) {
        for c in text.chars().filter(|&c| is_legible(c)) {
            if !c.is_whitespace() {
                self.text.extend(c.to_lowercase());
            } else if !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }
}
