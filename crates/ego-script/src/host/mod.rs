//! The two script hosts. Each runs an engine that sends calls to [`serve`] and gets answers back.

mod bytecode;
mod embedded;
mod globals;
mod modules;
mod node;
mod node_process;
mod script;

pub use embedded::{Limits, run_embedded};
use futures_util::{StreamExt, stream::FuturesUnordered};
pub use node::run_node;
pub use script::Script;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{Effect, Failure, Helper, Json, Session, Side, Table};

/// A run's exit status (0, unless Node was told otherwise or got a signal), or the error that ended it.
pub type Ending = Result<i32, Failure>;

/// What an engine tells its host.
enum Event {
    /// `args` is a JSON array. `space` is JSON too, or empty for the space that the run chose last.
    Call {
        id: u32,
        helper: String,
        args: String,
        space: String,
    },
    Ended(Ending),
}

struct Answer {
    id: u32,
    result: Result<Json, Failure>,
}

/// What the prelude needs to know at its start.
#[derive(Serialize)]
struct Setup {
    names: Vec<&'static str>,
    /// The helpers that choose a space, and give it.
    choosers: Vec<&'static str>,
    lines: usize,
    /// A line begins as an import statement does.
    imports: bool,
    /// The URL of a module whose exports become helpers too.
    extensions: Option<String>,
}

impl Setup {
    fn new(session: &Session, script: &Script) -> Self {
        let names = session.table.listed().filter(|helper| !helper.is_member()).map(Helper::name).collect();
        // `waitForAgentControl` chooses too. It has no effect in the table, since a saved tool leaves it out.
        let chooses =
            |helper: &&Helper| helper.effect() == Effect::ChooseSpace || helper.name() == "waitForAgentControl";
        let choosers = session.table.listed().filter(chooses).map(Helper::name).collect();
        let imports = script.function.split(['{', '\n', ';']).any(|line| line.trim_start().starts_with("import "));
        Self {
            names,
            choosers,
            imports,
            lines: script.lines,
            extensions: crate::helpers::learnings::agent_helpers(&session.caller),
        }
    }
}

/// The methods that `js/objects.js` passes on to the table. It writes the other members itself.
fn method_names(table: &Table) -> Vec<&'static str> {
    table.listed().filter(|helper| helper.is_member() && helper.side() != Side::Script).map(Helper::name).collect()
}

/// Answers an engine's calls, many at once, until the run ends. Calls still in flight then are cancelled.
async fn serve(session: &Session, mut events: UnboundedReceiver<Event>, answer: impl Fn(Answer)) -> Ending {
    let mut calls = FuturesUnordered::new();
    let mut stopped = std::pin::pin!(session.stopped());
    loop {
        tokio::select! {
            biased;
            failure = &mut stopped => return Err(failure),
            Some(done) = calls.next() => match done {
                Answer { result: Err(failure), .. } if failure.ends_run() => return Err(failure),
                done => answer(done),
            },
            event = events.recv() => match event {
                Some(Event::Call { id, helper, args, space }) => {
                    calls.push(call(session.in_space(serde_json::from_str::<Value>(&space).ok()), id, helper, args));
                }
                Some(Event::Ended(ending)) => {
                    if ending.is_ok() && !calls.is_empty() {
                        let count = calls.len();
                        session.output.note(&format!("The script ended with {count} unfinished helper call(s), now cancelled."));
                    }
                    return ending;
                }
                None => return Err(Failure::internal("the script engine stopped without a result")),
            },
        }
    }
}

/// Ends the run, and tells the backend how it went.
async fn finish(session: &Session, ending: Ending) -> Ending {
    match &ending {
        Ok(0) => {}
        Ok(status) => {
            session.backend.fail(&Failure::permanent("script_error", format!("It exited with status {status}.")))
        }
        Err(failure) => session.backend.fail(failure),
    }
    session.finish().await;
    ending
}

async fn call(session: Session, id: u32, helper: String, args: String) -> Answer {
    let result = match parse_arguments(&helper, &args) {
        Ok(values) => session.call(&helper, values).await,
        Err(failure) => Err(failure),
    };
    Answer { id, result }
}

/// `help()` is answered apart from other calls, because scripts do not await it. The answer also has the helper that
/// the first name most likely means, for the advice on a name that is not defined.
fn help(table: &Table, names: &str) -> Result<Json, Failure> {
    let names: Vec<String> = parse_arguments("help", names)?;
    let explain = |names: &[String]| table.help(names).unwrap_or_else(|unknown| unknown.message);
    let entries: Vec<_> = if names.is_empty() { vec![explain(&[])] } else { names.chunks(1).map(explain).collect() };
    let suggestion = names.first().and_then(|name| table.suggest(name));
    Json::of(&serde_json::json!({ "text": entries.join("\n\n"), "suggestion": suggestion }))
}

fn parse_arguments<T: serde::de::DeserializeOwned>(helper: &str, args: &str) -> Result<T, Failure> {
    serde_json::from_str(args)
        .map_err(|error| Failure::invalid_argument(format!("{helper}: cannot take these arguments: {error}")))
}
