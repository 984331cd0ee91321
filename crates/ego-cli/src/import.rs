//! `import list` and `import add`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ego_daemon::Client;
use ego_driver::import::{self, ImportSummary, Source};
use ego_driver::internal::check_profile_name;
use ego_driver::{Config, ProfileChange};
use ego_script::{Failure, Json, Output, Stdio};

use crate::{
    exit::{Exit, FAILED},
    output::{Format, columns, print},
    profiles::{how_to_use, sites_from},
    terminal,
};

const HOSTS_SHOWN: usize = 12;

#[derive(Args)]
pub struct Import {
    #[command(subcommand)]
    action: Option<Action>,
    /// A browser's user-data folder [default: those of the installed browsers]
    #[arg(long, global = true, value_name = "DIR")]
    from: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Action {
    /// Show the profiles of installed Chrome, Chromium, Edge and Brave
    List(Format),
    /// Copy the logins of one. Its browser may stay open
    Add(Add),
}

#[derive(Args)]
struct Add {
    /// Its id, name or email, from `import list`
    profile: String,
    /// The name of the copy [default: from its own name]
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Copy only the logins of these hosts and their subdomains
    #[arg(long = "site", value_name = "HOST", num_args = 1..)]
    sites: Vec<String>,
    /// Replace a profile of that name, and all its logins
    #[arg(long)]
    replace: bool,
}

pub async fn import(Import { action, from }: Import) -> Result<i32, Exit> {
    let (sources, unreadable) = match &from {
        Some(folder) => (import::sources(Some(folder))?, Vec::new()),
        None => import::installed_sources(),
    };
    unreadable.iter().for_each(|problem| Stdio.note(&problem.to_string()));
    if sources.is_empty() && !unreadable.is_empty() {
        return Ok(FAILED);
    }
    match action {
        Some(Action::Add(request)) => add(Source::pick(sources, &request.profile)?, request).await,
        Some(Action::List(Format { json: true })) => print(&Json::of(&sources)?.0),
        _ if sources.is_empty() => print("No browser profile was found. Try --from DIR, or `ego-browser login`."),
        _ => {
            let row = |source: Source| [source.label(), source.name, source.email.unwrap_or_else(|| "-".into())];
            let listing = columns(["PROFILE", "NAME", "EMAIL"], sources.into_iter().map(row));
            let from = from.map(|folder| format!(" --from {folder:?}")).unwrap_or_default();
            print(&format!("{listing}\n\nCopy one with: ego-browser import add PROFILE{from}"))
        }
    }
}

async fn add(source: Source, Add { name, sites, replace, .. }: Add) -> Result<i32, Exit> {
    let name = name.unwrap_or_else(|| source.suggested_name());
    check_profile_name(&name).map_err(|error| Exit::bad_usage(error.into()))?;
    let sites = (!sites.is_empty()).then(|| sites_from(sites)).transpose()?;
    let action = "import logins";
    terminal::require(action)?;
    let config = Config::from_env()?;
    let client = Client::new(config.clone());
    let exists = client.profiles().await?.iter().any(|profile| profile.name == name);
    if exists && !replace {
        let message = format!("Profile {name:?} exists. Choose another name with --as, or add --replace.");
        return Err(Failure::permanent("refused", message).into());
    }

    let account = source.email.as_ref().map(|email| format!(" ({email})")).unwrap_or_default();
    let scope = sites.as_ref().map_or("every site".into(), |sites| sites.to_string());
    let loss = if exists { format!("The logins that {name:?} has now will be lost.\n") } else { String::new() };
    let question = format!(
        "This copies the logins of {:?}{account} for {scope} to the profile {name:?}, where agents can use them.\n\
         A site with rotating tokens may sign one copy out, this one or your browser's.\n{loss}Import?",
        source.name
    );
    terminal::confirm(action, &question)?;

    // Ctrl-C is caught, so that an interrupted copy is removed.
    let import = tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => return Err(Failure::permanent("declined", "Nothing was imported.").into()),
        staged = import::Import::stage(&config, &source, sites.as_ref()) => staged?,
    };
    client.change_profile(&name, ProfileChange::Install { copy: import.staged.clone(), replace }).await?;
    print(&format!("Imported {name:?}{account}:\n{}\n{}", summary(&import.report), how_to_use(&client, &name).await?))
}

fn summary(report: &ImportSummary) -> String {
    let mut hosts = report.hosts.iter().take(HOSTS_SHOWN).cloned().collect::<Vec<_>>().join(", ");
    if report.hosts.len() > HOSTS_SHOWN {
        hosts += &format!(" and {} more", report.hosts.len() - HOSTS_SHOWN);
    }
    let mut lines = vec![
        format!("  cookies: {}{}{hosts}", report.cookies, if hosts.is_empty() { "" } else { ", for " }),
        format!("  sites with local storage: {}", report.local_storage_origins),
        format!("  sites with IndexedDB: {}", report.indexed_db_origins),
    ];
    if report.unreadable_cookies > 0 {
        lines.push(format!("  cookies that this system would not let move: {}", report.unreadable_cookies));
    }
    if !report.device_bound_hosts.is_empty() {
        let hosts = report.device_bound_hosts.join(", ");
        lines.push(format!("  device-bound sessions, which cannot be copied and need `ego-browser login`: {hosts}"));
    }
    lines.push("A sign-in of the last 30 s may be missing. For any that is, run `ego-browser login`.".into());
    lines.join("\n")
}
