//! Browsers unlike the one that the tests have: confined, managed, short of shared memory, old, or on macOS.

use std::fs;
use std::path::Path;

use super::{chromium, in_space, write_program};
use crate::support::{Home, browsers::Listening, desktop::Desktop, server};

/// Has the home's browser run under bubblewrap with these options.
fn wrap_browser(home: &mut Home, program: &Path, options: &str) {
    write_program(program, &format!(r#"exec bwrap --dev-bind / / {options} {} "$@""#, chromium().display()));
    home.set("EGO_BROWSER_CHROMIUM", program.display());
}

fn manage_browser(home: &mut Home, policy: &str) {
    let folder = home.work.join("etc");
    fs::create_dir_all(folder.join("policies/managed")).unwrap();
    fs::write(folder.join("policies/managed/company.json"), policy).unwrap();
    let place = if Path::new("/etc/chromium").exists() { "/etc/chromium" } else { "/etc/opt/chrome" };
    let program = home.work.join("managed");
    wrap_browser(home, &program, &format!("--tmpfs /etc/opt --bind {} {place}", folder.display()));
}

#[test]
fn machines_a_snap_or_a_flatpak_keeps_logins_and_moves_files() {
    for (launcher, own_folder) in [
        ("snap/bin/chromium", "snap/chromium/common"),
        ("flatpak/exports/bin/org.chromium.Chromium", ".var/app/org.chromium.Chromium"),
    ] {
        let mut home = Home::private();
        let (user, program) = (home.work.join("user"), home.work.join(launcher));
        fs::create_dir(&user).unwrap();
        home.set("HOME", user.display());
        // It has a /tmp of its own, and sees nothing of the home, nor of the files to upload.
        let (own, hidden) = (user.join(own_folder), home.path.parent().unwrap().to_owned());
        let options =
            format!("--tmpfs /tmp --tmpfs {} --bind {own} {own} --chdir /", hidden.display(), own = own.display());
        wrap_browser(&mut home, &program, &options);
        if launcher.starts_with("snap") {
            let script = home.work.join("chromium-browser");
            write_program(&script, &format!(r#"exec {} "$@""#, program.display()));
            home.set("EGO_BROWSER_CHROMIUM", script.display());
        }
        fs::write(home.work.join("letter.txt"), "Dear Ada").unwrap();
        let page = server().page("<input type=file><a href='/_download?name=a.txt&body=saved'>Save</a>");
        let job = format!(
            "await gotoAndWait('{page}'); await js(`document.cookie = 'confined=1'`); await uploadFile('input', 'letter.txt')
            await click('a'); cliLog(await readFile((await waitForDownload()).path))
            cliLog(await js('document.querySelector(`input`).files[0].text()'))"
        );
        assert_eq!(home.ego(&in_space(&job)).ok(), "saved\nDear Ada");
        home.ego(&["stop"]).ok();
        assert_eq!(home.ego(&in_space("cliLog(await js('document.cookie'))")).ok(), "confined=1");
        let local = format!("await gotoAndWait('file://{}/letter.txt')", home.work.display());
        home.ego(&in_space(&local)).fails(1, "a snap or a Flatpak");
    }
}

#[test]
fn machines_import_lists_confined_browsers_and_goes_on_past_one_that_it_cannot_read() {
    let mut home = Home::private();
    home.set("HOME", home.work.display().to_string());
    home.set("XDG_CONFIG_HOME", home.work.join(".config").display().to_string());
    for folder in ["snap/chromium/common/chromium", ".var/app/com.google.Chrome/config/google-chrome"] {
        fs::create_dir_all(home.work.join(folder).join("Default")).unwrap();
        fs::write(home.work.join(folder).join("Local State"), "{}").unwrap();
    }
    fs::create_dir_all(home.work.join(".config/google-chrome/Local State")).unwrap();
    let listed = home.ego(&["import", "list"]);
    assert!(
        ["Chromium-snap/Default", "Chrome-flatpak/Default"].iter().all(|it| listed.ok().contains(it)),
        "{listed:?}"
    );
    assert!(listed.stderr.contains(".config/google-chrome/Local State"), "{listed:?}");
}

#[test]
fn machines_a_policy_that_forbids_driving_is_named() {
    for (policy, words) in [
        (r#"{ "RemoteDebuggingAllowed": false }"#, "a policy forbids it: DevTools remote debugging"),
        (r#"{ "DeveloperToolsAvailability": 2 }"#, "A policy turns off"),
    ] {
        let mut home = Home::private();
        manage_browser(&mut home, policy);
        home.ego(&in_space("await gotoAndWait('about:blank')")).fails(1, words);
    }
}

#[test]
fn machines_a_policy_against_extensions_leaves_a_desktop_working() {
    let mut desktop = Desktop::start();
    manage_browser(&mut desktop.home, r#"{ "ExtensionInstallBlocklist": ["*"] }"#);
    let page = server().page("<input><button onclick='this.textContent = this.previousSibling.value'>Save</button>");
    let job = format!(
        "await gotoAndWait('{page}'); await fillInput('input', 'Ada'); await click('button'); await captureScreenshot()
        cliLog(await js('document.body.innerText'))"
    );
    let ran = desktop.home.ego(&in_space(&job));
    assert!(ran.ok() == "Ada" && ran.stderr.contains("refuses the extension"), "{ran:?}");
}

#[test]
fn machines_a_small_shared_memory_is_not_used() {
    let mut home = Home::private();
    let program = home.work.join("browser");
    // Debian's own launcher would add the flag.
    write_program(&program, r#"echo "$@" >&2"#);
    home.set("EGO_BROWSER_CHROMIUM", program.display());
    home.set("EGO_BROWSER_FLAGS", "--disable-features=Chosen");
    let flags_with = |bytes: u64| {
        let options = format!("--dev-bind / / --size {bytes} --tmpfs /dev/shm");
        let ran = super::wrapped(&home, &options, &in_space("await newTab()"));
        home.ego(&["stop"]).ok();
        ran.fails(1, "--disable-features=BackForwardCache")
            .fails(1, ",Chosen")
            .stderr
            .contains("--disable-dev-shm-usage")
    };
    assert_eq!([64 << 20, 4 << 30].map(flags_with), [true, false]);
}

#[test]
fn machines_an_old_browser_on_macos_is_named_and_gets_its_own_shortcuts() {
    let mut home = Home::private();
    let mac = Listening::chromium(&home.work.join("mac"), &["--user-agent=Mozilla/5.0 (Macintosh)"]);
    let old = Listening::over_tls(&home.work, "other-browser.mjs", &[&mac.port.to_string()]);
    home.set("EGO_BROWSER_CDP_URL", old.url());
    let page = server().page("<input value='one two' onkeydown='if (event.key === `a`) window.meta = event.metaKey'>");
    let job = format!(
        "await gotoAndWait('{page}'); await click('input'); const value = () => js('document.querySelector(`input`).value')
        await pressKey('Meta+ArrowRight'); await pressKey('Alt+Backspace'); cliLog(await value())
        await pressKey('Meta+ArrowLeft'); await typeText('>'); cliLog(await value())
        await pressKey('ControlOrMeta+a'); await typeText('new'); cliLog(await value(), await js('meta'))"
    );
    let ran = home.ego(&in_space(&job));
    assert_eq!(ran.ok(), "one \n>one \nnew true");
    assert_eq!(ran.stderr.matches("version 120, and ego-browser needs 141").count(), 1, "{ran:?}");
    let doctor = home.ego(&["doctor"]);
    assert!(doctor.status == Some(1) && doctor.stdout.contains("older than 141"), "{doctor:?}");
    home.ego(&["stop"]).ok();
}

#[test]
fn machines_a_session_login_outlives_its_windows_where_the_browser_resets_our_start_up_setting() {
    let mut home = Home::private();
    // On macOS and Windows, that setting is protected against other programs.
    let (program, preferences) = (home.work.join("browser"), home.path.join("profiles/default/Default/Preferences"));
    let reset = format!("sed -i s/restore_on_startup/was_reset/ {}", preferences.display());
    write_program(&program, &format!(r#"{reset} && exec {} "$@""#, chromium().display()));
    home.set("EGO_BROWSER_CHROMIUM", program.display());
    let open = format!("await gotoAndWait('{}');", server().page("<p>Account</p>"));
    home.ego(&in_space(&format!("{open} await js(`document.cookie = 'session=1'`); await closeTaskSpace('work')")))
        .ok();
    let cookies = || home.ego(&in_space(&format!("{open} cliLog(await js('document.cookie'))")));
    assert_eq!(cookies().ok(), "session=1");
    home.ego(&["stop"]).ok();
    assert_eq!(cookies().ok(), "session=1");
}
