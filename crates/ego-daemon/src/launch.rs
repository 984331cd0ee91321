//! Both halves of starting a daemon: the client's, and the new process's.
//!
//! The client writes the config to the daemon's standard input. The daemon answers on its standard output with
//! `null` once it listens, or with the failure.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Stdio,
};

use ego_driver::Config;
use ego_files::create_private_dir;
use ego_script::Failure;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
};

use crate::{server::Server, socket, surroundings::limits};

/// The argument on which the running program must call [`run_daemon`].
pub const SUBCOMMAND: &str = "daemon";

pub(crate) fn log_path(home: &Path) -> PathBuf {
    home.join("daemon.log")
}

/// Makes sure that a daemon listens. When several callers race, one starts it while the others wait.
pub(crate) async fn ensure_running(config: &Config) -> Result<(), Failure> {
    let home = &config.home;
    let cannot_start = |error| socket::unavailable("start the daemon", home, &error);
    let _lock = lock_start(home).await.map_err(cannot_start)?;
    if socket::connect(home).await.map_err(cannot_start)?.is_some() {
        return Ok(());
    }
    let report = spawn(config).await.map_err(cannot_start)?;
    let failure = serde_json::from_str::<Option<Failure>>(&report).map_err(|_| {
        Failure::permanent(
            "daemon_unavailable",
            format!("The daemon ended as it started. See {}.", log_path(home).display()),
        )
    })?;
    failure.map_or(Ok(()), Err)
}

async fn lock_start(home: &Path) -> io::Result<File> {
    create_private_dir(home)?;
    let lock = File::create(home.join("start.lock"))?;
    tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await?
}

async fn spawn(config: &Config) -> io::Result<String> {
    let mut log = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut log, 0o600);
    let log = log.create(true).append(true).open(log_path(&config.home))?;
    let mut command = Command::new(program()?);
    command.arg(SUBCOMMAND).current_dir(&config.home).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
    let mut daemon = spawn_detached(&mut command)?;
    let (mut input, output) = daemon.stdin.take().zip(daemon.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all(&serde_json::to_vec(config)?).await?;
    drop(input);
    let mut report = String::new();
    BufReader::new(output).read_line(&mut report).await?;
    Ok(report)
}

/// The running program, or what an upgrade has put in its place since a long-lived caller such as `mcp` started.
fn program() -> io::Result<PathBuf> {
    let running = std::env::current_exe()?;
    Ok(running.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map_or(running.clone(), PathBuf::from))
}

/// If the daemon inherited one of the caller's pipes, the reader of that pipe would wait for ever.
#[cfg(unix)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    command.spawn()
}

/// The same. The daemon also leaves the caller's job, whose end would kill it, if the job allows that.
#[cfg(windows)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;

    #[link(name = "kernel32")]
    #[allow(unsafe_code)]
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: usize, mask: u32, flags: u32) -> i32;
    }
    const INHERIT: u32 = 1;
    const DETACHED_IN_NEW_GROUP: u32 = 0x0000_0008 | 0x0000_0200;
    const BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;

    // A child that is meant to share one of these, such as Node.js, is given a copy of it.
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        SetHandleInformation(handle as usize, INHERIT, 0);
    }
    let outside_job = command.creation_flags(DETACHED_IN_NEW_GROUP | BREAKAWAY_FROM_JOB).spawn();
    outside_job.or_else(|_| command.creation_flags(DETACHED_IN_NEW_GROUP).spawn())
}

/// Runs the daemon in a process that a [`Client`](crate::Client) started.
pub fn run_daemon() -> io::Result<()> {
    #[cfg(unix)]
    rustix::process::setsid()?;
    limits::raise_soft();
    tracing_subscriber::fmt().with_writer(|| RedactedStderr).init();
    let config = serde_json::from_reader(io::stdin())?;
    // A call is a chain of short steps, and waking another thread for each costs more than the step.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let opened = Server::open(config).await;
        // The client may be gone already. The next one still finds this daemon.
        let _ = writeln!(io::stdout(), "{}", serde_json::to_string(&opened.as_ref().err())?);
        #[cfg(unix)]
        rustix::stdio::dup2_stdout(io::stderr())?;
        if let Ok(server) = &opened {
            server.serve().await;
        }
        // A client takes a closed connection to mean that this process is gone, so only the exit closes them.
        std::process::exit(0)
    })
}

/// The log is a file of ours, so its lines are redacted like the others. Each write is one whole line.
struct RedactedStderr;

impl Write for RedactedStderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let redacted = ego_driver::internal::redact(&String::from_utf8_lossy(line));
        io::stderr().write_all(redacted.as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
