//! With a display, each space has a window of its own.
//!
//! A press in a window's front tab takes the desktop's focus, and one in a tab behind does not. So the front tab is
//! our status tab, the agent's tabs lie behind it, and the window starts minimized.

mod extension;
#[cfg_attr(not(target_os = "linux"), path = "no_x11.rs")]
mod x11;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ego_cdp::protocol::*;
use serde_json::json;
use tokio::sync::{Mutex, OnceCell};
use tokio::task::spawn_blocking;

use self::extension::Extension;
use self::x11::{Display, NativeWindow};
use super::{Ownership, Space};
use crate::chromium::Browser;
use crate::home::Home;
use crate::tab::Tab;
use crate::{Error, Result};

const SIZE: (u32, u32) = (1280, 900);
/// A plain `about:blank` comes forward with the keyboard in its address bar, where a password would become a search.
pub(crate) const STATUS_URL: &str = "about:blank#ego-browser";
/// For this long after a click or a key, the browser lets a page open a popup.
const GESTURE_LIFETIME: Duration = Duration::from_secs(5);
const GESTURE_POLL: Duration = Duration::from_millis(250);

type OnWindow = Box<dyn Fn(Arc<Space>, Arc<SpaceWindow>) + Send + Sync>;

/// Opens the windows of one browser.
pub(crate) struct Desktop {
    home: Arc<Home>,
    extension: OnceCell<Option<Extension>>,
    display: OnceCell<Option<Arc<Display>>>,
    /// Windows open one at a time, so that the newest on the display is known to be the one that we opened.
    opening: Mutex<()>,
    /// Is given each new window, to serve its status tab.
    on_window: OnWindow,
}

pub(crate) struct SpaceWindow {
    pub browser: Arc<Browser>,
    pub status_tab: TargetId,
    /// The person has the status tab in sight.
    pub watched: AtomicBool,
    desktop: Arc<Desktop>,
    id: i64,
    native: Option<NativeWindow>,
    /// A task is waiting to let the window take the keyboard again.
    refuses_keyboard: AtomicBool,
}

impl Desktop {
    pub fn new(home: Arc<Home>, on_window: OnWindow) -> Self {
        Self { home, extension: OnceCell::new(), display: OnceCell::new(), opening: Mutex::default(), on_window }
    }

    async fn find_new_window(&self, browser: &Browser) -> Option<NativeWindow> {
        let pid = browser.pid?;
        let connect = || async { spawn_blocking(move || Display::connect(pid)).await.ok()? };
        let display = self.display.get_or_init(connect).await.clone()?;
        spawn_blocking(|| display.find_new_window()).await.ok()?
    }

    /// The caller holds the space's `opening` lock.
    pub(super) async fn open_window(
        self: &Arc<Self>,
        browser: &Arc<Browser>,
        space: &Arc<Space>,
        context: Option<BrowserContextId>,
    ) -> Result<Arc<SpaceWindow>> {
        let _opening = self.opening.lock().await;
        let status_tab = browser.cdp.call(None, &minimized_window(STATUS_URL, context)).await?.target_id;
        let native = self.find_new_window(browser).await;
        let id = browser.window_of(&status_tab).await?;
        let (browser, desktop) = (browser.clone(), self.clone());
        let (watched, refuses_keyboard) = Default::default();
        let window = Arc::new(SpaceWindow { browser, status_tab, watched, desktop, id, native, refuses_keyboard });
        *space.window.lock() = Some(window.clone());
        (self.on_window)(space.clone(), window.clone());
        Ok(window)
    }
}

fn minimized_window(url: &str, context: Option<BrowserContextId>) -> CreateTarget {
    CreateTarget {
        url: url.into(),
        new_window: true,
        background: true,
        browser_context_id: context,
        window_state: Some("minimized"),
        width: Some(SIZE.0),
        height: Some(SIZE.1),
    }
}

