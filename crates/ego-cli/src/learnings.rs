//! `learnings validate` and `learnings add-domain`.

use std::path::PathBuf;

use clap::Subcommand;
use ego_driver::Config;
use ego_script::{Caller, Failure};

use crate::{
    exit::{Exit, FAILED},
    output::print,
};

#[derive(Subcommand)]
pub enum LearningsCommand {
    /// Report every fault in a learnings folder. It starts no browser and runs no tool
    Validate {
        /// A learnings folder, or one site's [default: the workspace's]
        dir: Option<PathBuf>,
    },
    /// Make a site's notes and tools apply on another host, such as your own Gitea
    AddDomain {
        /// The site's id, such as gitea or django-admin
        site: String,
        /// A host, with its port if it has one, or any URL on it
        host: String,
    },
}

pub fn run(command: LearningsCommand) -> Result<i32, Exit> {
    let workspace = || Ok::<_, Failure>(Caller::from_env(Config::from_env()?.home)?.learnings());
    match command {
        LearningsCommand::Validate { dir } => {
            let report = match dir {
                Some(dir) => ego_learning::validate(&dir),
                None => workspace()?.validate(),
            };
            let report = report.map_err(|error| {
                Exit::bad_usage(Failure::invalid_argument(format!("{error}. {}", ego_learning::FOLDER_ADVICE)))
            })?;
            print(&report.to_string())?;
            Ok(if report.faults.is_empty() { 0 } else { FAILED })
        }
        LearningsCommand::AddDomain { site, host } => {
            let saved = workspace()?.add_domain(&site, &ego_learning::parse_address(&host)?)?;
            print(&format!("Saved {}", saved.path.display()))
        }
    }
}
