//! The `ego-browser` command: arguments, output and exit codes. It holds no browser logic.

mod ancestry;
mod args;
mod browse;
mod call;
mod completions;
mod dashboard;
mod doctor;
mod exit;
mod get_browser;
mod held_writes;
mod import;
mod learnings;
mod login;
mod mcp;
mod other_programs;
mod output;
mod powershell;
mod profile_settings;
mod profiles;
mod scripts;
mod session;
mod skill;
mod space_log;
mod spaces;
mod status;
mod terminal;
mod writes;

use args::{Cli, Command, ScriptFile};
use clap::{CommandFactory, Parser};
use ego_script::{Failure, Output, Stdio, Table};
use exit::Exit;
use output::print;

fn main() {
    ego_daemon::use_one_heap();
    let command = Cli::parse().command.unwrap_or_else(|| Command::Nodejs(ScriptFile::default()));
    if !matches!(command, Command::Daemon | Command::Completions { .. }) {
        skill::refresh_copies();
    }
    let status = execute(command).unwrap_or_else(|exit| {
        Stdio.note(&exit.failure.message);
        exit.status
    });
    std::process::exit(status)
}

fn execute(command: Command) -> Result<i32, Exit> {
    match command {
        Command::Run(script_file) => block_on(scripts::run(&script_file)),
        Command::Nodejs(script_file) => block_on(scripts::nodejs(&script_file)),
        Command::Call(call) => block_on(call::call(&call)),
        Command::Dashboard { no_open } => block_on(dashboard::dashboard(!no_open)),
        Command::Spaces { command: Some(command), .. } => block_on(spaces::run(command)),
        Command::Spaces { command: None, format } => block_on(spaces::list(&format)),
        Command::Login(request) => block_on(login::login(request)),
        Command::Import(request) => block_on(import::import(request)),
        Command::Profiles(request) => block_on(profiles::profiles(request)),
        Command::Writes(request) => block_on(writes::run(request)),
        Command::Status(format) => block_on(status::status(&format)),
        Command::Browse(browse) => block_on(browse::browse(&browse)),
        Command::Mcp(request) => block_on(mcp::serve(request)),
        Command::Stop => block_on(status::stop()),
        Command::Doctor { install_browser } => block_on(doctor(install_browser)),
        Command::Learnings(command) => learnings::run(command),
        Command::Skill { command: Some(command), .. } => skill::run(command),
        Command::Skill { command: None, page } => print(&skill::page(page.as_deref()).map_err(Exit::bad_usage)?),
        Command::Help { helpers } => print(&help(&helpers).map_err(Exit::bad_usage)?),
        Command::Completions { shell } => print(&completions::script(shell)),
        Command::Daemon => Ok(ego_daemon::run_daemon().map(|()| 0).map_err(Failure::internal)?),
    }
}

async fn doctor(install_browser: bool) -> Result<i32, Exit> {
    get_browser::offer(install_browser).await?;
    let status = doctor::doctor().await?;
    for (subject, notes) in [("path", other_programs::notes()), ("skill", skill::stale_copies())] {
        notes.iter().for_each(|note| Stdio.print(&format!("note  {subject:8} {note}")));
    }
    Ok(status)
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
