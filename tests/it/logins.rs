//! Imports from a separate Chromium, and the profiles that they make.

#[cfg(target_os = "linux")]
mod crashes;
#[cfg(target_os = "linux")]
mod google;
#[cfg(target_os = "linux")]
mod keyring;
#[cfg(target_os = "linux")]
mod plain_browser;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::support::{Home, accounts::Accounts, browsers::Listening, eventually, server};

const HOST: &str = "127.0.0.1";
const OTHER_HOST: &str = "localhost";

/// A user-data folder where Alice is signed in on two hosts in one profile, and Bob on one in another.
fn signed_in_browser(home: &Home, site: &Accounts) -> PathBuf {
    let folder = home.work.join("their browser");
    let people = [("Default", "Alice", &[HOST, OTHER_HOST][..]), ("Profile 1", "Bob", &[HOST])];
    for (profile, person, hosts) in people {
        let keep_sessions = json!({ "session": { "restore_on_startup": 1 } });
        fs::create_dir_all(folder.join(profile)).unwrap();
        fs::write(folder.join(profile).join("Preferences"), keep_sessions.to_string()).unwrap();
        let browser = Listening::chromium(&folder, &[&format!("--profile-directory={profile}"), "about:blank"]);
        for host in hosts {
            let before = site.welcomed();
            browser.ask("PUT", &format!("/json/new?{}", site.url(host, &format!("login/{}", person.to_lowercase()))));
            eventually("the person is signed in", || site.welcomed() > before);
        }
    }
    folder
}

/// Names the profiles as a Google sign-in would.
fn name_profiles(folder: &Path) {
    let file = folder.join("Local State");
    let mut state: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    for (profile, name) in [("Default", "Alice"), ("Profile 1", "Bob")] {
        let about = &mut state["profile"]["info_cache"][profile];
        (about["name"], about["user_name"]) = (json!(name), json!(format!("{}@example.test", name.to_lowercase())));
    }
    fs::write(file, state.to_string()).unwrap();
}

/// Who the server, local storage and IndexedDB each say is signed in, in a space.
fn identity(home: &Home, space: &str, options: Value, url: &str) -> String {
    let look =
        "async () => [document.body.innerText, localStorage.user, (await indexedDB.databases())[0]?.name].join('|')";
    let script = format!(
        "await useOrCreateTaskSpace({space:?}, {options}); await gotoAndWait({url:?}); cliLog(await js({:?}))",
        format!("({look})()")
    );
    home.script("run", script).ok().to_owned()
}

fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|it| (it.path().into(), fs::read(it.path()).unwrap()))
        .collect()
}

/// The files under `folder` that hold `text`, in UTF-8 or UTF-16.
fn files_with(folder: &Path, text: &str) -> Vec<PathBuf> {
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let has = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|it| it == part);
    let found = files(folder).into_iter().filter(|(_, bytes)| has(bytes, text.as_bytes()) || has(bytes, &wide));
    found.map(|(path, _)| path).collect()
}

/// A program that runs some shell lines, and then the browser with more flags.
#[cfg(unix)]
pub fn wrapped_browser(home: &Home, name: &str, first: &str, flags: &str) -> String {
    let (path, browser) = (home.work.join(name), ego_driver::Config::from_env().unwrap().find_browser().unwrap());
    fs::write(&path, format!("#!/bin/sh\n{first}\nexec '{}' \"$@\" {flags}\n", browser.display())).unwrap();
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    path.display().to_string()
}

