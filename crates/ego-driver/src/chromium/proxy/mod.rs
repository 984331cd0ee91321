//! Sends a browser through its proxies, and says why a request failed there.

mod peer;
mod relay;
mod upstream;

use url::Url;

use self::relay::Relay;
pub use self::upstream::check_proxy;
use super::connect::add_resolver_rule;
use crate::{Error, ProfileSettings, Proxies, Result, Sites};

const SET_PROXY: &str = "The person sets a profile's proxy with `ego-browser profiles set NAME --proxy URL`.";

/// The proxies of one browser. It must live as long as the browser does.
#[derive(Default)]
pub(crate) struct ProxyRoute {
    proxies: Proxies,
    relays: Vec<Relay>,
}

impl ProxyRoute {
    /// Adds to `flags` what the browser needs for it.
    pub async fn open(settings: &ProfileSettings, sites: Option<&Sites>, flags: &mut Vec<String>) -> Result<Self> {
        let proxies = settings.proxies();
        let schemes = [("http", &proxies.http), ("https", &proxies.https)];
        let (mut servers, mut relays) = (Vec::new(), Vec::new());
        for (scheme, proxy) in schemes.into_iter().filter_map(|(scheme, proxy)| Some((scheme, proxy.as_ref()?))) {
            if sites.is_some() && proxy.is_socks() {
                return Err(Error::Launch(format!(
                    "a confined profile cannot use the SOCKS proxy {proxy}. {SET_PROXY}"
                )));
            } else if sites.is_some() || proxy.has_login() {
                let relay = Relay::start(proxy, settings, sites.cloned()).await;
                let relay = relay.map_err(|error| Error::Launch(format!("no loopback port for its proxy: {error}")))?;
                add_resolver_rule(flags, &format!("MAP {} 127.0.0.1", relay.address));
                servers.push(format!("{scheme}=http://{}", relay.address));
                relays.push(relay);
            } else {
                servers.push(format!("{scheme}={proxy}"));
            }
        }
        if !servers.is_empty() {
            flags.extend([format!("--proxy-server={}", servers.join(";")), proxies.bypass_flag()]);
        } else if sites.is_some() {
            // The system's proxy would resolve names in the browser's place.
            flags.push("--no-proxy-server".into());
        }
        Ok(Self { proxies, relays })
    }

    /// What the proxy had to do with a page's failure to load, if anything.
    pub fn explain(&self, url: &str, error: &str) -> Option<String> {
        let host = Url::parse(url).ok()?.host_str()?.to_owned();
        let is_proxy_error = ["PROXY", "TUNNEL", "SOCKS"].iter().any(|word| error.contains(word));
        // A relay that fails closes the connection, since any answer would pass for the site's.
        if (is_proxy_error || error.ends_with("EMPTY_RESPONSE"))
            && let Some(failure) = self.relays.iter().find_map(|relay| relay.recent_failure(&host))
        {
            return Some(failure);
        }
        let proxy = self.proxies.first().map_or("of the system".into(), ToString::to_string);
        is_proxy_error
            .then(|| format!("The proxy {proxy} is out of reach, wants a login, or refused this site. {SET_PROXY}"))
    }
}
