//! Our own JavaScript modules, as `build.rs` compiled them.

use rquickjs::{Ctx, Function, Module};

pub(super) struct Bytecode(&'static [u8]);

macro_rules! compiled {
    ($name:literal) => {
        Bytecode(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bytecode")))
    };
}

/// `js/prelude.js` and `js/embedded.js`.
pub(super) const EMBEDDED: Bytecode = compiled!("embedded");
pub(super) const OBJECTS: Bytecode = compiled!("objects");
pub(super) const BUFFER: Bytecode = compiled!("buffer");
pub(super) const TEXT: Bytecode = compiled!("text");
pub(super) const URL: Bytecode = compiled!("url");

impl Bytecode {
    /// Evaluates the module, and gives the function that is its default export.
    pub fn load<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Function<'js>> {
        // SAFETY: this engine's own output, from the same build.
        #[allow(unsafe_code)]
        let (module, _) = unsafe { Module::load(ctx.clone(), self.0) }?.eval()?;
        module.get("default")
    }
}
