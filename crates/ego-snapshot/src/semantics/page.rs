//! One moment of a tab, and the questions that can be asked of it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::name::Name;
use super::usable::{self, Usage};
use super::{editor, role};
use crate::capture::{Part, assemble};
use crate::model::dom::{Dom, Id, NodeRef};
use crate::model::flow::Flow;
use crate::model::geometry::{X, Y};
use crate::model::labels::Labels;
use crate::model::scroll::{self, Scroll};
use crate::model::visibility::{self, Visibility};

/// One moment of a tab, with all its frames and shadow roots.
#[derive(Debug)]
pub struct Page {
    pub(crate) dom: Dom,
    pub(crate) visibility: Vec<Visibility>,
    pub(crate) roles: Vec<&'static str>,
    pub(crate) usage: Vec<Usage>,
    pub(crate) labels: Labels,
    pub(crate) panes: HashMap<Id, Scroll>,
    pub(crate) names: Vec<OnceLock<Box<Name>>>,
    pub(crate) focus: Option<Id>,
    pub(crate) invalid: HashSet<Id>,
    pub(crate) mixed: HashSet<Id>,
    /// Hidden controls that appear under the pointer.
    pub(crate) on_hover: HashSet<Id>,
    pub(crate) has_disabled_elements: bool,
    device_pixel_ratio: f32,
}

/// Whether a page can attach a shadow root to an element with this tag.
pub fn may_host_shadow_root(tag: &str) -> bool {
    const HOSTS: &str = "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";
    tag.contains('-') || HOSTS.split(' ').any(|host| host == tag)
}

impl Page {
    /// Joins the captures of a tab's renderer processes, the main frame's first.
    pub fn new(parts: Vec<Part>) -> Page {
        let mut dom = assemble(parts);
        let mut labels = Labels::new(&dom);
        dom.drop_sensitive_values(&labels);
        let mut visibility = visibility::compute(&dom, &mut labels);
        editor::hide_line_numbers(&dom, &mut visibility);
        let mut roles: Vec<_> = (0..dom.nodes.len()).map(|id| role::of(&dom, id)).collect();
        let panes = scroll::panes(&dom, &visibility);
        let usage = usable::compute(&dom, &visibility, &labels, &panes, &mut roles);
        let names = std::iter::repeat_with(OnceLock::new).take(dom.nodes.len()).collect();
        let (invalid, mixed, on_hover) = Default::default();
        Page {
            has_disabled_elements: dom.has_any_attribute(|name| name.ends_with("disabled")),
            dom,
            visibility,
            roles,
            usage,
            labels,
            panes,
            names,
            focus: None,
            invalid,
            mixed,
            on_hover,
            device_pixel_ratio: 1.0,
        }
    }

    /// Marks the element that has the keyboard focus, which a capture does not tell.
    pub fn with_focus(mut self, node: NodeRef) -> Page {
        self.focus = self.dom.lookup(&node);
        self
    }

    /// Marks the fields that match `:user-invalid`. A capture shows only `aria-invalid`.
    pub fn with_invalid(mut self, nodes: &[NodeRef]) -> Page {
        self.invalid = self.ids_of(nodes);
        self
    }

    /// Drops the values of password fields that now show their text. A capture cannot tell what they were.
    pub fn with_revealed_passwords(mut self, nodes: &[NodeRef]) -> Page {
        for id in self.ids_of(nodes) {
            if !self.dom.nodes[id].holds_secret {
                self.dom.forget_value(id);
            }
        }
        self
    }

    /// Marks the checkboxes that match `:indeterminate`.
    pub fn with_mixed(mut self, nodes: &[NodeRef]) -> Page {
        self.mixed = self.ids_of(nodes);
        self
    }

    /// Hides SVG texts that a style sheet leaves with neither fill nor stroke. A capture shows only their markup.
    pub fn with_unpainted(mut self, nodes: &[NodeRef]) -> Page {
        for element in self.ids_of(nodes) {
            self.dom
                .children(element)
                .filter(|&id| !self.dom.is_element(id))
                .for_each(|text| self.visibility[text].fade());
            if !self.dom.descendants(element).any(|inner| self.dom.is_element(inner)) {
                self.visibility[element].fade();
            }
        }
        self
    }

