//! The side of a run that lives with the browser.

use std::{panic::AssertUnwindSafe, sync::Arc};

use ego_driver::Agent;
use ego_driver::internal::{ArgumentKinds, FirstVisit, Recording};
use futures_util::{FutureExt, future::BoxFuture};

use crate::{Args, Failure, Json, Table};

/// The argument that carries a confined caller's allowed folders. Each call has it, since any may be a new daemon's first.
pub(crate) const ALLOWED_FOLDERS: &str = "$allowedFolders";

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

    /// Ends the run and gives its closing notes.
    fn finish(&self) -> BoxFuture<'_, Vec<String>>;
}

/// A backend on a driver in this process.
pub struct LocalBackend {
    table: Arc<Table>,
    agent: Agent,
}

impl LocalBackend {
    /// Serves the helpers of `table` as `agent`.
    pub fn new(table: Arc<Table>, agent: Agent) -> Self {
        Self { table, agent }
    }
}

impl Backend for LocalBackend {
    fn call<'a>(&'a self, helper: &'a str, mut args: Args) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            match args.shift_remove(ALLOWED_FOLDERS).map(serde_json::from_value) {
                Some(Ok(allowed_folders)) => self.agent.confine(allowed_folders),
                Some(Err(error)) => {
                    return Reply { result: Err(Failure::internal(error)), notes: Vec::new(), visits: Vec::new() };
                }
                None => {}
            }
            let is_step = self.table.iter().all(|known| known.recorded || known.name() != helper);
            let step = is_step.then(|| {
                self.agent.record(
                    helper,
                    &args,
                    &ArgumentKinds { typed: &["value", "text", "html", "key"], opaque: &["headers", "body", "params"] },
                )
            });
            let agent = step.as_ref().map_or_else(|| self.agent.clone(), Recording::agent);
            let call = async { self.table.get(helper)?.run_in_browser(agent, args).await };
            let outcome = AssertUnwindSafe(call).catch_unwind().await;
            let result = outcome.unwrap_or_else(|_| Err(Failure::internal(format_args!("{helper} panicked"))));
            if let Some(step) = step {
                step.end(shortfall(helper, &result));
            }
            Reply { result, notes: self.agent.take_notes(), visits: self.agent.take_first_visits() }
        })
    }

    fn stopped(&self) -> BoxFuture<'_, Failure> {
        Box::pin(async { self.agent.stopped().await.into() })
    }

    fn finish(&self) -> BoxFuture<'_, Vec<String>> {
        Box::pin(self.agent.finish())
    }
}

/// The code and message of what went wrong. A wait that gives up does not throw, but it is no step to repeat.
fn shortfall<'a>(helper: &str, result: &'a Result<Json, Failure>) -> Option<(&'a str, &'a str)> {
    match result {
        Ok(Json(json)) if helper.starts_with("waitFor") && json == "false" => Some(("timeout", "It did not happen.")),
        Ok(_) => None,
        Err(failure) => Some((&failure.code, &failure.message)),
    }
}
