//! The snapshot: a page as indented lines, with a ref on all that can be used.

mod areas;
mod budget;
mod build;
mod candidates;
mod changes;
mod condense;
mod cut;
mod describe;
mod filter;
mod fold;
mod hover;
mod line;
mod lists;
mod long_tables;
mod looks;
pub(crate) mod nearest;
pub(crate) mod refs;
mod rows;
mod selection;
mod short_rows;
mod successor;
pub(crate) mod view;

use filter::{Placement, Printed};
use line::{Item, Line};
use refs::{RefEntry, RefMap};

use crate::locate::locator::{Locators, Lookalikes};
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
    /// Prints every locator, also those that add nothing to their line.
    pub all_locators: bool,
    /// The refs of earlier snapshots keep working.
    pub keep_refs: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub content: String,
    /// Every ref that now works, also those that `find`, `diff` or `max_tokens` left unprinted.
    pub refs: Vec<RefInfo>,
    /// A `find` matched no line, so the agent has seen nothing of the page.
    pub found_nothing: bool,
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

/// A locator is printed where the line's role and name do not give it. What every row of a list repeats has one only in
/// the first row, and in a row that was searched for.
fn needs_locator(item: &Item, locators: &mut Locators, options: &Options) -> bool {
    match locators.lookalikes(item.node) {
        Lookalikes::None => false,
        Lookalikes::Some => true,
        Lookalikes::Repeated => options.find.is_some(),
    }
}

impl Page {
    /// Writes the snapshot, and makes its refs the ones that `refs` accepts.
    pub fn render(&self, options: &Options, refs: &mut RefMap) -> Snapshot {
        let dom = &self.dom;
        let root = options.root.as_ref().map_or(Some(0), |root| dom.lookup(root));
        let mut lines = root.map_or_else(Vec::new, |root| build::lines(self, root, options.viewport_only));
        let mut locators = Locators::new(self);
        if options.diff && dom.omitted.is_none() {
            successor::follow_all(self, &mut lines, &mut locators, refs, successor::Proof::Headings);
        }
        if options.keep_refs {
            refs.extend();
        } else {
            // An excerpt holds no frames, and so does not say that they are gone.
            refs.restart(|node| match dom.frames.iter().find(|frame| frame.id == node.frame) {
                Some(frame) => frame.document == node.document,
                None => dom.omitted.is_some(),
            });
        }
        let mut shown = Vec::new();
        for item in lines.iter_mut().flat_map(Line::items).filter(|item| item.has_ref) {
            shown.push(self.give_ref(item, &mut locators, refs));
            item.shows_loc =
                options.all_locators || (item.loc.is_some() && needs_locator(item, &mut locators, options));
        }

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
        let seen = options.max_tokens.map(|_| refs.looks.seen()).unwrap_or_default();
        let is_whole_page = root == Some(0) && !options.viewport_only;
        let look = is_whole_page.then(|| looks::Look::of(&lines, options.find.is_none()));
        // A row that is found must make sense alone.
        let in_full = (options.find.is_some() && !options.diff)
            .then(|| print(&lines).filter(options, None, &Placement::of(self, &lines, options, &seen)));
        fold::repeated_options(lines.iter_mut());
        if !options.all_locators {
            fold::repeated_urls(lines.iter_mut());
        }
        long_tables::shorten(&mut lines, (!options.all_locators).then_some(&mut locators));
        let (baseline, printed) = refs.replace_baseline(print(&lines));
        let (content, found_nothing) = in_full.unwrap_or_else(|| {
            printed.filter(options, baseline.as_ref(), &Placement::of(self, &lines, options, &seen))
        });
        if let Some(look) = look.filter(|_| !found_nothing) {
            refs.looks.record(look);
        }
        refs.last_title = Some(self.title_line());
        Snapshot { content, refs: shown, found_nothing }
    }

    /// Gives every control a ref, as a snapshot that no one reads would.
    pub fn number_controls(&self, refs: &mut RefMap) {
        let mut locators = Locators::new(self);
        refs.extend();
        for item in build::lines(self, 0, false).iter_mut().flat_map(Line::items).filter(|item| item.has_ref) {
            self.give_ref(item, &mut locators, refs);
        }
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
        item.shows_loc = true;
        item.loc = info.loc.clone().filter(|_| !url.is_some_and(link::is_place) && !item.is_bare);
        info
    }
}
