//! Chromium asks for the keyboard whenever a page opens a tab, and has no setting against that. On X11, a window can tell
//! the window manager that it takes no keyboard, and then the request is refused.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Pid, getpgid};
use x11rb::connection::Connection;
use x11rb::properties::WmHints;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, Window};
use x11rb::rust_connection::RustConnection;

/// How long the window manager may take to list a new window.
const LISTING_TIMEOUT: Duration = Duration::from_secs(5);
/// Beside Wayland, the browser's windows may well not be X11's at all.
const LISTING_TIMEOUT_BESIDE_WAYLAND: Duration = Duration::from_millis(300);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// The X11 display of one browser.
pub(super) struct Display {
    connection: RustConnection,
    root: Window,
    client_list: Atom,
    window_pid: Atom,
    /// What we started may be a script that starts the browser, but both are in this process group.
    group: Pid,
    /// The windows that were found so far. `None` once one was not.
    found: Mutex<Option<HashSet<Window>>>,
}

pub(super) struct NativeWindow {
    display: Arc<Display>,
    id: Window,
}

impl Display {
    /// `None` without X11. It blocks.
    pub fn connect(browser_pid: u32) -> Option<Arc<Self>> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let root = connection.setup().roots.get(screen)?.root;
        let atom = |name: &str| Some(connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom);
        let (client_list, window_pid) = (atom("_NET_CLIENT_LIST")?, atom("_NET_WM_PID")?);
        let group = Pid::from_raw(browser_pid.try_into().ok()?)?;
        Some(Arc::new(Self { connection, root, client_list, window_pid, group, found: Some(HashSet::new()).into() }))
    }

    /// The window that the browser has just opened. It blocks.
    pub fn find_new_window(self: Arc<Self>) -> Option<NativeWindow> {
        let is_beside_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some();
        let deadline =
            Instant::now() + if is_beside_wayland { LISTING_TIMEOUT_BESIDE_WAYLAND } else { LISTING_TIMEOUT };
        let mut found = self.found.lock().take()?;
        while Instant::now() < deadline {
            // The list has the newest window last. Without a window manager there is none.
            if let Some(id) = self
                .property(self.root, self.client_list)?
                .into_iter()
                .rfind(|id| !found.contains(id) && self.is_of_browser(*id))
            {
                found.insert(id);
                *self.found.lock() = Some(found);
                return Some(NativeWindow { display: self, id });
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        None
    }

    fn property(&self, window: Window, name: Atom) -> Option<Vec<u32>> {
        let asked = self.connection.get_property(false, window, name, AtomEnum::ANY, 0, u32::MAX);
        Some(asked.ok()?.reply().ok()?.value32()?.collect())
    }

    fn is_of_browser(&self, window: Window) -> bool {
        let pid = || Pid::from_raw((*self.property(window, self.window_pid)?.first()?).try_into().ok()?);
        pid().is_some_and(|pid| getpgid(Some(pid)) == Ok(self.group))
    }
}

impl NativeWindow {
    pub fn set_takes_keyboard(&self, takes_it: bool) {
        let connection = &self.display.connection;
        if let Ok(sent) = (WmHints { input: Some(takes_it), ..WmHints::new() }).set(connection, self.id) {
            // The person may have closed the window.
            sent.ignore_error();
        }
        let _ = connection.flush();
    }
}
