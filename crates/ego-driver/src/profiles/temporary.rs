//! The temporary profiles behind `browse`'s `session_id`. Each is made on first use, is signed in to nothing, and is
//! deleted with its last space.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// No profile that a person names has a `+`.
const PREFIX: &str = "session+";
const MAX_ID_CHARS: usize = 64;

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
        home.join(super::folder_of(&self.session_profile()))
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
