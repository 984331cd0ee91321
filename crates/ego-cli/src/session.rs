//! Connects a command to the daemon.

use std::sync::Arc;

use ego_daemon::{Client, DaemonBackend};
use ego_driver::Config;
use ego_script::{Caller, Failure, Session, Table};

#[derive(clap::Args, Default)]
pub struct ViewFlag {
    /// Do not end with a view of what the page shows now
    #[arg(long)]
    pub no_view: bool,
}

impl ViewFlag {
    /// The settings of the environment, with this flag.
    pub fn config(&self) -> Result<Config, Failure> {
        let config = Config::from_env()?;
        Ok(Config { no_view: config.no_view || self.no_view, ..config })
    }
}

/// Opens a script run on the daemon of the home that the environment names.
pub fn open_session(table: Arc<Table>, view: &ViewFlag) -> Result<Session, Failure> {
    let config = view.config()?;
    let caller = Caller::from_env(&config.home)?;
    Ok(Session::new(table, caller, DaemonBackend::new(Client::new(config))))
}
