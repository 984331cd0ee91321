//! Joins text nodes as they are painted: a word split by markup stays whole, and words set apart stay apart.

use super::baseline::Baseline;
use super::dom::{Dom, Id, Kind, WalkEvent};
use super::geometry::{Rect, X, Y};
use super::style::{Display, Spacing};
use super::visibility::Visibility;
use crate::text::{is_blank, is_legible};

/// In a flow for Markdown, these enclose our own markup. They are not legible, so no page's text holds them.
pub(crate) const MARKUP_START: char = '\u{1}';
pub(crate) const MARKUP_END: char = '\u{2}';
const STRIKE: &str = "~~";
const MAX_PRICE_NODES: usize = 8;

#[derive(Default)]
pub(crate) struct Flow {
    text: String,
    last: Option<Rect>,
    space: bool,
    /// The strongest kind of box edge crossed since the last text.
    crossed: Display,
    /// Goes right before the next word.
    markup: String,
    encloses_markup: bool,
    /// A `~~` has been opened on this line.
    is_striking: bool,
    /// What the `<sup>` or `<sub>` that is now open says.
    tagged_baseline: Baseline,
    last_baseline: Baseline,
    /// The last box is an element's, which says nothing of a baseline.
    follows_stand_in: bool,
    /// The last word has a `^` or `_`, so nothing may be joined to it.
    has_baseline_mark: bool,
}

impl Flow {
    /// A flow whose markup can be told from the page's text afterwards.
    pub fn for_markdown() -> Flow {
        Flow { encloses_markup: true, ..Flow::default() }
    }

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
        if let Some(baseline) = Baseline::of_tag(dom.tag(id)) {
            self.tagged_baseline = if matches!(visit, WalkEvent::Enter(_)) { baseline } else { Baseline::Normal };
        }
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
            self.push(text, dom.rect(id), style.spacing, style.is_struck_out || is_crossed_out(dom, id));
        }
    }

    fn break_line(&mut self) {
        if self.crossed == Display::Block {
            self.end_line();
        }
        self.end_strike();
        self.text.push('\n');
        (self.last, self.space, self.crossed) = (None, false, Display::Inline);
    }

    pub fn end_line(&mut self) {
        if !self.at_line_start() {
            self.end_strike();
            self.text.push('\n');
        }
    }

    fn at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn push(&mut self, text: &str, rect: Rect, spacing: Spacing, is_struck_out: bool) {
        self.separate(text, rect);
        self.mark_baseline(text, rect);
        if !is_struck_out {
            self.end_strike();
        }
        for c in text.chars() {
            if is_struck_out && !self.is_striking && !c.is_whitespace() && is_legible(c) {
                self.is_striking = true;
                self.open_markup(STRIKE);
            }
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

    fn end_strike(&mut self) {
        if std::mem::take(&mut self.is_striking) {
            self.close_markup(STRIKE);
        }
    }

    fn mark_baseline(&mut self, text: &str, rect: Rect) {
        let joins = !self.space && !self.at_line_start();
        let is_untagged = [self.tagged_baseline, self.last_baseline] == [Baseline::Normal; 2];
        let can_measure = !std::mem::take(&mut self.follows_stand_in) && joins && is_untagged;
        let measured = self.last.filter(|_| can_measure).map(|last| Baseline::measure(last, rect));
        let baseline = measured.unwrap_or(self.tagged_baseline);
        let previous = std::mem::replace(&mut self.last_baseline, baseline);
        if baseline == previous {
            return;
        }
        // Markup that has just been closed is no part of the word.
        let before = self.text.strip_suffix(MARKUP_END).and_then(|text| text.rsplit_once(MARKUP_START));
        let before = before.map_or(self.text.as_str(), |(before, _)| before);
        let had_mark = std::mem::take(&mut self.has_baseline_mark);
        if baseline == Baseline::Normal {
            let joins_digits = before.ends_with(char::is_numeric) && text.starts_with(char::is_numeric);
            self.space |= joins_digits || (had_mark && text.starts_with(char::is_alphanumeric));
        } else if let Some(mark) = baseline.mark(before, text).filter(|_| joins) {
            self.text.push(mark);
            self.has_baseline_mark = true;
        }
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
        let are_alike_in_height = last.size(Y).max(next.size(Y)) < height * 1.8;
        let side_by_side = gap > -1.0 && last.is_level_with(next) && are_alike_in_height;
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

    fn enclose(&self, markup: &str) -> String {
        if self.encloses_markup { format!("{MARKUP_START}{markup}{MARKUP_END}") } else { markup.to_owned() }
    }

    /// Puts `markup` right before the next word.
    pub fn open_markup(&mut self, markup: &str) {
        if !markup.is_empty() {
            self.markup += &self.enclose(markup);
        }
    }

    /// Puts `markup` right after the last word, if there is one.
    pub fn close_markup(&mut self, markup: &str) -> bool {
        let end = self.text.trim_end().len();
        if end > 0 {
            self.end_strike();
            self.text.insert_str(self.text.trim_end().len(), &self.enclose(markup));
        }
        end > 0
    }

    /// Adds a stand-in for a node, spaced as the node's own text would be.
    pub fn insert(&mut self, text: &str, rect: Rect) {
        self.follows_stand_in = true;
        self.push(text, rect, Spacing::Collapse, false);
        self.follows_stand_in = true;
    }

    /// The same, for a stand-in that is markup.
    pub fn insert_markup(&mut self, markup: &str, rect: Rect) {
        self.space |= markup.starts_with(' ');
        self.separate(markup, rect);
        self.end_strike();
        (self.last, self.follows_stand_in) = (Some(rect), true);
        self.enclose(markup.trim()).chars().for_each(|c| self.write(c));
        self.space = markup.ends_with(' ');
    }

    /// The length of the text so far, in bytes.
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn take(&mut self) -> String {
        self.end_strike();
        let Flow { encloses_markup, tagged_baseline, .. } = *self;
        std::mem::replace(self, Flow { encloses_markup, tagged_baseline, ..Flow::default() }).text
    }
}

/// Shops draw a slanted or coloured line through an old price with a generated box.
fn is_crossed_out(dom: &Dom, text: Id) -> bool {
    let words = dom.rect(text);
    let is_line = |id: Id| {
        let (style, line) = (dom.style(id), dom.rect(id));
        let off_centre = (line.start[Y] + line.end[Y] - words.start[Y] - words.end[Y]).abs() / 2.0;
        let is_drawn = !(style.transparent || style.invisible || style.has_negative_z_index);
        let is_thin = line.size(Y) > 0.0 && line.size(Y) < words.size(Y) * 0.45;
        let spans = line.intersection(words).size(X) > words.size(X) * 0.8 && line.size(X) < words.size(X) * 1.6 + 16.0;
        is_drawn && is_thin && spans && style.position.is_out_of_flow() && off_centre < words.size(Y) * 0.2
    };
    let is_blank_box = |id: Id| dom.nodes[id].kind == Kind::Generated && is_blank(dom.drawn(id));
    let mut holders = dom.ancestors(text).take(2).filter(|&outer| dom.subtree(outer).len() <= MAX_PRICE_NODES);
    holders.any(|outer| dom.children(outer).any(|child| is_blank_box(child) && is_line(child)))
}
