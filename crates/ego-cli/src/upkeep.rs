//! `status`, `stop` and `spaces`.

use ego_daemon::Client;
use ego_driver::Config;
use ego_script::{Json, Output, Stdio};
use serde_json::Value;

use crate::{Exit, args::Format, print};

const ALL_STOPPED: &str = "All agents are stopped. `ego-browser dashboard` has the button that gives all spaces back.";

pub async fn status(format: &Format) -> Result<i32, Exit> {
    let config = Config::from_env()?;
    let status = Client::new(config.clone()).status().await?;
    if format.json {
        return print(&Json::of(&status)?.0);
    }
    let home = config.home.display();
    let Some(pid) = status.daemon_pid else {
        return print(&format!("No daemon runs in {home}. The next script starts one."));
    };
    let mut lines = vec![
        format!("daemon   pid {pid}, version {}, in {home}", status.version.unwrap_or_default()),
        format!("spaces   {}", status.spaces),
        format!("scripts  {}", status.scripts),
    ];
    lines.extend(status.browsers.iter().map(|browser| {
        let place = browser.pid.map_or("remote".into(), |pid| format!("pid {pid}"));
        format!("browser  {place}, profile {}", browser.profile)
    }));
    lines.extend(status.all_stopped.then(|| ALL_STOPPED.into()));
    print(&lines.join("\n"))
}

pub async fn stop() -> Result<i32, Exit> {
    let was_running = Client::new(Config::from_env()?).stop().await?;
    print(if was_running { "Stopped." } else { "No daemon was running." })
}

pub async fn spaces(format: &Format) -> Result<i32, Exit> {
    let client = Client::new(Config::from_env()?);
    let spaces = client.spaces().await?;
    if client.status().await?.all_stopped {
        Stdio.note(ALL_STOPPED);
    }
    if format.json {
        return print(&spaces.0);
    }
    let mut spaces: Vec<Value> = spaces.parse()?;
    for space in &mut spaces {
        let detail = if space["isolated"] == true { Some("isolated") } else { space["email"].as_str() };
        if let Some(detail) = detail {
            space["profile"] = format!("{} ({detail})", cell(&space["profile"])).into();
        }
    }
    if spaces.is_empty() {
        return print("No task spaces.");
    }
    let heading = ["ID", "NAME", "OWNER", "PROFILE", "TABS"].map(String::from);
    let rows = spaces
        .iter()
        .map(|space| ["id", "name", "ownership", "profile", "recentTabTitles"].map(|key| cell(&space[key])));
    print(&columns(&std::iter::once(heading).chain(rows).collect::<Vec<_>>()))
}

/// Titles come from pages, so nothing that a terminal would obey gets through.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" | "),
        other => other.to_string(),
    }
}

pub fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60));
    let line = |row: &[String; N]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
