//! The settings that a profile of ours must have, whatever it was imported with.

use std::fs;
use std::io;
use std::path::Path;

use serde_json::{Value, json};

use crate::ProfileSettings;

/// Each setting's path and value.
fn required(settings: &ProfileSettings) -> [(&'static str, Value); 8] {
    [
        // "Continue where you left off": else session cookies go when the last window closes.
        ("session.restore_on_startup", json!(1)),
        // Its warning is a modal that takes the tab's input.
        ("profile.password_manager_leak_detection", json!(false)),
        // With these on, what is typed into a form is written to the profile.
        ("credentials_enable_service", json!(false)),
        ("credentials_enable_autosignin", json!(false)),
        ("autofill.profile_enabled", json!(false)),
        ("autofill.credit_card_enabled", json!(false)),
        // A URL can hold a password or a token. Going back and forward does not need this record.
        ("history.saving_disabled", json!(true)),
        // The browser verifies against these as against the system's, for this profile alone.
        ("certificates.ca_certificates", settings.authorities.iter().map(|it| it.base64.as_str()).collect()),
    ]
}

/// Call it while no browser runs on the folder. A file that we cannot read is left for the browser to deal with.
pub(super) fn apply(user_data: &Path, settings: &ProfileSettings) -> io::Result<()> {
    let folder = user_data.join("Default");
    let path = folder.join("Preferences");
    let text = if path.exists() { fs::read(&path)? } else { b"{}".to_vec() };
    let Ok(mut preferences @ Value::Object(_)) = serde_json::from_slice(&text) else { return Ok(()) };
    let before = preferences.clone();
    for (name, value) in required(settings) {
        *name.split('.').fold(&mut preferences, entry) = value;
    }
    if preferences == before {
        return Ok(());
    }
    if let Err(error) = forget_typed_fields(&folder.join("Web Data")) {
        tracing::warn!(%error, "the profile's autofill entries were not removed");
    }
    fs::create_dir_all(&folder)?;
    ego_files::write_atomically(&path, preferences.to_string().as_bytes())
}

fn entry<'a>(section: &'a mut Value, name: &str) -> &'a mut Value {
    if !section.is_object() {
        *section = json!({});
    }
    &mut section[name]
}

/// Removes what the browser noted of forms while autofill was on. Cards and addresses that the person saved stay.
fn forget_typed_fields(web_data: &Path) -> rusqlite::Result<()> {
    if !web_data.exists() {
        return Ok(());
    }
    rusqlite::Connection::open(web_data)?.execute_batch("DELETE FROM autofill; VACUUM")
}
