//! A sign-in and a sign-out that a page made on its own survive whatever dies afterwards.

use std::{process::Command, thread::sleep, time::Duration};

use crate::support::{Home, eventually, is_alive, server, signal};

/// The promise under test.
const SAFE_AFTER: Duration = Duration::from_secs(5);

/// The id and command line of each process that the browser has started, directly or not.
fn descendants(parent: u32) -> Vec<(u32, String)> {
    let listing = Command::new("ps").args(["-ww", "-o", "pid=,args=", "--ppid", &parent.to_string()]).output().unwrap();
    let mut found = Vec::new();
    for line in String::from_utf8_lossy(&listing.stdout).lines() {
        let (pid, command) = line.trim().split_once(' ').unwrap();
        found.push((pid.parse().unwrap(), command.to_owned()));
        found.extend(descendants(pid.parse().unwrap()));
    }
    found
}

/// Signals the processes at once, and waits until they are gone. Some end by themselves first.
fn end_all(pids: &[u32], name: &str) {
    Command::new("kill").args(["-s", name]).args(pids.iter().map(u32::to_string)).output().unwrap();
    eventually("they have ended", || !pids.iter().any(|pid| is_alive(*pid)));
}

fn everything(home: &Home) -> Vec<u32> {
    let browser = home.browser_pid();
    descendants(browser).into_iter().map(|(pid, _)| pid).chain([browser, home.daemon_pid()]).collect()
}

/// Signs in as OLD, with that safely on disk. A page then changes to NEW after its script has ended.
fn assert_new_login_survives(name: &str, fault: impl FnOnce(&Home)) {
    let (home, blank) = (Home::private(), server().page("Blank"));
    let run = |script: &str| {
        let ran = home.script("run", format!("await useOrCreateTaskSpace('work'); {script}"));
        ran.ok().to_owned()
    };
    let sign_in = |user: &str| {
        format!(
            "document.cookie = 'lasting={user}; Path=/; Max-Age=3600'; document.cookie = 'session={user}; Path=/'
             localStorage.user = '{user}';"
        )
    };
    let set_by_header = |user: &str| format!("await httpGet('/_cookie?set=header%3D{user}%3BPath%3D/')");
    let old = sign_in("OLD") + "document.cookie = 'ended=OLD; Path=/; Max-Age=3600'";
    run(&format!("await gotoAndWait('{blank}'); {}; await js({old:?})", set_by_header("OLD")));
    home.ego(&["stop"]).ok();
    let change = format!(
        "void setTimeout(async () => {{ {} document.cookie = 'ended=; Path=/; Max-Age=0'; fetch('/_echo?{name}') }}, 1500)",
        sign_in("NEW")
    );
    run(&format!("await reload(); {}; await js({change:?})", set_by_header("NEW")));
    eventually("the page has changed the login", || !server().received(name).is_empty());
    sleep(SAFE_AFTER);
    fault(&home);
    let look = "cliLog((await getCookies()).map(it => `${it.name}=${it.value}`).sort().join(' '), await js('localStorage.user'))";
    assert_eq!(run(look), "header=NEW lasting=NEW session=NEW NEW");
}

#[test]
fn logins_survive_a_killed_browser() {
    assert_new_login_survives("killed-browser", |home| {
        signal(home.browser_pid(), "KILL");
        eventually("the daemon has noticed", || home.status()["browsers"][0].is_null());
    });
}

#[test]
fn logins_survive_a_kill_of_every_process() {
    assert_new_login_survives("killed-everything", |home| end_all(&everything(home), "KILL"));
}

#[test]
fn logins_survive_a_shutdown() {
    assert_new_login_survives("terminated-everything", |home| end_all(&everything(home), "TERM"));
}

#[test]
fn logins_survive_a_killed_network_process() {
    assert_new_login_survives("killed-network", |home| {
        let network = || descendants(home.browser_pid()).into_iter().find(|(_, it)| it.contains("NetworkService"));
        end_all(&[network().unwrap().0], "KILL");
        eventually("another has started", || network().is_some());
    });
}

#[test]
fn logins_survive_when_their_tab_has_closed() {
    let (home, page) = (Home::private(), server().page("Blank"));
    let open = format!("await useOrCreateTaskSpace('work'); await gotoAndWait('{page}');");
    home.script("run", format!("{open} await js('document.cookie = `user=ada`'); await closeTaskSpace('work')")).ok();
    sleep(SAFE_AFTER);
    end_all(&everything(&home), "KILL");
    assert_eq!(home.script("run", format!("{open} cliLog(await js('document.cookie'))")).ok(), "user=ada");
}
