//! Our script in the page. It runs in an isolated world, which the page can neither see nor change, and gets
//! selectors and values as arguments.

use ego_cdp::protocol::{CallFunctionOn, Called, CreateIsolatedWorld, Evaluate, FrameId, ObjectId, RemoteObject};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::op::Op;
use crate::tab::console::print_exception;
use crate::tab::frames::Context;
use crate::{Error, Obstacle, Result};

pub(crate) const WORLD: &str = "ego";
pub(crate) const BINDING: &str = "egoReport";
pub(crate) const LIBRARY: &str = concat!(
    "globalThis[Symbol.for('ego')] || (() => { 'use strict';\n",
    include_str!("../js/dom.js"),
    include_str!("../js/words.js"),
    include_str!("../js/timers.js"),
    include_str!("../js/motion.js"),
    include_str!("../js/aim.js"),
    include_str!("../js/guard.js"),
    include_str!("../js/fields.js"),
    include_str!("../js/choices.js"),
    include_str!("../js/view.js"),
    include_str!("../js/survey.js"),
    include_str!("../js/excerpt.js"),
    include_str!("../js/transcribe.js"),
    include_str!("../js/steps.js"),
    "})()"
);
const ENTRY: &str = "(request, node) => globalThis[Symbol.for('ego')](request, node)";

/// Names an element that our script holds for us.
pub(crate) type Handle = (u64, usize);

/// One document, as our script knows it.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub frame: FrameId,
    pub context: Context,
}

#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub world: World,
    pub handle: Handle,
    /// How messages and receipts name it.
    pub label: String,
}

/// A step of `js/steps.js`, with its arguments.
#[derive(Clone, Serialize)]
pub(crate) struct Step {
    step: &'static str,
    args: Value,
}

pub(crate) fn step(name: &'static str, args: Value) -> Step {
    Step { step: name, args }
}

pub(crate) fn bare_step(name: &'static str) -> Step {
    step(name, json!({}))
}

#[derive(Deserialize)]
pub(crate) struct Answer {
    pub handle: Option<Handle>,
    pub label: Option<String>,
    #[serde(default)]
    pub value: Value,
    pub matches: Option<Matches>,
    pub refusal: Option<Refusal>,
}

#[derive(Deserialize)]
pub(crate) struct Matches {
    pub list: u64,
    pub shown: Vec<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Refusal {
    Blocked(Obstacle),
    Unsuitable(String),
    Invalid(String),
    Stale(String),
}

impl Refusal {
    pub fn into_error(self, element: String) -> Error {
        match self {
            Self::Blocked(obstacle) => Error::Blocked { element, obstacle },
            Self::Unsuitable(reason) => Error::Unsuitable { element, reason },
            Self::Invalid(reason) => Error::InvalidSelector { target: element, reason },
            Self::Stale(_) => Error::Blocked { element, obstacle: Obstacle::Detached },
        }
    }
}

impl Answer {
    pub fn result<R: DeserializeOwned>(self, element: &str) -> Result<R> {
        match self.refusal {
            Some(refusal) => Err(refusal.into_error(element.to_owned())),
            None => decode(self.value),
        }
    }
}

impl Element {
    pub fn relative(&self, handle: Handle) -> Self {
        Self { handle, ..self.clone() }
    }

    pub fn blocked(&self, obstacle: Obstacle) -> Error {
        Error::Blocked { element: self.label.clone(), obstacle }
    }

    pub fn not_applied(&self, outcome: impl Into<String>) -> Error {
        Error::NotApplied { element: self.label.clone(), outcome: outcome.into() }
    }
}

pub(crate) fn decode<R: DeserializeOwned>(value: Value) -> Result<R> {
    serde_json::from_value(value)
        .map_err(|error| Error::PageScript(format!("unexpected answer from the page: {error}")))
}

impl World {
    pub fn call(&self, step: &Step, subject: Value, node: Option<&ObjectId>) -> CallFunctionOn {
        let mut request = if subject.is_null() { json!({}) } else { subject };
        (request["step"], request["args"]) = (step.step.into(), step.args.clone());
        CallFunctionOn {
            function_declaration: ENTRY.into(),
            arguments: [json!({ "value": request })]
                .into_iter()
                .chain(node.map(|id| json!({ "objectId": id })))
                .collect(),
            return_by_value: true,
            await_promise: true,
            unique_context_id: Some(self.context.unique_id.clone()),
            ..CallFunctionOn::default()
        }
    }
}

/// The value of a call, or what the page threw.
pub(crate) fn returned(called: Called) -> Result<RemoteObject> {
    match called.exception_details {
        Some(thrown) => Err(Error::PageScript(print_exception(&thrown))),
        None => Ok(called.result),
    }
}

impl Op {
    pub async fn main_world(&self) -> Result<World> {
        self.world(&self.tab.main_frame()).await
    }