impl SpaceWindow {
    /// A blank tab behind the status tab.
    pub(super) async fn create_background_tab(&self, context: Option<BrowserContextId>) -> Result<TargetId> {
        let (browser, cdp) = (&self.browser, &self.browser.cdp);
        // An isolated space's context has no other window that the tab could land in.
        if context.is_some() {
            let create = CreateTarget {
                url: "about:blank".into(),
                background: true,
                browser_context_id: context,
                ..CreateTarget::default()
            };
            return Ok(cdp.call(None, &create).await?.target_id);
        }
        let Some(extension) = self.desktop.extension(browser).await? else {
            let _opening = self.desktop.opening.lock().await;
            return Ok(cdp.call(None, &minimized_window("about:blank", None)).await?.target_id);
        };
        let before = cdp.call(None, &GetTargets {}).await?.target_infos;
        extension.create_tab(self.id).await?;
        for info in cdp.call(None, &GetTargets {}).await?.target_infos {
            let is_new = info.opener_id.is_none() && before.iter().all(|old| old.target_id != info.target_id);
            if is_new && info.r#type == "page" && browser.window_of(&info.target_id).await.ok() == Some(self.id) {
                return Ok(info.target_id);
            }
        }
        Err(Error::TabClosed)
    }

    /// Brings the window forward, with this tab in front.
    pub fn show(&self, target: &TargetId) {
        self.set_takes_keyboard(true);
        self.activate(target);
    }

    fn set_takes_keyboard(&self, takes_it: bool) {
        self.native.iter().for_each(|native| native.set_takes_keyboard(takes_it));
    }

    fn activate(&self, target: &TargetId) {
        self.browser.cdp.call(None, &ActivateTarget { target_id: target.clone() }).forget();
    }

    /// Puts the status tab in front again. The desktop gives the focus back when the window is minimized.
    pub fn hide_pages(&self, minimize: bool) {
        self.activate(&self.status_tab);
        if minimize {
            self.minimize(self.id);
        }
    }

    fn minimize(&self, window_id: i64) {
        let bounds = json!({ "windowState": "minimized" });
        self.browser.cdp.call(None, &SetWindowBounds { window_id, bounds }).forget();
    }

    /// The browser brings whatever a page opens to the front, and nothing can prevent it. This undoes it at once.
    fn hide_popup(self: Arc<Self>, popup: Arc<Tab>) {
        let watched = self.watched.load(Ordering::Relaxed);
        // The popup's page has yet to be let run, so it is never in front to get the person's keys.
        self.hide_pages(!watched);
        tokio::spawn(async move {
            let window = self.browser.window_of(&popup.id).await?;
            if window != self.id {
                self.minimize(window);
                if let Some(extension) = self.desktop.extension(&self.browser).await? {
                    extension.move_tab(window, self.id).await?;
                }
            }
            Ok::<_, Error>(())
        });
    }

    pub async fn close(&self) {
        let _ = self.browser.cdp.call(None, &CloseTarget { target_id: self.status_tab.clone() }).await;
    }
}

impl Space {
    pub fn window(&self) -> Option<Arc<SpaceWindow>> {
        self.window.lock().clone().filter(|window| !window.browser.cdp.is_closed())
    }

    /// Brings the current tab forward, with the keyboard. False when the space has no window or no tab.
    pub fn show_page(&self) -> bool {
        let Some((window, tab)) = self.window().zip(self.current_tab()) else { return false };
        window.show(&tab.id);
        // This moves the keyboard from the address bar to the page.
        tab.send(&BringToFront {}).forget();
        true
    }

    /// Call it before the agent's input, which may make a page open a popup. The window takes no keyboard until that can
    /// no longer happen, or the person has the space.
    pub fn leave_keyboard_alone(self: &Arc<Self>) {
        let Some(window) = self.window().filter(|window| window.native.is_some()) else { return };
        window.set_takes_keyboard(false);
        if window.refuses_keyboard.swap(true, Ordering::Relaxed) {
            return;
        }
        let space = self.clone();
        tokio::spawn(async move {
            let had_recent_run = || space.unused_since().is_none_or(|since| since.elapsed() < GESTURE_LIFETIME);
            while space.ownership() == Ownership::Agent && !space.is_closed() && had_recent_run() {
                tokio::time::sleep(GESTURE_POLL).await;
            }
            window.refuses_keyboard.store(false, Ordering::Relaxed);
            window.set_takes_keyboard(true);
        });
    }

    /// Call it before the popup's page may run.
    pub fn hide_agents_popup(&self, popup: &Arc<Tab>) {
        if let Some(window) = self.window().filter(|_| self.ownership() == Ownership::Agent) {
            window.hide_popup(popup.clone());
        }
    }
}
