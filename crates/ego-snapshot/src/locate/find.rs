//! Finds elements by text, role and link.

use url::Position;

use super::row_identity::Records;
use super::target::Selector;
use super::text_search;
use crate::model::dom::{Id, NodeRef};
use crate::model::link;
use crate::semantics::{Page, role};
use crate::text::{clip, collapse};

/// A locator gives only the start of a longer name.
const MAX_NAME_LENGTH: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub node: NodeRef,
    pub visible: bool,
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

    /// The elements that a text, role or link selector matches, in reading order; CSS and XPath match nothing here.
    ///
    /// With a frame id, that frame alone is searched. Otherwise the main document is, and the frames only when nothing
    /// matched there. Hidden elements are matched only when no visible one is.
    pub fn find(&self, frame: Option<&str>, selector: &Selector) -> Vec<Match> {
        self.find_among(frame, selector, &|_| true)
    }

    /// The same, as if the frame held only these elements and what is in them.
    pub fn find_inside(&self, frame: &str, containers: &[NodeRef], selector: &Selector) -> Vec<Match> {
        let mut inside = vec![false; self.dom.nodes.len()];
        for container in containers.iter().filter_map(|container| self.dom.lookup(container)) {
            inside[self.dom.subtree(container)].fill(true);
        }
        self.find_among(Some(frame), selector, &|id| inside[id])
    }

    fn find_among(&self, frame: Option<&str>, selector: &Selector, counts: &dyn Fn(Id) -> bool) -> Vec<Match> {
        let frames = 0..self.dom.frames.len();
        let rounds: Vec<Vec<usize>> = match frame {
            Some(wanted) => vec![frames.filter(|&frame| self.dom.frames[frame].id == wanted).collect()],
            None => vec![vec![0], frames.skip(1).collect()],
        };
        for visible in [true, false] {
            for frames in &rounds {
                let found = self.search(frames, selector, visible, counts);
                if !found.is_empty() {
                    return found.into_iter().map(|id| Match { node: self.dom.node_ref(id), visible }).collect();
                }
            }
        }
        Vec::new()
    }

    fn search(&self, frames: &[usize], selector: &Selector, visible: bool, counts: &dyn Fn(Id) -> bool) -> Vec<Id> {
        let in_scope = |&id: &Id| {
            self.dom.is_element(id)
                && counts(id)
                && self.visibility[id].shows == visible
                && frames.binary_search(&self.dom.nodes[id].frame).is_ok()
        };
        let elements = (0..self.dom.nodes.len()).filter(in_scope);
        match selector {
            Selector::Css(_) | Selector::XPath(_) => Vec::new(),
            Selector::Text(text) => text_search::search(self, frames, text, visible, counts),
            Selector::Href(href) => self.by_href(elements, href),
            Selector::Role { role, name } => self.by_role(elements, role, name.as_deref()),
            Selector::RoleIn { role, name, context } => {
                let mut records = Records::new(self);
                let mut found = self.by_role(elements, role, name.as_deref());
                found.retain(|&id| records.contexts(id).contains(context));
                found
            }
        }
    }

    fn by_role(&self, elements: impl Iterator<Item = Id>, role: &str, name: Option<&str>) -> Vec<Id> {
        let role = role::known(role).unwrap_or(role);
        let candidates: Vec<Id> = elements.filter(|&id| self.roles[id] == role).collect();
        let Some(wanted) = name else { return candidates };
        let loose = collapse(wanted).to_lowercase();
        let name = |id| &self.name(id).text;
        first_to_match(
            &candidates,
            &[
                &|&id| self.locator_name(id) == wanted,
                &|&id| name(id) == wanted,
                &|&id| name(id).to_lowercase() == loose,
                &|&id| self.dropdown_text(id).is_some_and(|text| text.to_lowercase() == loose),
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

/// The candidates that pass the strictest test that any passes.
fn first_to_match<T: Clone>(candidates: &[T], tests: &[&dyn Fn(&T) -> bool]) -> Vec<T> {
    let mut rounds = tests.iter().map(|test| candidates.iter().filter(|&c| test(c)).cloned().collect::<Vec<_>>());
    rounds.find(|found| !found.is_empty()).unwrap_or_default()
}
