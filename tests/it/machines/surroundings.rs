//! The daemon does not depend on who started it.

use std::fs;

use super::{company_proxy, in_space, through, with_login, wrapped};
use crate::support::{Home, desktop::Desktop, server};

#[test]
fn machines_each_command_gets_its_own_proxy_or_is_told_why_not() {
    let home = Home::private();
    let proxy = company_proxy(&home.work);
    let behind = |proxy: &str, script: &str| {
        through(&home, &format!(r#"no_proxy= http_proxy='{proxy}' exec "$0" "$@""#), &in_space(script))
    };
    let open = "await gotoAndWait('http://plain.example.com/_echo')";
    behind(&with_login(&proxy).replace("open", "shut"), open).fails(1, "refused its name and password");
    behind(&with_login(&proxy), open).ok();
    let first = home.daemon_pid();
    let form = server().page("<input>");
    behind("", &format!("await gotoAndWait('{form}'); await fillInput('input', 'draft')")).ok();
    assert_ne!(home.daemon_pid(), first);

    behind(&with_login(&proxy), open).fails(1, "was started without a proxy");
    assert_eq!(behind("", "cliLog(await js('document.querySelector(`input`).value'))").ok(), "draft");
}

#[test]
fn machines_the_daemon_sheds_the_limits_and_the_sandbox_of_its_first_caller() {
    let home = Home::private();
    let list = in_space("await listTabs()");
    let file_size_limit = || {
        let limits = fs::read_to_string(format!("/proc/{}/limits", home.daemon_pid())).unwrap();
        limits.lines().find(|line| line.starts_with("Max file size")).unwrap().to_owned()
    };
    through(&home, r#"ulimit -f 5000; exec "$0" "$@""#, &list).ok();
    assert!(!file_size_limit().contains("unlimited"));
    through(&home, r#"ulimit -S -f 5000; exec "$0" "$@""#, &list).ok();
    assert_eq!(file_size_limit().matches("unlimited").count(), 2);
    home.ego(&["stop"]).ok();

    let open = format!("await gotoAndWait('{}')", server().page("<p>Outside</p>"));
    let offline = || wrapped(&home, "--dev-bind / / --unshare-net", &in_space(&open));
    offline().fails(1, "outside the sandbox");
    let doctor = home.ego(&["doctor"]);
    assert!(doctor.status == Some(1) && doctor.stdout.contains("FAIL  daemon"), "{doctor:?}");
    home.ego(&in_space(&open)).ok();
    let outside = home.daemon_pid();
    offline().ok();
    assert_eq!(home.daemon_pid(), outside);
}

#[test]
fn machines_a_command_on_a_desktop_gets_windows_from_a_daemon_that_began_without() {
    let mut desktop = Desktop::start();
    desktop.home.set("EGO_BROWSER_HEADLESS", "");
    let script = format!("await gotoAndWait('{}'); cliLog((await pageInfo()).url)", server().page("<p>Page</p>"));
    let is_headless = |line: &str| {
        through(&desktop.home, line, &in_space(&script)).ok();
        fs::read_to_string(format!("/proc/{}/cmdline", desktop.home.browser_pid())).unwrap().contains("--headless")
    };
    let (without, with) = (r#"DISPLAY= WAYLAND_DISPLAY= exec "$0" "$@""#, r#"exec "$0" "$@""#);
    assert_eq!([without, with, without].map(is_headless), [true, false, false]);
}

#[test]
fn machines_a_run_that_acts_is_on_disk_when_it_ends() {
    let home = Home::private();
    home.ego(&in_space("await gotoAndWait('about:blank')")).ok();
    let page = server().page("<button onclick='document.cookie = `later_login=1`'>Sign in</button>");
    home.ego(&in_space(&format!("await gotoAndWait('{page}'); await click('button')"))).ok();
    let has = |file: &str, text: &str| {
        String::from_utf8_lossy(&fs::read(home.path.join(file)).unwrap_or_default()).contains(text)
    };
    assert!(has("spaces.json", &page) && has("trails/1.json", "click"));
    assert!(
        ["Cookies", "Network/Cookies"].iter().any(|it| has(&format!("profiles/default/Default/{it}"), "later_login"))
    );
}

#[test]
fn machines_a_tilde_in_the_home_is_the_users_folder() {
    let home = Home::private();
    let status = through(&home, r#"HOME=/users/ada EGO_BROWSER_HOME='~/state' exec "$0" "$@""#, &["status"]);
    assert!(status.ok().contains("in /users/ada/state."), "{status:?}");
}
