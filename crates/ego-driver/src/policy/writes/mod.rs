//! Which requests are writes, and which of them may leave.

mod body;
mod change;
mod graphql;
mod request;
mod rules;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::change::WritePolicyChange;
pub(crate) use self::request::{Body, Write, is_safe_method};
pub use self::request::{WriteField, WriteKind};
pub use self::rules::{RequestPattern, WriteRule};
use super::sites::{host_of, is_within};
use crate::{Error, Result};

/// A write that nobody has answered by then is not sent, and an approval that nobody has used lapses.
pub(crate) const HOLD_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30 * 60);

// The variants are in order of strictness.
/// What becomes of a request other than GET, HEAD or OPTIONS: it is sent, it waits for the person, or it is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum WriteMode {
    #[default]
    Allow,
    Ask,
    Never,
}

impl WriteMode {
    pub fn is_allow(&self) -> bool {
        *self == Self::Allow
    }
}

impl fmt::Display for WriteMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Never => "never",
        })
    }
}

impl FromStr for WriteMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::Allow, Self::Ask, Self::Never].into_iter().find(|mode| mode.to_string() == text);
        found.ok_or_else(|| Error::InvalidArgument(format!("{text:?} is not a mode. Write allow, ask or never.")))
    }
}

/// What the person has decided about a profile's writes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WritePolicy {
    /// The mode of every site that `sites` does not name.
    pub mode: WriteMode,
    /// Hosts, each with its subdomains, on any port. The longest match wins.
    pub sites: BTreeMap<String, WriteMode>,
    /// The kinds of background request that `ask` lets through.
    pub rules: Vec<WriteRule>,
}

impl WritePolicy {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The same policy with its sites written as hosts, and each rule once.
    pub(crate) fn checked(self) -> Result<Self> {
        let mut checked = Self { mode: self.mode, ..Self::default() };
        for (name, mode) in self.sites {
            let known = checked.sites.entry(host_of(&name).ok_or_else(|| not_a_site(&name))?).or_default();
            *known = mode.max(*known);
        }
        for rule in self.rules {
            let rule = rule.checked()?;
            if !checked.rules.contains(&rule) {
                checked.rules.push(rule);
            }
        }
        Ok(checked)
    }

    /// Whether any site has a mode other than `allow`.
    pub(crate) fn guards_anything(&self) -> bool {
        !self.mode.is_allow() || self.sites.values().any(|mode| !mode.is_allow())
    }

    pub(crate) fn mode_of(&self, host: &str) -> WriteMode {
        let named = self.sites.iter().filter(|(site, _)| is_within(host.trim_end_matches('.'), site));
        named.max_by_key(|(site, _)| site.len()).map_or(self.mode, |(_, mode)| *mode)
    }

    /// A site often keeps its API on another host, so the page's mode counts as well as the request's.
    pub(crate) fn mode_for(&self, write: &Write, page_host: Option<&str>) -> WriteMode {
        page_host.into_iter().chain([write.host()]).map(|host| self.mode_of(host)).max().unwrap_or(self.mode)
    }

    pub(crate) fn allows(&self, write: &Write) -> bool {
        self.rules.iter().any(|rule| rule.covers(write)) && !self.singles_out(write)
    }

    /// Whether a rule that allows a channel makes an exception of this message.
    pub(crate) fn singles_out(&self, write: &Write) -> bool {
        self.rules.iter().any(|rule| rule.singles_out(write))
    }
}

fn not_a_site(name: &str) -> Error {
    Error::InvalidArgument(format!("{name:?} is not a site. Write it as example.com."))
}

#[cfg(test)]
mod tests {
    use super::WriteMode::*;
    use super::*;

    #[test]
    fn the_nearest_site_decides_and_the_stricter_of_page_and_request_wins() {
        let sites = [("https://Bank.test/", Never), ("help.bank.test", Allow)];
        let sites = sites.map(|(site, mode)| (site.to_owned(), mode)).into();
        let policy = WritePolicy { mode: Ask, sites, rules: Vec::new() }.checked().unwrap();
        let mode = |url: &str, page| policy.mode_for(&Write::post(url, ""), page);
        assert_eq!(mode("https://www.bank.test./pay", None), Never);
        assert_eq!(mode("https://help.bank.test/vote", Some("help.bank.test")), Allow);
        assert_eq!(mode("https://help.bank.test/vote", Some("bank.test")), Never);
        assert_eq!(mode("https://notbank.test/", Some("help.bank.test")), Ask);
        assert!(WritePolicy { sites: [("a b".into(), Ask)].into(), ..policy }.checked().is_err());
    }
}
