//! The daemon's life: starting once, dying, being replaced, and keeping to itself.

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde_json::{Value, json};

use crate::support::{HOSTS, Home, Running, eventually, home::binary, is_alive, server, signal};

const LIST: &str = "cliLog((await listTaskSpaces()).map(space => space.name))";
const STAY: &str = "await listTaskSpaces(); cliLog('connected'); await wait(900)";

fn open_page(space: &str) -> String {
    format!("await useOrCreateTaskSpace('{space}'); await gotoAndWait('{}');", server().page("<h1>Here</h1>"))
}

#[test]
fn daemon_starts_once_when_ten_callers_race() {
    let home = Home::private();
    let callers: Vec<_> = (0..10).map(|_| home.start("run", STAY)).collect();
    assert_eq!(callers.iter().map(Running::line).collect::<HashSet<_>>(), HashSet::from(["connected".into()]));
    assert_eq!(home.status()["scripts"], 10);
}

#[test]
fn daemon_is_not_started_by_status_or_stop() {
    let home = Home::private();
    assert_eq!(home.status()["daemonPid"], Value::Null);
    assert_eq!(home.ego(&["stop"]).ok(), "No daemon was running.");
    assert!(!home.path.exists());
}

#[test]
fn daemon_stop_ends_scripts_and_the_browser_and_keeps_spaces() {
    let home = Home::private();
    let script = home.start("run", open_page("kept") + "cliLog('open'); for (;;) {}");
    script.line();
    let (daemon, browser) = (home.daemon_pid(), home.browser_pid());
    home.ego(&["stop"]).ok();
    assert!(!is_alive(browser));
    eventually("the daemon has ended", || !is_alive(daemon));
    script.finish().fails(1, "was stopped");
    assert_eq!(home.script("run", LIST).json(), json!(["kept"]));
}

