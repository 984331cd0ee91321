//! Browsers that the operator supplies: a running Chromium, chromedriver, and a user-data folder.

use std::fs;

use serde_json::json;

use crate::support::{Home, accounts::Accounts, browsers::Listening, eventually, javascript, server};

/// A running Chromium that saves downloads in the test's own folder.
fn their_browser(home: &Home, first_tab: &str) -> Listening {
    let folder = home.work.join("their browser");
    fs::create_dir_all(folder.join("Default")).unwrap();
    let preferences = json!({ "download": { "default_directory": home.work.join("their downloads") } });
    fs::write(folder.join("Default/Preferences"), preferences.to_string()).unwrap();
    let browser = Listening::chromium(&folder, &[first_tab]);
    eventually("their tab is open", || browser.tabs() == [first_tab]);
    browser
}

#[test]
fn remote_cdp_passes_the_hard_cases() {
    let mut home = Home::private();
    let browser = their_browser(&home, "about:blank");
    home.set("EGO_BROWSER_CDP_URL", browser.url());
    javascript::run_cases_in(&home);
    let browsers = &home.status()["browsers"];
    let version = &browsers[0]["version"];
    assert_eq!(*browsers, json!([{ "profile": "remote-cdp", "pid": null, "program": null, "version": version }]));
    assert_eq!(browser.tabs(), ["about:blank"]);
}

#[test]
fn remote_cdp_goes_back_to_a_cached_page() {
    let mut home = Home::private();
    let browser = their_browser(&home, "about:blank");
    home.set("EGO_BROWSER_CDP_URL", browser.url());
    javascript::run_script_in(&home, "navigation", "history goes back");
}

#[test]
fn remote_webdriver_passes_the_hard_cases() {
    let mut home = Home::private();
    let driver = Listening::chromedriver(&home.work);
    home.set("EGO_BROWSER_WEBDRIVER_URL", driver.url());
    javascript::run_cases_in(&home);
    assert_eq!(driver.ask("GET", "/sessions")["value"], json!([]));
}

#[test]
fn remote_webdriver_gives_each_space_a_session() {
    let (mut home, site) = (Home::private(), Accounts::start());
    let driver = Listening::chromedriver(&home.work);
    home.set("EGO_BROWSER_WEBDRIVER_URL", driver.url());
    let sessions = || driver.ask("GET", "/sessions")["value"].as_array().unwrap().len();
    let (login, me) = (site.url("127.0.0.1", "login/alice"), site.url("127.0.0.1", "me"));
    let script = format!(
        "await useOrCreateTaskSpace('one'); await gotoAndWait({login:?}); cliLog(await httpGet({me:?}))
         cliLog((await useOrCreateTaskSpace('two')).profile); await gotoAndWait({me:?}); cliLog(await httpGet({me:?}))"
    );
    assert_eq!(home.script("run", script).ok(), "alice\nremote-webdriver\nnobody");
    assert_eq!(sessions(), 2);
    home.script("run", "await closeTaskSpace('one')").ok();
    assert_eq!(sessions(), 1);
    home.ego(&["stop"]).ok();
    assert_eq!(sessions(), 0);
}

#[test]
fn remote_cdp_leaves_the_owners_tabs_downloads_and_cookies_alone() {
    let (mut home, site) = (Home::private(), Accounts::start());
    let (login, me) = (site.url("127.0.0.1", "login/alice"), site.url("127.0.0.1", "me"));
    let browser = their_browser(&home, &login);
    eventually("the owner is signed in", || site.welcomed() == 1);
    home.set("EGO_BROWSER_CDP_URL", browser.ask("GET", "/json/version")["webSocketDebuggerUrl"].as_str().unwrap());
    let page = server().page(&format!(
        "<a id=popup target=_blank href={me}>me</a> <a id=tab href={me}?tab>me</a>
         <a id=file target=_blank href='/_download?name=ours.txt&body=ours'>file</a>"
    ));
    let script = format!(
        "await useOrCreateTaskSpace('guest'); await gotoAndWait({page:?})
         const {{ newTab }} = await click('#popup'); cliLog(await js('document.body.innerText', {{ tab: newTab.targetId }}))
         await js('document.body.onclick = () => close(); 0', {{ tab: (await click('#popup')).newTab.targetId }})
         cliLog((await click([10, 10], {{ tab: (await listTabs())[2].targetId }})).tabClosed)
         await click('#tab', {{ modifiers: ['Control'] }})
         await click('#file'); cliLog(await readFile((await waitForDownload()).path))
         await useOrCreateTaskSpace('apart', {{ isolated: true }}); await gotoAndWait({page:?})
         await click('#file'); cliLog(await readFile((await waitForDownload()).path))"
    );
    assert_eq!(home.script("run", script).ok(), "alice\ntrue\nours\nours");

    let theirs = server().page("<a download=theirs.txt href='data:,theirs' id=a></a><script>a.click()</script>");
    browser.ask("PUT", &format!("/json/new?{theirs}"));
    eventually("their download is where they keep them", || home.work.join("their downloads/theirs.txt").exists());
    let tabs = "await useOrCreateTaskSpace('guest'); cliLog((await listTabs()).map(tab => tab.url).join(' '))";
    assert_eq!(home.script("run", tabs).ok(), format!("{page} {me} {me}?tab"));

    home.ego(&["stop"]).ok();
    let mut owners = [login, theirs];
    owners.sort();
    eventually("only the owner's tabs are left", || browser.tabs() == owners);
    let again =
        format!("await useOrCreateTaskSpace('guest'); await gotoAndWait({me:?}); cliLog(await httpGet({me:?}))");
    assert_eq!(home.script("run", again).ok(), "alice");
}

