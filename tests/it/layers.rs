//! The imports between each crate's top-level modules: no cycles anywhere, and only downward in `ego-driver`.
//!
//! An import is any path that starts with `crate::`, or with enough `super::` to reach the crate's root. A name that
//! the root re-exports counts as the module that defines it, and the root's own items count as one more module.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

use crate::support::tests_path;

/// The lowest comes first.
const DRIVER_LAYERS: [&str; 11] =
    ["text", "error", "home", "config", "policy", "chromium", "tab", "page", "profiles", "space", "api"];
const MAX_DRIVER_ENTRIES: usize = 12;
const ROOT: &str = "(root)";

/// For each pair of an importing and an imported module, a file that has such an import.
type Imports = BTreeMap<(String, String), PathBuf>;

#[test]
fn layers_no_crate_has_an_import_cycle() {
    let crates = fs::read_dir(tests_path("../crates")).unwrap();
    let imports: Vec<_> = crates.map(|entry| imports_of(&entry.unwrap().path().join("src"))).collect();
    assert!(imports.iter().any(|imports| !imports.is_empty()), "found no imports");
    let faults: Vec<_> = imports.iter().flat_map(imports_in_cycles).collect();
    assert!(faults.is_empty(), "These imports are part of a cycle:\n{}", faults.join("\n"));
}

#[test]
fn layers_of_the_driver_import_only_downward() {
    let src = tests_path("../crates/ego-driver/src");
    let faults = upward_imports(&imports_of(&src), &DRIVER_LAYERS);
    assert!(faults.is_empty(), "These imports do not go down in {DRIVER_LAYERS:?}:\n{}", faults.join("\n"));
    let entries = fs::read_dir(&src).unwrap().count();
    assert!(entries <= MAX_DRIVER_ENTRIES, "ego-driver/src has {entries} entries. Put the new one in a layer.");
}

#[test]
fn layers_check_sees_each_way_to_import() {
    let root = "mod high; mod low; pub use high::{inner::Thing as Renamed, Thing}; pub use other_crate::Foreign;
                struct Exit; fn main() { low::run(); high::run() }";
    let check = |file: &str, source: &str| {
        let src = tempfile::tempdir().unwrap();
        fs::create_dir(src.path().join("low")).unwrap();
        for (file, source) in [("main.rs", root), ("high.rs", "use crate::low;"), (file, source)] {
            fs::write(src.path().join(file), source).unwrap();
        }
        let imports = imports_of(src.path());
        (!imports_in_cycles(&imports).is_empty(), !upward_imports(&imports, &["low", "high"]).is_empty())
    };
    for (file, source) in [
        ("low.rs", "use crate::high::Thing;"),
        ("low.rs", "use crate::{Foreign, high::{self}};"),
        ("low.rs", "fn run() { println!(\"{}\", crate::Thing::new()) }"),
        ("low.rs", "use crate::Renamed;"),
        ("low.rs", "use crate::Exit;"),
        ("low.rs", "use crate::*;"),
        ("low.rs", "mod tests { use super::{super::high}; }"),
        ("low/mod.rs", "use super::Thing;"),
        ("low/deep.rs", "use super::super::high;"),
    ] {
        assert_eq!(check(file, source), (true, true), "{file}: {source}");
    }
    for (file, source) in [
        ("low.rs", "/// [`crate::high`]\npub(crate) const TEXT: &str = \"crate::high\"; // crate::high"),
        ("low.rs", "use crate::{Foreign, low::high};"),
        ("low.rs", "mod tests { use super::high; }"),
        ("low/deep.rs", "use super::high;"),
    ] {
        assert_eq!(check(file, source), (false, false), "{file}: {source}");
    }
}

fn imports_in_cycles(imports: &Imports) -> Vec<String> {
    imports.iter().filter(|((from, to), _)| reachable_from(imports, to).contains(from.as_str())).map(describe).collect()
}

fn reachable_from<'a>(imports: &'a Imports, start: &'a str) -> BTreeSet<&'a str> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(module) = pending.pop() {
        if reached.insert(module) {
            pending.extend(imports.keys().filter(|(from, _)| from == module).map(|(_, to)| to.as_str()));
        }
    }
    reached
}

/// The root may import anything. A module that is in no layer may neither import nor be imported.
fn upward_imports(imports: &Imports, layers: &[&str]) -> Vec<String> {
    let height = |module: &str| layers.iter().chain([&ROOT]).position(|layer| *layer == module);
    let goes_down = |from, to| height(from).zip(height(to)).is_some_and(|(from, to)| from > to);
    imports.iter().filter(|((from, to), _)| !goes_down(from, to)).map(describe).collect()
}

