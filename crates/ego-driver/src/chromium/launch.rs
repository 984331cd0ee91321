//! Starts Chromium on a debugging pipe, which no other program can reach.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ego_cdp::Transport;
use tokio::process::Child;

use super::KeyStore;
use super::watchdog::Pipe;
use crate::config::{flags, package};
use crate::{Error, ProfileSettings, Result};

#[cfg(target_os = "linux")]
const ENOUGH_SHARED_MEMORY: u64 = 1 << 30;
/// Chrome in an administrator's terminal, and at times Edge, would start anew and leave us with a process that has ended.
const WINDOWS_FLAGS: &[&str] = &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"];
const PIPE_FLAGS: &[&str] = &["--remote-debugging-pipe=cbor", "--no-startup-window"];
/// Keeps session cookies over a restart.
const RESTORE_FLAG: &str = "--restore-last-session";
/// For our own folders only, since the browser writes the first of these into the profile's settings.
const OWN_FOLDER_FLAGS: &[&str] = &[
    // Chrome would otherwise log out of Google any account that it has cookies for but no token.
    "--allow-browser-signin=false",
    // Saves local storage within a second, where it could take a minute.
    "--enable-aggressive-domstorage-flushing",
];
const NO_PROMPT_FLAGS: &[&str] = &["--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"];
const FLAGS: &[&str] = &[
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
    // Input is otherwise dropped until a new page has painted.
    "--allow-pre-commit-input",
    // DisableProcessReuse keeps the frames of different spaces out of one process, which has one time zone and locale.
    "--enable-features=CDPScreenshotNewSurface,DisableProcessReuse",
    // Past its limit, which depends on the machine's memory, the browser would share processes all the same.
    "--renderer-process-limit=10000",
    // The WebUI ones draw parts of each window's toolbar as web pages, which doubles the cost of a window.
    // RenderDocument builds a new frame and compositor for each page of one site.
    // HttpsFirst puts a warning that no agent can pass before each site without HTTPS.
    "--disable-features=BackForwardCache,RenderDocument,Prerender2,PaintHolding,Translate,MediaRouter,OptimizationHints,\
     AutofillServerCommunication,DeferRendererTasksAfterInput,WebUIOmniboxPopup,WebUIOmniboxAimPopup,\
     WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,HttpsFirstBalancedModeAutoEnable,\
     AutoDeElevate,msForceBrowserSignIn",
];
const HEADLESS_FLAGS: &[&str] = &["--headless", "--screen-info={1920x1080}", "--window-size=1280,943", "--mute-audio"];

/// What any browser that we drive is started with, by us or by WebDriver.
pub(crate) fn behaviour_flags(headless: bool) -> Vec<&'static str> {
    [NO_PROMPT_FLAGS, FLAGS, if headless { HEADLESS_FLAGS } else { &[] }].concat()
}

pub(crate) struct Launch<'a> {
    pub key_store: &'a KeyStore,
    pub user_data: &'a Path,
    pub headless: bool,
    pub flags: Vec<String>,
    pub log: PathBuf,
}

pub(super) struct Process {
    pub child: Child,
    pub pipe: Option<Pipe>,
    log: PathBuf,
}

impl<'a> Launch<'a> {
    /// For a user-data folder of ours.
    pub fn own(
        key_store: &'a KeyStore,
        user_data: &'a Path,
        headless: bool,
        settings: &ProfileSettings,
    ) -> Result<Self> {
        super::page_records::delete(user_data);
        super::preferences::apply(user_data, settings).map_err(|error| Error::storage(user_data, error))?;
        let flags = OWN_FOLDER_FLAGS.iter().map(|flag| flag.to_string()).chain(settings.flags.clone()).collect();
        Ok(Self { key_store, user_data, headless, flags, log: user_data.join("browser.log") })
    }

    pub(super) fn start(self) -> Result<(Process, Transport)> {
        let mut command = self.command(&[PIPE_FLAGS, &behaviour_flags(self.headless)].concat())?;
        let (transport, pipe) = connect(&mut command).map_err(|error| self.failed(&error))?;
        Ok((Process { pipe: Some(pipe), ..self.spawn(command)? }, transport))
    }

