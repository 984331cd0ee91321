//! What the person has set for the browser of one profile.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::flags;
use super::proxy::{Proxies, Proxy, bypass_rule};
use crate::{Error, Result};

/// The settings of a profile's browser.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProfileSettings {
    /// Without one, the environment's is used, and then the system's.
    pub proxy: Option<Proxy>,
    /// Hosts with their subdomains, addresses and networks, which are reached without that proxy.
    pub proxy_bypass: Vec<String>,
    /// These are trusted besides the system's.
    pub authorities: Vec<Authority>,
    /// The absolute paths of unpacked extensions.
    pub extensions: Vec<PathBuf>,
    pub flags: Vec<String>,
}

/// The certificate of a certificate authority.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authority {
    /// The file that it was read from, which is not needed again.
    pub file: PathBuf,
    pub(crate) base64: String,
}

impl Authority {
    /// Every certificate in a PEM or DER file.
    pub fn read(file: &Path) -> Result<Vec<Self>> {
        let bytes = std::fs::read(file).map_err(|error| Error::storage(file, error))?;
        let found = ego_http::certificates_in(&bytes).ok_or_else(|| {
            Error::InvalidArgument(format!("{} is not a certificate in PEM or DER form.", file.display()))
        })?;
        Ok(found.iter().map(|der| Self { file: file.into(), base64: BASE64_STANDARD.encode(der) }).collect())
    }
}

impl ProfileSettings {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn check(&self) -> Result<()> {
        let invalid = |problem: String| Err(Error::InvalidArgument(problem));
        if let Some(rule) = self.proxy_bypass.iter().find(|rule| bypass_rule(rule).is_none()) {
            return invalid(format!("{rule:?} is not a host or a network. Write it as example.com or 10.0.0.0/8."));
        }
        if self.proxy.is_none() && !self.proxy_bypass.is_empty() {
            return invalid("There is no proxy to bypass. Add --proxy URL.".into());
        }
        self.flags.iter().try_for_each(|flag| flags::check(flag))
    }

    /// The profile's proxy, or else those of this process's environment.
    pub fn proxies(&self) -> Proxies {
        let Some(proxy) = &self.proxy else { return Proxies::from_env() };
        let bypass = self.proxy_bypass.iter().filter_map(|rule| bypass_rule(rule)).collect();
        Proxies { http: Some(proxy.clone()), https: Some(proxy.clone()), bypass }
    }

    /// The certificates of its authorities, in DER form.
    pub fn certificates(&self) -> Vec<Vec<u8>> {
        self.authorities.iter().filter_map(|authority| BASE64_STANDARD.decode(&authority.base64).ok()).collect()
    }

    /// What a new profile takes from the default one, without which it might reach no site. An extension may hold
    /// logins, so none is passed on.
    pub(crate) fn for_new_profile(&self) -> Self {
        Self { extensions: Vec::new(), ..self.clone() }
    }
}
