//! Tells the person on their desktop when an agent hands a space to them, or a write waits for them.

use std::collections::HashSet;
use std::process::Stdio;
use std::time::Duration;

use ego_driver::{Config, Driver, Ownership};
use tokio::process::Command;

/// Spaces change with every page, so we look at them only this often.
const INTERVAL: Duration = Duration::from_millis(250);

/// Windows shows a toast only for a program in the Start menu, so it is sent in PowerShell's name.
const TOAST: &str = concat!(
    "$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];",
    "$toast = $toasts::GetTemplateContent('ToastText02');",
    "$lines = $toast.GetElementsByTagName('text');",
    "$lines.Item(0).InnerText = $env:EGO_TITLE;",
    "$lines.Item(1).InnerText = $env:EGO_TEXT;",
    r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe';",
    "$toasts::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))",
);

/// Why a space calls the person.
#[derive(PartialEq, Eq, Hash)]
enum Call {
    HandOff,
    /// The prompt with this key.
    Write(u64),
    /// However many writes its pages send by themselves, they call once.
    BackgroundWrites,
}

fn calls(driver: &Driver) -> HashSet<(String, Call)> {
    let handed_off = driver.spaces().into_iter().filter(|space| space.ownership == Ownership::AgentDelegatedToUser);
    let writes = driver
        .held_writes()
        .into_iter()
        .map(|write| (write.space, if write.step.is_some() { Call::Write(write.key) } else { Call::BackgroundWrites }));
    handed_off.map(|space| (space.name, Call::HandOff)).chain(writes).collect()
}

/// Never returns.
pub(super) async fn announce_calls(driver: &Driver) {
    // A browser that is headless by choice has the same desktop, and no window to call the person with.
    let has_desktop = !Config::new(&driver.config().home).is_headless();
    let mut changes = driver.changes();
    let mut known = calls(driver);
    while has_desktop && changes.changed().await.is_ok() {
        let before = std::mem::replace(&mut known, calls(driver));
        known.difference(&before).for_each(|(space, _)| show(space, driver.config().is_headless()));
        tokio::time::sleep(INTERVAL).await;
    }
    std::future::pending().await
}

/// The agent's message stays out of it, since other users can read a command line.
fn show(space: &str, is_headless: bool) {
    let title = format!("An agent needs you: {space}");
    let text =
        if is_headless { "Run ego-browser dashboard to see what it asks." } else { "Its window says what it asks." };
    let mut command = notifier(&title, text);
    // CREATE_NO_WINDOW: the daemon has no console, so Windows would open one.
    #[cfg(windows)]
    command.creation_flags(0x0800_0000);
    // A desktop without the program gets no notification.
    let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
}

/// The texts are never part of a script, since an agent chooses the space's name.
fn notifier(title: &str, text: &str) -> Command {
    let mut command;
    if cfg!(windows) {
        command = Command::new("powershell.exe");
        command
            .args(["-NoProfile", "-NonInteractive", "-Command", TOAST])
            .env("EGO_TITLE", title)
            .env("EGO_TEXT", text);
    } else if cfg!(target_os = "macos") {
        let script = "display notification (item 2 of texts) with title (item 1 of texts)";
        command = Command::new("osascript");
        command.args(["-e", "on run texts", "-e", script, "-e", "end run", title, text]);
    } else {
        command = Command::new("notify-send");
        command.args(["--app-name=ego-browser", title, text]);
    }
    command
}
