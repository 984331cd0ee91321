//! The person signs in by hand. Meanwhile they hold a space on the profile, which no agent ever does.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};
use url::Url;

use super::person::input::with_scheme;
use crate::chromium::ProfileFolder;
use crate::chromium::plain::{self, PlainLaunch};
use crate::page::restore::RestorePoint;
use crate::page::{ACTION_TIMEOUT, unsaved, urls};
use crate::profiles::login_lock::{LoginLock, check_can_sign_in};
use crate::profiles::{OpenLogin, folder_of};
use crate::space::Space;
use crate::tab::TabOwner;
use crate::{Driver, Error, PageOptions, PersonInput, Result, SpaceKey};

/// How long a call waits for the person to close a plain browser, before it says that they have not.
const WAIT_TIMEOUT: Duration = Duration::from_secs(15);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The sign-in pages that are known to turn a driven browser away.
const REFUSING_HOSTS: [&str; 1] = ["accounts.google.com"];

/// What the person wants to sign in to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoginRequest {
    /// The first page.
    pub url: Option<String>,
    /// A profile other than the default. It is created if it is new.
    pub profile: Option<String>,
    /// The account to show beside the profile's name.
    pub email: Option<String>,
    /// The caller holds the profile's [`LoginLock`], and will start a [`PlainBrowser`](crate::PlainBrowser).
    pub plain: bool,
    /// Closes the agents' browser even if that loses something. Otherwise the call fails with [`Error::Refused`],
    /// which has no other meaning for a request that closes the browser.
    pub discard_unsaved: bool,
    /// Starts without the profile's cookies, as when their key is lost.
    pub reset_cookies: bool,
}

/// An open sign-in. [`Driver::close_space`] ends it, and so does dropping its [`LoginLock`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub space: u64,
    pub space_name: String,
    pub profile: String,
    /// It is in a window on the display. Otherwise the dashboard shows it.
    pub in_window: bool,
    /// The browser for the caller to start, if they asked for that.
    pub plain: Option<PlainLaunch>,
}

impl Driver {
    /// Opens a space that the person holds. The first profile to be signed in to becomes the default.
    pub async fn begin_login(&self, request: LoginRequest) -> Result<Login> {
        let profile = request.profile.clone();
        let profile = profile.map_or_else(|| self.0.profiles.lock().choose(self.config(), None), Ok)?;
        check_can_sign_in(&profile)?;
        let earlier = self.0.profiles.lock().get(&profile).login;
        if let Some(earlier) = earlier {
            self.end_login(&profile, earlier).await;
        }
        if (request.plain || request.reset_cookies) && !request.discard_unsaved {
            self.check_nothing_is_unsaved(&profile).await?;
        }
        let space = self.create_for_person(&format!("sign in to {profile}"), &profile)?;
        match self.open_login(&space, request).await {
            Ok(plain) => {
                let in_window = plain.is_some() || space.show_page();
                Ok(Login { space: space.id, space_name: space.name.clone(), profile, in_window, plain })
            }
            Err(error) => self.remove(&space).await.and(Err(error)),
        }
    }

