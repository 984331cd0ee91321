//! The on or off state of a control whose markup has no role or attribute for it.

use super::{Page, role};
use crate::model::dom::Id;
use crate::model::geometry::{X, Y};
use crate::model::style::Color;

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
        if let Some((knob, is_at_far_end)) = self.knob_of(id) {
            return self.switch_state(id, knob, is_at_far_end).map(|is_on| if is_on { "on" } else { "off" });
        }
        let modifiers =
            dom.classes(id).map(|class| class.rsplit("--").next().unwrap_or(class).trim_start_matches("is-"));
        modifiers.chain(dom.attribute(id, "data-state")).any(|word| ACTIVE_WORDS.contains(&word)).then_some("active")
    }

    /// Goes by the side of the knob, the colour and the words, and gives `None` if they conflict. The helpers judge
    /// alike, in drawn-toggles.js.
    fn switch_state(&self, track: Id, knob: Id, side: bool) -> Option<bool> {
        let colour = colour_state(self.dom.style(track).background, self.dom.style(knob).background);
        let worded = self.worded_state(track, side);
        let state = worded.unwrap_or(side);
        (colour.is_none_or(|colour| colour == state) || worded == Some(side)).then_some(state)
    }

    /// What the classes of a switch say, or else the words beside it.
    fn worded_state(&self, track: Id, is_at_far_end: bool) -> Option<bool> {
        let dom = &self.dom;
        let names = || dom.classes(track).chain(dom.attribute(track, "data-state"));
        let is_plain = |name: &&str| !(name.contains(':') || name.contains("not") || name.contains("on-off"));
        let has = |words: [&str; 3]| {
            names().filter(is_plain).filter_map(|name| name.rsplit(['-', '_']).next()).any(|end| words.contains(&end))
        };
        let (is_on, is_off) = (has(["on", "active", "checked"]), has(["off", "inactive", "unchecked"]));
        let said = |sibling: Option<Id>| {
            let text = self.visible_text(sibling.filter(|&id| dom.subtree(id).len() < 8)?);
            ["off", "on"].iter().position(|word| text.trim().eq_ignore_ascii_case(word)).map(|at| at == 1)
        };
        let near = said(dom.preceding_siblings(track).find(|&id| dom.is_element(id)));
        let far = said(dom.following_siblings(track).find(|&id| dom.is_element(id)));
        (is_on != is_off).then_some(is_on).or(if is_at_far_end { far.or(near) } else { near.or(far) })
    }

    /// A switch is a wide track that holds nothing but a square knob, at one end. True is the far end.
    fn knob_of(&self, track: Id) -> Option<(Id, bool)> {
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
        Some((knob, (lean > 0.0) != is_mirrored))
    }
}

/// A coloured track says on, and a grey one with a plain knob says off. Red, black and white say nothing.
fn colour_state(track: Color, knob: Color) -> Option<bool> {
    let is_vivid = |[red, green, blue]: [u8; 3]| red.max(green).max(blue) - red.min(green).min(blue) > 60;
    let own @ [red, green, blue] = track.rgb.filter(|_| track.alpha > 0.0)?;
    if is_vivid(own) {
        return (f32::from(red) <= 1.6 * f32::from(green.max(blue))).then_some(true);
    }
    ((70..=245).contains(&green) && !knob.rgb.is_some_and(is_vivid)).then_some(false)
}
