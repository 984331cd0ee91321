//! Walks a page and decides what gets a line.

use std::collections::{HashMap, HashSet};

use super::line::{Cell, Item, Line, Piece, Row};
use super::{hover, rows};
use crate::model::dom::{Id, Kind, WalkEvent};
use crate::model::flow::Flow;
use crate::semantics::{Page, role};
use crate::text::{collapse, contains_loosely, escape_refs, is_initials};

/// Holds an element's place in the flow of text, so that what follows it on the same line is not taken to be indented.
const PLACEHOLDER: &str = "\u{fffc}";
/// How far into a usable group its first words are looked for, to move them onto the line with its ref.
const MAX_LINES_TO_NAME: usize = 6;
const MAX_FLATTENED_DEPTH: usize = 8;
const MAX_DROPDOWN_NODES: usize = 40;
const MAX_ROW_NODES: usize = 1500;

pub(super) fn lines(page: &Page, root: Id, viewport_only: bool) -> Vec<Line> {
    let mut builder = Builder {
        page,
        root,
        viewport_only,
        used_as_names: labels_used_as_names(page, root),
        on_hover: hover::listed(page, root, viewport_only),
        muted_until: 0,
        flow: Flow::default(),
        texts: Vec::new(),
        lines: Vec::new(),
        pending: Vec::new(),
        depth: 0,
        lead: String::new(),
        in_heading: false,
        is_text_covered: false,
        table: 0,
        row: None,
        spans: rows::Spans::default(),
    };
    let mut walk = page.dom.walk(root);
    while let Some(visit) = walk.next() {
        match visit {
            WalkEvent::Enter(id) if builder.enter(id) == Content::Done => walk.skip_children(),
            WalkEvent::Enter(_) => {}
            WalkEvent::Exit(id) => builder.exit(id),
        }
    }
    builder.flush();
    builder.lines
}

/// The labels whose words are printed as the name of a control or group, and so not again as text.
fn labels_used_as_names(page: &Page, root: Id) -> HashSet<Id> {
    let Page { dom, roles, usage, visibility, .. } = page;
    let mut used_as_names = HashSet::new();
    let takes_label = |&id: &Id| {
        (usage[id].usable && !usage[id].holds_usable)
            || (visibility[id].shows
                && matches!(roles[id], "group" | "radiogroup" | "listbox" | "progressbar" | "meter"))
    };
    for id in dom.subtree(root).filter(takes_label) {
        let is_plain = |&label: &Id| {
            let is_structure = |id: Id| roles[id] == "heading" || role::is_cell(roles[id]) || usage[id].usable;
            !is_structure(label) && !dom.ancestors(label).take(2).any(is_structure)
        };
        let listed = page.labels.listed(dom, id, "aria-labelledby").into_iter().filter(is_plain);
        let is_in_name = |&label: &Id| {
            dom.subtree(label).len() < 300 && contains_loosely(&page.name(id).text, &page.visible_text(label))
        };
        used_as_names.extend(page.visible_labels(id).into_iter().chain(listed).filter(is_in_name));
        if let Some(label) = page.name(id).adjacent.as_ref().filter(|label| label.is_one_line) {
            let is_only_text = label.nodes.clone().all(|inner| roles[inner] != "heading" && !usage[inner].usable);
            used_as_names.extend(label.nodes.clone().filter(|&inner| is_only_text && !dom.is_element(inner)));
        }
        // A field may draw its placeholder as text, over the real one.
        if let Some(hint) = dom.filled(id, "placeholder").filter(|_| dom.value(id).is_empty()) {
            let is_copy = |&text: &Id| {
                page.is_visible_text(text)
                    && dom.drawn(text).trim() == hint.trim()
                    && dom.rect(text).overlaps(dom.rect(id))
            };
            used_as_names.extend(dom.subtree(dom.parent(id)).take(MAX_DROPDOWN_NODES).filter(is_copy));
        }
        // A dropdown's words are printed as its value. Tags stay, to say what the button beside each removes.
        if let Some(frame) = page.dropdown_frame(id) {
            let is_button = |inner: Id| inner != id && usage[inner].usable && !usage[inner].holds_usable;
            let is_repeated = dom.value(id).is_empty() && !dom.subtree(frame).any(is_button);
            used_as_names.extend(page.dropdown_texts(frame).filter(|_| is_repeated));
        }
    }
    used_as_names
}

