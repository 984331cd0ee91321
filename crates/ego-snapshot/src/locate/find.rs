//! Finds elements by text, role and link.

use std::collections::HashSet;

use url::Position;

use super::row_identity::RowIdentities;
use super::target::Selector;
use super::words::{self, Intent, Meanings, Phrase};
use crate::model::dom::{Id, NodeRef};
use crate::model::link;
use crate::semantics::{Page, role};
use crate::text::{clip, fold, without_marks};

/// A locator gives only the start of a longer name.
const MAX_NAME_LENGTH: usize = 60;

/// Where to search, and what for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Without a frame id, the main document is searched, and the frames only when nothing matched there.
    pub frame: Option<String>,
    /// Only these elements, and what is in them, can match.
    pub containers: Option<Vec<NodeRef>>,
    pub intent: Intent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub node: NodeRef,
    pub visible: bool,
    /// Of several matches, this is the one that a person would mean.
    pub is_best: bool,
}

fn short_name(name: &str) -> String {
    clip(name, MAX_NAME_LENGTH)
}

impl Page {
    /// The name by which `role:` knows an element best.
    pub(super) fn locator_name(&self, id: Id) -> String {
        let name = &self.name(id).text;
        short_name(self.dropdown_text(id).as_ref().filter(|_| name.is_empty()).unwrap_or(name))
    }

    /// [`Page::search`] for something to read.
    pub fn find(&self, frame: Option<&str>, selector: &Selector) -> Vec<Match> {
        self.search(&Search { frame: frame.map(str::to_owned), ..Search::default() }, selector)
    }

    /// For each node, whether it is one of `containers` or inside one.
    pub fn are_inside(&self, nodes: &[NodeRef], containers: &[NodeRef]) -> Vec<bool> {
        let inside = self.mark_inside(containers);
        let found = self.dom.lookup_all(nodes).into_iter().filter(|&id| inside[id]);
        let found: HashSet<NodeRef> = found.map(|id| self.dom.node_ref(id)).collect();
        nodes.iter().map(|node| found.contains(node)).collect()
    }

    /// Whether a snapshot would show any of these nodes, or something in them.
    pub fn shows_any(&self, nodes: &[NodeRef]) -> bool {
        self.dom.lookup_all(nodes).into_iter().any(|id| self.visibility[id].shows)
    }

    fn mark_inside(&self, containers: &[NodeRef]) -> Vec<bool> {
        let mut inside = vec![false; self.dom.nodes.len()];
        for container in self.dom.lookup_all(containers) {
            inside[self.dom.subtree(container)].fill(true);
        }
        inside
    }

    /// The elements that a text, role or link selector matches; other kinds match nothing here. Hidden elements are
    /// matched only when no visible one is.
    pub fn search(&self, search: &Search, selector: &Selector) -> Vec<Match> {
        let dom = &self.dom;
        let frames = 0..dom.frames.len();
        let frame_groups: Vec<Vec<usize>> = match &search.frame {
            Some(wanted) => vec![frames.filter(|&frame| dom.frames[frame].id == *wanted).collect()],
            None => vec![vec![0], frames.skip(1).collect()],
        };
        let inside = search.containers.as_ref().map(|containers| self.mark_inside(containers));
        let is_inside = &|id: Id| inside.as_ref().is_none_or(|inside| inside[id]);
        let in_first_group = |visible| {
            let mut found =
                frame_groups.iter().map(|frames| self.matches_in(frames, selector, search.intent, visible, is_inside));
            found.find(|found| !found.is_empty()).unwrap_or_default()
        };
        let Meanings { mut all, best } = match selector {
            _ if selector.is_words() => {
                words::meanings(self, &frame_groups, Phrase::of(selector, search.intent), search.intent, is_inside)
            }
            _ => self.prefer_dialog(in_first_group(true)),
        };
        let visible = !all.is_empty();
        if !visible && let Some(unmarked) = without_printed_marks(selector) {
            let found = self.search(search, &unmarked);
            if !found.is_empty() {
                return found;
            }
        }
        if !visible && let Some(found) = self.search_alternatives(search, selector) {
            return found;
        }
        if !visible {
            all = in_first_group(false);
        }
        all.into_iter().map(|id| Match { node: dom.node_ref(id), visible, is_best: best == Some(id) }).collect()
    }

    /// `text=Save|Create` means the first of these that is a control in front, or else the first that shows at all.
    fn search_alternatives(&self, search: &Search, selector: &Selector) -> Option<Vec<Match>> {
        let Selector::Text(words) = selector else { return None };
        let is_alternative = |part: &str| !part.is_empty() && part == part.trim();
        if !words.contains('|') || !words.split('|').all(is_alternative) {
            return None;
        }
        let is_in_front = |found: &Match| {
            let is_control = |id: Id| self.dom.lineage(id).any(|outer| self.usage[outer].usable);
            let id = self.dom.lookup(&found.node).filter(|_| found.is_best);
            id.is_some_and(|id| !self.visibility[id].covered && is_control(id))
        };
        let results = words.split('|').map(|part| self.search(search, &Selector::Text(part.to_owned())));
        let shown = results.filter(|found| found.iter().any(|found| found.visible));
        shown.min_by_key(|found| !found.iter().any(is_in_front))
    }

