//! What a newcomer meets: getting a browser, another `ego-browser` on the PATH, and Windows PowerShell.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use axum::{Router, routing::get};
use ego_driver::{Config, internal::DownloadedBrowser};
use serde_json::json;

use crate::support::{Home, Ran, Running, home::binary, server::serve};

fn write_program(path: &Path, script: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A user with an empty home folder, and a stand-in for Chrome for Testing's server.
struct Newcomer {
    home: Home,
    /// Where the download puts the browser.
    program: PathBuf,
}

impl Newcomer {
    fn new() -> Self {
        let (mut home, browser) = (Home::private(), DownloadedBrowser::of_this_system().unwrap());
        let (listener, work) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), home.work.clone());
        let base = format!("http://{}", listener.local_addr().unwrap());
        let downloads = json!([
            { "platform": "win32", "url": format!("{base}/absent.zip") },
            { "platform": browser.platform, "url": format!("{base}/chrome.zip") },
        ]);
        let index =
            json!({ "channels": { "Stable": { "version": "156.0.1.2", "downloads": { "chrome": downloads } } } });
        let archive = work.join("chrome.zip");
        let app = Router::new()
            .route("/index.json", get(async move || index.to_string()))
            .route("/chrome.zip", get(async move || fs::read(&archive).unwrap()));
        std::thread::spawn(|| serve(listener, app));
        home.set("EGO_BROWSER_DOWNLOAD_INDEX", format!("{base}/index.json"));
        home.set("XDG_DATA_HOME", work.display());
        home.set("EGO_BROWSER_CHROMIUM", "");
        Self { home, program: work.join("ego-browser/browser").join(browser.program) }
    }

    /// Serves an archive whose browser is this script.
    fn publish(&self, script: &str) {
        let program = DownloadedBrowser::of_this_system().unwrap().program;
        write_program(&self.home.work.join(&program), script);
        let _ = fs::remove_file(self.home.work.join("chrome.zip"));
        let mut zip = self.home.command_of(Path::new("zip"), &["chrome.zip", program.to_str().unwrap()]);
        Running::start(&mut zip, "").finish().ok();
    }

    /// Runs the command where each installed browser is a file that cannot be run. The real one is at `./real`.
    fn without_browsers(&self, command: &Command, input: &str) -> Ran {
        let real = Config::from_env().unwrap().find_browser().unwrap().canonicalize().unwrap();
        let hide = r#"mkdir -p real && mount --bind "$(dirname "$0")" real || exit
            for browser in /usr/bin/*chrom* /usr/bin/*edge* /usr/bin/brave* /opt/*/*/chrome /opt/*/*/msedge /opt/*/*/brave; do
              [ ! -f "$browser" ] || mount --bind /dev/null "$browser"
            done
            PATH=/usr/bin:/bin exec "$@""#;
        let arguments = ["--map-root-user", "--mount", "sh", "-c", hide, real.to_str().unwrap()];
        let mut hidden = self.home.command_of(Path::new("unshare"), &arguments);
        Running::start(hidden.arg(command.get_program()).args(command.get_args()), input).finish()
    }
}

