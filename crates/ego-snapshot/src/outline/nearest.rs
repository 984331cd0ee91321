//! What a page has in place of an element that is not there, so that a wrong guess costs no extra look.

use std::collections::HashMap;

use super::areas::{self, Area};
use super::build;
use super::line::{Form, Item, Line};
use super::refs::RefMap;
use crate::locate::locator::{Locators, Lookalikes};
use crate::model::dom::Id;
use crate::semantics::{Page, role};
use crate::text::clip;

const MOST_SHOWN: usize = 5;
const MOST_WITH_ONE_NAME: usize = 2;
/// Words of the target's syntax, which say nothing of the element.
const SYNTAX: &[&str] = &["loc", "css", "role", "name", "text", "xpath", "type", "id", "in"];
/// What a guessed selector may have meant.
const NAMING_ATTRIBUTES: [&str; 4] = ["id", "name", "placeholder", "title"];
/// Any two names are this much alike by chance.
const CHANCE_LIKENESS: f64 = 0.35;
const MAX_NAME_CHARS: usize = 60;

/// What kind of control would help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Control,
    Field,
    /// One in whatever lies over the page, to close it with.
    Cover,
}

/// An element is described as `div.item "Save"`, and a role locator has its name in quotes too.
fn quoted_part(target: &str) -> &str {
    target.split('"').nth(1).unwrap_or(target)
}

fn words(text: &str) -> String {
    let lower = clip(text, 200).to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !SYNTAX.contains(word));
    words.collect::<Vec<_>>().join(" ")
}

impl Page {
    /// The page's title line, then its controls that are most like the target, or else nearest to the focus. Their refs
    /// work from now on, and earlier ones stay.
    pub fn nearest(&self, target: &str, need: Need, refs: &mut RefMap) -> Vec<String> {
        let mut lines = build::lines(self, 0, false);
        let mut controls: Vec<&mut Item> = lines
            .iter_mut()
            .flat_map(Line::items)
            .filter(|item| item.has_ref && !item.is_container() && !self.is_covered(item.node))
            .collect();
        let focus = self.focus.filter(|&id| !matches!(self.dom.tag(id), "html" | "body"));
        let start = focus.or_else(|| self.roles.iter().position(|role| *role == "main")).unwrap_or_default();
        let centre = controls.partition_point(|item| item.node < start);
        let (wanted, areas) = (words(quoted_part(target)), areas::of_nodes(self));
        // After a fill, the next target is most often the button that sends the form, however far down it is.
        let form = focus.and_then(|focus| self.dom.ancestors(focus).find(|&outer| self.dom.tag(outer) == "form"));
        let last_submit = match form {
            Some(form) => self.dom.descendants(form).rfind(|&id| self.is_submit_button(id)),
            None => self.only_submit_button(start),
        };
        let submits = |id: Id| Some(id) == last_submit;
        let score = |(place, item): (usize, &&mut Item)| {
            let likeness = Some(self.likeness(&wanted, item)).filter(|likeness| *likeness > CHANCE_LIKENESS);
            let suits = match need {
                Need::Cover if areas[item.node] <= Area::Message => {
                    if self.takes_input(item.node) {
                        1.0
                    } else {
                        2.0
                    }
                }
                _ if areas[item.node] == Area::Navigation => -0.1,
                Need::Field if role::is_field(self.roles[item.node]) => 0.5,
                Need::Control if submits(item.node) => 0.5,
                _ => 0.0,
            };
            // Forms and menus go on from the focus.
            let distance = if place < centre { 2 * (centre - place) } else { place - centre };
            (likeness.unwrap_or_default() + suits + CHANCE_LIKENESS / (1.0 + distance as f64 / 10.0), place)
        };
        let mut ranking: Vec<(f64, usize)> = controls.iter().enumerate().map(score).collect();
        ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut locators = Locators::new(self);
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let adds_something = |&place: &usize| {
            *counts.entry(&controls[place].name).and_modify(|count| *count += 1).or_insert(1) <= MOST_WITH_ONE_NAME
        };
        let mut places: Vec<usize> =
            ranking.iter().map(|&(_, place)| place).filter(adds_something).take(MOST_SHOWN).collect();
        let submit = controls.iter().position(|item| submits(item.node));
        places.extend(submit.filter(|submit| !places.contains(submit)));
        let describe = |place: usize| {
            let item = &mut *controls[place];
            (item.name, item.is_bare) = (clip(&item.name, MAX_NAME_CHARS), false);
            self.give_ref(item, &mut locators, refs);
            item.shows_loc = locators.lookalikes(item.node) != Lookalikes::None;
            let mut line = String::new();
            item.write(&mut line, Form::Bare);
            line
        };
        [self.title_line()].into_iter().chain(places.into_iter().map(describe)).collect()
    }

    /// The one button that sends a form, from `start` on.
    fn only_submit_button(&self, start: Id) -> Option<Id> {
        let is_in_form = |&id: &Id| self.dom.ancestors(id).any(|outer| self.dom.tag(outer) == "form");
        let mut buttons = (start..self.roles.len()).filter(|&id| self.is_submit_button(id)).filter(is_in_form);
        buttons.next().filter(|_| buttons.next().is_none())
    }

    fn likeness(&self, wanted: &str, item: &Item) -> f64 {
        let with_role = format!("{} {}", item.role, item.name);
        // The target may be an option of a closed list, which this control opens, or the words beside that.
        let mut options = self.closed_options(item.node);
        let labels = if options.is_empty() { Vec::new() } else { self.adjacent_labels(item.node) };
        options.extend(labels.into_iter().map(|label| label.text));
        let names = [item.name.as_str(), &with_role].into_iter().chain(self.naming_attributes(item.node));
        names
            .chain(options.iter().map(String::as_str))
            .map(|name| strsim::sorensen_dice(wanted, &words(name)))
            .fold(0.0, f64::max)
    }

    fn naming_attributes(&self, id: Id) -> impl Iterator<Item = &str> {
        NAMING_ATTRIBUTES.into_iter().filter_map(move |name| self.dom.attribute(id, name))
    }
}
