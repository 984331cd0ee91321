//! The flat tree of a whole tab in one array, in reading order. A subtree is a range, so no walk recurses.

use std::collections::HashSet;
use std::ops::Range;

use super::geometry::Rect;
use super::style::Style;

/// A node of one document. A `backendNodeId` alone is not enough: processes reuse each other's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeRef {
    pub frame: String,
    pub document: String,
    pub node: i64,
}

/// An index into [`Dom::nodes`]. The main document is 0.
pub(crate) type Id = usize;
/// An index into the string table. The empty string is 0.
pub(crate) type Symbol = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Document,
    Element,
    Text,
    /// `::before` or `::after`.
    Generated,
    Marker,
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub kind: Kind,
    pub parent: Id,
    /// One past the last descendant.
    pub end: Id,
    pub frame: usize,
    pub backend_id: i64,
    pub tag: Symbol,
    pub attributes: Range<u32>,
    /// A text node's source text, or a field's present value.
    pub value: Symbol,
    /// The text as painted, after `text-transform`.
    pub drawn: Symbol,
    pub layout: Option<Layout>,
    pub checked: bool,
    /// Reacts to the mouse, natively or through a listener of its own.
    pub listens: bool,
    pub in_closed_root: bool,
    /// A password field that is not empty. Its value is gone from the model.
    pub holds_secret: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub rect: Rect,
    pub style: u32,
    pub paint_order: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub id: String,
    pub document: String,
    pub url: String,
    pub base_url: Option<url::Url>,
    pub title: String,
    pub root: Id,
    pub viewport: Rect,
    /// All that scrolling the frame can bring into its viewport.
    pub content: Rect,
}

/// What is known of the elements that an excerpt leaves out.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Omitted {
    /// Names and values that occur both in the excerpt and outside it.
    pub shared_attributes: HashSet<(String, String)>,
    /// No control but links is left out.
    pub has_all_controls: bool,
}

#[derive(Debug)]
pub(crate) struct Dom {
    /// `None` if this is the whole tab.
    pub omitted: Option<Omitted>,
    pub nodes: Vec<Node>,
    pub frames: Vec<Frame>,
    pub attributes: Vec<[Symbol; 2]>,
    pub has_undrawn_content: bool,
    /// Each name in `attributes`, once.
    attribute_names: Vec<Symbol>,
    strings: Vec<String>,
    styles: Vec<Style>,
}

impl Default for Dom {
    fn default() -> Self {
        Dom {
            omitted: None,
            nodes: Vec::new(),
            frames: Vec::new(),
            attributes: Vec::new(),
            has_undrawn_content: false,
            attribute_names: Vec::new(),
            strings: vec![String::new()],
            styles: vec![Style::default()],
        }
    }
}

impl Dom {
    pub fn add_strings(&mut self, strings: impl IntoIterator<Item = String>) -> Range<Symbol> {
        let start = self.strings.len() as Symbol;
        self.strings.extend(strings);
        start..self.strings.len() as Symbol
    }

    pub fn add_string(&mut self, string: String) -> Symbol {
        self.add_strings([string]).start
    }

    pub fn add_style(&mut self, style: Style) -> u32 {
        self.styles.push(style);
        self.styles.len() as u32 - 1
    }

    /// Call once every node is in.
    pub fn finish(mut self) -> Dom {
        if self.nodes.is_empty() {
            self.nodes.push(Node { end: 1, ..Node::default() });
            self.frames = vec![Frame::default()];
        }
        for id in (1..self.nodes.len()).rev() {
            let Node { parent, end, .. } = self.nodes[id];
            self.nodes[parent].end = self.nodes[parent].end.max(end);
        }
        let mut is_listed = vec![false; self.strings.len()];
        let names = self.attributes.iter().map(|&[name, _]| name);
        self.attribute_names = names.filter(|&name| !std::mem::replace(&mut is_listed[name as usize], true)).collect();
        self.guess_deferred_layout();
        self.drop_icon_ligatures();
        self
    }

