//! Why a browser ended before it answered, from its log.

use std::path::Path;

use crate::Error;
use crate::config::sandbox::{LEAVE_SANDBOX, is_sandboxed};

pub(crate) const USE_UNMANAGED: &str =
    "The person can ask their administrator, or set EGO_BROWSER_CHROMIUM to another browser.";
const NO_OWN_SANDBOX: [&str; 4] = ["No usable sandbox", "SUID sandbox", "new namespace", "sandbox_linux"];

pub(super) fn explain(log_file: &Path) -> Error {
    let log = std::fs::read(log_file).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let see_log = || format!("{} (see {}, and `ego-browser doctor`)", last_words(&log), log_file.display());
    Error::Launch(if let Some(line) = log.lines().find(|line| line.contains("disallowed by the system admin")) {
        format!("a policy forbids it: {} {USE_UNMANAGED}", line.rsplit("] ").next().unwrap_or(line))
    } else if log.contains("requires a non-default data directory") {
        format!(
            "Chrome cannot be driven on its default folder, which EGO_BROWSER_USER_DATA_DIR or a policy has chosen. \
             Use `ego-browser import` in place of the variable. {USE_UNMANAGED}"
        )
    } else if log.contains("$DISPLAY") {
        "the display cannot be opened. Correct DISPLAY, or set EGO_BROWSER_HEADLESS=1.".into()
    } else if is_sandboxed() {
        format!("{}. It is in a sandbox, which is the likely cause. {LEAVE_SANDBOX}", see_log())
    } else if NO_OWN_SANDBOX.iter().any(|words| last_words(&log).contains(words)) {
        "this system denies Chromium its sandbox. Install the `chromium-sandbox` package, or allow user namespaces \
         (`sudo sysctl kernel.unprivileged_userns_clone=1`; on Ubuntu, `kernel.apparmor_restrict_unprivileged_userns=0`). \
         In a container that isolates the browser itself, set EGO_BROWSER_FLAGS=--no-sandbox."
            .into()
    } else {
        see_log()
    })
}

/// The line that names the cause. Complaints of the bus and of the crash reporter come before and after it.
fn last_words(log: &str) -> &str {
    let is_noise = |line: &str| line.trim().is_empty() || line.contains(":dbus/") || line.contains("crashpad/");
    let named = |line: &&str| line.contains(":FATAL:") || NO_OWN_SANDBOX[..3].iter().any(|words| line.contains(words));
    log.lines().find(named).or_else(|| log.lines().rfind(|line| !is_noise(line))).unwrap_or("it ended without a word")
}
