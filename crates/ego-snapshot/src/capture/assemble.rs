//! Joins the documents of all parts into one tree in reading order, each frame under its `<iframe>`.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::{Document, Part, StringIndex, style, visual_order};
use crate::model::dom::{Dom, Frame, Id, Kind, Layout, Node, Symbol};
use crate::model::geometry::Rect;

const ELEMENT_NODE: u8 = 1;
const TEXT_NODE: u8 = 3;
const CDATA_NODE: u8 = 4;
const DOCUMENT_NODE: u8 = 9;

pub(crate) fn assemble(mut parts: Vec<Part>) -> Dom {
    let mut dom = Dom::default();
    dom.omitted = parts.first_mut().and_then(|part| part.capture.rest.take());
    let mut string_ranges = Vec::new();
    for part in &mut parts {
        string_ranges.push(dom.add_strings(std::mem::take(&mut part.capture.strings)));
    }
    let waiting = (parts.iter().enumerate()).flat_map(|(index, part)| {
        part.capture.documents.iter().enumerate().map(move |(number, document)| ((index, number), document))
    });
    let mut assembler = Assembler {
        dom,
        waiting: waiting.collect(),
        hosted: parts.iter().enumerate().filter_map(|(index, part)| Some((part.owner?, index))).collect(),
        parts: &parts,
        string_ranges,
        sources: Vec::new(),
        pending: Vec::new(),
        tags: HashMap::new(),
        styles: HashMap::new(),
        first_letter: String::new(),
        children: Vec::new(),
        is_left_to_right: OnceCell::new(),
    };
    assembler.open_document((0, 0), 0);
    while let Some(next) = assembler.pending.pop() {
        assembler.add(next);
    }
    assembler.dom.finish()
}

/// The index of a part, and of a document in it.
type DocumentKey = (usize, usize);

struct Assembler<'a> {
    dom: Dom,
    parts: &'a [Part],
    string_ranges: Vec<std::ops::Range<Symbol>>,
    /// Documents not yet placed. Taking each out means that no input can make a cycle.
    waiting: HashMap<DocumentKey, &'a Document>,
    /// The part that each out-of-process `<iframe>` shows.
    hosted: HashMap<(usize, i64), usize>,
    /// One for each frame of `dom`.
    sources: Vec<FrameSource<'a>>,
    pending: Vec<Pending>,
    tags: HashMap<Symbol, Symbol>,
    styles: HashMap<(usize, &'a [StringIndex]), u32>,
    /// Chromium moves a styled first letter out of its text node. It goes back into the next text.
    first_letter: String,
    /// Kept between nodes, to save an allocation for each.
    children: Vec<usize>,
    is_left_to_right: OnceCell<bool>,
}

struct FrameSource<'a> {
    part: usize,
    document: &'a Document,
    last_child: Vec<Option<u32>>,
    previous_sibling: Vec<Option<u32>>,
    first_box: Vec<Option<u32>>,
    origin: [f32; 2],
    scale: f32,
}

struct Pending {
    frame: usize,
    index: usize,
    parent: Id,
}

impl<'a> FrameSource<'a> {
    fn new(part: usize, document: &'a Document) -> Self {
        let count = document.nodes.parent_index.len();
        let (mut last_child, mut previous_sibling) = (vec![None; count], vec![None; count]);
        for (index, &parent) in document.nodes.parent_index.iter().enumerate() {
            if let Some(parent) = usize::try_from(parent).ok().filter(|&parent| parent < index) {
                previous_sibling[index] = last_child[parent].replace(index as u32);
            }
        }
        let mut first_box = vec![None; count];
        for (index, &node) in document.layout.node_index.iter().enumerate().rev() {
            if let Some(slot) = first_box.get_mut(node) {
                *slot = Some(index as u32);
            }
        }
        FrameSource { part, document, last_child, previous_sibling, first_box, origin: [0.0; 2], scale: 1.0 }
    }

    /// Finds the frame's viewport inside the box of its `<iframe>`, which is larger by a border, or scaled.
    fn fit(&mut self, [width, height]: [f32; 2], owner: Rect, outer_scale: f32) {
        let spare = [owner.size(0) - width * outer_scale, owner.size(1) - height * outer_scale];
        let is_border = spare[0] > -1.0 && (spare[0] - spare[1]).abs() < 2.0;
        if is_border || width < 1.0 {
            self.origin = [owner.start[0] + spare[0] / 2.0, owner.start[1] + spare[1] / 2.0];
            self.scale = outer_scale;
        } else {
            self.origin = owner.start;
            self.scale = owner.size(0) / width;
        }
    }

