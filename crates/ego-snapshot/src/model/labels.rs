//! Which elements label which.

use std::collections::HashMap;

use super::dom::{Dom, Id};

/// How far into a `<label>` its control is looked for.
const MAX_LABEL_NODES: usize = 2000;

#[derive(Debug, Default)]
pub(crate) struct Labels {
    /// For each frame, the elements with each `id`. Shadow roots repeat them.
    by_id: Vec<HashMap<String, Vec<Id>>>,
    of_control: HashMap<Id, Vec<Id>>,
    control_of: HashMap<Id, Id>,
    /// The visible label through which a hidden input is used.
    stand_ins: HashMap<Id, Id>,
}

impl Labels {
    pub fn new(dom: &Dom) -> Labels {
        let mut labels = Labels { by_id: vec![HashMap::new(); dom.frames.len()], ..Labels::default() };
        for (id, node) in dom.nodes.iter().enumerate() {
            if let Some(name) = dom.attribute(id, "id") {
                labels.by_id[node.frame].entry(name.to_owned()).or_default().push(id);
            }
        }
        for label in (0..dom.nodes.len()).filter(|&id| dom.tag(id) == "label") {
            let control = match dom.attribute(label, "for") {
                Some(name) => labels.element(dom, label, name).filter(|&id| is_labelable(dom, id)),
                None => dom.descendants(label).take(MAX_LABEL_NODES).find(|&id| is_labelable(dom, id)),
            };
            if let Some(control) = control {
                labels.of_control.entry(control).or_default().push(label);
                labels.control_of.insert(label, control);
            }
        }
        labels
    }

    pub(super) fn set_stand_in(&mut self, input: Id, label: Id) {
        self.stand_ins.insert(input, label);
    }

    /// The element with this `id` that is nearest to `from` in the tree, which stands for "in the same shadow root".
    pub fn element(&self, dom: &Dom, from: Id, name: &str) -> Option<Id> {
        let candidates = self.by_id[dom.nodes[from].frame].get(name)?;
        let first_within = |outer: Id| {
            let first = *candidates.get(candidates.partition_point(|&id| id < outer))?;
            dom.subtree(outer).contains(&first).then_some(first)
        };
        let nearest = if candidates.len() > 1 { dom.ancestors(from).take(32).find_map(first_within) } else { None };
        nearest.or(candidates.first().copied())
    }

    /// The elements that an attribute such as `aria-labelledby` lists.
    pub fn listed(&self, dom: &Dom, id: Id, attribute: &str) -> Vec<Id> {
        let names = dom.attribute(id, attribute).unwrap_or_default().split_ascii_whitespace();
        names.take(16).filter_map(|name| self.element(dom, id, name)).collect()
    }

    pub fn of(&self, control: Id) -> &[Id] {
        self.of_control.get(&control).map_or(&[], Vec::as_slice)
    }

    pub fn control_of(&self, label: Id) -> Option<Id> {
        self.control_of.get(&label).copied()
    }

    pub fn stand_in_for(&self, input: Id) -> Option<Id> {
        self.stand_ins.get(&input).copied()
    }

    /// The hidden input that is used through this label.
    pub fn stood_in_by(&self, label: Id) -> Option<Id> {
        self.control_of(label).filter(|&input| self.stand_in_for(input) == Some(label))
    }
}

fn is_labelable(dom: &Dom, id: Id) -> bool {
    matches!(dom.tag(id), "input" | "select" | "textarea" | "button" | "meter" | "output" | "progress")
        && dom.input_type(id) != "hidden"
}
