//! What concerns Google's accounts, against a stand-in on loopback. No other host resolves.

use std::{fs, thread::sleep, time::Duration};

use super::wrapped_browser;
use crate::support::{Home, browsers::Listening, eventually};

/// Chromium logs out within a second or two of its start, and gives no sign when it has decided not to.
const LOGOUT_WINDOW: Duration = Duration::from_secs(10);

/// Makes the home's browser take the stand-in for Google. The made-up client turns browser sign-in on, as in Chrome.
fn use_stand_in(home: &mut Home) -> Listening {
    let google = Listening::over_tls(&home.work, "google.mjs", &[]);
    let flags = format!(
        "--oauth2-client-id=mock --oauth2-client-secret=mock --gaia-url=https://127.0.0.1:{port}/ \
         --ignore-certificate-errors --password-store=basic --no-proxy-server \
         '--host-resolver-rules=MAP accounts.google.com 127.0.0.1:{port},MAP * ^NOTFOUND,EXCLUDE 127.0.0.1'",
        port = google.port
    );
    home.set("EGO_BROWSER_CHROMIUM", wrapped_browser(home, "browser", r#"echo "$*" >> "$0.launches""#, &flags));
    google
}

#[test]
fn logins_at_google_are_not_signed_out_after_an_import() {
    let mut home = Home::private();
    let google = use_stand_in(&mut home);
    let url = |path: &str| format!("https://127.0.0.1:{}/{path}", google.port);
    let requests = || fs::read_to_string(home.work.join("requests")).unwrap_or_default();
    let folder = home.work.join("their browser");
    let loopback_only = "--host-resolver-rules=MAP * ^NOTFOUND,EXCLUDE 127.0.0.1";
    let flags =
        ["--ignore-certificate-errors", "--password-store=basic", "--no-proxy-server", loopback_only, &url("signin")];
    let theirs = Listening::chromium(&folder, &flags);
    eventually("the person is signed in", || requests().contains("/loaded SID="));
    drop(theirs);

    home.at_terminal(&["import", "add", "Default", "--from", folder.to_str().unwrap(), "--as", "work"], "y\n").ok();
    home.script("run", format!("await useOrCreateTaskSpace('other'); await gotoAndWait('{}')", url("other"))).ok();
    sleep(LOGOUT_WINDOW);
    assert!(requests().contains("/other SID=mock-session") && !requests().contains("/Logout"), "{}", requests());
    let launches = fs::read_to_string(home.work.join("browser.launches")).unwrap();
    assert_eq!(launches.matches("--allow-browser-signin=false").count(), 2, "the trial and the run: {launches}");
}

#[test]
fn logins_leave_the_settings_of_the_persons_own_folder_alone() {
    let mut home = Home::private();
    let (_google, folder) = (use_stand_in(&mut home), home.work.join("their browser"));
    home.set("EGO_BROWSER_USER_DATA_DIR", folder.display());
    home.script("run", "await useOrCreateTaskSpace('theirs', {profile: 'user-attached'}); await newTab()").ok();
    home.ego(&["stop"]).ok();
    let settings: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("Default/Preferences")).unwrap()).unwrap();
    for path in ["/signin/allowed", "/autofill/profile_enabled", "/credentials_enable_service"] {
        assert_ne!(settings.pointer(path), Some(&false.into()), "{path}");
    }
}

#[test]
fn logins_at_google_are_pointed_to_the_plain_browser_in_a_hand_off() {
    let mut home = Home::private();
    let google = use_stand_in(&mut home);
    let hand_off = |url: &str| {
        let script = format!(
            "await useOrCreateTaskSpace({url:?}); await gotoAndWait({url:?}); cliLog((await handOffTaskSpace()).next)"
        );
        home.script("run", script).ok().to_owned()
    };
    let next = hand_off("https://accounts.google.com/v3/signin/rejected");
    assert!(next.contains("`ego-browser login accounts.google.com --as default`"), "{next}");
    assert!(!hand_off(&format!("https://127.0.0.1:{}/", google.port)).contains("ego-browser login"));
}
