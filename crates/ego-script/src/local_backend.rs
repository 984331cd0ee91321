//! The backend that runs helpers on a driver in this process, and records them in the trail.

use std::{panic::AssertUnwindSafe, sync::Arc};

use ego_driver::{
    Agent,
    internal::{ArgumentKinds, Recording},
};
use futures_util::{FutureExt, future::BoxFuture};

use crate::{
    Args, ArgumentKind, Backend, Effect, Failure, Helper, Json, Reply, Table,
    backend::{ALLOWED_FOLDERS, RECEIVER, SPACE},
};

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

    async fn run(&self, agent: &Agent, name: &str, mut args: Args) -> Result<Json, Failure> {
        if let Some(folders) = args.shift_remove(ALLOWED_FOLDERS) {
            self.agent.confine(serde_json::from_value(folders).map_err(Failure::internal)?);
        }
        let helper = self.table.get(name)?;
        let receiver = RECEIVER.map(|name| args.shift_remove_entry(name));
        let recording = helper.recorded.then(|| Self::begin_recording(agent, helper, &args));
        args.extend(receiver.into_iter().flatten());
        let agent = recording.as_ref().map_or_else(|| agent.clone(), Recording::agent);
        let outcome = AssertUnwindSafe(helper.run_in_browser(agent, args)).catch_unwind().await;
        let result = outcome.unwrap_or_else(|_| Err(Failure::internal(format_args!("{name} panicked"))));
        if let Some(recording) = recording {
            recording.end(failure_for_trail(helper, &result));
        }
        result
    }

    fn begin_recording(agent: &Agent, helper: &Helper, args: &Args) -> Recording {
        let (mut typed, mut keys, mut opaque) = (Vec::new(), Vec::new(), Vec::new());
        let (mut code, mut code_inputs) = (Vec::new(), Vec::new());
        for name in args.keys() {
            match helper.argument_kind(name) {
                // An argument that the helper does not know may be a secret under a misspelt name.
                None | Some(ArgumentKind::Opaque) => opaque.push(name.as_str()),
                Some(ArgumentKind::TypedText | ArgumentKind::TypedHtml) => typed.push(name.as_str()),
                Some(ArgumentKind::Key) => keys.push(name.as_str()),
                Some(ArgumentKind::Code) => code.push(name.as_str()),
                Some(ArgumentKind::Text) if helper.find_argument(args, ArgumentKind::Code).is_some() => {
                    code_inputs.push(name.as_str())
                }
                Some(_) => {}
            }
        }
        let kinds =
            ArgumentKinds { typed: &typed, keys: &keys, opaque: &opaque, code: &code, code_inputs: &code_inputs };
        agent.record(helper.name(), args, &kinds)
    }
}

impl Backend for LocalBackend {
    fn call<'a>(&'a self, helper: &'a str, mut args: Args) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let space = args.shift_remove(SPACE);
            let agent = space.map_or_else(|| self.agent.clone(), |space| self.agent.in_space(space.as_u64()));
            let result = self.run(&agent, helper, args).await;
            Reply { result, notes: agent.take_notes(), visits: agent.take_first_visits() }
        })
    }

    fn stopped(&self) -> BoxFuture<'_, Failure> {
        Box::pin(async { self.agent.stopped().await.into() })
    }

    fn fail(&self, failure: &Failure) {
        self.agent.fail(&failure.code, &failure.message);
    }

    fn finish(&self) -> BoxFuture<'_, Vec<String>> {
        Box::pin(self.agent.finish())
    }
}

/// The code and message of what went wrong. A wait that times out does not throw, but the trail shows it as failed,
/// so that a saved tool does not repeat it.
fn failure_for_trail<'a>(helper: &Helper, result: &'a Result<Json, Failure>) -> Option<(&'a str, &'a str)> {
    match result {
        Ok(Json(json)) if helper.effect() == Effect::Wait && json == "false" => Some(("timeout", "It did not happen.")),
        Ok(_) => None,
        Err(failure) => Some((&failure.code, &failure.message)),
    }
}