fn describe(((from, to), file): (&(String, String), &PathBuf)) -> String {
    format!("{from} imports {to}, in {}", file.display())
}

fn imports_of(src: &Path) -> Imports {
    let root_file = ["lib.rs", "main.rs"].map(|name| src.join(name)).into_iter().find(|file| file.exists()).unwrap();
    let root = Root::read(&root_file);
    let mut imports = Imports::new();
    let mut add = |from: &str, name: &str, file: &Path| {
        for to in root.modules_behind(name).into_iter().filter(|to| *to != from) {
            imports.insert((from.to_owned(), to.to_owned()), file.to_owned());
        }
    };
    for name in &root.mentioned {
        add(ROOT, name, &root_file);
    }
    for file in WalkDir::new(src).into_iter().map(|entry| entry.unwrap().into_path()) {
        let relative = file.strip_prefix(src).unwrap().with_extension("");
        let module_path: Vec<_> =
            relative.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        if file.extension().is_some_and(|it| it == "rs") && root.modules.contains(module_path[0]) {
            for name in root_names_in(&tokens_of(&file), module_path.len()) {
                add(module_path[0], &name, &file);
            }
        }
    }
    imports
}

/// A crate's `lib.rs` or `main.rs`.
#[derive(Default)]
struct Root {
    modules: BTreeSet<String>,
    /// Each name that a `use` brings in, with the first segment of its path.
    used: BTreeMap<String, String>,
    /// The identifiers in the root's own items.
    mentioned: BTreeSet<String>,
}

impl Root {
    fn read(file: &Path) -> Self {
        let mut root = Self::default();
        let mut tokens = tokens_of(file).into_iter();
        while let Some(token) = tokens.next() {
            match token.to_string().as_str() {
                "mod" => root.modules.extend(tokens.next().map(|name| name.to_string())),
                "use" => {
                    let tree: Vec<_> = tokens.by_ref().take_while(|token| token.to_string() != ";").collect();
                    assert!(!tree.iter().any(|token| token.to_string() == "*"), "{}: name each import", file.display());
                    let mut names = tree.iter().flat_map(identifiers).filter(|name| name != "crate" && name != "self");
                    let first = names.next().unwrap();
                    root.used.extend(names.map(|name| (name, first.clone())));
                }
                _ => root.mentioned.extend(identifiers(&token)),
            }
        }
        root
    }

    /// The modules that `crate::NAME` leads to. There are none for a re-export from another crate.
    fn modules_behind(&self, name: &str) -> Vec<&str> {
        if name == "*" {
            return self.modules.iter().map(String::as_str).collect();
        }
        match (self.modules.get(name), self.used.get(name)) {
            (Some(module), _) => vec![module],
            (None, Some(first)) => self.modules.get(first).map(String::as_str).into_iter().collect(),
            (None, None) => vec![ROOT],
        }
    }
}

/// The names in the crate's root that these tokens refer to. They are in a module `depth` levels below the root.
fn root_names_in(tokens: &[TokenTree], depth: usize) -> Vec<String> {
    let is = |index: Option<usize>, word: &str| index.is_some_and(|index| tokens[index].to_string() == word);
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let is_inline_module = group.delimiter() == Delimiter::Brace && is(index.checked_sub(2), "mod");
                names.extend(root_names_in(&Vec::from_iter(group.stream()), depth + usize::from(is_inline_module)));
            }
            TokenTree::Ident(word) if word == "crate" || word == "super" => {
                names.extend(follow(&tokens[index..], depth))
            }
            _ => {}
        }
    }
    names
}

/// Follows a path from a module `depth` levels below the root, and gives the names that it takes from the root.
fn follow(path: &[TokenTree], depth: usize) -> Vec<String> {
    let is_punctuation = |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    match path {
        [TokenTree::Ident(word), colon, _, rest @ ..] if word == "crate" && is_punctuation(colon, ':') => {
            follow(rest, 0)
        }
        [TokenTree::Ident(word), colon, _, rest @ ..] if word == "super" && is_punctuation(colon, ':') => {
            follow(rest, depth.saturating_sub(1))
        }
        [TokenTree::Group(list), ..] => {
            let tokens = Vec::from_iter(list.stream());
            tokens.split(|token| is_punctuation(token, ',')).flat_map(|item| follow(item, depth)).collect()
        }
        [name, ..] if depth == 0 => vec![name.to_string()],
        _ => Vec::new(),
    }
}

fn identifiers(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Ident(name) => vec![name.to_string()],
        TokenTree::Group(group) => group.stream().into_iter().flat_map(|token| identifiers(&token)).collect(),
        _ => Vec::new(),
    }
}

fn tokens_of(file: &Path) -> Vec<TokenTree> {
    fs::read_to_string(file).unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}
