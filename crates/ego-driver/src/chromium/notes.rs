//! Small notes of ours, kept among a profile's cookies. The browser encrypts those with the key from the system's
//! keyring. Without a keyring it uses a key that everyone knows, so we first encrypt the note with one that is on no disk.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ego_cdp::protocol::{GetAllCookies, SetCookies};
use serde::Deserialize;
use serde_json::json;

use super::Browser;
use super::connect::BrowserKind;
use super::memory_key::MemoryKey;

/// No site can have this host. It is not the one whose cookies each flush deletes.
const HOST: &str = "ego-browser-notes.invalid";
/// The longest that the browser keeps a cookie.
const LIFETIME: Duration = Duration::from_secs(400 * 24 * 60 * 60);
/// Begins a value that we encrypted ourselves.
const ENCRYPTED: char = '~';

#[derive(Deserialize)]
pub(crate) struct Note {
    pub name: String,
    pub value: String,
    /// It is random, because an agent can ask for the cookies of any URL that it knows.
    path: String,
}

impl Note {
    pub fn new(name: String) -> Self {
        Self { name, value: String::new(), path: format!("/{:x}", RandomState::new().hash_one(())) }
    }

    /// A note whose key is gone is empty.
    fn decrypted(mut self) -> Self {
        if let Some(encrypted) = self.value.strip_prefix(ENCRYPTED) {
            self.value = MemoryKey::get().and_then(|key| key.decrypt(encrypted)).unwrap_or_default();
        }
        self
    }
}

impl Browser {
    pub async fn notes(&self) -> Vec<Note> {
        let all = self.cdp.call(None, &GetAllCookies {}).await.map(|all| all.cookies).unwrap_or_default();
        let ours = all.iter().filter(|cookie| cookie["domain"] == HOST);
        ours.filter_map(|cookie| Note::deserialize(cookie).ok()).map(Note::decrypted).collect()
    }

    /// A note that cannot be kept safely is not kept.
    pub fn keep_note(&self, note: &Note) {
        let encrypted = || Some(format!("{ENCRYPTED}{}", MemoryKey::get()?.encrypt(&note.value)?));
        let expires = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default() + LIFETIME;
        match self.has_keyring().then(|| note.value.clone()).or_else(encrypted) {
            Some(value) => self.set_note(note, &value, expires),
            None => self.delete_note(note),
        }
    }

    pub fn delete_note(&self, note: &Note) {
        self.set_note(note, "", Duration::from_secs(1));
    }

    /// On Linux, that is known only once the browser has read cookies that need the keyring.
    fn has_keyring(&self) -> bool {
        !cfg!(target_os = "linux")
            || matches!(&self.kind, BrowserKind::Own(_, profile) if profile.folder.cookies.needs_key())
    }

    fn set_note(&self, Note { name, path, .. }: &Note, value: &str, expires: Duration) {
        let cookie = json!({
            "domain": HOST, "path": path, "name": name, "value": value, "httpOnly": true,
            "expires": expires.as_secs()
        });
        self.cdp.call(None, &SetCookies { cookies: vec![cookie] }).forget();
        self.cookies.may_have_changed();
    }
}
