//! `dashboard`.

use std::io::stdout;

use ego_daemon::Client;
use ego_driver::Config;

use crate::{ancestry::is_under_agent, exit::Exit, output::print, terminal};

/// Opens the dashboard in the person's browser if they have a display. Otherwise it prints the link, if this is their
/// terminal. The link holds the token, so it is never written to output that a program captures.
pub async fn dashboard(open: bool) -> Result<i32, Exit> {
    let config = Config::from_env()?;
    let on_terminal = terminal::reaches_person(stdout());
    // The caller's variables choose the program that opens the link, so an agent could name one of its own.
    let open = open && !config.is_headless() && !is_under_agent();
    let refusal = || terminal::refusal("see the dashboard's link");
    if !on_terminal && !open {
        return Err(refusal().into());
    }
    let address = Client::new(config).dashboard().await?;
    // macOS may give the link to the agents' browser, which cannot reach the dashboard. So there it is printed too.
    if open && open::that_detached(&address.single_use_url).is_ok() && !(cfg!(target_os = "macos") && on_terminal) {
        return print(
            "The dashboard is opening in your browser. For a link instead, run `ego-browser dashboard --no-open`.",
        );
    }
    if !on_terminal {
        return Err(refusal().into());
    }
    let port = address.port;
    print(&format!(
        "{}\n\nWhoever has this link can use your logins. It works until `ego-browser stop`.\n\
         From another computer, first run there: ssh -N -L {port}:127.0.0.1:{port} THIS-HOST",
        address.url
    ))
}