    pub fn string(&self, symbol: Symbol) -> &str {
        &self.strings[symbol as usize]
    }

    /// Lower case; empty for anything but an element.
    pub fn tag(&self, id: Id) -> &str {
        self.string(self.nodes[id].tag)
    }

    pub fn value(&self, id: Id) -> &str {
        self.string(self.nodes[id].value)
    }

    pub fn drawn(&self, id: Id) -> &str {
        self.string(self.nodes[id].drawn)
    }

    pub fn is_element(&self, id: Id) -> bool {
        self.nodes[id].kind == Kind::Element
    }

    pub fn attributes(&self, id: Id) -> impl Iterator<Item = (&str, &str)> {
        let Range { start, end } = self.nodes[id].attributes;
        self.attributes[start as usize..end as usize]
            .iter()
            .map(|&[name, value]| (self.string(name), self.string(value)))
    }

    pub fn attribute(&self, id: Id, name: &str) -> Option<&str> {
        self.attributes(id).find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// Whether any element has an attribute with such a name. This saves asking each.
    pub fn has_any_attribute(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.attribute_names.iter().any(|&name| is_wanted(self.string(name)))
    }

    /// The attribute, unless it is blank.
    pub fn filled(&self, id: Id, name: &str) -> Option<&str> {
        self.attribute(id, name).filter(|value| !value.trim().is_empty())
    }

    pub fn has(&self, id: Id, name: &str) -> bool {
        self.attribute(id, name).is_some()
    }

    pub fn is_true(&self, id: Id, name: &str) -> bool {
        self.attribute(id, name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn number(&self, id: Id, name: &str) -> Option<usize> {
        self.attribute(id, name)?.trim().parse().ok()
    }

    pub fn classes(&self, id: Id) -> impl Iterator<Item = &str> {
        self.attribute(id, "class").unwrap_or_default().split_ascii_whitespace()
    }

    /// The type of an `<input>`; empty for any other node.
    pub fn input_type(&self, id: Id) -> &'static str {
        const TYPES: &str = "checkbox radio hidden submit button password search email number file tel url range reset \
                             image color date time datetime-local month week";
        if self.tag(id) != "input" {
            return "";
        }
        let written = self.attribute(id, "type");
        written.and_then(|written| TYPES.split(' ').find(|known| known.eq_ignore_ascii_case(written))).unwrap_or("text")
    }

    /// The default style for a node without a box.
    pub fn style(&self, id: Id) -> &Style {
        &self.styles[self.nodes[id].layout.map_or(0, |layout| layout.style as usize)]
    }

    pub fn style_of(&self, layout: Layout) -> &Style {
        &self.styles[layout.style as usize]
    }

    /// Whether anything in the tab is in Hebrew or Arabic script, or asks for their direction.
    pub fn has_right_to_left_text(&self) -> bool {
        let is_right_to_left = |c: char| matches!(c, '\u{590}'..='\u{8ff}');
        self.strings.iter().any(|text| text == "rtl" || (!text.is_ascii() && text.contains(is_right_to_left)))
    }

    pub fn rect(&self, id: Id) -> Rect {
        self.nodes[id].layout.map(|layout| layout.rect).unwrap_or_default()
    }

    pub fn paint_order(&self, id: Id) -> Option<u32> {
        self.nodes[id].layout.map(|layout| layout.paint_order)
    }

    pub fn frame(&self, id: Id) -> &Frame {
        &self.frames[self.nodes[id].frame]
    }

    pub fn parent(&self, id: Id) -> Id {
        self.nodes[id].parent
    }

    /// The node and all below it, frames included.
    pub fn subtree(&self, id: Id) -> Range<Id> {
        id..self.nodes[id].end
    }

    pub fn descendants(&self, id: Id) -> Range<Id> {
        id + 1..self.nodes[id].end
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        let within = move |child: Id| Some(child).filter(|&child| child < self.nodes[id].end);
        std::iter::successors(within(id + 1), move |&child| within(self.nodes[child].end))
    }

    /// Nearest first.
    pub fn following_siblings(&self, id: Id) -> impl Iterator<Item = Id> {
        let end = self.nodes[self.parent(id)].end;
        let next = move |id: Id| Some(self.nodes[id].end).filter(|&next| next < end);
        std::iter::successors(next(id), move |&id| next(id))
    }

    /// Nearest first.
    pub fn preceding_siblings(&self, id: Id) -> impl Iterator<Item = Id> {
        let parent = self.parent(id);
        let previous = move |id: Id| {
            let last_before = id.checked_sub(1).filter(|&before| before > parent);
            std::iter::successors(last_before, |&inner| Some(self.parent(inner))).find(|&id| self.parent(id) == parent)
        };
        std::iter::successors(previous(id), move |&id| previous(id))
    }

    /// The node itself, and then its ancestors.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::once(id).chain(self.ancestors(id))
    }

    /// The innermost node that is or holds all of `ids`, which are in reading order and not empty.
    pub fn common_ancestor(&self, ids: &[Id]) -> Id {
        self.lineage(ids[0]).find(|&outer| self.subtree(outer).contains(&ids[ids.len() - 1])).unwrap_or(0)
    }

    /// The elements around a node in its own frame, nearest first.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(self.parent(id)), |&id| Some(self.parent(id))).take_while(|&id| self.is_element(id))
    }

