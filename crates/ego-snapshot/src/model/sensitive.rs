//! Which fields are sensitive. Their values are dropped from the model before anything reads it.

use super::dom::{Dom, Id, Kind};

impl Dom {
    pub(super) fn drop_sensitive_values(&mut self) {
        for id in 0..self.nodes.len() {
            if self.is_password(id) {
                self.forget_value(id);
            } else if self.nodes[id].kind == Kind::Text && self.style(id).masks_text {
                self.nodes[id].value = 0;
            }
        }
    }

    /// Also true of a field whose "show password" button has turned it into plain text.
    fn is_password(&self, id: Id) -> bool {
        if !matches!(self.input_type(id), "text" | "password" | "tel" | "number") && self.tag(id) != "textarea" {
            return false;
        }
        let names_password = |attribute| {
            let name = self.attribute(id, attribute).unwrap_or_default().to_ascii_lowercase();
            let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
            ["password", "passwd", "passphrase"].iter().any(|word| name.ends_with(word))
        };
        self.input_type(id) == "password"
            || self.style(id).masks_text
            || ["autocomplete", "name", "id"].into_iter().any(names_password)
    }

    /// Once the value is gone from the model, no name, locator or table can leak it.
    fn forget_value(&mut self, id: Id) {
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
