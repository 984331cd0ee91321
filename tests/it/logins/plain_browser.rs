//! `login` on a display, where the person signs in with a browser that nothing drives.

use std::{
    io::Write,
    process::{ChildStdin, Command},
    time::{Duration, Instant},
};

use serde_json::json;

use super::{HOST, OTHER_HOST};
use crate::support::{Home, Running, accounts::Accounts, desktop::Desktop, eventually, server, signal};

/// A `login` command whose page has signed Bob in, with a session cookie.
struct SigningIn {
    command: Running,
    keyboard: ChildStdin,
    /// What the page saw: `navigator.webdriver`, then whether it reached each of the URLs that it tried.
    seen: String,
}

impl SigningIn {
    fn start(home: &Home, site: &Accounts, tried: &[&str]) -> Self {
        let mark = format!("plain-{}", site.url(HOST, "").replace(|c: char| !c.is_ascii_digit(), ""));
        let page = server().page(&format!(
            "<script type=module>
             const reach = url => fetch(url, {{ mode: 'no-cors' }}).then(() => 'reached', () => 'blocked')
             const seen = [navigator.webdriver, ...await Promise.all({}.map(reach))]
             await fetch('/_echo?{mark}', {{ method: 'POST', body: seen.join(' ') }})
             location = '{}'</script>",
            json!(tried),
            site.url(HOST, "login/bob")
        ));
        let (command, keyboard) = Running::with_keyboard(&mut home.terminal_command(&["login", &page]));
        eventually("the person is signed in", || site.welcomed() == 1);
        let seen = server().received(&mark)[0].body.clone();
        Self { command, keyboard, seen }
    }

    /// The process of `ego-browser login`, which runs under `script` and perhaps a shell.
    fn pid(&self) -> u32 {
        let mut pid = self.command.pid();
        while !std::fs::read_to_string(format!("/proc/{pid}/comm")).unwrap().starts_with("ego") {
            let child = Command::new("ps").args(["-o", "pid=", "--ppid", &pid.to_string()]).output().unwrap();
            pid = String::from_utf8_lossy(&child.stdout).trim().parse().unwrap();
        }
        pid
    }
}

fn who_is_signed_in(site: &Accounts) -> String {
    format!(
        "await useOrCreateTaskSpace('work'); await gotoAndWait('{}')
         cliLog(await js('document.body.innerText'), await js('localStorage.user'))",
        site.url(HOST, "me")
    )
}

#[test]
fn login_on_a_display_uses_a_plain_browser_while_spaces_wait() {
    let (desktop, site) = (Desktop::start(), Accounts::start());
    let (home, page) = (&desktop.home, server().page("<title>Agent's page</title>"));
    let space = "await useOrCreateTaskSpace('work');";
    home.script("run", format!("{space} await gotoAndWait('{page}'); await js('document.cookie = `earlier=1`')")).ok();
    home.ego(&["profiles", "confine", "default", HOST]).ok();
    let link = home.at_terminal(&["dashboard", "--no-open"], "");
    let dashboard = link.ok().split_once("/#").unwrap().0;

    let tried = [&*site.url(HOST, "me"), &site.url(OTHER_HOST, "me"), dashboard];
    let mut login = SigningIn::start(home, &site, &tried);
    assert_eq!(login.seen, "false reached blocked blocked");
    assert!(home.at_terminal(&["login"], "").stdout.contains("Finish that one first"));
    let look = format!("{space} cliLog('asking'); cliLog(await js('[document.title, document.cookie].join()'))");
    home.script("run", &look).fails(1, "the person is signing in");

    let waiting = home.start("run", &look);
    assert_eq!(waiting.line(), "asking");
    login.keyboard.write_all(b"\n").unwrap();
    assert!(login.command.finish().ok().contains("are kept"));
    assert_eq!(waiting.finish().ok(), "Agent's page,earlier=1");
    assert_eq!(home.script("run", who_is_signed_in(&site)).ok(), "bob bob@127.0.0.1");
}