    /// Whether a value is typed into the control or chosen from it. A button that opens something is taken for a list,
    /// unless the value is a date.
    pub fn is_list(&self, node: &NodeRef, for_date: bool) -> bool {
        let Some(id) = self.dom.lookup(node) else { return false };
        let is_choice = |inner: Id| role::is_checkable(self.roles[inner]);
        match self.roles[id] {
            _ if self.dom.tag(id) == "select" || !self.closed_options(id).is_empty() => true,
            // A `<datalist>` only suggests.
            "combobox" => !for_date && !self.dom.has(id, "list"),
            "listbox" | "radiogroup" => true,
            role if role::is_field(role) || self.usage[id].in_field => false,
            _ if self.dom.descendants(id).any(|inner| self.takes_input(inner) && !is_choice(inner)) => false,
            _ => !for_date && (self.usage[id].usable || self.usage[id].holds_usable),
        }
    }

    fn prefer_dialog(&self, all: Vec<Id>) -> Meanings {
        let mut uncovered = all.iter().copied().filter(|&id| !self.visibility[id].covered);
        let best = uncovered.next().filter(|_| uncovered.next().is_none());
        Meanings { all, best }
    }

    fn matches_in(
        &self,
        frames: &[usize],
        selector: &Selector,
        intent: Intent,
        visible: bool,
        is_inside: &dyn Fn(Id) -> bool,
    ) -> Vec<Id> {
        let in_scope = |&id: &Id| {
            self.dom.is_element(id)
                && is_inside(id)
                && self.visibility[id].shows == visible
                && frames.binary_search(&self.dom.nodes[id].frame).is_ok()
        };
        let elements = (0..self.dom.nodes.len()).filter(in_scope);
        match selector {
            Selector::Ref(_) | Selector::Css(_) | Selector::XPath(_) => Vec::new(),
            Selector::Text(_) | Selector::ExactText(_) => {
                words::in_hidden_text(self, frames, Phrase::of(selector, intent), is_inside)
            }
            Selector::Href(href) => self.by_href(elements, href),
            Selector::Role { role, name } => self.by_role(elements, role, name.as_deref()),
            Selector::RoleIn { role, name, context } => {
                let mut rows = RowIdentities::new(self);
                let mut found = self.by_role(elements, role, name.as_deref());
                found.retain(|&id| rows.contexts(id).contains(context));
                found
            }
            Selector::RoleWithPart { role, part, context } => {
                let (mut rows, part) = (RowIdentities::new(self), fold(part));
                let mut found = self.by_role(elements, role, None);
                found.retain(|&id| fold(&self.name(id).text).contains(&part));
                found.retain(|&id| context.as_ref().is_none_or(|context| rows.contexts(id).contains(context)));
                found
            }
        }
    }

    fn by_role(&self, elements: impl Iterator<Item = Id>, role: &str, name: Option<&str>) -> Vec<Id> {
        let role = role::known(role).unwrap_or(role);
        let candidates: Vec<Id> = elements.filter(|&id| self.roles[id] == role).collect();
        let Some(wanted) = name else { return candidates };
        let loose = fold(wanted);
        let name = |id| &self.name(id).text;
        let hints = |id| ["placeholder", "title"].into_iter().filter_map(move |hint| self.dom.attribute(id, hint));
        first_to_match(
            &candidates,
            &[
                &|&id| self.locator_name(id) == wanted,
                &|&id| name(id) == wanted,
                &|&id| fold(name(id)) == loose,
                &|&id| fold(name(id)).trim_matches([' ', ':', '*']) == loose,
                &|&id| self.dropdown_text(id).is_some_and(|text| fold(&text) == loose),
                &|&id| hints(id).any(|hint| fold(hint) == loose),
                // A snapshot prints a control's words in place of a name that is only a part of them.
                &|&id| !loose.is_empty() && self.usage[id].usable && fold(&self.visible_text(id)) == loose,
            ],
        )
    }

    fn by_href(&self, elements: impl Iterator<Item = Id>, wanted: &str) -> Vec<Id> {
        let dom = &self.dom;
        let page = link::page_url(dom);
        let links: Vec<_> = elements.filter_map(|id| Some((id, link::destination(dom, id)?))).collect();
        let whole = url::Url::options().base_url(page.as_ref()).parse(wanted).ok();
        let found = first_to_match(
            &links,
            &[
                &|(_, url)| Some(url) == whole.as_ref() || link::escaped(&link::relative(url, page.as_ref())) == wanted,
                &|(id, url)| link::href(dom, *id) == Some(wanted) || link::printed(url, page.as_ref()) == wanted,
                &|(_, url)| url.path() == wanted || &url[Position::BeforePath..Position::AfterQuery] == wanted,
            ],
        );
        found.into_iter().map(|(id, _)| id).collect()
    }
}

/// Words copied from a snapshot may have marks that are not in the page, as in `~~$80~~`.
fn without_printed_marks(selector: &Selector) -> Option<Selector> {
    let mut unmarked = selector.clone();
    let words = match &mut unmarked {
        Selector::Text(words) | Selector::ExactText(words) | Selector::RoleWithPart { part: words, .. } => words,
        Selector::Role { name, .. } | Selector::RoleIn { name, .. } => name.as_mut()?,
        _ => return None,
    };
    *words = without_marks(words);
    (unmarked != *selector).then_some(unmarked)
}

/// The candidates that pass the strictest test that any passes.
fn first_to_match<T: Clone>(candidates: &[T], tests: &[&dyn Fn(&T) -> bool]) -> Vec<T> {
    let mut rounds = tests.iter().map(|test| candidates.iter().filter(|&c| test(c)).cloned().collect::<Vec<_>>());
    rounds.find(|found| !found.is_empty()).unwrap_or_default()
}
