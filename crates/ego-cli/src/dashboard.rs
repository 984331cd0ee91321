//! `dashboard`.

use std::io::{IsTerminal, stdout};

use ego_daemon::Client;
use ego_driver::Config;
use ego_script::{Output, Stdio};

use crate::{exit::Exit, output::print, terminal};

/// Opens the dashboard in the person's browser if they have a display, and prints its link if this is their terminal.
/// The link holds the token, so it is never written to output that a program captures.
pub async fn dashboard(open: bool) -> Result<i32, Exit> {
    let config = Config::from_env()?;
    let on_terminal = stdout().is_terminal();
    let open = open && !config.is_headless();
    let refusal = || terminal::refusal("see the dashboard's link");
    if !on_terminal && !open {
        return Err(refusal().into());
    }
    let address = Client::new(config).dashboard().await?;
    let opened = open && open::that_detached(&address.single_use_url).is_ok();
    if opened {
        Stdio.print("The dashboard is opening in your browser.");
    }
    let port = address.port;
    match (on_terminal, opened) {
        (true, _) => print(&format!(
            "{}\n\nWhoever has this link can use your logins. It works until `ego-browser stop`.\n\
             From another computer, first run there: ssh -N -L {port}:127.0.0.1:{port} THIS-HOST",
            address.url
        )),
        (false, true) => Ok(0),
        (false, false) => Err(refusal().into()),
    }
}
