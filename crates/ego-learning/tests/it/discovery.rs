use std::fs;

use ego_learning::{Site, Workspace};
use serde_json::json;

use crate::{Fixture, url};

fn ids<'a>(sites: impl IntoIterator<Item = &'a Site>) -> Vec<&'a str> {
    sites.into_iter().map(Site::id).collect()
}

#[test]
fn context_has_the_notes_and_tools_of_the_page() {
    let fixture = Fixture::new();
    let context = json!(fixture.workspace.discover().context(Some(&url("https://eu.forge.example/issues"))));
    assert_eq!(context["exists"], true);
    assert_eq!([&context["siteId"], &context["siteName"], &context["domain"]], ["forge", "Forge", "eu.forge.example"]);
    assert_eq!(context["knowledge"][0]["fileName"], "overview.md");
    assert!(context["knowledge"][0]["content"].as_str().unwrap().starts_with("# Forge"));
    assert_eq!(context["tools"][0]["example"], r#"await runSiteTool("forge", "search", {"query":"…"})"#);
    assert_eq!([&context["tools"][1]["toolName"], &context["tools"][1]["toolType"]], ["titles", "browser"]);
}

#[test]
fn an_unknown_page_has_an_empty_context() {
    let context = Fixture::new().workspace.discover().context(Some(&url("https://other.test/")));
    let expected = json!({
        "exists": false, "siteId": null, "siteName": null, "domain": "other.test", "knowledge": [], "tools": []
    });
    assert_eq!(json!(context), expected);
}

#[test]
fn the_announcement_is_one_line_that_names_everything() {
    assert_eq!(
        Fixture::new().workspace.discover().site("forge").unwrap().announcement().unwrap(),
        "Learnings for Forge. learnContext() has notes: overview.md; \
         runSiteTool(\"forge\", name, args): search{query, limit?: integer}; \
         runSiteBrowserTool(\"forge\", name, args): titles{}"
    );
}

#[test]
fn the_closest_domain_comes_first() {
    let fixture = Fixture::new();
    fixture.site("a-wild", json!({ "domains": ["*.corp.test"] }));
    fixture.site("b-host", json!({ "domains": ["git.corp.test"] }));
    fixture.site("c-port", json!({ "domains": ["git.corp.test:3000"] }));
    let catalog = fixture.workspace.discover();
    assert_eq!(ids(catalog.matching(&url("http://git.corp.test:3000/"))), ["c-port", "b-host", "a-wild"]);
    assert_eq!(ids(catalog.matching(&url("http://git.corp.test/"))), ["b-host", "a-wild"]);
}

#[test]
fn a_broken_site_leaves_the_rest_working_and_says_why() {
    let fixture = Fixture::new();
    fixture.write("bad/manifest.json", "{ not json");
    fixture.write("forge/manifest.json", "");
    fixture
        .site("good", json!({ "domains": ["http://wrong", "good.test"], "notes": ["notes/gone.md", "notes/here.md"] }));
    fixture.write("good/notes/here.md", "here");
    let catalog = fixture.workspace.discover();
    assert_eq!(ids(catalog.sites()), ["good", "forge"]);
    assert!(catalog.site("bad").unwrap_err().to_string().contains("line 1 column 3"));
    let context = catalog.context(Some(&url("https://good.test/")));
    assert_eq!(context.knowledge[0].content, "here");
    assert_eq!(context.problems.len(), 3, "{:?}", context.problems);
}

#[test]
fn the_users_files_win_and_the_other_bundled_ones_stay() {
    let fixture = Fixture::new();
    fixture.site("forge", json!({ "notes": ["notes/overview.md"] }));
    fixture.write("forge/notes/overview.md", "mine");
    let catalog = fixture.workspace.discover();
    let context = catalog.context(Some(&url("https://forge.example/")));
    assert_eq!(context.knowledge.iter().map(|note| &note.content).collect::<Vec<_>>(), ["mine"]);
    let summary = catalog.site("forge").unwrap().summary();
    assert_eq!(summary.domains, ["forge.test", "forge.example", "*.forge.example"]);
    assert!(fs::read_to_string(&summary.node_tools["search"].path).unwrap().contains("searchIssues"));
}

#[test]
fn a_named_workspace_stands_alone() {
    let fixture = Fixture::new();
    fixture.site("mine", json!({}));
    let workspace = Workspace::at(fixture.root.path().join("own"));
    assert_eq!(ids(workspace.discover().sites()), ["mine"]);
    assert_eq!(workspace.agent_helpers(), None);
    fixture.write("../agent_helpers.js", "");
    assert_eq!(workspace.agent_helpers(), Some(fixture.root.path().join("own").join("agent_helpers.js")));
}

#[test]
fn files_saved_on_windows_and_unknown_fields_are_read() {
    let fixture = Fixture::new();
    let manifest =
        json!({ "id": "café", "name": "Café", "domains": ["café.test"], "notes": ["notes/概要.md"], "v": 2 });
    fixture.write("café/manifest.json", &format!("\u{feff}{manifest:#}").replace('\n', "\r\n"));
    fixture.write("café/notes/概要.md", "\u{feff}# 概要\r\n");
    let context = fixture.workspace.discover().context(Some(&url("https://café.test/")));
    assert_eq!(context.knowledge[0].content, "# 概要\r\n");
    assert_eq!(fixture.faults(), [""; 0]);
}

#[test]
fn racing_first_runs_unpack_the_bundle_once() {
    let fixture = Fixture::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(ids(fixture.workspace.discover().sites()), ["forge"]));
        }
    });
    assert_eq!(fs::read_dir(fixture.root.path().join("cache")).unwrap().count(), 1);
}