    /// From the document's coordinates to those of the top viewport.
    fn place(&self, [x, y, width, height]: [f32; 4]) -> Rect {
        let left = self.origin[0] + (x - self.document.scroll_offset_x) * self.scale;
        let top = self.origin[1] + (y - self.document.scroll_offset_y) * self.scale;
        Rect { start: [left, top], end: [left + width * self.scale, top + height * self.scale] }
    }

    fn rect(&self, index: usize) -> Option<Rect> {
        Some(self.place(*self.document.layout.bounds.get(self.first_box[index]? as usize)?))
    }

    fn children_last_first(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last_child[index], |&child| self.previous_sibling[child as usize])
            .map(|child| child as usize)
    }
}

impl<'a> Assembler<'a> {
    fn symbol(&self, part: usize, index: Option<StringIndex>) -> Symbol {
        let index = index.and_then(|index| usize::try_from(index).ok());
        index.and_then(|index| self.string_ranges[part].clone().nth(index)).unwrap_or_default()
    }

    fn string(&self, part: usize, index: Option<StringIndex>) -> &str {
        self.dom.string(self.symbol(part, index))
    }

    fn open_document(&mut self, key: DocumentKey, owner: Id) {
        let Some(document) = self.waiting.remove(&key) else { return };
        if document.nodes.node_type.first() != Some(&DOCUMENT_NODE) || document.nodes.parent_index.is_empty() {
            return;
        }
        let mut source = FrameSource::new(key.0, document);
        let [_, _, width, height] = document.layout.bounds.first().copied().unwrap_or_default();
        if let Some(node) = self.dom.nodes.get(owner) {
            source.fit([width, height], self.dom.rect(owner), self.sources[node.frame].scale);
        }
        let string = |index| self.string(key.0, Some(index)).to_owned();
        let id = string(document.frame_id);
        let frame = Frame {
            document: self.parts[key.0].documents.get(&id).cloned().unwrap_or_default(),
            id,
            url: string(document.url),
            base_url: url::Url::parse(&string(document.base_url)).ok(),
            title: string(document.title),
            root: self.dom.nodes.len(),
            viewport: source.place([document.scroll_offset_x, document.scroll_offset_y, width, height]),
            content: source.place([0.0, 0.0, document.content_width.max(width), document.content_height.max(height)]),
        };
        self.pending.push(Pending { frame: self.sources.len(), index: 0, parent: owner });
        self.dom.frames.push(frame);
        self.sources.push(source);
    }

    fn add(&mut self, Pending { frame, index, parent }: Pending) {
        let FrameSource { part, document, .. } = self.sources[frame];
        let nodes = &document.nodes;
        let mut drawn = self.drawn_text(frame, index);
        let kind = match (nodes.node_type.get(index).copied(), self.string(part, nodes.pseudo_type.get(index))) {
            (_, "first-letter") => return self.first_letter = self.dom.string(drawn).to_owned(),
            (_, "marker") => Kind::Marker,
            (_, "before" | "after") => Kind::Generated,
            (Some(ELEMENT_NODE), "") => Kind::Element,
            (Some(TEXT_NODE | CDATA_NODE), _) => Kind::Text,
            (Some(DOCUMENT_NODE), _) if index == 0 => Kind::Document,
            _ => return,
        };
        let layout = if kind == Kind::Document { None } else { self.layout(frame, index) };
        let is_text = matches!(kind, Kind::Text | Kind::Generated) && layout.is_some();
        if is_text && !self.first_letter.is_empty() && drawn != 0 {
            let whole = std::mem::take(&mut self.first_letter) + self.dom.string(drawn);
            drawn = self.dom.add_string(whole);
        }
        let first_attribute = self.dom.attributes.len() as u32;
        for pair in nodes.attributes.get(index).map_or(&[][..], Vec::as_slice).chunks_exact(2) {
            self.dom.attributes.push([self.symbol(part, Some(pair[0])), self.symbol(part, Some(pair[1]))]);
        }
        let value = nodes.input_value.get(index).or_else(|| nodes.text_value.get(index));
        let id = self.dom.nodes.len();
        let backend_id = nodes.backend_node_id.get(index).copied().unwrap_or_default();
        let node = Node {
            kind,
            parent,
            end: id + 1,
            frame,
            backend_id,
            tag: if kind == Kind::Element { self.tag(part, nodes.node_name.get(index).copied()) } else { 0 },
            attributes: first_attribute..self.dom.attributes.len() as u32,
            value: self.symbol(part, value.or_else(|| nodes.node_value.get(index).copied())),
            drawn,
            layout,
            checked: nodes.input_checked.has(index) || nodes.option_selected.has(index),
            listens: nodes.is_clickable.has(index)
                || (kind == Kind::Element && self.parts[part].capture.listening.contains(&backend_id)),
            in_closed_root: self.string(part, nodes.shadow_root_type.get(index)) == "closed",
            holds_secret: false,
        };
        let inner = nodes.content_document_index.get(index).map(|number| (part, number as usize));
        let inner = inner.or_else(|| Some((*self.hosted.get(&(part, node.backend_id))?, 0)));
        self.dom.nodes.push(node);
        match inner.filter(|_| kind == Kind::Element) {
            Some(key) => self.open_document(key, id),
            None => self.queue_children(frame, index, id),
        }
    }

