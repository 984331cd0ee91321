//! Standard input, guarded against Windows PowerShell 5.1. By default it pipes `?` for each character outside ASCII,
//! so a script that fills in "José" would enter "Jos?", and succeed.

use std::io::{self, Read, Stdin};

const REFUSAL: &str = "Windows PowerShell may have turned characters of it into `?`, so nothing was done. Run \
    `$OutputEncoding = [Console]::OutputEncoding = [Text.Encoding]::UTF8` in the same command, or pass a file.";

/// Standard input, which fails at its end if it may have been damaged.
pub fn checked_stdin() -> impl Read {
    Checked { stdin: io::stdin(), seen: is_windows_powershell().then(Vec::new) }
}

struct Checked {
    stdin: Stdin,
    seen: Option<Vec<u8>>,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stdin.read(buffer)?;
        let Some(seen) = &mut self.seen else { return Ok(count) };
        seen.extend(&buffer[..count]);
        // PowerShell ends what it pipes with CRLF, which a heredoc does not. Its UTF-8 begins with a byte order mark.
        if count == 0 && seen.ends_with(b"\r\n") && seen.is_ascii() && seen.contains(&b'?') {
            return Err(io::Error::other(REFUSAL));
        }
        Ok(count)
    }
}

/// Windows lists the modules of 5.1 for every process. PowerShell 7, which pipes UTF-8, adds a folder of its own.
fn is_windows_powershell() -> bool {
    let modules = std::env::var("PSModulePath").unwrap_or_default().to_lowercase();
    modules.contains(r"\windowspowershell\modules") && !modules.contains(r"\powershell\modules")
}
