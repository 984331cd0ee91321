//! A home with its spaces and browsers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::browsers::Browsers;
use super::idle;
use crate::config::sandbox::may_end_with_command;
use crate::home::Home;
use crate::profiles::Profiles;
use crate::space::Space;
use crate::space::saved::{self, Closure, SavedSpace, SavedSpaces};
use crate::space::trail::{TrailStore, now_ms};
use crate::tab::TabOwner;
use crate::{Agent, Config, Error, Ownership, Result, SpaceInfo, SpaceKey, SpaceOptions};

/// Changes of tabs that come together are saved together. Changes of owner are saved at once.
const SAVE_BATCH: Duration = Duration::from_millis(100);
const TRAIL_SAVE_BATCH: Duration = Duration::from_secs(3);
/// At shutdown, a browser that does not finish its video must leave time for the rest.
const VIDEO_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_NAME_CHARS: usize = 200;
/// An agent that is between rounds when the person closes its space is told so for this long.
const CLOSURE_KEPT_MS: u64 = 3_600_000;

/// Owns one home. Clones share it. Its own methods are the person's; an agent gets [`Driver::agent`].
#[derive(Clone)]
pub struct Driver(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub config: Config,
    pub home: Arc<Home>,
    pub profiles: Mutex<Profiles>,
    pub trails: Arc<TrailStore>,
    registry: Mutex<Registry>,
    /// Spaces up to this id were made by an earlier process.
    pub(super) last_earlier_id: u64,
    pub browsers: Browsers,
    pub(super) closed_at: Mutex<idle::ClosedAt>,
    changes: watch::Sender<()>,
    /// Orders the writes of `spaces.json`.
    saving: Mutex<()>,
    /// Set once the home is given up. Nothing is saved from then on.
    shut_down: AtomicBool,
    has_outlived_run: AtomicBool,
}

struct Registry {
    last_id: u64,
    all_stopped: bool,
    spaces: Vec<Arc<Space>>,
    closed_by_person: Vec<Closure>,
}

impl Registry {
    /// Fails for a space that the person has closed lately, so that its agent does not start over by itself.
    fn find_for_agent(&mut self, key: &SpaceKey) -> Result<Option<Arc<Space>>> {
        let found = key.find(&self.spaces)?;
        self.closed_by_person.retain(|closure| now_ms().saturating_sub(closure.at_ms) < CLOSURE_KEPT_MS);
        match self.closed_by_person.iter().find(|closure| found.is_none() && key.matches(closure.id, &closure.name)) {
            Some(closure) => Err(Error::ClosedByPerson(closure.name.clone())),
            None => Ok(found),
        }
    }
}

impl Driver {
    /// Takes the home and loads its spaces. The browser starts on first use. Needs a tokio runtime.
    ///
    /// A home that a daemon or another driver holds is refused:
    ///
    /// ```
    /// use ego_driver::{Config, Driver, Error};
    ///
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let home = tempfile::tempdir()?;
    /// let driver = Driver::open(Config::new(home.path()))?;
    /// assert!(matches!(Driver::open(Config::new(home.path())), Err(Error::HomeInUse(_))));
    /// driver.shutdown().await;
    /// Driver::open(Config::new(home.path()))?;
    /// # Ok(()) }
    /// ```
    pub fn open(config: Config) -> Result<Self> {
        let home = Arc::new(Home::open(&config.home)?);
        let SavedSpaces { last_id, all_stopped, spaces, closed_by_person } = SavedSpaces::load(&home)?;
        crate::space::remove_partial_files(&home);
        TrailStore::migrate(&home);
        super::person::write_pictures::remove_all(&home);
        let (changes, unsaved) = watch::channel(());
        let trails = Arc::default();
        let spaces =
            spaces.into_iter().map(|space| Space::new(space, home.clone(), changes.clone(), &trails)).collect();
        let shared = Arc::new(Shared {
            config,
            profiles: Mutex::new(Profiles::load(&home)?),
            home,
            registry: Mutex::new(Registry { last_id, all_stopped, spaces, closed_by_person }),
            last_earlier_id: last_id,
            trails,
            browsers: Browsers::default(),
            closed_at: Mutex::default(),
            changes,
            saving: Mutex::default(),
            shut_down: AtomicBool::default(),
            has_outlived_run: AtomicBool::default(),
        });
        let steps = shared.trails.activity.subscribe();
        tokio::spawn(keep_saving(Arc::downgrade(&shared), unsaved, SAVE_BATCH, Self::save_or_log));
        tokio::spawn(keep_saving(Arc::downgrade(&shared), steps, TRAIL_SAVE_BATCH, Self::save_trails));
        if let Some(idle) = shared.config.idle_timeout() {
            tokio::spawn(idle::keep_freeing(Arc::downgrade(&shared), idle));
        }
        let driver = Self(shared);
        driver.delete_page_records_left_behind();
        driver.pass_on_write_policies();
        driver.watch_open_logins();
        Ok(driver)
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// A new run of an agent, with no space chosen.
    pub fn agent(&self) -> Agent {
        Agent::new(self.clone())
    }

    /// Every space, as the person sees it: titles included, whoever holds it.
    pub fn spaces(&self) -> Vec<SpaceInfo> {
        self.all_spaces().iter().map(|space| self.describe(space)).collect()
    }

    /// Signals each change of a space, its owner or its tabs.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.0.changes.subscribe()
    }

