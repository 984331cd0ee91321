//! Code editors that take keys in a hidden field and paint their text elsewhere.

use crate::model::dom::{Dom, Id};
use crate::model::flow::Flow;
use crate::model::geometry::Y;
use crate::model::visibility::Visibility;

/// The class of an editor's root, and of its lines.
const EDITORS: [(&str, &str); 4] = [
    ("monaco-editor", "view-line"),
    ("CodeMirror", "CodeMirror-line"),
    ("ace_editor", "ace_line"),
    ("cm-content", "cm-line"),
];

pub(crate) fn root_classes() -> impl Iterator<Item = &'static str> {
    EDITORS.into_iter().map(|(root, _)| root)
}

fn line_class(dom: &Dom, id: Id) -> Option<&'static str> {
    dom.classes(id).find_map(|class| Some(EDITORS.iter().find(|(root, _)| *root == class)?.1))
}

fn lines(dom: &Dom, id: Id) -> impl Iterator<Item = Id> {
    let class = line_class(dom, id);
    let candidates = if class.is_some() { dom.descendants(id) } else { 0..0 };
    candidates.filter(move |&line| dom.classes(line).any(|other| Some(other) == class))
}

pub(crate) fn is_code_editor(dom: &Dom, id: Id) -> bool {
    dom.tag(id) == "div" && lines(dom, id).next().is_some()
}

/// CodeMirror 6 draws its line numbers outside the element that we take for the editor.
pub(crate) fn hide_line_numbers(dom: &Dom, visibility: &mut [Visibility]) {
    let is_gutter = |&id: &Id| dom.tag(id) == "div" && dom.classes(id).any(|class| class == "cm-gutters");
    (0..dom.nodes.len())
        .filter(is_gutter)
        .for_each(|gutter| visibility[dom.subtree(gutter)].fill(Visibility::default()));
}

/// The field that takes the keys, which carries the editor's label.
pub(crate) fn input(dom: &Dom, editor: Id) -> Option<Id> {
    let is_input = |&id: &Id| dom.tag(id) == "textarea" || dom.attribute(id, "role") == Some("textbox");
    dom.subtree(editor).find(is_input)
}

/// The lines that the editor has drawn, top to bottom. They scroll by script, so clipping hides none of them.
pub(crate) fn text(dom: &Dom, visibility: &[Visibility], editor: Id) -> String {
    let mut lines: Vec<Id> = lines(dom, editor).filter(|&line| visibility[line].rendered).collect();
    lines.sort_by(|&a, &b| dom.rect(a).start[Y].total_cmp(&dom.rect(b).start[Y]));
    let read = |line| {
        let mut flow = Flow::default();
        dom.walk(line).for_each(|visit| flow.visit(dom, visit, |id| visibility[id].rendered));
        flow.take().trim_end().to_owned()
    };
    lines.into_iter().map(read).collect::<Vec<_>>().join("\n")
}

/// Whether the editor holds more lines than it has drawn.
pub(crate) fn is_partial(dom: &Dom, editor: Id) -> bool {
    let drawn: f32 = lines(dom, editor).map(|line| dom.rect(line).size(Y)).sum();
    let sheet = lines(dom, editor).next().map_or(0.0, |line| dom.rect(dom.parent(line)).size(Y));
    let window = dom.rect(editor).size(Y);
    dom.children(editor).any(|child| dom.classes(child).any(|class| class == "cm-gap"))
        || (drawn >= window * 0.9 && sheet > drawn + window)
}
