//! `ego-learning validate [DIR]`: checks a learnings folder without building the browser runtime.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use ego_learning::Workspace;

#[derive(Parser)]
#[command(about = "Checks ego-browser site learnings")]
enum Command {
    /// Report every fault in a learnings folder. Runs no tool's code.
    Validate {
        /// Default: the learnings of EGO_BROWSER_AGENT_WORKSPACE, else of this source tree's skill
        dir: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let Command::Validate { dir } = Command::parse();
    let skill = || Workspace::at(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../skills/ego-browser"));
    let learnings = dir.unwrap_or_else(|| Workspace::from_environment().unwrap_or_else(skill).learnings());
    match ego_learning::validate(&learnings) {
        Ok(report) => {
            // A reader that stops early, such as `head`, does not change the exit status.
            let _ = writeln!(io::stdout(), "{report}");
            if report.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
        Err(error) => {
            eprintln!("{error}. {}", ego_learning::FOLDER_ADVICE);
            ExitCode::from(2)
        }
    }
}