#[test]
fn daemon_holds_none_of_the_callers_pipes() {
    let home = Home::private();
    let mut shell = home.command_of(Path::new("sh"), &["-c", r#""$0" run 7>&1"#, binary().to_str().unwrap()]);
    assert_eq!(Running::start(&mut shell, LIST).finish().ok(), "[]");
    assert!(is_alive(home.daemon_pid()));
}

#[test]
fn daemon_socket_is_private() {
    let home = Home::private();
    home.script("run", LIST).ok();
    for path in [home.path.clone(), home.path.join("daemon.sock")] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn daemon_serves_homes_with_long_and_foreign_paths_apart() {
    let name = "дом с пробелами 家".repeat(5);
    let (first, second) = (Home::named(&name), Home::named(&name));
    first.script("run", open_page("far away")).ok();
    assert_eq!(first.script("nodejs", LIST).json(), json!(["far away"]));
    assert_eq!(second.script("run", LIST).json(), json!([]));
}

#[test]
fn daemon_killed_in_a_call_fails_it_once_and_the_next_run_works() {
    let home = Home::private();
    for host in HOSTS {
        let mark = format!("killed-under-{host}");
        let call = format!("await js(`fetch('/_hang?{mark}', {{method: 'POST'}})`, null, {{timeout: 100}})");
        let script = home.start(host, open_page("survivor") + &call);
        eventually("the request has arrived", || !server().received(&mark).is_empty());
        let browser = home.browser_pid();
        signal(home.daemon_pid(), "KILL");
        script.finish().fails(1, "may or may not have taken effect");
        assert_eq!(home.script(host, LIST).json(), json!(["survivor"]));
        eventually("the browser has ended", || !is_alive(browser));
        assert_eq!(server().received(&mark).len(), 1);
    }
}

#[test]
fn daemon_that_died_is_started_again_by_the_same_scripts_next_call() {
    let home = Home::private();
    let source = format!(
        "await useOrCreateTaskSpace('patient'); await handOffTaskSpace()
         const waiting = waitForAgentControl('patient').catch(error => cliLog(error.code))
         await listTaskSpaces(); cliLog('in flight'); await waiting; {LIST}"
    );
    let script = home.start("run", source);
    script.line();
    signal(home.daemon_pid(), "KILL");
    assert_eq!(script.finish().ok(), "daemon_lost\n[\"patient\"]");
}

#[test]
fn daemon_cancels_the_calls_of_a_killed_script() {
    let home = Home::private();
    let source = "const late = click('#late', {timeout: 100}); await js('1'); cliLog('waiting'); await late";
    let script = home.start("run", open_page("orphan") + source);
    script.line();
    signal(script.pid(), "KILL");
    eventually("the daemon has noticed", || home.status()["scripts"] == 0);
    let after = "await useOrCreateTaskSpace('orphan')
        await js(`document.body.innerHTML = '<button id=late onclick=this.textContent++>0</button>'`)
        await click('#late'); cliLog(await js('late.textContent'))";
    assert_eq!(home.script("run", after).ok(), "1");
}

#[cfg(target_os = "linux")]
#[test]
fn daemon_saves_the_run_that_started_it_and_outlives_that_callers_temporary_folder() {
    let home = Home::private();
    let page = server().page("<script>document.cookie = 'first_run_login=1'</script>");
    let temporary = home.work.join("a folder whose name makes it too long for the path of any socket");
    fs::create_dir(&temporary).unwrap();
    let first = format!("await useOrCreateTaskSpace('work'); await gotoAndWait('{page}')");
    Running::start(home.command(&["run"]).env("TMPDIR", &temporary), first).finish().ok();
    // A sandbox would end every process at this point.
    let has = |file: &str, text: &str| {
        String::from_utf8_lossy(&fs::read(home.path.join(file)).unwrap_or_default()).contains(text)
    };
    assert!(has("spaces.json", &page) && has("trails/1.json", "gotoAndWait"));
    let cookie_files = ["Cookies", "Network/Cookies"].map(|name| format!("profiles/default/Default/{name}"));
    assert!(cookie_files.iter().any(|file| has(file, "first_run_login")));

    fs::remove_dir_all(temporary).unwrap();
    let download = "await useOrCreateTaskSpace('work'); await gotoAndWait('/_download?name=a.txt&body=kept')
        cliLog(await readFile((await waitForDownload()).path))";
    assert_eq!(home.script("run", download).ok(), "kept");
}

fn older_binary(home: &Home) -> PathBuf {
    let path = home.work.join("older");
    // By another process: a file that this one has open for writing while a test forks cannot be run.
    assert!(std::process::Command::new("cp").arg(binary()).arg(&path).status().unwrap().success());
    fs::File::open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    path
}

#[test]
fn daemon_of_an_older_binary_is_replaced_only_when_nobody_uses_it() {
    let home = Home::private();
    let older = older_binary(&home);
    let run_older = |source: &str| Running::start(&mut home.command_of(&older, &["run"]), source);
    let daemon_after_a_run = || {
        home.script("run", LIST).ok();
        home.daemon_pid()
    };
    let script = run_older(STAY);
    script.line();
    let old = home.daemon_pid();
    assert_eq!(daemon_after_a_run(), old, "a script runs");

    run_older("await useOrCreateTaskSpace('held'); await handOffTaskSpace()").finish().ok();
    drop(script);
    eventually("the script is gone", || home.status()["scripts"] == 0);
    assert_eq!(daemon_after_a_run(), old, "a person holds a space");

    run_older("await takeOverTaskSpace('held')").finish().ok();
    assert_ne!(daemon_after_a_run(), old);
    assert_eq!(home.script("run", LIST).json(), json!(["held"]));
}

#[test]
fn daemon_takes_a_mended_setting_until_a_browser_runs() {
    let home = Home::private();
    let without_browser = || {
        let mut command = home.command(&["run"]);
        Running::start(command.env("EGO_BROWSER_CHROMIUM", "/absent/chromium"), open_page("settings")).finish()
    };
    without_browser().fails(1, "EGO_BROWSER_CHROMIUM");
    home.script("run", open_page("settings")).ok();
    let browser = home.browser_pid();
    without_browser().fails(1, "ego-browser stop");
    assert_eq!(home.browser_pid(), browser);
}

#[test]
fn daemon_whose_home_was_replaced_ends_and_overwrites_nothing() {
    let home = Home::private();
    home.script("run", open_page("deleted")).ok();
    let (daemon, browser) = (home.daemon_pid(), home.browser_pid());
    // The browser may be writing a file just then.
    eventually("the home is deleted", || std::fs::remove_dir_all(&home.path).is_ok());
    home.script("run", "await useOrCreateTaskSpace('new')").ok();
    eventually("the old daemon and browser end", || !is_alive(daemon) && !is_alive(browser));
    assert!(home.ego(&["stop"]).ok().contains("Stopped"));
    assert_eq!(home.script("run", "cliLog((await listTaskSpaces()).map(space => space.name))").ok(), r#"["new"]"#);
}

#[test]
fn daemon_whose_socket_was_deleted_ends_unless_that_would_lose_something() {
    let home = Home::private();
    let (space, page) = ("await useOrCreateTaskSpace('work');", server().page("<input>"));
    let delete_socket = || std::fs::remove_file(home.path.join("daemon.sock")).unwrap();
    home.script("run", format!("{space} await gotoAndWait('{page}')")).ok();
    let first = home.daemon_pid();
    delete_socket();
    home.script("run", format!("{space} await fillInput('input', 'draft')")).ok();
    eventually("the first daemon ends", || !is_alive(first));
    delete_socket();
    assert_eq!(
        home.script("run", format!("{space} cliLog(await js('document.querySelector(`input`).value'))")).ok(),
        "draft"
    );
}

#[test]
fn daemon_logs_each_attempt_only_for_a_run_that_asks() {
    let home = Home::private();
    let page = server().page("<button>Buy</button><div style='position: fixed; inset: 0'>Banner</div>");
    let click = |debug: &str| {
        let script = format!(
            "await newTaskSpace('covered'); await gotoAndWait('{page}'); await click('button', {{timeout: 2}})"
        );
        let ran =
            crate::support::Running::start(home.command(&["run"]).env("EGO_BROWSER_DEBUG", debug), script).finish();
        ran.fails(1, "is covered")
            .stderr
            .lines()
            .filter(|line| line.contains("debug:"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for _ in 0..2 {
        let log = click("1").join("\n");
        assert!(
            log.contains("attempt 1 failed") && log.contains("attempt 2 failed") && log.contains("covered"),
            "{log}"
        );
        assert_eq!(click(""), [""; 0]);
    }
}
