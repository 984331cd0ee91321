//! `writes`: which of a profile's writes wait for the person, and the person's answers.

use clap::{Args, Subcommand};
use ego_daemon::{Client, PicturedWrite};
use ego_driver::{
    Config, HeldWrite, ProfileInfo, RequestPattern, WriteAnswer, WriteMode, WritePolicy, WritePolicyChange, WriteRule,
};
use ego_script::{Caller, Failure, Json};
use serde_json::json;

use crate::{
    exit::Exit,
    held_writes,
    output::{Format, columns, print},
    profiles, terminal,
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  ego-browser writes mode ask
  ego-browser writes mode never bank.example
  ego-browser writes accept gitea git.example.com
  ego-browser writes allow shop.example 'POST /api/search'")]
pub struct Writes {
    #[command(subcommand)]
    command: Option<WritesCommand>,
    /// The profile to show or change [default: the default profile]
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum WritesCommand {
    /// Choose whether writes are sent, wait for you, or are refused. To loosen, it asks on the terminal
    Mode {
        /// allow, ask or never
        mode: WriteMode,
        /// Hosts, each with its subdomains [default: every site that has no mode of its own]
        #[arg(value_name = "HOST")]
        sites: Vec<String>,
    },
    /// Show a held write, and send it if you say so on the terminal
    Approve {
        /// A space's name, for its first prompt, or a write's number
        write: String,
        /// Let this kind of background request pass from now on
        #[arg(long)]
        always: bool,
    },
    /// Refuse a held write
    Refuse {
        /// A space's name, for its first prompt, or a write's number
        write: String,
    },
    /// Let a kind of background request pass unasked. Asks on the terminal
    Allow {
        /// A host, with its port if it has one
        site: String,
        /// A method and a path, such as 'POST /api/sessions/*'
        request: RequestPattern,
    },
    /// Add the rules that a site's learnings suggest. Shows them, and asks on the terminal
    Accept {
        /// The learning's id, such as gitea or wordpress
        learning: String,
        /// The application's address: a host, with its port and folder if it has them
        address: String,
    },
    /// Remove one of a site's rules, or all of them and its mode
    Forget {
        /// The site, as `ego-browser writes` lists it
        site: String,
        /// The rule's request
        request: Option<RequestPattern>,
    },
}

pub async fn run(Writes { command, profile, format }: Writes) -> Result<i32, Exit> {
    let client = Client::new(Config::from_env()?);
    let all = client.profiles().await?;
    let default = all.iter().find(|profile| profile.default).map_or("", |profile| &profile.name);
    let profile = profiles::find(&all, profile.as_deref().unwrap_or(default))?;
    let (change, details) = match command {
        None => return show(&client, profile, &format).await,
        Some(WritesCommand::Approve { write, always }) => return approve(&client, &write, always).await,
        Some(WritesCommand::Refuse { write }) => {
            let write = find(&client, &write).await?.write;
            client.answer_write(write.id, WriteAnswer::Refuse).await?;
            return print(&format!("Write {} to {} is refused, and was not sent.", write.id, write.site));
        }
        Some(WritesCommand::Mode { mode, sites }) => (WritePolicyChange::Mode { mode, sites }, None),
        Some(WritesCommand::Allow { site, request }) => {
            (WritePolicyChange::Allow(vec![WriteRule { site, request }]), None)
        }
        Some(WritesCommand::Forget { site, request }) => (WritePolicyChange::Forget { site, request }, None),
        Some(WritesCommand::Accept { learning, address }) => {
            let (rules, details) = suggestions(&learning, &address)?;
            (WritePolicyChange::Allow(rules), Some(details))
        }
    };
    let new = profile.writes.changed(&change).map_err(|error| Exit::bad_usage(error.into()))?;
    let may_loosen = new.is_looser_than(&profile.writes);
    if may_loosen {
        let details = details.unwrap_or_else(|| listing(&new));
        let question = format!("{details}\nThis lets more of {:?}'s writes through. Go on?", profile.name);
        terminal::confirm("let more writes through", &question)?;
    }
    client.change_write_policy(&profile.name, change, may_loosen).await?;
    print(&format!("Profile {:?}:\n{}", profile.name, listing(&new)))
}

async fn show(client: &Client, profile: &ProfileInfo, format: &Format) -> Result<i32, Exit> {
    let held = client.held_writes(terminal::is_person()).await?;
    if format.json {
        return print(&Json::of(&json!({ "profile": profile.name, "policy": profile.writes, "held": held }))?.0);
    }
    let catalog = Caller::from_env(Config::from_env()?.home)?.learnings().discover();
    let ids: Vec<_> =
        catalog.sites().iter().filter(|site| site.write_rules().next().is_some()).map(|it| it.id()).collect();
    let mut parts = vec![format!("Profile {:?}:\n{}", profile.name, listing(&profile.writes))];
    parts.extend((!ids.is_empty()).then(|| format!("`ego-browser writes accept` has rules for {ids:?}.")));
    parts.extend(held.iter().map(held_writes::with_commands));
    print(&parts.join("\n\n"))
}

async fn find(client: &Client, name: &str) -> Result<PicturedWrite, Failure> {
    let is_meant = |write: &HeldWrite| {
        [&write.space, &write.space_id.to_string(), &write.id.to_string()].contains(&&name.to_owned())
    };
    client.held_writes(terminal::is_person()).await?.into_iter().find(|held| is_meant(&held.write)).ok_or_else(|| {
        Failure::invalid_argument(format!("No write waits as {name:?}. `ego-browser spaces` shows those that do."))
    })
}

async fn approve(client: &Client, name: &str, always: bool) -> Result<i32, Exit> {
    const ACTION: &str = "approve a write";
    terminal::require(ACTION)?;
    let held = find(client, name).await?;
    let (answer, question) = match (always, held.write.prompt().always) {
        (false, _) => (WriteAnswer::Approve, "Approve it?".to_owned()),
        (true, Some(rules)) => (WriteAnswer::Always, format!("Approve it, and always allow {rules:?}?")),
        (true, None) => {
            let message =
                "Only a page's background requests can be allowed for good. Approve this one without --always.";
            return Err(Failure::invalid_argument(message).into());
        }
    };
    terminal::confirm(ACTION, &format!("{}\n{question}", held_writes::describe(&held)))?;
    client.answer_write(held.write.id, answer).await?;
    print("Approved.")
}

/// A learning's rules for the application at this address, and the same as a table. An agent may have written them.
fn suggestions(learning: &str, address: &str) -> Result<(Vec<WriteRule>, String), Failure> {
    let catalog = Caller::from_env(Config::from_env()?.home)?.learnings().discover();
    let url = ego_learning::parse_address(address)?;
    let (site, root) = (url.authority(), url.path().trim_end_matches('/'));
    let (mut rules, mut rows) = (Vec::new(), Vec::new());
    for suggested in catalog.site(learning)?.write_rules() {
        let request: RequestPattern = suggested.request.replacen('/', &format!("{root}/"), 1).parse()?;
        rows.push([request.to_string(), suggested.description.clone()]);
        rules.push(WriteRule { site: site.to_owned(), request });
    }
    if rules.is_empty() {
        return Err(Failure::invalid_argument(format!("The learnings of {learning:?} suggest no rules.")));
    }
    Ok((rules, format!("On {site}:\n{}", columns(["PASSES UNASKED", "WHAT ITS LEARNINGS SAY OF IT"], rows))))
}

fn listing(policy: &WritePolicy) -> String {
    let others = if policy.sites.is_empty() { "every site" } else { "every other site" };
    let modes = policy.sites.iter().map(|(site, mode)| (site.as_str(), mode)).chain([(others, &policy.mode)]);
    let modes = columns(["SITE", "WRITES"], modes.map(|(site, mode)| [site.to_owned(), mode.to_string()]));
    if policy.rules.is_empty() {
        return modes;
    }
    let rules = policy.rules.iter().map(|rule| [rule.site.clone(), rule.request.to_string()]);
    format!("{modes}\n\n{}", columns(["SITE", "PASSES UNASKED, UNDER ask"], rules))
}
