//! Profiles whose cookies are encrypted with a key from a real gnome-keyring, on a private session bus.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{HOST, files_with, wrapped_browser};
use crate::support::{Home, Running, accounts::Accounts, eventually, process::Ran, signal};

const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";

/// A desktop session's bus and unlocked keyring. Sessions with the same `keys` folder have the same keys.
struct Session {
    runtime: PathBuf,
    _programs: [Running; 2],
}

impl Session {
    fn start(home: &Home, name: &str, keys: &str) -> Self {
        let runtime = home.work.join(name);
        fs::create_dir_all(&runtime).unwrap();
        // This bus starts no services by itself, so nothing can ask for a password.
        let settings = format!(
            "<busconfig><type>session</type><listen>{}</listen><policy context='default'>
             <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>",
            address(&runtime)
        );
        fs::write(runtime.join("bus.conf"), settings).unwrap();
        let command = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(&runtime).env(BUS, address(&runtime)).env("XDG_RUNTIME_DIR", &runtime);
            command.env("HOME", home.work.join(keys)).env("XDG_DATA_HOME", home.work.join(keys));
            command
        };
        let bus =
            Running::start(&mut command("dbus-daemon", &["--config-file=bus.conf", "--nofork", "--print-address"]), "");
        bus.line();
        let mut keyring = command("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
        let session = Self { _programs: [Running::start(&mut keyring, "password"), bus], runtime: runtime.clone() };
        let is_locked = ["string:org.freedesktop.Secret.Collection", "string:Locked"];
        eventually("the keyring answers", || session.call("/aliases/default", "DBus.Properties.Get", &is_locked));
        session
    }

    fn call(&self, path: &str, method: &str, arguments: &[&str]) -> bool {
        let mut send = Command::new("dbus-send");
        send.env(BUS, address(&self.runtime)).args(["--session", "--print-reply", "--dest=org.freedesktop.secrets"]);
        send.args([format!("/org/freedesktop/secrets{path}"), format!("org.freedesktop.{method}")]).args(arguments);
        send.output().unwrap().status.success()
    }

    fn lock(&self) {
        assert!(self.call("", "Secret.Service.Lock", &["array:objpath:/org/freedesktop/secrets/collection/login"]));
    }

    /// What a terminal on this desktop passes on.
    fn variables(&self) -> Vec<(&'static str, String)> {
        vec![(BUS, address(&self.runtime)), ("XDG_CURRENT_DESKTOP", "GNOME".into())]
    }
}

fn address(runtime: &Path) -> String {
    format!("unix:path={}/bus", runtime.display())
}

/// Leaves the command with no desktop but these variables, as under cron, SSH or an MCP client.
fn only_with(mut command: Command, home: &Home, variables: &[(&str, String)]) -> Command {
    for name in [BUS, "XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "KDE_SESSION_VERSION", "KDE_FULL_SESSION"] {
        command.env_remove(name);
    }
    command.env("XDG_RUNTIME_DIR", home.work.join("no session")).envs(variables.iter().cloned());
    command
}

fn start_visit(home: &Home, url: &str, variables: &[(&str, String)]) -> Running {
    let script = format!(
        "await useOrCreateTaskSpace('work'); await gotoAndWait('{url}')
         cliLog(await js('document.body.innerText')); await closeTaskSpace('work')"
    );
    Running::start(&mut only_with(home.command(&["run"]), home, variables), script)
}

/// Reads a page, in a daemon of its own.
fn visit(home: &Home, url: &str, variables: &[(&str, String)]) -> Ran {
    let ran = start_visit(home, url, variables).finish();
    home.ego(&["stop"]).ok();
    ran
}

