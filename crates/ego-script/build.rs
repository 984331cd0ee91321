//! Compiles the `run` host's JavaScript, which would otherwise take a third of a short run.

use std::{env, error::Error, fs, path::Path};

use rquickjs::{Context, Module, Runtime, WriteOptions, WriteOptionsEndianness};

const SOURCES: [&str; 2] = ["src/js/prelude.js", "src/js/embedded.js"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut program = "export default startEmbedded\n".to_owned();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        program += &fs::read_to_string(source)?;
    }
    let is_big = env::var("CARGO_CFG_TARGET_ENDIAN")? == "big";
    let endianness = if is_big { WriteOptionsEndianness::Big } else { WriteOptionsEndianness::Little };
    let options = WriteOptions { endianness, strip_source: true, ..WriteOptions::default() };
    let bytecode =
        Context::full(&Runtime::new()?)?.with(|ctx| Module::declare(ctx, "ego-browser", program)?.write(options))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.bytecode"), bytecode)?)
}
