//! One run of one agent: the space it chose, and what it should be told.

mod spaces;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ego_snapshot::ViewOptions;
use parking_lot::Mutex;

pub use self::spaces::{Completion, SpaceOptions};
use super::trail::Draft;
use crate::space::Space;
use crate::tab::usage::RunId;
use crate::{AllowedFolders, Driver, Error, Ownership, Page, PageOptions, Result, SpaceInfo, SpaceKey};

/// What an agent may do. Clones share the chosen space; two [`Driver::agent`]s do not.
#[derive(Clone)]
pub struct Agent {
    pub(crate) driver: Driver,
    pub(crate) allowed_folders: Arc<OnceLock<Arc<AllowedFolders>>>,
    pub(crate) debug: bool,
    shows_view: bool,
    pub(crate) run_id: RunId,
    pub(crate) openings: Arc<super::page::Openings>,
    run: Arc<Mutex<Run>>,
    target: Target,
    /// The step of the trail that this clone works for.
    pub(crate) draft: Option<Arc<Mutex<Draft>>>,
}

/// Which of its run's spaces a clone of an agent works in.
#[derive(Clone, Copy)]
enum Target {
    LastChosen,
    Space(u64),
    Ambiguous,
}

struct Choice {
    space: Arc<Space>,
    /// How often the person had taken the space by then. One more time ends the run, however soon the space comes back.
    takeovers: u64,
}

impl Choice {
    fn is_lost(&self) -> bool {
        self.space.takeovers() != self.takeovers
    }
}

struct Run {
    id: RunId,
    /// The spaces that this run has chosen, by id.
    choices: HashMap<u64, Choice>,
    last_chosen: Option<u64>,
    /// A script may still fail after it has closed its space, and that space's history should say so.
    last_closed: Option<Arc<Space>>,
    /// The code and message of the error that is ending the run.
    failure: Option<(String, String)>,
    notes: Vec<String>,
    said_once: Vec<String>,
    used_pages: bool,
    /// It has navigated, or given a page input or a script.
    has_acted: bool,
    last_call_failed: bool,
    temporary_spaces: Vec<u64>,
}

impl Run {
    fn new() -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: RunId(LAST_ID.fetch_add(1, Ordering::Relaxed)),
            choices: HashMap::new(),
            last_chosen: None,
            last_closed: None,
            failure: None,
            notes: Vec::new(),
            said_once: Vec::new(),
            used_pages: false,
            has_acted: false,
            last_call_failed: false,
            temporary_spaces: Vec::new(),
        }
    }

    fn forget(&mut self, closed: &Arc<Space>) {
        self.choices.remove(&closed.id);
        self.last_closed = Some(closed.clone());
    }

    fn record_ending(&mut self) {
        let (failure, closed) = (self.failure.take(), self.last_closed.take());
        for space in self.choices.values().map(|choice| &choice.space).chain(&closed) {
            space.record_ending(failure.as_ref().map(|(code, message)| (code.as_str(), message.as_str())));
        }
    }

    fn leave_spaces(&self) {
        self.choices.values().for_each(|choice| choice.space.leave(self.id));
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.leave_spaces();
    }
}

impl Agent {
    pub(crate) fn new(driver: Driver) -> Self {
        let run = Run::new();
        Self {
            debug: driver.config().debug,
            shows_view: !driver.config().no_view,
            driver,
            allowed_folders: Arc::default(),
            run_id: run.id,
            openings: Arc::default(),
            run: Arc::new(Mutex::new(run)),
            target: Target::LastChosen,
            draft: None,
        }
    }

    /// The same run, kept to a space that it has chosen, whichever it chooses later. Give one to each task that works
    /// in a space of its own. With `None` the space is not known, and calls that need one are refused.
    pub fn in_space(&self, id: Option<u64>) -> Self {
        Self { target: id.map_or(Target::Ambiguous, Target::Space), ..self.clone() }
    }

    /// The same agent, with [`Config::debug`](crate::Config::debug) on or off for it alone.
    pub fn with_debug(self, debug: bool) -> Self {
        Self { debug, ..self }
    }

    /// The same agent, with or without a view of the page in the notes of [`Self::finish`].
    pub fn with_view(self, shows_view: bool) -> Self {
        Self { shows_view, ..self }
    }

    /// Confines this run for good. Each space that it works in stays confined too, since its pages live on.
    pub fn confine(&self, folders: AllowedFolders) {
        self.allowed_folders.get_or_init(|| Arc::new(folders));
    }

    /// The pages of the chosen space.
    pub fn page(&self, options: PageOptions) -> Page {
        Page::new(self.clone(), options)
    }

    /// Resolves when the person takes the space that this run chose. The run must end then.
    pub async fn stopped(&self) -> Error {
        let mut changes = self.driver.changes();
        loop {
            if let Some(space) = self.lost_space() {
                return space.taken();
            }
            let _ = changes.changed().await;
        }
    }

    /// Fails while all agents are stopped, unless the person has given this run's space back since.
    #[doc(hidden)]
    pub fn check_not_stopped(&self) -> Result<()> {
        let has_space = self.chosen().is_ok_and(|space| space.ownership() == Ownership::Agent);
        if self.driver.all_stopped() && !has_space { Err(Error::all_stopped()) } else { Ok(()) }
    }