    /// Starts a browser that nothing can drive, and that behaves as the person's own would.
    pub(super) fn start_plain(self, urls: &[&str]) -> Result<Process> {
        let mut command = self.command(NO_PROMPT_FLAGS)?;
        command.args(["--disable-sync", "--disable-background-mode"]).args(urls);
        self.spawn(command)
    }

    fn command(&self, own_flags: &[&str]) -> Result<Command> {
        let mut user_data_flag = std::ffi::OsString::from("--user-data-dir=");
        let user_data = package::for_browser(self.user_data);
        user_data_flag.push(&user_data);
        let mut all = [own_flags, &[RESTORE_FLAG], if cfg!(windows) { WINDOWS_FLAGS } else { &[] }].concat();
        all.extend(has_small_shared_memory().then_some("--disable-dev-shm-usage"));
        let all = all.into_iter().map(str::to_owned).chain(flags::from_env()?).chain(self.flags.clone());
        let mut command = self.key_store.command();
        command.args(flags::join_lists(all.collect())).arg(user_data_flag);
        // Else these go to the folder of the person's own browser.
        command.env("BREAKPAD_DUMP_LOCATION", user_data.join("Crash Reports"));
        command.env_remove("TMPDIR").envs(temp_dir().map(|folder| ("TMPDIR", folder)));
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::create(&self.log).map_err(|error| Error::storage(&self.log, error))?);
        #[cfg(unix)]
        {
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        }
        Ok(command)
    }

    fn spawn(self, command: Command) -> Result<Process> {
        let child = tokio::process::Command::from(command).spawn().map_err(|error| self.failed(&error))?;
        Ok(Process { child, pipe: None, log: self.log })
    }

    fn failed(&self, error: &std::io::Error) -> Error {
        Error::Launch(format!("{}: {error}", self.key_store.program.display()))
    }
}

#[cfg(unix)]
fn connect(command: &mut Command) -> std::io::Result<(Transport, Pipe)> {
    use command_fds::{CommandFdExt, FdMapping};

    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let ends = vec![
        FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
        FdMapping { parent_fd: theirs.into(), child_fd: 4 },
    ];
    command.fd_mappings(ends).map_err(std::io::Error::other)?;
    ours.set_nonblocking(true)?;
    let pipe = ours.try_clone()?.into();
    let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
    Ok((Transport::pipe(reader, writer), pipe))
}

#[cfg(windows)]
fn connect(command: &mut Command) -> std::io::Result<(Transport, Pipe)> {
    use std::os::windows::io::{AsRawHandle, OwnedHandle};

    #[link(name = "kernel32")]
    #[allow(unsafe_code)]
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: usize, mask: u32, flags: u32) -> i32;
    }
    const INHERIT: u32 = 1;

    let ((their_reader, writer), (reader, their_writer)) = (std::io::pipe()?, std::io::pipe()?);
    let handles = [their_reader.as_raw_handle() as usize, their_writer.as_raw_handle() as usize];
    if handles.iter().any(|handle| SetHandleInformation(*handle, INHERIT, INHERIT) == 0) {
        return Err(std::io::Error::last_os_error());
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0], handles[1]));
    // The command owns their ends, so that our copies close once it has spawned.
    command.stdin(their_reader).stdout(their_writer);
    let file = |handle: OwnedHandle| tokio::fs::File::from_std(File::from(handle));
    Ok((Transport::pipe(file(reader.into()), file(writer.into())), ()))
}

impl Process {
    /// Why the browser ended before it answered, from its log.
    pub fn explain_failure(&self) -> Error {
        super::failure::explain(&self.log)
    }
}

/// The browser outlives its first caller, whose TMPDIR may be deleted, or be too long for a socket's path. So that
/// comes last, for a sandbox that allows no other. `None` leaves the choice to the system.
fn temp_dir() -> Option<PathBuf> {
    let lasting = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from).into_iter();
    let mut folders =
        lasting.chain(std::env::var_os("TMPDIR").map(PathBuf::from)).filter(|_| cfg!(target_os = "linux"));
    folders.find(|folder| ego_files::is_writable(folder))
}

/// Pages crash when it fills up, and Docker gives it 64 MB.
fn has_small_shared_memory() -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::statvfs("/dev/shm").map_or(true, |disk| disk.f_bavail * disk.f_frsize < ENOUGH_SHARED_MEMORY);
    #[cfg(not(target_os = "linux"))]
    false
}
