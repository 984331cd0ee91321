//! Tells a space's history of what happens in the caller's process: its own requests, and the files that it fetches.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use ego_driver::{Agent, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::pictures::save_result;
use crate::{Args, Caller, Effect, Failure, Helper, Next, Session};

const RECORD: &str = "recordInHistory";
/// The names of a larger body's fields are not worth sending it to the daemon.
const MAX_BODY_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
enum Entry {
    Request { id: String, method: String, url: String, body: String },
    Answer { id: String, status: u16 },
    Download { url: String, path: PathBuf },
}

#[derive(Deserialize, JsonSchema)]
struct RecordArgs {
    entry: Entry,
}

pub(super) fn helper() -> Helper {
    let record = async |agent: Agent, args: RecordArgs| -> Result<()> {
        match args.entry {
            Entry::Request { id, method, url, body } => agent.record_request(id, method, &url, &body),
            Entry::Answer { id, status } => agent.record_answer(id, status),
            Entry::Download { url, path } => agent.record_download(&path, &url),
        }
    };
    Helper::agent(RECORD, &["entry"], "", record).with_effect(Effect::None).unlisted().unrecorded()
}

/// The work is done, so it is no failure if the run has no space to record it in.
async fn record(session: &Session, entry: Entry) {
    if session.has_called_backend() {
        let _ = session.call_named(RECORD, Args::from_iter([("entry".to_owned(), json!(entry))])).await;
    }
}

/// Gives the id for its answer.
pub(super) async fn record_request(session: &Session, method: &str, url: &str, body: Option<&str>) -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let id = format!("serverFetch {} {}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let body = body.filter(|body| body.len() <= MAX_BODY_BYTES).unwrap_or_default().into();
    record(session, Entry::Request { id: id.clone(), method: method.into(), url: url.into(), body }).await;
    id
}

pub(super) async fn record_answer(session: &Session, id: String, status: u16) {
    record(session, Entry::Answer { id, status }).await;
}

pub(super) async fn record_download(session: &Session, url: &str, path: PathBuf) {
    record(session, Entry::Download { url: url.into(), path }).await;
}

/// Writes a fetched body to the file in `saveAs`, if there is one.
pub(super) async fn save_fetched(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let is_saved = args.get("saveAs").is_some_and(Value::is_string);
    let url = args.get("url").and_then(Value::as_str).unwrap_or_default().to_owned();
    let session = next.session.clone();
    let result = save_result(caller, args, next, "saveAs").await?;
    if let Some(path) = result.as_str().filter(|_| is_saved) {
        record_download(&session, &url, path.into()).await;
    }
    Ok(result)
}
