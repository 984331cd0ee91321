//! The on or off state of a control whose markup has no role or attribute for it.

use super::{Page, role};
use crate::model::dom::Id;
use crate::model::geometry::{X, Y};

const STATE_ATTRIBUTES: [&str; 4] = ["aria-checked", "aria-pressed", "aria-selected", "aria-current"];
const ACTIVE_WORDS: [&str; 7] = ["active", "selected", "checked", "pressed", "current", "toggled", "on"];

impl Page {
    /// `on` or `off` for what is drawn as a switch, and `active` for a control that its author marks so.
    pub(super) fn drawn_state(&self, id: Id) -> Option<&'static str> {
        let dom = &self.dom;
        let is_stated = role::is_checkable(self.roles[id]) || STATE_ATTRIBUTES.iter().any(|name| dom.has(id, name));
        if !self.usage[id].usable || role::is_field(self.roles[id]) || is_stated {
            return None;
        }
        let modifiers =
            dom.classes(id).map(|class| class.rsplit("--").next().unwrap_or(class).trim_start_matches("is-"));
        let is_marked = modifiers.chain(dom.attribute(id, "data-state")).any(|word| ACTIVE_WORDS.contains(&word));
        self.knob_state(id).or(is_marked.then_some("active"))
    }

    /// A switch is a wide track that holds nothing but a square knob, at one end.
    fn knob_state(&self, track: Id) -> Option<&'static str> {
        let dom = &self.dom;
        let mut parts = dom.descendants(track).take(8).filter(|&part| dom.rect(part).area() > 0.0);
        let knob = parts.next().filter(|&knob| dom.style(knob).background.alpha > 0.0 && parts.next().is_none())?;
        let (outer, inner) = (dom.rect(track), dom.rect(knob));
        let is_switch = (1.5..2.6).contains(&(outer.size(X) / outer.size(Y)))
            && (inner.size(X) - inner.size(Y)).abs() < 1.0
            && inner.size(Y) > outer.size(Y) / 2.0;
        let lean = (inner.start[X] - outer.start[X]) - (outer.end[X] - inner.end[X]);
        if !is_switch || lean.abs() < inner.size(X) / 2.0 {
            return None;
        }
        let is_mirrored = dom.lineage(track).find_map(|outer| dom.attribute(outer, "dir")) == Some("rtl");
        Some(if (lean > 0.0) != is_mirrored { "on" } else { "off" })
    }
}
