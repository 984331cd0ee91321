//! Drops the values of sensitive fields from the model, before anything reads it.

use super::dom::{Dom, Id, Kind};
use super::labels::Labels;
use crate::sensitive::Field;

impl Dom {
    pub fn drop_sensitive_values(&mut self, labels: &Labels) {
        for id in 0..self.nodes.len() {
            if self.is_sensitive(id, labels) {
                self.forget_value(id);
            } else if self.nodes[id].kind == Kind::Text && self.style(id).masks_text {
                self.nodes[id].value = 0;
            }
        }
    }

    pub fn is_sensitive(&self, id: Id, labels: &Labels) -> bool {
        if !matches!(self.tag(id), "input" | "textarea") {
            return false;
        }
        let own_labels = labels.of(id).iter().copied().chain(labels.listed(self, id, "aria-labelledby"));
        let texts: Vec<_> = own_labels.map(|label| self.text_around(label, id)).collect();
        let labels = texts.iter().map(String::as_str).collect();
        Field { attributes: self.attributes(id).collect(), labels, masked: self.style(id).masks_text }.is_sensitive()
    }

    /// The text of a label, without that of its field and of a "show" button in it.
    fn text_around(&self, label: Id, field: Id) -> String {
        let is_in_control = |id| {
            let mut inside_label = self.ancestors(id).take_while(|&outer| outer != label);
            inside_label.any(|outer| outer == field || matches!(self.tag(outer), "button" | "a"))
        };
        let texts = self.descendants(label).filter(|&id| self.nodes[id].kind == Kind::Text && !is_in_control(id));
        texts.map(|id| self.value(id)).collect::<Vec<_>>().join(" ")
    }

    /// Once the value is gone from the model, no name, locator or table can leak it.
    pub fn forget_value(&mut self, id: Id) {
        self.nodes[id].holds_secret = !self.value(id).is_empty();
        for inner in self.subtree(id) {
            self.nodes[inner].value = 0;
        }
        for at in self.nodes[id].attributes.clone() {
            if self.string(self.attributes[at as usize][0]).contains("value") {
                self.attributes[at as usize][1] = 0;
            }
        }
    }
}
