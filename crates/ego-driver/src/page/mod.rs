//! What can be done in one tab: finding elements, acting on them, reading, navigating and waiting.
//!
//! Each operation is a function that takes an [`Op`]. This layer knows nothing of spaces or of who has control.

pub(crate) mod actions;
mod activity;
mod capture;
pub(crate) mod emulation;
pub(crate) mod geometry;
mod injected;
pub(crate) mod locate;
pub(crate) mod navigate;
mod op;
pub(crate) mod person;
pub(crate) mod prompts;
pub(crate) mod read;
pub(crate) mod recover;
pub(crate) mod restore;
mod saving;
pub(crate) mod settle;
pub(crate) mod unsaved;
pub(crate) mod urls;
pub(crate) mod waits;
pub(crate) mod writes;

use std::time::Duration;

pub(crate) use self::op::{Observer, Op};

pub(crate) const ACTION_TIMEOUT: Duration = Duration::from_secs(5);
pub(crate) const READ_TIMEOUT: Duration = Duration::from_secs(20);
