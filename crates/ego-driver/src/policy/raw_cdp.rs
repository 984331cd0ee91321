//! Which raw protocol calls an agent may make: in any space, with allowed folders, and with allowed sites.

use std::path::Path;

use serde_json::Value;
use url::Url;

use super::{AllowedFolders, Sites};
use crate::{Error, Result};

/// The protocol domains that reach no file, apart from [`FILE_METHODS`] and parameters that name one.
const FILE_SAFE_DOMAINS: &str = "Accessibility Animation Browser CSS CacheStorage DOM DOMDebugger DOMSnapshot \
                                 DOMStorage Emulation IO IndexedDB Input Log Network Overlay Page Performance Runtime \
                                 Storage Target";
/// These would take requests away from our check of files, or run code that the browser trusts.
const FILE_METHODS: [&str; 4] = [
    "Network.continueInterceptedRequest",
    "Network.setRequestInterception",
    "Page.addCompilationCache",
    "Page.createIsolatedWorld",
];
/// These make up an answer for a site, or drop a file or link that the browser then opens.
const SITE_METHODS: [&str; 3] =
    ["Fetch.fulfillRequest", "Network.continueInterceptedRequest", "Input.dispatchDragEvent"];
/// The protocol's parameters that name a site.
const ADDRESS_KEYS: [&str; 6] = ["url", "urls", "origin", "securityOrigin", "storageKey", "domain"];

/// Where a raw call goes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Tab,
    Browser,
    /// We rely on these staying on, and answer for the browser.
    Ignored,
    Refused(&'static str),
}

/// Keeps a call to the agent's own space.
pub(crate) fn route(method: &str, params: &Value) -> Route {
    const WHOLE_PROFILE: Route =
        Route::Refused("it reaches the whole profile's cookies or storage. getCookies() gives this page's");
    const BEYOND_SPACE: Route = Route::Refused("it reaches beyond this task space");
    let names_context = params.get("browserContextId").is_some();
    match method.split_once('.').unwrap_or_default() {
        _ if names_context => BEYOND_SPACE,
        ("Page", "navigate") if params["url"].as_str().is_some_and(is_extension) => BEYOND_SPACE,
        ("Browser", "close" | "crash" | "crashGpuProcess") => {
            Route::Refused("other spaces share this browser. Use closeTaskSpace")
        }
        ("Browser", "getVersion") | ("SystemInfo", _) | ("Target", "getTargets") => Route::Browser,
        ("Target", "getTargetInfo" | "closeTarget" | "activateTarget" | "attachToTarget")
            if params.get("targetId").is_some() =>
        {
            Route::Browser
        }
        ("Target", "getTargetInfo" | "createTarget")
        | ("Browser", "getWindowForTarget" | "grantPermissions" | "setPermission") => Route::Tab,
        ("Browser" | "Page", "setDownloadBehavior") => {
            Route::Refused("downloads are always on. waitForDownload() gives the file")
        }
        ("Browser" | "Target" | "Tracing" | "Extensions" | "PWA" | "Tethering" | "ServiceWorker" | "Cast", _) => {
            BEYOND_SPACE
        }
        ("Storage", "getCookies" | "setCookies" | "clearCookies")
        | ("Network", "getAllCookies" | "clearBrowserCookies" | "clearBrowserCache") => WHOLE_PROFILE,
        ("Storage", _)
            if ["origin", "storageKey"]
                .iter()
                .any(|key| params[key].as_str().is_some_and(|origin| !origin.contains("://"))) =>
        {
            WHOLE_PROFILE
        }
        ("Page" | "Runtime" | "Network" | "Log", "disable") | ("Page", "bringToFront") => Route::Ignored,
        _ => Route::Tab,
    }
}

/// Whether the call changes something that holds for every later page of the tab.
pub(crate) fn is_lasting_setting(method: &str) -> bool {
    const KINDS: &str = "Emulation.set Emulation.clear Network.emulate Network.setBlockedURLs Network.setCacheDisabled \
                         Network.setExtraHTTPHeaders Network.setUserAgentOverride Page.setBypassCSP";
    KINDS.split(' ').any(|kind| method.starts_with(kind))
}

/// An extension's pages can reach every tab of the profile.
pub(crate) fn is_extension(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.scheme() == "chrome-extension")
}

/// Refuses a call that could read a file outside the allowed folders.
pub(crate) fn check_files(allowed: &AllowedFolders, method: &str, params: &Value) -> Result<()> {
    let domain = method.split('.').next().unwrap_or_default();
    if FILE_METHODS.contains(&method) || !FILE_SAFE_DOMAINS.split(' ').any(|safe| safe == domain) {
        return Err(Error::Refused(format!("cdp refuses {method} while file access is confined.")));
    }
    let files = [&params["files"], &params["data"]["files"]].into_iter().filter_map(Value::as_array).flatten();
    files.filter_map(Value::as_str).try_for_each(|file| allowed.check_upload(Path::new(file)))?;
    params["url"].as_str().filter(|url| !url.is_empty()).map_or(Ok(()), |url| allowed.check_url(url))
}

/// Refuses a call that could reach a site outside the allowed ones.
pub(crate) fn check_sites(allowed: &Sites, method: &str, params: &Value) -> Result<()> {
    if SITE_METHODS.contains(&method) {
        return Err(allowed.refusal(method));
    }
    check_addresses(allowed, "", params)
}

fn check_addresses(allowed: &Sites, key: &str, value: &Value) -> Result<()> {
    match value {
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| check_addresses(allowed, key, value)),
        Value::Array(items) => items.iter().try_for_each(|item| check_addresses(allowed, key, item)),
        Value::String(domain) if key == "domain" && allowed.receive_cookies_of(domain) => Ok(()),
        Value::String(address) if ADDRESS_KEYS.contains(&key) => allowed.check_url(address),
        _ => Ok(()),
    }
}
