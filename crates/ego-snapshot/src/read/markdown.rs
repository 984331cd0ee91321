//! The visible main content as Markdown.

use super::escape::{escape_inline, escape_line};
use super::table::CellFormat;
use crate::model::dom::{Id, Kind, NodeRef, WalkEvent};
use crate::model::flow::Flow;
use crate::model::link;
use crate::model::style::Display;
use crate::semantics::{Page, role};
use crate::text::{collapse, escape_refs, is_blank, is_legible};

const MAX_NESTING: usize = 12;

impl Page {
    /// The visible content of `root`, or else of the page without its navigation, as Markdown.
    pub fn markdown(&self, root: Option<&NodeRef>) -> String {
        let main = (0..self.roles.len())
            .find(|&id| self.roles[id] == "main" && self.visibility[id].shows && self.dom.nodes[id].frame == 0);
        match root {
            Some(root) => self.dom.lookup(root).map(|root| write(self, root, false)).unwrap_or_default(),
            None => {
                let mut attempts = main.map(|main| (main, true)).into_iter().chain([(0, true), (0, false)]);
                attempts
                    .find_map(|(root, trim)| Some(write(self, root, trim)).filter(|text| !text.is_empty()))
                    .unwrap_or_default()
            }
        }
    }
}

fn write(page: &Page, root: Id, omits_navigation: bool) -> String {
    let mut writer = Writer {
        page,
        omits_navigation,
        out: String::new(),
        flow: Flow::for_markdown(),
        nesting: Vec::new(),
        lead: String::new(),
        closers: Vec::new(),
        opener: String::new(),
        was_item: false,
    };
    let mut walk = page.dom.walk(root);
    while let Some(visit) = walk.next() {
        match visit {
            WalkEvent::Enter(id) if writer.enter(id) => {}
            WalkEvent::Enter(_) => walk.skip_children(),
            WalkEvent::Exit(id) => writer.exit(id),
        }
    }
    writer.flush();
    escape_refs(writer.out.trim_end())
}

struct Writer<'a> {
    page: &'a Page,
    omits_navigation: bool,
    out: String,
    flow: Flow,
    /// The open list items and quotations, each with what it puts before a line.
    nesting: Vec<(Id, String)>,
    /// The marks of a heading, for the next block.
    lead: String,
    /// Open inline markup, each with the mark that opened it and the one that ends it.
    closers: Vec<(Id, &'static str, String)>,
    /// Inline markup that waits for its first word.
    opener: String,
    was_item: bool,
}