#[test]
fn logins_of_two_people_are_imported_while_their_browser_runs() {
    let (home, site) = (Home::private(), Accounts::start());
    let folder = signed_in_browser(&home, &site);
    name_profiles(&folder);
    let from = folder.to_str().unwrap();
    let listed = home.ego(&["import", "list", "--from", from, "--json"]).json();
    assert_eq!((&listed[1]["id"], &listed[1]["email"]), (&json!("Profile 1"), &json!("bob@example.test")));
    assert!(home.ego(&["import", "list", "--from", from]).ok().contains("Alice  alice@example.test"));

    fs::remove_dir_all(folder.join("Default/Sessions")).unwrap();
    let me = site.url(HOST, "me");
    let running = Listening::chromium(&folder, &["--profile-directory=Default", &me]);
    eventually("their tab is open", || running.tabs().contains(&me));

    let add = |arguments: &[&str], answer| {
        home.at_terminal(&[&["import", "add", "--from", from], arguments].concat(), answer)
    };
    home.ego(&["import", "add", "Bob", "--from", from]).fails(1, "Only the person can import");
    let declined = add(&["Bob"], "n\n");
    assert!(declined.status == Some(1) && declined.stdout.contains("rotating tokens"), "{declined:?}");
    assert_eq!(home.ego(&["profiles", "--json"]).json()[0]["name"], "default");

    let bobs_files = files(&folder.join("Profile 1"));
    let report = add(&["bob@example.test"], "y\n");
    assert!(report.ok().contains("cookies: 1, for 127.0.0.1") && report.ok().contains("is the default"), "{report:?}");
    assert!(bobs_files == files(&folder.join("Profile 1")), "the source changed");
    assert!(add(&["Default", "--as", "alice"], "y\n").ok().contains("cookies: 2"));

    let (bob, alice) = ("bob|bob@127.0.0.1|mail of bob", "alice|alice@127.0.0.1|mail of alice");
    assert_eq!(identity(&home, "first import", json!({}), &me), bob);
    assert_eq!(identity(&home, "named", json!({ "profile": "alice" }), &me), alice);
    assert_eq!(identity(&home, "stranger", json!({ "isolated": true }), &me), "nobody||");
    let spaces = home.ego(&["spaces"]);
    assert!(spaces.ok().contains("bob (bob@example.test)"), "{spaces:?}");

    home.ego(&["profiles", "default", "alice"]).fails(1, "Only the person");
    home.at_terminal(&["profiles", "default", "alice"], "").ok();
    home.ego(&["stop"]).ok();
    assert_eq!(identity(&home, "new default", json!({}), &me), alice);
    assert_eq!(identity(&home, "first import", json!({}), &me), bob);

    // Bob's profile is running, and is replaced only when asked.
    assert!(add(&["Default", "--as", "bob"], "y\n").stdout.contains("--replace"));
    assert!(
        add(&["Default", "--as", "bob", "--replace", "--site", "example.test"], "y\n").stdout.contains("no logins")
    );
    assert_eq!(identity(&home, "first import", json!({}), &me), bob);
    add(&["Default", "--as", "bob", "--replace", "--site", OTHER_HOST], "y\n").ok();
    let leaked = files(&home.path.join("profiles/bob"))
        .into_iter()
        .find(|(_, bytes)| bytes.windows(9).any(|it| it == HOST.as_bytes()));
    assert_eq!(leaked.map(|(path, _)| path), None);
    assert_eq!(identity(&home, "first import", json!({}), &me), "nobody||");
    let elsewhere = site.url(OTHER_HOST, "me");
    assert_eq!(identity(&home, "first import", json!({}), &elsewhere), "alice|alice@localhost|mail of alice");
    assert_eq!(fs::read_dir(home.path.join("profiles")).unwrap().count(), 2, "a copy was left behind");
}

#[test]
fn logins_that_cannot_be_read_change_nothing() {
    let (home, site) = (Home::private(), Accounts::start());
    let folder = home.work.join("their browser");
    let browser = Listening::chromium(&folder, &[&site.url(HOST, "login/alice")]);
    eventually("the person is signed in", || site.welcomed() == 1);
    drop(browser);
    let from = folder.to_str().unwrap();
    let fails_with = |phrase: &str| {
        let ran = home.at_terminal(&["import", "add", "Default", "--from", from], "y\n");
        assert!(ran.status == Some(1) && ran.stdout.contains(phrase), "{ran:?}");
        assert_eq!(fs::read_dir(home.path.join("profiles")).unwrap().count(), 0);
        assert!(!home.path.join("profiles.json").exists());
    };

    // What a key that stays with the source looks like.
    let cookies = folder.join("Default/Cookies");
    let scramble = "UPDATE cookies SET encrypted_value = CAST('v11' || '0123456789abcdef' AS BLOB)";
    assert_eq!(rusqlite::Connection::open(&cookies).unwrap().execute(scramble, []).unwrap(), 1);
    fails_with("`ego-browser login` instead");
    fs::write(&cookies, "not a database, although it is long enough to have the header of one").unwrap();
    fails_with("is damaged");

    home.ego(&["import", "add", "Default", "--from", from, "--as", "../out"]).fails(2, "cannot name a profile");
    home.ego(&["import", "add", "Default", "--from", from, "--as", "remote-cdp"]).fails(2, "EGO_BROWSER_CDP_URL");
    home.ego(&["import", "add", "Carol", "--from", from]).fails(1, "import list");
    home.ego(&["import", "list", "--from", "."]).fails(1, "not a browser's user-data folder");
}

#[test]
fn logins_are_shared_by_spaces_and_hidden_from_isolated_ones() {
    let (home, site) = (Home::private(), Accounts::start());
    let visit = |space: &str, options: &str, path: &str| {
        let url = site.url(HOST, path);
        format!(
            "await useOrCreateTaskSpace({space:?}, {options}); await gotoAndWait({url:?}); cliLog(await js('document.body.innerText'));"
        )
    };
    let first = home.script("run", visit("one", "{}", "login/alice"));
    assert!(first.stderr.contains("`ego-browser import` or `ego-browser login`"), "{first:?}");

    let turns = (visit("one", "{}", "rotate") + &visit("two", "{}", "rotate")).repeat(3);
    let later = home.script("run", turns);
    assert_eq!((later.ok(), later.stderr.as_str()), (["alice"; 6].join("\n").as_str(), ""));

    let apart = "{isolated: true}";
    let script = visit("apart", apart, "me") + &visit("apart", apart, "login/mallory") + &visit("apart", apart, "me");
    assert_eq!(home.script("run", script + &visit("two", "{}", "me")).ok(), "nobody\n\nmallory\nalice");
    home.ego(&["stop"]).ok();
    let trace =
        files(&home.path.join("profiles")).into_iter().find(|(_, bytes)| bytes.windows(7).any(|it| it == b"mallory"));
    assert_eq!(trace.map(|(path, _)| path), None);
    let restarted = home.script("run", visit("three", "{}", "me"));
    assert_eq!((restarted.ok(), restarted.stderr.as_str()), ("alice", ""));
    home.script("run", "await useOrCreateTaskSpace('x', {profile: 'carol'})").fails(1, "profile not found");
}

