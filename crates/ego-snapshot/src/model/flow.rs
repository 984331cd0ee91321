//! Joins text nodes as they are painted: a word split by markup stays whole, and words set apart stay apart.

use super::dom::{Dom, Id, Kind, WalkEvent};
use super::geometry::{Rect, X, Y};
use super::style::{Display, Spacing};
use super::visibility::Visibility;
use crate::text::{is_blank, is_legible};

#[derive(Default)]
pub(crate) struct Flow {
    text: String,
    last: Option<Rect>,
    space: bool,
    /// The strongest kind of box edge crossed since the last text.
    crossed: Display,
    /// Goes right before the next word.
    markup: String,
}

impl Flow {
    /// The visible text of a subtree, a line for each painted line break or block.
    pub fn read(dom: &Dom, visibility: &[Visibility], root: Id) -> String {
        let mut flow = Flow::default();
        for visit in dom.walk(root) {
            flow.visit(dom, visit, |id| visibility[id].visible);
        }
        flow.take().trim_end().to_owned()
    }

    pub fn visit(&mut self, dom: &Dom, visit: WalkEvent, is_wanted: impl Fn(Id) -> bool) {
        let (WalkEvent::Enter(id) | WalkEvent::Exit(id)) = visit;
        let node = &dom.nodes[id];
        if node.layout.is_none() {
            return;
        }
        let style = dom.style(id);
        let is_edge = node.kind != Kind::Text && (!style.position.is_out_of_flow() || is_wanted(id));
        if is_edge && self.crossed != Display::Block && style.display != Display::Inline {
            self.crossed = style.display;
        }
        // Flex items can touch. Spans that do are parts of a word; paragraphs and cells never are.
        self.space |= is_edge && style.display == Display::Block && !dom.is_inline_by_default(id);
        if node.drawn == 0 || matches!(visit, WalkEvent::Exit(_)) {
            return;
        }
        let text = dom.drawn(id);
        if node.kind == Kind::Element {
            self.break_line();
        } else if node.kind == Kind::Marker && !text.contains(char::is_alphanumeric) {
            // A bullet is not a word.
        } else if is_blank(text) && style.spacing == Spacing::Collapse {
            self.space = true;
        } else if is_wanted(id) || (is_blank(text) && is_wanted(node.parent)) || text == "\n" {
            self.push(text, dom.rect(id), style.spacing);
        }
    }

    fn break_line(&mut self) {
        if self.crossed == Display::Block {
            self.end_line();
        }
        self.text.push('\n');
        (self.last, self.space, self.crossed) = (None, false, Display::Inline);
    }

    pub fn end_line(&mut self) {
        if !self.at_line_start() {
            self.text.push('\n');
        }
    }

    fn at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn push(&mut self, text: &str, rect: Rect, spacing: Spacing) {
        self.separate(text, rect);
        for c in text.chars() {
            match (c, spacing) {
                ('\n', Spacing::Preserve | Spacing::PreserveBreaks) => self.break_line(),
                ('\t', Spacing::Preserve) => self.write('\t'),
                ('\u{a0}', _) | (' ', Spacing::Preserve) => self.write(' '),
                _ if c.is_whitespace() => self.space = true,
                _ if is_legible(c) => self.write(c),
                _ => {}
            }
        }
        self.last = Some(rect);
    }

    fn write(&mut self, c: char) {
        if std::mem::take(&mut self.space) && c != ' ' && !self.at_line_start() && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        if !self.markup.is_empty() && c != ' ' {
            self.text.push_str(&std::mem::take(&mut self.markup));
        }
        self.text.push(c);
    }

    fn separate(&mut self, text: &str, next: Rect) {
        let crossed = std::mem::take(&mut self.crossed);
        let Some(last) = self.last else { return };
        let height = last.size(Y).min(next.size(Y));
        let gap = next.start[X] - last.end[X];
        let side_by_side = gap > -1.0
            && last.intersection(next).size(Y) > height / 2.0
            && last.size(Y).max(next.size(Y)) < height * 1.8;
        match crossed {
            Display::Block if !side_by_side => self.end_line(),
            Display::Block => self.space |= gap > 1.0,
            Display::InlineBlock => {
                let is_punctuated = text.starts_with([',', '.', ';', ':', ')', '!', '?']) || self.text.ends_with('(');
                self.space |= !is_punctuated && (!side_by_side || gap > 1.0);
            }
            Display::Inline => {
                let joins_words = self.text.ends_with(char::is_alphanumeric) && text.starts_with(char::is_alphanumeric);
                self.space |= joins_words && gap > height * 0.2;
            }
        }
    }

    pub fn open_markup(&mut self, markup: String) {
        self.markup += &markup;
    }

    /// Puts `markup` right after the last word, if there is one.
    pub fn close_markup(&mut self, markup: &str) -> bool {
        let end = self.text.trim_end().len();
        if end > 0 {
            self.text.insert_str(end, markup);
        }
        end > 0
    }

    /// Adds a stand-in for a node, spaced as the node's own text would be.
    pub fn insert(&mut self, text: &str, rect: Rect) {
        self.push(text, rect, Spacing::Collapse);
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }
}
