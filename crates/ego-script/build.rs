//! Compiles the `run` host's JavaScript, which would otherwise take a third of a short run.

use std::{env, error::Error, fs, path::Path};

use rquickjs::{Context, Module, Runtime, WriteOptions, WriteOptionsEndianness};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SOURCES: [&str; 3] = ["src/js/prelude.js", "src/js/branches.js", "src/js/embedded.js"];
/// Modules in `src/js/globals`. Each is compiled alone, since a run loads only those that it uses.
const GLOBALS: [&str; 3] = ["buffer", "text", "url"];

fn main() -> Result<()> {
    let mut program = "export default startEmbedded\n".to_owned();
    for source in SOURCES {
        program += &read(source)?;
    }
    compile("embedded", program)?;
    compile("objects", format!("export default defineObjects\n{}", read("src/js/objects.js")?))?;
    GLOBALS.iter().try_for_each(|name| compile(name, read(&format!("src/js/globals/{name}.js"))?))
}

fn read(source: &str) -> Result<String> {
    println!("cargo::rerun-if-changed={source}");
    Ok(fs::read_to_string(source)?)
}

fn compile(name: &str, program: String) -> Result<()> {
    let is_big = env::var("CARGO_CFG_TARGET_ENDIAN")? == "big";
    let endianness = if is_big { WriteOptionsEndianness::Big } else { WriteOptionsEndianness::Little };
    let options = WriteOptions { endianness, strip_source: true, ..WriteOptions::default() };
    let bytecode = Context::full(&Runtime::new()?)?
        .with(|ctx| Module::declare(ctx, format!("ego-browser:{name}"), program)?.write(options))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.bytecode")), bytecode)?)
}
