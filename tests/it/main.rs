//! The integration tests: the real binary, a real Chromium and a loopback server. See `tests/README.md`.

// Its `#[test]` replaces the built-in one, so that Rust tests and the JavaScript files found at run time share a list.
#[macro_use]
extern crate libtest_mimic_collect;

mod approvals;
mod browse;
mod cli;
mod confinement;
mod control;
mod daemon;
mod dashboard;
mod definitions;
#[cfg(target_os = "linux")]
mod desktop;
mod downloads;
mod embedding;
mod faults;
#[cfg(target_os = "linux")]
mod files;
mod host_helpers;
mod hosts;
mod idle;
#[cfg(target_os = "linux")]
mod install;
mod layers;
mod learnings;
#[cfg(target_os = "linux")]
mod limits;
mod login_by_hand;
mod logins;
#[cfg(target_os = "linux")]
mod machines;
mod mcp;
mod node_host;
mod objects;
mod privacy;
mod protocol;
mod reloads;
mod remote;
mod remote_addresses;
mod saved_tools;
mod secrets;
mod server_fetch;
mod skill;
mod spaces;
mod support;
mod testing;
mod view;
mod widgets;
mod writes;
mod zoom;

use std::process::ExitCode;

use libtest_mimic_collect::{TestCollection, libtest_mimic};

fn main() -> ExitCode {
    if support::home::is_cleaner() {
        return support::home::clean_up();
    }
    let mut trials = TestCollection::collect_tests();
    trials.extend(support::javascript::trials());
    let mut arguments = libtest_mimic::Arguments::from_args();
    if let Some(filters) = arguments.filter.take_if(|filter| filter.contains(',')) {
        trials.retain(|trial| filters.split(',').any(|filter| trial.name().contains(filter)));
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    support::home::close_shared();
    conclusion.exit_code()
}
