//! Sends calls, and routes replies and events.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, Sleep, sleep};

use crate::protocol::{AttachToTarget, Call, Dialog, GetTargetInfo, Notice, SessionId, TargetId};
use crate::sessions::{SESSION_TTL, Sessions};
use crate::transport::{MAX_CALL_BYTES, REPLY_TOO_LARGE};
use crate::{Error, FromReply, Message, Result, Transport, cbor};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SESSION_NOT_FOUND: i64 = -32001;

/// One browser. Clones share it.
#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    calls: Mutex<Calls>,
    sessions: Mutex<Sessions>,
    closed: watch::Sender<bool>,
}

struct Calls {
    outgoing: Option<mpsc::UnboundedSender<serde_json::Value>>,
    last_id: u64,
    waiting: HashMap<u64, Waiter>,
}

struct Waiter {
    method: String,
    session: Option<SessionId>,
    reply: oneshot::Sender<Result<Message>>,
}

/// An event from the browser.
pub struct Event<'a> {
    pub method: &'a str,
    pub session: Option<SessionId>,
    pub params: &'a RawValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, P> {
    id: u64,
    method: &'a str,
    params: &'a P,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a SessionId>,
}

/// Only a reply has an id.
#[derive(Deserialize)]
struct Head {
    id: Option<u64>,
    error: Option<ErrorReply>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IncomingEvent<'a> {
    method: &'a str,
    session_id: Option<SessionId>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ErrorReply {
    code: i64,
    message: String,
    data: Option<String>,
}

impl Connection {
    /// Starts reading. `on_event` runs before any later reply is handed over, so state that it keeps is never behind
    /// a reply. It gets the typed form too, for the events that [`Notice`] declares, and must not block.
    pub fn open(transport: Transport, mut on_event: impl FnMut(&Event, Option<Notice>) + Send + 'static) -> Connection {
        let Transport { outgoing, mut incoming } = transport;
        let connection = Self(Arc::new(Shared {
            calls: Mutex::new(Calls { outgoing: Some(outgoing), last_id: 0, waiting: HashMap::new() }),
            sessions: Mutex::default(),
            closed: watch::Sender::new(false),
        }));
        let reader = connection.clone();
        tokio::spawn(async move {
            while let Some(message) = incoming.next().await {
                if let Err(error) = reader.route(message, &mut on_event) {
                    tracing::warn!(%error, "unreadable protocol message");
                }
            }
            reader.close();
        });
        connection
    }

    /// Sends a call now: to a session, or to the browser itself.
    pub fn call<C: Call>(&self, session: Option<&SessionId>, call: &C) -> Pending<C::Reply> {
        self.call_raw(session, C::METHOD, call)
    }

    /// Sends a call that [`crate::protocol`] does not declare.
    pub fn call_raw<R>(&self, session: Option<&SessionId>, method: &str, params: &impl Serialize) -> Pending<R> {
        let (reply, answer) = oneshot::channel();
        let mut calls = self.0.calls.lock();
        calls.last_id += 1;
        let id = calls.last_id;
        let message = serde_json::to_value(Outgoing { id, method, params, session_id: session })
            .expect("call parameters are plain data");
        if cbor::size_bound(&message) > MAX_CALL_BYTES {
            let _ = reply.send(Err(Error::CallTooLarge { method: method.to_owned() }));
        } else if calls.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(message).is_ok()) {
            calls.waiting.insert(id, Waiter { method: method.to_owned(), session: session.cloned(), reply });
        }
        Pending {
            connection: self.clone(),
            id,
            method: method.to_owned(),
            answer,
            deadline: Box::pin(sleep(DEFAULT_TIMEOUT)),
            reply: std::marker::PhantomData,
        }
    }

    /// A live session for the target. The cached one is used, after a check if it is older than [`SESSION_TTL`].
    /// If there is none, a new one is attached.
    pub async fn session(&self, target: &TargetId) -> Result<SessionId> {
        let cached = self.0.sessions.lock().by_target.get(target).cloned();
        let live = match cached {
            Some((session, checked)) if checked.elapsed() < SESSION_TTL => return Ok(session),
            // The browser process answers this itself, so neither a dialog nor a busy page holds it up.
            Some((session, _)) => match self.call(Some(&session), &GetTargetInfo {}).await {
                Ok(_) => Some(session),
                Err(Error::SessionLost) => {
                    self.0.sessions.lock().forget(&session);
                    None
                }
                Err(error) => return Err(error),
            },
            None => None,
        };
        let session = match live {
            Some(session) => session,
            None => self.call(None, &AttachToTarget { target_id: target.clone(), flatten: true }).await?.session_id,
        };
        self.0.sessions.lock().by_target.insert(target.clone(), (session.clone(), Instant::now()));
        Ok(session)
    }

