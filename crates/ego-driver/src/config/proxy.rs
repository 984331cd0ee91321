//! The proxy of a profile or of the environment. Its login is in none of the forms that it is printed in.

use std::net::IpAddr;
use std::{env, fmt};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result};

/// A proxy's address, perhaps with a login. It is serialised with its password, and printed without.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Proxy(String);

impl TryFrom<String> for Proxy {
    type Error = Error;

    /// Takes `HOST:PORT`, or an `http`, `https` or `socks5` URL.
    fn try_from(text: String) -> Result<Self> {
        let text = if text.contains("://") { text } else { format!("http://{text}") };
        let is_bare = |url: &Url| matches!(url.path(), "" | "/") && url.query().or(url.fragment()).is_none();
        let url = Url::parse(text.trim()).ok().filter(|url| url.has_host() && is_bare(url));
        let problem = match url.as_ref().map(|url| (url.scheme(), url)) {
            Some(("socks5" | "socks5h", url)) if !url.username().is_empty() => {
                "Chromium cannot sign in to a SOCKS proxy. Use an HTTP proxy."
            }
            Some(("http" | "https" | "socks5" | "socks5h", url)) => return Ok(Self(url.to_string())),
            _ => {
                "Write a proxy as http://NAME@HOST:PORT, or with https or socks5. Percent-encode a / ? or # in its login."
            }
        };
        Err(Error::InvalidArgument(problem.into()))
    }
}

impl Proxy {
    fn url(&self) -> Url {
        Url::parse(&self.0).expect("it was parsed before")
    }

    /// Whether it has a name to sign in with, and no password.
    pub fn lacks_password(&self) -> bool {
        self.has_login() && self.url().password().is_none()
    }

    pub fn with_password(&self, password: &str) -> Self {
        let mut url = self.url();
        let _ = url.set_password(Some(&utf8_percent_encode(password, NON_ALPHANUMERIC).to_string()));
        Self(url.into())
    }

    pub fn has_login(&self) -> bool {
        let url = self.url();
        !url.username().is_empty() || url.password().is_some()
    }

    /// The whole URL, password included, for an HTTP client.
    #[doc(hidden)]
    pub fn expose(&self) -> String {
        // As in the browser, the proxy looks up names.
        self.0.replacen("socks5://", "socks5h://", usize::from(self.is_socks()))
    }

    pub(crate) fn is_socks(&self) -> bool {
        self.0.starts_with("socks")
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.0.starts_with("https")
    }

    pub(crate) fn host_and_port(&self) -> (String, u16) {
        let url = self.url();
        (url.host_str().unwrap_or_default().to_owned(), url.port_or_known_default().unwrap_or(1080))
    }

    /// The value of the header `Proxy-Authorization`.
    pub(crate) fn authorization(&self) -> Option<String> {
        let url = self.has_login().then(|| self.url())?;
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        Some(format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&login)))))
    }
}

/// A name can be a token, so that is left out too.
impl fmt::Display for Proxy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, port) = self.host_and_port();
        write!(formatter, "{}://{host}:{port}", self.url().scheme().trim_end_matches('h'))
    }
}

impl fmt::Debug for Proxy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Which requests go through which proxy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proxies {
    pub http: Option<Proxy>,
    pub https: Option<Proxy>,
    /// Hosts with their subdomains, addresses and networks, which are reached directly.
    pub bypass: Vec<String>,
}

impl Proxies {
    /// Reads the usual variables. One that we cannot read is left to the browser.
    pub fn from_env() -> Self {
        let variable = |name: &str| {
            [name.to_owned(), name.to_uppercase()]
                .iter()
                .find_map(|name| env::var(name).ok().filter(|it| !it.is_empty()))
        };
        let proxy = |name| variable(name).or_else(|| variable("all_proxy"))?.try_into().ok();
        let (http, https) = (proxy("http_proxy"), proxy("https_proxy"));
        let bypass = variable("no_proxy").filter(|_| http.is_some() || https.is_some()).unwrap_or_default();
        Self { http, https, bypass: bypass.split([',', ' ']).filter_map(bypass_rule).collect() }
    }

    pub fn first(&self) -> Option<&Proxy> {
        self.https.as_ref().or(self.http.as_ref())
    }

    pub(crate) fn bypass_flag(&self) -> String {
        let with_subdomains = |rule: &String| match rule.contains(['/', '*', '[']) || rule.parse::<IpAddr>().is_ok() {
            true => rule.clone(),
            false => format!("{rule};*.{rule}"),
        };
        format!("--proxy-bypass-list={}", Vec::from_iter(self.bypass.iter().map(with_subdomains)).join(";"))
    }
}

/// `None` for what is no host or network. The browser has words of its own, such as `<-loopback>`.
pub(super) fn bypass_rule(text: &str) -> Option<String> {
    let rule = text.trim().trim_start_matches("*.").trim_start_matches('.');
    let is_plain = !rule.is_empty() && rule.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/*[]".contains(c));
    is_plain.then(|| rule.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::Proxy;

    #[test]
    fn a_login_is_sent_decoded_and_never_printed() {
        let proxy = Proxy::try_from("ada@proxy.example:3128".to_owned()).unwrap().with_password("a/b%41");
        assert_eq!(proxy.authorization().unwrap(), "Basic YWRhOmEvYiU0MQ==");
        assert_eq!(format!("{proxy} {proxy:?}"), "http://proxy.example:3128 http://proxy.example:3128");
        for bad in ["http://ada:12/secret@host", "ftp://ada:secret@host", "socks5://ada:secret@host", "a b:secret"] {
            assert!(!Proxy::try_from(bad.to_owned()).unwrap_err().to_string().contains("secret"), "{bad}");
        }
    }
}
