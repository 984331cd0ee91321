//! Session profiles: made on first use, signed in to nothing, and deleted with their last space.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::space::Space;
use crate::{Driver, Error, Ownership, Result};

/// No profile that a person names has a `+`.
const PREFIX: &str = "session+";
const MAX_ID_CHARS: usize = 64;
/// Callers seldom close their sessions, and each has a browser.
const MAX_IDLE_BROWSERS: usize = 3;

/// A name that a caller chose, in a form that is safe as one path component.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlainId(String);

impl PlainId {
    /// Takes up to 64 letters, digits, `-`, `_` and inner dots.
    pub fn new(id: &str) -> Result<Self> {
        let is_word = |word: &str| !word.is_empty() && word.chars().all(is_word_char);
        if id.len() <= MAX_ID_CHARS && id.split('.').all(is_word) {
            return Ok(Self(id.to_owned()));
        }
        Err(Error::InvalidArgument(format!("an id is 1 to {MAX_ID_CHARS} letters, digits, - and _, never a path")))
    }

    /// The id as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Keeps `a` and `A` apart on a disk that ignores case.
    pub fn file_name(&self) -> String {
        let mark = |c: char| c.is_ascii_uppercase().then_some('^').into_iter().chain([c.to_ascii_lowercase()]);
        self.0.chars().flat_map(mark).collect()
    }

    /// The name of this id's session profile, for [`crate::SpaceOptions::profile`].
    pub fn session_profile(&self) -> String {
        format!("{PREFIX}{}", self.file_name())
    }

    /// The folder of that profile.
    pub fn session_folder(&self, home: &Path) -> PathBuf {
        home.join(crate::profiles::folder_of(&self.session_profile()))
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

/// The id of a session profile. `None` for any other profile.
pub(crate) fn id_of(profile: &str) -> Option<PlainId> {
    let mut pieces = profile.strip_prefix(PREFIX)?.split('^');
    let mut id = pieces.next()?.to_owned();
    for piece in pieces {
        let (capital, rest) = piece.split_at_checked(1)?;
        id += &(capital.to_ascii_uppercase() + rest);
    }
    PlainId::new(&id).ok().filter(|id| id.session_profile() == profile)
}

impl Driver {
    /// Deletes a session profile that has no space left.
    pub(crate) async fn end_session(&self, profile: &str) -> Result<()> {
        let is_used = || self.all_spaces().iter().any(|space| space.profile == profile);
        let Some(id) = id_of(profile).filter(|_| !is_used()) else { return Ok(()) };
        let folder = id.session_folder(&self.0.home.root);
        let delete = async {
            match tokio::fs::remove_dir_all(&folder).await {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::storage(&folder, error)),
                _ => Ok(()),
            }
        };
        self.with_browser_closed(profile, delete).await
    }

    /// As a session's browser starts, closes those that have been idle longest. Their tabs open again on next use.
    pub(crate) fn make_room_for_session(&self, starting: &str) {
        if id_of(starting).is_none() {
            return;
        }
        let driver = self.clone();
        tokio::spawn(async move {
            while let Some(profile) = driver.surplus_session() {
                let _ = driver.with_browser_closed(&profile, async { Ok(()) }).await;
            }
        });
    }

    fn surplus_session(&self) -> Option<String> {
        let spaces = self.all_spaces();
        let idle_since = |profile: &str| {
            let is_idle =
                |space: &Space| Arc::strong_count(&space.chosen_at) == 1 && space.ownership() == Ownership::Agent;
            let own = spaces.iter().filter(|space| space.profile == profile);
            own.map(|space| is_idle(space).then(|| *space.chosen_at.lock()))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .max()
        };
        let sessions = self.browsers().into_iter().map(|browser| browser.profile).filter(|name| id_of(name).is_some());
        let idle: Vec<_> = sessions.filter_map(|profile| Some((idle_since(&profile)?, profile))).collect();
        idle.iter().min().filter(|_| idle.len() > MAX_IDLE_BROWSERS).map(|(_, profile)| profile.clone())
    }
}
