//! Bundles the modules of `js/injected/` into the one script that goes into every document.
//!
//! Building needs no Node.js, so the modules keep to the two forms that this understands:
//! `import { a, b } from './file.js'` at the top, and `export` before a function, class or constant.

use std::path::Path;
use std::{env, fs};

use regex::Regex;

const FOLDER: &str = "js/injected";

struct Bundler {
    import: Regex,
    export: Regex,
    /// Comments on lines of their own. Every document would have to parse them.
    comment: Regex,
    in_progress: Vec<String>,
    done: Vec<String>,
    script: String,
}

impl Bundler {
    /// Adds a module after those that it imports. Each gets a scope of its own.
    fn add(&mut self, file: &str) {
        if self.done.iter().any(|done| done == file) {
            return;
        }
        assert!(!self.in_progress.iter().any(|open| open == file), "import cycle: {:?}, {file}", self.in_progress);
        self.in_progress.push(file.to_owned());
        let source = fs::read_to_string(Path::new(FOLDER).join(file)).unwrap_or_else(|error| panic!("{file}: {error}"));
        let imported: Vec<_> = self.import.captures_iter(&source).map(|import| import["file"].to_owned()).collect();
        imported.iter().for_each(|imported| self.add(imported));

        let exports: Vec<_> = self.export.captures_iter(&source).map(|export| export["name"].to_owned()).collect();
        let body = self.comment.replace_all(&source, "");
        let body = self.import.replace_all(&body, "const $names = modules['$file'];");
        let body = self.export.replace_all(&body, "$keyword $name");
        self.script += &format!("modules['{file}'] = (() => {{\n{body}\nreturn {{ {} }}\n}})();\n", exports.join(", "));
        self.done.extend(self.in_progress.pop());
    }
}

fn main() {
    println!("cargo::rerun-if-changed={FOLDER}");
    let pattern = |pattern| Regex::new(pattern).unwrap();
    let mut bundler = Bundler {
        import: pattern(r"(?m)^import (?<names>\{[^}]*\}) from '\./(?<file>[^']+)'"),
        export: pattern(r"(?m)^export (?<keyword>const|class|function\*?|async function) (?<name>\w+)"),
        comment: pattern(r"(?m)^ *(//.*|/\*\*([^*]|\*[^/])*\*/)\r?\n"),
        in_progress: Vec::new(),
        done: Vec::new(),
        script: String::new(),
    };
    bundler.add("index.js");
    let modules = bundler.script;
    let script =
        format!("globalThis[Symbol.for('ego')] || (() => {{ 'use strict'; const modules = {{}};\n{modules}}})()");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("injected.js"), script).unwrap();
}
