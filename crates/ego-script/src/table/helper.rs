//! One entry of the table, and the ways to write one.

use std::sync::OnceLock;

use ego_driver::{Agent, Page, PageOptions};
use futures_util::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Effect, Next, Session,
    shape::{MethodArgs, PageArgs, Shape},
};
use crate::{Args, Caller, Failure, Json, backend::PAGE};

type Running<T> = BoxFuture<'static, Result<T, Failure>>;
type Start<Context> = Box<dyn Fn(&Helper, Context, Args) -> Result<Running<Json>, Failure> + Send + Sync>;
type Wrapper = Box<dyn Fn(Caller, Args, Next) -> Running<Value> + Send + Sync>;
type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// Where a helper does its work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// With the browser, on one tab of the chosen space.
    Page,
    /// With the browser, on spaces or tabs.
    Agent,
    /// In the caller's process.
    Caller,
    /// In the script engine, so only scripts can call it.
    Script,
}

enum Handler {
    Browser(Start<Agent>),
    Caller(Start<Caller>),
    Composed(Start<Session>),
}

/// A helper's name, parameters, documentation and handler.
///
/// `positional` names the fields of the argument struct that are passed by position (`"rest..."` collects all that
/// remain). Its other fields are options, passed in a final object. In the struct's schema, a `tsType` extension
/// overrides how a type is shown, and an [`ArgumentKind`](crate::ArgumentKind) says what a field holds.
///
/// A name such as `page.click` makes it a member of that object. Its times are then in milliseconds, and it has no
/// option `tab`.
pub struct Helper {
    name: &'static str,
    side: Side,
    handler: Handler,
    effect: Effect,
    other_effect: (Effect, fn(&Args) -> bool),
    wrapper: Option<Wrapper>,
    shape: OnceLock<Shape>,
    pub(super) args_schema: SchemaFn,
    pub(super) reshape: Option<fn(Vec<Value>) -> Vec<Value>>,
    pub(super) long_timeout: bool,
    pub(crate) positional: &'static [&'static str],
    pub(crate) result_schema: SchemaFn,
    pub(crate) summary: &'static str,
    pub(crate) details: &'static str,
    pub(crate) signatures: Vec<&'static str>,
    pub(crate) listed: bool,
    pub(crate) recorded: bool,
    pub(crate) synchronous: bool,
    pub(crate) is_property: bool,
    /// The parameter for which `null` is a value.
    pub(super) nullable: Option<&'static str>,
    examples: Vec<&'static str>,
}

