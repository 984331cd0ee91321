//! The `ego-browser` command: arguments, output and exit codes. It holds no browser logic.

mod args;
mod browse;
mod call;
mod completions;
mod doctor;
mod import;
mod learnings;
mod login;
mod mcp;
mod person;
mod profiles;
mod scripts;
mod skill;
mod terminal;
mod upkeep;

use std::sync::Arc;

use args::{Cli, Command, Source};
use clap::{CommandFactory, Parser};
use ego_daemon::{Client, DaemonBackend};
use ego_driver::Config;
use ego_script::{Caller, Failure, Output, Session, Stdio, Table};

const FAILED: i32 = 1;
const BAD_USAGE: i32 = 2;
const PERSON_IN_CONTROL: i32 = 3;

/// A failure, and the status that the process ends with.
struct Exit {
    failure: Failure,
    status: i32,
}

impl Exit {
    fn bad_usage(failure: Failure) -> Self {
        Self { failure, status: BAD_USAGE }
    }
}

impl<E: Into<Failure>> From<E> for Exit {
    fn from(error: E) -> Self {
        let failure = error.into();
        Self { status: if failure.person_has_control() { PERSON_IN_CONTROL } else { FAILED }, failure }
    }
}

fn main() {
    let command = Cli::parse().command.unwrap_or_else(|| Command::Nodejs(Source::default()));
    let status = execute(command).unwrap_or_else(|exit| {
        Stdio.note(&exit.failure.message);
        exit.status
    });
    std::process::exit(status)
}

fn execute(command: Command) -> Result<i32, Exit> {
    match command {
        Command::Run(source) => block_on(scripts::run(&source)),
        Command::Nodejs(source) => block_on(scripts::nodejs(&source)),
        Command::Call(call) => block_on(call::call(&call)),
        Command::Dashboard { no_open } => block_on(person::dashboard(!no_open)),
        Command::Spaces { command: Some(command), .. } => block_on(person::spaces(command)),
        Command::Spaces { command: None, format } => block_on(upkeep::spaces(&format)),
        Command::Login(request) => block_on(login::login(request)),
        Command::Import(request) => block_on(import::import(request)),
        Command::Profiles(request) => block_on(profiles::profiles(request)),
        Command::Status(format) => block_on(upkeep::status(&format)),
        Command::Browse(browse) => block_on(browse::browse(&browse)),
        Command::Mcp(request) => block_on(mcp::serve(request)),
        Command::Stop => block_on(upkeep::stop()),
        Command::Doctor => block_on(doctor::doctor()),
        Command::Learnings(command) => learnings::run(command),
        Command::Skill(command) => skill::run(command),
        Command::Help { helpers } => print(&help(&helpers).map_err(Exit::bad_usage)?),
        Command::Completions { shell } => print(&completions::script(shell)),
        Command::Daemon => Ok(ego_daemon::run_daemon().map(|()| 0).map_err(Failure::internal)?),
    }
}

fn help(names: &[String]) -> Result<String, Failure> {
    let mut cli = Cli::command();
    cli.build();
    Table::standard().help(names).or_else(|unknown| {
        let command = names.first().and_then(|name| cli.find_subcommand_mut(name));
        Ok(command.ok_or(unknown)?.render_long_help().to_string())
    })
}

fn block_on(work: impl Future<Output = Result<i32, Exit>>) -> Result<i32, Exit> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::internal)?;
    let outcome = runtime.block_on(work);
    // A cancelled serverFetch may still be waiting for its server.
    runtime.shutdown_background();
    outcome
}

fn print(text: &str) -> Result<i32, Exit> {
    Stdio.print(text);
    Ok(0)
}

/// A run on the daemon of the home that the environment names.
fn open_session(table: Arc<Table>) -> Result<Session, Failure> {
    let config = Config::from_env()?;
    let caller = Caller::from_env(&config.home)?;
    Ok(Session::new(table, caller, DaemonBackend::new(Client::new(config))))
}