/// A pane that fills its group need not indent the content again, which would cost a token a line.
fn flatten_sole_pane(body: &mut [Line]) {
    let Some((first, rest)) = body.split_first_mut() else { return };
    if first.items().any(|item| item.role == "pane") && rest.iter().all(|line| line.depth > first.depth) {
        rest.iter_mut().for_each(|line| line.depth -= 1);
    }
}

#[derive(PartialEq)]
enum Content {
    Done,
    ToWalk,
}

/// Something that an element began, and that its end must finish.
enum Pending {
    Group { line: usize, outer_table: Id },
    Heading,
    ListItem,
    Row,
}

struct Builder<'a> {
    page: &'a Page,
    root: Id,
    viewport_only: bool,
    used_as_names: HashSet<Id>,
    on_hover: HashMap<Id, bool>,
    /// Text before this node has been printed already, as a name.
    muted_until: Id,
    flow: Flow,
    /// The nodes of the text in `flow`, each after the length that the text had with it.
    texts: Vec<(usize, Id)>,
    lines: Vec<Line>,
    pending: Vec<(Id, Pending)>,
    depth: usize,
    /// For the next line.
    lead: String,
    in_heading: bool,
    /// Whether the text in `flow` lies behind a modal.
    is_text_covered: bool,
    table: Id,
    row: Option<Line>,
    spans: rows::Spans,
}

