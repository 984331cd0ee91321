use std::process::Command;

use serde_json::json;

use crate::{Fixture, node_tool};

#[track_caller]
fn assert_faults(fixture: &Fixture, beginnings: &[&str]) {
    let faults = fixture.faults();
    let fits = faults.len() == beginnings.len() && faults.iter().zip(beginnings).all(|(a, b)| a.starts_with(b));
    assert!(fits, "{faults:#?}");
}

fn site_with_tool(source: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.site("s", json!({ "nodeTools": { "t": node_tool("tools/t.js", "run") } }));
    fixture.write("s/tools/t.js", source);
    fixture
}

#[test]
fn every_fault_of_every_site_has_its_file_and_place() {
    let fixture = Fixture::new();
    fixture.write("a/manifest.json", "{\n  \"id\": \"a\",\n}");
    fixture.write("b/notes/only.md", "");
    let tool = json!({ "description": "x", "path": "tools/gone.js", "args": { "n": { "type": "float" } } });
    let notes = ["notes/../../a/x.md"];
    fixture.site("c", json!({ "id": "d", "domains": ["https://c.test"], "notes": notes, "nodeTools": { "t": tool } }));
    let mut faults = fixture.faults();
    faults.sort();
    let expected = [
        "a/manifest.json:3:1: not JSON: trailing comma",
        "b/manifest.json: missing: every site folder needs one",
        "c/manifest.json: /domains/0: \"https://c.test\" is not a host or *.host, with an optional :port",
        "c/manifest.json: /id: must be the folder's name, \"c\"",
        r#"c/manifest.json: /nodeTools/t/args/n/type: must be one of ["string","number","integer","boolean","array","object"]"#,
        "c/manifest.json: /nodeTools/t/path: \"tools/gone.js\" does not exist",
        "c/manifest.json: /nodeTools/t: \"callable\" is a required property",
        "c/manifest.json: /notes/0: \"notes/../../a/x.md\" leaves the site's folder",
    ];
    assert_eq!(faults, expected);
}

#[test]
fn a_suggested_write_rule_must_say_exactly_what_it_lets_pass() {
    let rules =
        |requests: &[&str]| Vec::from_iter(requests.iter().map(|it| json!({ "request": it, "description": "x" })));
    let good = ["PUT /a/*/b", "POST /a/**/b?action=ping", "WS /", "WS /run unless execute stop"];
    let bad = ["GET /a", "POST /a*", "POST a", "POST /a unless b", "/a"];
    let fixture = Fixture::new();
    fixture.site("bad", json!({ "writeRules": rules(&bad) }));
    fixture.site("good", json!({ "domains": [], "writeRules": rules(&good) }));
    let places = [0, 1, 2, 3, 4].map(|at| format!("bad/manifest.json: /writeRules/{at}/request: write a method and"));
    assert_faults(&fixture, &places.each_ref().map(String::as_str));
}

#[test]
fn every_form_of_export_counts() {
    for source in [
        "export async function run() {}",
        "export const { a: run } = { a: 1 } // no newline",
        "function go() {}\nexport { go as run }",
        "\u{feff}import { readFile } from 'node:fs'\r\nimport os from 'os'\r\nawait 1\r\nexport const run = readFile",
        "export { run } from './lib.js'",
        "export * from './lib.js'",
    ] {
        let fixture = site_with_tool(source);
        fixture.write("s/tools/lib.js", "export function run() {}");
        assert_faults(&fixture, &[]);
    }
}

#[test]
fn what_only_looks_like_the_export_does_not() {
    for source in [
        "// export function run() {}",
        "export const text = `export function run() {}`",
        "function run() {}\nexport { run as other }",
        "export default function run() {}",
        "export * from './t.js'",
    ] {
        let fault = "s/manifest.json: /nodeTools/t/callable: tools/t.js does not export \"run\"";
        assert_faults(&site_with_tool(source), &[fault]);
    }
}

#[test]
fn no_code_runs() {
    assert_faults(&site_with_tool("for (;;) {}\nexport function run() {}"), &[]);
}

#[test]
fn syntax_errors_and_bad_imports_have_a_line() {
    let fixture = site_with_tool("import '../../x.js'\nimport './gone.js'\nexport const run = () => 1");
    fixture.write("s/tools/unlisted.js", "const a = 1\nconst b = )");
    fixture.write("s/browser-tools/b.js", "async function (args) {\n  return )\n}");
    assert_faults(
        &fixture,
        &[
            "s/browser-tools/b.js:2:",
            "s/tools/t.js:1:9: import \"../../x.js\" leaves the site's folder",
            "s/tools/t.js:2:9: import \"./gone.js\" does not exist",
            "s/tools/unlisted.js:2:",
        ],
    );
}

#[test]
fn a_browser_tool_is_one_bare_function() {
    let fixture = site_with_tool("export function run() {}");
    fixture.write("s/browser-tools/b.js", "// Why.\n/* How. */\nasync function(args) { return await args };\n");
    assert_faults(&fixture, &[]);
    for source in ["", "export default async function (args) {}", "async function a() {}\nfunction b() {}"] {
        fixture.write("s/browser-tools/b.js", source);
        assert_faults(&fixture, &["s/browser-tools/b.js: a browser tool is one bare"]);
    }
}

#[test]
fn snapshot_refs_are_found_and_look_alikes_are_not() {
    let fixture = site_with_tool("export const run = ctx => ctx.click('@21')");
    fixture.write("s/notes/a.md", "Save é is [ref=7]\nThen @8.");
    fixture.write("s/notes/b.md", "me@163.com pkg@2 @2x @1.5 /a?ref=3&ref=4 [data-ref=5] href=6 @media @10:30");
    let expected =
        ["s/notes/a.md:1:12: snapshot ref ref=7", "s/notes/a.md:2:6: snapshot ref @8", "s/tools/t.js:1:38: snapshot"];
    assert_faults(&fixture, &expected);
}

#[cfg(unix)]
#[test]
fn links_that_leave_the_folder_are_faults_and_are_not_read() {
    let fixture = Fixture::new();
    fixture.site("s", json!({ "notes": ["notes/out.md", "notes/in.md"] }));
    fixture.write("private.md", "private");
    fixture.write("s/notes/real.md", "public");
    std::os::unix::fs::symlink("../../private.md", fixture.path("s/notes/out.md")).unwrap();
    std::os::unix::fs::symlink("real.md", fixture.path("s/notes/in.md")).unwrap();
    assert_faults(&fixture, &["s/manifest.json: /notes/0:", "s/notes/out.md: is a link that leaves"]);
    let context = fixture.workspace.discover().context(Some(&crate::url("https://s.test")));
    assert_eq!(context.knowledge.iter().map(|note| &note.content).collect::<Vec<_>>(), ["public"]);
}

#[test]
fn the_command_exits_by_what_it_found() {
    let fixture = site_with_tool("export function run() {}");
    let validate = |folder: Option<&str>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ego-learning"));
        command.env(ego_learning::WORKSPACE_VARIABLE, fixture.root.path().join("own"));
        let output = command.arg("validate").args(folder.map(|folder| fixture.path(folder))).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(validate(None), (0, "1 site checked, 0 faults\n".to_owned()));
    assert_eq!(validate(Some("s")), validate(None));
    assert_eq!(validate(Some("nowhere")).0, 2);
    fixture.write("s/tools/t.js", "");
    assert_eq!(validate(Some("")).0, 1);
}
