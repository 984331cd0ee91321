use std::path::{Path, PathBuf};

/// Lowest first, as the table in `lib.rs` lists them.
const LAYERS: [&str; 10] =
    ["text", "stable_names", "sensitive", "model", "capture", "semantics", "read", "locate", "outline", "excerpt"];

fn files_of(module: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(module) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) => vec![module.with_extension("rs")],
    }
}

#[test]
fn each_module_imports_only_from_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(std::fs::read_dir(&source).unwrap().count(), LAYERS.len() + 1, "list every module in LAYERS");
    for (level, layer) in LAYERS.iter().enumerate() {
        for file in files_of(&source.join(layer)) {
            let code = std::fs::read_to_string(&file).unwrap();
            for path in code.split("crate::").skip(1) {
                let imported = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(LAYERS[..=level].contains(&imported), "{} imports crate::{imported}", file.display());
            }
        }
    }
}