impl Builder<'_> {
    fn shows(&self, id: Id) -> bool {
        let own = self.page.visibility[id];
        if self.viewport_only { own.on_screen } else { own.shows }
    }

    fn feed(&mut self, visit: WalkEvent) {
        let (WalkEvent::Enter(id) | WalkEvent::Exit(id)) = visit;
        let is_wanted = self.shows(id) && id >= self.muted_until;
        if is_wanted && self.page.is_visible_text(id) && self.is_text_covered != self.page.visibility[id].covered {
            self.flush();
            self.is_text_covered = !self.is_text_covered;
        }
        let length = self.flow.len();
        self.flow
            .visit(&self.page.dom, visit, |other| is_wanted || (other != id && self.page.visibility[other].visible));
        if self.flow.len() > length {
            self.texts.push((self.flow.len(), id));
        }
    }

    fn enter(&mut self, id: Id) -> Content {
        let Page { dom, roles, usage, labels, .. } = self.page;
        if dom.nodes[id].kind == Kind::Marker && self.row.is_none() {
            let number = collapse(dom.drawn(id));
            if self.page.visibility[id].visible && self.shows(id) && number.contains(char::is_alphanumeric) {
                self.lead = escape_refs(&number) + " ";
            }
            return Content::Done;
        }
        if !self.used_as_names.is_empty() && self.used_as_names.contains(&id) {
            self.muted_until = self.muted_until.max(dom.nodes[id].end);
        }
        self.feed(WalkEvent::Enter(id));
        if !dom.is_element(id) {
            return Content::ToWalk;
        }
        if self.row.is_some() && role::is_cell(roles[id]) && dom.nodes[id].layout.is_some() {
            self.open_cell(id);
        }
        if !self.shows(id) {
            self.add_if_on_hover(id);
            return Content::ToWalk;
        }
        if let Some(input) = labels.stood_in_by(id) {
            self.add(self.page.describe(input));
        }
        let is_stood_in = labels.stand_in_for(id).is_some_and(|label| dom.subtree(self.root).contains(&label));
        match roles[id] {
            _ if is_stood_in => return Content::Done,
            "clickable" if self.is_dropdown_frame(id) => {}
            "row" if self.fits_one_line(id) => self.open_row(id),
            _ if usage[id].usable && self.is_leaf(id) => {
                self.add(self.page.describe_whole(id));
                self.add_embedded(id);
                self.flow.insert(PLACEHOLDER, dom.rect(id));
                return Content::Done;
            }
            _ if usage[id].usable || self.is_group(id) => self.open_group(id),
            "heading" => self.open_heading(id),
            "listitem" if self.row.is_none() => self.open(id, Pending::ListItem),
            "img" | "progressbar" | "meter" if id >= self.muted_until => self.add_picture(id),
            _ => {}
        }
        Content::ToWalk
    }

    fn exit(&mut self, id: Id) {
        self.feed(WalkEvent::Exit(id));
        while let Some((_, pending)) = self.pending.pop_if(|(owner, _)| *owner == id) {
            self.flush();
            match pending {
                Pending::Group { line, outer_table } => self.close_group(id, line, outer_table),
                Pending::Heading => (self.lead, self.in_heading) = (String::new(), false),
                Pending::ListItem => self.lead.clear(),
                Pending::Row => self.close_row(id),
            }
        }
    }

    fn open(&mut self, id: Id, pending: Pending) {
        self.flush();
        self.pending.push((id, pending));
    }

    /// The line of the dropdown's input stands for the whole dropdown.
    fn is_dropdown_frame(&self, id: Id) -> bool {
        let page = self.page;
        let mut inputs = page.dom.subtree(id).take(MAX_DROPDOWN_NODES).filter(|&inner| page.usage[inner].usable);
        page.usage[id].holds_usable && inputs.any(|input| page.dropdown_frame(input) == Some(id))
    }

    fn is_leaf(&self, id: Id) -> bool {
        let Page { roles, usage, .. } = self.page;
        let is_long_cell = (role::is_cell(roles[id]) || roles[id] == "row") && usage[id].holds_layout;
        !(usage[id].holds_usable || is_long_cell || self.page.is_card(id))
    }

    fn is_group(&self, id: Id) -> bool {
        let Page { dom, roles, usage, panes, .. } = self.page;
        if panes.contains_key(&id) || (self.page.visibility[id].is_modal && self.row.is_none()) {
            return true;
        }
        match roles[id] {
            _ if self.row.is_some() => false,
            // An outlined field draws its border with a hidden `<fieldset>`.
            "group" if dom.is_true(id, "aria-hidden") => false,
            "navigation" | "main" | "banner" | "contentinfo" | "complementary" | "search" | "iframe" => true,
            "dialog" | "alertdialog" | "alert" | "status" | "tooltip" => true,
            "menu" | "menubar" | "tablist" | "tree" | "listbox" | "radiogroup" | "grid" | "treegrid" => true,
            "table" => !usage[id].holds_layout || dom.has(id, "aria-rowcount"),
            "group" | "region" | "form" | "toolbar" | "tabpanel" => !self.group_name(id).is_empty(),
            _ => false,
        }
    }

    /// The name, unless the page shows it as text that gets a line of its own.
    fn group_name(&self, id: Id) -> &str {
        let page = self.page;
        let mut labels = page.labels.listed(&page.dom, id, "aria-labelledby");
        labels.extend(page.visible_labels(id));
        let is_printed = |label: &Id| page.visibility[*label].shows && !self.used_as_names.contains(label);
        let name = page.name(id);
        if name.from_content || labels.iter().any(is_printed) { "" } else { &name.text }
    }

    fn open_group(&mut self, id: Id) {
        let item = Item { name: self.group_name(id).to_owned(), ..self.page.describe(id) };
        self.add(item);
        if self.row.is_none() {
            self.open(id, Pending::Group { line: self.lines.len() - 1, outer_table: self.table });
            self.depth += 1;
            if role::is_table(self.page.roles[id]) {
                (self.table, self.spans) = (id, rows::Spans::default());
            }
        }
    }

    fn close_group(&mut self, id: Id, line: usize, outer_table: Id) {
        self.depth -= 1;
        self.table = outer_table;
        let role = self.page.roles[id];
        if role::is_table(role) {
            rows::arrange(self.page, id, &mut self.lines, line);
        } else if matches!(role, "listbox" | "pane" | "list") {
            rows::note_missing_items(self.page, id, &mut self.lines[line]);
        }
        let (head, body) = self.lines[line..].split_at_mut(1);
        if self.depth < MAX_FLATTENED_DEPTH {
            flatten_sole_pane(body);
        }
        let Some(item) = head[0].items().next() else { return };
        let reach = if self.page.usage[id].usable { MAX_LINES_TO_NAME } else { 1 };
        let first_words =
            body.iter().take(reach).enumerate().find_map(|(at, line)| match &line.cells.first()?.pieces[..] {
                [Piece::Words(words)] if reach > 1 && is_initials(words.trim()) && body.len() > 1 => None,
                [Piece::Words(words)] if line.row.is_none() && line.depth == self.depth + 1 => Some((at, words.trim())),
                _ => None,
            });
        let takes_words = self.page.usage[id].usable || matches!(role, "alert" | "status" | "tooltip");
        match first_words {
            Some((at, words)) if (item.name.is_empty() && takes_words) || item.name == words => {
                item.name = words.to_owned();
                self.lines.remove(line + 1 + at);
            }
            _ if body.is_empty() && !item.has_ref && item.name.is_empty() => self.lines.truncate(line),
            _ => {}
        }
    }

    fn open_heading(&mut self, id: Id) {
        if self.row.is_none() {
            self.open(id, Pending::Heading);
            self.lead = format!("h{} {}", self.page.heading_level(id), self.lead);
            self.in_heading = true;
        }
    }

    fn fits_one_line(&self, id: Id) -> bool {
        let Page { dom, usage, .. } = self.page;
        self.row.is_none() && !usage[id].holds_layout && dom.subtree(id).len() <= MAX_ROW_NODES
    }

    fn open_row(&mut self, id: Id) {
        self.open(id, Pending::Row);
        let (row, is_covered) = (Some(Row { node: id, table: self.table }), self.page.visibility[id].covered);
        self.row = Some(Line { node: id, depth: self.depth, row, is_covered, ..Line::default() });
    }

    fn close_row(&mut self, id: Id) {
        self.spans.next_row();
        let Some(mut row) = self.row.take().filter(|row| row.pieces().next().is_some()) else { return };
        // The row's own ref and states share the first cell, so that the columns line up.
        let item = Item { name: String::new(), ..self.page.describe(id) };
        if item.has_ref || !item.details.is_empty() {
            row.cells[0].pieces.insert(0, Piece::Item(Box::new(item)));
        }
        self.lines.push(row);
    }

    fn open_cell(&mut self, id: Id) {
        self.flush();
        if let Some(row) = &mut self.row {
            self.spans.add_cell(self.page, id, &mut row.cells);
        }
    }

    /// The controls in an editable region follow its line.
    fn add_embedded(&mut self, field: Id) {
        self.depth += 1;
        for id in self.page.dom.descendants(field) {
            if self.page.usage[id].usable && self.shows(id) {
                self.add(self.page.describe_whole(id));
            }
        }
        self.depth -= 1;
    }

    fn add_if_on_hover(&mut self, id: Id) {
        if let Some(&has_more) = self.on_hover.get(&id) {
            let item = self.page.describe(id);
            let after = if has_more { " and more" } else { "" }.to_owned();
            let details = item.details.clone() + " on-hover";
            self.add(Item { details, has_ref: true, is_on_hover: true, after, ..item });
        }
    }

    fn add_picture(&mut self, id: Id) {
        let item = self.page.describe(id);
        if item.name.is_empty() && item.details.is_empty() {
            return;
        }
        self.add(Item { is_bare: self.row.is_some(), ..item });
    }

    fn add(&mut self, item: Item) {
        self.flush();
        self.push(item.node, Piece::Item(Box::new(item)));
    }

    fn flush(&mut self) {
        let (text, texts) = (self.flow.take(), std::mem::take(&mut self.texts));
        let mut start = 0;
        for line in text.lines() {
            let node = texts.get(texts.partition_point(|&(end, _)| end <= start)).map_or(self.root, |&(_, node)| node);
            start += line.len() + 1;
            let (continues, words) =
                line.strip_prefix(PLACEHOLDER).map_or((false, line), |rest| (true, rest.trim_start()));
            let words = words.trim_end();
            if !(words.is_empty() || (continues && self.attach_punctuation(line[PLACEHOLDER.len()..].trim_end()))) {
                self.push(node, Piece::Words(words.to_owned()));
            }
        }
    }

    /// Punctuation after a link is not worth a line.
    fn attach_punctuation(&mut self, words: &str) -> bool {
        let is_punctuation =
            words.trim_start().chars().count() <= 3 && !words.contains(|c: char| c.is_alphanumeric() || c == '[');
        let line = self.lines.last_mut().filter(|_| is_punctuation && self.row.is_none());
        let link = line.and_then(|line| line.items().last()).filter(|item| item.role == "link");
        link.map(|link| link.after.push_str(words)).is_some()
    }

    fn push(&mut self, node: Id, piece: Piece) {
        match &mut self.row {
            Some(row) => match row.cells.last_mut() {
                Some(cell) => cell.pieces.push(piece),
                None => row.cells.push(Cell { column: None, pieces: vec![piece] }),
            },
            None => {
                let lead = std::mem::take(&mut self.lead);
                let is_covered = match &piece {
                    Piece::Item(item) => self.page.visibility[item.node].covered,
                    _ => self.is_text_covered,
                };
                self.lines.push(Line {
                    lead,
                    is_covered,
                    is_heading: self.in_heading,
                    ..Line::of(node, self.depth, piece)
                });
            }
        }
    }
}
