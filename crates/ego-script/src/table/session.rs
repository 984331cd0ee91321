//! One run's way into the helper table. Scripts, single calls, `browse` and MCP all call helpers through it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use serde_json::Value;

use super::{Helper, Side, Table};
use crate::{
    Args, Backend, Caller, Failure, Json, Output, Stdio,
    backend::{ALLOWED_FOLDERS, SPACE},
};

/// The table, the caller and the backend of one run.
#[derive(Clone)]
pub struct Session {
    pub(crate) table: Arc<Table>,
    pub(crate) caller: Caller,
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) output: Arc<dyn Output>,
    space: Option<Value>,
    has_called_backend: Arc<AtomicBool>,
}

impl Session {
    /// A run that prints to this process's standard streams.
    pub fn new(table: Arc<Table>, caller: Caller, backend: impl Backend + 'static) -> Self {
        Self {
            table,
            caller,
            backend: Arc::new(backend),
            output: Arc::new(Stdio),
            space: None,
            has_called_backend: Arc::default(),
        }
    }

    /// Sends the run's text to `output` instead.
    pub fn with_output(self, output: Arc<dyn Output>) -> Self {
        Self { output, ..self }
    }

    /// The same run, for one branch of a script. See [`SPACE`].
    pub(crate) fn in_space(&self, space: Option<Value>) -> Self {
        Self { space, ..self.clone() }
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
        result.as_ref().err().into_iter().for_each(|failure| self.backend.fail(failure));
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

    /// If not, the run has no space, and a call would start the daemon.
    pub(crate) fn has_called_backend(&self) -> bool {
        self.has_called_backend.load(Ordering::Relaxed)
    }

    async fn dispatch(&self, helper: &Helper, args: Args) -> Result<Json, Failure> {
        match helper.side() {
            Side::Page | Side::Agent => self.call_backend(helper, args).await,
            Side::Caller if helper.is_recorded_afterwards() => {
                let result = helper.run_in_session(self, args.clone()).await?;
                // The work is done, so it is no failure if there is no space to record it in.
                let _ = self.call_backend(helper, args).await;
                Ok(result)
            }
            Side::Caller | Side::Script => helper.run_in_session(self, args).await,
        }
    }

    async fn call_backend(&self, helper: &Helper, mut args: Args) -> Result<Json, Failure> {
        if let Some(folders) = self.caller.allowed_folders() {
            args.insert(ALLOWED_FOLDERS.into(), Json::of(folders)?.parse()?);
        }
        args.extend(self.space.clone().map(|space| (SPACE.into(), space)));
        self.has_called_backend.store(true, Ordering::Relaxed);
        let reply = self.backend.call(helper.name(), args).await;
        self.note_all(&reply.notes);
        if let Some(hook) = self.table.first_visit_hook {
            for visit in reply.visits {
                // The hook only gives advice, so its failure does not fail the call.
                let _ = hook(self, visit).await;
            }
        }
        reply.result
    }

    fn note_all(&self, notes: &[String]) {
        notes.iter().for_each(|note| self.output.note(note));
    }
}

/// The helper inside a [`Helper::around`] wrapper.
pub struct Next {
    pub(crate) session: Session,
    helper: &'static str,
}

impl Next {
    /// Runs the wrapped helper. The wrapper may add arguments that its schema hides from scripts.
    pub async fn run(&self, args: Args) -> Result<Value, Failure> {
        self.session.dispatch(self.session.table.get(self.helper)?, args).await?.parse()
    }
}
