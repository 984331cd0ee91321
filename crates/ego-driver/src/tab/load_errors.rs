//! Adds its cause to the browser's code for a page that did not load, where that lies on this machine.

use url::Url;

use super::Tab;
use crate::config::sandbox::{LEAVE_SANDBOX, is_offline, is_sandboxed};

impl Tab {
    pub fn explain_load_error(&self, url: &str, error: &str) -> String {
        let (browser, code) = (&self.browser, error.trim_start_matches("net::ERR_"));
        let is_unreachable = matches!(
            code,
            "INTERNET_DISCONNECTED"
                | "NAME_NOT_RESOLVED"
                | "CONNECTION_REFUSED"
                | "ADDRESS_UNREACHABLE"
                | "ACCESS_DENIED"
        );
        let file = Url::parse(url).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        let cause = if let Some(cause) = browser.proxy.explain(url, error) {
            cause
        } else if file.is_some_and(|file| file.exists() && !browser.is_remote() && !browser.can_open(&file)) {
            "This browser is a snap or a Flatpak, which cannot open that folder. Serve the file over HTTP.".into()
        } else if browser.allowed_sites.is_some() && code == "NAME_NOT_RESOLVED" {
            "It may have led outside the sites that this profile is confined to.".into()
        } else if is_unreachable && !browser.is_remote() && is_sandboxed() && is_offline() {
            format!("The browser is in a sandbox with no network. {LEAVE_SANDBOX}")
        } else if code == "BLOCKED_BY_CLIENT" && url.starts_with("http") {
            "An extension blocked it, or this browser is set to refuse sites without HTTPS. Tell the user.".into()
        } else {
            return error.to_owned();
        };
        format!("{error}. {cause}")
    }
}