    fn lost_space(&self) -> Option<Arc<Space>> {
        let run = self.run.lock();
        run.choices.get(&run.last_chosen?).filter(|choice| choice.is_lost()).map(|choice| choice.space.clone())
    }

    /// The space that this run chose.
    pub fn space(&self) -> Result<SpaceInfo> {
        self.chosen().map(|space| self.driver.describe(&space))
    }

    /// Adds a line for [`Self::take_notes`], unless this run has had it.
    pub fn note(&self, line: impl Into<String>) {
        let (line, mut run) = (line.into(), self.run.lock());
        if !run.said_once.contains(&line) {
            run.said_once.push(line.clone());
            run.notes.push(line);
        }
    }

    /// Adds a line for [`Self::take_notes`], also if this run has had it.
    pub fn note_again(&self, line: String) {
        self.run.lock().notes.push(line);
    }

    /// Lines that the agent should see beside its results.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.run.lock().notes)
    }

    /// Says which error ends the run. [`Self::finish`] puts it in the history of the run's spaces.
    pub fn fail(&self, code: &str, message: &str) {
        self.run.lock().failure.get_or_insert_with(|| (code.to_owned(), message.to_owned()));
    }

    /// Ends the run. Gives the last notes: a view of what the agent has not seen of its page, and one line on whatever
    /// else it left unseen.
    pub async fn finish(&self) -> Vec<String> {
        let temporary_spaces = std::mem::take(&mut self.run.lock().temporary_spaces);
        for id in temporary_spaces {
            let _ = self.complete(&SpaceKey::Id(id), false).await;
        }
        let (used_pages, needs_overview) = {
            let run = self.run.lock();
            (run.used_pages, run.last_call_failed)
        };
        if used_pages {
            self.note_view(ViewOptions { needs_overview, ..ViewOptions::default() }).await;
        }
        if used_pages && let Ok(Some(line)) = self.page(PageOptions::default()).summarize_unseen().await {
            self.note(line);
        }
        self.chosen().iter().for_each(|space| self.note_writes(space));
        if self.chosen().is_ok_and(|space| space.release_input_of(self.run_id)) {
            self.note("The keys and buttons that the script held down were released, with no click or drop.");
        }
        self.run.lock().leave_spaces();
        self.run.lock().record_ending();
        let has_acted = self.run.lock().has_acted;
        self.driver.save_run(has_acted).await;
        self.take_notes()
    }

    pub(super) async fn note_view(&self, options: ViewOptions) {
        if self.shows_view
            && let Ok(Some(view)) = self.page(PageOptions::default()).view_unseen(options).await
        {
            self.note_again(view);
        }
    }

    pub(crate) fn mark_acted(&self) {
        self.run.lock().has_acted = true;
    }

    pub(crate) fn set_last_call_failed(&self, failed: bool) {
        self.run.lock().last_call_failed = failed;
    }

    pub(crate) fn space_for_pages(&self) -> Result<Arc<Space>> {
        let space = self.named_or_chosen(None)?;
        let mut run = self.run.lock();
        run.used_pages = true;
        // A space that is not the last chosen can be taken and given back without the run having been stopped.
        if matches!(self.target, Target::Space(_)) && run.choices.get(&space.id).is_some_and(Choice::is_lost) {
            return Err(space.taken());
        }
        drop(run);
        self.enter(&space);
        Ok(space)
    }

    fn enter(&self, space: &Space) {
        if space.enter(self.run_id) {
            self.note(format!(
                "Another script is working in task space {:?}. Each keeps to its own tabs. For another task, use another name.",
                space.name
            ));
        }
    }

    pub(crate) fn has_guarded_space(&self) -> bool {
        self.run.lock().choices.values().any(|choice| choice.space.has_write_guard())
    }

    pub(crate) fn chosen(&self) -> Result<Arc<Space>> {
        let run = self.run.lock();
        let id = match self.target {
            Target::LastChosen => run.last_chosen,
            Target::Space(id) => Some(id),
            Target::Ambiguous => return Err(Error::AmbiguousSpace),
        };
        id.and_then(|id| run.choices.get(&id)).map(|choice| choice.space.clone()).ok_or(Error::NoSpace)
    }

    fn named_or_chosen(&self, key: Option<&SpaceKey>) -> Result<Arc<Space>> {
        key.map_or_else(|| self.chosen(), |key| self.driver.find_for_agent(key)).inspect(|space| self.step_into(space))
    }

    fn choose(&self, space: Arc<Space>) -> Result<SpaceInfo> {
        self.step_into(&space);
        let takeovers = space.takeovers();
        let mut info = self.driver.describe(&space);
        match info.ownership {
            Ownership::User => return Err(space.taken()),
            Ownership::AgentDelegatedToUser => info.recent_tab_titles.clear(),
            Ownership::Agent => {}
        }
        let note = self.driver.0.profiles.lock().note_for_agent(&self.driver.0.home, &space.profile, space.isolated);
        note.into_iter().for_each(|line| self.note(line));
        self.enter(&space);
        let mut run = self.run.lock();
        run.last_chosen = Some(space.id);
        run.choices.insert(space.id, Choice { space, takeovers });
        Ok(info)
    }
}
