//! How a caller names a space.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Space;
use crate::{Error, Result};

/// A name, or an id. A name made of digits finds the space with that id when no space has that name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a task space name or id")]
pub enum SpaceKey {
    Id(u64),
    Name(String),
}

impl SpaceKey {
    pub(crate) fn find(&self, spaces: &[Arc<Space>]) -> Result<Option<Arc<Space>>> {
        let by_id = |id| spaces.iter().find(|space| space.id == id);
        Ok(match self {
            Self::Id(id) => by_id(*id),
            Self::Name(name) if name.trim().is_empty() => {
                return Err(Error::InvalidArgument("This requires a task space name or id.".into()));
            }
            Self::Name(name) => spaces.iter().find(|space| space.name == *name).or_else(|| by_id(name.parse().ok()?)),
        }
        .cloned())
    }

    /// Whether it could mean a space with this id and name.
    pub(crate) fn matches(&self, id: u64, name: &str) -> bool {
        match self {
            Self::Id(wanted) => *wanted == id,
            Self::Name(wanted) => wanted == name || *wanted == id.to_string(),
        }
    }
}

impl From<&str> for SpaceKey {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl fmt::Display for SpaceKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(formatter, "{id}"),
            Self::Name(name) => write!(formatter, "{name:?}"),
        }
    }
}
