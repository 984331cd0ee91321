//! One running Chromium: how it is started or reached, and the calls that concern it as a whole.

mod connect;
mod cookie_file;
mod cookie_flush;
mod extensions;
pub(crate) mod failure;
mod key_store;
pub(crate) mod launch;
mod local_storage;
mod memory_key;
mod notes;
mod page_hold;
pub(crate) mod page_records;
pub(crate) mod plain;
mod preferences;
mod profile_folder;
mod profile_lock;
pub(crate) mod proxy;
pub(crate) mod remote;
mod saving_tab;
mod session_cookies;
pub(crate) mod stream;
mod watchdog;
mod write_gate;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ego_cdp::protocol::*;
use ego_cdp::{Connection, Event};
use serde_json::{Value, json};

use self::connect::BrowserKind;
pub(crate) use self::connect::{Connected, OwnProfile};
pub(crate) use self::cookie_file::COOKIE_FILES;
use self::cookie_flush::CookieFlusher;
pub(crate) use self::key_store::KeyStore;
use self::launch::Launch;
pub(crate) use self::notes::Note;
pub(crate) use self::profile_folder::ProfileFolder;
use self::proxy::ProxyRoute;
pub(crate) use self::write_gate::no_patterns;
use crate::config::package::{self, Package};
use crate::{Result, Sites};

/// Older versions leave out fields of the protocol that we read, and say nothing of it.
pub const OLDEST_BROWSER: u32 = 141;

pub(crate) struct Browser {
    pub cdp: Connection,
    pub pid: Option<u32>,
    /// The program, if we started it.
    pub program: Option<PathBuf>,
    pub cookies: CookieFlusher,
    pub write_gate: parking_lot::Mutex<write_gate::WriteGate>,
    pub allowed_sites: Option<Sites>,
    /// We started it on a display.
    pub has_windows: bool,
    /// Where downloads lie, under their guids, until they are complete.
    pub incoming_downloads: PathBuf,
    /// The origins to which a space has connected, in the profile's own context, although their certificates are bad.
    pub untrusted_origins: parking_lot::Mutex<BTreeSet<String>>,
    pub proxy: ProxyRoute,
    /// It runs on macOS, whatever we run on.
    is_mac: OnceLock<bool>,
    package: Option<Package>,
    /// What is amiss with it, and the spaces that have been told of each thing.
    warnings: parking_lot::Mutex<Vec<(String, BTreeSet<u64>)>>,
    major_version: OnceLock<String>,
    page_hold: page_hold::PageHold,
    kind: BrowserKind,
}

/// What a browser needs from its home, however it was reached.
pub(crate) struct BrowserOptions {
    pub incoming_downloads: PathBuf,
    pub headless: bool,
}

/// Starts a browser only to read its profile's cookies.
pub(crate) async fn read_cookies(launch: Launch<'_>) -> Result<Vec<Value>> {
    let (process, transport) = launch.start()?;
    let (kind, cdp) = (BrowserKind::Trial(process.into()), Connection::open(transport, |_, _| {}));
    match cdp.call(None, &GetAllCookies {}).await {
        Ok(all) => {
            kind.close(&cdp).await;
            Ok(all.cookies)
        }
        Err(error) => Err(kind.abandon(&cdp, error.into()).await),
    }
}

impl Browser {
    /// Call [`Self::prepare`] next.
    pub fn new(
        Connected { mut kind, transport, allowed_sites, proxy, program }: Connected,
        BrowserOptions { incoming_downloads, headless }: BrowserOptions,
        on_event: impl Fn(&Event, Option<Notice>) + Send + Sync + 'static,
    ) -> Self {
        let pid = match &mut kind {
            BrowserKind::Own(process, _) | BrowserKind::Trial(process) | BrowserKind::UserFolder(process) => {
                process.get_mut().child.id()
            }
            BrowserKind::WebDriver(_) | BrowserKind::Attached => None,
        };
        let has_windows = matches!(kind, BrowserKind::Own(..)) && !headless;
        let cdp = Connection::open(transport, on_event);
        Self {
            cdp,
            pid,
            cookies: CookieFlusher::default(),
            write_gate: Default::default(),
            allowed_sites,
            has_windows,
            incoming_downloads,
            untrusted_origins: Default::default(),
            proxy,
            is_mac: OnceLock::new(),
            package: program.as_deref().and_then(Package::of),
            program,
            warnings: Default::default(),
            major_version: OnceLock::new(),
            page_hold: Default::default(),
            kind,
        }
    }

