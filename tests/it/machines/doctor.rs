//! `doctor` tests the real home and the running daemon.

use std::fs;

use super::{in_space, through};
use crate::support::{Home, Ran, signal};

#[track_caller]
fn finds(ran: &Ran, subject: &str, words: &str) {
    let is_found = |line: &str| line.starts_with(&format!("FAIL  {subject}")) && line.contains(words);
    assert!(ran.status == Some(1) && ran.stdout.lines().any(is_found), "{ran:?}");
}

#[test]
fn machines_doctor_finds_damaged_files_and_a_daemon_that_is_cut_off_or_limited() {
    let home = Home::private();
    fs::create_dir(&home.path).unwrap();
    for name in ["spaces.json", "profiles.json"] {
        fs::write(home.path.join(name), "{").unwrap();
        finds(&home.ego(&["doctor"]), "home", &format!("{name}: is damaged"));
        fs::remove_file(home.path.join(name)).unwrap();
    }
    through(&home, r#"ulimit -v 4000000; exec "$0" "$@""#, &["spaces"]).ok();
    finds(&home.ego(&["doctor"]), "daemon", "ulimit -v");

    let daemon = home.daemon_pid();
    // One that runs would mend this within a second.
    signal(daemon, "STOP");
    fs::remove_file(home.path.join("daemon.sock")).unwrap();
    let ran = home.ego(&["doctor"]);
    signal(daemon, "CONT");
    finds(&ran, "daemon", "socket was deleted");
}

#[test]
fn machines_doctor_tries_the_running_browser_and_leaves_things_as_they_were() {
    let home = Home::private();
    home.ego(&in_space("await gotoAndWait('about:blank')")).ok();
    let before = home.status();
    let version = before["browsers"][0]["version"].as_str().unwrap();
    assert!(home.ego(&["doctor"]).ok().contains(&format!("version {version}, starts")));
    assert_eq!(home.status(), before);

    let incoming = home.path.join("downloads/.incoming");
    fs::remove_dir(&incoming).unwrap();
    fs::write(&incoming, "").unwrap();
    finds(&home.ego(&["doctor"]), "browser", "failed");
}