#[cfg(unix)]
#[test]
fn logins_in_sqlite_storage_are_imported_and_device_bound_ones_are_named() {
    const SQLITE: &str = "--enable-features=DomStorageSqlite";
    let (mut home, site) = (Home::private(), Accounts::start());
    home.set("EGO_BROWSER_CHROMIUM", wrapped_browser(&home, "browser", "", SQLITE));
    let folder = home.work.join("their browser");
    let browser = Listening::chromium(&folder, &[SQLITE, &site.url(HOST, "login/alice")]);
    browser.ask("PUT", &format!("/json/new?{}", site.url(OTHER_HOST, "login/alice")));
    eventually("the person is signed in", || site.welcomed() == 2);
    eventually("their storage is on disk", || {
        let log = fs::read(folder.join("Default/LocalStorage-wal")).unwrap_or_default();
        [HOST, OTHER_HOST].iter().all(|host| String::from_utf8_lossy(&log).contains(&format!("alice@{host}")))
    });
    drop(browser);

    // Binding takes a hardware key, so these records are written by hand.
    let bound = rusqlite::Connection::open(folder.join("Default/Device Bound Sessions")).unwrap();
    bound
        .execute_batch(
            "CREATE TABLE IF NOT EXISTS dbsc_session_tbl (key TEXT PRIMARY KEY, proto BLOB);
             INSERT INTO dbsc_session_tbl VALUES ('https://bank.test', ''), ('https://unwanted.test', '')",
        )
        .unwrap();
    let preferences = json!({ "bound_session_credentials_bound_session_params": { "https://mail.test/": {} } });
    fs::write(folder.join("Default/Preferences"), preferences.to_string()).unwrap();

    let from = folder.to_str().unwrap();
    let add =
        ["import", "add", "Default", "--from", from, "--as", "a", "--site", OTHER_HOST, "www.bank.test", "mail.test"];
    let report = home.at_terminal(&add, "y\n");
    assert!(report.ok().contains("sites with local storage: 1"), "{report:?}");
    assert!(report.ok().contains("need `ego-browser login`: bank.test, mail.test\r"), "{report:?}");
    assert_eq!(files_with(&home.path.join("profiles"), HOST), [] as [PathBuf; 0]);
    let me = site.url(OTHER_HOST, "me");
    assert_eq!(identity(&home, "mail", json!({}), &me), "alice|alice@localhost|mail of alice");
}

#[test]
fn logins_profile_keeps_nothing_that_was_typed() {
    let home = Home::private();
    let profile = home.path.join("profiles/default/Default");
    let done = server().page("Thank you");
    let form = server().page(&format!(
        "<form action='{done}' method=post><input name=nickname><input name=card autocomplete=cc-number>
         <input name=secret type=password><button>Pay</button></form>"
    ));
    let (nickname, card, secret, token) = ("Quillfeather", "4111111111111111", "Marzipan-Harbour", "sunflower-7Qx");
    let icon = "data:image/png;base64,\
                iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    let pay = format!(
        "await useOrCreateTaskSpace('pay'); await gotoAndWait('{form}')
         for (const [name, text] of [['nickname', '{nickname}'], ['card', '{card}'], ['secret', '{secret}']]) {{
           await click(`[name=${{name}}]`); await typeText(text)
         }}
         await click('button'); await gotoAndWait('{}')
         await js(`document.head.innerHTML = '<link rel=icon href=\"{icon}\">'`); await wait(1)",
        Accounts::start().url(HOST, &format!("me?password={token}"))
    );
    home.script("run", &pay).ok();
    home.ego(&["stop"]).ok();
    for text in [nickname, card, secret, token] {
        assert_eq!(files_with(&profile, text), [] as [PathBuf; 0], "{text}");
    }

    // A profile from when autofill was on.
    fs::write(profile.join("Preferences"), json!({ "autofill": { "profile_enabled": true } }).to_string()).unwrap();
    let noted = format!("INSERT INTO autofill (name, value) VALUES ('nickname', '{nickname}')");
    rusqlite::Connection::open(profile.join("Web Data")).unwrap().execute(&noted, []).unwrap();
    home.script("run", &pay).ok();
    home.ego(&["stop"]).ok();
    assert_eq!(files_with(&profile, nickname), [] as [PathBuf; 0]);
}
