//! An excerpt is a capture of the viewport alone. A script in the page writes it, in the format of a capture.

use crate::capture::STYLE_PROPERTIES;
use crate::locate::css;
use crate::semantics::{closed_list, editor, role};

/// What the script in the page must record to write an excerpt.
pub fn excerpt_params(frame_id: &str) -> serde_json::Value {
    let written: Vec<_> =
        role::controls().filter(|&role| role != "link").map(|role| format!("[role~={role} i]")).collect();
    let controls =
        format!("button,input:not([type=hidden]),select,textarea,summary,[contenteditable],{}", written.join(","));
    let editors: String = editor::root_classes().map(|class| format!(",.{class}")).collect();
    serde_json::json!({
        "frameId": frame_id,
        "styles": STYLE_PROPERTIES,
        "attributes": Vec::from_iter(css::indexed_attributes()),
        "controls": format!("{controls}{editors}"),
        "lists": closed_list::selector(),
        "indivisible": format!("{controls}{editors},a,canvas,label,svg,tr,[role=link],[role=row],[role=listbox]"),
    })
}
