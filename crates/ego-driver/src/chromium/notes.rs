//! Small notes of ours, kept among a profile's cookies. The browser encrypts those with the key from the system's
//! keyring, so a note is as well protected as the logins are.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ego_cdp::protocol::{GetAllCookies, SetCookies};
use serde::Deserialize;
use serde_json::json;

use super::Browser;

/// No site can have this host. It is not the one whose cookies each flush deletes.
const HOST: &str = "ego-browser-notes.invalid";
/// The longest that the browser keeps a cookie.
const LIFETIME: Duration = Duration::from_secs(400 * 24 * 60 * 60);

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
}

impl Browser {
    pub async fn notes(&self) -> Vec<Note> {
        let all = self.cdp.call(None, &GetAllCookies {}).await.map(|all| all.cookies).unwrap_or_default();
        let ours = all.iter().filter(|cookie| cookie["domain"] == HOST);
        ours.filter_map(|cookie| Note::deserialize(cookie).ok()).collect()
    }

    pub fn keep_note(&self, note: &Note) {
        self.set_note(note, SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default() + LIFETIME);
    }

    pub fn delete_note(&self, note: &Note) {
        self.set_note(note, Duration::from_secs(1));
    }

    fn set_note(&self, Note { name, value, path }: &Note, expires: Duration) {
        let cookie = json!({
            "domain": HOST, "path": path, "name": name, "value": value, "httpOnly": true,
            "expires": expires.as_secs()
        });
        self.cdp.call(None, &SetCookies { cookies: vec![cookie] }).forget();
        self.cookies.may_have_changed();
    }
}