#[test]
fn login_on_a_display_asks_before_a_space_loses_anything() {
    let (desktop, form) = (Desktop::start(), server().page("<input>"));
    let script = format!(
        "await useOrCreateTaskSpace('reading'); await gotoAndWait('{form}?earlier'); await gotoAndWait('{form}')
         await useOrCreateTaskSpace('apart', {{isolated: true}}); await gotoAndWait('{form}')
         await useOrCreateTaskSpace('writing'); await gotoAndWait('{form}'); await fillInput('input', 'draft')"
    );
    desktop.home.script("run", script).ok();
    let declined = desktop.home.at_terminal(&["login"], "n\n");
    assert!(declined.status == Some(1) && declined.stdout.contains(r#"["apart", "writing"]"#), "{declined:?}");
    let read = "await useOrCreateTaskSpace('writing'); cliLog(await js('document.querySelector(`input`).value'))";
    assert_eq!(desktop.home.script("run", read).ok(), "draft");
    desktop.home.at_terminal(&["login"], "y\n\n").ok();
    assert_eq!(desktop.home.script("run", read).ok(), "");
    let back = "await useOrCreateTaskSpace('reading'); await goBack(); cliLog(await js('location.search'))";
    assert_eq!(desktop.home.script("run", back).ok(), "?earlier");
}

/// The sign-in is kept, and the profile is free, after `end` has ended the command.
fn assert_login_ends_well(end: impl FnOnce(&Desktop, &SigningIn)) {
    let (desktop, site) = (Desktop::start(), Accounts::start());
    let login = SigningIn::start(&desktop.home, &site, &[]);
    assert_eq!(login.seen, "false");
    end(&desktop, &login);
    login.command.finish();
    eventually("the person's space is gone", || desktop.home.ego(&["spaces", "--json"]).json() == json!([]));
    assert_eq!(desktop.home.script("run", who_is_signed_in(&site)).ok(), "bob bob@127.0.0.1");
}

#[test]
fn login_on_a_display_ends_when_its_window_is_closed() {
    assert_login_ends_well(|desktop, _| {
        eventually("the browser is in front", || desktop.front().contains("login/bob"));
        desktop.xdotool(&["key", "alt+F4"]);
    });
}

#[test]
fn login_on_a_display_saves_cookies_at_once_until_our_tab_is_closed() {
    assert_login_ends_well(|desktop, _| {
        let (signed_in, profile) = (Instant::now(), desktop.home.path.join("profiles/default/Default"));
        eventually("the cookie is on disk", || {
            let file = ["Cookies", "Network/Cookies"].iter().find_map(|name| std::fs::read(profile.join(name)).ok());
            String::from_utf8_lossy(&file.unwrap_or_default()).contains(HOST)
        });
        // By itself, the browser takes 30 s. The rest is room for a busy machine.
        assert!(signed_in.elapsed() < Duration::from_secs(20), "{:?}", signed_in.elapsed());
        eventually("our tab is in front", || {
            desktop.xdotool(&["key", "ctrl+2"]);
            desktop.front().contains("Close this tab")
        });
        desktop.xdotool(&["key", "ctrl+w"]);
    });
}

#[test]
fn login_on_a_display_that_is_killed_blocks_nothing() {
    assert_login_ends_well(|_, login| signal(login.pid(), "KILL"));
}

#[test]
fn login_on_a_display_ends_when_its_daemon_is_killed() {
    assert_login_ends_well(|desktop, _| signal(desktop.home.daemon_pid(), "KILL"));
}

#[test]
fn login_on_a_display_that_is_killed_with_its_daemon_blocks_nothing() {
    assert_login_ends_well(|desktop, login| {
        let (daemon, command) = (desktop.home.daemon_pid(), login.pid());
        signal(daemon, "STOP");
        signal(command, "KILL");
        signal(daemon, "KILL");
    });
}
