//! Guesses the layout of content that a person can see, but that the browser has not laid out.

use super::dom::{Dom, Id, Kind, Layout, WalkEvent};
use super::geometry::{Rect, X, Y};
use super::style::{Color, Display, Spacing, Style};

impl Dom {
    pub(super) fn guess_deferred_layout(&mut self) {
        for id in 0..self.nodes.len() {
            if self.is_undrawn(id) {
                self.has_undrawn_content = true;
                self.guess_layout(id);
            } else if self.is_canvas_with_table(id) {
                self.guess_layout(id);
            }
        }
    }

    /// A grid that is painted on a canvas repeats the rows in view as the canvas's content, for screen readers.
    fn is_canvas_with_table(&self, id: Id) -> bool {
        let is_table =
            |inner: Id| self.tag(inner) == "table" || matches!(self.attribute(inner, "role"), Some("grid" | "table"));
        self.tag(id) == "canvas"
            && !self.style(id).invisible
            && self.has_no_content_boxes(id)
            && self.descendants(id).any(is_table)
    }

    fn is_undrawn(&self, id: Id) -> bool {
        self.is_element(id)
            && self.style(id).defers_content
            && !self.descendants(id).is_empty()
            && self.has_no_content_boxes(id)
    }

    fn has_no_content_boxes(&self, id: Id) -> bool {
        self.descendants(id).all(|inner| self.nodes[inner].layout.is_none())
    }

    /// `content-visibility: auto` leaves distant content without boxes or styles, though a person can scroll to it.
    /// The markup is all there is to go by.
    fn guess_layout(&mut self, root: Id) {
        let Some(outer) = self.nodes[root].layout else { return };
        let start = outer.rect.start;
        let rect = outer.rect.union(Rect { start, end: [start[X] + 16.0, start[Y] + 16.0] });
        let styles = [Spacing::Collapse, Spacing::Preserve].map(|spacing| {
            let color = Color { rgb: None, alpha: 1.0 };
            [Display::Block, Display::Inline]
                .map(|display| self.add_style(Style { display, spacing, color, ..Style::default() }))
        });
        let (mut guesses, mut preformatted) = (Vec::new(), 0);
        let mut walk = self.walk(root);
        while let Some(visit) = walk.next() {
            match visit {
                WalkEvent::Enter(id) if id != root && self.markup_hides(id) => walk.skip_children(),
                WalkEvent::Enter(id) => {
                    preformatted += usize::from(self.tag(id) == "pre");
                    guesses.push((id, styles[preformatted.min(1)][usize::from(self.is_inline_by_default(id))]));
                }
                WalkEvent::Exit(id) => preformatted = preformatted.saturating_sub(usize::from(self.tag(id) == "pre")),
            }
        }
        for (id, style) in guesses.into_iter().skip(1) {
            let node = &mut self.nodes[id];
            node.layout = Some(Layout { rect, style, ..outer });
            if node.kind == Kind::Text {
                node.drawn = node.value;
            }
        }
    }

    fn markup_hides(&self, id: Id) -> bool {
        let style = self.attribute(id, "style").unwrap_or_default().replace(' ', "");
        self.holds_no_prose(id)
            || self.holds_no_prose(self.parent(id))
            || self.tag(self.parent(id)) == "select"
            || self.has(id, "hidden")
            || self.input_type(id) == "hidden"
            || (self.tag(id) == "dialog" && !self.has(id, "open"))
            || ["display:none", "visibility:hidden"].iter().any(|rule| style.contains(rule))
            || self.classes(id).any(|class| class.ends_with("hidden") || matches!(class, "sr-only" | "d-none"))
    }
}
