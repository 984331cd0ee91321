use crate::transport::{MAX_CALL_BYTES, MAX_MESSAGE_BYTES};

/// Why a call has no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{method}: {message}")]
    Protocol { method: String, message: String },
    #[error("{method}: no answer before the deadline")]
    Deadline { method: String },
    #[error("The call {method} is over the {} MB that the browser takes at once.", MAX_CALL_BYTES / 1_000_000)]
    CallTooLarge { method: String },
    #[error("The browser's answer to {method} is over the limit of {} MB.", MAX_MESSAGE_BYTES >> 20)]
    ReplyTooLarge { method: String },
    #[error("the session ended")]
    SessionLost,
    #[error("the renderer crashed")]
    Crashed,
    #[error("the connection to the browser closed")]
    Closed,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
