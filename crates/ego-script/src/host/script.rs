//! A script's text, made ready for either engine.

use std::io::Read;

use crate::{
    Failure,
    limits::{MAX_SCRIPT_BYTES, read_at_most},
};

/// The body of an async function, so `await` and `return` work at its top level.
#[derive(Debug, Clone)]
pub struct Script {
    /// An expression for that function. It adds no line before the script's first.
    pub(super) function: String,
    pub(super) lines: usize,
}

impl Script {
    /// Takes a script, refusing an empty or oversized one.
    pub fn new(source: &str) -> Result<Self, Failure> {
        if source.len() > MAX_SCRIPT_BYTES {
            return Err(Failure::too_large("The script", MAX_SCRIPT_BYTES));
        }
        let source = source.trim_start_matches('\u{feff}').trim_end();
        if source.is_empty() {
            return Err(Failure::invalid_argument(
                "The script is empty. Pass it on standard input:\n  ego-browser run <<'EOF'\n  cliLog(help())\n  EOF\n\
                 In PowerShell, which has no heredoc, pass a file.",
            ));
        }
        let hide_hashbang = if source.starts_with("#!") { "//" } else { "" };
        Ok(Self {
            function: format!("(async function () {{{hide_hashbang}{source}\n}})"),
            lines: source.lines().count(),
        })
    }

    /// Reads a script as editors save them: UTF-8, or UTF-16 with a byte order mark.
    pub fn read(reader: impl Read) -> Result<Self, Failure> {
        let bytes = read_at_most(reader, MAX_SCRIPT_BYTES)
            .map_err(|error| Failure::invalid_argument(format!("Cannot read the script: {error}")))?
            .ok_or_else(|| Failure::too_large("The script", MAX_SCRIPT_BYTES))?;
        let source = crate::text::decode(&bytes);
        Self::new(&source.ok_or_else(|| Failure::invalid_argument("The script is not UTF-8 text. Save it as UTF-8."))?)
    }
}
