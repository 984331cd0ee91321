//! Writes the TypeScript declarations of the page functions, and checks that the file in the tree is up to date.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use super::functions::{self, Function};
use super::messages::{Answer, Receiver};
use crate::tab::state::PageMessage;

const HEADER: &str = "\
// Generated from src/page/injected/. To update it: UPDATE=1 cargo test --workspace --lib declarations

export type Handle = [number, number];
export type OnElement<Args, Reply> = (element: Element, args: Args, checkRow: () => void) => Reply | Promise<Reply>;
export type OnDocument<Args, Reply> = (args: Args) => Reply | Promise<Reply>;
";

#[derive(Default)]
pub(super) struct Declarations {
    types: BTreeMap<String, String>,
    /// The members of each interface.
    interfaces: BTreeMap<&'static str, Vec<String>>,
}

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl Declarations {
    pub fn add_function<F: Function<Reply: TS + 'static> + TS + 'static>(&mut self, on: &'static str) {
        self.visit::<F>();
        self.visit::<F::Reply>();
        let reply = F::Reply::name(&config());
        let reply = if reply == "null" { "void" } else { &reply };
        self.interfaces.entry(on).or_default().push(format!("  {}: {on}<{}, {reply}>;\n", F::NAME, F::name(&config())));
    }

    fn into_text(self) -> String {
        let interface = |(on, members): (&str, Vec<String>)| {
            format!("\nexport interface Functions{on} {{\n{}}}\n", members.concat())
        };
        let types = self.types.into_values().map(|declaration| format!("\nexport {declaration}\n"));
        let text: String = self.interfaces.into_iter().map(interface).chain(types).collect();
        text.lines().fold(HEADER.to_owned(), |all, line| all + line.trim_end() + "\n")
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let has_name = T::output_path().is_some();
        if has_name && self.types.insert(T::ident(&config()), T::decl(&config())).is_some() {
            return;
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

#[test]
fn declarations_are_up_to_date() {
    let mut file = Declarations::default();
    functions::choices::declare(&mut file);
    functions::document::declare(&mut file);
    functions::fields::declare(&mut file);
    functions::person::declare(&mut file);
    functions::pointer::declare(&mut file);
    functions::widgets::declare(&mut file);
    file.visit::<(Receiver, Answer, PageMessage)>();
    let (path, text) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("js/injected/protocol.d.ts"), file.into_text());
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == text, "{} is stale. Run this with UPDATE=1.", path.display());
}
