//! Keeps a profile to its sites. The browser's own resolver stops all traffic elsewhere, whatever sends it, and
//! behind a proxy our relay does. The checks here are for what needs no traffic: local files, the browser's own pages, caches and stored logins.

use url::Url;

use super::Sites;
use crate::text::clip;
use crate::{Error, Result};

impl Sites {
    pub(crate) fn flags(&self) -> [String; 2] {
        // An exclusion outranks every other rule, the one that shuts the dashboard's port too. A mapping to itself does not.
        let allow = |site: &str| format!("MAP {} {site},EXCLUDE *.{site},", site.trim_matches(['[', ']']));
        let allowed: String = self.iter().map(allow).collect();
        [
            // The rules apply to numeric addresses too.
            format!("--host-resolver-rules={allowed}MAP * ^NOTFOUND"),
            // WebRTC sends UDP without asking the resolver.
            "--webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
        ]
    }

    /// Whether a tab or frame may show this URL.
    pub(crate) fn allow_url(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return url.is_empty() };
        match url.scheme() {
            "http" | "https" | "ws" | "wss" => url.host_str().is_some_and(|host| self.has_host(host)),
            "blob" => url.path().starts_with("null/") || self.allow_url(url.path()),
            "about" => matches!(url.path(), "blank" | "srcdoc"),
            "data" => true,
            _ => false,
        }
    }

    pub(crate) fn check_url(&self, url: &str) -> Result<()> {
        if self.allow_url(url) { Ok(()) } else { Err(self.refusal(&clip(url, 200))) }
    }

    pub(super) fn refusal(&self, what: &str) -> Error {
        Error::Refused(format!("{what} is refused. {}", self.explain_confinement()))
    }

    pub(crate) fn explain_confinement(&self) -> String {
        format!("The person has confined this profile to {self}. Nothing else loads, and only they can change that.")
    }
}
