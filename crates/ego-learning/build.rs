use std::path::Path;

/// Gives the code a file of the repository's in `variable`. A clone on Windows has no links, so the crate's own link
/// serves only in a package, where it has become a copy.
fn embed(variable: &str, original: &str, link: &str) {
    let path = if Path::new(original).exists() { original } else { link };
    println!("cargo::rustc-env={variable}={path}");
    // `include_dir!` notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed={path}");
}

fn main() {
    embed("LEARNINGS_FOLDER", "../../skills/ego-browser/learnings", "bundled/learnings");
    embed("MANIFEST_SCHEMA_FILE", "../../schemas/learning-manifest.json", "manifest.schema.json");
}
