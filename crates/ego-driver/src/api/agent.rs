//! One run of one agent: the space it chose, and what it should be told.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ego_snapshot::ViewOptions;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use super::trail::Draft;
use crate::space::{Space, Transfer};
use crate::tab::usage::RunId;
use crate::{AllowedFolders, Driver, Error, Ownership, Page, PageOptions, Result, SpaceInfo, SpaceKey, WriteMode};

/// How a space is created. One that exists must agree with what is set.
#[derive(Clone, Debug, Default)]
pub struct SpaceOptions {
    /// A profile other than the default. `remote-cdp`, `remote-webdriver` and `user-attached` need their variables.
    pub profile: Option<String>,
    /// Signed in to nothing, and leaves nothing.
    pub isolated: Option<bool>,
    /// Makes the space at least this strict, for good. It applies to one that exists too, and never loosens it.
    pub writes: Option<WriteMode>,
}

/// The result of handing off, completing or closing a space.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Completion {
    pub done: bool,
    /// `user-owned` when the person holds the space, so nothing changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<&'static str>,
    /// After a hand-off: what to tell the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

const MAX_MESSAGE_CHARS: usize = 2000;
const DONE: Completion = Completion { done: true, skipped: None, next: None };
const USER_OWNED: Completion = Completion { done: false, skipped: Some("user-owned"), next: None };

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

    /// Every space, without the tab titles of those that the person holds.
    pub async fn list_spaces(&self) -> Vec<SpaceInfo> {
        self.driver.refresh_titles().await;
        let mut spaces = self.driver.spaces();
        // What the person has open while they drive is theirs.
        spaces
            .iter_mut()
            .filter(|space| space.ownership != Ownership::Agent)
            .for_each(|space| space.recent_tab_titles.clear());
        spaces
    }

    /// The profiles that a space can be opened on.
    pub fn profiles(&self) -> Vec<crate::ProfileInfo> {
        self.driver.profiles()
    }

    /// Chooses a space, and creates it unless the key is an id.
    pub fn use_space(&self, key: &SpaceKey, options: &SpaceOptions) -> Result<SpaceInfo> {
        let (space, _) = self.driver.find_or_create(key, options)?;
        let other_profile = options.profile.as_ref().is_some_and(|profile| *profile != space.profile);
        if other_profile || options.isolated.is_some_and(|isolated| isolated != space.isolated) {
            let nature = if space.isolated { "isolated".to_owned() } else { format!("on profile {:?}", space.profile) };
            return Err(Error::InvalidArgument(format!(
                "Task space {:?} exists and is {nature}. Use another name.",
                space.name
            )));
        }
        self.tighten_writes(&space, options.writes)?;
        self.choose(space)
    }

    /// Creates and chooses a space. A name in use gets a number after it, and one that the person closed is free again.
    pub fn new_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        let mut free = name.to_owned();
        for copy in 2.. {
            self.driver.forget_closure(&free);
            if let (space, true) = self.driver.find_or_create(&free.as_str().into(), options)? {
                self.tighten_writes(&space, options.writes)?;
                return self.choose(space);
            }
            free = format!("{name} ({copy})");
        }
        unreachable!("some name is free")
    }

    fn tighten_writes(&self, space: &Arc<Space>, mode: Option<WriteMode>) -> Result<()> {
        let Some(mode) = mode.filter(|_| space.ownership() != Ownership::User) else { return Ok(()) };
        let present = space.write_mode(None);
        if mode < present {
            self.note(format!(
                "Writes stay at '{present}' in task space {:?}: a script cannot loosen that.",
                space.name
            ));
        }
        if mode <= space.own_write_mode() {
            return Ok(());
        }
        space.tighten_writes(mode);
        self.driver.save()
    }

    /// Like [`Self::new_space`], for a space that [`Self::finish`] closes unless the person has taken it.
    #[doc(hidden)]
    pub fn throwaway_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        self.new_space(name, options).inspect(|space| self.run.lock().temporary_spaces.push(space.id))
    }

    /// Chooses a space that exists.
    pub fn switch_space(&self, key: &SpaceKey) -> Result<SpaceInfo> {
        self.choose(self.driver.find_for_agent(key)?)
    }

    /// Chooses a space, and takes it back after a hand-off.
    pub fn take_over(&self, key: Option<&SpaceKey>) -> Result<SpaceInfo> {
        let space = self.named_or_chosen(key)?;
        space.transfer(Transfer::AgentTakesBack, None)?;
        self.driver.save()?;
        self.choose(space)
    }

    /// Asks the person to act. The agent's page operations fail until the space comes back.
    pub fn hand_off(&self, key: Option<&SpaceKey>, message: Option<String>) -> Result<Completion> {
        let space = self.named_or_chosen(key)?;
        let message = message.filter(|message| !message.trim().is_empty());
        if message.as_ref().is_some_and(|message| message.chars().count() > MAX_MESSAGE_CHARS) {
            return Err(Error::InvalidArgument(format!(
                "A hand-off message is at most {MAX_MESSAGE_CHARS} characters."
            )));
        }
        self.show_own_tab(&space);
        if space.transfer(Transfer::AgentHandsOff, message).is_err() {
            return self.skip(&space);
        }
        self.driver.save()?;
        // A note too, since few scripts print this result.
        let next = self.driver.directions(&space) + &super::login::plain_login_advice(&space).unwrap_or_default();
        self.note(&next);
        Ok(Completion { next: Some(next), ..DONE })
    }

    /// Ends the task. Without `keep`, the space and its tabs are closed.
    pub async fn complete(&self, key: &SpaceKey, keep: bool) -> Result<Completion> {
        let space = self.named_or_chosen(Some(key))?;
        if space.ownership() == Ownership::User {
            return self.skip(&space);
        }
        self.save_video(&space).await;
        if keep {
            self.show_own_tab(&space);
            space.set_left_for_person(true);
        } else {
            // What the page answered to the last action would be lost with it.
            if self.run.lock().used_pages {
                self.in_space(Some(space.id))
                    .note_view(ViewOptions { only_messages: true, ..ViewOptions::default() })
                    .await;
            }
            self.run.lock().forget(&space);
            if space.held_writes(None).iter().any(|write| write.step.is_some()) {
                self.note("A write that waited for the person's approval was not sent, since its space has closed.");
            }
            self.driver.remove(&space).await?;
        }
        Ok(DONE)
    }

    /// The end of a task is the end of its video.
    pub(super) async fn save_video(&self, space: &Space) {
        space.save_video().await.into_iter().for_each(|outcome| self.note(outcome));
    }

    fn skip(&self, space: &Space) -> Result<Completion> {
        if space.is_closed_by_person() {
            return Err(space.taken());
        }
        self.draft(|draft| draft.was_skipped = true);
        Ok(USER_OWNED)
    }

    /// The person is to see this run's tab, whichever one another run turned to last.
    fn show_own_tab(&self, space: &Space) {
        if let Some(tab) = space.current_tab_of(self.run_id).filter(|_| space.ownership() == Ownership::Agent) {
            space.make_current(&tab);
        }
    }

    /// Waits until the agent holds the space. It never takes it.
    pub async fn wait_for_control(&self, key: Option<&SpaceKey>, limit: Duration) -> Result<SpaceInfo> {
        let space = self.named_or_chosen(key)?;
        let mut changes = self.driver.changes();
        let returned = changes.wait_for(|()| space.is_closed() || space.ownership() == Ownership::Agent);
        if tokio::time::timeout(limit, returned).await.is_err() {
            let what = format!(
                "waitForAgentControl: the person still holds task space {:?}. Ask them, or wait again.",
                space.name
            );
            return Err(Error::Timeout { after: limit, what });
        }
        if space.is_closed() && !space.is_closed_by_person() {
            return Err(Error::SpaceNotFound(format!("{:?} was closed", space.name)));
        }
        self.choose(space)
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
