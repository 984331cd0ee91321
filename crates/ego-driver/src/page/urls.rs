//! Reads the URLs that an agent writes.

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::policy::MASK;
use crate::policy::raw_cdp::is_extension;
use crate::text::clip;
use crate::{Error, Result};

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
    pub(crate) fn holds(self, open: &str, wanted: &str) -> bool {
        let parsed = Url::parse(open).ok().zip(resolve(wanted, open).ok());
        parsed.is_some_and(|(open, resolved)| match self {
            Self::Exact => open == resolved,
            Self::Origin => open.origin() == resolved.origin(),
            Self::OriginAndPath => open[..url::Position::AfterPath] == resolved[..url::Position::AfterPath],
            Self::Includes => false,
        }) || matches!(self, Self::Includes) && open.contains(wanted)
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
    let first = text.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_host = has_port
        || first.starts_with("www.")
        || [".com", ".org", ".net", ".io", ".dev"].iter().any(|end| first.ends_with(end));
    let url = Url::parse(base).and_then(|base| base.join(text)).or_else(|_| Url::parse(text));
    match url {
        Ok(url) if url.scheme() == "javascript" => Err(invalid("use js() to run a script.")),
        Ok(url) if is_extension(url.as_str()) => Err(invalid("an extension's pages reach beyond this task space.")),
        Ok(url) if !text.is_empty() && !is_host => Ok(url),
        _ => Err(invalid("begin it with https:// or http://.")),
    }
}
