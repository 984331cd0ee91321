//! `mcp`: each tool call is a run on the home's daemon.

use std::path::PathBuf;

use clap::Args;
use ego_daemon::{Client, DaemonBackend};
use ego_script::{Caller, Table};

use crate::{exit::Exit, session::ViewFlag};

#[derive(Args)]
pub struct Mcp {
    /// A folder whose files scripts may use, besides the client's own roots. May be repeated
    #[arg(long = "root", value_name = "DIR")]
    roots: Vec<PathBuf>,
    #[command(flatten)]
    view: ViewFlag,
}

pub async fn serve(request: Mcp) -> Result<i32, Exit> {
    let config = request.view.config()?;
    let caller = Caller::from_env(&config.home)?;
    let granted = request.roots.iter().map(|root| caller.readable(root));
    let granted = granted.collect::<Result<_, _>>().map_err(Exit::bad_usage)?;
    let connect = move || DaemonBackend::new(Client::new(config.clone()));
    ego_mcp::serve(Table::standard().into(), caller, granted, connect).await?;
    Ok(0)
}
