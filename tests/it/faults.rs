//! Each fault fails the call in flight with a true message; the next call works, and nothing is done twice.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::support::{Home, Running, eventually, home::binary, is_alive, server, signal};

const SPACE: &str = "await useOrCreateTaskSpace('work');";
/// Prints a line once its call is in flight.
const IN_FLIGHT: &str = "const call = js('new Promise(() => {})'); await js('1'); cliLog('in flight'); await call";

fn run(home: &Home, script: &str) -> String {
    home.script("run", format!("{SPACE} {script}")).ok().to_owned()
}

/// Leaves the space on the answer to a form post, and gives that post's mark.
fn post_a_form(home: &Home, name: &str) -> String {
    let mark = format!("posted-{name}");
    let page = server().page(&format!("<form method=post action='/_echo?{mark}'><button>Send</button></form>"));
    run(home, &format!("await gotoAndWait('{page}'); await click('button')"));
    mark
}

fn assert_back_without_a_second_post(home: &Home, mark: &str) {
    let next = home.script("run", format!("{SPACE} cliLog(await js('location.search'), (await listTabs()).length)"));
    assert_eq!(next.ok(), format!("?{mark} 1"));
    assert!(next.stderr.contains("reloaded"), "{}", next.stderr);
    assert_eq!(server().received(mark).iter().filter(|request| request.method == "POST").count(), 1);
}

fn in_flight(home: &Home) -> Running {
    let running = home.start("run", format!("{SPACE} {IN_FLIGHT}"));
    assert_eq!(running.line(), "in flight");
    running
}

#[test]
fn fault_a_killed_renderer_is_reported_and_its_page_comes_back() {
    let home = Home::private();
    let mark = post_a_form(&home, "renderer");
    let renderers = "(await cdp('SystemInfo.getProcessInfo')).processInfo.filter(each => each.type === 'renderer')";
    let pids: Vec<u32> =
        serde_json::from_str(&run(&home, &format!("cliLog({renderers}.map(each => each.id))"))).unwrap();
    let running = in_flight(&home);
    pids.into_iter().filter(|pid| is_alive(*pid)).for_each(|pid| signal(pid, "KILL"));
    running.finish().fails(1, "The page crashed");
    assert_back_without_a_second_post(&home, &mark);
}

#[test]
fn fault_a_killed_browser_keeps_the_login_of_a_second_ago() {
    let home = Home::private();
    let mark = post_a_form(&home, "browser");
    run(&home, &format!("await httpGet('{}')", server().url("_cookie?set=user%3Dalice")));
    // The promise under test is about this second.
    std::thread::sleep(Duration::from_secs(1));
    let running = in_flight(&home);
    signal(home.browser_pid(), "KILL");
    running.finish().fails(1, "The browser ended");
    assert_back_without_a_second_post(&home, &mark);
    assert_eq!(run(&home, "cliLog(await js('document.cookie'))"), "user=alice");
}

#[test]
fn fault_a_killed_daemon_orphans_no_browser_and_loses_no_space() {
    let home = Home::private();
    let mark = post_a_form(&home, "daemon");
    run(&home, "await js('document.cookie = `user=alice`'); await newTaskSpace('asked'); await handOffTaskSpace()");
    let (browser, list) =
        (home.browser_pid(), "cliLog((await listTaskSpaces()).map(each => [each.id, each.name, each.ownership]))");
    signal(home.daemon_pid(), "KILL");
    assert_back_without_a_second_post(&home, &mark);
    assert_eq!(home.script("run", list).json(), json!([[1, "work", "agent"], [2, "asked", "agentDelegatedToUser"]]));
    assert_eq!(run(&home, "cliLog(await js('document.cookie'))"), "user=alice");
    eventually("the old browser ends", || !is_alive(browser));
}

#[test]
fn fault_an_interrupted_drag_lets_go_and_clicks_nothing() {
    let page = server().page(
        "<button style='width:300px;height:300px'>Drag</button><script>const seen = []
        for (const type of ['mousedown', 'mouseup', 'click', 'mousemove']) addEventListener(type, e => seen.push(type + e.buttons))
        onmousedown = () => fetch('/_echo?drag-began')</script>",
    );
    let (home, space) = (Home::shared(), "await useOrCreateTaskSpace('interrupted drag');");
    // Tests that run in a shell's background inherit an ignored SIGINT.
    let reset = if cfg!(target_os = "linux") { "--default-signal=INT" } else { "--" };
    let mut command = home.command_of("env".as_ref(), &[reset, binary().to_str().unwrap(), "run"]);
    let drag = "await dragMouse([[50, 50], [200, 200]], { delayMs: 60000 })";
    let running = Running::start(&mut command, format!("{space} await gotoAndWait('{page}'); {drag}"));
    eventually("the drag begins", || !server().received("drag-began").is_empty());
    signal(running.pid(), "INT");
    assert_ne!(running.finish().status, Some(0));
    let after = home.script("run", format!("{space} await hover([60, 60]); cliLog(await js('seen'))"));
    assert_eq!(after.json(), json!(["mousemove0", "mousedown1", "mouseup0", "mousemove0"]));
}

