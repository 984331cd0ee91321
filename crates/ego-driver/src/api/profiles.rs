//! What only the person does to profiles.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::Reserved;
use crate::profiles::import::Staged;
use crate::profiles::login_lock::LoginLock;
use crate::profiles::{FIRST, FOLDER, Profile, Profiles, check_profile_name, folder_of};
use crate::{Driver, Error, Ownership, ProfileSettings, Result, Sites, SpaceInfo, WritePolicy};

/// A profile, as `ego-browser profiles` lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfileInfo {
    pub name: String,
    pub email: Option<String>,
    /// New spaces open on it.
    pub default: bool,
    pub confined_to: Option<Sites>,
    #[serde(default, skip_serializing_if = "WritePolicy::is_default")]
    pub writes: WritePolicy,
}

/// A change that the person has asked for. Whoever makes one has made sure that it was the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ProfileChange {
    MakeDefault,
    /// Keeps the profile to these sites, or with `None` lets it go anywhere. Its browser restarts.
    Confine {
        sites: Option<Sites>,
        may_loosen: bool,
    },
    /// Replaces the profile's settings. Its browser restarts.
    Configure(Box<ProfileSettings>),
    /// Makes an import this profile, and the default if there is none.
    Install {
        copy: Staged,
        replace: bool,
    },
}

impl Driver {
    /// The profiles of this home, then those that the environment supplies.
    pub fn profiles(&self) -> Vec<ProfileInfo> {
        let (profiles, config) = (self.0.profiles.lock(), self.config());
        let default = profiles.choose(config, None).ok();
        let mut names: Vec<_> = profiles.profiles.keys().map(String::as_str).collect();
        if !names.contains(&profiles.own_default()) {
            names.insert(0, profiles.own_default());
        }
        names.extend(Reserved::ALL.iter().filter(|kind| kind.is_set(config)).map(|kind| kind.name()));
        let describe = |name: &str| {
            let Profile { email, confinement, writes, .. } = profiles.get(name);
            ProfileInfo {
                name: name.into(),
                email,
                default: default.as_deref() == Some(name),
                confined_to: confinement,
                writes,
            }
        };
        names.into_iter().map(describe).collect()
    }

    pub async fn change_profile(&self, name: &str, change: ProfileChange) -> Result<()> {
        check_profile_name(name)?;
        match change {
            ProfileChange::MakeDefault => {
                self.0.profiles.lock().choose(self.config(), Some(name))?;
                self.edit_profile(name, |profiles| profiles.default = Some(name.into()))
            }
            ProfileChange::Confine { sites, may_loosen } => self.confine(name, sites, may_loosen).await,
            ProfileChange::Configure(settings) => self.configure(name, *settings).await,
            ProfileChange::Install { copy, replace } => self.install(name, copy, replace).await,
        }
    }

    async fn confine(&self, name: &str, sites: Option<Sites>, may_loosen: bool) -> Result<()> {
        let check = || {
            let profiles = self.0.profiles.lock();
            profiles.choose(self.config(), Some(name))?;
            match profiles.get(name).confinement {
                Some(old) if !may_loosen && !sites.as_ref().is_some_and(|new| old.includes(new)) => {
                    Err(Error::Refused(old.explain_confinement()))
                }
                old => Ok(old != sites),
            }
        };
        if !check()? {
            return Ok(());
        }
        self.check_not_signing_in(name).await?;
        let is_held = |space: &SpaceInfo| space.profile == name && space.ownership != Ownership::Agent;
        if let Some(held) = self.spaces().into_iter().find(is_held).filter(|_| !may_loosen) {
            return Err(Error::UserInControl(format!(
                "task space {:?}, and this would restart its browser",
                held.name
            )));
        }
        self.with_browser_closed(name, async {
            check()?;
            self.edit_profile(name, |profiles| profiles.entry(name).confinement.clone_from(&sites))
        })
        .await
    }

    async fn configure(&self, name: &str, settings: ProfileSettings) -> Result<()> {
        settings.check()?;
        self.0.profiles.lock().choose(self.config(), Some(name))?;
        self.check_not_signing_in(name).await?;
        let change = async { self.edit_profile(name, |profiles| profiles.entry(name).settings = settings) };
        self.with_browser_closed(name, change).await
    }

    async fn install(&self, name: &str, copy: Staged, replace: bool) -> Result<()> {
        let root = &self.0.home.root;
        let folder = root.join(folder_of(name));
        self.check_not_signing_in(name).await?;
        let check = || match !replace && folder.exists() {
            true => {
                Err(Error::Refused(format!("Profile {name:?} exists. Choose another with --as, or add --replace.")))
            }
            false => Ok(()),
        };
        check()?;
        self.with_browser_closed(name, async {
            check()?;
            let register = || self.add_profile(name, |it| (it.email, it.program) = (copy.email, copy.program));
            swap_in(&root.join(FOLDER).join(copy.folder), &folder, register)
        })
        .await
    }

    /// A plain browser would go on with the old folder, or the old list of sites.
    async fn check_not_signing_in(&self, name: &str) -> Result<()> {
        if !LoginLock::is_held(&self.0.home.root, name) {
            self.wait_for_plain_login(name).await;
        }
        self.check_no_plain_login(name).map_err(|_| {
            Error::Refused(format!("`ego-browser login` is open on {name:?}. Finish it first. Nothing was changed."))
        })
    }

    pub(super) fn add_profile(&self, name: &str, fill: impl FnOnce(&mut Profile)) -> Result<()> {
        self.edit_profile(name, |profiles| {
            fill(profiles.entry(name));
            profiles.default.get_or_insert_with(|| name.into());
        })
    }

    fn edit_profile(&self, name: &str, change: impl FnOnce(&mut Profiles)) -> Result<()> {
        // Once another profile is the default, the first one lives on only if it is listed.
        let keeps_first = name == FIRST
            || self.0.home.root.join(folder_of(FIRST)).exists()
            || self.spaces().iter().any(|space| space.profile == FIRST);
        self.0.profiles.lock().edit(&self.0.home, |profiles| {
            if keeps_first {
                profiles.entry(FIRST);
            }
            change(profiles);
        })
    }
}

/// Puts `new` in the place of `folder`, and undoes that unless `commit` succeeds.
fn swap_in(new: &Path, folder: &Path, commit: impl FnOnce() -> Result<()>) -> Result<()> {
    let rename = |from: &Path, to: &Path| fs::rename(from, to).map_err(|error| Error::storage(from, error));
    let old = new.with_extension("replaced");
    if folder.exists() {
        rename(folder, &old)?;
    }
    let swapped = rename(new, folder).and_then(|()| commit().inspect_err(|_| drop(rename(folder, new))));
    let _ = if swapped.is_ok() { fs::remove_dir_all(&old) } else { fs::rename(&old, folder) };
    swapped
}
