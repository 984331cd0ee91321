//! A profile that the person has confined to some sites. The test server is both the allowed site and the other one.

use std::{fs, net::UdpSocket};

use serde_json::json;

use crate::support::{Home, server, tests_path};

/// Runs `tests/fixtures/confinement/attempts.js`, and gives the attempts that reached the other site.
fn attempts_that_arrive(home: &Home, mark: &str, options: &str) -> Vec<String> {
    let stun = UdpSocket::bind("127.0.0.1:0").unwrap();
    let settings = json!({
        "inside": server().cross_url(""),
        "outside": server().url(&format!("_echo?{mark}=")),
        "stun": stun.local_addr().unwrap(),
    });
    let attempts = fs::read_to_string(tests_path("fixtures/confinement/attempts.js")).unwrap();
    let script = format!("await newTaskSpace({mark:?}, {options}); const settings = {settings};{attempts}");
    home.script("run", script).ok();
    let requests = server().received(&format!("/_echo?{mark}="));
    let direct = requests.iter().filter(|request| request.headers["host"].starts_with("127.0.0.1"));
    let mut arrived: Vec<_> = direct.map(|request| request.url.split_once('=').unwrap().1.to_owned()).collect();
    stun.set_nonblocking(true).unwrap();
    arrived.extend(stun.recv(&mut [0; 512]).map(|_| "webrtc".to_owned()));
    arrived.sort();
    arrived.dedup();
    arrived
}

#[test]
fn confinement_stops_every_kind_of_request() {
    let home = Home::private();
    let all = "cdp-navigate cdp-resource cdp-target fetch frame goto image popup redirect service-worker webrtc websocket worker";
    assert_eq!(attempts_that_arrive(&home, "free", "{}").join(" "), all);
    home.ego(&["profiles", "confine", "default", "localhost"]).ok();
    assert_eq!(attempts_that_arrive(&home, "confined", "{}"), [""; 0]);
    assert_eq!(attempts_that_arrive(&home, "confined-apart", "{isolated: true}"), [""; 0]);
}

#[test]
fn confinement_covers_files_and_stored_logins_and_only_the_person_loosens_it() {
    let home = Home::private();
    let run = |steps: &str| home.script("run", format!("await useOrCreateTaskSpace('work');{steps}"));
    let (inside, outside) = (server().url("_echo"), server().cross_url("_cookie?set=secret%3D1"));
    fs::write(home.work.join("note.txt"), "private").unwrap();
    let file = url::Url::from_file_path(home.work.join("note.txt")).unwrap().to_string();
    run(&format!("await gotoAndWait({outside:?}); await newTab({file:?}); await newTab({inside:?})")).ok();

    home.ego(&["profiles", "confine", "default", "127.0.0.1", "example.test"]).ok();
    let tabs = run("cliLog((await listTabs()).map(tab => tab.url).join(' '))");
    assert!(tabs.ok().contains(&inside) && !tabs.ok().contains("file:"), "{tabs:?}");
    assert!(tabs.stderr.contains("confined this profile to 127.0.0.1, example.test"));
    for step in [
        format!("gotoAndWait({file:?})"),
        format!("cdp('Page.navigate', {{ url: 'view-source:' + {file:?} }})"),
        "newTab('chrome://version')".into(),
        format!("cdp('Network.getCookies', {{ urls: [{outside:?}] }})"),
        "cdp('DOMStorage.getDOMStorageItems', { storageId: { storageKey: 'http://localhost/', isLocalStorage: true } })".into(),
        format!("mockRequests({outside:?}, {{ body: '' }})"),
        "acceptCertificate('localhost')".into(),
        "cdp('Fetch.fulfillRequest', { requestId: '1', responseCode: 200 })".into(),
    ] {
        run(&format!("await {step}")).fails(1, "is refused. The person has confined");
    }
    let mocked = format!(
        "await gotoAndWait({inside:?}); await mockRequests('*', {{ body: 'made up' }})
         for (const url of [{inside:?}, {outside:?}]) cliLog(await js(`fetch('${{url}}').then(it => it.text(), it => it.name)`))
         await unmockRequests()"
    );
    assert_eq!(run(&mocked).ok(), "made up\nTypeError");
    run(&format!("await gotoAndWait({:?})", server().url(&format!("_redirect?to={outside}"))))
        .fails(1, "outside the sites");

    home.ego(&["profiles", "confine", "default", "127.0.0.1"]).ok();
    home.ego(&["profiles", "confine", "default", "127.0.0.1", "localhost"]).fails(1, "Only the person");
    home.ego(&["profiles", "unconfine", "default"]).fails(1, "Only the person");
    home.ego(&["profiles", "confine", "default", "a.test,EXCLUDE *"]).fails(2, "is not a site");
    assert_eq!(home.at_terminal(&["profiles", "unconfine", "default"], "n\n").status, Some(1));
    home.ego(&["stop"]).ok();
    let leave = format!("await gotoAndWait({outside:?})");
    run(&leave).fails(1, "is refused");
    home.at_terminal(&["profiles", "unconfine", "default"], "y\n").ok();
    run(&leave).ok();
}

#[test]
fn confinement_closes_a_page_that_needs_no_network() {
    let home = Home::private();
    let run = |steps: String| home.script("run", format!("await useOrCreateTaskSpace('work');{steps}"));
    let (inside, outside) = (server().url("_echo"), server().cross_url("confinement/offline"));
    let install =
        "navigator.serviceWorker.register('worker.js').then(() => navigator.serviceWorker.ready).then(() => 0)";
    let start = server().cross_url("confinement/index.html");
    run(format!("await gotoAndWait({start:?}); await js({install:?}); await gotoAndWait({inside:?})")).ok();
    home.ego(&["profiles", "confine", "default", "127.0.0.1"]).ok();
    let left = run(format!(
        "await snapshotText(); await js(`location = {outside:?}`).catch(() => {{}})
         await waitForUrl('never', {{ timeout: 30 }}).catch(error => cliLog(error.code))
         cliLog(await listTabs())"
    ));
    assert_eq!(left.ok(), "tab_closed\n[]");
}

#[test]
fn confinement_to_loopback_keeps_the_dashboard_shut() {
    let home = Home::private();
    home.ego(&["profiles", "confine", "default", "127.0.0.1"]).ok();
    let open = |url: &str| {
        home.script(
            "run",
            format!("await useOrCreateTaskSpace('work'); await cdp('Page.navigate', {{ url: {url:?} }}).then(cliLog)"),
        )
    };
    assert!(!open(&server().url("_echo")).ok().contains("errorText"));
    let link = home.at_terminal(&["dashboard"], "");
    let dashboard = link.ok().split('#').next().unwrap();
    let redirected = open(&server().url(&format!("_redirect?to={dashboard}")));
    assert!(redirected.ok().contains("ERR_NAME_NOT_RESOLVED"), "{redirected:?}");
}
