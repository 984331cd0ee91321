//! The ego-browser daemon and its client.
//!
//! One daemon serves each home. It owns the [`ego_driver::Driver`], so that spaces outlive script runs, and listens
//! on a socket that only its user can reach. A [`Client`] starts it on first use. It runs no scripts, touches no
//! caller's files, and knows no page logic.

mod backend;
mod client;
mod dashboard;
mod launch;
mod memory;
mod protocol;
mod run;
mod server;
mod socket;
mod surroundings;

pub use backend::DaemonBackend;
pub use client::Client;
pub use dashboard::DashboardAddress;
pub use launch::{SUBCOMMAND, run_daemon};
#[doc(hidden)]
pub use memory::use_one_heap;
pub use protocol::{PicturedWrite, Status};
pub use surroundings::{Mismatch, Severity};
