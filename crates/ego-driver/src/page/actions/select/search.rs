//! Finds an option of an open list: among those that show, by typing its name, or by scrolling.

use std::time::Duration;

use tokio::time::Instant;

use crate::page::Op;
use crate::page::actions::input;
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{FindOption, OptionSearch, PrepareSearch, ReadList};
use crate::page::locate::reveal_closed_roots;
use crate::{Obstacle, Result};

/// How long a search may take to answer while there is another way to try.
const FILTER_TIMEOUT: Duration = Duration::from_secs(1);
/// One pass through a virtual list may take this long, whatever the action's timeout.
pub(super) const SCAN_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct FoundOption {
    pub element: Element,
    pub label: String,
    pub chosen: bool,
}

pub(super) struct Search<'a> {
    widget: &'a Element,
    /// What the search field held before we typed into it, and what we typed last.
    typed: Option<(String, String)>,
}

impl<'a> Search<'a> {
    pub fn new(widget: &'a Element) -> Self {
        Self { widget, typed: None }
    }

    pub async fn find(&mut self, op: &Op, name: &str) -> Result<FoundOption> {
        let mut result = self.look(op, name, false).await?;
        if let OptionSearch::Missing { is_virtual, .. } = result {
            result = if self.widget.world.call(op, &ReadList {}).await?.searchable {
                self.find_by_typing(op, name, is_virtual, result).await?
            } else {
                reveal_closed_roots(op).await?;
                self.wait_for(op, name, true).await?
            };
        }
        let missing = |detail| self.widget.blocked(Obstacle::NoOption(detail));
        match result {
            OptionSearch::Found { handle, label, chosen, .. } => {
                let element = Element { label: format!("option {label:?}"), ..self.widget.relative(handle) };
                Ok(FoundOption { element, label, chosen })
            }
            OptionSearch::Missing { shown, .. } if shown.is_empty() => {
                Err(missing(format!("{name:?}. It shows none.")))
            }
            OptionSearch::Missing { shown, .. } => Err(missing(format!("{name:?}. It shows {shown:?}."))),
            OptionSearch::Disabled => Err(missing(format!("{name:?} is disabled."))),
            OptionSearch::Ambiguous { options } => Err(self.widget.unsuitable(format!(
                "has {} options named {name:?}: {}. Give a whole label or a value, or open the list and click one.",
                options.len(),
                options.join(", ")
            ))),
        }
    }

    /// Whether the option shows now.
    pub async fn shows(&self, op: &Op, name: &str) -> Result<bool> {
        Ok(!is_missing(&self.look(op, name, false).await?))
    }

    /// Whether the option shows now, and looks as if it leads to further options.
    pub async fn leads_on(&self, op: &Op, name: &str) -> Result<bool> {
        Ok(matches!(self.look(op, name, false).await?, OptionSearch::Found { leads_on: true, .. }))
    }

    pub fn has_typed(&self) -> bool {
        self.typed.is_some()
    }

    async fn look(&self, op: &Op, name: &str, scrolling: bool) -> Result<OptionSearch> {
        self.widget.world.call(op, &FindOption { name: name.to_owned(), scrolling }).await
    }

    /// Looks until the deadline, and to the end of the first pass through the list.
    async fn wait_for(&self, op: &Op, name: &str, scrolling: bool) -> Result<OptionSearch> {
        let began = Instant::now();
        let mut result = self.look(op, name, scrolling).await?;
        while matches!(result, OptionSearch::Missing { more: true, .. }) && began.elapsed() < SCAN_TIMEOUT {
            result = self.look(op, name, scrolling).await?;
        }
        if is_missing(&result) {
            let found = || async { Ok(Some(self.look(op, name, scrolling).await?).filter(|now| !is_missing(now))) };
            result = match op.poll(found).await? {
                Some(found) => found,
                None => self.look(op, name, scrolling).await?,
            };
        }
        Ok(result)
    }

    /// `unfiltered` is what showed before.
    async fn find_by_typing(
        &mut self,
        op: &Op,
        name: &str,
        is_virtual: bool,
        unfiltered: OptionSearch,
    ) -> Result<OptionSearch> {
        let brief = || op.with_new_timeout(FILTER_TIMEOUT.min(op.timeout()));
        self.enter(op, name).await?;
        // Some lists filter by value, so their own labels find nothing.
        if is_virtual {
            let filtered = self.wait_for(&brief(), name, false).await?;
            if !is_missing(&filtered) {
                return Ok(filtered);
            }
            self.restore(op).await?;
            let scanned = self.wait_for(&brief(), name, true).await?;
            if !is_missing(&scanned) {
                return Ok(scanned);
            }
            self.enter(op, name).await?;
        }
        let mut result = self.wait_for(&op.with_new_timeout(op.timeout()), name, false).await?;
        // A server may search by name alone, and add the rest of each label.
        let first_word = name.split(|character: char| !character.is_alphanumeric()).find(|word| !word.is_empty());
        if let Some(word) = first_word.filter(|word| is_missing(&result) && *word != name) {
            self.enter(op, word).await?;
            result = self.wait_for(&brief(), name, false).await?;
        }
        let showed_some = matches!(&unfiltered, OptionSearch::Missing { shown, .. } if shown.len() > 1);
        let shows_few = matches!(&result, OptionSearch::Missing { shown, .. } if shown.len() < 2);
        Ok(if showed_some && shows_few { unfiltered } else { result })
    }

    async fn enter(&mut self, op: &Op, text: &str) -> Result<()> {
        let Some(held) = self.widget.world.call(op, &PrepareSearch {}).await? else { return Ok(()) };
        let original = self.typed.take().map_or(held, |(original, _)| original);
        self.typed = Some((original, text.to_owned()));
        // A space or a comma may end a tag, so only a last letter goes as a key, for widgets that listen for those.
        let last = text.char_indices().last().filter(|(_, character)| character.is_alphanumeric());
        let (start, end) = text.split_at(last.map_or(text.len(), |(at, _)| at));
        if !start.is_empty() {
            input::insert_text(op, start).await?;
        }
        input::type_keys(op, end).await.map(drop)
    }

    /// Puts back what the search field held, if it still has what we typed.
    pub async fn restore(&mut self, op: &Op) -> Result<()> {
        let Some((original, typed)) = self.typed.take() else { return Ok(()) };
        // In an empty field, Backspace would remove a tag.
        let held = self.widget.world.call(op, &PrepareSearch {}).await?;
        if held.is_none_or(|held| held.is_empty() || held != typed) {
            return Ok(());
        }
        if original.is_empty() {
            input::press_named(op, "Backspace").await
        } else {
            input::insert_text(op, original).await
        }
    }

    /// The text in the search field is the widget's own from here on.
    pub fn forget(&mut self) {
        self.typed = None;
    }
}

fn is_missing(result: &OptionSearch) -> bool {
    matches!(result, OptionSearch::Missing { .. })
}
