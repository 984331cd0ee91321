//! `spaces`, and its subcommands `take`, `give` and `close`.

use clap::Subcommand;
use ego_daemon::Client;
use ego_driver::Config;
use ego_script::{Output, Stdio};
use serde_json::{Value, json};

use crate::{
    exit::Exit,
    held_writes,
    output::{Format, columns, print},
    space_log,
    status::ALL_STOPPED,
    terminal,
};

#[derive(Subcommand)]
pub enum SpacesCommand {
    /// Take a space from its agent, whose work there stops at once
    Take {
        /// The space's name or id
        name: String,
    },
    /// Give a space back to its agent. Asks on the terminal
    Give {
        /// The space's name or id
        name: String,
    },
    /// Close a space and its tabs. For one that the person holds, it asks on the terminal
    Close {
        /// The space's name or id
        name: String,
    },
    /// Print what was done in a space, without passwords. Without a name, list open and closed spaces
    Log(space_log::Log),
}

pub async fn list(format: &Format) -> Result<i32, Exit> {
    let client = Client::new(Config::from_env()?);
    let spaces = client.spaces().await?;
    if client.status().await?.all_stopped {
        Stdio.note(ALL_STOPPED);
    }
    let held = match client.held_writes(terminal::is_person()).await {
        // A daemon too old to know the question holds none.
        Err(failure) if failure.code == "daemon_outdated" => Vec::new(),
        held => held?,
    };
    let mut spaces: Vec<Value> = spaces.parse()?;
    for space in &mut spaces {
        let own: Vec<_> = held.iter().filter(|held| space["id"] == held.write.space_id).collect();
        if !own.is_empty() {
            space["heldWrites"] = json!(own);
        }
    }
    if format.json {
        return print(&json!(spaces).to_string());
    }
    spaces.sort_by_key(|space| space["heldWrites"].is_null() && space["ownership"] != "agentDelegatedToUser");
    if spaces.is_empty() {
        return print("No task spaces.");
    }
    for space in &mut spaces {
        let detail = if space["isolated"] == true { Some("isolated") } else { space["email"].as_str() };
        if let Some(detail) = detail {
            space["profile"] = format!("{} ({detail})", cell(&space["profile"])).into();
        }
    }
    let row = |space: &Value| ["id", "name", "ownership", "profile", "recentTabTitles"].map(|key| cell(&space[key]));
    let table = columns(["ID", "NAME", "OWNER", "PROFILE", "TABS"], spaces.iter().map(row));
    print(&Vec::from_iter([table].into_iter().chain(held.iter().map(held_writes::with_commands))).join("\n\n"))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" | "),
        other => other.to_string(),
    }
}

pub async fn run(command: SpacesCommand) -> Result<i32, Exit> {
    let client = Client::new(Config::from_env()?);
    match command {
        SpacesCommand::Take { name } => {
            client.take_space(&name).await?;
            print(&format!(
                "{name:?} is yours. `ego-browser dashboard` shows it, and `ego-browser spaces give` gives it back."
            ))
        }
        SpacesCommand::Give { name } => {
            terminal::confirm("give a space back", &format!("Give {name:?} back to its agent?"))?;
            client.give_space(&name).await?;
            match client.history(&name).await {
                Ok(history) if !history.summary.closed => print(&format!("{name:?} is the agent's again.")),
                _ => print(&format!("{name:?} was a sign-in, so it is closed. Agents get only its logins.")),
            }
        }
        SpacesCommand::Close { name } => {
            match client.close_unheld_space(&name, terminal::is_person()).await {
                Err(failure) if failure.person_has_control() => {
                    terminal::confirm("close a space that they hold", &format!("You hold {name:?}. Close it?"))?;
                    client.close_named_space(&name).await?;
                }
                closed => closed?,
            }
            print(&format!("{name:?} is closed."))
        }
        SpacesCommand::Log(log) => space_log::run(&client, log).await,
    }
}
