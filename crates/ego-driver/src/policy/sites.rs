//! A list of sites, as the person names them for an import or a confinement.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::{Error, Result};

/// Hosts, each with its subdomains, on any port.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Sites(BTreeSet<String>);

impl TryFrom<Vec<String>> for Sites {
    type Error = Error;

    /// Takes hosts, or URLs for their hosts.
    fn try_from(names: Vec<String>) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::InvalidArgument("Name at least one site, such as example.com.".into()));
        }
        let host = |name: &String| {
            host_of(name)
                .ok_or_else(|| Error::InvalidArgument(format!("{name:?} is not a site. Write it as example.com.")))
        };
        names.iter().map(host).collect::<Result<_>>().map(Self)
    }
}

pub(super) fn host_of(name: &str) -> Option<String> {
    let name = name.trim().trim_start_matches("*.").trim_start_matches('.');
    let url = Url::parse(&if name.contains("://") { name.to_owned() } else { format!("http://{name}") }).ok()?;
    // These names go into the browser's rule list, where other characters have meanings.
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    // Under an unknown scheme, a host is taken as written.
    match Host::parse(url.host_str().filter(|_| url.username().is_empty())?).ok()? {
        Host::Domain(domain) if !domain.split('.').all(is_label) => None,
        host => Some(host.to_string().to_ascii_lowercase()),
    }
}

pub(super) fn is_within(host: &str, site: &str) -> bool {
    host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

impl Sites {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn has_host(&self, host: &str) -> bool {
        self.iter().any(|site| is_within(host, site))
    }

    /// Whether a cookie of this domain goes to one of the sites. One with a leading dot goes to subdomains too.
    pub(crate) fn receive_cookies_of(&self, domain: &str) -> bool {
        match domain.strip_prefix('.') {
            Some(parent) => self.has_host(parent) || self.iter().any(|site| is_within(site, parent)),
            None => self.has_host(domain),
        }
    }

    /// Whether every host of `other` is one of these.
    pub fn includes(&self, other: &Self) -> bool {
        other.iter().all(|site| self.has_host(site))
    }
}

impl fmt::Display for Sites {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.iter().collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::Sites;

    fn sites(names: &[&str]) -> crate::Result<Sites> {
        names.iter().map(|name| name.to_string()).collect::<Vec<_>>().try_into()
    }

    #[test]
    fn names_become_hosts() {
        let named = sites(&["https://Mail.Example.com/inbox", "*.bücher.de", "localhost:3000", "[::1]"]).unwrap();
        assert_eq!(named.to_string(), "[::1], localhost, mail.example.com, xn--bcher-kva.de");
        for bad in ["", "*", "a.com,b.com", "a.*", "a b", "a..com", "me@a.com", "file:///etc", "x://999999999999"] {
            assert!(sites(&[bad]).is_err(), "{bad:?}");
        }
    }

    #[test]
    fn a_site_has_its_subdomains_and_its_parents_cookies() {
        let mail = sites(&["mail.example.com"]).unwrap();
        assert!(mail.has_host("eu.mail.example.com"));
        assert!(!mail.has_host("gmail.example.com") && !mail.has_host("example.com"));
        assert!(mail.receive_cookies_of(".example.com"));
        assert!(!mail.receive_cookies_of("example.com") && !mail.receive_cookies_of(".docs.example.com"));
    }
}
