//! One open dashboard, and its requests. `assets/connection.js` is the other end.

use axum::extract::ws::{Message, WebSocket};
use ego_driver::{Driver, Error, PersonInput, PersonReply, SpaceKey, WriteAnswer};
use futures_util::{StreamExt, stream::SplitStream};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::access::Keys;
use super::updates::{self, Signal, Signals, Watching};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum DashboardRequest {
    Watch(Watching),
    /// The last picture has arrived. The next is sent only after this, so a slow network gets fewer pictures, not
    /// older ones.
    Seen,
    /// Its answer shows the page that requests still arrive.
    Ping,
    Take {
        space: u64,
    },
    StopAll,
    #[serde(untagged)]
    Queued(QueuedRequest),
}

/// These keep their order, so that no key lands after the space is given back.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum QueuedRequest {
    /// With `tab`, the input is dropped unless that tab is still the current one.
    Input {
        space: u64,
        tab: Option<String>,
        input: PersonInput,
    },
    /// Pastes what was copied last, which may not have reached the person's clipboard yet.
    PasteCopied {
        space: u64,
        tab: Option<String>,
    },
    Give {
        space: u64,
    },
    Close {
        space: u64,
    },
    ResumeAll,
    AnswerWrite {
        id: u64,
        answer: WriteAnswer,
    },
    PictureOfWrite {
        key: u64,
    },
}

pub(super) async fn serve(socket: WebSocket, driver: &Driver, keys: &Keys) {
    let (outgoing, incoming) = socket.split();
    let (watch, watching) = watch::channel(Watching::default());
    let (signal, signals) = mpsc::unbounded_channel();
    let (queue, mut queued) = mpsc::unbounded_channel();
    let work = async {
        let mut worker = Worker { driver, signal: &signal, copied: String::new(), copy_watch: JoinSet::new() };
        while let Some(request) = queued.recv().await {
            report(&signal, worker.perform(request).await);
        }
    };
    let greeting = json!({ "token": keys.token, "fileKey": keys.file_key });
    tokio::select! {
        _ = async { tokio::join!(receive_requests(incoming, driver, watch, queue, &signal), work) } => {}
        () = updates::follow_condition(driver, watching.clone(), &signal) => {}
        _ = updates::send(outgoing, driver, greeting, watching, signals) => {}
    }
}

/// A takeover is carried out at once. It does not wait behind the queued requests.
async fn receive_requests(
    mut incoming: SplitStream<WebSocket>,
    driver: &Driver,
    watch: watch::Sender<Watching>,
    queue: mpsc::UnboundedSender<QueuedRequest>,
    signal: &Signals,
) {
    while let Some(Ok(message)) = incoming.next().await {
        let Message::Text(text) = message else { continue };
        match serde_json::from_str(&text) {
            Ok(DashboardRequest::Watch(wanted)) => _ = watch.send_replace(wanted),
            Ok(DashboardRequest::Seen) => _ = signal.send(Signal::Seen),
            Ok(DashboardRequest::Ping) => _ = signal.send(Signal::Send(json!({ "pong": true }))),
            Ok(DashboardRequest::Take { space }) => report(signal, driver.take_space(&SpaceKey::Id(space))),
            Ok(DashboardRequest::StopAll) => report(signal, driver.stop_all()),
            Ok(DashboardRequest::Queued(request)) => _ = queue.send(request),
            Err(_) => report(signal, Err(Error::Refused("That request was not understood. Reload this page.".into()))),
        }
    }
}

struct Worker<'a> {
    driver: &'a Driver,
    signal: &'a Signals,
    copied: String,
    /// Waits for what the page copies after the last press.
    copy_watch: JoinSet<()>,
}

impl Worker<'_> {
    async fn perform(&mut self, request: QueuedRequest) -> ego_driver::Result<()> {
        match request {
            QueuedRequest::Input { space, tab, input } => self.input(space, tab, input).await,
            QueuedRequest::PasteCopied { space, tab } => {
                self.input(space, tab, PersonInput::Text { text: self.copied.clone() }).await
            }
            QueuedRequest::Give { space } => self.driver.give_space(&SpaceKey::Id(space)),
            QueuedRequest::Close { space } => self.driver.close_space(&SpaceKey::Id(space)).await,
            QueuedRequest::ResumeAll => self.driver.resume_all(),
            // `in_plain_words` would take an invalid argument for an address.
            QueuedRequest::AnswerWrite { id, answer } => {
                self.driver.answer_write(id, answer).await.map_err(|error| Error::Refused(error.to_string()))
            }
            QueuedRequest::PictureOfWrite { key } => {
                let (driver, signal) = (self.driver.clone(), self.signal.clone());
                // An answer does not wait for a picture.
                tokio::spawn(async move {
                    let picture = json!({ "key": key, "jpeg": driver.held_write_picture(key).await });
                    let _ = signal.send(Signal::Send(json!({ "writePicture": picture })));
                });
                Ok(())
            }
        }
    }

    async fn input(&mut self, space: u64, tab: Option<String>, input: PersonInput) -> ego_driver::Result<()> {
        let key = SpaceKey::Id(space);
        if tab.is_some_and(|tab| !self.driver.is_current_tab(&key, &tab)) {
            return Ok(());
        }
        if input.is_press() {
            self.watch_for_copy(space);
        }
        let Some(reply) = self.driver.person_input(&key, input).await? else { return Ok(()) };
        if let PersonReply::Copied { text: Some(text) } = &reply {
            self.copied.clone_from(text);
        }
        send_reply(self.signal, space, &reply);
        Ok(())
    }

    fn watch_for_copy(&mut self, space: u64) {
        let (copy, signal) = (self.driver.copy_by_page(&SpaceKey::Id(space)), self.signal.clone());
        // The watch for the press before this one ends as its set is dropped.
        self.copy_watch = JoinSet::new();
        self.copy_watch.spawn(async move { copy.await.iter().for_each(|reply| send_reply(&signal, space, reply)) });
    }
}

fn send_reply(signal: &Signals, space: u64, reply: &PersonReply) {
    let _ = signal.send(Signal::Send(json!({ "space": space, "reply": reply })));
}

fn report(signal: &Signals, outcome: ego_driver::Result<()>) {
    if let Err(error) = outcome {
        let _ = signal.send(Signal::Send(json!({ "error": in_plain_words(&error) })));
    }
}

/// The driver's messages advise an agent on what to call next, which is no help to a person.
fn in_plain_words(error: &Error) -> String {
    match error {
        Error::SpaceNotFound(_) => "That space has closed.".into(),
        Error::TabClosed | Error::DocumentGone => "That page has gone.".into(),
        Error::Crashed => "The page crashed. Reload it.".into(),
        Error::BrowserGone => "The browser ended. Reload the page to start it again.".into(),
        Error::NoDialog | Error::Protocol { .. } => "The page did not take that. Try again.".into(),
        Error::DialogOpen(_) => "Answer the page's question first.".into(),
        Error::Timeout { .. } => "The page did not answer in time.".into(),
        Error::InvalidArgument(_) => "That is no address that this space can open.".into(),
        Error::Limit(_) => "This space has too many tabs. Close some first.".into(),
        other => other.to_string(),
    }
}
