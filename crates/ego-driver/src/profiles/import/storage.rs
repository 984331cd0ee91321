//! Local storage and IndexedDB, where many sites keep their tokens.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rusqlite::Connection;
use rusty_leveldb::{DB, LdbIterator, Options};
use url::Url;

use super::copy::{copy_database, copy_together, unreadable};
use crate::{Error, Result, Sites};

/// A browser keeps local storage in one of these two, by its version and its experiments.
const LEVELDB: &str = "Local Storage/leveldb";
const SQLITE: &str = "LocalStorage";

/// Gives the number of origins copied.
pub(super) fn copy_local_storage(from: &Path, to: &Path, sites: Option<&Sites>) -> Result<usize> {
    let damaged = |place: &str, error: String| {
        Error::storage(from.join(place), format!("is damaged ({error}). Nothing was imported."))
    };
    let scratch = tempfile::tempdir_in(to).map_err(|error| Error::storage(to, error))?;
    let mut origins = BTreeSet::new();
    copy_together(from, scratch.path(), &[LEVELDB])?;
    let (whole, kept) = (scratch.path().join(LEVELDB), to.join(LEVELDB));
    if whole.exists() {
        fs::create_dir_all(&kept).map_err(|error| Error::storage(&kept, error))?;
        origins.extend(rewrite(&whole, &kept, sites).map_err(|error| damaged(LEVELDB, error.to_string()))?);
    }
    if let Some(copy) = copy_database(from, to, SQLITE)? {
        origins.extend(narrow(&copy, sites).map_err(|error| damaged(SQLITE, error.to_string()))?);
    }
    Ok(origins.len())
}

/// All origins share one database, so the wanted ones go into a new one, which has no trace of the rest.
fn rewrite(whole: &Path, kept: &Path, sites: Option<&Sites>) -> rusty_leveldb::Result<BTreeSet<String>> {
    let (mut whole, mut kept) = (DB::open(whole, Options::default())?, DB::open(kept, Options::default())?);
    let (mut entries, mut origins) = (whole.new_iter()?, BTreeSet::new());
    while let Some((key, value)) = entries.next() {
        let origin = origin_of(&key);
        if origin.as_ref().is_none_or(|origin| is_wanted(origin, sites)) {
            origins.extend(origin);
            kept.put(&key, &value)?;
        }
    }
    kept.close().map(|()| origins)
}

/// Deletes the origins that are not wanted, and gives the others.
fn narrow(file: &Path, sites: Option<&Sites>) -> rusqlite::Result<Vec<String>> {
    let database = Connection::open(file)?;
    let mut select = database.prepare("SELECT CAST(storage_key AS TEXT) FROM maps")?;
    let origins: Vec<String> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let (wanted, unwanted): (Vec<_>, Vec<_>) = origins.into_iter().partition(|origin| is_wanted(origin, sites));
    database.execute_batch("BEGIN")?;
    for origin in unwanted {
        database.execute("DELETE FROM maps WHERE storage_key = CAST(? AS BLOB)", [origin])?;
    }
    // Without the vacuum, deleted rows would stay in the file.
    database.execute_batch("DELETE FROM map_entries WHERE map_id NOT IN (SELECT row_id FROM maps); COMMIT; VACUUM")?;
    Ok(wanted)
}

/// Keys are `_ORIGIN\0KEY`, `META:ORIGIN` and `METAACCESS:ORIGIN`. Any other is about the database itself.
fn origin_of(key: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(key.split(|byte| *byte == 0).next()?);
    ["_", "META:", "METAACCESS:"].iter().find_map(|prefix| head.strip_prefix(prefix)).map(str::to_owned)
}

fn is_wanted(origin: &str, sites: Option<&Sites>) -> bool {
    let url = Url::parse(origin).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.is_some_and(|url| sites.is_none_or(|sites| url.host_str().is_some_and(|host| sites.has_host(host))))
}

/// Gives the number of origins copied.
pub(super) fn copy_indexed_db(from: &Path, to: &Path, sites: Option<&Sites>) -> Result<usize> {
    if sites.is_none() {
        copy_buckets(&from.join("WebStorage"), &to.join("WebStorage"))?;
    }
    let (from, to) = (from.join("IndexedDB"), to.join("IndexedDB"));
    // Folders are named `SCHEME_HOST_PORT`, with or without a suffix.
    let stems: BTreeSet<_> =
        names_in(&from)?.iter().filter_map(|name| name.split(".indexeddb").next().map(str::to_owned)).collect();
    let origin = |stem: &str| stem.rsplit_once('_').map(|(origin, _port)| origin.replacen('_', "://", 1));
    let wanted: Vec<_> = stems.iter().filter(|stem| origin(stem).is_some_and(|it| is_wanted(&it, sites))).collect();
    for stem in &wanted {
        copy_together(&from, &to, &[stem, &format!("{stem}.indexeddb.leveldb"), &format!("{stem}.indexeddb.blob")])?;
    }
    Ok(wanted.len())
}

/// The databases of embedded sites, in numbered buckets, and their index. The caches beside them hold no logins.
fn copy_buckets(from: &Path, to: &Path) -> Result<()> {
    copy_database(from, to, "QuotaManager")?;
    let names = names_in(from)?;
    let mut buckets = names.iter().filter(|name| name.parse::<u64>().is_ok());
    buckets.try_for_each(|bucket| copy_together(from, to, &[&format!("{bucket}/IndexedDB")]))
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, error))?;
    Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
}
