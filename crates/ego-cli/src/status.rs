//! `status` and `stop`.

use ego_daemon::Client;
use ego_driver::Config;
use ego_script::Json;

use crate::{
    exit::Exit,
    output::{Format, print},
};

pub const ALL_STOPPED: &str = "All agents are stopped, except in any space that was given back since. `ego-browser dashboard` has the button that gives all spaces back.";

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
