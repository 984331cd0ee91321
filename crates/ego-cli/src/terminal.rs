//! Questions for the person. An agent's shell has no terminal, or has a variable that marks it, so these functions
//! refuse an agent.

use std::io::{IsTerminal, Write, stderr, stdin};

use ego_script::Failure;

/// What agents set in the shells that they start. Some of those shells are terminals.
const AGENT_MARKERS: [&str; 6] =
    ["AI_AGENT", "CLAUDECODE", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI"];

fn agent_marker() -> Option<&'static str> {
    AGENT_MARKERS.into_iter().find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Whether the person is at the other end of this stream.
pub fn reaches_person(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && agent_marker().is_none()
}

pub fn is_person() -> bool {
    reaches_person(stdin())
}

/// `action` completes "Only the person can …".
pub fn require(action: &str) -> Result<(), Failure> {
    if is_person() { Ok(()) } else { Err(refusal(action)) }
}

/// It does not name the marker, which an agent would take for a hint.
pub fn refusal(action: &str) -> Failure {
    let place = if agent_marker().is_some() { "a terminal of their own, outside any agent" } else { "a terminal" };
    let message = format!("Only the person can {action}. Ask them to run this command in {place}.");
    Failure::permanent("needs_terminal", message)
}

/// The line that the person types after the prompt.
pub fn ask(prompt: &str) -> Result<String, Failure> {
    write!(stderr(), "{prompt} ").map_err(Failure::internal)?;
    let mut answer = String::new();
    stdin().read_line(&mut answer).map_err(Failure::internal)?;
    Ok(answer.trim().to_owned())
}

/// Fails unless the person says yes.
pub fn confirm(action: &str, question: &str) -> Result<(), Failure> {
    require(action)?;
    match ask(&format!("{question} [y/N]"))?.to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::permanent("declined", "Nothing was changed.")),
    }
}
