//! What lasts between runs, and what a run is told as it ends.

use crate::support::{HOSTS, Home, server};

fn in_space(name: &str, script: &str) -> String {
    format!("await useOrCreateTaskSpace('{name}'); {script}")
}

#[test]
fn spaces_keep_tabs_refs_and_events_between_runs() {
    let page = server().page("<button onclick='document.title = `clicked`'>Go</button>");
    for host in HOSTS {
        let run = |script: &str| Home::shared().script(host, in_space(&format!("between runs {host}"), script));
        let first = run(&format!("await openOrReuseTab('{page}'); cliLog((await snapshot()).refs[0].ref)"));
        run(&format!("await click('@{}')", first.ok())).ok();
        let events = "(await drainEvents()).some(event => event.method === 'Page.frameNavigated')";
        assert_eq!(run(&format!("cliLog((await currentTab()).title, {events})")).ok(), "clicked true");
    }
}

#[test]
fn spaces_share_a_session_login_after_the_last_tab_closes_and_after_stop() {
    let (home, login) = (Home::private(), server().url("_cookie?set=user%3Dalice"));
    home.script("run", in_space("sign in", &format!("await gotoAndWait('{login}'); await closeTaskSpace('sign in')")))
        .ok();
    let page = server().page("<title>Inbox</title>");
    let read =
        format!("await openOrReuseTab('{page}'); cliLog(await js('document.cookie'), (await listTabs()).length)");
    assert_eq!(home.script("run", in_space("read", &read)).ok(), "user=alice 1");
    home.ego(&["stop"]).ok();
    let after = home.script("run", in_space("read", &read));
    assert_eq!(after.ok(), "user=alice 1");
    assert!(after.stderr.contains("reloaded"), "{}", after.stderr);
}

#[test]
fn spaces_end_a_run_with_one_line_on_what_it_never_looked_at() {
    let page = server().page(
        r#"<a id="tab" target="_blank" href="/_echo">Tab</a> <a id="file" href="/_download?name=a.csv&body=a">File</a>
        <button id="save" onclick="fetch('/_slow?ms=100').then(() => fault.textContent = 'Name is taken')">Save</button>
        <button id="ask" onclick="confirm('Sure?')">Ask</button> <p id="fault" role="alert"></p>"#,
    );
    let run = |script: &str| {
        let ran = Home::shared().script("run", in_space("left unseen", script));
        ran.ok();
        ran.stderr.trim().to_owned()
    };
    let unseen = run(&format!(
        "await openOrReuseTab('{page}'); await click('#tab'); await click('#file'); await click('#save')"
    ));
    assert_eq!(unseen.lines().count(), 1, "{unseen}");
    for part in ["a page alert \"Name is taken\"", "a new tab", "a download \"a.csv\""] {
        assert!(unseen.contains(part), "{unseen}");
    }
    assert_eq!(
        run("await reload(); await click('#tab'); await listTabs(); await click('#save'); await snapshotText()"),
        ""
    );
    assert!(run("await click('#ask')").contains("an open confirm \"Sure?\""));
}

#[test]
fn spaces_say_what_is_there_when_a_long_wait_fails() {
    let page = server().page("<button>Reopen</button>");
    let wait = |seconds: f32| {
        let script = format!(
            "await openOrReuseTab('{page}'); cliLog(await waitForElement('text=Reopen issue', {{timeout: {seconds}}}))"
        );
        let ran = Home::shared().script("run", in_space("long wait", &script));
        assert_eq!(ran.ok(), "false");
        ran.stderr
    };
    assert!(!wait(0.1).contains("Reopen"));
    let note = wait(2.0);
    assert!(note.contains("text=Reopen issue did not appear") && note.contains(r#"button "Reopen" [ref="#), "{note}");
}