impl Writer<'_> {
    /// Whether the node's children are still to be written.
    fn enter(&mut self, id: Id) -> bool {
        let page = self.page;
        let Page { dom, roles, visibility, usage, .. } = page;
        let is_furniture = matches!(roles[id], "navigation" | "banner" | "contentinfo" | "complementary" | "search");
        if dom.nodes[id].kind == Kind::Marker || (self.omits_navigation && is_furniture) {
            return false;
        }
        if visibility[id].visible && dom.drawn(id).contains(|c: char| !c.is_whitespace() && is_legible(c)) {
            self.flow.open_markup(&std::mem::take(&mut self.opener));
        }
        self.flow.visit(dom, WalkEvent::Enter(id), |id| visibility[id].visible);
        if !dom.is_element(id) || !visibility[id].shows {
            return true;
        }
        if self.is_block(id) {
            self.flush();
        }
        match (roles[id], dom.tag(id)) {
            (_, "pre") => self.code(&page.visible_text(id)),
            (_, "code" | "kbd") if dom.style(id).display != Display::Block && !usage[id].holds_layout => {
                self.inline_code(id, &collapse(&page.visible_text(id)));
            }
            // Its rows were written with its header.
            ("table" | "grid" | "treegrid", _) if page.first_part_of_table(id) != id => {}
            ("table" | "grid" | "treegrid", _) if !usage[id].holds_layout => self.table(id),
            ("img", _) if !page.name(id).text.is_empty() => {
                let source = dom.frame(id).base_url.as_ref().and_then(|base| base.join(dom.filled(id, "src")?).ok());
                let source = source.filter(|url| url.scheme() != "data").map(String::from).unwrap_or_default();
                self.insert_markup(id, &format!("![{}]({})", escape_inline(&page.name(id).text), address(&source)));
            }
            ("checkbox" | "radio", "input") => {
                self.insert_markup(id, if page.is_checked(id) { " [x] " } else { " [ ] " })
            }
            (role, tag) if usage[id].usable && !usage[id].holds_usable && (role::is_field(role) || tag == "select") => {
                match page.value(id) {
                    Some(value) if value.contains('\n') => self.code(&value),
                    Some(value) => self.insert(id, &format!(" {} ", collapse(&value))),
                    None => {}
                }
            }
            _ => {
                self.open(id);
                return true;
            }
        }
        false
    }

    fn is_block(&self, id: Id) -> bool {
        let Page { dom, roles, .. } = self.page;
        let is_structure =
            matches!(roles[id], "paragraph" | "heading" | "list" | "listitem" | "row" | "article" | "iframe");
        is_structure || matches!(dom.tag(id), "blockquote" | "li" | "dt" | "dd" | "section")
    }

    fn open(&mut self, id: Id) {
        let Page { dom, roles, usage, .. } = self.page;
        let is_inline = dom.style(id).display != Display::Block && !usage[id].holds_layout;
        let mut markup = |opener: &'static str, closer: String| {
            if self.closers.iter().all(|(_, open, _)| *open != opener) {
                self.opener.push_str(opener);
                self.closers.push((id, opener, closer));
            }
        };
        match (roles[id], dom.tag(id)) {
            ("link", _) => {
                if let Some(url) = link::destination(dom, id).filter(|url| url.scheme() != "javascript") {
                    markup("[", format!("]({})", address(&link::relative(&url, link::page_url(dom).as_ref()))));
                }
            }
            (_, "b" | "strong") if is_inline => markup("**", "**".to_owned()),
            (_, "i" | "em") if is_inline => markup("*", "*".to_owned()),
            ("heading", _) => self.lead = "#".repeat(self.page.heading_level(id)) + " ",
            ("listitem", _) | (_, "li") => {
                let marker = dom.children(id).next().filter(|&first| dom.nodes[first].kind == Kind::Marker);
                let number = marker
                    .map(|marker| collapse(dom.drawn(marker)))
                    .filter(|number| number.contains(char::is_alphanumeric))
                    .map(|number| escape_inline(&number));
                self.nesting.push((id, number.unwrap_or("-".to_owned()) + " "));
            }
            (_, "blockquote") => self.nesting.push((id, "> ".to_owned())),
            _ => {}
        }
    }

    fn exit(&mut self, id: Id) {
        let Page { dom, visibility, .. } = self.page;
        if let Some((_, opener, closer)) = self.closers.pop_if(|(owner, ..)| *owner == id) {
            match self.opener.strip_suffix(opener) {
                Some(rest) => self.opener.truncate(rest.len()),
                None if self.flow.close_markup(&closer) => {}
                // The element held whole blocks, which are written already.
                None => self.out.insert_str(self.out.trim_end().len(), &closer),
            }
        }
        self.flow.visit(dom, WalkEvent::Exit(id), |id| visibility[id].visible);
        if visibility[id].shows && self.is_block(id) {
            self.flush();
            self.nesting.pop_if(|(owner, _)| *owner == id);
            self.lead.clear();
        }
    }

    fn insert(&mut self, id: Id, text: &str) {
        self.flow.open_markup(&std::mem::take(&mut self.opener));
        self.flow.insert(text, self.page.dom.rect(id));
    }

    fn insert_markup(&mut self, id: Id, markup: &str) {
        self.flow.open_markup(&std::mem::take(&mut self.opener));
        self.flow.insert_markup(markup, self.page.dom.rect(id));
    }

    fn inline_code(&mut self, id: Id, code: &str) {
        let ticks = "`".repeat(longest_backtick_run(code) + 1);
        let padding = if ticks.len() > 1 { " " } else { "" };
        if !code.is_empty() {
            self.insert_markup(id, &format!("{ticks}{padding}{code}{padding}{ticks}"));
        }
    }

    fn flush(&mut self) {
        let text = self.flow.take();
        let lines: Vec<String> = text.lines().filter(|line| !is_blank(line)).map(escape_line).collect();
        if !lines.is_empty() {
            let lead = std::mem::take(&mut self.lead);
            self.block(&if lead.is_empty() { lines.join("\n") } else { lead + &collapse(&escape_inline(&text)) });
        }
    }

    fn block(&mut self, text: &str) {
        let is_item = self.nesting.last().is_some_and(|(_, prefix)| !prefix.starts_with(['>', ' ']));
        let continues_list = is_item && self.was_item;
        if !self.out.is_empty() && !continues_list {
            self.out.push('\n');
        }
        self.was_item = !self.nesting.is_empty();
        for line in text.lines() {
            for (_, prefix) in self.nesting.iter_mut().take(MAX_NESTING) {
                self.out.push_str(prefix);
                if !prefix.starts_with('>') {
                    *prefix = " ".repeat(prefix.len());
                }
            }
            let legible = line.trim_end().chars().filter(|&c| is_legible(c));
            self.out.extend(legible.map(|c| if c.is_whitespace() && c != '\t' { ' ' } else { c }));
            self.out.push('\n');
        }
    }

    fn code(&mut self, code: &str) {
        self.flush();
        let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
        self.block(&format!("{fence}\n{}\n{fence}", code.trim_start_matches('\n')));
    }

    fn table(&mut self, id: Id) {
        self.flush();
        let page = self.page;
        for caption in page.visible_labels(id) {
            self.block(&escape_line(&collapse(&page.visible_text(caption))));
        }
        let table = page.read_table(id, CellFormat::Markdown);
        let line = |cells: &[String]| {
            format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
        };
        let mut text = line(&table.columns) + &line(&vec!["---".to_owned(); table.columns.len()]);
        text.extend(table.rows.iter().map(|row| line(&row.cells)));
        if let Some(total) = table.total_rows.filter(|&total| total > table.rows.len()) {
            text += &format!("\n({} of {total} rows are in the page)", table.rows.len());
        }
        if !table.columns.is_empty() {
            self.block(&text);
        }
    }
}

fn longest_backtick_run(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn address(url: &str) -> String {
    link::escaped(url).replace('(', "%28").replace(')', "%29")
}
