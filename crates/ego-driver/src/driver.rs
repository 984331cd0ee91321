//! A home with its spaces and browsers.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::browser::{Browser, CookieCheckpoint};
use crate::home::Home;
use crate::profiles::{Profiles, Reserved};
use crate::space::Space;
use crate::space::saved::{self, SavedSpace, SavedSpaces};
use crate::trail::TrailStore;
use crate::window::Desktop;
use crate::{Agent, Config, Error, Ownership, Result, SpaceInfo, SpaceKey, SpaceOptions};

/// Changes of tabs that come together are saved together. Changes of owner are saved at once.
const SAVE_BATCH: Duration = Duration::from_millis(100);
const MAX_NAME_CHARS: usize = 200;

/// Owns one home. Clones share it. Its own methods are the person's; an agent gets [`Driver::agent`].
#[derive(Clone)]
pub struct Driver(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub config: Config,
    pub home: Arc<Home>,
    pub profiles: Mutex<Profiles>,
    pub trails: TrailStore,
    registry: Mutex<Registry>,
    browsers: Mutex<HashMap<String, Arc<Slot>>>,
    changes: watch::Sender<()>,
    /// Orders the writes of `spaces.json`. False once the home is given up.
    may_save: Mutex<bool>,
}

struct Registry {
    last_id: u64,
    all_stopped: bool,
    spaces: Vec<Arc<Space>>,
}

/// The place of one profile's browser.
#[derive(Default)]
struct Slot {
    launching: tokio::sync::Mutex<()>,
    browser: Mutex<Option<Arc<Browser>>>,
    cookies: Arc<CookieCheckpoint>,
}

impl Slot {
    fn running(&self) -> Option<Arc<Browser>> {
        self.browser.lock().clone().filter(|browser| !browser.cdp.is_closed())
    }

    /// No browser starts here while the guard lives.
    async fn close(&self) -> tokio::sync::MutexGuard<'_, ()> {
        let launching = self.launching.lock().await;
        let browser = self.browser.lock().take();
        if let Some(browser) = browser {
            browser.close().await;
        }
        launching
    }
}

/// The slot of a space that has a browser to itself.
fn own_session(space: &Space) -> Option<String> {
    (space.profile == Reserved::WebDriver.name()).then(|| format!("{}/{}", space.profile, space.id))
}

