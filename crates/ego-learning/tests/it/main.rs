mod calls;
mod discovery;
mod saving;
mod validation;

use std::fs;
use std::path::PathBuf;

use ego_learning::Workspace;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

static BUNDLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/it/bundle/learnings");

/// A user's empty workspace over the test bundle, in a folder whose name is not ASCII.
struct Fixture {
    root: TempDir,
    workspace: Workspace,
}

impl Fixture {
    fn new() -> Self {
        let root = TempDir::with_prefix("wörk 空间 ").unwrap();
        let workspace = Workspace::layered(root.path().join("own"), &BUNDLE, root.path().join("cache"));
        Self { root, workspace }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.workspace.learnings().join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Writes a sound manifest for `<id>.test`, with `fields` laid over it.
    fn site(&self, id: &str, fields: Value) {
        let mut manifest = json!({ "id": id, "name": id, "domains": [format!("{id}.test")] });
        manifest.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.write(&format!("{id}/manifest.json"), &format!("{manifest:#}"));
    }

    /// The validator's lines, with paths relative to the learnings folder.
    fn faults(&self) -> Vec<String> {
        let prefix = self.path("").display().to_string();
        let faults = self.workspace.validate().unwrap().faults;
        faults.iter().map(|fault| fault.to_string().replace(&prefix, "").replace('\\', "/")).collect()
    }
}

fn node_tool(path: &str, callable: &str) -> Value {
    json!({ "description": "A tool.", "path": path, "callable": callable })
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}
