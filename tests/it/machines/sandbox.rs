//! In an agent's sandbox, a command works or names the one thing to ask for.

use std::path::Path;

use super::{in_space, wrapped};
use crate::support::{Home, server};

#[test]
fn machines_a_sandbox_that_ends_every_process_keeps_the_login_and_is_named() {
    let home = Home::private();
    let round =
        |script: &str| wrapped(&home, "--dev-bind / / --unshare-pid --proc /proc --die-with-parent", &in_space(script));
    let (form, account) = (server().page("<button>Sign in</button>"), server().page("<p>Account</p>"));
    let first = round(&format!(
        "await gotoAndWait('{form}'); await gotoAndWait('{account}')
        await js(`document.cookie = 'boxed=1'; localStorage.token = 'kept'`)"
    ));
    first.ok();
    assert!(!first.stderr.contains("ends the browser"), "{first:?}");
    let second = round("cliLog(await js('[location.href, document.cookie, JSON.stringify(localStorage)].join(` `)'))");
    assert_eq!(second.ok(), format!(r#"{account} boxed=1 {{"token":"kept"}}"#));
    assert!(second.stderr.contains("This sandbox ends the browser with each command"), "{second:?}");
}

#[test]
fn machines_a_sandbox_that_cannot_write_the_home_uses_a_daemon_outside_or_says_what_to_ask_for() {
    let home = Home::private();
    let options = format!(
        "--ro-bind / / --dev /dev --unshare-pid --proc /proc --die-with-parent --bind {0} {0}",
        home.work.display()
    );
    let job = format!("await gotoAndWait('{}'); cliLog(await captureScreenshot())", server().page("<p>Page</p>"));
    let refused = wrapped(&home, &options, &in_space(&job));
    refused.fails(1, "run ego-browser outside the sandbox").fails(1, "Do not change EGO_BROWSER_HOME");
    let doctor = wrapped(&home, &options, &["doctor"]);
    assert!(doctor.stdout.contains("FAIL  home") && doctor.stdout.contains("outside the sandbox"), "{doctor:?}");

    home.ego(&["spaces"]).ok();
    let picture = wrapped(&home, &format!("{options} --setenv PATH /absent"), &in_space(&job));
    assert!(Path::new(picture.ok()).starts_with(&home.work) && Path::new(picture.ok()).is_file(), "{picture:?}");
}
