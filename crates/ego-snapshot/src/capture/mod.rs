//! The wire format of `DOMSnapshot.captureSnapshot`. Nothing outside this module knows it.

mod assemble;
mod style;
mod visual_order;

use std::collections::{HashMap, HashSet};

pub(crate) use assemble::assemble;
use serde::Deserialize;
pub(crate) use style::PROPERTIES as STYLE_PROPERTIES;

use crate::model::dom::Omitted;

/// The parameters for `DOMSnapshot.captureSnapshot`.
///
/// `includeDOMRects` would double the time of a capture, so how far a pane scrolls is worked out from boxes instead.
pub fn capture_params() -> serde_json::Value {
    serde_json::json!({ "computedStyles": STYLE_PROPERTIES, "includePaintOrder": true })
}

/// The documents of one renderer process.
#[derive(Clone, Debug, Deserialize)]
pub struct Capture {
    documents: Vec<Document>,
    strings: Vec<String>,
    /// Only in an excerpt.
    rest: Option<Omitted>,
    /// The nodes of an excerpt that still lack their ids.
    #[serde(default)]
    places: Vec<usize>,
    #[serde(skip)]
    listening: HashSet<i64>,
}

impl Capture {
    /// Reads the `result` of a `DOMSnapshot.captureSnapshot` that was sent with [`capture_params`].
    pub fn parse(result_json: &str) -> Result<Capture, serde_json::Error> {
        serde_json::from_str(result_json)
    }

    /// Gives an excerpt the `backendNodeId`s of the nodes that came with it, in their order.
    pub fn with_node_ids(mut self, ids: impl IntoIterator<Item = i64>) -> Capture {
        let ids: HashMap<usize, i64> = self.places.drain(..).zip(ids).collect();
        if let Some(Document { nodes, .. }) = self.documents.first_mut() {
            nodes.backend_node_id = (0..nodes.node_type.len()).map(|at| ids.get(&at).copied().unwrap_or(0)).collect();
        }
        self
    }

    /// Adds the listeners of the process, each as an event's type and a `backendNodeId`. A capture alone knows only
    /// those for clicks and mouse buttons.
    pub fn with_listeners<'a>(mut self, listeners: impl IntoIterator<Item = (&'a str, i64)>) -> Capture {
        const PRESSES: [&str; 6] = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
        self.listening = listeners.into_iter().filter(|(kind, _)| PRESSES.contains(kind)).map(|(_, id)| id).collect();
        self
    }
}

/// One renderer process's share of a tab.
#[derive(Clone, Debug)]
pub struct Part {
    pub capture: Capture,
    /// `None` for the main frame's process, which comes first. Otherwise the index of the parent part, and the
    /// `backendNodeId` of the `<iframe>` in it.
    pub owner: Option<(usize, i64)>,
    /// For each frame id, an opaque token of the document that it holds now.
    pub documents: HashMap<String, String>,
}

/// An index into `Capture::strings`; negative for none.
type StringIndex = i32;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    #[serde(rename = "documentURL")]
    url: StringIndex,
    #[serde(rename = "baseURL")]
    base_url: StringIndex,
    title: StringIndex,
    frame_id: StringIndex,
    nodes: Nodes,
    layout: Boxes,
    scroll_offset_x: f32,
    scroll_offset_y: f32,
    content_width: f32,
    content_height: f32,
}

/// The flat tree, one column a property.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<i32>,
    node_type: Vec<u8>,
    node_name: Vec<StringIndex>,
    node_value: Vec<StringIndex>,
    backend_node_id: Vec<i64>,
    attributes: Vec<Vec<StringIndex>>,
    shadow_root_type: Sparse,
    text_value: Sparse,
    input_value: Sparse,
    input_checked: Sparse,
    option_selected: Sparse,
    content_document_index: Sparse,
    pseudo_type: Sparse,
    is_clickable: Sparse,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Boxes {
    node_index: Vec<usize>,
    styles: Vec<Vec<StringIndex>>,
    bounds: Vec<[f32; 4]>,
    text: Vec<StringIndex>,
    paint_orders: Vec<u32>,
}

/// A column that few nodes have. `index` ascends.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<i32>,
}

impl Sparse {
    fn has(&self, node: usize) -> bool {
        self.index.binary_search(&node).is_ok()
    }

    fn get(&self, node: usize) -> Option<i32> {
        self.value.get(self.index.binary_search(&node).ok()?).copied()
    }
}
