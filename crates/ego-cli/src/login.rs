//! `login`: the person signs in by hand.

use std::time::Duration;

use clap::Args;
use ego_daemon::Client;
use ego_driver::{Config, LoginRequest, Ownership, SpaceInfo};
use ego_script::{Failure, Output, Stdio};

use crate::{dashboard, exit::Exit, output::print, profiles::how_to_use, terminal};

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
}

pub async fn login(Login { url, profile, email }: Login) -> Result<i32, Exit> {
    terminal::require("sign in")?;
    let client = Client::new(Config::from_env()?);
    let login = client.begin_login(LoginRequest { url, profile, email }).await?;
    let signing_in = async {
        let place = if login.in_window { "the window" } else { "the dashboard's space" };
        if !login.in_window {
            dashboard::dashboard(true).await?;
        }
        Stdio.print(&format!(
            "Sign in to any sites in {place} {:?}. Until you finish, no new space opens on this profile.",
            login.space_name
        ));
        tokio::select! {
            _ = tokio::task::spawn_blocking(|| terminal::ask("Press Enter when you are done.")) => Ok(()),
            _ = tokio::signal::ctrl_c() => Ok(()),
            ended = wait_until_released(&client, login.space) => ended.map(|()| Stdio.print("")).map_err(Exit::from),
        }
    };
    let outcome = signing_in.await;
    if owner_of(&client, login.space).await?.is_some() {
        client.close_space(login.space).await?;
    }
    outcome?;
    print(&format!(
        "Any logins that you made are kept in {:?}. {}",
        login.profile,
        how_to_use(&client, &login.profile).await?
    ))
}

/// Resolves when the person gives the space back or closes it, or stops the daemon.
async fn wait_until_released(client: &Client, space: u64) -> Result<(), Failure> {
    while client.status().await?.daemon_pid.is_some() && owner_of(client, space).await? == Some(Ownership::User) {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}

async fn owner_of(client: &Client, space: u64) -> Result<Option<Ownership>, Failure> {
    let spaces: Vec<SpaceInfo> = client.spaces().await?.parse()?;
    Ok(spaces.into_iter().find(|info| info.id == space).map(|info| info.ownership))
}
