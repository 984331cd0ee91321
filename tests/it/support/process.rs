//! Child processes that cannot hang a test.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, channel},
    thread,
};

use serde_json::Value;

use super::HANG_TIMEOUT;

/// A process that is killed when dropped.
pub struct Running {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let ((running, mut stdin), input) = (Self::with_keyboard(command), input.as_ref().to_vec());
        thread::spawn(move || stdin.write_all(&input));
        running
    }

    /// Leaves its input open, for the test to type into later.
    pub fn with_keyboard(command: &mut Command) -> (Self, ChildStdin) {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (lines(child.stdout.take().unwrap()), lines(child.stderr.take().unwrap()));
        let stdin = child.stdin.take().unwrap();
        (Self { child, stdout, stderr }, stdin)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The next line that it prints.
    #[track_caller]
    pub fn line(&self) -> String {
        match self.stdout.recv_timeout(HANG_TIMEOUT) {
            Ok(line) => line.trim_end().to_owned(),
            Err(error) => panic!("no more output ({error}); stderr: {}", self.stderr.try_iter().collect::<String>()),
        }
    }

    /// Waits until it has exited and nothing holds its output open.
    pub fn finish(mut self) -> Ran {
        let (stdout, stderr) = (rest(&self.stdout), rest(&self.stderr));
        Ran { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while stream.read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
            let _ = sender.send(String::from_utf8_lossy(&line).into_owned());
            line.clear();
        }
    });
    receiver
}

fn rest(lines: &Receiver<String>) -> String {
    let mut text = String::new();
    loop {
        match lines.recv_timeout(HANG_TIMEOUT) {
            Ok(line) => text += &line,
            Err(RecvTimeoutError::Disconnected) => return text,
            Err(RecvTimeoutError::Timeout) => panic!("the process hangs, after this output:\n{text}"),
        }
    }
}

/// A process that has ended.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts success, and gives the output without its last line break.
    #[track_caller]
    pub fn ok(&self) -> &str {
        assert!(self.status == Some(0), "exit {:?}\n{}{}", self.status, self.stdout, self.stderr);
        self.stdout.trim_end_matches('\n')
    }

    /// Asserts success, and parses the output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.ok()).unwrap()
    }

    /// Asserts this exit status, and `phrase` on standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, phrase: &str) -> &Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(phrase),
            "wanted exit {status} and {phrase:?}: {self:#?}"
        );
        self
    }
}

/// Sends a signal, such as `KILL`, to a process that the test started.
#[track_caller]
pub fn signal(pid: u32, name: &str) {
    assert!(Command::new("kill").args(["-s", name, &pid.to_string()]).status().unwrap().success());
}

/// Whether the process runs. One that has ended and only waits to be reaped does not.
pub fn is_alive(pid: u32) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}