    async fn check_nothing_is_unsaved(&self, profile: &str) -> Result<()> {
        let name_if_unsaved =
            |space: Arc<Space>| async move { self.has_unsaved_work(&space).await.then(|| space.name.clone()) };
        let checked = join_all(self.spaces_on(profile).into_iter().map(name_if_unsaved)).await;
        let names: Vec<_> = checked.into_iter().flatten().collect();
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "The agents' browser must close, and these spaces would lose unsaved work or isolated logins: {names:?}."
        )))
    }

    async fn has_unsaved_work(&self, space: &Arc<Space>) -> bool {
        let page = self.agent().page(PageOptions::default());
        let would_be_lost = |tab| async {
            let op = page.op(space.clone(), tab, ACTION_TIMEOUT);
            unsaved::would_be_lost(&op).await.unwrap_or(true)
                || RestorePoint::take(&op).await.map_or(true, |point| point.has_private_part())
        };
        space.needs_browser()
            && (space.isolated
                || space.downloads.is_transferring()
                || join_all(space.tabs().into_iter().map(would_be_lost)).await.contains(&true))
    }

    async fn open_login(&self, space: &Arc<Space>, request: LoginRequest) -> Result<Option<PlainLaunch>> {
        let LoginRequest { url, email, plain, reset_cookies, .. } = request;
        let (home, profile) = (&self.0.home, &space.profile);
        let launch = plain.then(|| self.plain_launch(profile, url.as_deref())).transpose()?;
        if reset_cookies {
            let reset = async { ProfileFolder::open(home.dir(folder_of(profile))?).await?.reset_cookies() };
            self.with_browser_closed(profile, reset).await?;
        }
        let login = LoginLock::is_held(&home.root, profile).then_some(OpenLogin { space: space.id, plain });
        let register =
            async { self.add_profile(profile, |it| (it.email, it.login) = (email.or(it.email.take()), login)) };
        if plain {
            // The spaces that nobody is using then get their history and scroll positions back.
            join_all(self.spaces_on(profile).iter().map(|space| self.unload_if_nothing_is_lost(space))).await;
            self.with_browser_closed(profile, register).await?;
        } else {
            self.open_first_tab(space, url).await?;
            register.await?;
        }
        login.into_iter().for_each(|login| self.watch_login(profile.clone(), login));
        Ok(launch)
    }

    async fn open_first_tab(&self, space: &Arc<Space>, url: Option<String>) -> Result<()> {
        if let Some(url) = url {
            return self.person_input(&SpaceKey::Id(space.id), PersonInput::Open { url }).await.map(drop);
        }
        let _opening = space.opening.lock().await;
        space.open_tab(&self.router(space).await?).await.map(drop)
    }

    fn plain_launch(&self, name: &str, address: Option<&str>) -> Result<PlainLaunch> {
        let profile = self.0.profiles.lock().get(name);
        let url = match address {
            Some(address) => urls::resolve(&with_scheme(address.trim()), "")?.into(),
            None => "about:blank".to_owned(),
        };
        if let Some(sites) = profile.confinement.as_ref().filter(|sites| !sites.allow_url(&url)) {
            return Err(Error::InvalidArgument(format!("{url} is outside {sites}, to which {name:?} is confined.")));
        }
        Ok(PlainLaunch {
            user_data: self.0.home.dir(folder_of(name))?,
            imported_from: profile.program,
            allowed_sites: profile.confinement,
            forbidden_port: self.config().forbidden_port,
            settings: Box::new(self.0.profiles.lock().settings(name)),
            url,
        })
    }

    /// Takes over the sign-ins that the last daemon left open.
    pub(crate) fn watch_open_logins(&self) {
        for (name, profile) in &self.0.profiles.lock().profiles {
            profile.login.into_iter().for_each(|login| self.watch_login(name.clone(), login));
        }
    }

    /// Ends the sign-in once its command has ended, in whatever way.
    fn watch_login(&self, profile: String, login: OpenLogin) {
        let shared = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            while let Some(driver) = shared.upgrade().map(Driver) {
                if driver.is_shut_down() || driver.0.profiles.lock().get(&profile).login != Some(login) {
                    return;
                }
                if !LoginLock::is_held(&driver.0.home.root, &profile) {
                    return driver.end_login(&profile, login).await;
                }
                drop(driver);
                sleep(POLL_INTERVAL).await;
            }
        });
    }

    async fn end_login(&self, profile: &str, login: OpenLogin) {
        if let Ok(space) = self.find(&SpaceKey::Id(login.space)) {
            let _ = self.remove(&space).await;
        }
        if login.plain {
            plain::quit_abandoned(&self.0.home.root.join(folder_of(profile))).await;
        }
        if !self.is_shut_down() {
            self.0.profiles.lock().forget_login(&self.0.home, profile, login);
        }
    }

    /// Gives a plain browser on this profile some time to close.
    pub(crate) async fn wait_for_plain_login(&self, profile: &str) {
        let deadline = Instant::now() + WAIT_TIMEOUT;
        while self.check_no_plain_login(profile).is_err() && Instant::now() < deadline {
            sleep(POLL_INTERVAL).await;
        }
    }

    pub(crate) fn check_no_plain_login(&self, profile: &str) -> Result<()> {
        if !self.0.profiles.lock().get(profile).login.is_some_and(|login| login.plain) {
            return Ok(());
        }
        let what = format!(
            "the person is signing in to profile {profile:?} with `ego-browser login`. Nothing was done. Call again \
             once they have finished: the space's tabs come back then."
        );
        Err(Error::Timeout { after: WAIT_TIMEOUT, what })
    }
}

/// What to add to a hand-off's directions, if the space shows a sign-in page that will refuse the person.
pub(crate) fn plain_login_advice(space: &Space) -> Option<String> {
    let host_of = |url: String| Url::parse(&url).ok()?.host_str().map(str::to_owned);
    let mut hosts = space.tabs().into_iter().filter_map(|tab| host_of(tab.url()));
    let host = hosts.find(|host| REFUSING_HOSTS.contains(&host.as_str()))?;
    let can_log_in = !space.isolated && check_can_sign_in(&space.profile).is_ok();
    can_log_in.then(|| {
        format!(
            " {host} may refuse a sign-in in a driven browser. If so, they run `ego-browser login {host} --as {}` on \
             a desktop, and this space comes back signed in.",
            space.profile
        )
    })
}
