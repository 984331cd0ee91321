//! `run` and `nodejs`.

use std::{
    fs::File,
    io::{IsTerminal, stdin},
};

use clap::CommandFactory;
use ego_script::{Failure, Limits, Script, Session, Table, run_embedded, run_node};

use crate::{
    args::{Cli, ScriptFile},
    exit::Exit,
    powershell::checked_stdin,
    session::open_session,
};

pub async fn run(script_file: &ScriptFile) -> Result<i32, Exit> {
    let script = read(script_file).map_err(Exit::bad_usage)?;
    Ok(run_embedded(&open(script_file).await?, script, Limits::default()).await?)
}

pub async fn nodejs(script_file: &ScriptFile) -> Result<i32, Exit> {
    let script = read(script_file).map_err(Exit::bad_usage)?;
    Ok(run_node(&open(script_file).await?, script).await?)
}

async fn open(script_file: &ScriptFile) -> Result<Session, Failure> {
    let session = open_session(Table::standard().into(), &script_file.view)?;
    if let Some(space) = &script_file.space {
        session.call("useOrCreateTaskSpace", vec![space.as_str().into()]).await?;
    }
    Ok(session)
}

fn read(script_file: &ScriptFile) -> Result<Script, Failure> {
    if let Some(source) = &script_file.eval {
        return Script::new(source);
    }
    match script_file.file.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => Script::read(
            File::open(path)
                .map_err(|error| Failure::invalid_argument(format!("Cannot read {}: {error}", path.display())))?,
        ),
        None if stdin().is_terminal() => Err(Failure::invalid_argument(Cli::command().render_help().to_string())),
        None => Script::read(checked_stdin()),
    }
}
