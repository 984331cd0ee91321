//! A home for ego-browser, with its own daemon and Chromium, that is gone afterwards.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command, ExitCode, Stdio},
    sync::OnceLock,
};

use parking_lot::Mutex;
use serde_json::Value;

use super::process::{Ran, Running};

const CLEANUP_VARIABLE: &str = "EGO_TEST_CLEANUP";

/// The variables by which ego-browser knows an agent's shell.
pub const AGENT_MARKERS: [&str; 6] =
    ["AI_AGENT", "CLAUDECODE", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI"];

static SHARED: OnceLock<Home> = OnceLock::new();
static FOR_JAVASCRIPT: OnceLock<Home> = OnceLock::new();

pub struct Home {
    /// `EGO_BROWSER_HOME`.
    pub path: PathBuf,
    /// The working directory of its commands.
    pub work: PathBuf,
    variables: Vec<(&'static str, String)>,
    /// A process that stops the daemon and deletes the home when its input closes, even if the tests are killed.
    cleaner: Mutex<Child>,
}

impl Home {
    /// The home of most tests. Work in a space with a name of your own, and leave its daemon and browser running.
    pub fn shared() -> &'static Self {
        SHARED.get_or_init(Self::used_once)
    }

    /// The home of the JavaScript tests. The tabs that Rust tests leave open would make each of their windows slower.
    pub fn for_javascript() -> &'static Self {
        FOR_JAVASCRIPT.get_or_init(Self::used_once)
    }

    fn used_once() -> Self {
        let home = Self::private();
        // Takes the line that a home prints once, which would otherwise land in some test's output.
        home.script("run", "await closeTaskSpace((await newTaskSpace('first run')).id)").ok();
        home
    }

    /// A new home, for a test that stops, kills or reconfigures things.
    pub fn private() -> Self {
        Self::named("home")
    }

    /// A new home whose path ends in `name`.
    pub fn named(name: &str) -> Self {
        let root = tempfile::Builder::new().prefix("ego-test-").tempdir().unwrap().keep().canonicalize().unwrap();
        let (path, work) = (root.join(name), root.join("work"));
        fs::create_dir(&work).unwrap();
        let mut cleaner = Command::new(env::current_exe().unwrap());
        cleaner.env(CLEANUP_VARIABLE, &root).env("EGO_BROWSER_HOME", &path).stdin(Stdio::piped()).stdout(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut cleaner, 0);
        Self { path, work, variables: Vec::new(), cleaner: Mutex::new(cleaner.spawn().unwrap()) }
    }

    /// `ego-browser ARGS…` in this home, headless, for a test to adjust.
    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(&binary(), args)
    }

    /// Another program with this home's environment.
    pub fn command_of(&self, program: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        for name in ["AGENT_WORKSPACE", "CDP_URL", "USER_DATA_DIR", "WEBDRIVER_URL"] {
            command.env_remove(format!("EGO_BROWSER_{name}"));
        }
        // The tests play the person, also when an agent runs them.
        for name in AGENT_MARKERS {
            command.env_remove(name);
        }
        command.args(args).current_dir(&self.work).env("EGO_BROWSER_HOME", &self.path).env("EGO_BROWSER_HEADLESS", "1");
        // The closing view waits for the page to settle. The tests of it turn it on.
        command.env("EGO_BROWSER_VIEW", "0");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Sets a variable for the commands that follow.
    pub fn set(&mut self, name: &'static str, value: impl ToString) {
        self.variables.push((name, value.to_string()));
    }

    /// The profile that a new space should get.
    pub fn default_profile(&self) -> &'static str {
        if self.variables.iter().any(|(name, _)| *name == "EGO_BROWSER_CDP_URL") { "remote-cdp" } else { "default" }
    }

    /// `ego-browser ARGS…` on a terminal, which gets both of its outputs.
    pub fn terminal_command(&self, args: &[&str]) -> Command {
        self.on_terminal(&[&[binary().to_str().unwrap()], args].concat())
    }

    /// Any command on the terminal of a person who has logged in over SSH, so that an agent can run the tests.
    pub fn on_terminal(&self, words: &[&str]) -> Command {
        let quoted: Vec<_> = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
        let mut command = match cfg!(target_os = "macos") {
            true => self.command_of(Path::new("script"), &[&["-q", "/dev/null"], words].concat()),
            false => self.command_of(Path::new("script"), &["-qec", &quoted.join(" "), "/dev/null"]),
        };
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "sshd: person");
        command
    }

    /// Runs `ego-browser ARGS…` to its end as the person, who types `input`.
    pub fn at_terminal(&self, args: &[&str], input: &str) -> Ran {
        Running::start(&mut self.terminal_command(args), input).finish()
    }

    /// Runs `ego-browser ARGS…` to its end.
    pub fn ego(&self, args: &[&str]) -> Ran {
        Running::start(&mut self.command(args), "").finish()
    }

    /// Runs a script to its end in `host`, one of [`super::HOSTS`].
    pub fn script(&self, host: &str, source: impl AsRef<[u8]>) -> Ran {
        self.start(host, source).finish()
    }

    /// Starts a script and leaves it running.
    pub fn start(&self, host: &str, source: impl AsRef<[u8]>) -> Running {
        Running::start(&mut self.command(&[host]), source)
    }

    /// What `status --json` says.
    pub fn status(&self) -> Value {
        self.ego(&["status", "--json"]).json()
    }

    #[track_caller]
    pub fn browser_pid(&self) -> u32 {
        self.status()["browsers"][0]["pid"].as_u64().unwrap() as u32
    }

    #[track_caller]
    pub fn daemon_pid(&self) -> u32 {
        self.status()["daemonPid"].as_u64().expect("a running daemon") as u32
    }

    fn close(&self) {
        let _ = self.cleaner.lock().wait();
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.close();
    }
}

/// The binary under test: `EGO_BROWSER` if that is set, else the one that Cargo built.
pub fn binary() -> PathBuf {
    env::var_os("EGO_BROWSER").map_or(env!("CARGO_BIN_EXE_ego-browser").into(), PathBuf::from)
}

pub fn close_shared() {
    for home in [&SHARED, &FOR_JAVASCRIPT].into_iter().filter_map(OnceLock::get) {
        home.close();
    }
}

pub fn is_cleaner() -> bool {
    env::var_os(CLEANUP_VARIABLE).is_some()
}

pub fn clean_up() -> ExitCode {
    let _closed = std::io::read_to_string(std::io::stdin());
    Command::new(binary()).arg("stop").status().unwrap();
    fs::remove_dir_all(env::var_os(CLEANUP_VARIABLE).unwrap()).unwrap();
    ExitCode::SUCCESS
}
