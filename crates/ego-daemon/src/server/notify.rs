//! Tells the person on their desktop when an agent hands a space to them.

use std::collections::HashSet;
use std::process::Stdio;
use std::time::Duration;

use ego_driver::{Config, Driver, Ownership};
use tokio::process::Command;

/// Spaces change with every page, so we look at them only this often.
const INTERVAL: Duration = Duration::from_millis(250);

/// Never returns.
pub(super) async fn announce_hand_offs(driver: &Driver) {
    let waiting = || driver.spaces().into_iter().filter(|space| space.ownership == Ownership::AgentDelegatedToUser);
    // A browser that is headless by choice has the same desktop, and no window to call the person with.
    let has_desktop = !Config::new(&driver.config().home).is_headless();
    let mut changes = driver.changes();
    let mut known: HashSet<u64> = waiting().map(|space| space.id).collect();
    while has_desktop && changes.changed().await.is_ok() {
        let before = std::mem::take(&mut known);
        for space in waiting() {
            known.insert(space.id);
            if !before.contains(&space.id) {
                show(&space.name, driver.config().is_headless());
            }
        }
        tokio::time::sleep(INTERVAL).await;
    }
    std::future::pending().await
}

/// The agent's message stays out of it, since other users can read a command line.
fn show(space: &str, is_headless: bool) {
    let title = format!("An agent needs you: {space}");
    let text =
        if is_headless { "Run ego-browser dashboard to see what it asks." } else { "Its window says what it asks." };
    let (program, options): (_, &[&str]) = if cfg!(target_os = "macos") {
        let script = "display notification (item 2 of texts) with title (item 1 of texts)";
        ("osascript", &["-e", "on run texts", "-e", script, "-e", "end run"])
    } else {
        ("notify-send", &["--app-name=ego-browser"])
    };
    // A desktop without the program gets no notification.
    let _ = Command::new(program).args(options).args([&title, text]).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
}
