//! Sessions that a site has bound to a key in the device. Their cookies lapse in a copy, which cannot renew them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::Value;
use url::Url;

use super::copy::copy_database;
use crate::{Error, Result, Sites};

const DATABASES: [&str; 2] = ["Device Bound Sessions", "Network/Device Bound Sessions"];
/// Chrome keeps Google's own sessions apart, under this preference.
const PREFERENCE: &str = "bound_session_credentials_bound_session_params";

/// The wanted hosts that have such a session in the profile `from`. `scratch` is where a copy may lie meanwhile.
pub(super) fn hosts(from: &Path, scratch: &Path, sites: Option<&Sites>) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir_in(scratch).map_err(|error| Error::storage(scratch, error))?;
    let mut bound = sites_in_preferences(from).unwrap_or_default();
    for place in DATABASES {
        if let Some(copy) = copy_database(from, scratch.path(), place)? {
            // The browser makes its table only on first use.
            bound.extend(sites_in_database(&copy).unwrap_or_default());
        }
    }
    let hosts = bound.iter().filter_map(|site| Some(Url::parse(site).ok()?.host_str()?.to_owned()));
    let is_wanted = |host: &String| sites.is_none_or(|sites| sites.receive_cookies_of(&format!(".{host}")));
    Ok(hosts.filter(is_wanted).collect::<BTreeSet<_>>().into_iter().collect())
}

fn sites_in_preferences(profile: &Path) -> Option<Vec<String>> {
    let preferences: Value = serde_json::from_slice(&fs::read(profile.join("Preferences")).ok()?).ok()?;
    Some(preferences[PREFERENCE].as_object()?.keys().cloned().collect())
}

fn sites_in_database(file: &Path) -> rusqlite::Result<Vec<String>> {
    Connection::open(file)?.prepare("SELECT key FROM dbsc_session_tbl")?.query_map([], |row| row.get(0))?.collect()
}
