//! `spaces`, and its subcommands `take`, `give`, `close` and `log`.

use clap::Subcommand;
use ego_daemon::Client;
use ego_driver::{Config, Outcome, TrailStep};
use ego_script::{Json, Output, Stdio};
use serde_json::Value;

use crate::{
    exit::Exit,
    output::{Format, columns, print},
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
    /// Print what was done in a space, without passwords
    Log {
        /// The space's name or id. It may have been closed lately
        name: String,
        #[command(flatten)]
        format: Format,
    },
}

pub async fn list(format: &Format) -> Result<i32, Exit> {
    let client = Client::new(Config::from_env()?);
    let spaces = client.spaces().await?;
    if client.status().await?.all_stopped {
        Stdio.note(ALL_STOPPED);
    }
    if format.json {
        return print(&spaces.0);
    }
    let mut spaces: Vec<Value> = spaces.parse()?;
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
    print(&columns(["ID", "NAME", "OWNER", "PROFILE", "TABS"], spaces.iter().map(row)))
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
            print(&format!("{name:?} is the agent's again."))
        }
        SpacesCommand::Close { name } => {
            match client.close_unheld_space(&name).await {
                Err(failure) if failure.person_has_control() => {
                    terminal::confirm("close a space that they hold", &format!("You hold {name:?}. Close it?"))?;
                    client.close_named_space(&name).await?;
                }
                closed => closed?,
            }
            print(&format!("{name:?} is closed."))
        }
        SpacesCommand::Log { name, format } => {
            let steps = client.trail(&name).await?;
            print(&if format.json { Json::of(&steps)?.0 } else { log(&steps) })
        }
    }
}

fn log(steps: &[TrailStep]) -> String {
    let rows = steps.iter().map(|step| {
        let time = jiff::Timestamp::from_millisecond(step.at_ms as i64).unwrap_or_default();
        let time = time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%b %d %H:%M:%S").to_string();
        let outcome = match &step.outcome {
            _ if step.by_person => return [time, "the person".into(), step.helper.clone(), String::new()],
            Outcome::Running => "running".into(),
            Outcome::Done => format!("{} ms", step.took_ms),
            Outcome::Failed { code, .. } => code.clone(),
            Outcome::Cancelled => "cancelled".into(),
        };
        [time, step.helper.clone(), outcome, details(step)]
    });
    columns(["TIME", "STEP", "OUTCOME", "DETAILS"], rows)
}

fn details(step: &TrailStep) -> String {
    let short = |(name, value): (&String, &Value)| {
        let text = value.to_string();
        format!("{name}={text:.100}{}", if text.chars().count() > 100 { "…" } else { "" })
    };
    let target = step.target.iter().map(|target| format!("→ {target}"));
    step.args.iter().map(short).chain(target).collect::<Vec<_>>().join(" ")
}
