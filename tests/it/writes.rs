//! The guard on writes. The files of `tests/writes` run on a driver in this process, so that they can play the person.

use std::{fs, sync::Arc};

use ego_driver::{Config, Driver};
use ego_script::{Caller, Failure, Helper, Limits, LocalBackend, Output, Script, Session, Table, run_embedded};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::support::{Home, browsers::Listening, eventually, is_alive, server, signal, tests_path};

#[derive(Default)]
struct Transcript {
    lines: Mutex<Vec<String>>,
    notes: Mutex<Vec<String>>,
}

impl Output for Transcript {
    fn print(&self, line: &str) {
        self.lines.lock().push(line.into());
    }

    fn note(&self, line: &str) {
        self.notes.lock().push(line.into());
    }
}

#[derive(Deserialize, JsonSchema)]
struct Order {
    verb: String,
    #[serde(default)]
    args: Vec<Value>,
}

/// What a test needs done from outside the agent's reach.
async fn obey(driver: Driver, transcript: Arc<Transcript>, Order { verb, args }: Order) -> ego_driver::Result<Value> {
    let text = |at: usize| args[at].as_str().unwrap();
    let id = || args[0].as_u64().unwrap();
    Ok(match verb.as_str() {
        "serve" => json!(server().page(text(0))),
        "notes" => json!(std::mem::take(&mut *transcript.notes.lock())),
        "held" => json!(driver.held_writes()),
        "picture" => json!(driver.held_write_picture(id()).await),
        "answer" => json!(driver.answer_write(id(), from_value(args[1].clone()).unwrap()).await?),
        "policy" => json!(driver.write_policy(text(0))),
        "setPolicy" => json!(driver.set_write_policy(text(0), from_value(args[1].clone()).unwrap()).await?),
        other => panic!("no such verb: {other}"),
    })
}

#[tokio::main(flavor = "current_thread")]
async fn run(name: &str, cdp_url: Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::new(folder.path().join("home"));
    let profile = if cdp_url.is_some() { "remote-cdp" } else { "default" };
    (config.headless, config.no_view, config.cdp_url) = (Some(true), true, cdp_url);
    let (driver, transcript) = (Driver::open(config).unwrap(), Arc::new(Transcript::default()));
    let (theirs, heard) = (driver.clone(), transcript.clone());
    let outside = move |_, order| {
        let obeyed = obey(theirs.clone(), heard.clone(), order);
        async { obeyed.await.map_err(Failure::from) }
    };
    let table =
        Arc::new(Table::standard().with("Tests", vec![Helper::caller("outside", &["verb", "args"], "", outside)]));
    let caller = Caller::new(folder.path(), folder.path().join("home"));
    let session = Session::new(table.clone(), caller, LocalBackend::new(table, driver.agent()));
    let module = |path: &str| json!(url::Url::from_file_path(tests_path(path)).unwrap().as_str());
    let settings = json!({
        "title": name,
        "only": std::env::var("ONLY").unwrap_or_default(),
        "profile": profile,
        "base": server().url(""),
        "crossBase": server().cross_url(""),
    });
    let (harness, support) = (module("it/support/harness.mjs"), module("it/support/writes.mjs"));
    let source = fs::read_to_string(tests_path("writes").join(name).with_extension("js")).unwrap();
    let script = format!(
        "const runTests = (await import({harness})).prepare({settings}); await import({support});{source}\n;await runTests()"
    );
    let session = session.with_output(transcript.clone());
    let ending = run_embedded(&session, Script::new(&script).unwrap(), Limits::default()).await;
    driver.shutdown().await;
    let lines = transcript.lines.lock().join("\n");
    if std::env::var_os("ONLY").is_some() {
        println!("\n{lines}");
    }
    assert!(lines.ends_with("all passed"), "{ending:?}\n{lines}");
}

#[test]
fn writes_never_leave_by_any_door() {
    run("never", None);
}

#[test]
fn writes_wait_for_the_person() {
    run("ask", None);
}

#[test]
fn writes_on_live_channels() {
    run("channels", None);
}

#[test]
fn writes_in_a_remote_browser() {
    let folder = tempfile::tempdir().unwrap();
    let browser = Listening::chromium(folder.path(), &[]);
    run("remote", Some(browser.url()));
}

/// Holds a write of each kind, with more to come as the page unloads. Gives the mark that their URLs have.
fn hold_everything(home: &Home, mark: &str) -> String {
    let (page, mark) = (server().url("writes/index.html"), format!("held-until-{mark}"));
    let script = format!(
        "await useOrCreateTaskSpace('held', {{ writes: 'ask' }}); await newTab('{page}')
         await js(`const url = kind => '/_echo?{mark}-' + kind
           onpagehide = () => {{ navigator.sendBeacon(url('beacon')); post(url('last'), {{ keepalive: true }}) }}
           fetchLater(url('later'), {{ method: 'POST' }}); fetchLater(url('due'), {{ method: 'POST', activateAfter: 0 }})
           post(url('fetch')); post(url('keepalive'), {{ keepalive: true }}); submitTo(url('form')); 0`)"
    );
    home.script("run", script).fails(1, "waits for the person's approval");
    mark
}

#[test]
fn writes_that_are_held_are_not_sent_when_anything_dies() {
    let home = Home::private();
    for ending in ["daemon-killed", "browser-killed", "stopped"] {
        let mark = hold_everything(&home, ending);
        let browser = home.browser_pid();
        match ending {
            "daemon-killed" => signal(home.daemon_pid(), "KILL"),
            "browser-killed" => signal(browser, "KILL"),
            _ => _ = home.ego(&["stop"]).ok(),
        }
        eventually("the browser has ended", || !is_alive(browser));
        // The mode was saved, and a script cannot loosen it.
        let next = "await useOrCreateTaskSpace('held', { writes: 'allow' }); await closeTab()
                    await waitForApproval().catch(error => cliLog(error.message))
                    cliLog((await listTaskSpaces())[0].writes)";
        let ran = home.script("nodejs", next);
        let told = if ending == "browser-killed" { "was not sent" } else { "No write waits" };
        assert!(ran.ok().contains(told) && ran.ok().ends_with("ask"), "{ending}: {ran:?}");
        assert_eq!(server().received(&mark).iter().map(|it| &it.url).collect::<Vec<_>>(), [""; 0], "{ending}");
    }
}
