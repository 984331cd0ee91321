//! A browser with no debugging flag, in which the person signs in. Some sites refuse a sign-in in any other.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep, timeout};

use super::connect::{EXIT_TIMEOUT, add_resolver_rule, network_flags};
use super::launch::{Launch, Process};
use super::profile_lock::{self, Ending};
use super::proxy::ProxyRoute;
use super::saving_tab::SavingTab;
use super::{ProfileFolder, extensions, page_records};
use crate::{Config, Error, ProfileSettings, Result, Sites};

/// A page can hold up the exit with a question. By this time, the browser has saved its cookies anyway.
const QUIT_TIMEOUT: Duration = Duration::from_secs(35);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What [`PlainBrowser::start`] needs from the driver that holds the home, which may be in another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlainLaunch {
    pub(crate) user_data: PathBuf,
    pub(crate) imported_from: Option<PathBuf>,
    pub(crate) allowed_sites: Option<Sites>,
    pub(crate) forbidden_port: Option<u16>,
    pub(crate) settings: Box<ProfileSettings>,
    pub(crate) url: String,
}

/// A browser on this process's display, which nothing drives.
pub struct PlainBrowser {
    process: Process,
    saving_tab: SavingTab,
    _proxy: ProxyRoute,
    user_data: PathBuf,
}

impl PlainBrowser {
    /// Opens the profile, once a trial has shown that the browser can read its cookies.
    pub async fn start(config: &Config, launch: PlainLaunch) -> Result<Self> {
        let PlainLaunch { user_data, imported_from, allowed_sites, forbidden_port, settings, url } = launch;
        quit(&user_data, Ending::Abandoned).await;
        let folder = ProfileFolder::open(user_data.clone()).await?.with_settings(*settings);
        let candidates = folder.key_stores(config, imported_from.as_deref())?;
        let key_store = folder.find_key_store(&candidates).await?;
        let mut launch = Launch::own(key_store, &user_data, false, &folder.settings)?;
        launch.flags.extend(network_flags(allowed_sites.as_ref(), forbidden_port));
        let proxy = ProxyRoute::open(&folder.settings, allowed_sites.as_ref(), &mut launch.flags).await?;
        launch.flags.extend(extensions::flag(&folder.settings));
        let saving_tab =
            SavingTab::serve().await.map_err(|error| Error::Launch(format!("no loopback port: {error}")))?;
        add_resolver_rule(&mut launch.flags, &saving_tab.resolver_rule());
        let process = launch.start_plain(&[&url, &saving_tab.url()])?;
        folder.remember(key_store);
        Ok(Self { process, saving_tab, _proxy: proxy, user_data })
    }

    /// Resolves when the person has closed the browser, or the tab that saves its cookies. Fails if it could not start,
    /// or crashed.
    pub async fn closed(&mut self) -> Result<()> {
        let exit = tokio::select! {
            exit = self.process.child.wait() => exit,
            () = self.saving_tab.closed() => return Ok(()),
        };
        if exit.is_ok_and(|status| status.success()) { Ok(()) } else { Err(self.process.explain_failure()) }
    }

    /// Ends the browser in a way that saves its cookies.
    pub async fn close(mut self) {
        // A browser that is still starting cannot be asked yet.
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while matches!(self.process.child.try_wait(), Ok(None))
            && !profile_lock::is_held(&self.user_data).await
            && Instant::now() < deadline
        {
            sleep(POLL_INTERVAL).await;
        }
        quit(&self.user_data, Ending::Finished).await;
        if timeout(EXIT_TIMEOUT, self.process.child.wait()).await.is_err() {
            let _ = self.process.child.kill().await;
        }
        page_records::delete(&self.user_data);
    }
}

/// Ends the browser of a `login` command that was killed, if there is one.
pub(crate) async fn quit_abandoned(user_data: &Path) {
    quit(user_data, Ending::Abandoned).await;
}

async fn quit(user_data: &Path, ending: Ending) {
    profile_lock::end_holder(user_data, ending).await;
    if !profile_lock::wait_until_free(user_data, QUIT_TIMEOUT).await {
        profile_lock::end_holder(user_data, Ending::Forced).await;
    }
}