    /// Makes the first calls. A browser that fails them is ended.
    /// [`Refused`](crate::Error::Refused) means that it lacked the key to its cookies, which are then as they were.
    pub async fn prepare(&self) -> Result<()> {
        let version = self.cdp.call(None, &GetVersion {});
        if let (Err(error), ()) = tokio::join!(self.subscribe(), self.prepare_page_hold()) {
            return Err(self.kind.abandon(&self.cdp, error).await);
        }
        // The product reads `Chrome/156.0.1.2`.
        let Version { product, user_agent } = version.await.unwrap_or_default();
        self.major_version.get_or_init(|| product.split(['/', '.']).nth(1).unwrap_or_default().to_owned());
        self.is_mac.get_or_init(|| {
            if self.is_remote() { user_agent.contains("Macintosh") } else { cfg!(target_os = "macos") }
        });
        if let Some(major) = self.major_version().parse::<u32>().ok().filter(|major| *major < OLDEST_BROWSER) {
            self.warn(format!(
                "This browser is version {major}, and ego-browser needs {OLDEST_BROWSER} or later. It may miss frames, \
                 navigations and downloads. Ask the person to upgrade it."
            ));
        }
        let BrowserKind::Own(_, profile) = &self.kind else { return Ok(()) };
        if let Err(error) = profile.folder.check_key(&self.cdp).await {
            self.close().await;
            return profile.folder.cookies.restore_copy().and(Err(error));
        }
        profile.folder.remember(&profile.key_store);
        self.load_extensions(&profile.folder.settings).await;
        Ok(())
    }

    /// Asks to hear of each new page and each download.
    async fn subscribe(&self) -> Result<()> {
        let pages = json!([{ "type": "page" }]);
        self.cdp.call(None, &SetDiscoverTargets { discover: true, filter: pages }).forget();
        // Attaching to every page would hold up other people's, so in a shared browser we pick out our own.
        if self.is_shared() {
            // Download events are on for the whole connection once any context asks, so the owner's settings stay.
            let browser_context_id = self.create_context().await?;
            self.cdp.call(None, &DisposeBrowserContext { browser_context_id }).await?;
            return Ok(());
        }
        let filter = Some(json!([{ "type": "page" }, { "type": "shared_worker" }]));
        let attach = SetAutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter };
        self.cdp.call(None, &attach).await?;
        self.direct_downloads(None).await
    }

    async fn direct_downloads(&self, context: Option<BrowserContextId>) -> Result<()> {
        let folder = self.kind.scratch_folder().unwrap_or_else(|| package::for_browser(&self.incoming_downloads));
        let behavior = SetDownloadBehavior {
            behavior: "allowAndName",
            download_path: folder.to_string_lossy().into_owned(),
            events_enabled: true,
            browser_context_id: context,
        };
        self.cdp.call(None, &behavior).await?;
        Ok(())
    }

    pub fn major_version(&self) -> &str {
        self.major_version.get().map_or("", String::as_str)
    }

    pub fn is_mac(&self) -> bool {
        self.is_mac.get() == Some(&true)
    }

    /// Has each space that uses this browser told of it once.
    pub fn warn(&self, warning: String) {
        self.warnings.lock().push((warning, BTreeSet::new()));
    }

    pub fn take_warnings_for(&self, space: u64) -> Vec<String> {
        let mut warnings = self.warnings.lock();
        warnings.iter_mut().filter_map(|(warning, told)| told.insert(space).then(|| warning.clone())).collect()
    }

    /// Whether it can open a file of ours by its path.
    pub fn can_open(&self, path: &Path) -> bool {
        !self.is_remote() && self.package.as_ref().is_none_or(|package| package.reaches(path))
    }

    /// Whether its disk may not be ours.
    pub fn is_remote(&self) -> bool {
        self.kind.process().is_none()
    }

    /// Whether we started it, on a profile of our home.
    pub fn is_own(&self) -> bool {
        matches!(self.kind, BrowserKind::Own(..))
    }

    /// Whether it may hold tabs, downloads and settings of someone else.
    pub fn is_shared(&self) -> bool {
        self.kind.is_shared()
    }

    /// Does the browser's background work, until the connection closes.
    /// `pages` gives the sessions of the tabs that use the profile's cookies.
    pub async fn run_until_closed(&self, pages: impl Fn() -> Vec<SessionId>) {
        let background = async {
            match &self.kind {
                BrowserKind::Own(..) => self.cookies.run(&self.cdp, pages).await,
                BrowserKind::WebDriver(session) => session.keep_alive().await,
                // Their cookies are never read, cleared or set.
                BrowserKind::Trial(_) | BrowserKind::UserFolder(_) | BrowserKind::Attached => {
                    std::future::pending().await
                }
            }
        };
        tokio::select! {
            () = self.cdp.closed() => {}
            () = background => {}
        }
    }

    /// Waits for the process, or ends the WebDriver session, of a browser whose connection has closed.
    pub async fn reap(&self) {
        self.drop_watchdog();
        self.kind.reap().await;
    }

    /// Closes a browser that we started, and waits until it has gone. Any other is only disconnected.
    pub async fn close(&self) {
        self.close_behind_gate().await;
        self.kind.close(&self.cdp).await;
    }

    /// An empty context that shares nothing with the profile, and keeps nothing on disk.
    pub async fn create_context(&self) -> Result<BrowserContextId> {
        let context = self.cdp.call(None, &CreateBrowserContext { dispose_on_detach: true }).await?.browser_context_id;
        self.direct_downloads(Some(context.clone())).await?;
        Ok(context)
    }

    pub async fn window_of(&self, target: &TargetId) -> Result<i64> {
        Ok(self.cdp.call(None, &GetWindowForTarget { target_id: target.clone() }).await?.window_id)
    }
}