    pub fn walk(&self, root: Id) -> Walk<'_> {
        self.walk_siblings(self.subtree(root))
    }

    /// Walks a run of siblings, with all that is in them.
    pub fn walk_siblings(&self, nodes: Range<Id>) -> Walk<'_> {
        Walk { dom: self, next: nodes.start, end: nodes.end, open: Vec::new() }
    }

    pub fn node_ref(&self, id: Id) -> NodeRef {
        let frame = self.frame(id);
        NodeRef { frame: frame.id.clone(), document: frame.document.clone(), node: self.nodes[id].backend_id }
    }

    /// Those of the nodes that are in the model, in reading order.
    pub fn lookup_all(&self, wanted: &[NodeRef]) -> Vec<Id> {
        let backend_ids: HashSet<i64> = wanted.iter().map(|node| node.node).collect();
        let wanted: HashSet<&NodeRef> = wanted.iter().collect();
        let is_wanted =
            |&id: &Id| backend_ids.contains(&self.nodes[id].backend_id) && wanted.contains(&self.node_ref(id));
        (0..self.nodes.len()).filter(is_wanted).collect()
    }

    pub fn lookup(&self, wanted: &NodeRef) -> Option<Id> {
        let frame =
            self.frames.iter().position(|frame| frame.id == wanted.frame && frame.document == wanted.document)?;
        self.nodes.iter().position(|node| node.frame == frame && node.backend_id == wanted.node)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum WalkEvent {
    Enter(Id),
    Exit(Id),
}

pub(crate) struct Walk<'a> {
    dom: &'a Dom,
    next: Id,
    end: Id,
    open: Vec<Id>,
}

impl Walk<'_> {
    /// Goes straight to the exit of the node just entered.
    pub fn skip_children(&mut self) {
        if let Some(&id) = self.open.last() {
            self.next = self.dom.nodes[id].end;
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = WalkEvent;

    fn next(&mut self) -> Option<WalkEvent> {
        if let Some(id) = self.open.pop_if(|&mut id| self.dom.nodes[id].end <= self.next) {
            return Some(WalkEvent::Exit(id));
        }
        let id = Some(self.next).filter(|&id| id < self.end)?;
        self.open.push(id);
        self.next += 1;
        Some(WalkEvent::Enter(id))
    }
}
