//! Starts each profile's browser on first use, and closes it.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::person::status_tab;
use crate::chromium::{BrowserOptions, Connected, KeyStore, OwnProfile, ProfileFolder, page_records};
use crate::config::Reserved;
use crate::profiles::{self, folder_of};
use crate::space::router::Router;
use crate::space::window::Desktop;
use crate::space::{Space, recall_secrets};
use crate::tab::refresh_titles;
use crate::{Driver, Error, Result};

/// A browser that the driver is connected to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BrowserStatus {
    pub profile: String,
    /// `None` for a remote browser.
    pub pid: Option<u32>,
    /// The program, if we started it.
    #[serde(default)]
    pub program: Option<String>,
    /// Its major version, such as `156`.
    #[serde(default)]
    pub version: String,
}

/// The slots, by profile.
pub(crate) type Browsers = Mutex<HashMap<String, Arc<Slot>>>;

/// The place of one profile's browser.
#[derive(Default)]
pub(crate) struct Slot {
    launching: Arc<tokio::sync::Mutex<()>>,
    router: Mutex<Option<Arc<Router>>>,
}

impl Slot {
    fn running(&self) -> Option<Arc<Router>> {
        self.router.lock().clone().filter(|router| !router.browser.cdp.is_closed())
    }

    /// No browser starts here while the result lives.
    async fn close(&self) -> tokio::sync::MutexGuard<'_, ()> {
        let launching = self.launching.lock().await;
        self.close_browser().await;
        launching
    }

    async fn close_browser(&self) {
        let router = self.router.lock().take();
        if let Some(router) = router {
            router.close().await;
        }
    }
}

/// The name of the slot of a space that has a browser to itself, as with WebDriver.
fn private_slot(space: &Space) -> Option<String> {
    (space.profile == Reserved::WebDriver.name()).then(|| format!("{}/{}", space.profile, space.id))
}

impl Driver {
    /// The browsers that are running.
    pub fn browsers(&self) -> Vec<BrowserStatus> {
        let slots = self.0.browsers.lock();
        let status = |(profile, slot): (&String, &Arc<Slot>)| {
            let browser = slot.running()?.browser.clone();
            let program = browser.program.as_ref().map(|program| program.display().to_string());
            Some(BrowserStatus {
                profile: profile.clone(),
                pid: browser.pid,
                program,
                version: browser.major_version().into(),
            })
        };
        slots.iter().filter_map(status).collect()
    }

    /// The router of the space's browser, which is started if it is not running.
    pub(crate) async fn router(&self, space: &Space) -> Result<Arc<Router>> {
        if self.is_shut_down() {
            return Err(Error::Refused("ego-browser is stopping.".into()));
        }
        let slot = self.slot(private_slot(space).unwrap_or_else(|| space.profile.clone()));
        if let Some(router) = slot.running() {
            return Ok(router);
        }
        self.wait_for_plain_login(&space.profile).await;
        self.make_room_for_temporary(&space.profile);
        let (driver, profile) = (self.clone(), space.profile.clone());
        // A task of its own, so that a cancelled caller leaves no browser without an owner.
        let launch = tokio::spawn(async move {
            let _launching = slot.launching.lock().await;
            if let Some(router) = slot.running() {
                return Ok(router);
            }
            slot.close_browser().await;
            let router = driver.start_browser(&profile).await?;
            driver.recall_secrets(&router, profile).await;
            *slot.router.lock() = Some(router.clone());
            Ok(router)
        });
        launch.await.map_err(|_| Error::BrowserGone)?
    }

    /// An earlier process that was killed has left its browsers' records of pages, perhaps in profiles that no space will
    /// open again.
    pub(super) fn delete_page_records_left_behind(&self) {
        for folder in std::fs::read_dir(self.0.home.root.join(profiles::FOLDER)).into_iter().flatten().flatten() {
            let name = folder.file_name().to_string_lossy().into_owned();
            if self.check_no_plain_login(&name).is_err() {
                continue;
            }
            let Ok(launching) = self.slot(name).launching.clone().try_lock_owned() else { continue };
            tokio::spawn(async move {
                page_records::delete_when_free(folder.path()).await;
                drop(launching);
            });
        }
    }

