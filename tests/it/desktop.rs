//! Windows on a display, beside the person's other work.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, Instant},
};

use crate::approvals;
use crate::support::{desktop::Desktop, eventually, javascript::run_script_in, server};

#[test]
fn desktop_windows_leave_the_keyboard_alone_until_the_person_takes_over() {
    let desktop = Desktop::start();
    let page = server().page(
        "<script>times = []</script><input><button id=count onclick=\"times.push(Date.now()); fetch('/_echo?desktop-click')\">Count</button>
         <a id=link href=?link target=_blank>Link</a>
         <form method=post action=/_echo?desktop-opened-post target=_blank><button id=post name=a value=1>Post</button></form>
         <button id=sized onclick=\"window.open('?sized', '', 'width=400,height=300')\">Sized</button>
         <button id=popup onclick=\"window.open('?popup', 'side')\">Popup</button>
         <script>if (location.search) fetch(`/_echo?desktop-opened-${location.search.slice(1)}-${!!opener}`)</script>",
    );
    let work = "await fillInput('input', 'text'); await click('#count', {label: 'Counting'}); await captureScreenshot('shot.png')";
    let job = desktop.home.start(
        "run",
        format!(
            "for (const isolated of [true, false]) {{
               await useOrCreateTaskSpace(isolated ? 'private' : 'job', {{isolated}})
               for (const _ of [1, 2]) {{ await newTab(); await gotoAndWait('{page}', {{timeout: 100}}); {work} }}
             }}
             await closeTaskSpace('private')"
        ),
    );
    desktop.type_during(job);

    let popups = format!(
        "for (const isolated of [true, false]) {{
           await useOrCreateTaskSpace(isolated ? 'private' : 'job', {{isolated}}); await gotoAndWait('{page}')
           for (const opener of isolated ? ['#sized'] : ['#link', '#post', '#sized', '#popup']) await click(opener)
         }}
         await closeTaskSpace('private'); await switchTab((await listTabs()).at(-1).targetId)
         if (await js('name') !== 'side') throw Error('The popup has lost its name.')"
    );
    desktop.type_during(desktop.home.start("run", popups));
    let opened = |how| server().received(&format!("desktop-opened-{how}"));
    eventually("the popups have their openers", || opened("sized-true").len() == 2 && opened("popup-true").len() == 1);
    eventually("the link has none", || opened("link-false").len() == 1);
    assert_eq!(opened("post")[0].body, "a=1");
    eventually("the window is gone again", || {
        desktop.front() == "editor" && desktop.xdotool(&["search", "--onlyvisible", "--name", "Chrom"]).is_empty()
    });
    let job = desktop.home.start("run", format!("await useOrCreateTaskSpace('job'); {work}"));
    desktop.type_during(job);

    let job = desktop.home.start(
        "run",
        "await useOrCreateTaskSpace('job'); await handOffTaskSpace(); await waitForAgentControl()
         while (true) await click('#count').catch(() => {})",
    );
    let press_main_button = |state: &str| {
        let find = || desktop.xdotool(&["search", "--onlyvisible", "--name", state]);
        let mut window = String::new();
        eventually(state, || {
            window = find();
            !window.is_empty()
        });
        // A window that is not drawn yet misses a press. But one press too many would hit the next state's button.
        let mut pressed: Option<Instant> = None;
        eventually("the button is pressed", || {
            if pressed.is_none_or(|last| last.elapsed() > Duration::from_secs(8)) {
                desktop.xdotool(&["mousemove", "--window", &window, "1210", "125", "click", "1"]);
                pressed = Some(Instant::now());
            }
            find().is_empty()
        });
        window
    };
    let window = press_main_button("The agent needs you");
    let clicks = || server().received("desktop-click").len();
    let before = clicks();
    eventually("the loop runs", || clicks() > before + 3 && desktop.front() == "editor");
    // While the agent clicks, the window comes forward without the keyboard.
    desktop.xdotool(&["windowactivate", &window]);
    press_main_button("The agent is working");
    job.finish().fails(3, "user is controlling");
    eventually("the window has the keyboard", || desktop.xdotool(&["getactivewindow"]) == window);

    // The page's clock and the trail's are the same. The click that was already in the browser may still land.
    let steps = desktop.home.ego(&["spaces", "log", "job", "--json"]).json();
    let taken = &steps.as_array().unwrap().iter().find(|step| step["helper"] == "took over").unwrap()["atMs"];
    desktop.home.at_terminal(&["spaces", "give", "job"], "y\n").ok();
    let late =
        format!("await useOrCreateTaskSpace('job'); cliLog(await js('times.filter(time => time > {taken}).length'))");
    assert!(desktop.home.script("run", late).json().as_u64().unwrap() <= 1);
}

