//! The side of a run that lives with the browser.

use ego_driver::internal::FirstVisit;
use futures_util::future::BoxFuture;

use crate::{Args, Failure, Json};

/// The argument that carries the folders that a confined caller may use. Every call has it, because any call may be
/// the first that a new daemon gets.
pub(crate) const ALLOWED_FOLDERS: &str = "$allowedFolders";

/// The argument that carries the space of the script's branch that made the call: its id, or null if that is not
/// known. Without it, a call is for the space that the run chose last.
pub(crate) const SPACE: &str = "$space";

/// The arguments that say which object a method was called on: the label or id of its tab, and what else it stands for,
/// such as a download. They are no part of a step. Without them, a method works on the current tab, as in a saved tool.
pub(crate) const RECEIVER: [&str; 2] = [PAGE, "$handle"];
pub(crate) const PAGE: &str = "$page";

/// The answer to one call.
#[derive(Debug)]
pub struct Reply {
    /// What the helper gave.
    pub result: Result<Json, Failure>,
    /// Lines for the caller's standard error.
    pub notes: Vec<String>,
    /// The places that the space has reached for the first time.
    pub visits: Vec<FirstVisit>,
}

/// Runs the browser side of helpers for one script run, in this process or another.
pub trait Backend: Send + Sync {
    /// Starts getting ready for calls that are likely to come. A failure is left for the first call to report.
    fn prepare(&self) {}

    /// Runs one helper. Calls may be in flight together.
    fn call<'a>(&'a self, helper: &'a str, args: Args) -> BoxFuture<'a, Reply>;

    /// Resolves when the person takes this run's space.
    fn stopped(&self) -> BoxFuture<'_, Failure>;

    /// Says which error ends the run, just before [`Self::finish`].
    fn fail(&self, _failure: &Failure) {}

    /// Ends the run and gives its closing notes.
    fn finish(&self) -> BoxFuture<'_, Vec<String>>;
}
