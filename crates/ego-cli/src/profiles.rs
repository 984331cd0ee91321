//! `profiles`, and the subcommands that change a profile.

use clap::{Args, Subcommand};
use ego_daemon::Client;
use ego_driver::{Config, ProfileChange, ProfileInfo, Sites};
use ego_script::{Failure, Json};

use crate::{
    exit::Exit,
    output::{Format, columns, print},
    profile_settings, terminal,
};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Profiles {
    #[command(subcommand)]
    change: Option<Change>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum Change {
    /// Choose the profile that new spaces open on
    Default { name: String },
    /// Keep a profile to some sites. This replaces its list, and restarts its browser
    Confine {
        name: String,
        /// Hosts, each with its subdomains
        #[arg(required = true, value_name = "HOST")]
        sites: Vec<String>,
    },
    /// Let a confined profile go anywhere again
    Unconfine { name: String },
    /// Give a profile a proxy, a certificate authority, extensions or browser flags. With no option, show them
    Set(profile_settings::Set),
}

pub async fn profiles(Profiles { change, format }: Profiles) -> Result<i32, Exit> {
    let config = Config::from_env()?;
    let client = Client::new(config.clone());
    let all = client.profiles().await?;
    match change {
        None if format.json => print(&Json::of(&all)?.0),
        None => print(&listing(&all)),
        Some(Change::Default { name }) => {
            find(&all, &name)?;
            terminal::require("change the default profile")?;
            client.change_profile(&name, ProfileChange::MakeDefault).await?;
            print(&format!("New spaces open on {name:?}. Spaces that exist keep their profiles."))
        }
        Some(Change::Confine { name, sites }) => confine(&client, find(&all, &name)?, Some(sites_from(sites)?)).await,
        Some(Change::Set(request)) => {
            find(&all, &request.name)?;
            profile_settings::set(&client, &config.home, request).await
        }
        Some(Change::Unconfine { name }) => confine(&client, find(&all, &name)?, None).await,
    }
}

pub fn sites_from(names: Vec<String>) -> Result<Sites, Exit> {
    Sites::try_from(names).map_err(|error| Exit::bad_usage(error.into()))
}

pub async fn how_to_use(client: &Client, name: &str) -> Result<String, Failure> {
    if !client.profiles().await?.iter().any(|profile| profile.default && profile.name == name) {
        return Ok(format!(
            "Scripts choose it with {{profile: '{name}'}}, or run `ego-browser profiles default {name}`."
        ));
    }
    let spaces: Vec<ego_driver::SpaceInfo> = client.spaces().await?.parse()?;
    let elsewhere = Vec::from_iter(spaces.iter().filter(|space| space.profile != name).map(|space| &space.name));
    Ok(match elsewhere.is_empty() {
        true => "It is the default profile.".into(),
        false => format!("It is the default profile. These spaces keep their own until they are closed: {elsewhere:?}"),
    })
}

pub fn find<'a>(all: &'a [ProfileInfo], name: &str) -> Result<&'a ProfileInfo, Failure> {
    all.iter().find(|profile| profile.name == name).ok_or_else(|| {
        Failure::permanent("invalid_argument", format!("profile not found: {name:?}. These exist:\n{}", listing(all)))
    })
}

async fn confine(client: &Client, profile: &ProfileInfo, sites: Option<Sites>) -> Result<i32, Exit> {
    let name = &profile.name;
    let reach = sites.as_ref().map_or("any site".into(), |sites| format!("only {sites}, with subdomains, on any port"));
    let loosened = profile.confined_to.as_ref().filter(|old| !sites.as_ref().is_some_and(|new| old.includes(new)));
    if let Some(old) = loosened {
        terminal::confirm("loosen a confinement", &format!("{name:?} is confined to {old}. Let it reach {reach}?"))?;
    }
    client.change_profile(name, ProfileChange::Confine { sites, may_loosen: loosened.is_some() }).await?;
    print(&format!("{name:?} can reach {reach}."))
}

fn listing(all: &[ProfileInfo]) -> String {
    let rows = all.iter().map(|profile| {
        [
            profile.name.clone(),
            profile.email.clone().unwrap_or_else(|| "-".into()),
            if profile.default { "yes" } else { "-" }.into(),
            profile.confined_to.as_ref().map_or("any".into(), Sites::to_string),
        ]
    });
    columns(["NAME", "EMAIL", "DEFAULT", "SITES"], rows)
}
