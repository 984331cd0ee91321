use ego_learning::ToolKind::{self, Browser, Node};
use serde_json::{Value, json};

use crate::{Fixture, node_tool};

fn refusal(fixture: &Fixture, site: &str, kind: ToolKind, tool: &str, arguments: Value) -> String {
    fixture.workspace.discover().prepare_call(site, kind, tool, &arguments).unwrap_err().to_string()
}

#[test]
fn a_sound_call_gives_the_file_and_its_export() {
    let fixture = Fixture::new();
    let catalog = fixture.workspace.discover();
    let tool = catalog.prepare_call("forge", Node, "search", &json!({ "query": "", "limit": 2.0 })).unwrap();
    assert_eq!(tool.callable.as_deref(), Some("searchIssues"));
    assert_eq!(std::fs::read_to_string(tool.file).unwrap(), tool.source);
    let tool = catalog.prepare_call("forge", Browser, "titles", &Value::Null).unwrap();
    assert!(tool.source.starts_with("async function (args)"));
}

#[test]
fn every_argument_problem_is_named_and_no_value_is() {
    assert_eq!(
        refusal(&Fixture::new(), "forge", Node, "search", json!({ "qeury": "secret", "limit": 1.5 })),
        "Bad arguments for search: unknown argument \"qeury\" (did you mean \"query\"?); \"query\" is required; \
         \"limit\" must be integer, got number. It takes {query, limit?: integer}."
    );
    assert!(refusal(&Fixture::new(), "forge", Node, "search", json!("x")).contains("expected an object, got string"));
}

#[test]
fn a_wrong_name_gets_the_right_one() {
    let fixture = Fixture::new();
    assert!(refusal(&fixture, "forje", Node, "search", json!({})).ends_with("Did you mean \"forge\"?"));
    assert!(refusal(&fixture, "forge", Node, "list", json!({})).ends_with("Choose from: search."));
    assert!(refusal(&fixture, "forge", Node, "titles", json!({})).ends_with("call runSiteBrowserTool."));
}

#[test]
fn a_tool_outside_its_folder_is_not_loaded() {
    let fixture = Fixture::new();
    fixture.write("outside.js", "export function run() {}");
    let absolute = node_tool(fixture.path("outside.js").to_str().unwrap(), "run");
    fixture.site("s", json!({ "nodeTools": { "up": node_tool("../outside.js", "run"), "absolute": absolute } }));
    for tool in ["up", "absolute"] {
        assert!(refusal(&fixture, "s", Node, tool, json!({})).contains("leaves its site's folder"));
    }
}
