//! The helpers that ship with ego-browser, one file to a group.

mod browse;
mod evaluate;
mod files;
mod forms;
mod history;
pub(crate) mod learnings;
mod objects;
mod observe;
mod pictures;
mod pointer;
mod script;
mod server_fetch;
mod spaces;
mod tabs;
mod targets;
mod testing;
mod waits;
mod whole_forms;

use crate::Table;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NoArgs {}

impl Table {
    /// The helpers that ship with ego-browser.
    pub fn standard() -> Self {
        let flat = Self::default()
            .on_first_visit(|session, visit| Box::pin(learnings::announce(session, visit)))
            .with("Task spaces", spaces::helpers().into_iter().chain(objects::globals()).collect())
            .with("Tabs and navigation", tabs::helpers())
            .with("Observing", observe::helpers().into_iter().chain(pictures::helpers()).collect())
            .with(
                "Acting",
                pointer::helpers().into_iter().chain(forms::helpers()).chain(whole_forms::helpers()).collect(),
            )
            .with("Waiting", waits::helpers())
            .with("In the page", evaluate::helpers())
            .with("Testing an application", testing::helpers())
            .with(
                "Files and requests outside the browser",
                files::helpers().into_iter().chain(server_fetch::helpers()).collect(),
            )
            .with("Learnings", learnings::helpers())
            .with("The script itself", script::helpers().into_iter().chain(browse::helpers()).collect());
        objects::groups().into_iter().fold(flat, |table, (name, members)| table.with(name, members))
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::{env, fs, path::Path};

    use crate::Table;

    #[test]
    fn every_positional_parameter_is_a_field() {
        for helper in Table::standard().iter() {
            assert_eq!(helper.parameters().count(), helper.positional.len(), "{}", helper.name());
        }
    }

    #[test]
    fn generated_files_are_current() {
        let table = Table::standard();
        assert_current("docs/reference.md", &table.reference());
        assert_current("docs/object-reference.md", &table.object_reference());
        assert_current("skills/ego-browser/ego-browser.d.ts", &table.declarations());
    }

    pub fn assert_current(file: &str, text: &str) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
        if env::var_os("UPDATE_GENERATED").is_some() {
            fs::write(&path, text).unwrap();
        }
        let saved = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(saved == text, "{file} is stale; run UPDATE_GENERATED=1 cargo test -p ego-script");
    }
}
