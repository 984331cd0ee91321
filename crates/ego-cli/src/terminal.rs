//! Questions for the person. An agent's shell has no terminal, so these functions refuse an agent.

use std::io::{IsTerminal, Write, stderr, stdin};

use ego_script::Failure;

/// `action` completes "Only the person can …".
pub fn require(action: &str) -> Result<(), Failure> {
    if stdin().is_terminal() { Ok(()) } else { Err(refusal(action)) }
}

pub fn refusal(action: &str) -> Failure {
    let message = format!("Only the person can {action}. Ask them to run this command in a terminal.");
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