    pub async fn world(&self, frame: &FrameId) -> Result<World> {
        let known = |op: &Self| {
            let state = op.tab.state();
            state
                .frames
                .get(frame)
                .map(|frame| (frame.session.clone(), frame.our_context.clone()))
                .ok_or(Error::DocumentGone)
        };
        let context = match known(self)? {
            (_, Some(context)) => context,
            // Documents that have run no script yet have no world until one is asked for.
            (session, None) => {
                let world =
                    self.ask_in(&session, &CreateIsolatedWorld { frame_id: frame.clone(), world_name: WORLD }).await?;
                let install = Evaluate {
                    expression: LIBRARY.into(),
                    context_id: Some(world.execution_context_id),
                    ..Evaluate::default()
                };
                self.ask_in(&session, &install).await?;
                known(self)?.1.ok_or(Error::DocumentGone)?
            }
        };
        Ok(World { frame: frame.clone(), context })
    }

    /// `subject` holds the request's `handle`, `query` or `record`.
    pub async fn serve(&self, world: &World, step: &Step, subject: Value, node: Option<&ObjectId>) -> Result<Answer> {
        decode(returned(self.ask_in(&world.context.session, &world.call(step, subject, node)).await?)?.value)
    }

    pub async fn in_document<R: DeserializeOwned>(&self, world: &World, step: Step) -> Result<R> {
        self.serve(world, &step, Value::Null, None).await?.result("The page")
    }

    /// Runs a step without waiting for it.
    pub fn tell(&self, world: &World, step: &Step) {
        self.tab.browser.cdp.call(Some(&world.context.session), &world.call(step, Value::Null, None)).forget();
    }

    pub async fn in_main<R: DeserializeOwned>(&self, step: Step) -> Result<R> {
        self.retrying(|| async { self.in_document(&self.main_world().await?, step.clone()).await }).await
    }

    pub async fn on_element<R: DeserializeOwned>(&self, element: &Element, step: Step) -> Result<R> {
        self.serve(&element.world, &step, json!({ "handle": element.handle }), None).await?.result(&element.label)
    }

    /// Runs a step that gives a list. Nodes in it come back as their backend ids, all in the one call.
    pub async fn node_ids(&self, world: &World, step: Step) -> Result<Vec<Value>> {
        let items = self.serialized(world, step).await?;
        let body = |item: &Value| match item.get("value") {
            Some(body) => body.clone(),
            // A node that is in the list twice has its body only once.
            None => items
                .iter()
                .find(|other| other["weakLocalObjectReference"] == item["weakLocalObjectReference"])
                .map_or(Value::Null, |first| first["value"].clone()),
        };
        Ok(items
            .iter()
            .map(
                |item| if item["type"] == "node" { body(item)["backendNodeId"].clone() } else { item["value"].clone() },
            )
            .collect())
    }

    /// The items of the list that a step gives, in the protocol's deep serialization.
    pub async fn serialized(&self, world: &World, step: Step) -> Result<Vec<Value>> {
        let call = CallFunctionOn {
            return_by_value: false,
            serialization_options: Some(json!({ "serialization": "deep", "maxDepth": 1 })),
            ..world.call(&step, json!({ "bare": true }), None)
        };
        let mut list = returned(self.ask_in(&world.context.session, &call).await?)?;
        self.release(world, list.object_id);
        let Value::Array(items) = list.deep_serialized_value["value"].take() else { return Err(Error::DocumentGone) };
        Ok(items)
    }

    pub fn release(&self, world: &World, object: Option<ObjectId>) {
        if let Some(object_id) = object {
            self.tab
                .browser
                .cdp
                .call(Some(&world.context.session), &ego_cdp::protocol::ReleaseObject { object_id })
                .forget();
        }
    }
}
