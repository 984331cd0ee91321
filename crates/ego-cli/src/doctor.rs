//! `doctor`: what is here, what is missing, and how to get it.

use std::path::Path;
use std::sync::Arc;

use ego_daemon::{Client, DaemonBackend, Severity};
use ego_driver::internal::{
    LEAVE_SANDBOX, OLDEST_BROWSER, SavedSettings, check_proxy, check_saved_spaces, is_offline, is_sandboxed,
    may_end_with_command,
};
use ego_driver::{Config, SpaceInfo};
use ego_script::{Caller, Failure, Output, Session, Stdio, Table};
use serde_json::{Value, json};

use crate::exit::{Exit, FAILED};

const OLDEST_NODE: u32 = 20;
const TRIAL_PAGE: &str = "data:text/html,<a download=doctor.txt href=data:,doctor>Save</a>";

enum Finding {
    Good(String),
    Note(String),
    Fault(String),
}

use Finding::{Fault, Good, Note};

pub async fn doctor() -> Result<i32, Exit> {
    let config = Config { no_view: true, ..Config::from_env()? };
    let client = Client::new(config.clone());
    let (daemon, is_running) = daemon(&client).await;
    let mut is_well = report("home", home(&config.home, is_running)) & report("daemon", daemon);
    // A trial would only fail in the same way, or replace the daemon that the person should know of.
    if is_well {
        is_well = report("browser", browser(&config, &client).await);
        if !is_running {
            stop_if_unused(&client).await;
        }
    }
    for finding in proxies(&config.home).await {
        is_well &= report("proxy", finding);
    }
    if let Some(finding) = sandbox().filter(|_| !is_running) {
        is_well &= report("sandbox", finding);
    }
    report("node", node().await.map_or_else(Note, Good));
    Ok(if is_well { 0 } else { FAILED })
}

/// Prints the finding. False for a fault.
fn report(subject: &str, finding: Finding) -> bool {
    let (mark, text) = match &finding {
        Good(text) => ("ok", text),
        Note(text) => ("note", text),
        Fault(text) => ("FAIL", text),
    };
    Stdio.print(&format!("{mark:5} {subject:8} {text}"));
    !matches!(finding, Fault(_))
}

fn home(home: &Path, has_daemon: bool) -> Finding {
    if let Err(error) = check_saved_spaces(home).and_then(|()| SavedSettings::read(home)) {
        return Fault(error.to_string());
    }
    let (nearest, shown) = (home.ancestors().find(|folder| folder.exists()).unwrap_or(home), home.display());
    match (tempfile::tempfile_in(nearest), home.join("profiles").read_link()) {
        (Ok(_), Ok(profiles)) => Good(format!("{shown}, with its profiles in {}", profiles.display())),
        (Ok(_), Err(_)) => Good(shown.to_string()),
        (Err(_), _) if is_sandboxed() && has_daemon => Note(format!("Only the running daemon can write to {shown}.")),
        (Err(error), _) if is_sandboxed() => Fault(format!("Cannot write to {shown}: {error}. {LEAVE_SANDBOX}")),
        (Err(error), _) => Fault(format!("Cannot write to {shown}: {error}. Correct its owner or its permissions.")),
    }
}

/// Also says whether one is running.
async fn daemon(client: &Client) -> (Finding, bool) {
    if client.is_cut_off().await {
        let advice = "It makes a new one within a second. If this stays, end the `ego-browser daemon` process.";
        return (Fault(format!("It runs, but its socket was deleted. {advice}")), true);
    }
    let pid = match client.status().await.map(|status| status.daemon_pid) {
        Ok(Some(pid)) => pid,
        Ok(None) => return (Good("not running; the next script starts it".into()), false),
        Err(failure) => return (Fault(failure.message), false),
    };
    let finding = match client.mismatch().await {
        Ok(None) => Good(format!("running, pid {pid}")),
        Ok(Some(mismatch)) => {
            let text = format!(
                "{mismatch} The next script replaces it if that loses nothing. `ego-browser stop` does so now."
            );
            if mismatch.severity == Severity::Cosmetic { Note(text) } else { Fault(text) }
        }
        Err(failure) => Fault(failure.message),
    };
    (finding, true)
}

