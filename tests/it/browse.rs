//! `browse`: the JSON action spec.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Home, Running, eventually, is_alive, process::Ran, server, signal};

const FORM: &str = r#"<title>Order</title><form action="/_echo">
<input id=name name=browse-name><input id=note name=note value=pre>
<select name=size><option value=s>Small<option value=l>Large</select>
<input type=checkbox name=gift><input type=checkbox name=spam checked><input type=hidden name=seen>
<p id=tip onmouseenter="seen.value += 'hover'">Tip</p>
<button type=button onclick="setTimeout(() => late.hidden = false, 50)">Show more</button><b id=late hidden>Late</b>
<div id=pane style="height: 50px; overflow: auto" onscrollend="seen.value += '.pane'"><p style="height: 900px"></div>
<button>Order</button></form><p style="height: 3000px"><script>
const seen = document.forms[0].seen
addEventListener('scroll', () => scrollY == 800 && (seen.value += '.page'))</script>"#;

/// Shows what the site remembers, and remembers the fragment.
const MEMORY: &str = "<body><script>
if (location.hash) { document.cookie = 'browse=' + location.hash.slice(1); localStorage.browse = location.hash.slice(1) }
document.body.append(`${document.cookie.match(/browse=(\\w+)/)?.[1]} ${localStorage.browse}`)</script>";

fn start(home: &Home, spec: &Value) -> Running {
    Running::start(&mut home.command(&["browse", &spec.to_string()]), "")
}

#[track_caller]
fn browse(home: &Home, spec: Value) -> Value {
    let report = start(home, &spec).finish().json();
    assert_eq!(report["ok"], true);
    report
}

#[track_caller]
fn failure(ran: Ran, status: i32, phrase: &str) -> Value {
    let report: Value = serde_json::from_str(&ran.fails(status, phrase).stdout).unwrap();
    assert_eq!(report["ok"], false);
    assert!(report["error"]["message"].as_str().unwrap().contains(phrase));
    report
}

fn png_size(path: &Value) -> (u32, u32) {
    let bytes = fs::read(path.as_str().unwrap()).unwrap();
    let number = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap());
    (number(16), number(20))
}

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn browse_takes_all_eleven_actions() {
    let actions = json!([
        { "type": "goto", "url": server().page(FORM) },
        { "type": "fill", "selector": "#name", "value": "Ada" },
        { "type": "type", "selector": "#note", "value": "fix" },
        { "type": "select", "selector": "select", "value": "l" },
        { "type": "check", "selector": "input[name=gift]" },
        { "type": "uncheck", "selector": "input[name=spam]" },
        { "type": "hover", "selector": "#tip" },
        { "type": "click", "selector": "text=Show more" },
        { "type": "wait", "selector": "#late" },
        { "type": "scroll", "selector": "#pane", "y": 200 },
        { "type": "wait", "selector": "body:has([name=seen][value*=pane])" },
        { "type": "scroll", "y": 800 },
        { "type": "wait", "ms": 1 },
        { "type": "press", "selector": "#name", "key": "Enter" },
    ]);
    let report = browse(Home::shared(), json!({ "url": server().page("Start"), "actions": actions }));
    let sent = "browse-name=Ada&note=prefix&size=l&gift=on&seen=hover.pane.page";
    assert_eq!(report["url"], server().url(&format!("_echo?{sent}")));
    assert_eq!(server().received(sent).len(), 1);
}

#[test]
fn browse_reports_the_page_with_selectors_that_work() {
    let url = server().page(
        "<title>Shop</title><h1>Tea</h1><p hidden>Secret</p><button id=signin>Sign in</button><button hidden>No</button>
         <li>Green <button onclick='document.title = `green`'>Buy</button>
         <li>Black <button onclick='document.title = `black`'>Buy</button><p style='height: 2000px'>",
    );
    let report = browse(Home::shared(), json!({ "url": url }));
    assert_eq!(
        (&report["title"], &report["cookies"], &report["downloads"]),
        (&json!("Shop"), &Value::Null, &json!([]))
    );
    assert!(report["text"].as_str().is_some_and(|text| text.contains("Tea") && !text.contains("Secret")));
    assert_eq!(
        report["snapshot"][0],
        json!({ "ref": "e1", "role": "button", "name": "Sign in", "selector": "#signin" })
    );
    assert_eq!((count(&report["snapshot"]), png_size(&report["screenshot"])), (3, (1280, 720)));

    let click = json!([{ "type": "click", "selector": report["snapshot"][2]["selector"] }]);
    let viewport = json!({ "width": 500, "height": 400 });
    let spec = json!({ "url": url, "actions": click, "extract": "li", "viewport": viewport, "full_page": true });
    let report = browse(Home::shared(), spec);
    assert_eq!((&report["title"], &report["text"]), (&json!("black"), &json!("Green Buy\nBlack Buy")));
    assert!(matches!(png_size(&report["screenshot"]), (450..=500, 2000..)));

    let spec = json!({ "url": url, "extract": "html", "screenshot": false, "snapshot": false, "events": false });
    let report = browse(Home::shared(), spec);
    assert!(report["text"].as_str().unwrap().contains("<p hidden=\"\">Secret</p>"));
    assert!(["screenshot", "snapshot", "events"].iter().all(|part| report.get(part).is_none()));
}

