//! The messages between client and daemon, sent in the frames of [`ego_script::framing`].
//!
//! A connection opens with one frame: a [`Build`] as its head and a [`Command`] as its body. The answer has any
//! failure as its head and the result as its body. A daemon that is on its way out gives no answer, and the client
//! tries again once the connection has closed. After [`Command::Run`], [`Request`]s and [`Response`]s follow.
//!
//! `Build`, `Command::Status` and `Command::Stop` keep their form for ever, so any version can stop any other.

use std::{ffi::OsString, time::SystemTime};

use ego_driver::internal::FirstVisit;
use ego_driver::{
    BrowserStatus, Config, HeldWrite, LoginRequest, ProfileChange, SpaceKey, WriteAnswer, WritePolicyChange,
};
use ego_script::Failure;
use serde::{Deserialize, Serialize};

use crate::surroundings::Surroundings;

/// Tells one ego-browser binary from another.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Build {
    pub version: String,
    pub modified: Option<SystemTime>,
}

impl Build {
    pub fn current() -> Self {
        let modified = std::env::current_exe().and_then(std::fs::metadata).and_then(|file| file.modified()).ok();
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), modified }
    }

    pub fn supersedes(&self, running: &Self) -> bool {
        self.version != running.version || self.modified > running.modified
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Command {
    Status,
    Stop,
    Spaces,
    Take(SpaceKey),
    Give(SpaceKey),
    History(SpaceKey),
    Summaries,
    Dashboard,
    Profiles,
    ChangeProfile(String, ProfileChange),
    Login(LoginRequest),
    HeldWrites {
        with_pictures: bool,
    },
    AnswerWrite(u64, WriteAnswer),
    ChangeWritePolicy {
        profile: String,
        change: WritePolicyChange,
        may_loosen: bool,
    },
    Close(SpaceKey),
    CloseUnheld {
        key: SpaceKey,
        by_person: bool,
    },
    Run(Box<Settings>),
    /// Asks how the daemon would fall short of a caller, and changes nothing.
    Compare(Box<Settings>),
}

/// What decides which browser starts, and how.
#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    pub config: Config,
    pub environment: [Option<OsString>; 3],
    /// An older build sends none.
    #[serde(default)]
    pub surroundings: Option<Surroundings>,
}

impl Settings {
    pub fn new(config: Config) -> Self {
        let environment = ["PATH", "DISPLAY", "WAYLAND_DISPLAY"].map(std::env::var_os);
        Self { config, environment, surroundings: Some(Surroundings::current()) }
    }

    /// Debugging and the closing view are set for each run, so they are no difference.
    pub fn differ_from(&self, running: &Self) -> bool {
        let config = Config { debug: running.config.debug, no_view: running.config.no_view, ..self.config.clone() };
        config != running.config || self.environment != running.environment
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub id: u32,
    #[serde(rename = "step")]
    pub kind: RequestKind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum RequestKind {
    /// Runs this helper, with the arguments in the body.
    Call(String),
    /// Cancels what is in flight and ends the run. The body has the failure that ended it, or null.
    Finish,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Response {
    /// The result is in the body.
    Reply { id: u32, failure: Option<Failure>, notes: Vec<String>, visits: Vec<FirstVisit> },
    /// The run must end now.
    Stopped(Failure),
}

/// A write that waits for the person.
#[derive(Debug, Serialize, Deserialize)]
pub struct PicturedWrite {
    /// What it is, and what caused it.
    #[serde(flatten, deserialize_with = "through_json")]
    pub write: HeldWrite,
    /// A JPEG of its page, which is deleted when the write stops waiting.
    pub picture: Option<std::path::PathBuf>,
}

/// Inside a flattened field, serde cannot read a map whose keys are numbers, such as a step's refs.
fn through_json<'de, D: serde::Deserializer<'de>>(fields: D) -> Result<HeldWrite, D::Error> {
    serde_json::from_value(serde_json::Value::deserialize(fields)?).map_err(serde::de::Error::custom)
}

/// What a running daemon says of itself.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Status {
    /// `None` when no daemon runs.
    pub daemon_pid: Option<u32>,
    /// The version of the binary that it was started from.
    pub version: Option<String>,
    /// The browsers that it has running.
    pub browsers: Vec<BrowserStatus>,
    /// How many task spaces it holds.
    pub spaces: usize,
    /// How many scripts are connected.
    pub scripts: usize,
    /// The person has stopped all agents.
    pub all_stopped: bool,
}
