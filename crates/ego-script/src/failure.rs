//! What a helper call or a script run ends with.

use ego_driver::Kind;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_MESSAGE_BYTES;

/// An error in the form that scripts see and that crosses process boundaries.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// A stable snake_case name to match on.
    pub code: String,
    /// Whether trying again can help.
    pub kind: Kind,
    /// What was tried, what was in the way, and what to do next.
    pub message: String,
    /// Scripts and reports do not show this. It only saves our own code from parsing the message.
    #[serde(skip)]
    pub(crate) detail: Option<Box<Detail>>,
}

/// The parts of a failure's message, for code that words it differently.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Detail {
    /// `problem` is the message without its list of the nearest elements.
    NotFound {
        problem: String,
    },
    Ambiguous {
        target: String,
        count: usize,
        candidates: Vec<String>,
    },
}

impl Failure {
    /// The code of a call whose arguments do not fit its helper.
    pub const INVALID_ARGUMENT: &str = "invalid_argument";
    /// The code of a call to a name that is not in the table.
    pub const UNKNOWN_HELPER: &str = "unknown_helper";
    /// The code with which `taskSpace` refuses the name of a space that the person holds.
    pub(crate) const NAME_IN_USE: &str = "EGO_TASK_SPACE_NAME_IN_USE";

    /// A failure that will happen again unless something is changed.
    pub fn permanent(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), kind: Kind::Permanent, message: message.into(), detail: None }
    }

    /// A failure that may pass by itself.
    pub fn transient(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), kind: Kind::Transient, message: message.into(), detail: None }
    }

    /// Arguments that do not fit the helper.
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::permanent(Self::INVALID_ARGUMENT, message)
    }

    /// `what` is past its limit of `limit` bytes.
    pub fn too_large(what: &str, limit: usize) -> Self {
        let megabytes = limit >> 20;
        Self::permanent(
            "too_large",
            format!("{what} is over the limit of {megabytes} MB. Split it into smaller parts."),
        )
    }

    /// A fault of ego-browser's own.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::permanent("internal", format!("Internal error in ego-browser: {cause}"))
    }

    /// The person took the space: the run ends, whether or not the script catches this.
    pub fn ends_run(&self) -> bool {
        self.code == "user_in_control"
    }

    /// The person has the space, by a takeover or by a hand-off.
    pub fn person_has_control(&self) -> bool {
        self.ends_run() || self.code == "handed_off" || self.code == Self::NAME_IN_USE
    }
}

impl From<ego_driver::Error> for Failure {
    fn from(mut error: ego_driver::Error) -> Self {
        let (code, kind, message) = (error.code().to_owned(), error.kind(), error.to_string());
        let detail = match error {
            ego_driver::Error::NotFound { ref mut nearest, .. } => {
                nearest.clear();
                Some(Detail::NotFound { problem: error.to_string() })
            }
            ego_driver::Error::Ambiguous { target, count, candidates, .. } => {
                Some(Detail::Ambiguous { target, count, candidates })
            }
            _ => None,
        };
        Self { code, kind, message, detail: detail.map(Box::new) }
    }
}

impl From<ego_learning::Error> for Failure {
    fn from(error: ego_learning::Error) -> Self {
        Self::permanent(error.code(), error.to_string())
    }
}

/// A helper's result as JSON text. It is written once and passed on unparsed until the script reads it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Json(pub String);

impl Json {
    /// Serializes `value`, refusing one past the size limit.
    pub fn of(value: &impl Serialize) -> Result<Self, Failure> {
        let text = serde_json::to_string(value).map_err(Failure::internal)?;
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(Failure::too_large("The result", MAX_MESSAGE_BYTES));
        }
        Ok(Self(text))
    }

    /// Parses the text.
    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Failure> {
        serde_json::from_str(&self.0).map_err(Failure::internal)
    }
}