    fn queue_children(&mut self, frame: usize, index: usize, parent: Id) {
        let source = &self.sources[frame];
        if source.last_child[index].is_none() {
            return;
        }
        let mut children = std::mem::take(&mut self.children);
        children.extend(source.children_last_first(index));
        children.reverse();
        // Chromium lists `::after` ahead of the real children.
        let is_after =
            |&child: &usize| self.string(source.part, source.document.nodes.pseudo_type.get(child)) == "after";
        if let Some(after) = children.iter().take(4).position(is_after) {
            children[after..].rotate_left(1);
        }
        let is_text = |&child: &usize| {
            source.document.nodes.node_type.get(child) == Some(&TEXT_NODE)
                && source.rect(child).is_some_and(|rect| rect.area() > 0.0)
        };
        let has_words = children.iter().any(is_text);
        // A paragraph's words are never reordered, and are most of a page.
        if children.len() > 1 && (self.dom.style(parent).arranges_children || !has_words) {
            self.sort_as_shown(frame, parent, &mut children);
        }
        self.pending.extend(children.drain(..).rev().map(|index| Pending { frame, index, parent }));
        self.children = children;
    }

    fn sort_as_shown(&mut self, frame: usize, parent: Id, children: &mut [usize]) {
        let source = &self.sources[frame];
        let mut rects = children.iter().filter_map(|&child| source.rect(child)).filter(|rect| rect.area() > 0.0);
        let Some(mut last) = rects.next() else { return };
        if !rects.any(|next| visual_order::is_drawn_before(next, std::mem::replace(&mut last, next))) {
            return;
        }
        let layouts =
            children.iter().enumerate().filter_map(|(place, &child)| Some((place, self.layout(frame, child)?)));
        let layouts: Vec<_> = layouts.filter(|(_, layout)| layout.rect.area() > 0.0).collect();
        let dom = &self.dom;
        let boxed = layouts.into_iter().map(|(place, layout)| visual_order::Child {
            place,
            rect: layout.rect,
            style: dom.style_of(layout),
        });
        let is_left_to_right = *self.is_left_to_right.get_or_init(|| !dom.has_right_to_left_text());
        visual_order::sort(children, dom.style(parent), boxed.collect(), is_left_to_right);
    }

    fn tag(&mut self, part: usize, name: Option<StringIndex>) -> Symbol {
        let name = self.symbol(part, name);
        *self.tags.entry(name).or_insert_with(|| self.dom.add_string(self.dom.string(name).to_ascii_lowercase()))
    }

    /// A pseudo-element has one box for each piece of its `content`.
    fn drawn_text(&mut self, frame: usize, index: usize) -> Symbol {
        let source = &self.sources[frame];
        let Some(first) = source.first_box[index] else { return 0 };
        let boxes = &source.document.layout;
        let mut pieces = (first as usize..boxes.node_index.len())
            .take_while(|&at| boxes.node_index[at] == index)
            .map(|at| self.symbol(source.part, boxes.text.get(at).copied()))
            .filter(|&piece| piece != 0);
        let (first, second) = (pieces.next(), pieces.next());
        if second.is_none() {
            return first.unwrap_or_default();
        }
        let joined = first.into_iter().chain(second).chain(pieces).map(|piece| self.dom.string(piece)).collect();
        self.dom.add_string(joined)
    }

    fn layout(&mut self, frame: usize, index: usize) -> Option<Layout> {
        let source = &self.sources[frame];
        let (part, boxes, at) = (source.part, &source.document.layout, source.first_box[index]? as usize);
        let rect = source.place(*boxes.bounds.get(at)?);
        let values = boxes.styles.get(at)?.as_slice();
        let style = self.styles.get(&(part, values)).copied().unwrap_or_else(|| {
            let parsed = style::parse(std::array::from_fn(|at| self.string(part, values.get(at).copied())));
            let style = self.dom.add_style(parsed);
            self.styles.insert((part, values), style);
            style
        });
        Some(Layout { rect, style, paint_order: boxes.paint_orders.get(at).copied().unwrap_or_default() })
    }
}
