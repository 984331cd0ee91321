//! The cookie database. We never decrypt a value: the browser does, with its own key.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::Connection;

use super::ImportSummary;
use super::copy::copy_database;
use crate::chromium::launch::Launch;
use crate::chromium::{COOKIE_FILES, KeyStore, ProfileFolder};
use crate::{Error, Result, Sites};

/// Chromium counts microseconds from 1601.
const DELETE_EXPIRED: &str =
    "DELETE FROM cookies WHERE has_expires AND expires_utc < (unixepoch() + 11644473600) * 1000000";

/// Gives the number of cookies in the copy.
pub(super) fn copy(from: &Path, to: &Path, sites: Option<&Sites>) -> Result<usize> {
    let mut count = 0;
    for place in COOKIE_FILES {
        if let Some(copy) = copy_database(from, to, place)? {
            let damaged =
                |error| Error::storage(from.join(place), format!("is damaged ({error}). Nothing was imported."));
            count = narrow(&copy, sites).map_err(damaged)?;
        }
    }
    Ok(count)
}

fn narrow(file: &Path, sites: Option<&Sites>) -> rusqlite::Result<usize> {
    let mut database = Connection::open(file)?;
    let edit = database.transaction()?;
    edit.execute(DELETE_EXPIRED, [])?;
    let hosts: Vec<String> = edit
        .prepare("SELECT DISTINCT host_key FROM cookies")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for host in hosts.iter().filter(|host| sites.is_some_and(|sites| !sites.receive_cookies_of(host))) {
        edit.execute("DELETE FROM cookies WHERE host_key = ?", [host])?;
    }
    edit.commit()?;
    // Deleted rows would otherwise stay in the file.
    database.execute("VACUUM", [])?;
    database.query_row("SELECT count(*) FROM cookies", [], |row| row.get::<_, u32>(0)).map(|count| count as usize)
}

/// Opens the copy in a browser, which drops without a word each cookie that it has no key for.
pub(super) async fn count_readable(program: &Path, user_data: &Path, report: &mut ImportSummary) -> Result<()> {
    let key_store = KeyStore::current(program);
    let cookies = crate::chromium::read_cookies(Launch::own(&key_store, user_data, true, &Default::default())?).await?;
    ProfileFolder::open(user_data.into()).await?.remember(&key_store);
    let mut counts = BTreeMap::<&str, usize>::new();
    for domain in cookies.iter().filter_map(|cookie| cookie["domain"].as_str()) {
        *counts.entry(domain.trim_start_matches('.')).or_default() += 1;
    }
    report.hosts = counts.keys().map(|host| host.to_string()).collect();
    report.hosts.sort_by_key(|host| std::cmp::Reverse(counts[host.as_str()]));
    report.cookies = cookies.len();
    report.unreadable_cookies = report.unreadable_cookies.saturating_sub(cookies.len());
    Ok(())
}
