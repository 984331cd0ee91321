//! The settings that the operator chooses, and the browser program that they lead to.

pub(crate) mod discover;
pub(crate) mod downloaded;
pub(crate) mod flags;
pub(crate) mod package;
pub(crate) mod proxy;
mod reserved;
pub(crate) mod sandbox;
pub(crate) mod settings;

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::reserved::Reserved;
use crate::{Error, Result};

const DEFAULT_IDLE: Duration = Duration::from_secs(30 * 60);

/// Where state lives and which browser runs. `None` leaves the choice to us.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// The folder of profiles, spaces and downloads. One driver holds it at a time.
    pub home: PathBuf,
    /// The browser program.
    pub chromium: Option<PathBuf>,
    pub headless: Option<bool>,
    /// The DevTools endpoint of a running browser.
    pub cdp_url: Option<String>,
    /// A Selenium Grid or chromedriver.
    pub webdriver_url: Option<String>,
    pub user_data_dir: Option<PathBuf>,
    /// Adds a note for each attempt of an action, with what stood in its way.
    #[serde(default)]
    pub debug: bool,
    /// Leaves out the view of the page with which a run ends.
    #[serde(default)]
    pub no_view: bool,
    /// How long a space may go unused before its tabs are unloaded. Zero is for ever, and the default is 30 minutes.
    #[serde(default)]
    pub idle: Option<Duration>,
    /// A loopback port that the browsers we start cannot reach: that of the person's dashboard.
    #[serde(skip)]
    pub forbidden_port: Option<u16>,
}

/// The home when none is named. It also holds what belongs to the user, whatever the home.
pub fn default_home() -> Option<PathBuf> {
    dirs::data_local_dir().map(|data| data.join("ego-browser"))
}

fn text(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|value| !value.is_empty())
}

/// An MCP client passes `~` on as it was written, since no shell reads its settings.
fn path(variable: &str) -> Option<PathBuf> {
    let value = env::var_os(variable)?;
    let in_home = Path::new(&value).strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    std::path::absolute(in_home.unwrap_or_else(|| value.into())).ok()
}

fn switch(variable: &str) -> Result<Option<bool>> {
    match text(variable).map(|value| value.to_lowercase()).as_deref() {
        None => Ok(None),
        Some("1" | "true" | "yes") => Ok(Some(true)),
        Some("0" | "false" | "no") => Ok(Some(false)),
        Some(other) => Err(Error::InvalidArgument(format!("{variable} is {other:?}; set it to 1 or 0."))),
    }
}

fn seconds(variable: &str) -> Result<Option<Duration>> {
    let Some(value) = text(variable) else { return Ok(None) };
    let duration = value.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.map(Some).ok_or_else(|| {
        Error::InvalidArgument(format!("{variable} is {value:?}; set it to a number of seconds, or 0 for never."))
    })
}

impl Config {
    /// The defaults, whatever the environment says.
    pub fn new(home: impl Into<PathBuf>) -> Self {
        Self { home: home.into(), ..Self::default() }
    }

    /// Reads the `EGO_BROWSER_*` variables. An empty one counts as unset.
    pub fn from_env() -> Result<Self> {
        let home = path("EGO_BROWSER_HOME")
            .or_else(default_home)
            .ok_or_else(|| Error::InvalidArgument("This user has no home folder. Set EGO_BROWSER_HOME.".into()))?;
        Ok(Self {
            home,
            chromium: text("EGO_BROWSER_CHROMIUM").map(|name| which::which(&name).unwrap_or_else(|_| name.into())),
            headless: switch("EGO_BROWSER_HEADLESS")?,
            cdp_url: text("EGO_BROWSER_CDP_URL"),
            webdriver_url: text("EGO_BROWSER_WEBDRIVER_URL"),
            user_data_dir: path("EGO_BROWSER_USER_DATA_DIR"),
            debug: switch("EGO_BROWSER_DEBUG")?.unwrap_or(false),
            no_view: switch("EGO_BROWSER_VIEW")? == Some(false),
            idle: seconds("EGO_BROWSER_IDLE")?,
            forbidden_port: None,
        })
    }

    /// The browser program: the one named, else the first that is installed.
    pub fn find_browser(&self) -> Result<PathBuf> {
        discover::find(self.chromium.as_deref())
    }

    /// Headless when asked for, or when there is no display.
    pub fn is_headless(&self) -> bool {
        let has_display = !cfg!(target_os = "linux")
            || ["DISPLAY", "WAYLAND_DISPLAY"]
                .iter()
                .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
        self.headless.unwrap_or(!has_display)
    }

    /// How long things may go unused before they are freed. `None` is for ever.
    pub fn idle_timeout(&self) -> Option<Duration> {
        Some(self.idle.unwrap_or(DEFAULT_IDLE)).filter(|idle| !idle.is_zero())
    }

    /// Names a setting of this caller that a driver opened with `running` cannot honour.
    pub fn conflict_with(&self, running: &Config) -> Option<String> {
        let is_running_browser = || self.chromium == running.chromium || self.chromium == running.find_browser().ok();
        let differs = [
            ("CHROMIUM", self.chromium.is_some() && !is_running_browser()),
            ("HEADLESS", self.headless.is_some_and(|headless| headless != running.is_headless())),
            ("IDLE", self.idle.is_some() && self.idle_timeout() != running.idle_timeout()),
            ("CDP_URL", self.cdp_url.is_some() && self.cdp_url != running.cdp_url),
            ("WEBDRIVER_URL", self.webdriver_url.is_some() && self.webdriver_url != running.webdriver_url),
            ("USER_DATA_DIR", self.user_data_dir.is_some() && self.user_data_dir != running.user_data_dir),
        ];
        let (name, _) = differs.into_iter().find(|(_, differs)| *differs)?;
        Some(format!(
            "EGO_BROWSER_{name} differs from what the running browser was started with. Unset it, or run \
             `ego-browser stop` first."
        ))
    }
}
