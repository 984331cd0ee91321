//! Connects a browser to the spaces that have tabs in it.

mod downloads;
mod events;
mod held_pages;
mod requests;
mod workers;
mod writes;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use ego_cdp::protocol::*;
use futures_util::future::join_all;
use parking_lot::Mutex;

use super::Space;
use super::window::Desktop;
use crate::chromium::failure::USE_UNMANAGED;
use crate::chromium::{Browser, BrowserOptions, Connected};
use crate::tab::Tab;
use crate::{Error, Result};

/// A browser, with the tab and the space that each of its pages, sessions and downloads belongs to.
pub(crate) struct Router {
    pub browser: Arc<Browser>,
    /// Set for a browser that we started on a display.
    desktop: Option<Arc<Desktop>>,
    routes: Mutex<Routes>,
    /// Oldest first.
    departed: Mutex<Vec<writes::Departed>>,
    /// Held while we create a tab: its attach event comes before we learn its id.
    creating: tokio::sync::RwLock<()>,
}

#[derive(Default)]
struct Routes {
    tabs: HashMap<TargetId, Arc<Tab>>,
    spaces: HashMap<TargetId, Weak<Space>>,
    sessions: HashMap<SessionId, Arc<Tab>>,
    downloads: HashMap<String, Weak<Space>>,
    status_tabs: HashSet<TargetId>,
    /// The workers that belong to no one tab, oldest session first.
    workers: Vec<workers::Worker>,
    unpaired: Vec<workers::Report>,
    /// Popups in a shared browser that we have yet to attach to, with their openers.
    joining: HashMap<TargetId, Arc<Tab>>,
}

impl Router {
    /// `desktop` is used only if the browser shows windows.
    pub async fn start(connected: Connected, options: BrowserOptions, desktop: Desktop) -> Result<Arc<Self>> {
        let router = Arc::new_cyclic(|router: &Weak<Self>| {
            let router = router.clone();
            let browser = Arc::new(Browser::new(connected, options, move |event, notice| {
                if let Some(router) = router.upgrade() {
                    router.route(event, notice);
                }
            }));
            let desktop = browser.has_windows.then(|| Arc::new(desktop));
            Self {
                browser,
                desktop,
                routes: Mutex::default(),
                departed: Mutex::default(),
                creating: tokio::sync::RwLock::default(),
            }
        });
        router.browser.prepare().await?;
        let creating = router.creating.read().await;
        router.browser.keep_session_cookies().await;
        drop(creating);
        tokio::spawn(router.clone().run());
        Ok(router)
    }

    /// Runs as long as the browser does, then ends its tabs and downloads.
    async fn run(self: Arc<Self>) {
        self.browser.run_until_closed(|| self.sessions_on_profile()).await;
        self.spaces().iter().for_each(|space| space.withdraw_paused_writes());
        self.departed.lock().clear();
        let routes = std::mem::take(&mut *self.routes.lock());
        for tab in routes.tabs.values() {
            tab.end();
        }
        for (guid, space) in &routes.downloads {
            if let Some(space) = space.upgrade() {
                space.downloads.finish(guid, None);
            }
        }
        self.browser.reap().await;
        for guid in routes.downloads.keys() {
            let _ = std::fs::remove_file(self.incoming_file(guid).with_extension(super::downloads::PARTIAL));
        }
    }

    /// Closes the browser and waits until it has gone. In a shared browser, it closes only our tabs.
    pub async fn close(&self) {
        join_all(self.tabs().iter().map(|tab| tab.end_film())).await;
        if self.browser.is_shared() {
            join_all(self.tabs().iter().map(|tab| tab.close())).await;
        }
        self.browser.close().await;
    }

    /// Has a browser of ours write its cookies now.
    pub async fn flush_cookies(&self) {
        if self.browser.is_own() {
            self.browser.cookies.flush(&self.browser.cdp, self.sessions_on_profile()).await;
        }
    }

    pub async fn await_local_storage(&self) {
        self.browser.await_local_storage(self.sessions_on_profile()).await;
    }

    /// A blank tab of the space.
    pub async fn open_tab(self: &Arc<Self>, space: &Arc<Space>, context: Option<BrowserContextId>) -> Result<Arc<Tab>> {
        if context.is_none() {
            self.browser.cookies.page_opened();
        }
        let (router, space) = (self.clone(), space.clone());
        // A task of its own, so that a cancelled caller leaves no tab without a space.
        let opening = tokio::spawn(async move {
            let _creating = router.creating.read().await;
            let id = router.create_page(&space, context).await?;
            let session = router.browser.cdp.session(&id).await.map_err(|error| match error {
                ego_cdp::Error::Protocol { message, .. } if message == "Not allowed" => {
                    router.browser.cdp.call(None, &CloseTarget { target_id: id.clone() }).forget();
                    Error::NoBrowser(format!("A policy turns off this browser's developer tools. {USE_UNMANAGED}"))
                }
                other => other.into(),
            })?;
            Ok::<_, Error>(router.adopt(&space, id, session, None))
        });
        let tab = opening.await.map_err(|_| Error::BrowserGone)??;
        // A navigation would overtake the session's set-up, and its events would be lost.
        tab.send(&EnablePage {}).await?;
        Ok(tab)
    }

    async fn create_page(&self, space: &Arc<Space>, context: Option<BrowserContextId>) -> Result<TargetId> {
        let Some(desktop) = &self.desktop else {
            // Each tab gets a window of its own, since a tab behind another gets few frames.
            let (url, browser_context_id) = ("about:blank".into(), context);
            let create =
                CreateTarget { url, new_window: true, background: true, browser_context_id, ..Default::default() };
            return Ok(self.browser.cdp.call(None, &create).await?.target_id);
        };
        let window = match space.window() {
            Some(window) => window,
            None => {
                let window = desktop.open_window(&self.browser, space, context.clone()).await?;
                // No agent may reach this page.
                self.routes.lock().status_tabs.insert(window.status_tab.clone());
                window
            }
        };
        window.create_background_tab(context).await
    }

    fn tab(&self, id: &TargetId) -> Option<Arc<Tab>> {
        self.routes.lock().tabs.get(id).cloned()
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.routes.lock().tabs.values().cloned().collect()
    }

    /// The sessions of the tabs that are not isolated.
    fn sessions_on_profile(&self) -> Vec<SessionId> {
        let is_on_profile = |tab: &&Arc<Tab>| self.space_of(tab).is_some_and(|space| !space.isolated);
        self.tabs().iter().filter(is_on_profile).filter_map(|tab| tab.session()).collect()
    }

    fn space_of(&self, tab: &Tab) -> Option<Arc<Space>> {
        self.routes.lock().spaces.get(&tab.id)?.upgrade()
    }
}
