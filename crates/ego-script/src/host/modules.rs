//! `import()` in the embedded engine: ES modules from the caller's files, and nothing else.

use std::path::Path;

use rquickjs::{
    Ctx, Exception, Module,
    loader::{ImportAttributes, Loader, Resolver},
};

use crate::{Caller, helpers::learnings::VERSION};

#[derive(Clone)]
pub(super) struct Modules(pub Caller);

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        importer: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        let folder = Path::new(importer).parent().unwrap_or(Path::new(""));
        let path = match url::Url::parse(name).ok().filter(|url| url.scheme() == "file") {
            Some(url) => url.to_file_path().ok(),
            None => (name.starts_with('.') || Path::new(name).is_absolute()).then(|| folder.join(name)),
        };
        let path = path.ok_or_else(|| {
            let advice = "`ego-browser run` imports only files. Use `ego-browser nodejs`, or readFile and writeFile.";
            Exception::throw_message(ctx, &format!("Cannot import {name:?}: {advice}"))
        })?;
        let path = self.0.readable(path).map_err(|failure| Exception::throw_message(ctx, &failure.message))?;
        // One name for each file, so that it is evaluated once. Each version of a site's tool has its own.
        let version = name.rfind(VERSION).map_or("", |at| &name[at..]);
        Ok(format!("{}{version}", path.canonicalize()?.display()))
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let path = name.rsplit_once(VERSION).map_or(name, |(path, _)| path);
        let source = self.0.read_text(path).map_err(|failure| Exception::throw_message(ctx, &failure.message))?;
        Module::declare(ctx.clone(), name, source)
    }
}
