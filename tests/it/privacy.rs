//! What the home keeps, for how long, and who can get at it.

use std::{
    fs::{self, File},
    os::unix::fs::PermissionsExt,
    path::Path,
    time::{Duration, SystemTime},
};

use crate::support::{Home, eventually, server};

const SPACE: &str = "await useOrCreateTaskSpace('work');";

fn download() -> String {
    let page = server().page("<a href='/_download?name=kept.txt&body=kept'>Get</a>");
    format!("await gotoAndWait('{page}'); await click('a'); cliLog((await waitForDownload()).path);")
}

fn age(file: &Path, days: u64) {
    File::open(file).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)).unwrap();
}

#[test]
fn privacy_holds_in_a_home_that_others_can_enter() {
    let home = Home::private();
    fs::create_dir(&home.path).unwrap();
    fs::set_permissions(&home.path, fs::Permissions::from_mode(0o755)).unwrap();
    home.script("run", format!("{SPACE} {} await captureScreenshot()", download())).ok();
    let spec = serde_json::json!({ "url": server().page("Here"), "session_id": "one", "tab_id": "one" });
    home.ego(&["browse", &spec.to_string()]).ok();
    for entry in fs::read_dir(&home.path).unwrap().map(Result::unwrap) {
        let is_lock = entry.path().extension().is_some_and(|extension| extension == "lock");
        assert!(is_lock || entry.metadata().unwrap().permissions().mode() & 0o077 == 0, "{entry:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn privacy_opens_no_port_but_the_dashboards_once_asked_for() {
    let home = Home::private();
    home.script("run", format!("{SPACE} await newTab()")).ok();
    let status = home.status();
    let listening = || {
        let held = [&status["daemonPid"], &status["browsers"][0]["pid"]].map(|pid| format!("/proc/{pid}/fd"));
        let held = held.iter().flat_map(|folder| fs::read_dir(folder).unwrap().flatten());
        let held: Vec<_> = held.filter_map(|file| fs::read_link(file.path()).ok()).collect();
        let table = ["tcp", "tcp6"].map(|kind| fs::read_to_string(format!("/proc/net/{kind}")).unwrap_or_default());
        let rows = table.iter().flat_map(|text| text.lines()).map(|row| row.split_whitespace().collect::<Vec<_>>());
        let ours = rows.filter(|row| row[3] == "0A" && held.contains(&format!("socket:[{}]", row[9]).into()));
        ours.map(|row| row[1].split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(listening(), [""; 0]);
    home.at_terminal(&["dashboard", "--no-open"], "").ok();
    assert_eq!(listening(), ["0100007F"], "only 127.0.0.1");
}

#[test]
fn privacy_keeps_an_echoed_password_out_of_our_files_and_escapes_off_the_terminal() {
    let home = Home::private();
    let page = server().page("<input type=password oninput='document.title = location.hash = value'>");
    let steps = format!(
        "{SPACE} await gotoAndWait('{page}'); await fillInput('input', 'hunter2 sécret!'); await listTabs()
        cliLog(await js('String.fromCharCode(27, 155) + `[2J`'))"
    );
    fs::write(home.work.join("steps.js"), steps).unwrap();
    let shown = home.at_terminal(&["run", "steps.js"], "");
    assert!(shown.ok().contains(r"\u001b\u009b[2J"), "{shown:?}");
    home.ego(&["stop"]).ok();
    for file in ["spaces.json", "trails/1.json", "daemon.log"] {
        let text = fs::read_to_string(home.path.join(file)).unwrap();
        assert!(!text.contains("hunter2") && (text.contains("(hidden)") || file == "daemon.log"), "{file}: {text}");
    }
}

#[test]
fn privacy_prunes_old_screenshots_and_trails_and_no_download() {
    let home = Home::private();
    let made =
        home.script("run", format!("{SPACE} {} for (const _ of [1, 2]) cliLog(await captureScreenshot())", download()));
    let files: Vec<_> = made.ok().lines().map(Path::new).collect();
    files.iter().zip([400, 8, 6]).for_each(|(file, days)| age(file, days));
    home.script("run", format!("{SPACE} await captureScreenshot(); await closeTaskSpace('work')")).ok();
    let trails = home.path.join("trails");
    home.ego(&["spaces", "log", "work"]).ok();
    age(&trails.join("1.json"), 1);

    let use_one = "await newTaskSpace(`space ${count}`); await listTabs()";
    let closed = format!(
        "for (let count = 0; count < 51; count++) {{ {use_one}; if (count) await closeTaskSpace(`space ${{count}}`) }}"
    );
    home.script("run", closed).ok();
    eventually("the oldest trail has gone", || !trails.join("1.json").exists());
    home.ego(&["stop"]).ok();
    assert_eq!(fs::read_dir(trails).unwrap().count(), 51, "50 closed spaces and an open one");
    assert_eq!(files.iter().map(|file| file.exists()).collect::<Vec<_>>(), [true, false, true]);
}
