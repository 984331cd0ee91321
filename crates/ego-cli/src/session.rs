//! Connects a command to the daemon.

use std::sync::Arc;

use ego_daemon::{Client, DaemonBackend};
use ego_driver::Config;
use ego_script::{Caller, Failure, Session, Table};

/// Opens a script run on the daemon of the home that the environment names.
pub fn open_session(table: Arc<Table>) -> Result<Session, Failure> {
    let config = Config::from_env()?;
    let caller = Caller::from_env(&config.home)?;
    Ok(Session::new(table, caller, DaemonBackend::new(Client::new(config))))
}
