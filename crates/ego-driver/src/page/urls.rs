//! Reads the URLs that an agent writes.

use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::Deserialize;
use url::{Position, Url};

use crate::policy::MASK;
use crate::policy::raw_cdp::is_extension;
use crate::text::clip;
use crate::{Error, Result};

/// The endings of private networks and of examples, which the public suffix list leaves out.
const PRIVATE_ENDINGS: [&str; 9] =
    ["localhost", "local", "test", "example", "invalid", "internal", "lan", "corp", "home"];

/// When an open tab counts as showing a URL.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UrlMatch {
    #[default]
    Exact,
    Origin,
    #[serde(rename = "origin+path")]
    OriginAndPath,
    Includes,
}

impl UrlMatch {
    /// `base` is the address of the current tab, to which `wanted` may be relative.
    pub(crate) fn holds(self, open: &str, wanted: &str, base: &str) -> bool {
        let parsed = Url::parse(open).ok().zip(resolve(wanted, base).ok());
        match (self, parsed) {
            (Self::Includes, _) => open.contains(wanted),
            (_, None) => false,
            (Self::Exact, Some((open, wanted))) => open == wanted,
            (Self::Origin, Some((open, wanted))) => open.origin() == wanted.origin(),
            (Self::OriginAndPath, Some((open, wanted))) => open[..Position::AfterPath] == wanted[..Position::AfterPath],
        }
    }
}

/// An absolute URL, or one relative to the page as snapshots print them.
pub(crate) fn resolve(text: &str, base: &str) -> Result<Url> {
    let invalid = |why: &str| Error::InvalidArgument(format!("Invalid URL {:?}: {why}", clip(text, 200)));
    let text = text.trim();
    if text.ends_with('…') {
        return Err(invalid("the snapshot cut it short. Click its ref, or take the whole URL from snapshot().refs."));
    }
    if text.contains(MASK) {
        return Err(invalid("a secret in it was hidden. Use a link on the page, or write the real value."));
    }
    if starts_with_host(text) {
        return Err(invalid("begin it with https:// or http://, or with ./ if it is a path on this site."));
    }
    let url = Url::parse(base).and_then(|base| without_login(base).join(text)).or_else(|_| Url::parse(text));
    match url {
        Ok(url) if url.scheme() == "javascript" => Err(invalid("use js() to run a script.")),
        Ok(url) if is_extension(url.as_str()) => Err(invalid("an extension's pages reach beyond this task space.")),
        Ok(url) if !text.is_empty() => Ok(url),
        _ => Err(invalid("begin it with https:// or http://.")),
    }
}

/// Whether a URL with no scheme begins like `spiegel.de`, and not like `report.html`. Some endings are a file's too, so
/// a snapshot prints such a link as `./README.md`.
fn starts_with_host(text: &str) -> bool {
    let first = text.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_public = || psl::suffix(first.as_bytes()).is_some_and(|suffix| suffix.is_known());
    let is_domain = first.rsplit_once('.').is_some_and(|(name, ending)| {
        !name.is_empty() && !first.contains(':') && (PRIVATE_ENDINGS.contains(&ending) || is_public())
    });
    has_port || is_domain || first == "localhost" || first.starts_with("www.") || first.parse::<Ipv4Addr>().is_ok()
}

/// The browser remembers a login that was in a page's address, and refuses to fetch a URL that has one.
fn without_login(mut url: Url) -> Url {
    // These fail only for a URL that cannot have a login.
    let _ = (url.set_username(""), url.set_password(None));
    url
}

/// The registered domain, which tells a site's own servers from others.
pub(super) fn site(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    url.domain().and_then(psl::domain_str).or(url.host_str()).map(str::to_owned)
}