impl Helper {
    /// A helper that works on one tab. It also takes the options `tab` and `timeout`.
    pub fn page<A, R, E, F>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
        handler: impl Fn(Page, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        E: Into<Failure>,
        F: Future<Output = Result<R, E>> + Send + 'static,
    {
        let start = Handler::Browser(Box::new(move |helper, agent, mut args| {
            let page = helper.take_page(&agent, &mut args)?;
            Ok(encoded(handler(page, helper.decode(args)?)))
        }));
        Self::new::<A, R>(name, positional, summary, Side::Page, start)
    }

    /// A helper that works on the run's spaces and tabs.
    pub fn agent<A, R, E, F>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
        handler: impl Fn(Agent, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        E: Into<Failure>,
        F: Future<Output = Result<R, E>> + Send + 'static,
    {
        Self::new::<A, R>(name, positional, summary, Side::Agent, Handler::Browser(starter(handler)))
    }

    /// A helper that runs in the caller's process and needs no browser.
    pub fn caller<A, R, E, F>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
        handler: impl Fn(Caller, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        E: Into<Failure>,
        F: Future<Output = Result<R, E>> + Send + 'static,
    {
        Self::new::<A, R>(name, positional, summary, Side::Caller, Handler::Caller(starter(handler)))
    }

    /// A helper that runs in the caller's process and calls other helpers.
    pub fn composed<A, R, F>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
        handler: impl Fn(Session, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        F: Future<Output = Result<R, Failure>> + Send + 'static,
    {
        Self::new::<A, R>(name, positional, summary, Side::Caller, Handler::Composed(starter(handler)))
    }

    /// A helper written in the prelude. Calling the entry checks the arguments and gives them back by name.
    pub(crate) fn script<A: DeserializeOwned + JsonSchema, R: JsonSchema>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
    ) -> Self {
        let start = Handler::Caller(Box::new(|helper, _, args| {
            let checked = Json::of(&args);
            helper.decode::<A>(args)?;
            Ok(Box::pin(async { checked }))
        }));
        Self::new::<A, R>(name, positional, summary, Side::Script, start)
    }

    fn new<A: JsonSchema, R: JsonSchema>(
        name: &'static str,
        positional: &'static [&'static str],
        summary: &'static str,
        side: Side,
        handler: Handler,
    ) -> Self {
        Self {
            name,
            side,
            handler,
            positional,
            summary,
            effect: if matches!(side, Side::Page | Side::Agent) { Effect::Action } else { Effect::None },
            other_effect: (Effect::None, |_| false),
            args_schema: A::json_schema,
            result_schema: SchemaGenerator::subschema_for::<R>,
            shape: OnceLock::new(),
            wrapper: None,
            reshape: None,
            long_timeout: false,
            details: "",
            signatures: Vec::new(),
            examples: Vec::new(),
            listed: true,
            recorded: true,
            synchronous: false,
            is_property: false,
            nullable: None,
        }
    }

    /// What `help(name)` and the reference say after the summary.
    pub fn details(self, details: &'static str) -> Self {
        Self { details, ..self }
    }

    /// Says what a call does, which decides how a saved tool treats it.
    ///
    /// A page or agent helper is an [`Effect::Action`] by default. A caller helper is left out of the trail, and so of
    /// saved tools, unless it is given an effect. A composed helper is always saved as the calls that it makes.
    pub fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// Makes a call an [`Effect::Action`] when its arguments pass the test, as a request that is not a GET does.
    pub(crate) fn acts_when(self, test: fn(&Args) -> bool) -> Self {
        Self { other_effect: (Effect::Action, test), ..self }
    }

    /// Leaves a call out of saved tools when its arguments pass the test.
    pub(crate) fn unsaved_when(self, test: fn(&Args) -> bool) -> Self {
        Self { other_effect: (Effect::None, test), ..self }
    }

    /// Passes `null` on as the value of this parameter. Elsewhere it means "not given".
    pub(crate) fn nullable(self, parameter: &'static str) -> Self {
        Self { nullable: Some(parameter), ..self }
    }

    /// Adds an example call.
    pub fn example(mut self, example: &'static str) -> Self {
        self.examples.push(example);
        self
    }

    /// Shows this call form, such as `scroll(x, y, {dx, dy})`, in place of the derived one. Repeat it for more forms.
    /// Square brackets mark an optional parameter.
    pub fn signature(mut self, signature: &'static str) -> Self {
        self.signatures.push(signature);
        self
    }

    /// Rewrites an argument list before it is folded, for helpers with more than one call form.
    pub fn reshape(self, reshape: fn(Vec<Value>) -> Vec<Value>) -> Self {
        Self { reshape: Some(reshape), ..self }
    }

    /// Wraps the helper with work in the caller's process, such as reading or writing the caller's files.
    pub fn around<F>(self, wrapper: impl Fn(Caller, Args, Next) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Value, Failure>> + Send + 'static,
    {
        Self { wrapper: Some(Box::new(move |caller, args, next| Box::pin(wrapper(caller, args, next)))), ..self }
    }

    /// Accepts times of 1000 seconds and more, which are otherwise taken for milliseconds given by mistake.
    pub fn long_timeout(self) -> Self {
        Self { long_timeout: true, ..self }
    }

    /// Leaves the helper out of the documents and of the script's globals.
    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    /// Leaves its calls out of the trail: they are ego-browser's own, not steps of the agent's.
    pub(crate) fn unrecorded(self) -> Self {
        Self { recorded: false, ..self }
    }

    pub(crate) fn synchronous(self) -> Self {
        Self { synchronous: true, ..self }
    }

    /// For a member of an object that is read, and not called.
    pub(crate) fn property(self) -> Self {
        Self { is_property: true, ..self.synchronous() }
    }

    /// Whether it belongs to an object, as `page.click` does, and is no global.
    pub(crate) fn is_member(&self) -> bool {
        self.name.contains('.')
    }

    /// The name that scripts call.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Where it does its work.
    pub fn side(&self) -> Side {
        self.side
    }

    /// What a call of it usually does.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    pub(crate) fn effect_of_call(&self, args: &Args) -> Effect {
        let (other, applies) = self.other_effect;
        if applies(args) { other } else { self.effect }
    }

    /// Whether it runs in the caller's process, and is then sent to the backend only to become a step of the trail.
    pub(super) fn is_recorded_afterwards(&self) -> bool {
        matches!(self.handler, Handler::Caller(_)) && self.effect.can_be_saved()
    }

    /// Its example calls.
    pub fn examples(&self) -> &[&'static str] {
        &self.examples
    }

    /// Built on first use. The caller's process needs it only for errors, wrappers and ambiguous objects.
    pub(crate) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(self))
    }

