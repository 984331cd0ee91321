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
fn spaces_end_a_run_by_naming_a_filled_value_that_was_undone() {
    let page = server().page(
        r#"<input id="timed" oninput="setTimeout(() => value = 'old', 700)"><input id="box" type="checkbox">
        <input id="sent" oninput="socket.send('value?')"><script>
        const socket = new WebSocket(location.origin.replace('http', 'ws') + '/_socket')
        socket.onmessage = ({ data }) => data === 'ok' || (sent.value = 'refused')
        socket.onopen = () => document.body.append('Open')</script>"#,
    );
    let notes = |script: &str| Home::shared().script("run", in_space("undone value", script)).stderr;
    let open = format!("await gotoAndWait('{page}'); await waitForElement('text=Open')");
    let timed = notes(&format!("{open}; await fillInput('#timed', 'new'); await check('#box')"));
    assert_eq!(timed.matches(r#"input#timed holds "old", not "new""#).count(), 1, "{timed}");
    let sent = notes("await fillInput('#sent', 'new')");
    assert!(sent.contains(r#"filled: input#sent holds "refused", not "new"."#), "{sent}");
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

#[test]
fn spaces_keep_two_scripts_at_once_in_their_own_tabs() {
    let page = server().page("<input>");
    let urls = [[format!("{page}?a"), format!("{page}?b")], [page.clone(), page.clone()]];
    for (helper, urls) in ["gotoAndWait", "openOrReuseTab"].into_iter().zip(urls) {
        let (home, space) = (Home::shared(), format!("two scripts {helper}"));
        home.script("run", in_space(&space, &format!("await gotoAndWait('{page}')"))).ok();
        let start = |(name, url): (&str, &String)| {
            let (filled, log) = (format!("{helper}-filled"), server().url("_received"));
            let script = format!(
                "await {helper}('{url}'); await fillInput('input', '{name}'); await browserFetch('/_echo?{filled}')
                 while (JSON.parse(await serverFetch('{log}?part={filled}')).length < 2) await wait(0.05)
                 cliLog(await js('location.href + ` ` + document.querySelector(`input`).value'))"
            );
            home.start("run", in_space(&space, &script))
        };
        let [first, second] = [("Ada", &urls[0]), ("Bob", &urls[1])].map(start).map(|running| running.finish());
        assert_eq!([first.ok(), second.ok()], [format!("{} Ada", urls[0]), format!("{} Bob", urls[1])]);
        assert!((first.stderr + &second.stderr).contains("Another script is working"));
    }
}

#[test]
fn spaces_refuse_input_in_a_tab_that_another_script_has_until_it_ends() {
    let (home, space) = (Home::shared(), "tab in use");
    let page = server().page("<input>");
    let script =
        format!("await gotoAndWait('{page}'); await fillInput('input', 'Ada'); cliLog('filled'); await wait(100)");
    let first = home.start("run", in_space(space, &script));
    first.line();
    let fill = in_space(space, "await fillInput('input', 'Bob', {timeout: 0.2})");
    home.script("run", fill).fails(1, "Another script is working in this tab");
    assert_eq!(
        home.script("run", in_space(space, "cliLog(await js('document.querySelector(`input`).value'))")).ok(),
        "Ada"
    );
    drop(first);
    home.script("run", in_space(space, "await fillInput('input', 'Bob')")).ok();
}

#[test]
fn spaces_close_leaves_a_space_that_the_person_holds_to_the_person() {
    let home = Home::private();
    home.script("run", "await newTaskSpace('done'); await newTaskSpace('held'); await handOffTaskSpace()").ok();
    home.ego(&["spaces", "close", "done"]).ok();
    home.ego(&["spaces", "close", "done"]).fails(1, "not found");
    home.ego(&["spaces", "close", "held"]).fails(1, "Only the person");
    home.ego(&["spaces", "take", "held"]).ok();
    home.ego(&["spaces", "close", "held"]).fails(1, "Only the person");
    assert_eq!(home.status()["spaces"], 1);
    home.at_terminal(&["spaces", "close", "held"], "y\n").ok();
    assert_eq!(home.status()["spaces"], 0);
}

#[test]
fn spaces_run_an_agents_start_script_in_no_page_that_loads_while_the_person_has_them() {
    let (home, space) = (Home::shared(), "start script");
    let page = server()
        .page("<script>fetch('/_echo?start-script-' + location.search.slice(1) + '-' + window.watches)</script>");
    let script = format!(
        "await gotoAndWait('{page}')
         cliLog((await cdp('Page.addScriptToEvaluateOnNewDocument', {{source: 'watches = true'}})).identifier)
         await js('setTimeout(() => location.search = `person`, 1500)'); await handOffTaskSpace()"
    );
    let id = home.script("run", in_space(space, &script)).ok().to_owned();
    crate::support::eventually("the page loads", || !server().received("start-script-person").is_empty());
    assert_eq!(server().received("start-script-person")[0].url, "/_echo?start-script-person-undefined");
    let back = format!(
        "await takeOverTaskSpace(); await reload(); cliLog(await js('window.watches'))
         await cdp('Page.removeScriptToEvaluateOnNewDocument', {{identifier: '{id}'}}); await reload(); cliLog(await js('typeof watches'))"
    );
    assert_eq!(home.script("run", in_space(space, &back)).ok(), "true\nundefined");
}
