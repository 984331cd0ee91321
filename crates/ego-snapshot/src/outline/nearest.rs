//! What a page has in place of an element that is not there, so that a wrong guess costs no extra look.

use super::build;
use super::line::{Item, Line};
use super::refs::RefMap;
use crate::locate::locator::Locators;
use crate::model::dom::Id;
use crate::semantics::{Page, role};
use crate::text::clip;

const MOST_SHOWN: usize = 8;
/// Words of the target's syntax, which say nothing of the element.
const SYNTAX: &[&str] = &["loc", "css", "role", "name", "text", "xpath", "type", "id", "in"];
/// What a guessed selector may have meant.
const NAMING_ATTRIBUTES: [&str; 4] = ["id", "name", "placeholder", "title"];
/// Any two names are this much alike by chance.
const CHANCE_LIKENESS: f64 = 0.35;
const MAX_NAME_CHARS: usize = 60;

fn words(text: &str) -> String {
    let lower = clip(text, 200).to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !SYNTAX.contains(word));
    words.collect::<Vec<_>>().join(" ")
}

impl Page {
    /// The page's title line, then its controls that are most like the target, or else nearest to the focus. Their refs
    /// work from now on, and earlier ones stay.
    pub fn nearest(&self, target: &str, wants_field: bool, refs: &mut RefMap) -> Vec<String> {
        let mut lines = build::lines(self, 0, false);
        let mut controls: Vec<&mut Item> =
            lines.iter_mut().flat_map(Line::items).filter(|item| item.has_ref && !self.is_covered(item.node)).collect();
        let focus = self.focus.filter(|&id| !matches!(self.dom.tag(id), "html" | "body"));
        let start = focus.or_else(|| self.roles.iter().position(|role| *role == "main")).unwrap_or_default();
        let centre = controls.partition_point(|item| item.node < start);
        let wanted = words(target);
        // After a fill, the next target is most often the button that sends the form, however far down it is.
        let form = focus.and_then(|focus| self.dom.ancestors(focus).find(|&outer| self.dom.tag(outer) == "form"));
        let last_submit = form.and_then(|form| self.dom.descendants(form).rfind(|&id| self.is_submit_button(id)));
        let submits = |id: Id| Some(id) == last_submit;
        let score = |(place, item): (usize, &&mut Item)| {
            let likeness = Some(self.likeness(&wanted, item)).filter(|likeness| *likeness > CHANCE_LIKENESS);
            let is_suitable = if wants_field { role::is_field(self.roles[item.node]) } else { submits(item.node) };
            let suits = if is_suitable { 0.5 } else { 0.0 };
            // Forms and menus go on from the focus.
            let distance = if place < centre { 2 * (centre - place) } else { place - centre };
            (likeness.unwrap_or_default() + suits + CHANCE_LIKENESS / (1.0 + distance as f64 / 10.0), place)
        };
        let mut ranking: Vec<(f64, usize)> = controls.iter().enumerate().map(score).collect();
        ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut locators = Locators::new(self);
        let describe = |&(_, place): &(f64, usize)| {
            let item = &mut *controls[place];
            (item.name, item.is_bare) = (clip(&item.name, MAX_NAME_CHARS), false);
            self.give_ref(item, &mut locators, refs);
            // A plain name is all that a next guess needs.
            item.loc.take_if(|loc| loc.starts_with("role:") && !loc.contains("[in=") && !loc.contains("nth="));
            let mut line = String::new();
            item.write(&mut line);
            line
        };
        [self.title_line()].into_iter().chain(ranking.iter().take(MOST_SHOWN).map(describe)).collect()
    }

    fn is_submit_button(&self, id: Id) -> bool {
        let dom = &self.dom;
        let is_default_button = dom.tag(id) == "button" && matches!(dom.attribute(id, "type"), None | Some("submit"));
        self.usage[id].usable && (is_default_button || matches!(dom.input_type(id), "submit" | "image"))
    }

    fn likeness(&self, wanted: &str, item: &Item) -> f64 {
        let with_role = format!("{} {}", item.role, item.name);
        let names = [item.name.as_str(), &with_role].into_iter().chain(self.naming_attributes(item.node));
        names.map(|name| strsim::sorensen_dice(wanted, &words(name))).fold(0.0, f64::max)
    }

    fn naming_attributes(&self, id: Id) -> impl Iterator<Item = &str> {
        NAMING_ATTRIBUTES.into_iter().filter_map(move |name| self.dom.attribute(id, name))
    }
}
