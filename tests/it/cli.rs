//! The commands that run no script.

use std::fs;

use serde_json::json;

use crate::support::{HOSTS, Home, Running, server};

#[test]
fn cli_refuses_bad_usage_with_status_2() {
    let home = Home::shared();
    home.ego(&["run", "--fast"]).fails(2, "--fast");
    home.ego(&["statsu"]).fails(2, "status");
    home.ego(&["help", "cliLgo"]).fails(2, "Unknown helper: cliLgo. Did you mean cliLog?");
    home.ego(&["call", "cliLog", "x"]).fails(2, "only in a script");
    home.ego(&["call", "wait", "soon"]).fails(2, "number of seconds");
    home.ego(&["call", "snapshotText"]).fails(2, "--space");
}

#[test]
fn cli_help_and_completions_know_the_helpers() {
    let home = Home::shared();
    assert!(home.ego(&["help"]).ok().contains("writeFile(path, text)"));
    assert_eq!(home.ego(&["help", "wait"]).ok(), home.script("run", "cliLog(help('wait'))").ok());
    for shell in ["bash", "zsh", "fish"] {
        assert!(home.ego(&["completions", shell]).ok().contains("serverFetch"), "{shell}");
    }
}

#[test]
fn cli_call_prints_text_or_json() {
    let home = Home::shared();
    home.ego(&["call", "writeFile", "call.txt", "42"]).ok();
    assert_eq!(fs::read_to_string(home.work.join("call.txt")).unwrap(), "42");
    assert_eq!(home.ego(&["call", "readFile", "call.txt"]).ok(), "42");
    assert_eq!(home.ego(&["call", "readFile", "call.txt", "--json"]).json(), json!("42"));
    let failed = home.ego(&["call", "readFile", "absent.txt", "--json"]);
    assert!(failed.fails(1, "absent.txt").stdout.starts_with(r#"{"error":{"code":"file_not_found""#));
}

#[test]
fn cli_call_works_a_page_one_step_at_a_time() {
    let call = |args: &[&str]| Home::shared().ego(&[&["call"], args, &["--space", "single calls"]].concat());
    let page = server().page("<form action='/_echo'><input name=cli-call><button>Send</button></form>");
    call(&["openOrReuseTab", &page, r#"{"wait": true}"#]).ok();
    call(&["fillInput", "input", "12"]).ok();
    call(&["click", "button"]).ok();
    assert_eq!(server().received("cli-call=12").len(), 1);
    call(&["closeTaskSpace", "single calls"]).ok();
}

#[test]
fn cli_lists_spaces_and_sends_no_escapes_to_the_terminal() {
    let home = Home::private();
    assert_eq!(home.ego(&["spaces"]).ok(), "No task spaces.");
    let page = server().page("<script>document.title = 'Shop \\x9b2J'</script>");
    home.script("run", format!("await useOrCreateTaskSpace('buy shoes'); await gotoAndWait('{page}')")).ok();
    assert_eq!(home.ego(&["spaces", "--json"]).json()[0]["name"], "buy shoes");
    let listed = home.ego(&["spaces"]);
    assert!(listed.ok().contains("buy shoes") && !listed.ok().contains('\u{9b}'), "{listed:?}");
}

#[test]
fn cli_exits_3_when_the_person_has_the_space() {
    for host in HOSTS {
        let source =
            format!("await useOrCreateTaskSpace('exit 3 in {host}'); await handOffTaskSpace(); await pageInfo()");
        Home::shared().script(host, source).fails(3, "user is controlling");
    }
}

#[test]
fn cli_doctor_tries_the_browser_and_names_what_is_missing() {
    let home = Home::private();
    assert!(home.ego(&["doctor"]).ok().contains("starts and opens a page"));
    let mut command = home.command(&["doctor"]);
    let ran = Running::start(command.env("PATH", &home.work).env("EGO_BROWSER_CHROMIUM", "/absent"), "").finish();
    assert_eq!(ran.status, Some(1));
    for phrase in ["FAIL  browser", "EGO_BROWSER_CHROMIUM", "needs Node.js"] {
        assert!(ran.stdout.contains(phrase), "{ran:?}");
    }
}

#[test]
fn cli_explains_commands_and_bad_json_and_knows_the_users_folder() {
    let (home, user) = (Home::shared(), tempfile::tempdir().unwrap());
    assert!(home.ego(&["help", "dashboard"]).ok().contains("Usage: ego-browser dashboard"));
    home.ego(&["call", "snapshotText", "{find: 'Tea'}", "--space", "bad json"]).fails(2, "JSON with quoted keys");
    let mut write = home.command(&["call", "writeFile", "~/note.txt", "kept"]);
    Running::start(write.env("HOME", user.path()).env("USERPROFILE", user.path()), "").finish().ok();
    assert_eq!(std::fs::read_to_string(user.path().join("note.txt")).unwrap(), "kept");
}

#[cfg(target_os = "linux")]
#[test]
fn cli_doctor_tries_the_display_too() {
    let home = Home::private();
    let mut command = home.command(&["doctor"]);
    let ran =
        Running::start(command.env("EGO_BROWSER_HEADLESS", "0").env("DISPLAY", "").env_remove("WAYLAND_DISPLAY"), "")
            .finish();
    assert!(ran.stdout.contains("FAIL  browser") && ran.stdout.contains("display"), "{}", ran.stdout);
}
