//! The client's end of a script run.

use std::collections::HashMap;

use ego_script::{Args, Backend, Failure, Reply, framing, limits::MAX_MESSAGE_BYTES};
use futures_util::future::BoxFuture;
use interprocess::local_socket::tokio::Stream;
use parking_lot::Mutex;
use tokio::{
    io::BufReader,
    sync::{mpsc, oneshot, watch},
};

use crate::{
    Client,
    client::REPLY_TIMEOUT,
    protocol::{Request, RequestKind, Response},
};

/// A script's error may be of any size, and a history keeps only its start.
const MAX_REPORTED_CHARS: usize = 10_000;

/// Sends one run's helper calls to the daemon, which is contacted only when the first is due.
///
/// If the daemon dies, the calls in flight fail and are never sent again. A later call starts a new daemon.
pub struct DaemonBackend {
    messages: mpsc::UnboundedSender<Message>,
    stopped: watch::Receiver<Option<Failure>>,
    failure: Mutex<Option<Failure>>,
}

/// What the backend asks of the task that holds its connection.
enum Message {
    Prepare,
    Send { kind: RequestKind, body: String, reply: oneshot::Sender<Reply> },
}

impl DaemonBackend {
    /// Must be called inside a Tokio runtime.
    pub fn new(client: Client) -> Self {
        let (messages, incoming) = mpsc::unbounded_channel();
        let (stop, stopped) = watch::channel(None);
        tokio::spawn(forward(client, incoming, stop));
        Self { messages, stopped, failure: Mutex::default() }
    }

    async fn send(&self, kind: RequestKind, body: String) -> Reply {
        let (reply, replied) = oneshot::channel();
        let _ = self.messages.send(Message::Send { kind, body, reply });
        replied.await.unwrap_or_else(|_| {
            failed(Failure::transient(
                "daemon_lost",
                "The ego-browser daemon ended during this call, which may or may not have taken effect and was not \
                 repeated. Choose the task space again, and look at the page before you go on.",
            ))
        })
    }
}

impl Backend for DaemonBackend {
    fn prepare(&self) {
        let _ = self.messages.send(Message::Prepare);
    }

    fn call<'a>(&'a self, helper: &'a str, args: Args) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let body = serde_json::Value::Object(args).to_string();
            if body.len() > MAX_MESSAGE_BYTES {
                return failed(Failure::too_large(&format!("The call to {helper}"), MAX_MESSAGE_BYTES));
            }
            self.send(RequestKind::Call(helper.to_owned()), body).await
        })
    }

    fn stopped(&self) -> BoxFuture<'_, Failure> {
        let mut stopped = self.stopped.clone();
        Box::pin(async move {
            match stopped.wait_for(Option::is_some).await.ok().and_then(|failure| failure.clone()) {
                Some(failure) => failure,
                None => std::future::pending().await,
            }
        })
    }

    fn fail(&self, failure: &Failure) {
        let message = failure.message.chars().take(MAX_REPORTED_CHARS).collect::<String>();
        *self.failure.lock() = Some(Failure::permanent(&failure.code, message));
    }

    fn finish(&self) -> BoxFuture<'_, Vec<String>> {
        Box::pin(async {
            let failure = serde_json::json!(self.failure.lock().take()).to_string();
            let reply = tokio::time::timeout(REPLY_TIMEOUT, self.send(RequestKind::Finish, failure)).await;
            reply.map(|reply| reply.notes).unwrap_or_default()
        })
    }
}

fn failed(failure: Failure) -> Reply {
    Reply { result: Err(failure), notes: Vec::new(), visits: Vec::new() }
}

/// Forwards messages to the daemon in order, and connects whenever one needs it.
async fn forward(client: Client, mut messages: mpsc::UnboundedReceiver<Message>, stop: watch::Sender<Option<Failure>>) {
    while let Some(first) = messages.recv().await {
        if matches!(first, Message::Send { kind: RequestKind::Finish, .. }) || stop.borrow().is_some() {
            return;
        }
        match (client.open_run().await, first) {
            (Ok(stream), first) => exchange(&stream, first, &mut messages, &stop).await,
            (Err(failure), Message::Send { reply, .. }) => drop(reply.send(failed(failure))),
            (Err(_), Message::Prepare) => {}
        }
    }
}

/// Runs until the connection or the backend is gone. The calls still waiting then see their reply dropped.
async fn exchange(
    mut stream: &Stream,
    first: Message,
    messages: &mut mpsc::UnboundedReceiver<Message>,
    stop: &watch::Sender<Option<Failure>>,
) {
    let waiting = Mutex::new(HashMap::<u32, oneshot::Sender<Reply>>::new());
    let mut reader = BufReader::new(stream);
    let receiving = async {
        while let Ok((response, body)) = framing::read(&mut reader).await {
            match response {
                Response::Stopped(failure) => drop(stop.send(Some(failure))),
                Response::Reply { id, failure, notes, visits } => {
                    if let Some(reply) = waiting.lock().remove(&id) {
                        let _ = reply.send(Reply { result: framing::join(failure, body), notes, visits });
                    }
                }
            }
        }
    };
    let sending = async {
        let mut next = Some(first);
        let mut id = 0;
        while let Some(message) = next {
            if let Message::Send { kind, body, reply } = message
                && !reply.is_closed()
            {
                id += 1;
                waiting.lock().insert(id, reply);
                if framing::write(&mut stream, &Request { id, kind }, &body).await.is_err() {
                    return;
                }
            }
            next = messages.recv().await;
        }
    };
    tokio::select! {
        biased;
        () = receiving => {}
        () = sending => {}
    }
}
