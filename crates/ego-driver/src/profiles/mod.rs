//! The named profiles of a home. Each is a Chromium user-data folder under `profiles/`.

pub mod import;
pub(crate) mod login_lock;
pub(crate) mod temporary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::Reserved;
use crate::config::sandbox::{LEAVE_SANDBOX, is_sandboxed};
use crate::home::Home;
use crate::{Config, Error, ProfileSettings, Result, Sites};

const FILE: &str = "profiles.json";
pub(crate) const FOLDER: &str = "profiles";
/// The profile of a home where the person has neither imported nor signed in.
pub(crate) const FIRST: &str = "default";
const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Profiles {
    /// `None` until the first import or login.
    pub default: Option<String>,
    pub profiles: BTreeMap<String, Profile>,
    /// An agent has been told how the person can bring their logins.
    introduced: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub email: Option<String>,
    /// The browser that it was imported from, which alone has the key to its cookies.
    pub program: Option<PathBuf>,
    pub confinement: Option<Sites>,
    #[serde(default, skip_serializing_if = "ProfileSettings::is_default")]
    pub settings: ProfileSettings,
    #[serde(default, skip_serializing_if = "crate::WritePolicy::is_default")]
    pub writes: crate::WritePolicy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<OpenLogin>,
}

/// A `login` command that has not been seen to end.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OpenLogin {
    pub space: u64,
    /// It has a browser of its own on the profile, so ours must not start.
    pub plain: bool,
}

/// Whether any profile of the home guards its writes. It needs no driver, since that is saved at once.
pub fn guards_writes(home: &std::path::Path) -> bool {
    let Ok(bytes) = std::fs::read(home.join(FILE)) else { return false };
    let guards = |saved: Profiles| saved.profiles.values().any(|profile| profile.writes.guards_anything());
    serde_json::from_slice(&bytes).map_or(true, guards)
}

/// Relative to the home.
pub(crate) fn folder_of(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name)
}

/// A name for a new profile must be one plain path component.
pub fn check_profile_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= MAX_NAME_CHARS
        && name.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c));
    let problem = match Reserved::named(name) {
        Some(kind) => format!("it stands for {}", kind.variable()),
        None if !is_plain => format!("use up to {MAX_NAME_CHARS} letters, digits and hyphens"),
        None => return Ok(()),
    };
    Err(Error::InvalidArgument(format!("{name:?} cannot name a profile: {problem}.")))
}

/// The settings of a home's profiles, as they are on disk. Reading them needs no driver, so a proxy's password need
/// not travel in any call's result.
pub struct SavedSettings(Profiles);

impl SavedSettings {
    pub fn read(home: &Path) -> Result<Self> {
        Home::read(home, FILE).map(Self)
    }

    /// Those of a profile, or of the default one.
    pub fn of(&self, name: Option<&str>) -> ProfileSettings {
        self.0.settings(name.unwrap_or(self.0.own_default()))
    }

    /// The default profile and the others, each with its settings.
    pub fn all(&self) -> BTreeMap<&str, ProfileSettings> {
        let names = self.0.profiles.keys().map(String::as_str).chain([self.0.own_default()]);
        names.map(|name| (name, self.0.settings(name))).collect()
    }
}

impl Profiles {
    pub fn load(home: &Home) -> Result<Self> {
        home.load(FILE)
    }

    /// Applies a change only if it can be saved.
    pub fn edit(&mut self, home: &Home, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut changed = self.clone();
        change(&mut changed);
        home.save(FILE, &changed).map(|()| *self = changed)
    }

    /// Holds even if it cannot be saved, since the next daemon would find the same sign-in ended.
    pub fn forget_login(&mut self, home: &Home, name: &str, ended: OpenLogin) {
        if self.entry(name).login.take_if(|login| *login == ended).is_some() {
            let _ = home.save(FILE, self);
        }
    }

    pub fn entry(&mut self, name: &str) -> &mut Profile {
        let settings = self.settings(name);
        self.profiles.entry(name.into()).or_insert_with(|| Profile { settings, ..Profile::default() })
    }

    pub fn own_default(&self) -> &str {
        self.default.as_deref().unwrap_or(FIRST)
    }

    /// The profile that was asked for, which must exist, or the default.
    pub fn choose(&self, config: &Config, wanted: Option<&str>) -> Result<String> {
        let default = Reserved::default_in(config).map_or(self.own_default(), |kind| kind.name());
        let name = wanted.unwrap_or(default);
        match Reserved::named(name) {
            Some(kind) if !kind.is_set(config) => Err(kind.unset()),
            None if temporary::id_of(name).is_some() => Ok(name.to_owned()),
            None if name != self.own_default() && !self.profiles.contains_key(name) => Err(Error::InvalidArgument(
                format!("profile not found: {name:?}. The default is {default:?}; `ego-browser profiles` lists all."),
            )),
            _ => Ok(name.to_owned()),
        }
    }

    pub fn get(&self, name: &str) -> Profile {
        self.profiles.get(name).cloned().unwrap_or_default()
    }

    /// A profile that is not listed, such as a temporary one, has what a new one would.
    pub fn settings(&self, name: &str) -> ProfileSettings {
        match self.profiles.get(name) {
            Some(profile) => profile.settings.clone(),
            None => self.get(self.own_default()).settings.for_new_profile(),
        }
    }

    pub fn email(&self, name: &str) -> Option<String> {
        self.get(name).email
    }

    /// What an agent that takes up a space on this profile should know.
    pub fn note_for_agent(&mut self, home: &Home, name: &str, isolated: bool) -> Option<String> {
        if let Some(sites) = self.get(name).confinement {
            return Some(sites.explain_confinement());
        }
        let is_news = !self.introduced && self.default.is_none() && name == FIRST && !isolated;
        (is_news && self.edit(home, |profiles| profiles.introduced = true).is_ok()).then(|| {
            let advice = "The person can add theirs with `ego-browser import` or `ego-browser login`.";
            let hidden = is_sandboxed().then(|| format!(" If they have, this sandbox hides them. {LEAVE_SANDBOX}"));
            format!("This browser has no logins yet. {advice}{}", hidden.unwrap_or_default())
        })
    }
}