    /// True from [`Self::stop_all`] until [`Self::resume_all`], over restarts too.
    pub fn all_stopped(&self) -> bool {
        self.0.registry.lock().all_stopped
    }

    pub(crate) fn set_all_stopped(&self, stopped: bool) {
        self.0.registry.lock().all_stopped = stopped;
        self.0.changes.send_replace(());
    }

    /// Whether the home was deleted or replaced. Nothing is saved from then on, and the driver should be shut down.
    pub fn has_lost_home(&self) -> bool {
        self.0.home.is_lost()
    }

    /// Saves the spaces and their videos, closes the browsers that we started, and gives up the home.
    pub async fn shutdown(&self) {
        let spaces = self.all_spaces();
        let _ = tokio::time::timeout(VIDEO_TIMEOUT, join_all(spaces.iter().map(|space| space.save_video()))).await;
        if self.has_lost_home() {
            self.0.shut_down.store(true, Ordering::SeqCst);
            self.kill_own_browsers();
            return self.close_browsers().await;
        }
        self.refresh_titles().await;
        self.all_spaces().iter().for_each(|space| space.unload());
        self.save_or_log();
        self.save_trails();
        self.0.shut_down.store(true, Ordering::SeqCst);
        self.close_browsers().await;
        self.0.home.release();
    }

    /// A browser that is asked to close writes its profile, to a path that is no longer ours.
    fn kill_own_browsers(&self) {
        #[cfg(unix)]
        for browser in
            self.browsers().iter().filter(|browser| crate::config::Reserved::named(&browser.profile).is_none())
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            if let Some(group) = browser.pid.and_then(|pid| Pid::from_raw(pid.try_into().ok()?)) {
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
    }

    pub(crate) fn is_shut_down(&self) -> bool {
        self.0.shut_down.load(Ordering::SeqCst)
    }

    pub(crate) fn describe(&self, space: &Space) -> SpaceInfo {
        space.info(self.0.profiles.lock().email(&space.profile))
    }

    pub(crate) fn all_spaces(&self) -> Vec<Arc<Space>> {
        self.0.registry.lock().spaces.clone()
    }

    pub(crate) fn find(&self, key: &SpaceKey) -> Result<Arc<Space>> {
        key.find(&self.0.registry.lock().spaces)?.ok_or_else(|| Error::SpaceNotFound(key.to_string()))
    }

    pub(crate) fn find_for_agent(&self, key: &SpaceKey) -> Result<Arc<Space>> {
        self.0.registry.lock().find_for_agent(key)?.ok_or_else(|| Error::SpaceNotFound(key.to_string()))
    }

    pub(crate) fn remember_closure(&self, space: &Space) {
        let closure = Closure { id: space.id, name: space.name.clone(), at_ms: now_ms() };
        self.0.registry.lock().closed_by_person.push(closure);
    }

    pub(crate) fn forget_closure(&self, name: &str) {
        self.0.registry.lock().closed_by_person.retain(|closure| closure.name != name);
    }

    /// The space of that name, and whether this call made it.
    pub(crate) fn find_or_create(&self, key: &SpaceKey, options: &SpaceOptions) -> Result<(Arc<Space>, bool)> {
        let mut registry = self.0.registry.lock();
        if let Some(space) = registry.find_for_agent(key)? {
            return Ok((space, false));
        }
        let SpaceKey::Name(name) = key else { return Err(Error::SpaceNotFound(key.to_string())) };
        if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
            return Err(Error::InvalidArgument(format!(
                "A task space name is one line of at most {MAX_NAME_CHARS} characters."
            )));
        }
        let profile = self.0.profiles.lock().choose(self.config(), options.profile.as_deref())?;
        if registry.all_stopped {
            return Err(Error::all_stopped());
        }
        if let Some(held) =
            registry.spaces.iter().find(|space| space.profile == profile && space.ownership() == Ownership::User)
        {
            return Err(Error::UserInControl(format!(
                "task space {:?}, so no new space opens on its profile",
                held.name
            )));
        }
        let space =
            self.register(registry, name.clone(), profile, options.isolated.unwrap_or(false), Ownership::Agent)?;
        Ok((space, true))
    }