async fn stop_if_unused(client: &Client) {
    if client.status().await.is_ok_and(|status| status.scripts == 0) {
        let _ = client.stop().await;
    }
}

/// Tries the default profile's browser through the daemon, as a script would use it.
async fn browser(config: &Config, client: &Client) -> Finding {
    let Ok(caller) = Caller::from_env(&config.home) else {
        return Fault("This folder is gone. Change to another.".into());
    };
    let session = Session::new(Arc::new(Table::standard()), caller, DaemonBackend::new(client.clone()));
    let tried = session.run(open_and_download(&session)).await;
    let status = client.status().await.unwrap_or_default();
    let profile = match tried {
        Ok(profile) => profile,
        Err(failure) if failure.person_has_control() => {
            return Note("You hold the browser, so it was not tried.".into());
        }
        Err(failure) => return Fault(failure.message),
    };
    let Some(browser) = status.browsers.iter().find(|browser| browser.profile == profile) else {
        return Good(format!("that of profile {profile:?} starts and opens a page"));
    };
    let name = format!("{}, version {},", browser.program.as_deref().unwrap_or("the remote one"), browser.version);
    match browser.version.parse::<u32>() {
        Ok(major) if major < OLDEST_BROWSER => Fault(format!("{name} is older than {OLDEST_BROWSER}. Upgrade it.")),
        _ => Good(format!("{name} starts and opens a page, and saves a download, on profile {profile:?}")),
    }
}

/// Works in an isolated space, which leaves nothing in the profile. Gives the profile's name.
async fn open_and_download(session: &Session) -> Result<String, Failure> {
    let space: SpaceInfo =
        session.call("newTaskSpace", vec!["doctor".into(), json!({ "isolated": true })]).await?.parse()?;
    let steps = async {
        session.call("gotoAndWait", vec![TRIAL_PAGE.into()]).await?;
        session.call("click", vec!["a".into()]).await?;
        session.call("waitForDownload", Vec::new()).await?.parse::<Value>()
    };
    let download = steps.await;
    session.call("closeTaskSpace", vec![space.id.into()]).await?;
    if let Some(file) = download?["path"].as_str().map(Path::new) {
        let _ = std::fs::remove_file(file).and_then(|()| file.parent().map_or(Ok(()), std::fs::remove_dir));
    }
    Ok(space.profile)
}

async fn proxies(home: &Path) -> Vec<Finding> {
    let (mut findings, mut tried) = (Vec::new(), Vec::new());
    let Ok(saved) = SavedSettings::read(home) else { return findings };
    for (name, settings) in saved.all() {
        let Some(proxy) = settings.proxies().first().cloned().filter(|proxy| !tried.contains(proxy)) else { continue };
        let owner = if settings.proxy.is_some() { format!("profile {name:?}") } else { "the environment".into() };
        findings.push(match check_proxy(&proxy, &settings).await {
            Ok(()) => Good(format!("{proxy}, of {owner}, answers")),
            Err(problem) => Fault(format!("For {owner}: {problem}")),
        });
        tried.push(proxy);
    }
    findings
}

/// What a daemon that started here would lack.
fn sandbox() -> Option<Finding> {
    let has_proxy = ego_driver::Proxies::from_env().first().is_some();
    if is_sandboxed() && is_offline() && !has_proxy {
        return Some(Fault(format!("There is no network here. {LEAVE_SANDBOX}")));
    }
    let lasts = "The browser may end with each command. Then logins are kept, and open pages are not.";
    (is_sandboxed() && may_end_with_command()).then(|| Note(lasts.into()))
}

async fn node() -> Result<String, String> {
    let output = tokio::process::Command::new("node").arg("--version").output().await;
    let version = output.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned()).unwrap_or_default();
    let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major.is_some_and(|major| major >= OLDEST_NODE) {
        return Ok(version);
    }
    Err(format!(
        "`ego-browser nodejs` needs Node.js {OLDEST_NODE} or later, from nodejs.org. `ego-browser run` needs none."
    ))
}
