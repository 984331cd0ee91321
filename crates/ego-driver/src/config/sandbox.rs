//! What this process can tell of a sandbox around it, such as the one in which an agent's commands run.

use std::sync::LazyLock;

/// The one way on from a failure that a sandbox causes. An agent would otherwise try another home.
pub const LEAVE_SANDBOX: &str = "Ask for permission to run ego-browser outside the sandbox. Do not change \
                                 EGO_BROWSER_HOME: another home has none of the person's logins.";
/// Linux gives out a lower process id only once, as a namespace or the system starts.
const FIRST_REUSED_PID: u32 = 300;

pub fn is_sandboxed() -> bool {
    static IS_SANDBOXED: LazyLock<bool> = LazyLock::new(|| {
        if cfg!(target_os = "linux") {
            // Bubblewrap, Landlock and seccomp all set this.
            std::fs::read_to_string("/proc/self/status").is_ok_and(|status| status.contains("NoNewPrivs:\t1"))
        } else {
            ["CODEX_SANDBOX", "SANDBOX_RUNTIME"].iter().any(|name| std::env::var_os(name).is_some())
        }
    });
    *IS_SANDBOXED
}

/// Whether this process has no route to any other machine. It is false where we cannot tell.
pub fn is_offline() -> bool {
    let has_no_route = |table: &str, headings: usize| {
        let routes = std::fs::read_to_string(format!("/proc/self/net/{table}")).ok()?;
        Some(routes.lines().skip(headings).all(|route| route.ends_with(" lo")))
    };
    has_no_route("route", 1) == Some(true) && has_no_route("ipv6_route", 0) != Some(false)
}

/// Whether this process began in a new namespace of process ids. All of those end with the first, which is often the
/// shell of a single command.
pub fn may_end_with_command() -> bool {
    cfg!(target_os = "linux") && std::process::id() < FIRST_REUSED_PID
}
