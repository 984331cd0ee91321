//! The `run` host: QuickJS on a thread of its own, so that a busy script can always be stopped.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use rquickjs::{CatchResultExt, Context, Ctx, Function, Object, Runtime, Value, context::EvalOptions};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::{Answer, Ending, Event, Script, Setup, bytecode, globals, modules::Modules, serve};
use crate::{Failure, Json, Session};

const SCRIPT_STACK: usize = 4 << 20;
const THREAD_STACK: usize = 2 * SCRIPT_STACK;

/// What an embedded script may use. The default sets no limit.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    /// The longest that the whole run may take.
    pub time: Option<Duration>,
    /// The most bytes that the engine may hold.
    pub memory: Option<usize>,
}

/// Runs `script` in the embedded engine. Dropping the future stops it, even in an endless loop.
pub async fn run_embedded(session: &Session, script: Script, limits: Limits) -> Ending {
    let (events, incoming) = unbounded_channel();
    let (answers, answered) = mpsc::channel();
    let stop = StopOnDrop(Arc::default());
    // Reaching the daemon takes about as long as starting the engine.
    if script.function.contains("askSpace") {
        session.backend.prepare();
    }
    let engine = Engine { session: session.clone(), events, stop: stop.0.clone(), memory: limits.memory };
    // Freeing the engine is a seventh of a short run's work. It waits for this, by when a command is free to exit.
    let (_returning, returned) = mpsc::channel::<()>();
    std::thread::Builder::new()
        .name("script".into())
        .stack_size(THREAD_STACK)
        .spawn(move || {
            let _context = engine.run(&script, &answered);
            let _ = returned.recv();
        })
        .map_err(Failure::internal)?;
    let serving = serve(session, incoming, move |answer| drop(answers.send(answer)));
    let ending = match limits.time {
        None => serving.await,
        Some(time) => tokio::time::timeout(time, serving).await.unwrap_or_else(|_| {
            let message = format!("The script was stopped at its time limit of {time:?}. Split it into shorter runs.");
            Err(Failure::permanent("time_limit", message))
        }),
    };
    drop(stop);
    super::finish(session, ending).await
}

struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Clone)]
struct Engine {
    session: Session,
    events: UnboundedSender<Event>,
    stop: Arc<AtomicBool>,
    memory: Option<usize>,
}

impl Engine {
    fn run(&self, script: &Script, answers: &mpsc::Receiver<Answer>) -> Option<Context> {
        let context = self.context().map_err(|error| self.end(Err(Failure::internal(error)))).ok()?;
        context.with(|ctx| {
            // Reached only when the prelude could not report an error itself, as when memory is used up.
            if let Err(error) = self.drive(&ctx, script, answers).catch(&ctx) {
                let message = format!("The script engine stopped, most likely out of memory: {error}");
                self.end(Err(Failure::permanent("script_error", message.trim_end())));
            }
        });
        Some(context)
    }

