//! The snapshot: a page as indented lines, with a ref on all that can be used.

mod budget;
mod build;
mod candidates;
mod describe;
mod filter;
mod hover;
mod line;
mod long_tables;
mod nearest;
pub(crate) mod refs;
mod rows;
mod successor;

use filter::Printed;
use line::{Item, Line};
use refs::{RefEntry, RefMap};

use crate::locate::locator::Locators;
use crate::model::dom::{Id, NodeRef};
use crate::model::link;
use crate::model::scroll::Scroll;
use crate::semantics::Page;
use crate::text::{clip, collapse, quote};

const MAX_PAGE_URL_LENGTH: usize = 300;

/// What a snapshot covers, and how much of that is printed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub viewport_only: bool,
    pub root: Option<NodeRef>,
    /// Only the lines with refs, and the headings and groups that they are under.
    pub interactive: bool,
    /// Only the lines that hold this text, with their context.
    /// Each of its lines is an alternative.
    pub find: Option<String>,
    /// Only what changed since the last snapshot.
    pub diff: bool,
    pub max_tokens: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub content: String,
    /// Every ref that now works, also those that `find`, `diff` or `max_tokens` left unprinted.
    pub refs: Vec<RefInfo>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RefInfo {
    pub number: u64,
    pub backend_node_id: i64,
    pub role: String,
    pub name: String,
    /// As it is written after `loc=`.
    pub loc: Option<String>,
    /// Absolute and whole.
    pub url: Option<String>,
    /// `[x, y, width, height]` in the top viewport.
    pub rect: [f64; 4],
}

impl Page {
    /// Writes the snapshot, and makes its refs the ones that `refs` accepts.
    pub fn render(&self, options: &Options, refs: &mut RefMap) -> Snapshot {
        let dom = &self.dom;
        // An excerpt holds no frames, and so does not say that they are gone.
        refs.restart(|node| match dom.frames.iter().find(|frame| frame.id == node.frame) {
            Some(frame) => frame.document == node.document,
            None => dom.omitted.is_some(),
        });
        let root = options.root.as_ref().map_or(Some(0), |root| dom.lookup(root));
        let mut lines = root.map_or_else(Vec::new, |root| build::lines(self, root, options.viewport_only));
        let mut locators = Locators::new(self);
        let items = lines.iter_mut().flat_map(Line::items).filter(|item| item.has_ref);
        let shown: Vec<RefInfo> = items.map(|item| self.give_ref(item, &mut locators, refs)).collect();

        let mut header = vec![self.title_line()];
        if root.is_none() {
            header.push("(the root element is no longer in the page)".to_owned());
        }
        let frame = &dom.frames[0];
        if options.viewport_only
            && let Some(scroll) = self.describe_scroll(Scroll::of(frame.viewport, frame.content))
        {
            header.push(format!("(viewport only; the page {scroll})"));
        }
        if lines.iter_mut().flat_map(Line::items).any(|item| self.is_covered(item.node)) {
            header.push("(a modal is open: what is marked covered cannot be used until it closes)".to_owned());
        }
        let print = |lines: &[Line]| Printed::new(header.clone(), lines, options, dom.node_ref(0));
        // A row that is found must make sense alone.
        let in_full = (options.find.is_some() && !options.diff).then(|| print(&lines));
        long_tables::shorten(&mut lines, &mut locators);
        let (baseline, printed) = refs.replace_baseline(print(&lines));
        let content = in_full.as_ref().unwrap_or(printed).filter(options, baseline.as_ref());
        Snapshot { content, refs: shown }
    }

    fn is_covered(&self, id: Id) -> bool {
        self.usage[id].usable && self.visibility[id].covered
    }

    fn title_line(&self) -> String {
        let url = link::page_url(&self.dom).map(|url| clip(&link::escaped(url.as_str()), MAX_PAGE_URL_LENGTH));
        format!("page {} {}", quote(&collapse(&self.dom.frames[0].title)), url.unwrap_or_default())
    }

    fn give_ref(&self, item: &mut Item, locators: &mut Locators, refs: &mut RefMap) -> RefInfo {
        let id = item.node;
        let row = locators.rows.of(id);
        let entry = RefEntry {
            node: self.dom.node_ref(id),
            role: if self.roles[id].is_empty() { "generic" } else { self.roles[id] }.to_owned(),
            name: self.name(id).text.clone(),
            loc: locators.of(id),
            fingerprint: locators.fingerprint(id, row.is_some()),
            row,
        };
        let url = locators.destination(id);
        let mut info = RefInfo {
            number: 0,
            backend_node_id: entry.node.node,
            role: entry.role.clone(),
            name: entry.name.clone(),
            loc: entry.loc.clone(),
            url: url.map(url::Url::to_string),
            rect: self.css_rect(id),
        };
        info.number = refs.show(entry, |record| locators.rows.still_holds(id, record));
        item.number = Some(info.number);
        item.url = url.map(|url| link::printed(url, locators.page_url.as_ref()));
        item.loc = info.loc.clone().filter(|_| !url.is_some_and(link::is_place) && !item.is_bare);
        info
    }
}