/// A browser that the driver is connected to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BrowserStatus {
    pub profile: String,
    /// `None` for a remote browser.
    pub pid: Option<u32>,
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
        let SavedSpaces { last_id, all_stopped, spaces } = home.load(saved::FILE)?;
        let (changes, unsaved) = watch::channel(());
        let spaces = spaces.into_iter().map(|space| Space::new(space, home.clone(), changes.clone())).collect();
        let shared = Arc::new(Shared {
            config,
            profiles: Mutex::new(Profiles::load(&home)?),
            home,
            registry: Mutex::new(Registry { last_id, all_stopped, spaces }),
            trails: TrailStore::default(),
            browsers: Mutex::default(),
            changes,
            may_save: Mutex::new(true),
        });
        tokio::spawn(save_changes(Arc::downgrade(&shared), unsaved));
        tokio::spawn(TrailStore::keep_saving(Arc::downgrade(&shared), shared.trails.activity.subscribe()));
        Ok(Self(shared))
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

    /// The browsers that are running on this machine.
    pub fn browsers(&self) -> Vec<BrowserStatus> {
        let slots = self.0.browsers.lock();
        let status = |(profile, slot): (&String, &Arc<Slot>)| {
            Some(BrowserStatus { profile: profile.clone(), pid: slot.running()?.pid })
        };
        slots.iter().filter_map(status).collect()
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

    /// Saves the spaces, closes the browsers that we started, and gives up the home.
    pub async fn shutdown(&self) {
        self.refresh_titles().await;
        self.all_spaces().iter().for_each(|space| space.suspend());
        if let Err(error) = self.save() {
            tracing::error!(%error, "spaces were not saved");
        }
        self.0.trails.save(self);
        *self.0.may_save.lock() = false;
        let slots: Vec<_> = self.0.browsers.lock().drain().map(|(_, slot)| slot).collect();
        join_all(slots.iter().map(|slot| slot.close())).await;
        self.0.home.release();
    }

    pub(crate) fn is_shut_down(&self) -> bool {
        !*self.0.may_save.lock()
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

    /// The space of that name, and whether this call made it.
    pub(crate) fn find_or_create(&self, key: &SpaceKey, options: &SpaceOptions) -> Result<(Arc<Space>, bool)> {
        let registry = self.0.registry.lock();
        if let Some(space) = key.find(&registry.spaces)? {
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
            return Err(Error::UserInControl("the browser: they stopped all agents in the dashboard".into()));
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
            self.enlist(registry, name.clone(), profile, options.isolated.unwrap_or(false), Ownership::Agent)?;
        Ok((space, true))
    }

    /// A new space that the person holds from the start. A name in use gets a number after it.
    pub(crate) fn create_for_person(&self, name: &str, profile: &str) -> Result<Arc<Space>> {
        let registry = self.0.registry.lock();
        let is_taken = registry.spaces.iter().any(|space| space.name == name);
        let name = if is_taken { format!("{name} ({})", registry.last_id + 1) } else { name.to_owned() };
        self.enlist(registry, name, profile.to_owned(), false, Ownership::User)
    }

    fn enlist(
        &self,
        mut registry: parking_lot::MutexGuard<Registry>,
        name: String,
        profile: String,
        isolated: bool,
        ownership: Ownership,
    ) -> Result<Arc<Space>> {
        registry.last_id += 1;
        let saved =
            SavedSpace { id: registry.last_id, name, ownership, message: None, profile, isolated, tabs: Vec::new() };
        let space = Space::new(saved, self.0.home.clone(), self.0.changes.clone());
        registry.spaces.push(space.clone());
        drop(registry);
        self.save().inspect_err(|_| self.unlist(&space))?;
        space.changed();
        Ok(space)
    }

    fn unlist(&self, space: &Space) {
        self.0.registry.lock().spaces.retain(|other| other.id != space.id);
    }

    pub(crate) async fn remove(&self, space: &Arc<Space>) -> Result<()> {
        self.unlist(space);
        let (saved, space) = (self.save(), space.clone());
        // A task of its own, so that a cancelled caller leaves no tab behind.
        let driver = self.clone();
        let closing = tokio::spawn(async move {
            space.close().await;
            if let Some(slot) = own_session(&space).and_then(|key| driver.0.browsers.lock().remove(&key)) {
                drop(slot.close().await);
            }
            driver.end_session(&space.profile).await
        });
        saved.and(closing.await.unwrap_or(Ok(())))
    }

    pub(crate) fn save(&self) -> Result<()> {
        let may_save = self.0.may_save.lock();
        let saved = {
            let registry = self.0.registry.lock();
            let spaces = registry.spaces.iter().map(|space| space.to_saved()).collect();
            SavedSpaces { last_id: registry.last_id, all_stopped: registry.all_stopped, spaces }
        };
        if *may_save { self.0.home.save(saved::FILE, &saved) } else { Ok(()) }
    }

    pub(crate) async fn refresh_titles(&self) {
        let browsers: Vec<_> = self.0.browsers.lock().values().filter_map(|slot| slot.running()).collect();
        join_all(browsers.iter().map(|browser| browser.refresh_titles())).await;
    }

    /// Changes a profile under its spaces, whose tabs open again on next use.
    pub(crate) async fn with_browser_closed(
        &self,
        profile: &str,
        change: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let slot = self.0.browsers.lock().entry(profile.to_owned()).or_default().clone();
        self.all_spaces().iter().filter(|space| space.profile == profile).for_each(|space| space.suspend());
        let _closed = slot.close().await;
        slot.cookies.forget();
        change.await
    }

    /// The space's browser, started if it is not running.
    pub(crate) async fn browser(&self, space: &Space) -> Result<Arc<Browser>> {
        if self.is_shut_down() {
            return Err(Error::Refused("ego-browser is stopping.".into()));
        }
        let key = own_session(space).unwrap_or_else(|| space.profile.clone());
        let slot = self.0.browsers.lock().entry(key).or_default().clone();
        if let Some(browser) = slot.running() {
            return Ok(browser);
        }
        self.make_room_for_session(&space.profile);
        let (shared, name) = (self.0.clone(), space.profile.clone());
        // A task of its own, so that a cancelled caller leaves no browser without an owner.
        let launch = tokio::spawn(async move {
            let _launching = slot.launching.lock().await;
            if let Some(browser) = slot.running() {
                return Ok(browser);
            }
            let ended = slot.browser.lock().take();
            if let Some(ended) = ended {
                ended.close().await;
            }
            let profile = shared.profiles.lock().get(&name);
            let browser = Browser::launch(&shared.config, &shared.home, &name, profile, slot.cookies.clone()).await?;
            if browser.is_own() && !shared.config.is_headless() {
                browser.desktop.get_or_init(|| Desktop::new(&shared));
            }
            *slot.browser.lock() = Some(browser.clone());
            Ok(browser)
        });
        launch.await.map_err(|_| Error::BrowserGone)?
    }
}

async fn save_changes(shared: Weak<Shared>, mut unsaved: watch::Receiver<()>) {
    while unsaved.changed().await.is_ok() {
        tokio::time::sleep(SAVE_BATCH).await;
        unsaved.mark_unchanged();
        let Some(driver) = shared.upgrade().map(Driver) else { return };
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || driver.save()).await {
            tracing::error!(%error, "spaces were not saved");
        }
    }
}
