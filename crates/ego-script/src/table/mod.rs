//! The helper table: each helper described once, for scripts, single calls, MCP and the documents.
//!
//! [`Session`] belongs here because a helper may call other helpers through it.

mod arguments;
mod effect;
mod helper;
mod session;
pub(crate) mod shape;
pub(crate) mod typescript;
pub(crate) mod usage;

pub use effect::Effect;
use ego_driver::internal::FirstVisit;
use futures_util::future::BoxFuture;
pub use helper::{Helper, Side};
pub use session::{Next, Session};

use crate::Failure;

type FirstVisitHook = fn(&Session, FirstVisit) -> BoxFuture<'_, Result<(), Failure>>;

/// The helpers that scripts can call, in named groups.
#[derive(Default)]
pub struct Table {
    groups: Vec<(&'static str, Vec<Helper>)>,
    first_visit_hook: Option<FirstVisitHook>,
}

impl Table {
    /// Adds a group of helpers, which replace any that have their names.
    pub fn with(mut self, title: &'static str, helpers: Vec<Helper>) -> Self {
        for (_, group) in &mut self.groups {
            group.retain(|old| helpers.iter().all(|new| new.name() != old.name()));
        }
        self.groups.push((title, helpers));
        self
    }

    /// Sets what a session does when its space first reaches a site.
    pub(crate) fn on_first_visit(self, hook: FirstVisitHook) -> Self {
        Self { first_visit_hook: Some(hook), ..self }
    }

    /// Every helper, the unlisted ones included.
    pub fn iter(&self) -> impl Iterator<Item = &Helper> {
        self.groups.iter().flat_map(|(_, helpers)| helpers)
    }

    /// The helper of that name.
    pub fn get(&self, name: &str) -> Result<&Helper, Failure> {
        self.iter().find(|helper| helper.name() == name).ok_or_else(|| {
            let hint = self.suggest(name).map(|near| format!(" Did you mean {near}?"));
            let message = format!("Unknown helper: {name}.{} help() lists them all.", hint.unwrap_or_default());
            Failure::permanent(Failure::UNKNOWN_HELPER, message)
        })
    }

    /// The helper that `name` is probably a misspelling of.
    pub(crate) fn suggest(&self, name: &str) -> Option<&'static str> {
        let alike = self.listed().filter(|helper| helper.is_member() == name.contains('.'));
        ego_learning::spelling::suggestion(name, alike.map(Helper::name))
    }

    /// The helpers that scripts and documents show.
    pub fn listed(&self) -> impl Iterator<Item = &Helper> {
        self.iter().filter(|helper| helper.listed)
    }

    /// The groups of global helpers, or else those of the objects' members. An object's group has its type's name.
    pub(crate) fn listed_groups(&self, members: bool) -> impl Iterator<Item = (&'static str, Vec<&Helper>)> {
        let is_wanted = move |helper: &&Helper| helper.listed && helper.is_member() == members;
        let groups =
            self.groups.iter().map(move |(title, helpers)| (*title, Vec::from_iter(helpers.iter().filter(is_wanted))));
        groups.filter(|(_, helpers)| !helpers.is_empty())
    }
}