    pub(crate) fn wrapper(&self) -> Option<&Wrapper> {
        self.wrapper.as_ref()
    }

    pub(crate) async fn run_in_browser(&self, agent: Agent, args: Args) -> Result<Json, Failure> {
        match &self.handler {
            Handler::Browser(start) => self.run(start, agent, args).await,
            // A step joins the trail of the first space that it touches, and reading the trail is such a touch.
            _ if self.is_recorded_afterwards() => Json::of(&agent.trail().await.map(drop)?),
            _ => Err(Failure::internal(format_args!("{} runs in the caller's process", self.name))),
        }
    }

    pub(crate) async fn run_in_session(&self, session: &Session, args: Args) -> Result<Json, Failure> {
        match &self.handler {
            Handler::Composed(start) => self.run(start, session.clone(), args).await,
            _ => self.run_at_caller(session.caller.clone(), args).await,
        }
    }

    pub(crate) async fn run_at_caller(&self, caller: Caller, args: Args) -> Result<Json, Failure> {
        match &self.handler {
            Handler::Caller(start) => self.run(start, caller, args).await,
            _ => Err(Failure::internal(format_args!("{} runs with the browser", self.name))),
        }
    }

    async fn run<Context>(&self, start: &Start<Context>, context: Context, args: Args) -> Result<Json, Failure> {
        // A wrapped helper's arguments were checked before the wrapper changed them.
        if self.wrapper.is_none() {
            self.check(&args)?;
        }
        start(self, context, args)?.await
    }

    fn take_page(&self, agent: &Agent, args: &mut Args) -> Result<Page, Failure> {
        let mut common: Args = self.shape().common().filter_map(|name| args.shift_remove_entry(name)).collect();
        if let Some(timeout) = args.get("timeout") {
            common.insert("timeout".into(), timeout.clone());
        }
        if self.is_member() {
            let MethodArgs { timeout } = self.decode(common)?;
            let page = agent.page(PageOptions { tab: None, timeout: timeout.map(|millis| millis.0) });
            return Ok(match args.shift_remove(PAGE) {
                Some(Value::String(label)) => page.on_label(label),
                _ => page,
            });
        }
        let PageArgs { tab, timeout } = self.decode(common)?;
        Ok(agent.page(PageOptions { tab: tab.map(|tab| tab.0), timeout: timeout.map(|seconds| seconds.0) }))
    }
}

fn starter<Context, A, R, E, F>(handler: impl Fn(Context, A) -> F + Send + Sync + 'static) -> Start<Context>
where
    A: DeserializeOwned,
    R: Serialize,
    E: Into<Failure>,
    F: Future<Output = Result<R, E>> + Send + 'static,
{
    Box::new(move |helper, context, args| Ok(encoded(handler(context, helper.decode(args)?))))
}

fn encoded<R: Serialize, E: Into<Failure>>(work: impl Future<Output = Result<R, E>> + Send + 'static) -> Running<Json> {
    Box::pin(async { Json::of(&work.await.map_err(Into::into)?) })
}
