//! One run of one agent: the space it chose, and what it should be told.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use super::trail::Draft;
use crate::space::{Space, Transfer};
use crate::{AllowedFolders, Driver, Error, Ownership, Page, PageOptions, Result, SpaceInfo, SpaceKey};

/// How a space is created. One that exists must agree with what is set.
#[derive(Clone, Debug, Default)]
pub struct SpaceOptions {
    /// A profile other than the default. `remote-cdp`, `remote-webdriver` and `user-attached` need their variables.
    pub profile: Option<String>,
    /// Signed in to nothing, and leaves nothing.
    pub isolated: Option<bool>,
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
    run: Arc<Mutex<Run>>,
    /// The step of the trail that this clone works for.
    pub(crate) draft: Option<Arc<Mutex<Draft>>>,
}

#[derive(Default)]
struct Run {
    chosen: Option<Arc<Space>>,
    /// How often the person had taken the chosen space when it was chosen. One more time ends the run, however soon the space comes back.
    takeovers: u64,
    notes: Vec<String>,
    said_once: Vec<String>,
    used_pages: bool,
    temporary_spaces: Vec<u64>,
    /// Marks the spaces that this run chose as in use.
    holds: HashMap<u64, Arc<Mutex<Instant>>>,
}

impl Agent {
    pub(crate) fn new(driver: Driver) -> Self {
        let debug = driver.config().debug;
        Self { driver, allowed_folders: Arc::default(), debug, run: Arc::default(), draft: None }
    }

    /// The same agent, with [`Config::debug`](crate::Config::debug) on or off for it alone.
    pub fn with_debug(self, debug: bool) -> Self {
        Self { debug, ..self }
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
        self.choose(space)
    }

    /// Creates and chooses a space. A name in use gets a number after it.
    pub fn new_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        let mut key = SpaceKey::from(name);
        for copy in 2.. {
            if let (space, true) = self.driver.find_or_create(&key, options)? {
                return self.choose(space);
            }
            key = SpaceKey::Name(format!("{name} ({copy})"));
        }
        unreachable!("some name is free")
    }

    /// Like [`Self::new_space`], for a space that [`Self::finish`] closes unless the person has taken it.
    #[doc(hidden)]
    pub fn throwaway_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        self.new_space(name, options).inspect(|space| self.run.lock().temporary_spaces.push(space.id))
    }

    /// Chooses a space that exists.
    pub fn switch_space(&self, key: &SpaceKey) -> Result<SpaceInfo> {
        self.choose(self.driver.find(key)?)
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
        if space.transfer(Transfer::AgentHandsOff, message).is_err() {
            return Ok(USER_OWNED);
        }
        self.driver.save()?;
        // A note too, since few scripts print this result.
        let next = self.driver.directions(&space);
        self.note(&next);
        Ok(Completion { next: Some(next), ..DONE })
    }

    /// Ends the task. Without `keep`, the space and its tabs are closed.
    pub async fn complete(&self, key: &SpaceKey, keep: bool) -> Result<Completion> {
        let space = self.named_or_chosen(Some(key))?;
        if space.ownership() == Ownership::User {
            return Ok(USER_OWNED);
        }
        if !keep {
            self.run.lock().chosen.take_if(|chosen| chosen.id == space.id);
            self.driver.remove(&space).await?;
        }
        Ok(DONE)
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
        if space.is_closed() {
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

    fn lost_space(&self) -> Option<Arc<Space>> {
        let run = self.run.lock();
        run.chosen.clone().filter(|space| space.takeovers() != run.takeovers)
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

    /// Lines that the agent should see beside its results.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.run.lock().notes)
    }

    /// Ends the run. Gives the last notes, with one line on whatever the run left unseen.
    pub async fn finish(&self) -> Vec<String> {
        let temporary_spaces = std::mem::take(&mut self.run.lock().temporary_spaces);
        for id in temporary_spaces {
            let _ = self.complete(&SpaceKey::Id(id), false).await;
        }
        let used_pages = self.run.lock().used_pages;
        if used_pages && let Ok(Some(line)) = self.page(PageOptions::default()).summarize_unseen().await {
            self.note(line);
        }
        self.take_notes()
    }

    pub(crate) fn space_for_pages(&self) -> Result<Arc<Space>> {
        self.run.lock().used_pages = true;
        self.named_or_chosen(None)
    }

    pub(crate) fn chosen(&self) -> Result<Arc<Space>> {
        self.run.lock().chosen.clone().ok_or(Error::NoSpace)
    }

    fn named_or_chosen(&self, key: Option<&SpaceKey>) -> Result<Arc<Space>> {
        key.map_or_else(|| self.chosen(), |key| self.driver.find(key)).inspect(|space| self.step_into(space))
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
        *space.chosen_at.lock() = Instant::now();
        let mut run = self.run.lock();
        run.holds.insert(space.id, space.chosen_at.clone());
        (run.chosen, run.takeovers) = (Some(space), takeovers);
        Ok(info)
    }
}
