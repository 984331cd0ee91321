//! Writes, for an element, a locator that matches it alone and still does after a reload.

use std::collections::HashMap;
use std::sync::Arc;

use super::css::CssIndex;
use super::redraw::{Fingerprint, Landmarks};
use super::row_identity::RowIdentities;
use super::target::{Segment, Selector};
use crate::model::dom::{Id, Omitted};
use crate::model::link;
use crate::semantics::{Page, role};
use crate::text::is_initials;

/// Past this depth of frames a locator would be longer than it is useful.
const MAX_FRAME_DEPTH: usize = 16;

/// For a longer name, a class that is the element's own makes the better locator.
const LONG_NAME: usize = 30;

/// A frame, a role and a name.
type RoleKey = (usize, &'static str, String);

/// More controls than this with one role and name are those of a list's rows.
const FEW_LOOKALIKES: usize = 8;

/// Whether other elements have an element's role and name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lookalikes {
    None,
    /// A few do, or it is the first of many, or that cannot be told.
    Some,
    /// Many do, and it is not the first.
    Repeated,
}

pub(crate) struct Locators<'a> {
    page: &'a Page,
    css: CssIndex<'a>,
    landmarks: Arc<Landmarks>,
    pub rows: RowIdentities<'a>,
    pub page_url: Option<url::Url>,
    /// The visible links of each frame, and how many lead to each place.
    destinations: HashMap<Id, url::Url>,
    link_counts: HashMap<(usize, String), usize>,
    indexed_roles: Vec<&'static str>,
    same_name: HashMap<RoleKey, Vec<Id>>,
    context_counts: HashMap<RoleKey, HashMap<String, usize>>,
}

impl<'a> Locators<'a> {
    pub fn new(page: &'a Page) -> Self {
        let dom = &page.dom;
        let shown = (0..dom.nodes.len()).filter(|&id| page.visibility[id].shows);
        let destinations: HashMap<_, _> = shown.filter_map(|id| Some((id, link::destination(dom, id)?))).collect();
        let mut link_counts = HashMap::new();
        for (&id, url) in &destinations {
            *link_counts.entry((dom.nodes[id].frame, url.to_string())).or_default() += 1;
        }
        Locators {
            page,
            css: CssIndex::new(dom),
            landmarks: Arc::new(Landmarks::of(page)),
            rows: RowIdentities::new(page),
            page_url: link::page_url(dom),
            destinations,
            link_counts,
            indexed_roles: Vec::new(),
            same_name: HashMap::new(),
            context_counts: HashMap::new(),
        }
    }

    pub fn destination(&self, id: Id) -> Option<&url::Url> {
        self.destinations.get(&id)
    }

    pub fn fingerprint(&self, id: Id, has_row_identity: bool) -> Fingerprint {
        Fingerprint::of(self.page, id, has_row_identity, self.landmarks.clone())
    }

    /// As printed after `loc=`.
    pub fn of(&mut self, id: Id) -> Option<String> {
        let segment = self.segment(id)?;
        self.through_frames(id, &segment)
    }

    /// The locator by role and name, if those single the element out.
    pub fn by_name(&mut self, id: Id) -> Option<String> {
        let key = self.role_key(id).filter(|key| self.same_name[key].len() == 1)?;
        self.through_frames(id, &role_segment(key, None))
    }

    pub fn lookalikes(&mut self, id: Id) -> Lookalikes {
        let Some((own_frame, role, name)) = self.role_key(id) else { return Lookalikes::Some };
        let mut key = (own_frame, role, name);
        let is_first = self.same_name[&key][0] == id;
        let count_in = |frame| {
            key.0 = frame;
            self.same_name.get(&key).map_or(0, Vec::len)
        };
        match (0..self.page.dom.frames.len()).map(count_in).sum() {
            1 => Lookalikes::None,
            count if count > FEW_LOOKALIKES && !is_first => Lookalikes::Repeated,
            _ => Lookalikes::Some,
        }
    }

    fn through_frames(&mut self, mut id: Id, segment: &Segment) -> Option<String> {
        let dom = &self.page.dom;
        let mut path = segment.to_string();
        for _ in 0..MAX_FRAME_DEPTH {
            if dom.nodes[id].frame == 0 {
                return Some(path);
            }
            id = dom.parent(dom.frame(id).root);
            path = format!("{} >> {path}", self.segment(id)?);
        }
        None
    }

