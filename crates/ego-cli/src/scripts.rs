//! `run` and `nodejs`.

use std::{
    fs::File,
    io::{IsTerminal, stdin},
};

use clap::CommandFactory;
use ego_script::{Failure, Limits, Script, Table, run_embedded, run_node};

use crate::{
    args::{Cli, ScriptFile},
    exit::Exit,
    session::open_session,
};

pub async fn run(script_file: &ScriptFile) -> Result<i32, Exit> {
    let script = read(script_file).map_err(Exit::bad_usage)?;
    Ok(run_embedded(&open_session(Table::standard().into())?, script, Limits::default()).await?)
}

pub async fn nodejs(script_file: &ScriptFile) -> Result<i32, Exit> {
    let script = read(script_file).map_err(Exit::bad_usage)?;
    Ok(run_node(&open_session(Table::standard().into())?, script).await?)
}

fn read(script_file: &ScriptFile) -> Result<Script, Failure> {
    match script_file.file.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => Script::read(
            File::open(path)
                .map_err(|error| Failure::invalid_argument(format!("Cannot read {}: {error}", path.display())))?,
        ),
        None if stdin().is_terminal() => Err(Failure::invalid_argument(Cli::command().render_help().to_string())),
        None => Script::read(stdin()),
    }
}
