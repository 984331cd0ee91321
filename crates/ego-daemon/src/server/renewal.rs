//! When the daemon makes way for one that starts in a new caller's surroundings.

use ego_driver::Config;
use ego_driver::internal::SavedSettings;
use ego_script::Failure;

use super::Server;
use crate::protocol::Settings;
use crate::surroundings::{Mismatch, Severity, Surroundings};

const KEPT: &str =
    "It was kept, since it is in use or has unsaved work. `ego-browser stop` replaces it, and loses that.";
const SETTINGS_LAST: &str =
    "With `ego-browser profiles set`, the person gives all commands one proxy and one set of flags.";

impl Server {
    /// Whether a daemon that this caller started would be worse off.
    pub(super) fn outranks(&self, caller: &Settings) -> bool {
        self.compare(caller, Surroundings::is_more_confined_than).unwrap_or(false)
    }

    pub(super) fn mismatch(&self, caller: &Settings) -> Option<Mismatch> {
        let config = &self.settings.config;
        let uses_display = config.headless != Some(true) && caller.config.headless != Some(true);
        let found =
            |uses_proxy| self.compare(caller, |wanted, running| wanted.mismatch(running, uses_proxy, uses_display))?;
        found(true).filter(|_| config.cdp_url.is_none() && config.webdriver_url.is_none())?;
        let saved = SavedSettings::read(&config.home);
        found(saved.map_or(true, |saved| saved.all().values().any(|settings| settings.proxy.is_none())))
    }

    /// Whether the caller should have a daemon of its own, if this one can end without loss.
    pub(super) fn is_unfit_for(&self, caller: &Settings) -> bool {
        // A new daemon would know nothing of the browser that the operator gave this one.
        let supplied = |it: &Config| (it.cdp_url.clone(), it.webdriver_url.clone(), it.user_data_dir.clone());
        // A display may have ended, and taken the browser with it.
        let starts_otherwise = || {
            self.driver.browsers().is_empty()
                && self.compare(caller, Surroundings::starts_browsers_unlike) == Some(true)
        };
        (self.mismatch(caller).is_some() || starts_otherwise())
            && !self.outranks(caller)
            && supplied(&caller.config) == supplied(&self.settings.config)
    }

    /// What a caller must know of a daemon that does not fit it and stays. A small matter is told only once.
    pub(super) fn admit(&self, caller: &Settings) -> Result<Option<String>, Failure> {
        let Some(mismatch) = self.mismatch(caller) else { return Ok(None) };
        let message = format!("{mismatch} {KEPT}");
        match mismatch.severity {
            Severity::Refused => Err(Failure::permanent("config_conflict", format!("{message} {SETTINGS_LAST}"))),
            Severity::Harmful => Ok(Some(message)),
            Severity::Cosmetic => Ok(self.told.lock().insert(message.clone()).then_some(message)),
        }
    }

    /// Ours are read anew, since the machine may have gained or lost its network.
    fn compare<T>(&self, caller: &Settings, how: impl Fn(&Surroundings, &Surroundings) -> T) -> Option<T> {
        let wanted =
            caller.surroundings.as_ref().filter(|wanted| Some(*wanted) != self.settings.surroundings.as_ref())?;
        Some(how(wanted, &Surroundings::current()))
    }
}
