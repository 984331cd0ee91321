//! Questions for the person. These functions refuse a caller that has no terminal, or that an agent started.

use std::io::{IsTerminal, Write, stderr, stdin};

use ego_script::Failure;

use crate::ancestry::is_under_agent;

/// Whether the person is at the other end of this stream.
pub fn reaches_person(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && !is_under_agent()
}

pub fn is_person() -> bool {
    reaches_person(stdin())
}

/// `action` completes "Only the person can …".
pub fn require(action: &str) -> Result<(), Failure> {
    if is_person() { Ok(()) } else { Err(refusal(action)) }
}

/// It does not say how the agent was known, which it would take for a hint.
pub fn refusal(action: &str) -> Failure {
    let place = if is_under_agent() { "a terminal of their own, outside any agent" } else { "a terminal" };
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

/// The same, and it is not shown where the system has `stty`. Spaces at its ends are kept.
pub fn ask_hidden(prompt: &str) -> Result<String, Failure> {
    let stty = |mode| std::process::Command::new("stty").arg(mode).status().is_ok_and(|status| status.success());
    let warning = if stty("-echo") { "" } else { " (it will show)" };
    let mut answer = String::new();
    let read = write!(stderr(), "{prompt}{warning} ").and_then(|()| stdin().read_line(&mut answer));
    stty("echo");
    read.and_then(|_| writeln!(stderr())).map_err(Failure::internal)?;
    Ok(answer.trim_end_matches(['\r', '\n']).to_owned())
}

/// Fails unless the person says yes.
pub fn confirm(action: &str, question: &str) -> Result<(), Failure> {
    require(action)?;
    match ask(&format!("{question} [y/N]"))?.to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::permanent("declined", "Nothing was changed.")),
    }
}
