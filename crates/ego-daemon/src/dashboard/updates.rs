//! What an open dashboard is sent: the spaces, their pictures, and the chosen one's history and condition.

use std::{collections::HashMap, pin::pin, sync::Arc, time::Duration};

use axum::extract::ws::{Message, WebSocket};
use ego_driver::{Driver, Pace, Picture, SpaceKey, View};
use futures_util::{FutureExt, SinkExt, StreamExt, future::select_all, stream::SplitSink};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

/// Each list of a history is cut to this, until the person asks for all of it.
const ENTRIES_SHOWN: usize = 100;
const CONDITION_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Watching {
    space: Option<u64>,
    /// A page that is out of sight needs no pictures.
    visible: bool,
    whole_history: bool,
}

/// What the reading half tells the writing half.
pub(super) enum Signal {
    Seen,
    Send(Value),
}

pub(super) type Signals = mpsc::UnboundedSender<Signal>;

pub(super) async fn send(
    mut outgoing: SplitSink<WebSocket, Message>,
    driver: &Driver,
    greeting: Value,
    mut watching: watch::Receiver<Watching>,
    mut signals: mpsc::UnboundedReceiver<Signal>,
) -> Result<(), axum::Error> {
    let mut changes = pin!(driver.overview_changes());
    let (mut shown, mut may_send_picture) = (Shown::default(), true);
    let mut message = greeting;
    loop {
        outgoing.send(Message::text(message.to_string())).await?;
        message = loop {
            tokio::select! {
                _ = changes.next() => break shown.update(driver, *watching.borrow()),
                Ok(()) = watching.changed() => break shown.update(driver, *watching.borrow()),
                Some(signal) = signals.recv() => match signal {
                    Signal::Seen => may_send_picture = true,
                    Signal::Send(message) => break message,
                },
                (space, picture) = shown.next_picture(), if may_send_picture => {
                    may_send_picture = false;
                    break json!({ "space": space, "picture": picture });
                }
            }
        };
    }
}

/// Sends the condition of the chosen space's page whenever it changes. Never returns.
pub(super) async fn follow_condition(driver: &Driver, watching: watch::Receiver<Watching>, signal: &Signals) {
    let mut last = Value::Null;
    loop {
        let Watching { space, visible, .. } = *watching.borrow();
        if let Some(space) = space.filter(|_| visible) {
            let message = json!({ "space": space, "condition": driver.page_condition(&SpaceKey::Id(space)).await });
            if std::mem::replace(&mut last, message) != last {
                let _ = signal.send(Signal::Send(last.clone()));
            }
        }
        tokio::time::sleep(CONDITION_INTERVAL).await;
    }
}

#[derive(Default)]
struct Shown {
    views: HashMap<u64, (Pace, View)>,
    history: Value,
}

impl Shown {
    /// The overview. It has the chosen space's history only if that has changed.
    fn update(&mut self, driver: &Driver, watching: Watching) -> Value {
        let spaces = driver.overview(|_| 1);
        let mut old = std::mem::take(&mut self.views);
        for id in spaces.iter().map(|space| space.info.id).filter(|_| watching.visible) {
            let pace = if watching.space == Some(id) { Pace::Live } else { Pace::Thumbnail };
            let kept = old.remove(&id).filter(|(old_pace, _)| *old_pace == pace);
            let open_view = || Some((pace, driver.view(&SpaceKey::Id(id), pace).ok()?));
            if let Some(view) = kept.or_else(open_view) {
                self.views.insert(id, view);
            }
        }
        let mut message =
            json!({ "spaces": spaces, "closed": driver.closed_spaces(), "allStopped": driver.all_stopped() });
        let count = if watching.whole_history { usize::MAX } else { ENTRIES_SHOWN };
        let history = json!(watching.space.and_then(|id| driver.history(&SpaceKey::Id(id), count).ok()));
        if history != self.history {
            (message["history"], self.history) = (history.clone(), history);
        }
        message
    }

    async fn next_picture(&mut self) -> (u64, Arc<Picture>) {
        let pictures = self.views.iter_mut().map(|(id, (_, view))| {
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
