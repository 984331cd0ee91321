//! Where a run's text goes.

use std::{
    io::{self, ErrorKind, IsTerminal, Write},
    time::Duration,
};

/// Receives what a run prints.
pub trait Output: Send + Sync {
    /// A line that the script printed.
    fn print(&self, line: &str);
    /// A warning, or a note from the browser side.
    fn note(&self, line: &str);
}

/// This process's standard output and error.
pub struct Stdio;

// Errors are dropped: a reader that has gone away, as `head` does, must not stop a job halfway.
impl Output for Stdio {
    fn print(&self, line: &str) {
        let _ = write_line(io::stdout().lock(), line);
    }

    fn note(&self, line: &str) {
        let _ = write_line(io::stderr().lock(), line);
    }
}

fn write_line(mut stream: impl Write + IsTerminal, line: &str) -> io::Result<()> {
    let shown = stream.is_terminal().then(|| spell_out_controls(line));
    let line = shown.as_deref().unwrap_or(line);
    for mut rest in [line.as_bytes(), b"\n"] {
        while !rest.is_empty() {
            rest = &rest[retry_while_busy(|| stream.write(rest))?..];
        }
    }
    retry_while_busy(|| stream.flush())
}

/// Scripts print what pages wrote, which must not steer the person's terminal.
fn spell_out_controls(line: &str) -> String {
    let mut shown = String::with_capacity(line.len());
    for c in line.replace("\r\n", "\n").chars() {
        match c.is_control() && !matches!(c, '\n' | '\t') {
            true => shown += &format!("\\u{:04x}", c as u32),
            false => shown.push(c),
        }
    }
    shown
}

/// Another program that shares the pipe, as Node does, may have made it non-blocking.
fn retry_while_busy<T>(mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match step() {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(Duration::from_millis(1));
            }
            done => return done,
        }
    }
}
