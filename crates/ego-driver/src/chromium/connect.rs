//! Starts a browser or attaches to one, and ends it again as far as it is ours.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ego_cdp::protocol::CloseBrowser;
use ego_cdp::{Connection, Transport};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::launch::{Launch, Process};
use super::profile_folder::key_store_of_user_folder;
use super::proxy::ProxyRoute;
use super::{KeyStore, ProfileFolder, page_records, profile_lock, remote};
use crate::config::Reserved;
use crate::home::Home;
use crate::{Config, Error, Result, Sites};

pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(10);
/// Lets us load extensions over the pipe: the profile's, and the one that places tabs in windows.
const EXTENSION_FLAG: &str = "--enable-unsafe-extension-debugging";

/// What a profile of our home needs for its browser to start.
pub(crate) struct OwnProfile {
    pub folder: ProfileFolder,
    pub key_store: KeyStore,
    pub allowed_sites: Option<Sites>,
}

/// A browser that has not been called yet.
pub(crate) struct Connected {
    pub(super) kind: BrowserKind,
    pub(super) transport: Transport,
    pub(super) allowed_sites: Option<Sites>,
    pub(super) proxy: ProxyRoute,
    pub(super) program: Option<PathBuf>,
}

pub(super) enum BrowserKind {
    /// We started it, on a profile of our home.
    Own(Mutex<Process>, Box<OwnProfile>),
    /// We started it only to read a copy of some cookies.
    Trial(Mutex<Process>),
    /// We started it, on a user-data folder that is the person's.
    UserFolder(Mutex<Process>),
    /// WebDriver started it for one space.
    WebDriver(remote::WebDriverSession),
    /// It ran before us, and runs on after us.
    Attached,
}

impl Connected {
    pub async fn launch(config: &Config, profile: OwnProfile) -> Result<Self> {
        let (folder, allowed_sites, headless) = (&profile.folder, profile.allowed_sites.clone(), config.is_headless());
        if folder.cookies.needs_key() {
            let cookies = folder.cookies.clone();
            let copying = tokio::task::spawn_blocking(move || cookies.keep_copy());
            copying.await.map_err(|error| Error::storage(&folder.path, error))??;
        }
        let mut launch = Launch::own(&profile.key_store, &folder.path, headless, &folder.settings)?;
        launch.flags.extend(network_flags(allowed_sites.as_ref(), config.forbidden_port));
        launch.flags.extend((!headless || !folder.settings.extensions.is_empty()).then(|| EXTENSION_FLAG.into()));
        let proxy = ProxyRoute::open(&folder.settings, allowed_sites.as_ref(), &mut launch.flags).await?;
        let program = Some(profile.key_store.program.clone());
        let (process, transport) = launch.start()?;
        Ok(Self { kind: BrowserKind::Own(process.into(), Box::new(profile)), transport, allowed_sites, proxy, program })
    }

    /// Reaches a browser that the operator supplies.
    pub async fn reserved(config: &Config, home: &Home, reserved: Reserved) -> Result<Self> {
        let unset = || reserved.unset();
        let (kind, transport) = match reserved {
            Reserved::Cdp => (BrowserKind::Attached, remote::attach(config.cdp_url.as_ref().ok_or_else(unset)?).await?),
            Reserved::WebDriver => {
                let address = config.webdriver_url.as_ref().ok_or_else(unset)?;
                let (session, transport) = remote::WebDriverSession::open(address, config.is_headless()).await?;
                (BrowserKind::WebDriver(session), transport)
            }
            Reserved::UserData => {
                return Self::open_user_folder(config, home, config.user_data_dir.as_ref().ok_or_else(unset)?).await;
            }
        };
        Ok(Self::supplied(kind, transport))
    }

    fn supplied(kind: BrowserKind, transport: Transport) -> Self {
        Self { kind, transport, allowed_sites: None, proxy: ProxyRoute::default(), program: None }
    }

