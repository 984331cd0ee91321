//! One open dashboard. `assets/connection.js` is the other end.

use std::{collections::HashMap, pin::pin, sync::Arc};

use axum::extract::ws::{Message, WebSocket};
use ego_driver::{Driver, Pace, PersonInput, Picture, SpaceKey, View};
use futures_util::{
    FutureExt, SinkExt, StreamExt,
    future::select_all,
    stream::{SplitSink, SplitStream},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

const STEPS_SHOWN: usize = 100;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum DashboardRequest {
    Watch(Watching),
    /// The last picture has arrived. The next is sent only after this, so a slow network gets fewer pictures, not
    /// older ones.
    Seen,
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
    Input { space: u64, input: PersonInput },
    Give { space: u64 },
    Close { space: u64 },
    ResumeAll,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Watching {
    space: Option<u64>,
    /// A page that is out of sight needs no pictures.
    visible: bool,
}

/// What the reading half tells the writing half.
enum Signal {
    Seen,
    Failed(String),
}

pub(super) async fn serve(socket: WebSocket, driver: &Driver, token: &str) {
    let (outgoing, incoming) = socket.split();
    let (watch, watching) = watch::channel(Watching::default());
    let (signal, signals) = mpsc::unbounded_channel();
    let (queue, mut queued) = mpsc::unbounded_channel();
    let work = async {
        while let Some(request) = queued.recv().await {
            report(&signal, perform(driver, request).await);
        }
    };
    tokio::select! {
        _ = async { tokio::join!(receive_requests(incoming, driver, watch, queue, &signal), work) } => {}
        _ = send_updates(outgoing, driver, token, watching, signals) => {}
    }
}

/// A takeover is carried out at once. It does not wait behind the queued requests.
async fn receive_requests(
    mut incoming: SplitStream<WebSocket>,
    driver: &Driver,
    watch: watch::Sender<Watching>,
    queue: mpsc::UnboundedSender<QueuedRequest>,
    signal: &mpsc::UnboundedSender<Signal>,
) {
    while let Some(Ok(message)) = incoming.next().await {
        let Message::Text(text) = message else { continue };
        match serde_json::from_str(&text) {
            Ok(DashboardRequest::Watch(wanted)) => _ = watch.send_replace(wanted),
            Ok(DashboardRequest::Seen) => _ = signal.send(Signal::Seen),
            Ok(DashboardRequest::Take { space }) => report(signal, driver.take_space(&SpaceKey::Id(space))),
            Ok(DashboardRequest::StopAll) => report(signal, driver.stop_all()),
            Ok(DashboardRequest::Queued(request)) => _ = queue.send(request),
            Err(_) => _ = signal.send(Signal::Failed("That request was not understood. Reload this page.".into())),
        }
    }
}

async fn perform(driver: &Driver, request: QueuedRequest) -> ego_driver::Result<()> {
    match request {
        QueuedRequest::Input { space, input } => driver.person_input(&SpaceKey::Id(space), input).await,
        QueuedRequest::Give { space } => driver.give_space(&SpaceKey::Id(space)),
        QueuedRequest::Close { space } => driver.close_space(&SpaceKey::Id(space)).await,
        QueuedRequest::ResumeAll => driver.resume_all(),
    }
}

fn report(signal: &mpsc::UnboundedSender<Signal>, outcome: ego_driver::Result<()>) {
    if let Err(error) = outcome {
        let _ = signal.send(Signal::Failed(error.to_string()));
    }
}

async fn send_updates(
    mut outgoing: SplitSink<WebSocket, Message>,
    driver: &Driver,
    token: &str,
    mut watching: watch::Receiver<Watching>,
    mut signals: mpsc::UnboundedReceiver<Signal>,
) -> Result<(), axum::Error> {
    let mut changes = pin!(driver.overview_changes());
    let (mut views, mut may_send_picture) = (Views::default(), true);
    let mut message = json!({ "token": token });
    loop {
        outgoing.send(Message::text(message.to_string())).await?;
        message = loop {
            tokio::select! {
                _ = changes.next() => break overview(driver, *watching.borrow(), &mut views),
                Ok(()) = watching.changed() => break overview(driver, *watching.borrow(), &mut views),
                Some(signal) = signals.recv() => match signal {
                    Signal::Seen => may_send_picture = true,
                    Signal::Failed(error) => break json!({ "error": error }),
                },
                (space, picture) = views.next(), if may_send_picture => {
                    may_send_picture = false;
                    break json!({ "space": space, "picture": picture });
                }
            }
        };
    }
}

fn overview(driver: &Driver, watching: Watching, views: &mut Views) -> Value {
    let is_chosen = |id| watching.space == Some(id);
    let spaces = driver.overview(|id| if is_chosen(id) { STEPS_SHOWN } else { 1 });
    let mut old = std::mem::take(&mut views.0);
    for id in spaces.iter().map(|space| space.info.id).filter(|_| watching.visible) {
        let pace = if is_chosen(id) { Pace::Live } else { Pace::Thumbnail };
        let kept = old.remove(&id).filter(|(old_pace, _)| *old_pace == pace);
        let open_view = || Some((pace, driver.view(&SpaceKey::Id(id), pace).ok()?));
        if let Some(view) = kept.or_else(open_view) {
            views.0.insert(id, view);
        }
    }
    json!({ "spaces": spaces, "allStopped": driver.all_stopped() })
}

#[derive(Default)]
struct Views(HashMap<u64, (Pace, View)>);

impl Views {
    async fn next(&mut self) -> (u64, Arc<Picture>) {
        let pictures = self.0.iter_mut().map(|(id, (_, view))| {
            async {
                match view.next().await {
                    Some(picture) => (*id, picture),
                    None => std::future::pending().await,
                }
            }
            .boxed()
        });
        select_all(pictures.chain([std::future::pending().boxed()])).await.0
    }
}