#[test]
fn remote_cdp_carries_files_over_tls_with_a_login() {
    let mut home = Home::private();
    let browser = their_browser(&home, "about:blank");
    let proxy = Listening::over_tls(&home.work, "tls-proxy.mjs", &[&browser.port.to_string()]);

    let bytes: Vec<u8> = (0..3_000_000u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    fs::write(home.work.join("photo é.png"), &bytes).unwrap();
    let page = server().page("<input type=file onchange='a.href = window.URL.createObjectURL(files[0]); a.download = a.text = files[0].name; document.title = files[0].type'><a id=a></a>");
    let script = format!(
        "await useOrCreateTaskSpace('far'); await gotoAndWait({page:?}); await uploadFile('input', 'photo é.png')
         await click('#a'); cliLog({{ ...await waitForDownload({{ timeout: 60 }}), type: (await pageInfo()).title }})"
    );
    home.set("EGO_BROWSER_CDP_URL", format!("https://operator:s%40cret@127.0.0.1:{}", proxy.port));
    let untrusted = home.script("run", &script);
    assert!(!untrusted.fails(1, "certificate").stderr.contains("cret"));
    home.ego(&["stop"]).ok();

    home.set("SSL_CERT_FILE", home.work.join("cert.pem").display());
    let saved = home.script("run", &script).json();
    assert_eq!((&saved["suggestedFilename"], &saved["type"]), (&json!("photo é.png"), &json!("image/png")));
    assert!(fs::read(saved["path"].as_str().unwrap()).unwrap() == bytes);
    home.script("run", "await useOrCreateTaskSpace('far'); await uploadFile('input', '.')").fails(1, "only files");
}

#[test]
fn remote_user_data_folder_is_joined_or_started() {
    let (mut home, site) = (Home::private(), Accounts::start());
    let (login, me) = (site.url("127.0.0.1", "login/alice"), site.url("127.0.0.1", "me"));
    let (browser, folder) = (their_browser(&home, &login), home.work.join("their browser"));
    eventually("the owner is signed in", || site.welcomed() == 1);
    home.set("EGO_BROWSER_USER_DATA_DIR", folder.display());
    let script = format!(
        "await useOrCreateTaskSpace('theirs', {{ profile: 'user-attached' }}); await gotoAndWait({me:?})
         cliLog(await httpGet({me:?}), (await listTabs()).length)"
    );
    assert_eq!(home.script("run", &script).ok(), "alice 1");
    home.ego(&["stop"]).ok();

    fs::remove_file(folder.join("DevToolsActivePort")).unwrap();
    home.script("run", &script).fails(1, "Ask the person to close it");
    assert_eq!(browser.tabs(), [login]);
    drop(browser);
    // Its restored tab would sign in afresh.
    fs::remove_dir_all(folder.join("Default/Sessions")).unwrap();
    assert_eq!(home.script("run", &script).ok(), "alice 1");
    assert!(home.status()["browsers"][0]["pid"].is_u64());
    assert_eq!(home.script("run", "cliLog((await useOrCreateTaskSpace('ours')).profile)").ok(), "default");
}

#[test]
fn remote_profiles_serve_browse() {
    let (mut home, site) = (Home::private(), Accounts::start());
    let login = site.url("127.0.0.1", "login/alice");
    let browser = their_browser(&home, &login);
    eventually("the owner is signed in", || site.welcomed() == 1);
    home.set("EGO_BROWSER_USER_DATA_DIR", home.work.join("their browser").display());
    home.set("EGO_BROWSER_CDP_URL", browser.ask("GET", "/json/version")["webSocketDebuggerUrl"].as_str().unwrap());
    for (profile, is_signed_in) in [("remote-cdp", true), ("user-attached", true), ("isolated", false)] {
        let spec = json!({ "url": site.url("127.0.0.1", "me"), "profile": profile });
        let report = home.ego(&["browse", &spec.to_string()]).json();
        assert_eq!(report["text"] == "alice", is_signed_in, "{report}");
    }
    assert_eq!(browser.tabs(), [login]);
}

#[test]
fn remote_profiles_name_what_is_missing() {
    let mut home = Home::private();
    for (profile, variable) in
        [("remote-cdp", "CDP_URL"), ("user-attached", "USER_DATA_DIR"), ("remote-webdriver", "WEBDRIVER_URL")]
    {
        let script = format!("await useOrCreateTaskSpace('x', {{ profile: {profile:?} }})");
        home.script("run", script).fails(1, &format!("EGO_BROWSER_{variable}"));
    }
    let open = "await newTaskSpace('x'); await newTab('about:blank')";
    home.set("EGO_BROWSER_WEBDRIVER_URL", server().url("no-grid"));
    home.script("run", open).fails(1, "EGO_BROWSER_WEBDRIVER_URL (127.0.0.1:");
    home.set("EGO_BROWSER_CDP_URL", server().url("no-browser?key=hush"));
    assert!(!home.script("run", open).fails(1, "HTTP 404").stderr.contains("hush"));
    home.set("EGO_BROWSER_CDP_URL", "9222");
    home.script("run", open).fails(1, "must begin with http://");
}