    async fn open_user_folder(config: &Config, home: &Home, user_data: &Path) -> Result<Self> {
        let variable = Reserved::UserData.variable();
        // A second browser on the folder would hand over to the first, and kill it if that seemed stuck.
        if profile_lock::is_held(user_data).await {
            let transport = remote::attach_to_folder(user_data).await?.ok_or_else(|| {
                Error::NoBrowser(format!(
                    "A browser has {variable} ({}) open. Ask the person to close it, to allow connections at \
                     chrome://inspect/#remote-debugging, or to run `ego-browser import`.",
                    user_data.display()
                ))
            })?;
            return Ok(Self::supplied(BrowserKind::Attached, transport));
        }
        let key_store = &key_store_of_user_folder(config, user_data, home.root.join("profiles/.trial")).await?;
        let log = home.root.join("user-attached.log");
        let mut flags = network_flags(None, config.forbidden_port);
        let proxy = ProxyRoute::open(&Default::default(), None, &mut flags).await?;
        let (process, transport) =
            Launch { key_store, user_data, headless: config.is_headless(), flags, log }.start()?;
        let program = Some(key_store.program.clone());
        Ok(Self { proxy, program, ..Self::supplied(BrowserKind::UserFolder(process.into()), transport) })
    }
}

impl BrowserKind {
    pub fn process(&self) -> Option<&Mutex<Process>> {
        match self {
            Self::Own(process, _) | Self::Trial(process) | Self::UserFolder(process) => Some(process),
            Self::WebDriver(_) | Self::Attached => None,
        }
    }

    /// It may hold tabs, downloads and settings of someone else.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::UserFolder(_) | Self::Attached)
    }

    pub fn scratch_folder(&self) -> Option<PathBuf> {
        if let Self::WebDriver(session) = self { session.scratch_folder() } else { None }
    }

    /// Ends a browser that we started, once it has written its profile to disk. Any other is only disconnected.
    pub async fn close(&self, cdp: &Connection) {
        if self.process().is_some() {
            let _ = timeout(EXIT_TIMEOUT, cdp.call(None, &CloseBrowser {})).await;
        }
        cdp.close();
        self.reap().await;
    }

    /// Waits until the browser has gone, however it ended, and deletes its records of pages.
    pub async fn reap(&self) {
        if let Self::WebDriver(session) = self {
            session.end().await;
        } else if let Some(process) = self.process() {
            let child = &mut process.lock().await.child;
            if timeout(EXIT_TIMEOUT, child.wait()).await.is_err() {
                let _ = child.kill().await;
            }
            // The lock on the process is still held, and the profile's next browser waits for that.
            if let Self::Own(_, profile) = self {
                page_records::delete_when_free(profile.folder.path.clone()).await;
            }
        }
    }

    /// Lets go of a browser that failed its first calls, and says why it did.
    pub async fn abandon(&self, cdp: &Connection, error: Error) -> Error {
        let Some(process) = self.process() else {
            self.close(cdp).await;
            return Error::NoBrowser(format!("The remote end is not a whole Chromium, as it failed this: {error}"));
        };
        let mut process = process.lock().await;
        let _ = process.child.kill().await;
        process.explain_failure()
    }
}

/// Keeps a browser to these sites, and has its resolver refuse a loopback port, whatever asks for it.
pub(super) fn network_flags(allowed_sites: Option<&Sites>, forbidden_port: Option<u16>) -> Vec<String> {
    let mut flags: Vec<_> = allowed_sites.iter().flat_map(|sites| sites.flags()).collect();
    if let Some(port) = forbidden_port {
        let refusals = ["127.0.0.1", "localhost"].map(|host| format!("MAP {host}:{port} ^NOTFOUND"));
        add_resolver_rule(&mut flags, &refusals.join(","));
    }
    flags
}

/// Puts a rule before the others. The browser reads only one such flag.
pub(super) fn add_resolver_rule(flags: &mut Vec<String>, rule: &str) {
    const RULES: &str = "--host-resolver-rules=";
    match flags.iter_mut().find(|flag| flag.starts_with(RULES)) {
        Some(others) => others.insert_str(RULES.len(), &format!("{rule},")),
        None => flags.push(format!("{RULES}{rule}")),
    }
}
