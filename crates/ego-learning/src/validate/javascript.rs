//! Syntax, imports and exports, from QuickJS's compiler. No module is ever linked or evaluated.

use std::sync::{LazyLock, mpsc};

use regex::Regex;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Module, Runtime};
use serde_json::json;

use super::Place;
use crate::catalog::browser_function;

const MODULE_NAME: &str = "checked";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a regex")
}

static POSITION: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{MODULE_NAME}:(\d+):(\d+)")));
static STAR_EXPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\bexport\s*\*\s*from\s*['"]([^'"]+)"#));
static DYNAMIC_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\b(?:await\s+import|require)\s*\(\s*['"]([^'"]+)['"]\s*\)"#));
static ASYNC_FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\s|//.*|/\*(?s:.*?)\*/)*async\s+function\b"));

pub(super) struct SyntaxError {
    pub(super) place: Place,
    pub(super) message: String,
}

/// Compiles an ES module and gives the specifiers that it imports.
pub(super) fn compile_module(source: &str) -> Result<Vec<String>, SyntaxError> {
    let mut imports = compile(source, 0)?;
    imports.extend(DYNAMIC_IMPORT.captures_iter(source).map(|found| found[1].to_owned()));
    Ok(imports)
}

/// Exporting a name twice is a syntax error, so a sound module exports `name` exactly when adding it fails.
pub(super) fn exports(source: &str, name: &str) -> bool {
    let probe = format!("{source}\n;var exportProbe$; export {{ exportProbe$ as {} }}", json!(name));
    compile(source, 0).is_ok() && compile(&probe, 0).is_err()
}

/// The specifiers of `export * from`, whose names no single module's compilation can see.
pub(super) fn star_exports(source: &str) -> impl Iterator<Item = &str> {
    STAR_EXPORT.captures_iter(source).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// One bare function is both a declaration and an expression; a function with more beside it is not.
pub(super) fn compile_browser_tool(text: &str) -> Result<(), SyntaxError> {
    let function = browser_function(text);
    if ASYNC_FUNCTION.is_match(&function) {
        compile(&format!("export default\n{function}"), 1)?;
        if compile(&format!("({function})"), 0).is_ok() {
            return Ok(());
        }
    }
    let message = "a browser tool is one bare `async function (args) {…}` and nothing else".to_owned();
    Err(SyntaxError { place: Place::File, message })
}

fn compile(source: &str, lines_added_above: usize) -> Result<Vec<String>, SyntaxError> {
    let failure = |message: String| SyntaxError { place: Place::File, message };
    let runtime = Runtime::new().map_err(|error| failure(error.to_string()))?;
    let (sender, imports) = mpsc::channel();
    runtime.set_loader(RecordImports(sender), EmptyModules);
    let context = Context::full(&runtime).map_err(|error| failure(error.to_string()))?;
    context.with(|ctx| match Module::declare(ctx.clone(), MODULE_NAME, source).catch(&ctx) {
        Ok(_) => Ok(imports.try_iter().collect()),
        Err(CaughtError::Exception(exception)) => Err(SyntaxError {
            place: position(&exception.stack().unwrap_or_default(), lines_added_above).unwrap_or(Place::File),
            message: format!("syntax error: {}", exception.message().unwrap_or_default()),
        }),
        Err(other) => Err(failure(other.to_string())),
    })
}

fn position(stack: &str, lines_added_above: usize) -> Option<Place> {
    let found = POSITION.captures(stack)?;
    let line = found[1].parse::<usize>().ok()?.checked_sub(lines_added_above)?;
    Some(Place::Line { line, column: found[2].parse().ok()? })
}

struct RecordImports(mpsc::Sender<String>);

impl Resolver for RecordImports {
    fn resolve<'js>(
        &mut self,
        _ctx: &Ctx<'js>,
        _base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        self.0.send(name.to_owned()).map_err(|_| rquickjs::Error::Unknown)?;
        Ok("empty".to_owned())
    }
}

struct EmptyModules;

impl Loader for EmptyModules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        Module::declare(ctx.clone(), name, "")
    }
}
