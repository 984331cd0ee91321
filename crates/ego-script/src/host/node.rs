//! The `nodejs` host: a real Node.js as a child, whose helper calls come back to this process.

use std::{convert::Infallible, io};

use serde::{Deserialize, Serialize};
use tokio::{
    io::BufReader,
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
};

use super::{
    Answer, Ending, Event, Script, Setup,
    node_process::{Channel, NodeProcess},
    serve,
};
use crate::{Failure, Json, Session, framing};

const PROGRAM: &str = concat!(
    "(() => {",
    include_str!("../js/prelude.js"),
    include_str!("../js/branches.js"),
    include_str!("../js/node.js"),
    "startNode()})()"
);
/// Sent only to a script that uses it.
const OBJECTS: &str = concat!("(() => {", include_str!("../js/objects.js"), "return defineObjects})()");

/// The head of a frame from `js/node.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Call { id: u32, helper: String, space: String },
    Help,
    Objects,
    Fail(Failure),
}

#[derive(Serialize)]
struct AnswerHead {
    id: u32,
    failure: Option<Failure>,
}

/// Runs `script` in the `node` on PATH, which prints straight to this process's standard streams.
///
/// From then on this process catches the signals that end a program, to pass them to Node. Dropping the future
/// kills Node.
pub async fn run_node(session: &Session, script: Script) -> Ending {
    let (mut node, requests, replies) = NodeProcess::spawn(PROGRAM, session.caller.directory()).await?;
    let (events, incoming) = unbounded_channel();
    let (answers, answered) = unbounded_channel();
    let watch = async {
        let (reported, status) = tokio::join!(read_requests(requests, session, &script, &events), node.wait());
        let _ = events.send(Event::Ended(reported.map_or(status, Err)));
        std::future::pending::<Infallible>().await
    };
    session.backend.prepare();
    let ending = tokio::select! {
        ending = serve(session, incoming, |answer| drop(answers.send(answer))) => ending,
        (never, _) = async { tokio::join!(watch, write_answers(replies, answered)) } => match never {},
    };
    drop(node);
    super::finish(session, ending).await
}

/// Sends the script, then reads until Node has gone. Gives the error that the script ended with, if any.
async fn read_requests(
    channel: Channel,
    session: &Session,
    script: &Script,
    events: &UnboundedSender<Event>,
) -> Option<Failure> {
    let mut channel = BufReader::new(channel);
    framing::write(&mut channel, &Setup::new(session, script), &script.function).await.ok()?;
    loop {
        match framing::read(&mut channel).await {
            Ok((Request::Call { id, helper, space }, args)) => {
                events.send(Event::Call { id, helper, args, space }).ok()?
            }
            Ok((Request::Help, names)) => {
                write_answer(&mut channel, Answer { id: 0, result: super::help(&session.table, &names) }).await.ok()?;
            }
            Ok((Request::Objects, _)) => {
                let objects = serde_json::json!({ "source": OBJECTS, "methods": super::method_names(&session.table) });
                write_answer(&mut channel, Answer { id: 0, result: Json::of(&objects) }).await.ok()?;
            }
            Ok((Request::Fail(failure), _)) => return Some(failure),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                // Node would wait for ever for the answer to this call.
                events.send(Event::Ended(Err(Failure::invalid_argument(error.to_string())))).ok()?;
                return None;
            }
            Err(_) => return None,
        }
    }
}

async fn write_answers(mut channel: Channel, mut answers: UnboundedReceiver<Answer>) -> io::Result<()> {
    while let Some(answer) = answers.recv().await {
        write_answer(&mut channel, answer).await?;
    }
    Ok(())
}

async fn write_answer(channel: &mut (impl tokio::io::AsyncWrite + Unpin), answer: Answer) -> io::Result<()> {
    let (failure, body) = framing::split(answer.result);
    framing::write(channel, &AnswerHead { id: answer.id, failure }, &body).await
}