#[test]
fn install_doctor_offers_a_browser_and_uses_it() {
    let user = Newcomer::new();
    let real = Config::from_env().unwrap().find_browser().unwrap().canonicalize().unwrap();
    let real = user.home.work.join("real").join(real.file_name().unwrap());
    user.publish(&format!(r#"exec '{}' "$@""#, real.display()));

    let as_agent = user.without_browsers(&user.home.command(&["doctor"]), "y\n");
    assert!(as_agent.status == Some(1) && as_agent.stdout.contains("doctor --install-browser"), "{as_agent:?}");
    let declined = user.without_browsers(&user.home.terminal_command(&["doctor"]), "n\n");
    assert!(declined.status == Some(1) && declined.stdout.contains("Chrome for Testing"), "{declined:?}");
    assert!(!user.program.exists());

    let agreed = user.without_browsers(&user.home.terminal_command(&["doctor"]), "y\n");
    let verdict = agreed.ok().lines().find(|line| line.starts_with("ok    browser"));
    assert!(verdict.is_some_and(|line| line.contains(user.program.to_str().unwrap())), "{agreed:?}");
}

#[test]
fn install_replaces_a_downloaded_browser_only_with_a_whole_one() {
    let mut user = Newcomer::new();
    // With a browser named that is not there, the checks after the download start none.
    user.home.set("EGO_BROWSER_CHROMIUM", "/absent");
    let install = |user: &Newcomer| user.home.ego(&["doctor", "--install-browser"]);
    for script in ["first", "second"] {
        user.publish(script);
        install(&user).fails(1, "Installed Chrome for Testing 156.0.1.2");
        assert!(fs::read_to_string(&user.program).unwrap().contains(script));
    }
    user.publish("third");
    let archive = user.home.work.join("chrome.zip");
    fs::write(&archive, &fs::read(&archive).unwrap()[..60]).unwrap();
    install(&user).fails(1, "cannot unpack the archive");
    user.home.set("EGO_BROWSER_DOWNLOAD_INDEX", crate::support::server().url("_status?code=503"));
    install(&user).fails(1, "503");
    user.home.set("EGO_BROWSER_DOWNLOAD_INDEX", crate::support::server().page("Sign in to the network"));
    install(&user).fails(1, "lists none");
    assert!(fs::read_to_string(&user.program).unwrap().contains("second"));
    assert_eq!(fs::read_dir(user.home.work.join("ego-browser")).unwrap().count(), 1);
}

#[test]
fn install_names_another_program_on_the_path() {
    let mut home = Home::private();
    let (ours, theirs) = (home.work.join("ours"), home.work.join("theirs"));
    write_program(&theirs.join("ego-browser"), ": > ran");
    fs::create_dir(&ours).unwrap();
    symlink(binary(), ours.join("ego-browser")).unwrap();
    home.set("EGO_BROWSER_CHROMIUM", "/absent");
    let doctor = |folders: &[&PathBuf]| {
        Running::start(home.command(&["doctor"]).env("PATH", std::env::join_paths(folders).unwrap()), "")
            .finish()
            .stdout
    };
    let named = format!("{}/ego-browser is another program, such as ego lite's or an older copy.", theirs.display());
    assert!(doctor(&[&theirs, &ours]).contains(&format!("{named} Shells and agents run it")));
    assert!(doctor(&[&ours, &theirs]).contains(&format!("{named} A shell whose PATH")));
    assert!(!doctor(&[&ours]).contains("another program,"));
    assert!(!home.work.join("ran").exists());
}

#[test]
fn install_refuses_what_windows_powershell_may_have_damaged() {
    const OF_5: &str = r"C:\Users\a\Documents\WindowsPowerShell\Modules;C:\Program Files\WindowsPowerShell\Modules";
    const OF_7: &str = r"C:\Program Files\PowerShell\Modules;C:\Program Files\WindowsPowerShell\Modules";
    let pipe = |modules, command, input: &str| {
        Running::start(Home::shared().command(&[command]).env("PSModulePath", modules), input).finish()
    };
    pipe(OF_5, "run", "cliLog('Jos?')\r\n").fails(2, "$OutputEncoding");
    pipe(OF_5, "nodejs", "cliLog('Jos?')\r\n").fails(2, "$OutputEncoding");
    pipe(OF_5, "browse", "{\"url\": \"data:text/plain,Jos?\"}\r\n").fails(2, "$OutputEncoding");
    assert_eq!(pipe(OF_5, "run", "\u{feff}cliLog('Who?')\r\n").ok(), "Who?");
    assert_eq!(pipe(OF_5, "run", "cliLog('José?')\r\n").ok(), "José?");
    assert_eq!(pipe(OF_5, "run", "cliLog('Who?')\n").ok(), "Who?");
    assert_eq!(pipe(OF_7, "run", "cliLog('Who?')\r\n").ok(), "Who?");
}
