//! Calls into the injected script. It runs in an isolated world, and gets selectors and values only as arguments.

#[cfg(test)]
mod declarations;
pub(super) mod functions;
pub(super) mod messages;

use ego_cdp::protocol::{
    CallFunctionOn, Called, CreateIsolatedWorld, Evaluate, FrameId, ObjectId, ReleaseObject, RemoteObject, ResolveNode,
    SessionId,
};
use ego_snapshot::NodeRef;
use serde_json::{Value, json};

use self::functions::{Function, NodeList, OnDocument, OnElement};
use self::messages::{Answer, Handle, Invocation, Receiver, Request, decode};
use super::Op;
use crate::tab::console::print_exception;
use crate::tab::frames::Context;
use crate::tab::injected_script::{SOURCE, WORLD};
use crate::{Error, Obstacle, Result};

const ENTRY: &str = "(request, node) => globalThis[Symbol.for('ego')](request, node)";

/// Our isolated world in one document.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub frame: FrameId,
    context: Context,
}

/// An element that the injected script holds for us.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub world: World,
    pub handle: Handle,
    /// How messages and receipts name it.
    pub label: String,
}

/// Calls a function on the main document, and again if that document is replaced meanwhile.
pub(super) async fn call_main<F: Function<On = OnDocument>>(op: &Op, function: &F) -> Result<F::Reply> {
    op.retry(|| async { World::main(op).await?.call(op, function).await }).await
}

/// The value of a call, or what the page threw.
pub(super) fn returned(called: Called) -> Result<RemoteObject> {
    match called.exception_details {
        Some(thrown) => Err(Error::PageScript(print_exception(&thrown))),
        None => Ok(called.result),
    }
}

/// The value of a call to the injected script. What that throws is our fault, and must not pass for the page's error.
fn returned_by_script(op: &Op, called: Called) -> Result<RemoteObject> {
    let Some(thrown) = called.exception_details else { return Ok(called.result) };
    let element = "ego-browser".to_owned();
    let fault = format!("failed on this page's markup ({}).", print_exception(&thrown));
    let is_acting = op.tab().input.try_lock().is_err();
    Err(if is_acting && op.tab().state().effects.landed {
        Error::NotApplied { element, outcome: format!("{fault} Input had reached the page. Look before repeating it.") }
    } else if is_acting {
        let advice = "No input is known to have reached the page. Try another target, or coordinates.";
        Error::unsuitable(element, format!("{fault} {advice}"))
    } else {
        Error::unsuitable(element, format!("{fault} Try another target, or js()."))
    })
}

/// Lets the browser free an object of the page.
pub(super) fn release(op: &Op, session: &SessionId, object: Option<ObjectId>) {
    if let Some(object_id) = object {
        op.tab().browser.cdp.call(Some(session), &ReleaseObject { object_id }).forget();
    }
}

/// Names a node of the frame's present document.
pub(super) fn node_ref(op: &Op, frame: &FrameId, node: i64) -> NodeRef {
    let document = op.tab().state().frames.get(frame).map(|frame| frame.document.clone()).unwrap_or_default();
    NodeRef { frame: frame.0.clone(), document, node }
}

impl World {
    pub async fn main(op: &Op) -> Result<Self> {
        Self::of(op, &op.tab().main_frame()).await
    }

    pub async fn of(op: &Op, frame: &FrameId) -> Result<Self> {
        let known = || {
            let state = op.tab().state();
            let frame = state.frames.get(frame).ok_or(Error::DocumentGone)?;
            Ok::<_, Error>((frame.session.clone(), frame.our_context.clone()))
        };
        let context = match known()? {
            (_, Some(context)) => context,
            // Documents that have run no script yet have no world until one is asked for.
            (session, None) => {
                let create = CreateIsolatedWorld { frame_id: frame.clone(), world_name: WORLD };
                let context_id = Some(op.call_in(&session, &create).await?.execution_context_id);
                op.call_in(&session, &Evaluate { expression: SOURCE.into(), context_id, ..Evaluate::default() })
                    .await?;
                known()?.1.ok_or(Error::DocumentGone)?
            }
        };
        Ok(Self { frame: frame.clone(), context })
    }

    /// The world of a frame, if it exists already.
    pub fn known(op: &Op, frame: &FrameId) -> Option<Self> {
        Some(Self { frame: frame.clone(), context: op.tab().state().frames.get(frame)?.our_context.clone()? })
    }

    pub fn session(&self) -> &SessionId {
        &self.context.session
    }

