//! What nobody uses is freed, and nothing is lost by that.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Home, eventually, is_alive, server};

const IDLE_SECONDS: u64 = 2;

fn idle_home() -> Home {
    let mut home = Home::private();
    home.set("EGO_BROWSER_IDLE", IDLE_SECONDS);
    home
}

/// The names of the spaces whose tabs were unloaded for being idle.
fn unloaded(home: &Home) -> BTreeSet<String> {
    let saved: Value = serde_json::from_slice(&std::fs::read(home.path.join("spaces.json")).unwrap()).unwrap();
    let spaces = saved["spaces"].as_array().unwrap().iter().filter(|space| space["tabs"][0]["idle"] == true);
    spaces.map(|space| space["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn idle_tabs_browser_and_daemon_end_and_the_next_call_finds_the_space_signed_in() {
    let home = idle_home();
    let page = server().page("<title>Kept</title><button onclick=\"fetch('/_echo?after-idle')\">Go</button>");
    let login = server().url("_cookie?set=user%3Dalice");
    let script = format!(
        "await useOrCreateTaskSpace('work'); await newTab('{login}'); await newTab('{page}'); cliLog(1); await wait({})",
        2 * IDLE_SECONDS
    );
    let running = home.start("run", script);
    running.line();
    let (browser, daemon) = (home.browser_pid(), home.daemon_pid());
    running.finish().ok();
    eventually("the browser and the daemon end", || !is_alive(browser) && !is_alive(daemon));

    let back = "await useOrCreateTaskSpace('work'); await click('button'); cliLog(await js('document.title'), (await listTabs()).length)";
    let ran = home.script("run", back);
    assert_eq!(ran.ok(), "Kept 2");
    assert!(ran.stderr.contains("was idle"), "{}", ran.stderr);
    eventually("the click's request arrives", || !server().received("after-idle").is_empty());
    assert_eq!(server().received("after-idle")[0].headers["cookie"], "user=alice");
}

#[test]
fn idle_spaces_keep_whatever_a_reload_would_lose() {
    let home = idle_home();
    let framed = server().page("<input id=inner>").replace("127.0.0.1", "localhost");
    let frame = format!("<iframe src='{framed}'></iframe>");
    let storing = server().page("<script>sessionStorage.step = 2</script>").replace("127.0.0.1", "localhost");
    let storing_frame = format!("<iframe src='{storing}'></iframe>");
    let form = |status: u16, body: &str| {
        let send = format!("fetch(`/_status?code={status}`, {{method: `POST`, body: {body}}}); this.remove()");
        format!("<form onsubmit='{send}; return false'><input name=a><input type=checkbox><button>Go</button></form>")
    };
    let typed = "JSON.stringify({a: a.value})";
    let (sent, refused, wizard) = (form(200, typed), form(500, typed), form(200, "`next step`"));
    let fill_and_send =
        "await fillInput('[name=a]', 'a \"draft\" of it'); await check('[type=checkbox]'); await click('button')";
    let cart = "<p>0 items</p><button id=add onclick='this.previousSibling.textContent = `1 item`'>Add</button>
        <button id=order onclick='fetch(`/_echo`, {method: `POST`}); this.remove()'>Order</button>
        <button id=next onclick='this.remove(); history.pushState(0, ``, `?page=2`)'>Next</button>
        <a href=/add onclick='this.remove(); return false'>Gift wrap</a>
        <a href=/help onclick='history.pushState(0, ``, href); this.remove(); return false'>Help</a>";
    let kept = [
        ("cart", cart, "await click('#order'); await click('#add'); await click('#next')"),
        ("link as a button", cart, "await click('text=Gift wrap'); await click('text=Help')"),
        (
            "drawn",
            "<svg><rect width=99 height=99 onpointerup='this.after(this.cloneNode())'/></svg>",
            "await click('rect')",
        ),
        ("typed", "<input>", "await fillInput('input', 'draft')"),
        ("scripted", "<input>", "await js('document.querySelector(`input`).value = 1')"),
        ("stored", "", "await js('window.rows = [1, 2]')"),
        ("chosen", "<select><option>a<option>b</select>", "await selectOption('select', 'b')"),
        ("custom", "<p role=switch onclick='this.ariaChecked = true'>Dark</p>", "await click('p')"),
        ("editor", "<p contenteditable>a</p>", "await fillInput('p', 'draft')"),
        ("frame", &frame, "await fillInput('#inner', 'draft')"),
        ("warns", "<script>onbeforeunload = event => event.preventDefault()</script>", ""),
        ("storage in a frame", &storing_frame, ""),
        ("wizard", &wizard, fill_and_send),
        ("refused", &refused, fill_and_send),
        ("posted", "<form method=post action=/_echo><button>Send</button></form>", "await click('button')"),
        ("upload", "<script>fetch('/_hang', {method: 'PUT', body: 'file'})</script>", ""),
        ("download", "<a href='/_download?name=a&body=a&ms=600000'>Get</a>", "await click('a')"),
        ("dialog", "<button onclick='confirm(1)'>Ask</button>", "await click('button')"),
        ("isolated", "", ""),
        ("handed off", "", "await handOffTaskSpace()"),
        ("left", "", "await completeTaskSpace('left', {keep: true})"),
    ];
    let freed = [
        ("read", &*frame, "await snapshotText()"),
        ("sent", &sent, fill_and_send),
        (
            "searched",
            "<input oninput='history.pushState(0, ``, `?q=${value}`)'>",
            "await fillInput('input', 'green tea')",
        ),
        ("ordered", cart, "await click('#add'); await click('#order'); await click('#next'); await click('text=Help')"),
        (
            "menu",
            "<button aria-expanded=false onclick='this.ariaExpanded = true'>Menu</button>",
            "await click('button')",
        ),
        ("clicked", "<button>More</button>", "await click('button')"),
    ];
    let open = |(name, html, steps): &(&str, &str, &str)| {
        let (isolated, page) = (*name == "isolated", server().page(html));
        format!(
            "await useOrCreateTaskSpace('{name}', {{isolated: {isolated}}}); await gotoAndWait('{page}'); {steps}\n"
        )
    };
    home.script("run", kept.iter().chain(&freed).map(open).collect::<String>()).ok();
    // Spaces are visited in the order of their ids, so the others have been by then.
    eventually("the last spaces are unloaded", || freed.iter().all(|(name, ..)| unloaded(&home).contains(*name)));
    assert_eq!(unloaded(&home), freed.map(|(name, ..)| name.to_owned()).into());
    let isolated = home.script("run", "await useOrCreateTaskSpace('isolated'); await js('1')");
    assert!(isolated.ok().is_empty() && !isolated.stderr.contains("reloaded"), "{}", isolated.stderr);
    // What a click did to a page may be gone.
    home.script("run", "await useOrCreateTaskSpace('clicked'); await click('button')")
        .fails(1, "page was reloaded")
        .fails(1, "only in its script is gone");
}

#[test]
fn idle_tab_comes_back_with_its_history_storage_scroll_position_and_settings() {
    let home = idle_home();
    let page =
        |name: &str| server().page(&format!("<title>{name}</title><p style='height: 9000px'>")) + "?idle-history";
    let (first, second, third) = (page("First").replace("127.0.0.1", "localhost"), page("Second"), page("Third"));
    let script = format!(
        "await useOrCreateTaskSpace('work'); await gotoAndWait('{first}'); await js('sessionStorage.token = `qz-first`')
         await gotoAndWait('{second}#part'); await gotoAndWait('{third}'); await goBack()
         await setViewport({{width: 700, height: 500}}); await cdp('Emulation.setTimezoneOverride', {{timezoneId: 'Asia/Tokyo'}})
         await cdp('Page.addScriptToEvaluateOnNewDocument', {{source: 'window.added = true'}})
         await js('sessionStorage.token = `qz-second`; scrollTo(0, 1234)')"
    );
    home.script("run", script).ok();
    eventually("the browser ends", || home.status()["browsers"][0].is_null());
    assert!(!std::fs::read_to_string(home.path.join("spaces.json")).unwrap().contains("qz"));

    let loads = || server().received("idle-history").len();
    let before = loads();
    let back = "await useOrCreateTaskSpace('work')
         const look = async () => cliLog(await js('[document.title, sessionStorage.token].join()'))
         cliLog(await js('[scrollY, innerWidth, new Date().getTimezoneOffset(), added, location.hash].join()'))
         await look(); await goForward(); await look(); await goBack(); await js('history.back()')
         await waitForUrl('localhost'); await waitForLoad(); await look()";
    let seen = "1234,700,-540,true,#part\nSecond,qz-second\nThird,qz-second\nFirst,qz-first";
    assert_eq!(home.script("run", back).ok(), seen);
    assert_eq!(loads() - before, 4, "only the pages that were shown are fetched");
}

#[test]
fn idle_daemon_stays_for_an_address_with_a_secret_and_for_a_download_to_collect() {
    let page = server().page("<form action=/_echo><input type=password name=p><button>Go</button></form>");
    let cases = [
        (
            "await fillInput('input', 'hunter2-secret'); await click('button')",
            "await js('location.search')",
            "?p=hunter2-secret",
        ),
        ("await gotoAndWait('/_download?name=a.txt')", "(await waitForDownload()).suggestedFilename", "a.txt"),
    ];
    for (steps, question, answer) in cases {
        let home = idle_home();
        home.script("run", format!("await useOrCreateTaskSpace('work'); await gotoAndWait('{page}'); {steps}")).ok();
        eventually("the browser ends", || home.status()["browsers"][0].is_null());
        std::thread::sleep(std::time::Duration::from_secs(IDLE_SECONDS));
        assert_eq!(home.script("run", format!("await useOrCreateTaskSpace('work'); cliLog({question})")).ok(), answer);
    }
}

#[test]
fn idle_time_must_be_a_number_of_seconds() {
    for value in ["soon", "-1", "30m", "inf"] {
        let mut home = Home::private();
        home.set("EGO_BROWSER_IDLE", value);
        home.ego(&["spaces"]).fails(1, "set it to a number of seconds");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn idle_daemon_gives_back_the_memory_of_a_large_page() {
    let home = Home::private();
    let row = |n| format!("<tr><td>Order {n}<td><a href='/{n}'>Open</a><td><button>Delete</button>");
    let large = server().page(&format!("<table>{}</table>", (0..15_000).map(row).collect::<String>()));
    let read = |page: &str| {
        let steps = format!(
            "await gotoAndWait('{page}', {{timeout: 100}}); await snapshotText({{scope: 'full_page', timeout: 100}})"
        );
        home.script("run", format!("await useOrCreateTaskSpace('rows'); {steps}; await closeTaskSpace('rows')")).ok();
    };
    let megabytes = |field: &str| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", home.daemon_pid())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024
    };
    read(&server().page("<button>Small</button>"));
    let before = megabytes("RssAnon:");
    read(&large);
    assert!(megabytes("VmHWM:") > before + 80, "the page was too small to show anything");
    eventually("the memory is back", || megabytes("RssAnon:") < before + 20);
}
