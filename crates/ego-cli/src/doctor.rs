//! `doctor`: what is here, what is missing, and how to get it.

use std::sync::Arc;

use ego_daemon::Client;
use ego_driver::{Config, Driver};
use ego_script::{Caller, Failure, LocalBackend, Output, Session, Stdio, Table};

use crate::exit::{Exit, FAILED};

const OLDEST_NODE: u32 = 20;

pub async fn doctor() -> Result<i32, Exit> {
    let config = Config::from_env()?;
    let required = [("home", home(&config)), ("daemon", daemon(&config).await), ("browser", browser(&config).await)];
    for (subject, finding) in &required {
        report(subject, finding, "FAIL");
    }
    report("node", &node().await, "note");
    Ok(if required.iter().all(|(_, finding)| finding.is_ok()) { 0 } else { FAILED })
}

fn report(subject: &str, finding: &Result<String, String>, failure_mark: &str) {
    let (mark, text) = match finding {
        Ok(fact) => ("ok", fact),
        Err(problem) => (failure_mark, problem),
    };
    Stdio.print(&format!("{mark:5} {subject:8} {text}"));
}

fn home(config: &Config) -> Result<String, String> {
    let home = config.home.display();
    let nearest = config.home.ancestors().find(|folder| folder.exists()).unwrap_or(&config.home);
    tempfile::tempfile_in(nearest)
        .map(|_| home.to_string())
        .map_err(|error| format!("Cannot write to {home}: {error}. Set EGO_BROWSER_HOME to a folder of your own."))
}

async fn daemon(config: &Config) -> Result<String, String> {
    let status = Client::new(config.clone()).status().await.map_err(|failure| failure.message)?;
    Ok(status.daemon_pid.map_or("not running; the next script starts it".into(), |pid| format!("running, pid {pid}")))
}

async fn browser(config: &Config) -> Result<String, String> {
    if config.cdp_url.is_some() || config.webdriver_url.is_some() {
        return Ok("a remote one is set, and was not tried".into());
    }
    let path = config.find_browser().map_err(|error| error.to_string())?;
    open_a_page(config).await.map_err(|failure| failure.message)?;
    Ok(format!("{} starts and opens a page", path.display()))
}

/// Tries the browser in a temporary home, so that the real home is left alone.
async fn open_a_page(config: &Config) -> Result<(), Failure> {
    let home = tempfile::tempdir().map_err(Failure::internal)?;
    let mut trial = config.clone();
    (trial.home, trial.user_data_dir) = (home.path().into(), None);
    let driver = Driver::open(trial)?;
    let table = Arc::new(Table::standard());
    let backend = LocalBackend::new(table.clone(), driver.agent());
    let session = Session::new(table, Caller::new(home.path(), home.path()), backend);
    let steps = async {
        session.call("useOrCreateTaskSpace", vec!["doctor".into()]).await?;
        session.call("gotoAndWait", vec!["data:text/html,doctor".into()]).await
    };
    let outcome = steps.await;
    driver.shutdown().await;
    outcome.map(drop)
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