    /// A new space for the person to sign in, which they hold until it closes. A name in use gets a number after it.
    pub(crate) fn create_for_person(&self, name: &str, profile: &str) -> Result<Arc<Space>> {
        let registry = self.0.registry.lock();
        let is_taken = registry.spaces.iter().any(|space| space.name == name);
        let name = if is_taken { format!("{name} ({})", registry.last_id + 1) } else { name.to_owned() };
        self.register(registry, name, profile.to_owned(), false, Ownership::User)
    }

    fn register(
        &self,
        mut registry: parking_lot::MutexGuard<Registry>,
        name: String,
        profile: String,
        isolated: bool,
        ownership: Ownership,
    ) -> Result<Arc<Space>> {
        registry.last_id += 1;
        let (id, for_login) = (registry.last_id, ownership == Ownership::User);
        let saved = SavedSpace {
            id,
            name,
            ownership,
            without_stop: None,
            for_login,
            left_for_person: false,
            message: None,
            profile,
            isolated,
            tabs: Vec::new(),
            settings: Default::default(),
            writes: Default::default(),
            labels: Default::default(),
        };
        let space = Space::new(saved, self.0.home.clone(), self.0.changes.clone(), &self.0.trails);
        space.set_write_policy(self.write_policy(&space.profile));
        registry.spaces.push(space.clone());
        drop(registry);
        self.save().inspect_err(|_| self.unregister(&space))?;
        space.changed();
        Ok(space)
    }

    fn unregister(&self, space: &Space) {
        self.0.registry.lock().spaces.retain(|other| other.id != space.id);
    }

    pub(crate) async fn remove(&self, space: &Arc<Space>) -> Result<()> {
        self.unregister(space);
        space.trail_changed();
        self.0.closed_at.lock().insert(space.profile.clone(), std::time::Instant::now());
        let (saved, space) = (self.save(), space.clone());
        // A task of its own, so that a cancelled caller leaves no tab behind.
        let driver = self.clone();
        let closing = tokio::spawn(async move {
            space.close().await;
            space.save_video().await;
            driver.close_private_browser(&space).await;
            driver.delete_if_temporary(&space.profile).await
        });
        saved.and(closing.await.unwrap_or(Ok(())))
    }

    pub(crate) fn save(&self) -> Result<()> {
        let _saving = self.0.saving.lock();
        let saved = {
            let registry = self.0.registry.lock();
            let spaces = registry.spaces.iter().map(|space| space.to_saved()).collect();
            let closed_by_person = registry.closed_by_person.clone();
            SavedSpaces { last_id: registry.last_id, all_stopped: registry.all_stopped, spaces, closed_by_person }
        };
        if self.is_shut_down() { Ok(()) } else { self.0.home.save(saved::FILE, &saved) }
    }

    /// A sandbox or a container may end this process along with any command. So a run that has acted is saved before
    /// it ends. One that only read has nothing but its steps to lose, and waits only where that is likely.
    pub(crate) async fn save_run(&self, has_acted: bool) {
        let is_first = !self.0.has_outlived_run.swap(true, Ordering::Relaxed);
        if !has_acted && !is_first && !may_end_with_command() {
            return;
        }
        let save = |save: fn(&Self)| {
            let driver = self.clone();
            tokio::task::spawn_blocking(move || save(&driver))
        };
        let _ = tokio::join!(save(Self::save_or_log), save(Self::save_trails), self.flush_cookies());
        // This takes a second. A later run has shown that the process outlives its commands.
        if is_first && may_end_with_command() {
            self.await_local_storage().await;
        }
    }

    fn save_or_log(&self) {
        if let Err(error) = self.save() {
            tracing::error!(%error, "spaces were not saved");
        }
    }
}

/// Calls `save` off the daemon's thread after each change. Changes within one `batch` are saved together.
async fn keep_saving(shared: Weak<Shared>, mut changes: watch::Receiver<()>, batch: Duration, save: fn(&Driver)) {
    while changes.changed().await.is_ok() {
        tokio::time::sleep(batch).await;
        changes.mark_unchanged();
        let Some(driver) = shared.upgrade().map(Driver) else { return };
        let _ = tokio::task::spawn_blocking(move || save(&driver)).await;
    }
}
