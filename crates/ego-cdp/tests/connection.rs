//! The connection against a scripted peer, on a paused clock.

use std::time::Duration;

use ego_cdp::protocol::{EnablePage, SessionId, TargetId};
use ego_cdp::{Connection, Error, Message, SESSION_TTL, Transport};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, advance};

struct Peer(UnboundedReceiver<Value>, UnboundedSender<Message>);

fn connect() -> (Connection, Peer) {
    let ((outgoing, calls), (answers, mut said)) = (unbounded_channel(), unbounded_channel());
    let incoming = Box::pin(futures_util::stream::poll_fn(move |context| said.poll_recv(context)));
    (Connection::open(Transport { outgoing, incoming }, |_, _| {}), Peer(calls, answers))
}

impl Peer {
    async fn next(&mut self) -> Value {
        self.0.recv().await.unwrap()
    }

    fn say(&mut self, message: Value) {
        self.1.send(Message::json(message.to_string())).unwrap();
    }

    async fn answer(&mut self, method: &str, mut reply: Value) {
        let call = self.next().await;
        assert_eq!(call["method"], method);
        reply["id"] = call["id"].clone();
        self.say(reply);
    }
}

#[tokio::test(start_paused = true)]
async fn calls_are_in_flight_together_and_answered_in_any_order() {
    let (cdp, mut peer) = connect();
    let (first, second) =
        (cdp.call_raw::<Value>(None, "A.one", &json!({})), cdp.call_raw::<Value>(None, "A.two", &json!({})));
    let calls = [peer.next().await, peer.next().await];
    peer.say(json!({ "id": calls[1]["id"], "result": { "n": 2 } }));
    peer.say(json!({ "id": calls[0]["id"], "error": { "code": -1, "message": "no" } }));
    assert_eq!(second.await, Ok(json!({ "n": 2 })));
    assert_eq!(first.await.unwrap_err().to_string(), "A.one: no");
}

#[tokio::test(start_paused = true)]
async fn every_call_has_a_deadline() {
    let ((cdp, _peer), began) = (connect(), Instant::now());
    assert!(matches!(cdp.call(None, &EnablePage {}).await, Err(Error::Deadline { .. })));
    assert_eq!(began.elapsed(), Duration::from_secs(30));
}

#[tokio::test(start_paused = true)]
async fn calls_fail_with_their_session_or_connection() {
    let (cdp, mut peer) = connect();
    let (in_session, in_browser) =
        (cdp.call(Some(&SessionId("S".into())), &EnablePage {}), cdp.call(None, &EnablePage {}));
    peer.say(json!({ "method": "Target.detachedFromTarget", "params": { "sessionId": "S" } }));
    assert_eq!(in_session.await.unwrap_err(), Error::SessionLost);
    drop(peer);
    assert_eq!(in_browser.await.unwrap_err(), Error::Closed);
}

#[tokio::test(start_paused = true)]
async fn a_session_is_trusted_for_two_seconds_then_checked_and_attached_again() {
    let ((cdp, mut peer), target) = (connect(), TargetId("T".into()));
    let attached = |id| json!({ "result": { "sessionId": id } });
    let (session, ()) = tokio::join!(cdp.session(&target), peer.answer("Target.attachToTarget", attached("S1")));
    assert_eq!(session.unwrap().0, "S1");

    advance(SESSION_TTL - Duration::from_millis(1)).await;
    assert_eq!(cdp.session(&target).await.unwrap().0, "S1");

    advance(Duration::from_millis(1)).await;
    let (session, ()) =
        tokio::join!(cdp.session(&target), peer.answer("Target.getTargetInfo", json!({ "result": {} })));
    assert_eq!(session.unwrap().0, "S1");

    advance(SESSION_TTL).await;
    let lost = async {
        peer.answer("Target.getTargetInfo", json!({ "error": { "code": -32001, "message": "gone" } })).await;
        peer.answer("Target.attachToTarget", attached("S2")).await;
    };
    assert_eq!(tokio::join!(cdp.session(&target), lost).0.unwrap().0, "S2");
}

#[tokio::test(start_paused = true)]
async fn a_dialog_is_known_from_opening_to_closing() {
    let ((cdp, mut peer), session) = (connect(), SessionId("S".into()));
    for (method, message) in [("Page.javascriptDialogOpening", Some("Sure?")), ("Page.javascriptDialogClosed", None)] {
        peer.say(json!({ "method": method, "sessionId": "S", "params": { "type": "new kind", "message": "Sure?" } }));
        tokio::join!(cdp.call(None, &EnablePage {}), peer.answer("Page.enable", json!({ "result": {} }))).0.unwrap();
        assert_eq!(cdp.dialog(&session).map(|dialog| dialog.message).as_deref(), message);
    }
}