    async fn start_browser(&self, name: &str) -> Result<Arc<Router>> {
        let (config, home) = (self.config(), &self.0.home);
        if let Some(reserved) = Reserved::named(name) {
            return self.start_router(Connected::reserved(config, home, reserved)).await;
        }
        self.check_no_plain_login(name)?;
        let profile = self.0.profiles.lock().get(name);
        let settings = self.0.profiles.lock().settings(name);
        let folder = ProfileFolder::open(home.dir(folder_of(name))?).await?.with_settings(settings);
        let start_with = |key_store: &KeyStore| {
            let (folder, allowed_sites) = (folder.clone(), profile.confinement.clone());
            self.start_router(Connected::launch(
                config,
                OwnProfile { folder, key_store: key_store.clone(), allowed_sites },
            ))
        };
        // The first is nearly always right, so it gets no trial.
        let key_stores = folder.key_stores(config, profile.program.as_deref())?;
        match start_with(&key_stores[0]).await {
            Err(Error::Refused(_)) => start_with(folder.find_key_store(&key_stores[1..]).await?).await,
            started => started,
        }
    }

    /// Only a space from an earlier process must wait for this, so a first start does not.
    async fn recall_secrets(&self, router: &Router, profile: String) {
        if !router.browser.is_own() {
            return;
        }
        let has_earlier_space = self.spaces_on(&profile).iter().any(|space| space.id <= self.0.last_earlier_id);
        let (driver, browser) = (self.clone(), router.browser.clone());
        let recalling = tokio::spawn(async move { recall_secrets(&browser, || driver.spaces_on(&profile)).await });
        if has_earlier_space {
            let _ = recalling.await;
        }
    }

    async fn start_router(&self, connecting: impl Future<Output = Result<Connected>>) -> Result<Arc<Router>> {
        let (config, home) = (self.config(), &self.0.home);
        let incoming_downloads = home.dir("downloads/.incoming")?;
        let connected = connecting.await?;
        let driver = Arc::downgrade(&self.0);
        let serve_status_tab = move |space, window| drop(tokio::spawn(status_tab::run(driver.clone(), space, window)));
        let options = BrowserOptions { incoming_downloads, headless: config.is_headless() };
        Router::start(connected, options, Desktop::new(home.clone(), Box::new(serve_status_tab))).await
    }

    fn slot(&self, name: String) -> Arc<Slot> {
        self.0.browsers.lock().entry(name).or_default().clone()
    }

    pub(crate) async fn refresh_titles(&self) {
        let tabs: Vec<_> = self.0.browsers.lock().values().filter_map(|slot| Some(slot.running()?.tabs())).collect();
        join_all(tabs.iter().map(|tabs| refresh_titles(tabs))).await;
    }

    pub(super) async fn flush_cookies(&self) {
        let routers: Vec<_> = self.0.browsers.lock().values().filter_map(|slot| slot.running()).collect();
        join_all(routers.iter().map(|router| router.flush_cookies())).await;
    }

    pub(super) async fn await_local_storage(&self) {
        let routers: Vec<_> = self.0.browsers.lock().values().filter_map(|slot| slot.running()).collect();
        join_all(routers.iter().map(|router| router.await_local_storage())).await;
    }

    /// Changes a profile under its spaces, whose tabs open again on next use.
    pub(crate) async fn with_browser_closed(
        &self,
        profile: &str,
        change: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let slot = self.slot(profile.to_owned());
        self.all_spaces().iter().filter(|space| space.profile == profile).for_each(|space| space.unload());
        let _closed = slot.close().await;
        change.await
    }

    /// Closes the browser of a space that has one to itself.
    pub(crate) async fn close_private_browser(&self, space: &Space) {
        if let Some(slot) = private_slot(space).and_then(|name| self.0.browsers.lock().remove(&name)) {
            drop(slot.close().await);
        }
    }

    pub(crate) async fn close_browsers(&self) {
        let slots: Vec<_> = self.0.browsers.lock().drain().map(|(_, slot)| slot).collect();
        join_all(slots.iter().map(|slot| slot.close())).await;
    }
}