/// The kind of key of each cookie in a user-data folder. `v11` is the keyring's.
fn keys_on_disk(user_data: &Path) -> Vec<String> {
    let database = rusqlite::Connection::open(user_data.join("Default/Cookies")).unwrap();
    let query = "SELECT CAST(substr(encrypted_value, 1, 3) AS TEXT) FROM cookies WHERE name = 'token'";
    database.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Signs Alice in on the default profile. Gives its folder, and the page that says who is signed in.
fn sign_in(home: &Home, session: &Session) -> (PathBuf, String) {
    let (site, folder) = (Accounts::start(), home.path.join("profiles/default"));
    visit(home, &site.url(HOST, "login/alice"), &session.variables()).ok();
    assert_eq!(keys_on_disk(&folder), ["v11"]);
    (folder, site.url(HOST, "me"))
}

#[test]
fn logins_in_a_keyring_are_found_by_a_launch_without_its_variables() {
    let home = Home::private();
    let session = Session::start(&home, "session", "keys");
    let (folder, me) = sign_in(&home, &session);
    assert_eq!(visit(&home, &me, &[]).ok(), "alice");
    let other_desktop = [(BUS, address(&session.runtime)), ("XDG_CURRENT_DESKTOP", "KDE".into())];
    assert_eq!(visit(&home, &me, &other_desktop).ok(), "alice");
    assert_eq!(files_with(&home.path, "alice-0"), [] as [PathBuf; 0], "the token is on disk in the clear");

    // An import remembers the keyring from the start.
    let copy = Home::private();
    let add = copy.terminal_command(&["import", "add", "Default", "--from", folder.to_str().unwrap(), "--as", "copy"]);
    Running::start(&mut only_with(add, &copy, &session.variables()), "y\n").finish().ok();
    copy.ego(&["stop"]).ok();
    assert_eq!(visit(&copy, &me, &[]).ok(), "alice");

    // After a new desktop login, the bus is elsewhere.
    drop(session);
    let session = Session::start(&home, "next-session", "keys");
    assert_eq!(visit(&home, &me, &session.variables()).ok(), "alice");

    // Version 0.2.0 remembered nothing.
    fs::remove_file(folder.join("ego-browser-key-store.json")).unwrap();
    assert_eq!(visit(&home, &me, &[("XDG_RUNTIME_DIR", session.runtime.display().to_string())]).ok(), "alice");
}

#[test]
fn logins_in_a_keyring_outlast_launches_that_cannot_get_the_key() {
    let home = Home::private();
    let session = Session::start(&home, "session", "keys");
    let (folder, me) = sign_in(&home, &session);
    let assert_refused = |variables: &[(&str, String)]| {
        visit(&home, &me, variables).fails(1, "Its logins are intact");
        assert_eq!(keys_on_disk(&folder), ["v11"]);
    };
    session.lock();
    assert_refused(&session.variables());
    drop(session);
    assert_refused(&[]);
    let stranger = Session::start(&home, "stranger", "other keys");
    assert_refused(&stranger.variables());

    // The daemon is killed between the deletion and its check, while a stand-in for the browser holds it there.
    let stalling = wrapped_browser(&home, "stalling", r#"touch "$0.started"; exec cat <&3 >/dev/null"#, "");
    let running = start_visit(&home, &me, &[("EGO_BROWSER_CHROMIUM", stalling)]);
    eventually("the launch has begun", || home.work.join("stalling.started").exists());
    let database = rusqlite::Connection::open(folder.join("Default/Cookies")).unwrap();
    assert!(database.execute("DELETE FROM cookies", []).unwrap() > 0);
    signal(home.daemon_pid(), "KILL");
    drop(running);
    let session = Session::start(&home, "next-session", "keys");
    assert_eq!(visit(&home, &me, &session.variables()).ok(), "alice");

    // The way out, when the key is gone for good.
    drop(session);
    let reset = home.terminal_command(&["login", "--reset-cookies"]);
    Running::start(&mut only_with(reset, &home, &[]), "y\n\n").finish().ok();
    assert_eq!(visit(&home, &me, &[]).ok(), "nobody");
    assert!(folder.join("Default/Cookies.old-1").exists());
}

#[test]
fn logins_in_a_keyring_are_safe_in_the_persons_own_folder() {
    let (theirs, mut home) = (Home::private(), Home::private());
    let session = Session::start(&home, "session", "keys");
    let (folder, me) = sign_in(&theirs, &session);
    home.set("EGO_BROWSER_USER_DATA_DIR", folder.display());
    let read = |variables: &[(&str, String)]| {
        let script = format!(
            "await useOrCreateTaskSpace('work', {{profile: 'user-attached'}}); await gotoAndWait('{me}')
             cliLog(await js('document.body.innerText'))"
        );
        let ran = Running::start(&mut only_with(home.command(&["run"]), &home, variables), script).finish();
        home.ego(&["stop"]).ok();
        ran
    };
    read(&[]).fails(1, "Its logins are intact");
    assert_eq!(read(&[("XDG_RUNTIME_DIR", session.runtime.display().to_string())]).ok(), "alice");
}

#[test]
fn logins_stay_with_the_browser_that_made_them() {
    let (home, site) = (Home::private(), Accounts::start());
    let first = wrapped_browser(&home, "first", r#"echo started >> "$0.launches""#, "");
    visit(&home, &site.url(HOST, "login/alice"), &[("EGO_BROWSER_CHROMIUM", first)]).ok();
    assert_eq!(visit(&home, &site.url(HOST, "me"), &[("EGO_BROWSER_CHROMIUM", String::new())]).ok(), "alice");
    assert_eq!(fs::read_to_string(home.work.join("first.launches")).unwrap().lines().count(), 2);
}