    /// Identity first, then content, then surroundings. Position is the last resort.
    fn segment(&mut self, id: Id) -> Option<Segment> {
        let plain = |selector| Segment { selector, nth: None };
        let css = |selector: Option<String>| selector.map(|css| plain(Selector::Css(css)));
        let direct = self.by_destination(id).map(plain).or_else(|| css(self.css.by_identity(id)));
        if let Some(segment) = direct.or_else(|| css(self.css.by_label(id))) {
            return Some(segment);
        }
        if self.page.dom.omitted.is_some() {
            // The other kinds could match something that the excerpt leaves out.
            return self.role_key(id).filter(|key| self.same_name[key].len() == 1).map(|key| role_segment(key, None));
        }
        let Some(key) = self.role_key(id) else { return css(self.css.by_class(id)) };
        let is_alone = self.same_name[&key].len() == 1;
        if is_alone && !key.2.is_empty() {
            let shorter = (key.2.len() > LONG_NAME && self.rows.item(id).is_none()).then(|| self.css.by_class(id));
            return css(shorter.flatten()).or(Some(role_segment(key, None)));
        }
        if !is_alone && let Some(context) = self.unique_context(id, &key) {
            let (_, role, name) = key;
            return Some(plain(Selector::RoleIn { role: role.to_owned(), name: Some(name), context }));
        }
        let by_markup = self.css.by_tag(id).or_else(|| self.css.by_class(id)).or_else(|| self.css.by_field_name(id));
        css(by_markup.or_else(|| self.css.by_setting(id).filter(|_| !is_alone))).or_else(|| {
            let nth = self.same_name[&key].binary_search(&id).ok().filter(|_| !is_alone);
            Some(role_segment(key, nth))
        })
    }

    fn by_destination(&self, id: Id) -> Option<Selector> {
        let url = self.destinations.get(&id).filter(|_| self.page.dom.omitted.is_none())?;
        let is_alone = self.link_counts[&(self.page.dom.nodes[id].frame, url.to_string())] == 1;
        (is_alone && link::is_place(url))
            .then(|| Selector::Href(link::escaped(&link::relative(url, self.page_url.as_ref()))))
    }

    /// `None` if `role:` cannot find the element.
    fn role_key(&mut self, id: Id) -> Option<RoleKey> {
        let page = self.page;
        let role = Some(page.roles[id]).filter(|role| !role.is_empty() && page.visibility[id].shows)?;
        // An excerpt can vouch that a name is unique only if it holds every element of that role.
        let holds_all = |omitted: &Omitted| omitted.has_all_controls && role::is_control(role) && role != "link";
        if !page.dom.omitted.as_ref().is_none_or(holds_all) {
            return None;
        }
        // Nor does it hold the words beside the controls that are off screen.
        if page.dom.omitted.is_some() && page.name(id).adjacent.is_some() {
            return None;
        }
        let key = |id: Id| (page.dom.nodes[id].frame, role, page.locator_name(id));
        if !self.indexed_roles.contains(&role) {
            self.indexed_roles.push(role);
            for other in
                (0..page.roles.len()).filter(|&other| page.roles[other] == role && page.visibility[other].shows)
            {
                self.same_name.entry(key(other)).or_default().push(other);
            }
        }
        Some(key(id))
    }

    fn unique_context(&mut self, id: Id, key: &RoleKey) -> Option<String> {
        if !self.context_counts.contains_key(key) {
            let mut counts = HashMap::new();
            for context in self.same_name[key].iter().flat_map(|&other| self.rows.contexts(other)) {
                *counts.entry(context).or_default() += 1;
            }
            self.context_counts.insert(key.clone(), counts);
        }
        let is_telling = |context: &String| self.context_counts[key].get(context) == Some(&1) && !is_initials(context);
        self.rows.contexts(id).into_iter().find(is_telling)
    }
}

fn role_segment((_, role, name): RoleKey, nth: Option<usize>) -> Segment {
    Segment { selector: Selector::Role { role: role.to_owned(), name: Some(name) }, nth: nth.map(usize::cast_signed) }
}
