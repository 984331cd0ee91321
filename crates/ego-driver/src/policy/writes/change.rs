//! The changes that can be made to a profile's policy, and whether one lets more through.

use serde::{Deserialize, Serialize};

use super::{RequestPattern, WriteMode, WritePolicy, WriteRule, host_of, not_a_site, rules::site_of};
use crate::{Error, Result};

/// One change to a [`WritePolicy`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WritePolicyChange {
    /// With no `sites`, it is the mode of every site that has none of its own.
    Mode {
        mode: WriteMode,
        sites: Vec<String>,
    },
    Allow(Vec<WriteRule>),
    /// Removes one rule of a site. With no `request`, it removes all of them, and the site's mode.
    Forget {
        site: String,
        request: Option<RequestPattern>,
    },
}

impl WritePolicy {
    pub fn changed(&self, change: &WritePolicyChange) -> Result<Self> {
        let mut new = self.clone();
        match change {
            WritePolicyChange::Mode { mode, sites } if sites.is_empty() => new.mode = *mode,
            WritePolicyChange::Mode { mode, sites } => {
                for site in sites {
                    new.sites.insert(host_of(site).ok_or_else(|| not_a_site(site))?, *mode);
                }
            }
            WritePolicyChange::Allow(rules) => new.rules.extend(rules.iter().cloned()),
            WritePolicyChange::Forget { site, request } => {
                let site = site_of(site)?;
                new.rules.retain(|rule| rule.site != site || request.as_ref().is_some_and(|it| *it != rule.request));
                if request.is_none() {
                    new.sites.remove(&site);
                }
                if new == *self {
                    let what = request.as_ref().map_or("mode or rule".into(), |request| format!("rule {request}"));
                    return Err(Error::InvalidArgument(format!(
                        "{site} has no {what}. `ego-browser writes` lists all."
                    )));
                }
            }
        }
        new.checked()
    }

    /// Whether some write may get further under this policy than under `old`.
    pub fn is_looser_than(&self, old: &Self) -> bool {
        let mut hosts = self.sites.keys().chain(old.sites.keys());
        // A rule's exceptions also bind any wider rule for the same channel.
        let is_exception_lost = old.rules.iter().any(|rule| rule.has_exceptions() && !self.rules.contains(rule));
        self.mode < old.mode
            || hosts.any(|host| self.mode_of(host) < old.mode_of(host))
            || self.rules.iter().any(|rule| !old.rules.contains(rule) || is_exception_lost && rule.is_for_socket())
    }
}

#[cfg(test)]
mod tests {
    use super::WriteMode::*;
    use super::*;

    fn mode(mode: WriteMode, sites: &[&str]) -> WritePolicyChange {
        WritePolicyChange::Mode { mode, sites: sites.iter().map(|site| site.to_string()).collect() }
    }

    fn allow(request: &str) -> WritePolicyChange {
        WritePolicyChange::Allow(vec![WriteRule { site: "lab.test".into(), request: request.parse().unwrap() }])
    }

    fn forget(site: &str, request: Option<&str>) -> WritePolicyChange {
        WritePolicyChange::Forget { site: site.into(), request: request.map(|request| request.parse().unwrap()) }
    }

    #[test]
    fn every_way_to_let_more_through_counts_as_loosening() {
        let set_up = [mode(Ask, &[]), mode(Never, &["bank.test"]), mode(Allow, &["toy.test"])];
        let set_up = set_up.into_iter().chain([allow("WS /**"), allow("WS /run unless go")]);
        let old = set_up.fold(WritePolicy::default(), |policy, change| policy.changed(&change).unwrap());
        for (change, loosens) in [
            (mode(Allow, &[]), true),
            (mode(Ask, &["https://Bank.test/"]), true),
            (mode(Ask, &["www.bank.test"]), true),
            (forget("bank.test", None), true),
            (allow("POST /x"), true),
            (forget("lab.test", Some("WS /run unless go")), true),
            (mode(Never, &[]), false),
            (mode(Ask, &["toy.test", "test"]), false),
            (forget("toy.test", None), false),
            (allow("WS /**"), false),
            (forget("lab.test", Some("WS /**")), false),
            (forget("https://lab.test/", None), false),
        ] {
            assert_eq!(old.changed(&change).unwrap().is_looser_than(&old), loosens, "{change:?}");
        }
        assert!(old.changed(&forget("other.test", None)).is_err() && old.changed(&mode(Ask, &["a b"])).is_err());
    }
}
