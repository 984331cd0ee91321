//! One run's way into the helper table. Every door (scripts, single calls, MCP) goes through it.

use std::sync::Arc;

use ego_driver::internal::FirstVisit;
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::{Args, Backend, Caller, Failure, Helper, Json, Output, Side, Stdio, Table, backend::ALLOWED_FOLDERS};

/// The table, the caller and the backend of one run.
#[derive(Clone)]
pub struct Session {
    pub(crate) table: Arc<Table>,
    pub(crate) caller: Caller,
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) output: Arc<dyn Output>,
}

impl Session {
    /// A run that prints to this process's standard streams.
    pub fn new(table: Arc<Table>, caller: Caller, backend: impl Backend + 'static) -> Self {
        Self { table, caller, backend: Arc::new(backend), output: Arc::new(Stdio) }
    }

    /// Sends the run's text to `output` instead.
    pub fn with_output(self, output: Arc<dyn Output>) -> Self {
        Self { output, ..self }
    }

    /// Calls a helper with its arguments as a script would list them.
    pub async fn call(&self, name: &str, values: Vec<Value>) -> Result<Json, Failure> {
        let helper = self.table.get(name)?;
        self.call_named(name, helper.fold(values)?).await
    }

    /// Calls a helper with its arguments by name.
    pub async fn call_named(&self, name: &str, args: Args) -> Result<Json, Failure> {
        let helper = self.table.get(name)?;
        match helper.wrapper() {
            None => self.dispatch(helper, args).await,
            Some(wrapper) => {
                helper.check(&args)?;
                let next = Next { session: self.clone(), helper: helper.name() };
                Json::of(&wrapper(self.caller.clone(), args, next).await?)
            }
        }
    }

    /// Makes `steps` the whole run: it is cut short if the run must end, and the run is finished after it.
    pub async fn run<T>(&self, steps: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        let result = tokio::select! {
            biased;
            failure = self.stopped() => Err(failure),
            result = steps => result,
        };
        self.finish().await;
        result
    }

    /// Resolves when the run must end, as when the person takes its space.
    pub async fn stopped(&self) -> Failure {
        self.backend.stopped().await
    }

    /// Ends the run and prints its closing notes.
    pub async fn finish(&self) {
        self.note_all(&self.backend.finish().await);
    }

    async fn dispatch(&self, helper: &Helper, mut args: Args) -> Result<Json, Failure> {
        if matches!(helper.side(), Side::Caller | Side::Script) {
            return helper.run_in_session(self, args).await;
        }
        if let Some(allowed_folders) = self.caller.allowed_folders() {
            args.insert(ALLOWED_FOLDERS.into(), Json::of(allowed_folders)?.parse()?);
        }
        let reply = self.backend.call(helper.name(), args).await;
        self.note_all(&reply.notes);
        for visit in reply.visits {
            // A line of advice is never worth failing the call for.
            let _ = self.announce(visit).await;
        }
        reply.result
    }

    /// Boxed, since it makes calls of its own.
    fn announce(&self, visit: FirstVisit) -> BoxFuture<'_, Result<(), Failure>> {
        Box::pin(crate::helpers::learnings::announce(self, visit))
    }

    fn note_all(&self, notes: &[String]) {
        notes.iter().for_each(|note| self.output.note(note));
    }
}

/// The helper inside a [`Helper::around`] wrapper.
pub struct Next {
    session: Session,
    helper: &'static str,
}

impl Next {
    /// Runs the wrapped helper. The wrapper may add arguments that its schema hides from scripts.
    pub async fn run(&self, args: Args) -> Result<Value, Failure> {
        self.session.dispatch(self.session.table.get(self.helper)?, args).await?.parse()
    }

    /// The run itself, for a wrapper that needs other helpers.
    pub fn session(&self) -> &Session {
        &self.session
    }
}
