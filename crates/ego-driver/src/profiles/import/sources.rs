//! The profiles of installed browsers, from each one's `Local State`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::copy::unreadable;
use crate::config::discover;
use crate::{Error, Result};

pub(super) const STATE_FILE: &str = "Local State";

/// A browser, its user-data folder under the system's own for such things, and a part of its program's path.
const BROWSERS: &[(&str, &str, &str)] = if cfg!(target_os = "macos") {
    &[
        ("Chrome", "Google/Chrome", "Google Chrome"),
        ("Chromium", "Chromium", "Chromium"),
        ("Edge", "Microsoft Edge", "Edge"),
        ("Brave", "BraveSoftware/Brave-Browser", "Brave"),
    ]
} else if cfg!(windows) {
    &[
        ("Chrome", r"Google\Chrome\User Data", r"Google\Chrome"),
        ("Chromium", r"Chromium\User Data", "Chromium"),
        ("Edge", r"Microsoft\Edge\User Data", "msedge"),
        ("Brave", r"BraveSoftware\Brave-Browser\User Data", "brave"),
    ]
} else {
    &[
        ("Chrome", "google-chrome", "google"),
        ("Chromium", "chromium", "chromium"),
        ("Edge", "microsoft-edge", "edge"),
        ("Brave", "BraveSoftware/Brave-Browser", "brave"),
    ]
};

/// A confined browser, its user-data folder under the user's home folder, and a part of its program's path.
const PACKAGES: &[(&str, &str, &str)] = &[
    ("Chromium-snap", "snap/chromium/common/chromium", "snap/bin/chromium"),
    ("Brave-snap", "snap/brave/current/.config/BraveSoftware/Brave-Browser", "snap/bin/brave"),
    ("Chrome-flatpak", ".var/app/com.google.Chrome/config/google-chrome", "com.google.Chrome"),
    ("Chromium-flatpak", ".var/app/org.chromium.Chromium/config/chromium", "org.chromium.Chromium"),
    ("Edge-flatpak", ".var/app/com.microsoft.Edge/config/microsoft-edge", "com.microsoft.Edge"),
    ("Brave-flatpak", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser", "com.brave.Browser"),
];

/// A profile of another browser.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// `None` for a folder that is not in a browser's usual place.
    pub browser: Option<&'static str>,
    /// Its folder's name, such as `Default` or `Profile 1`.
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    pub user_data_dir: PathBuf,
    #[serde(skip)]
    pub(super) program: Option<PathBuf>,
}

/// The profiles in one user-data folder, or else those of every installed Chrome, Chromium, Edge and Brave
/// that can be read.
pub fn sources(from: Option<&Path>) -> Result<Vec<Source>> {
    let Some(from) = from else {
        return match installed_sources() {
            (found, problems) if found.is_empty() => problems.into_iter().next().map_or(Ok(found), Err),
            (found, _) => Ok(found),
        };
    };
    let folder = from.canonicalize().ok().filter(|folder| folder.join(STATE_FILE).exists()).ok_or_else(|| {
        Error::InvalidArgument(format!(
            "{} is not a browser's user-data folder: it has no {STATE_FILE:?}. It is the parent of the profile path \
             that chrome://version shows.",
            from.display()
        ))
    })?;
    let known = usual_folders().find(|(usual, ..)| usual.canonicalize().is_ok_and(|usual| usual == folder));
    list(&folder, known.map(|(_, browser, program)| (browser, program)))
}

/// The profiles of the installed browsers, and the error of each browser whose folder cannot be read.
pub fn installed_sources() -> (Vec<Source>, Vec<Error>) {
    let (mut found, mut problems) = (Vec::new(), Vec::new());
    for (folder, browser, program) in usual_folders() {
        // A folder that the system hides may give an error here too.
        if !matches!(folder.join(STATE_FILE).try_exists(), Ok(false)) {
            list(&folder, Some((browser, program))).map_or_else(|error| problems.push(error), |it| found.extend(it));
        }
    }
    (found, problems)
}

fn usual_folders() -> impl Iterator<Item = (PathBuf, &'static str, &'static str)> {
    let under = |root: Option<PathBuf>, browsers: &'static [(&'static str, &'static str, &'static str)]| {
        browsers
            .iter()
            .filter_map(move |(browser, folder, program)| Some((root.as_ref()?.join(folder), *browser, *program)))
    };
    under(dirs::config_local_dir(), BROWSERS).chain(under(dirs::home_dir(), PACKAGES))
}

fn list(folder: &Path, known: Option<(&'static str, &str)>) -> Result<Vec<Source>> {
    let state = read_state(folder)?;
    let program = known.and_then(|(_, part)| discover::find_with(part));
    let text =
        |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(|text| text.replace(char::is_control, " "));
    let unlisted = json!({ "Default": {} });
    let profiles = state["profile"]["info_cache"].as_object().or(unlisted.as_object()).into_iter().flatten();
    let exists = |id: &str| !id.contains(['/', '\\']) && !id.starts_with('.') && folder.join(id).is_dir();
    let describe = |(id, about): (&String, &Value)| Source {
        browser: known.map(|(browser, _)| browser),
        id: id.clone(),
        name: text(&about["name"]).unwrap_or_else(|| id.clone()),
        email: text(&about["user_name"]),
        user_data_dir: folder.to_owned(),
        program: program.clone(),
    };
    Ok(profiles.filter(|(id, _)| exists(id)).map(describe).collect())
}

/// How the browser finds the key to its cookies. The system still guards the key itself.
pub(super) fn key_settings(folder: &Path) -> Result<Value> {
    Ok(read_state(folder)?.get("os_crypt").cloned().unwrap_or_else(|| json!({})))
}

fn read_state(folder: &Path) -> Result<Value> {
    let path = folder.join(STATE_FILE);
    let bytes = std::fs::read(&path).map_err(|error| unreadable(&path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::storage(path, format!("is damaged ({error}).")))
}

impl Source {
    /// The one source that `wanted` names, by id, name or email, with or without `BROWSER/` before it.
    pub fn pick(mut all: Vec<Self>, wanted: &str) -> Result<Self> {
        all.retain(|source| {
            let names = [Some(&source.id), Some(&source.name), source.email.as_ref()].into_iter().flatten();
            names
                .flat_map(|name| [name.clone(), source.qualify(name)])
                .any(|name| name.to_lowercase() == wanted.to_lowercase())
        });
        let problem = match all.as_slice() {
            [only] => return Ok(only.clone()),
            [] => "no profile. `ego-browser import list` shows them".into(),
            _ => {
                let labels: Vec<_> = all.iter().map(|source| format!("{:?}", source.label())).collect();
                format!("{} profiles. Choose one of {}", all.len(), labels.join(", "))
            }
        };
        Err(Error::InvalidArgument(format!("{wanted:?} names {problem}.")))
    }

    /// A name that [`Self::pick`] finds it by.
    pub fn label(&self) -> String {
        self.qualify(&self.id)
    }

    fn qualify(&self, name: &str) -> String {
        self.browser.map_or_else(|| name.to_owned(), |browser| format!("{browser}/{name}"))
    }

    /// Its name, made fit for a profile of ours.
    pub fn suggested_name(&self) -> String {
        let name = self.name.to_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "imported".into() } else { words.join("-") }
    }
}