#[test]
fn fault_a_page_in_an_endless_loop_can_be_left_and_holds_up_no_other_space() {
    let home = Home::private();
    let page = server().page("<button onclick='for (;;);'>Spin</button>");
    home.script("run", format!("{SPACE} await gotoAndWait('{page}'); await click('button', {{ timeout: 1 }})"))
        .fails(1, "still busy");
    let other = format!("await useOrCreateTaskSpace('other'); await gotoAndWait('{page}'); cliLog(await js('1'))");
    assert_eq!(home.script("run", other).ok(), "1");
    assert_eq!(run(&home, "cliLog((await gotoAndWait('/_slow?ms=0')).loaded)"), "true");
}

#[test]
fn fault_a_click_whose_server_never_answers_says_so_and_the_tab_can_go_on() {
    let page = server().page("<a href='/_hang'>Wait</a>");
    let script = format!(
        "await useOrCreateTaskSpace('never answered'); await gotoAndWait('{page}')
        cliLog((await click('a', {{ timeout: 0.1 }})).loading, await js('1', {{ timeout: 0.1 }}).catch(error => error.message))
        cliLog((await gotoAndWait('{page}?next')).loaded)"
    );
    let ran = Home::shared().script("run", script);
    let hang = server().url("_hang");
    assert!(
        ran.ok().starts_with(&format!("{hang} Timed out")) && ran.ok().contains(&format!("waiting for {hang}")),
        "{}",
        ran.ok()
    );
    assert!(ran.ok().ends_with("\ntrue"));
}

#[test]
fn fault_a_stale_profile_lock_is_cleared() {
    let home = Home::private();
    let profile = home.path.join("profiles/default");
    fs::create_dir_all(&profile).unwrap();
    std::os::unix::fs::symlink("another-machine-4242", profile.join("SingletonLock")).unwrap();
    assert_eq!(run(&home, "await newTab(); cliLog(await js('1'))"), "1");
}

#[test]
fn fault_damaged_or_newer_state_is_named_and_kept() {
    for (text, phrase) in [(r#"{"version": 1, "spa"#, "is damaged"), (r#"{"version": 99}"#, "newer ego-browser")] {
        let home = Home::private();
        let file = home.path.join("spaces.json");
        fs::create_dir_all(&home.path).unwrap();
        fs::write(&file, text).unwrap();
        home.script("run", SPACE).fails(1, phrase).fails(1, "spaces.json");
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}

#[test]
fn fault_state_of_format_1_opens_whole() {
    let home = Home::private();
    let url = server().page("<title>Kept</title>");
    let tabs = json!([{ "url": url, "title": "Kept", "active": true }, { "url": "about:blank", "title": "", "active": false }]);
    let space = json!({ "id": 7, "name": "work", "ownership": "agent", "message": null, "profile": "default", "isolated": false, "tabs": tabs });
    fs::create_dir_all(&home.path).unwrap();
    fs::write(
        home.path.join("spaces.json"),
        json!({ "version": 1, "lastId": 9, "allStopped": false, "spaces": [space] }).to_string(),
    )
    .unwrap();
    let report = "cliLog(await js('document.title'), (await listTabs()).length, (await switchTaskSpace('work')).id, (await newTaskSpace('next')).id)";
    assert_eq!(run(&home, report), "Kept 2 7 10");
}

#[cfg(target_os = "linux")]
#[test]
fn fault_a_full_disk_refuses_a_new_space_and_keeps_the_old_ones() {
    let disk = tempfile::tempdir().unwrap();
    let steps = r#"mount -t tmpfs -o size=1m none "$EGO_BROWSER_HOME" || exit
        ego() { echo "$1" | "$0" run 2>&1; }
        ego "await useOrCreateTaskSpace('before')"
        cat /dev/zero > "$EGO_BROWSER_HOME/filler" 2>/dev/null
        ego "await useOrCreateTaskSpace('during')"
        "$0" stop >/dev/null
        rm "$EGO_BROWSER_HOME/filler"
        ego "await useOrCreateTaskSpace('after'); cliLog((await listTaskSpaces()).map(each => each.name))"
        "$0" stop >/dev/null"#;
    let mut command = std::process::Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", steps]).arg(binary()).env("EGO_BROWSER_HOME", disk.path());
    let ran = Running::start(&mut command, "").finish();
    assert!(ran.ok().contains("spaces.json: could not be saved: No space left"), "{}", ran.ok());
    assert!(ran.ok().ends_with(r#"["before","after"]"#), "{}", ran.ok());
}

#[test]
fn fault_free_at_the_stated_sizes() {
    let script = "await useOrCreateTaskSpace('large result'); await newTab()
        cliLog((await js('`é`.repeat(25 << 20)')).length, await js('let a = []; for (let n = 0; n < 999; n++) a = [a]; a').catch(error => error.message))";
    let ran = Home::shared().script("run", script);
    assert!(ran.ok().starts_with("26214400 ") && ran.ok().contains("nested over 60 deep"), "{}", ran.ok());
}