    /// The JavaScript dialog that blocks this session's page.
    pub fn dialog(&self, session: &SessionId) -> Option<Dialog> {
        self.0.sessions.lock().dialog(session)
    }

    /// Hangs up, and fails every call in flight.
    pub fn close(&self) {
        self.0.closed.send_replace(true);
        let mut calls = self.0.calls.lock();
        calls.outgoing = None;
        calls.waiting.clear();
    }

    pub fn is_closed(&self) -> bool {
        *self.0.closed.borrow()
    }

    pub async fn closed(&self) {
        let _ = self.0.closed.subscribe().wait_for(|closed| *closed).await;
    }

    fn route(
        &self,
        message: Message,
        on_event: &mut impl FnMut(&Event, Option<Notice>),
    ) -> std::result::Result<(), String> {
        if let Head { id: Some(id), error } = message.parse()? {
            self.answer(id, error.map_or(Ok(message), Err));
            return Ok(());
        }
        let json = message.into_json()?;
        let IncomingEvent { method, session_id, params } =
            serde_json::from_str(&json).map_err(|error| error.to_string())?;
        self.dispatch_event(&Event { method, session: session_id, params: params.unwrap_or(RawValue::NULL) }, on_event);
        Ok(())
    }

    fn answer(&self, id: u64, reply: std::result::Result<Message, ErrorReply>) {
        let Some(waiter) = self.0.calls.lock().waiting.remove(&id) else { return };
        let _ = waiter.reply.send(reply.map_err(|error| match error {
            ErrorReply { code: SESSION_NOT_FOUND, .. } => Error::SessionLost,
            ErrorReply { code: REPLY_TOO_LARGE, .. } => Error::ReplyTooLarge { method: waiter.method },
            ErrorReply { message, data, .. } => Error::Protocol {
                method: waiter.method,
                message: data.map_or_else(|| message.clone(), |data| format!("{message} ({data})")),
            },
        }));
    }

    fn dispatch_event(&self, event: &Event, on_event: &mut impl FnMut(&Event, Option<Notice>)) {
        let notice = Notice::decode(event.method, event.params.get());
        let ended = match &notice {
            Some(Notice::Detached(gone)) => Some((gone.session_id.clone(), Error::SessionLost)),
            Some(Notice::Crashed(_)) => event.session.clone().map(|session| (session, Error::Crashed)),
            _ => None,
        };
        if let Some(notice) = &notice {
            self.0.sessions.lock().observe(event.session.as_ref(), notice);
        }
        on_event(event, notice);
        if let Some((session, error)) = ended {
            let mut calls = self.0.calls.lock();
            for (_, waiter) in calls.waiting.extract_if(|_, waiter| waiter.session.as_ref() == Some(&session)) {
                let _ = waiter.reply.send(Err(error.clone()));
            }
        }
    }
}

/// A call that has been sent. Dropping it forgets the reply, not the call.
pub struct Pending<R> {
    connection: Connection,
    id: u64,
    method: String,
    answer: oneshot::Receiver<Result<Message>>,
    deadline: Pin<Box<Sleep>>,
    reply: std::marker::PhantomData<fn() -> R>,
}

impl<R> Pending<R> {
    /// Replaces the default deadline of 30 seconds.
    pub fn until(mut self, deadline: Instant) -> Self {
        self.deadline.as_mut().reset(deadline);
        self
    }

    /// For calls whose outcome changes nothing.
    pub fn forget(self) {}
}

impl<R: FromReply> Future for Pending<R> {
    type Output = Result<R>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<R>> {
        if let Poll::Ready(answer) = Pin::new(&mut self.answer).poll(context) {
            let reply = answer.map_err(|_| Error::Closed)??;
            return Poll::Ready(R::from_reply(reply).map_err(|error| Error::Protocol {
                method: self.method.clone(),
                message: format!("unreadable reply: {error}"),
            }));
        }
        self.deadline.as_mut().poll(context).map(|()| Err(Error::Deadline { method: self.method.clone() }))
    }
}

impl<R> Drop for Pending<R> {
    fn drop(&mut self) {
        self.connection.0.calls.lock().waiting.remove(&self.id);
    }
}