    pub fn unique_context_id(&self) -> &String {
        &self.context.unique_id
    }

    pub async fn call<F: Function<On = OnDocument>>(&self, op: &Op, function: &F) -> Result<F::Reply> {
        self.request(op, &Invocation::of(function), Receiver::Document, None).await?.into_reply("The page")
    }

    /// Calls a function without waiting for it.
    pub fn send<F: Function<On = OnDocument>>(&self, op: &Op, function: &F) {
        let call = self.protocol_call(&Invocation::of(function), Receiver::Document, None);
        op.tab().browser.cdp.call(Some(self.session()), &call).forget();
    }

    /// Calls a function that gives a list. The items come in the protocol's deep serialization, which has node ids.
    pub async fn call_for_nodes<F: Function<Reply = NodeList>>(&self, op: &Op, function: &F) -> Result<Vec<Value>> {
        let call = CallFunctionOn {
            return_by_value: false,
            serialization_options: Some(json!({ "serialization": "deep", "maxDepth": 1 })),
            ..self.protocol_call(&Invocation::of(function), Receiver::DocumentForNodes, None)
        };
        let mut list = returned_by_script(op, op.call_in(self.session(), &call).await?)?;
        release(op, self.session(), list.object_id);
        let Value::Array(items) = list.deep_serialized_value["value"].take() else { return Err(Error::DocumentGone) };
        Ok(items)
    }

    /// The same, with each node as its backend id, and each other item as its plain value.
    pub async fn call_for_node_ids<F: Function<Reply = NodeList>>(&self, op: &Op, function: &F) -> Result<Vec<Value>> {
        const IDENTITY: &str = "weakLocalObjectReference";
        let items = self.call_for_nodes(op, function).await?;
        let simplify = |item: &Value| {
            if item["type"] != "node" {
                return item["value"].clone();
            }
            // A node that is in the list twice is described only the first time.
            let first = || items.iter().find(|other| other[IDENTITY] == item[IDENTITY]);
            let described = item.get("value").or_else(|| first()?.get("value"));
            described.map_or(Value::Null, |node| node["backendNodeId"].clone())
        };
        Ok(items.iter().map(simplify).collect())
    }

    /// Sends a request whose receiver is the node with this backend id.
    pub(super) async fn request_on_node(
        &self,
        op: &Op,
        invocation: &Invocation,
        receiver: Receiver,
        backend_node_id: i64,
    ) -> Result<Answer> {
        let resolve = ResolveNode { backend_node_id, execution_context_id: Some(self.context.id) };
        let object = op.call_in(self.session(), &resolve).await?.object.object_id.ok_or(Error::DocumentGone)?;
        let answer = self.request(op, invocation, receiver, Some(&object)).await;
        release(op, self.session(), Some(object));
        answer
    }

    pub(super) async fn request(
        &self,
        op: &Op,
        invocation: &Invocation,
        receiver: Receiver,
        node: Option<&ObjectId>,
    ) -> Result<Answer> {
        let called = op.call_in(self.session(), &self.protocol_call(invocation, receiver, node)).await?;
        decode(returned_by_script(op, called)?.value)
    }

    fn protocol_call(&self, invocation: &Invocation, receiver: Receiver, node: Option<&ObjectId>) -> CallFunctionOn {
        let request = json!({ "value": Request { invocation, receiver } });
        CallFunctionOn {
            function_declaration: ENTRY.into(),
            arguments: [request].into_iter().chain(node.map(|id| json!({ "objectId": id }))).collect(),
            return_by_value: true,
            await_promise: true,
            unique_context_id: Some(self.context.unique_id.clone()),
            ..CallFunctionOn::default()
        }
    }
}

impl Element {
    pub async fn call<F: Function<On = OnElement>>(&self, op: &Op, function: &F) -> Result<F::Reply> {
        let receiver = Receiver::Held { handle: self.handle };
        self.world.request(op, &Invocation::of(function), receiver, None).await?.into_reply(&self.label)
    }

    /// Another element of the same document, which messages name as they do this one.
    pub fn relative(&self, handle: Handle) -> Self {
        Self { handle, ..self.clone() }
    }

    pub fn blocked(&self, obstacle: Obstacle) -> Error {
        Error::blocked(&self.label, obstacle)
    }

    pub fn unsuitable(&self, reason: impl Into<String>) -> Error {
        Error::unsuitable(&self.label, reason)
    }

    pub fn not_applied(&self, outcome: impl Into<String>) -> Error {
        Error::NotApplied { element: self.label.clone(), outcome: outcome.into() }
    }
}