    /// Marks the hidden controls that a style sheet shows under the pointer.
    pub fn with_hover_controls(mut self, nodes: &[NodeRef]) -> Page {
        self.on_hover = self.ids_of(nodes);
        self.on_hover.retain(|&id| !self.visibility[id].shows);
        for &id in &self.on_hover {
            self.roles[id] = if self.roles[id].is_empty() { "clickable" } else { self.roles[id] };
        }
        self
    }

    fn ids_of(&self, nodes: &[NodeRef]) -> HashSet<Id> {
        if nodes.is_empty() { HashSet::new() } else { self.dom.lookup_all(nodes).into_iter().collect() }
    }

    /// Gives the top window's `innerWidth`. A capture is in device pixels. With this width, distances are reported in
    /// CSS pixels.
    pub fn with_viewport(mut self, css_width: f64) -> Page {
        let ratio = self.dom.frames[0].viewport.size(X) / css_width as f32;
        if ratio.is_normal() {
            self.device_pixel_ratio = ratio;
        }
        self
    }

    /// At least one node inside each closed shadow root.
    pub fn closed_root_members(&self) -> Vec<NodeRef> {
        let dom = &self.dom;
        // The flat tree does not show where one closed root starts inside another, so any possible host counts.
        let is_member = |&id: &Id| dom.nodes[id].in_closed_root && dom.is_element(id);
        let hosts = (0..dom.nodes.len()).filter_map(|id| Some((id, dom.children(id).find(is_member)?)));
        hosts.filter(|&(host, _)| may_host_shadow_root(dom.tag(host))).map(|(_, member)| dom.node_ref(member)).collect()
    }

    /// Whether some content had no layout (`content-visibility: auto`, far from the viewport), so that what is visible
    /// in it was judged from markup alone. Measuring its elements in the page lays them out.
    pub fn has_undrawn_content(&self) -> bool {
        self.dom.has_undrawn_content
    }

    /// Whether something may lie over something else. An excerpt cannot tell which is on top.
    pub fn depends_on_paint_order(&self) -> bool {
        visibility::depends_on_paint_order(&self.dom, &self.visibility)
    }

    /// The dialog that a person is now working in: it says that it is modal, or it holds the focus.
    pub(crate) fn active_dialog(&self) -> Option<Id> {
        let dom = &self.dom;
        let is_active = |&id: &Id| {
            let has_focus = self.focus.is_some_and(|focus| dom.subtree(id).contains(&focus));
            let is_open = matches!(self.roles[id], "dialog" | "alertdialog") && self.visibility[id].on_screen;
            is_open && !self.visibility[id].covered && (has_focus || dom.is_true(id, "aria-modal"))
        };
        (0..dom.nodes.len()).filter(is_active).max_by_key(|&id| dom.paint_order(id))
    }

    pub(crate) fn heading_level(&self, heading: Id) -> usize {
        let by_tag = || self.dom.tag(heading).strip_prefix('h')?.parse().ok();
        self.dom.number(heading, "aria-level").or_else(by_tag).unwrap_or(2).clamp(1, 6)
    }

    pub(crate) fn visible_text(&self, id: Id) -> String {
        Flow::read(&self.dom, &self.visibility, id)
    }

    pub(crate) fn is_visible_text(&self, id: Id) -> bool {
        visibility::is_visible_text(&self.dom, &self.visibility, id)
    }

    pub(crate) fn css_pixels(&self, device_pixels: f32) -> f64 {
        f64::from(device_pixels / self.device_pixel_ratio)
    }

    /// `[x, y, width, height]` of what a person would point at.
    pub(crate) fn css_rect(&self, id: Id) -> [f64; 4] {
        let target = self.labels.stand_in_for(id).unwrap_or(id);
        let seen = self.dom.subtree(target).find(|&inner| self.visibility[inner].visible);
        let rect = self.dom.rect(seen.unwrap_or(target));
        [rect.start[X], rect.start[Y], rect.size(X), rect.size(Y)].map(|length| self.css_pixels(length))
    }
}
