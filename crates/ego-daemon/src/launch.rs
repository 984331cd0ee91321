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
    process::Command,
};

use crate::{server::Server, socket};

/// The argument on which the running program must call [`run_daemon`].
pub const SUBCOMMAND: &str = "daemon";

pub(crate) fn log_path(home: &Path) -> PathBuf {
    home.join("daemon.log")
}

/// Makes sure that a daemon listens. When several callers race, one starts it while the others wait.
pub(crate) async fn ensure_running(config: &Config) -> Result<(), Failure> {
    let home = &config.home;
    let cannot_start = |error| {
        let advice = "If this ran in a sandbox, run it outside, or ask the person to. Another EGO_BROWSER_HOME would \
                      have none of their logins.";
        Failure::permanent(
            "daemon_unavailable",
            format!("Cannot start the daemon in {}: {error}. {advice}", home.display()),
        )
    };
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
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SUBCOMMAND).current_dir(&config.home).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
    // If the daemon inherited one of the caller's pipes, the reader of that pipe would wait for ever.
    #[cfg(unix)]
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    #[cfg(windows)]
    command.creation_flags(0x0000_0008 | 0x0000_0200); // DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP
    let mut daemon = command.spawn()?;
    let (mut input, output) = daemon.stdin.take().zip(daemon.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all(&serde_json::to_vec(config)?).await?;
    drop(input);
    let mut report = String::new();
    BufReader::new(output).read_line(&mut report).await?;
    Ok(report)
}

/// Runs the daemon in a process that a [`Client`](crate::Client) started.
pub fn run_daemon() -> io::Result<()> {
    #[cfg(unix)]
    rustix::process::setsid()?;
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
