//! The settings that a profile of ours must have, whatever it was imported with.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

/// Section, name and value.
fn required() -> [(&'static str, &'static str, Value); 2] {
    [
        // "Continue where you left off": else session cookies go when the last window closes.
        ("session", "restore_on_startup", json!(1)),
        // Its warning is a modal that takes the tab's input.
        ("profile", "password_manager_leak_detection", json!(false)),
    ]
}

/// Call it while no browser runs on the folder. A file that we cannot read is left for the browser to deal with.
pub(super) fn apply(user_data: &Path) -> io::Result<()> {
    let folder = user_data.join("Default");
    let path = folder.join("Preferences");
    let text = if path.exists() { fs::read(&path)? } else { b"{}".to_vec() };
    let Ok(mut preferences @ Value::Object(_)) = serde_json::from_slice(&text) else { return Ok(()) };
    if required().iter().all(|(section, name, value)| preferences[section][name] == *value) {
        return Ok(());
    }
    for (section, name, value) in required() {
        if !preferences[section].is_object() {
            preferences[section] = json!({});
        }
        preferences[section][name] = value;
    }
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(preferences.to_string().as_bytes())?;
    file.persist(path).map(drop).map_err(Into::into)
}