#[test]
fn desktop_window_of_an_idle_space_closes_and_the_agent_keeps_the_space() {
    let mut desktop = Desktop::start();
    desktop.home.set("EGO_BROWSER_IDLE", 2);
    let page = server().page("<title>Kept</title><input>");
    // The other space's draft keeps the browser running, whose end would hide the closing of the window.
    let script = format!(
        "await useOrCreateTaskSpace('draft'); await gotoAndWait('{page}', {{timeout: 100}}); await fillInput('input', 'text')
         await useOrCreateTaskSpace('forgotten'); await gotoAndWait('{page}')"
    );
    desktop.home.script("run", script).ok();
    let windows = |name| desktop.xdotool(&["search", "--name", name]).lines().count();
    eventually("one window is left", || windows("forgotten") == 0 && windows("draft") == 1);
    // A window that was closed by hand takes its space within half a second.
    std::thread::sleep(Duration::from_secs(1));
    let back =
        desktop.home.script("run", "await useOrCreateTaskSpace('forgotten'); cliLog(await js('document.title'))");
    assert_eq!(back.ok(), "Kept");
    assert!(back.stderr.contains("was idle"), "{}", back.stderr);
}

#[test]
fn desktop_prompts_of_the_browser_are_named_and_answered() {
    run_script_in(&Desktop::start().home, "prompts", "");
}

#[test]
fn desktop_prompts_open_for_the_person() {
    let desktop = Desktop::start();
    let page = server().page(
        "<script>
           const ask = () => navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})
           ask().catch(error => window.ended = error.name)
         </script>",
    );
    let page = page.replace("127.0.0.1", "localhost");
    let script = format!(
        "await useOrCreateTaskSpace('job'); await openOrReuseTab('{page}')
         const before = await js('window.ended')
         await handOffTaskSpace(); await wait(1); await takeOverTaskSpace('job')
         cliLog([before, await js('window.ended')])"
    );
    // Only a request that the browser was showing is ended when the agent returns.
    assert_eq!(desktop.home.script("run", script).json(), serde_json::json!([null, "NotAllowedError"]));
}

/// Stands in for `notify-send`, and gives a function that reads the last notification.
fn record_notifications(desktop: &mut Desktop) -> impl Fn() -> String + use<> {
    let (folder, notified) = (desktop.home.work.clone(), desktop.home.work.join("notified"));
    fs::write(folder.join("notify-send"), format!("#!/bin/sh\necho \"$@\" > '{}'", notified.display())).unwrap();
    fs::set_permissions(folder.join("notify-send"), fs::Permissions::from_mode(0o755)).unwrap();
    desktop.home.set("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    move || fs::read_to_string(&notified).unwrap_or_default()
}

#[test]
fn desktop_hand_off_calls_the_person_takes_their_keys_and_ends_with_its_window() {
    let mut desktop = Desktop::start();
    let notified = record_notifications(&mut desktop);
    let page = server().page("<input oninput=\"fetch('/_echo?typed-in-window-' + value)\">");
    let script = format!(
        "await useOrCreateTaskSpace('bank'); await gotoAndWait('{page}', {{timeout: 100}})
         await click('input'); await handOffTaskSpace()"
    );
    desktop.home.script("run", script).ok();
    eventually("the desktop is told", || notified().contains("needs you: bank"));
    eventually("the window is in front", || desktop.front().contains("The agent needs you"));
    // A window that is not drawn yet misses a key.
    eventually("a key reaches the page", || {
        desktop.xdotool(&["type", "k"]);
        !server().received("typed-in-window-k").is_empty()
    });

    desktop.xdotool(&["key", "alt+F4"]);
    eventually("the space has closed", || desktop.home.ego(&["spaces", "--json"]).json() == serde_json::json!([]));
    desktop.home.script("run", "await useOrCreateTaskSpace('bank')").fails(3, "The person closed");

    // Closing the window of a finished job blocks neither its profile nor its name.
    let script = format!(
        "await useOrCreateTaskSpace('next job'); await gotoAndWait('{page}', {{timeout: 100}})
         await completeTaskSpace('next job', {{keep: true}})"
    );
    desktop.home.script("run", script).ok();
    eventually("its window is in front", || {
        desktop.xdotool(&["search", "--name", "^next job .* finished", "windowactivate"]);
        desktop.front().contains("has finished")
    });
    desktop.xdotool(&["key", "alt+F4"]);
    eventually("that space has closed", || desktop.home.ego(&["spaces", "--json"]).json() == serde_json::json!([]));
    desktop.home.script("run", "await useOrCreateTaskSpace('next job')").ok();
}

#[test]
fn desktop_window_comes_forward_with_a_held_write_and_takes_the_answer() {
    let mut desktop = Desktop::start();
    let notified = record_notifications(&mut desktop);
    desktop.home.ego(&["writes", "mode", "ask"]).ok();
    approvals::hold(&desktop.home, &approvals::shop("window"), "Place order");
    eventually("the desktop is told", || notified().contains("needs you: shop"));
    eventually("the window is in front", || desktop.front().contains("needs your approval"));
    let (window, orders) = (desktop.xdotool(&["getactivewindow"]), || server().received("window-order").len());
    // The button takes no press until it has been on view for a moment.
    eventually("Approve is pressed", || {
        desktop.xdotool(&["mousemove", "--window", &window, "1200", "215", "click", "1", "sleep", "0.6"]);
        orders() > 0
    });
    desktop.home.script("run", "await useOrCreateTaskSpace('shop'); await waitForApproval({timeout: 100})").ok();
    eventually("the window has made way", || desktop.front() == "editor");
    assert_eq!(orders(), 1);
}