#[test]
fn browse_reports_events_cookies_and_downloads_within_limits() {
    let url = server().page(
        "<a href='/_download?name=report.csv&body=a,b' onclick='confirm(`Sure?`)'>Export</a><script>
         document.cookie = 'flavour=mint'
         for (let i = 0; i < 250; i++) console.log('line', i), document.write(`<button>B${i}</button>`)
         fetch('/_status?code=404'); fetch('/_hang', { signal: AbortSignal.timeout(1) }).catch(() => {})
         throw new Error('boom')</script>",
    );
    let export = json!([{ "type": "click", "selector": "a" }]);
    let report = browse(Home::shared(), json!({ "url": url, "actions": export, "cookies": true }));
    let events = &report["events"];
    assert_eq!((count(&report["snapshot"]), count(&events["console"])), (60, 50));
    assert!(events["console"].to_string().contains(r#"{"type":"log","text":"line 249"}"#));
    assert_eq!(events["page_errors"], json!([{ "message": "Error: boom" }]));
    assert!(events["network"].to_string().contains(r#"code=404","type":"fetch","status":404"#));
    assert!(events["request_failed"].to_string().contains("_hang"), "{events}");
    assert_eq!((&report["cookies"][0]["name"], &report["cookies"][0]["value"]), (&json!("flavour"), &json!("mint")));
    assert_eq!(report["downloads"][0]["suggested_filename"], "report.csv");
    assert_eq!(fs::read_to_string(report["downloads"][0]["path"].as_str().unwrap()).unwrap(), "a,b");
    assert!(report["notes"].to_string().contains("Sure?"));

    let spec = json!({ "url": url, "actions": export, "downloads": false, "snapshot_limit": 900, "event_limit": 3 });
    let report = browse(Home::shared(), spec);
    let counts = [&report["snapshot"], &report["events"]["console"], &report["downloads"]].map(count);
    assert_eq!(counts, [200, 3, 0]);
}

#[test]
fn browse_fails_with_the_step_and_the_page_as_it_stood() {
    let url = server().page("<title>Form</title><input oninput='out.value = value'><output id=out></output>");
    let actions = json!([
        { "type": "fill", "selector": "input", "value": "so far" },
        { "type": "click", "selector": "#absent" },
        { "type": "goto", "url": server().url("_echo?browse-never") },
    ]);
    let ran = start(Home::shared(), &json!({ "url": url, "actions": actions, "timeout_ms": 4000 })).finish();
    let report = failure(ran, 1, "matched 0");
    assert_eq!(report["step"], json!({ "index": 1, "type": "click", "selector": "#absent" }));
    assert_eq!((&report["title"], &report["text"], count(&report["snapshot"])), (&json!("Form"), &json!("so far"), 1));
    assert!(Path::new(report["screenshot"].as_str().unwrap()).exists());
    assert!(server().received("browse-never").is_empty());

    let report = failure(start(Home::shared(), &json!({ "url": url, "extract": "[" })).finish(), 1, "valid selector");
    assert_eq!((&report["step"]["type"], count(&report["snapshot"])), (&json!("read"), 1));
    assert_eq!(
        browse(Home::shared(), json!({ "url": "data:text/html,<p>a b<p>c", "extract": "text=b" }))["text"],
        "a b"
    );

    let ran = start(Home::shared(), &json!({ "url": server().url("_hang"), "timeout_ms": 300 })).finish();
    assert_eq!(failure(ran, 1, "did not answer")["step"], json!({ "type": "open" }));
}

#[test]
fn browse_never_repeats_an_action_that_a_dialog_interrupted() {
    let fill = |on_cancel: &str| {
        let url = server().page(&format!(
            "<input type=date onchange=\"out.value++; if (!confirm('Book?')) {{ {on_cancel} }}\"><output id=out>0</output>"
        ));
        let actions = json!([{ "type": "fill", "selector": "input", "value": "2031-05-04" }]);
        let ran = start(Home::shared(), &json!({ "url": url, "actions": actions, "extract": "#out" })).finish();
        serde_json::from_str::<Value>(&ran.stdout).unwrap()
    };
    let kept = fill("");
    assert_eq!((&kept["text"], &kept["ok"]), (&json!("1"), &json!(true)), "{kept}");
    let undone = fill("this.value = ''");
    assert_eq!(undone["text"], "1", "{undone}");
    assert!(undone["notes"].to_string().contains("Book?"));
}

#[test]
fn browse_acts_once_past_dialogs_that_were_open_before() {
    let url = server().page(
        "<button onclick='alert(1); alert(2); alert(3)'>Warn</button><input oninput='out.value += value'><output id=out>",
    );
    let actions =
        json!([{ "type": "click", "selector": "button" }, { "type": "fill", "selector": "input", "value": "once" }]);
    assert_eq!(browse(Home::shared(), json!({ "url": url, "actions": actions, "extract": "#out" }))["text"], "once");
}

#[test]
fn browse_advises_on_an_ambiguous_selector_in_its_own_terms() {
    let url = server().page("<button>One</button><button>Two</button>");
    let ran = start(Home::shared(), &json!({ "url": url, "actions": [{ "type": "click", "selector": "button" }] }));
    let report = failure(ran.finish(), 1, "button matched 2 elements. Use a selector from the snapshot");
    assert_eq!(Vec::from_iter(report["error"].as_object().unwrap().keys()), ["code", "kind", "message"]);
}

#[test]
fn browse_refuses_a_bad_spec_before_it_starts_anything() {
    let home = Home::private();
    let with = |fields: &str| format!(r#"{{"url": "about:blank", {fields}}}"#);
    let action = |action: &str| with(&format!(r#""actions": [{action}]"#));
    for (spec, phrase) in [
        (String::new(), "one JSON object"),
        ("[]".into(), "one JSON object"),
        ("{}".into(), "url is required"),
        (with(r#""fullPage": true"#), "unknown field `fullPage`"),
        (with(r#""timeout_ms": "1""#), "timeout_ms"),
        (with(r#""viewport": {"width": 0}"#), "from 1 to 10000"),
        (with(r#""user_data_dir": "x""#), "EGO_BROWSER_USER_DATA_DIR"),
        (with(r#""cdp_url": "x""#), "EGO_BROWSER_CDP_URL"),
        (with(r#""profile": "session""#), "needs a session_id"),
        (with(r#""session_id": "../x""#), "never a path"),
        (with(r#""session_id": "a", "tab_id": "..""#), "never a path"),
        (with(r#""tab_id": "a""#), "tab_id needs"),
        (action(r#"{"type": "tap"}"#), "actions[0].type: unknown variant `tap`"),
        (action(r#"{"type": "fill", "selector": "a"}"#), "actions[0]: fill needs value"),
        (action(r#"{"type": "click", "selector": "a", "ms": 1}"#), "click takes no ms"),
        (action(r#"{"type": "wait"}"#), "either ms or selector"),
        (action(r#"{"type": "click", "ref": "e1"}"#), "session_id and tab_id"),
    ] {
        failure(home.ego(&["browse", &spec]), 2, phrase);
    }
    assert!(home.status()["daemonPid"].is_null());
    for (profile, variable) in [("user-attached", "EGO_BROWSER_USER_DATA_DIR"), ("remote-cdp", "EGO_BROWSER_CDP_URL")] {
        failure(start(&home, &json!({ "url": "about:blank", "profile": profile })).finish(), 1, variable);
    }
}

#[test]
fn browse_reads_standard_input_as_editors_save_it() {
    let text = "\u{feff}{\r\n \"url\": \"data:text/html;charset=utf-8,é\",\r\n \"screenshot\": false, \"timeout_ms\": 3e4\r\n}\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(Running::start(&mut Home::shared().command(&["browse"]), bytes).finish().json()["text"], "é");
    }
}

#[test]
fn browse_keeps_each_profile_to_itself_and_a_session_over_a_restart() {
    let (home, url) = (Home::private(), server().page(MEMORY));
    let visit = |session: Option<&str>, fragment: &str| {
        let spec = json!({ "url": format!("{url}{fragment}"), "session_id": session, "screenshot": false });
        browse(&home, spec)["text"].take()
    };
    let nothing = "undefined undefined";
    home.script("run", format!("await useOrCreateTaskSpace('own'); await gotoAndWait('{url}#person')")).ok();
    assert_eq!([visit(None, "#once"), visit(None, "")], ["once once", nothing]);
    assert_eq!(count(&home.ego(&["spaces", "--json"]).json()), 1);
    assert_eq!([visit(Some("a"), ""), visit(Some("a"), "#a"), visit(Some("A"), "")], [nothing, "a a", nothing]);
    home.ego(&["stop"]).ok();
    assert_eq!(visit(Some("a"), ""), "a a");

    let browser_of_a = || {
        let browsers = home.status()["browsers"].take();
        browsers.as_array().unwrap().iter().find(|browser| browser["profile"] == "session+a")?["pid"].as_u64()
    };
    assert_eq!(["b", "c", "d", "e"].map(|session| visit(Some(session), "")), [nothing; 4]);
    eventually("the browser that was idle longest has closed", || browser_of_a().is_none());
    assert_eq!(visit(Some("a"), ""), "a a");

    let browser = browser_of_a().unwrap() as u32;
    let close = json!({ "op": "close", "session_id": "a" });
    assert_eq!(
        [browse(&home, close.clone()), browse(&home, close)].map(|report| report["closed"] == true),
        [true, false]
    );
    assert!(!is_alive(browser) && !home.path.join("profiles/session+a").exists());
    assert_eq!(visit(Some("a"), ""), nothing);
}

#[test]
fn browse_returns_to_a_saved_tab_and_its_refs() {
    let home = Home::private();
    let url = server().page(
        "<title>Saved</title><input><button onclick='this.after(`Sent`)'>Go</button><script>console.log(1)</script>",
    );
    let in_tab = |tab: &str, mut spec: Value| {
        (spec["profile"], spec["session_id"], spec["tab_id"]) = ("session".into(), "s".into(), tab.into());
        spec
    };
    let click = |name: &str| json!({ "actions": [{ "type": "click", "ref": name }] });
    let tabs = || browse(&home, json!({ "op": "tabs", "session_id": "s" }))["tabs"].take();
    failure(start(&home, &in_tab("one", json!({}))).finish(), 1, "Give a url");
    assert_eq!(browse(&home, in_tab("one", json!({ "url": url })))["snapshot"][1]["name"], "Go");
    browse(&home, in_tab("two", json!({ "url": url })));
    let report = browse(&home, in_tab("one", click("e2")));
    assert_eq!((&report["text"], &report["events"]["console"]), (&json!("GoSent"), &json!([])));
    assert_eq!(browse(&home, in_tab("two", json!({})))["text"], "Go");
    failure(start(&home, &in_tab("one", click("e9"))).finish(), 1, "fresh snapshot");

    home.ego(&["stop"]).ok();
    let click_again = in_tab("one", json!({ "ref": "e2", "actions": [{ "type": "click" }] }));
    assert_eq!(failure(start(&home, &click_again).finish(), 1, "was reloaded")["text"], "Go");
    assert_eq!(browse(&home, click_again)["text"], "GoSent");
    assert_eq!(count(&tabs()), 2);
    browse(&home, in_tab("two", json!({ "op": "close" })));
    assert_eq!(tabs(), json!([{ "tab_id": "one", "url": url, "title": "Saved" }]));
    assert_eq!(home.ego(&["spaces", "--json"]).json()[0]["recentTabTitles"], json!(["Saved"]));

    let mut elsewhere = in_tab("one", click("e2"));
    elsewhere["url"] = server().page("<button>Go</button>").into();
    failure(start(&home, &elsewhere).finish(), 1, "has left the page");
}

#[test]
fn browse_ends_at_a_takeover_and_leaves_nothing_when_killed() {
    let home = Home::private();
    let waiting = |mark: &str| {
        let actions = json!([{ "type": "wait", "ms": 600_000 }]);
        let running = start(&home, &json!({ "url": server().url(&format!("_echo?{mark}")), "actions": actions }));
        eventually("the page is open", || !server().received(mark).is_empty());
        running
    };
    signal(waiting("browse-killed").pid(), "KILL");
    eventually("its space is gone", || home.status()["spaces"] == 0);

    let running = waiting("browse-taken");
    home.ego(&["spaces", "take", "browse"]).ok();
    assert!(failure(running.finish(), 3, "user is controlling").get("text").is_none());
    assert_eq!(home.status()["spaces"], 1);
}
