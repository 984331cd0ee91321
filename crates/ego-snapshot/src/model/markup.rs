//! What an element's markup says about how it is drawn.

use super::dom::{Dom, Id};

impl Dom {
    /// An icon font draws a word such as `delete` as a picture, so the word is not text.
    pub(super) fn drop_icon_ligatures(&mut self) {
        for id in 0..self.nodes.len() {
            if self.nodes[id].drawn != 0 && self.is_ligature_icon(self.parent(id)) {
                self.nodes[id].drawn = 0;
            }
        }
    }

    pub fn is_ligature_icon(&self, id: Id) -> bool {
        self.attribute(id, "class")
            .is_some_and(|classes| classes.contains("material-icons") || classes.contains("material-symbols"))
    }

    /// Elements whose text is never painted.
    pub fn holds_no_prose(&self, id: Id) -> bool {
        matches!(self.tag(id), "script" | "style" | "template" | "noscript" | "head" | "title" | "desc" | "datalist")
    }

    pub fn is_inline_by_default(&self, id: Id) -> bool {
        const INLINE: [&str; 24] = [
            "span", "a", "b", "i", "em", "strong", "code", "small", "sub", "sup", "u", "s", "mark", "abbr", "kbd",
            "var", "samp", "time", "cite", "q", "label", "slot", "wbr", "bdi",
        ];
        !self.is_element(id) || INLINE.contains(&self.tag(id))
    }
}
