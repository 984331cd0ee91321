//! The helper table: each helper described once, for every door and every document.

mod arguments;
mod helper;
pub(crate) mod shape;

pub use helper::{Args, Helper, Side};

use crate::Failure;

/// The helpers that scripts can call, in named groups.
#[derive(Default)]
pub struct Table {
    groups: Vec<(&'static str, Vec<Helper>)>,
}

impl Table {
    /// The helpers that ship with ego-browser.
    pub fn standard() -> Self {
        crate::helpers::table()
    }

    /// Adds a group of helpers, which replace any that have their names.
    pub fn with(mut self, title: &'static str, helpers: Vec<Helper>) -> Self {
        for (_, group) in &mut self.groups {
            group.retain(|old| helpers.iter().all(|new| new.name() != old.name()));
        }
        self.groups.push((title, helpers));
        self
    }

    /// Every helper, the unlisted ones included.
    pub fn iter(&self) -> impl Iterator<Item = &Helper> {
        self.groups.iter().flat_map(|(_, helpers)| helpers)
    }

    /// The helper of that name.
    pub fn get(&self, name: &str) -> Result<&Helper, Failure> {
        self.iter().find(|helper| helper.name() == name).ok_or_else(|| {
            let is_near = |known: &&str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase()) > 0.8;
            let hint = nearest(name, self.listed().map(Helper::name))
                .filter(is_near)
                .map(|near| format!(" Did you mean {near}?"));
            let message = format!("Unknown helper: {name}.{} help() lists them all.", hint.unwrap_or_default());
            Failure::permanent(Failure::UNKNOWN_HELPER, message)
        })
    }

    /// The helpers that scripts and documents show.
    pub fn listed(&self) -> impl Iterator<Item = &Helper> {
        self.iter().filter(|helper| helper.listed)
    }

    pub(crate) fn listed_groups(&self) -> impl Iterator<Item = (&'static str, Vec<&Helper>)> {
        let groups = self.groups.iter();
        groups.map(|(title, helpers)| (*title, helpers.iter().filter(|helper| helper.listed).collect()))
    }
}

fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(64).collect::<String>().to_lowercase();
    let scored = known.map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
