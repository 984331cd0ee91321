//! Whether an agent started this process. Its own variables are the caller's to change, so its ancestors count too.

use std::ffi::OsString;
use std::sync::LazyLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// What agents set in the shells that they start.
const MARKERS: [&str; 6] = ["AI_AGENT", "CLAUDECODE", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI"];
/// An agent's own process has no marker, and may be the only ancestor that is left of its shell.
const AGENTS: [&str; 10] =
    ["aider", "amp", "claude", "codex", "copilot", "cursor-agent", "gemini", "openclaw", "opencode", "qwen"];
/// On Windows, npm runs a package's script by its path.
const AGENT_PACKAGES: [&str; 3] = ["claude-code", "codex", "gemini-cli"];
const INTERPRETERS: [&str; 4] = ["bun", "deno", "node", "python"];
/// These have checked who logs in, so it does not matter who started them.
const LOGIN_SERVERS: [&str; 3] = ["login", "sshd", "sshd-session"];
/// Process ids are used again, so a line of parents may run in a circle.
const MAX_DEPTH: usize = 200;

pub fn is_under_agent() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let has_marker = MARKERS.iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
        has_marker || has_agent_ancestor().is_some()
    });
    *FOUND
}

fn has_agent_ancestor() -> Option<()> {
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).with_environ(UpdateKind::Always);
    let (mut system, mut id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    for _ in 0..MAX_DEPTH {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, details.without_tasks());
        let process = system.process(id)?;
        if process.cmd().first().is_some_and(|program| LOGIN_SERVERS.contains(&&*name_of(program))) {
            return None;
        }
        if began_with_marker(process) || is_agent(process.cmd()) {
            return Some(());
        }
        id = process.parent()?;
    }
    None
}

/// The system keeps the variables that a process began with, whatever it has unset since.
fn began_with_marker(process: &Process) -> bool {
    let mut variables = process.environ().iter().filter_map(|variable| variable.to_str()?.split_once('='));
    variables.any(|(name, value)| MARKERS.contains(&name) && !value.is_empty())
}

/// Only the program or its script counts, since a user or a folder may have an agent's name.
fn is_agent(command: &[OsString]) -> bool {
    let Some((program, arguments)) = command.split_first() else { return false };
    let program = name_of(program);
    if !INTERPRETERS.contains(&program.trim_end_matches(|letter: char| letter.is_ascii_digit())) {
        return AGENTS.contains(&&*program);
    }
    let Some(script) = arguments.iter().find(|word| !word.to_string_lossy().starts_with('-')) else { return false };
    let path = script.to_string_lossy();
    let mut packages = path.split(['/', '\\']).skip_while(|folder| *folder != "node_modules");
    AGENTS.contains(&&*name_of(script)) || packages.any(|folder| AGENT_PACKAGES.contains(&folder))
}

/// A program's name without its folder and ending. A server may have put `: ` and its client after it.
fn name_of(path: &OsString) -> String {
    let path = path.to_string_lossy();
    let file = path.split(": ").next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    file.split('.').next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_known_by_its_program_or_its_script() {
        let judge = |line: &str| is_agent(&line.split('|').map(OsString::from).collect::<Vec<_>>());
        for agent in [
            "claude|--resume",
            r"C:\Program Files\Codex\codex.exe",
            "/usr/bin/node|--max-old-space-size=8192|/usr/local/bin/gemini",
            r"node.exe|C:\npm\node_modules\@google\gemini-cli\dist\index.js",
            "python3.12|/home/ada/.local/bin/aider",
        ] {
            assert!(judge(agent), "{agent}");
        }
        for other in ["su|claude", "/home/claude/bin/tmux", "node|/home/codex/server.js", "sshd: claude@pts/0", "node"]
        {
            assert!(!judge(other), "{other}");
        }
        assert_eq!(name_of(&"sshd-session: claude@pts/0".into()), "sshd-session");
    }
}