    fn context(&self) -> rquickjs::Result<Context> {
        let runtime = Runtime::new()?;
        runtime.set_max_stack_size(SCRIPT_STACK);
        if let Some(bytes) = self.memory {
            runtime.set_memory_limit(bytes);
        }
        let engine = self.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || engine.stopped())));
        let modules = Modules(self.session.caller.as_importer());
        runtime.set_loader(modules.clone(), modules);
        runtime.set_host_promise_rejection_tracker(Some(Box::new(|ctx, _promise, reason, handled| {
            if let Some(track) = ctx.userdata::<Function>().map(|track| track.clone()) {
                let _ = track.call::<_, ()>((reason, handled)).catch(&ctx);
            }
        })));
        Context::full(&runtime)
    }

    /// The event loop: promise jobs, then one timer or one answer, until the script has ended.
    fn drive(&self, ctx: &Ctx<'_>, script: &Script, answers: &mpsc::Receiver<Answer>) -> rquickjs::Result<()> {
        let hooks: Object = bytecode::EMBEDDED.load(ctx)?.call((self.native(ctx, script)?,))?;
        let hook = |name| hooks.get::<_, Function>(name);
        let (settle, turn, fail) = (hook("settle")?, hook("turn")?, hook("fail")?);
        ctx.store_userdata(hook("track")?).map_err(|_| rquickjs::Error::Unknown)?;
        match compile(ctx, script) {
            Ok(main) => hook("start")?.call::<_, ()>((main,))?,
            Err(rquickjs::Error::Exception) => return fail.call((ctx.catch(),)),
            Err(error) => return Err(error),
        }
        let mut answer = None;
        while !self.stopped() {
            if let Err(thrown) = ctx.drain_jobs() {
                return fail.call((thrown.into_value(ctx)?,));
            }
            // The jobs of a timer have run by now, so that an answer wakes only the branch that waited for it.
            if let Some(Answer { id, result }) = answer.take() {
                settle.call::<_, ()>((id, outcome(ctx, result)?))?;
                continue;
            }
            let idle = Duration::try_from_secs_f64(turn.call::<_, f64>(())? / 1000.0).unwrap_or(Duration::MAX);
            match answers.recv_timeout(idle) {
                Ok(received) => answer = Some(received),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(())
    }

    /// The `Native` object of `js/embedded.js`.
    fn native<'js>(&self, ctx: &Ctx<'js>, script: &Script) -> rquickjs::Result<Object<'js>> {
        let native = Object::new(ctx.clone())?;
        native.set("setup", to_js(ctx, &Setup::new(&self.session, script))?)?;
        let events = self.events.clone();
        let send = move |id, helper, args, space| drop(events.send(Event::Call { id, helper, args, space }));
        native.set("send", Function::new(ctx.clone(), send))?;
        let table = self.session.table.clone();
        let help = move |ctx: Ctx<'js>, names: String| outcome(&ctx, super::help(&table, &names));
        native.set("help", Function::new(ctx.clone(), help))?;
        let engine = self.clone();
        let print = move |line: String, is_note: bool| match (engine.stopped(), is_note) {
            (true, _) => {}
            (false, true) => engine.session.output.note(&line),
            (false, false) => engine.session.output.print(&line),
        };
        native.set("print", Function::new(ctx.clone(), print))?;
        let engine = self.clone();
        let end = move |failure: Option<String>| {
            engine.end(failure.map_or(Ok(0), |json| Err(Json(json).parse().unwrap_or_else(|error| error))));
        };
        native.set("end", Function::new(ctx.clone(), end))?;
        let table = self.session.table.clone();
        let load_objects = move |ctx: Ctx<'js>| {
            let loaded = Object::new(ctx.clone())?;
            loaded.set("define", bytecode::OBJECTS.load(&ctx)?)?;
            loaded.set("methods", super::method_names(&table)).map(|()| loaded)
        };
        native.set("loadObjects", Function::new(ctx.clone(), load_objects))?;
        native.set("loadGlobals", Function::new(ctx.clone(), globals::load))?;
        Ok(native)
    }

    fn end(&self, ending: Ending) {
        self.stop.store(true, Ordering::Relaxed);
        let _ = self.events.send(Event::Ended(ending));
    }

    fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

fn compile<'js>(ctx: &Ctx<'js>, script: &Script) -> rquickjs::Result<Function<'js>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some("script".to_owned());
    ctx.eval_with_options(script.function.as_str(), options)
}

/// The `Outcome` object of `js/prelude.js`.
fn outcome<'js>(ctx: &Ctx<'js>, result: Result<Json, Failure>) -> rquickjs::Result<Object<'js>> {
    let outcome = Object::new(ctx.clone())?;
    match result {
        Ok(json) => outcome.set("value", ctx.json_parse(json.0)?)?,
        Err(failure) => outcome.set("failure", to_js(ctx, &failure)?)?,
    }
    Ok(outcome)
}

fn to_js<'js>(ctx: &Ctx<'js>, value: &impl serde::Serialize) -> rquickjs::Result<Value<'js>> {
    ctx.json_parse(serde_json::to_vec(value).map_err(std::io::Error::from)?)
}
