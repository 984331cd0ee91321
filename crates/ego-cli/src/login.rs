//! `login`: the person signs in by hand.

use std::time::Duration;

use clap::Args;
use ego_daemon::Client;
use ego_driver::{Config, LoginLock, LoginRequest, Ownership, PlainBrowser, SpaceInfo};
use ego_script::{Failure, Output, Stdio};

use crate::{dashboard, exit::Exit, output::print, profiles::how_to_use, terminal};

const ACTION: &str = "sign in";
const POLL_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Login {
    /// The site to open
    url: Option<String>,
    /// The profile to sign in to, created if it is new [default: the default profile]
    #[arg(long = "as", alias = "profile", value_name = "NAME")]
    profile: Option<String>,
    /// The account to show beside the profile's name
    #[arg(long)]
    email: Option<String>,
    /// Start without the profile's cookies, as when their key is lost
    #[arg(long)]
    reset_cookies: bool,
}

pub async fn login(Login { url, profile, email, reset_cookies }: Login) -> Result<i32, Exit> {
    terminal::require(ACTION)?;
    let config = Config::from_env()?;
    let client = Client::new(config.clone());
    let profile = match profile {
        Some(profile) => profile,
        None => client.profiles().await?.into_iter().find(|it| it.default).map(|it| it.name).unwrap_or_default(),
    };
    let plain = !config.is_headless();
    let lock = LoginLock::acquire(&config.home, &profile).await?;
    if reset_cookies {
        terminal::confirm(ACTION, &format!("This signs {profile:?} out of every site. Go on?"))?;
    }
    let request = LoginRequest { url, profile: Some(profile), email, plain, reset_cookies, discard_unsaved: false };
    let login = match client.begin_login(request.clone()).await {
        Err(failure) if (plain || reset_cookies) && failure.code == "refused" => {
            terminal::confirm(ACTION, &format!("{} Go on?", failure.message))?;
            client.begin_login(LoginRequest { discard_unsaved: true, ..request }).await?
        }
        begun => begun?,
    };
    let outcome = match login.plain.clone() {
        Some(launch) => match PlainBrowser::start(&config, launch).await {
            Ok(browser) => sign_in_plainly(&client, &login, browser).await,
            Err(error) => Err(error.into()),
        },
        None => sign_in_driven(&client, &login).await,
    };
    if owner_of(&client, login.space).await?.is_some() {
        client.close_space(login.space).await?;
    }
    drop(lock);
    outcome?;
    print(&format!(
        "Any logins that you made are kept in {:?}. {}",
        login.profile,
        how_to_use(&client, &login.profile).await?
    ))
}

async fn sign_in_plainly(client: &Client, login: &ego_driver::Login, mut browser: PlainBrowser) -> Result<(), Exit> {
    Stdio.print(&format!(
        "Sign in to any sites in the browser window. Until you finish, the spaces on {:?} wait.",
        login.profile
    ));
    let outcome = tokio::select! {
        done = wait_until_done(client, login.space) => {
            Stdio.print("Closing the browser. If its window stays open, close it.");
            done
        }
        closed = browser.closed() => closed.map(|()| Stdio.print("")).map_err(Exit::from),
    };
    browser.close().await;
    outcome
}

async fn sign_in_driven(client: &Client, login: &ego_driver::Login) -> Result<(), Exit> {
    let place = if login.in_window { "the window" } else { "the dashboard's space" };
    if !login.in_window {
        dashboard::dashboard(true).await?;
    }
    Stdio.print(&format!(
        "Sign in to any sites in {place} {:?}. Until you finish, no new space opens on this profile.",
        login.space_name
    ));
    wait_until_done(client, login.space).await
}

async fn wait_until_done(client: &Client, space: u64) -> Result<(), Exit> {
    tokio::select! {
        _ = tokio::task::spawn_blocking(|| terminal::ask("Press Enter when you are done.")) => Ok(()),
        _ = tokio::signal::ctrl_c() => Ok(()),
        ended = wait_until_released(client, space) => ended.map(|()| Stdio.print("")).map_err(Exit::from),
    }
}

/// Resolves when the person gives the space back or closes it, or when the daemon ends. The next daemon's dashboard
/// has another port, which a plain browser could reach.
async fn wait_until_released(client: &Client, space: u64) -> Result<(), Failure> {
    let daemon = client.status().await?.daemon_pid;
    while daemon.is_some()
        && client.status().await?.daemon_pid == daemon
        && owner_of(client, space).await? == Some(Ownership::User)
    {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}

async fn owner_of(client: &Client, space: u64) -> Result<Option<Ownership>, Failure> {
    let spaces: Vec<SpaceInfo> = client.spaces().await?.parse()?;
    Ok(spaces.into_iter().find(|info| info.id == space).map(|info| info.ownership))
}
