use std::io;
use std::path::{Path, PathBuf};

use crate::{Fault, ToolKind};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {source}. Run `ego-browser learnings validate` to see every fault.", path.display())]
    Manifest { path: PathBuf, source: serde_json::Error },
    #[error("{} leaves its site's folder. Move the file inside it.", path.display())]
    LeavesFolder { path: PathBuf },
    #[error("Site {id:?} could not be loaded: {reason}")]
    BrokenSite { id: String, reason: String },
    #[error("Site skill not found: {id:?}. {hint}")]
    UnknownSite { id: String, hint: String },
    #[error("Site {site:?} has no {kind} tool {name:?}. {hint}")]
    UnknownTool { site: String, kind: ToolKind, name: String, hint: String },
    #[error("Bad arguments for {tool}: {}. It takes {signature}.", problems.join("; "))]
    Arguments { tool: String, problems: Vec<String>, signature: String },
    #[error(
        "{name:?} cannot be a name here. Use up to 64 letters, digits, '-', '_' and '.', starting with a letter or digit."
    )]
    BadName { name: String },
    #[error("{text:?} is not an address. Give a whole URL or a host, such as git.example.com.")]
    BadAddress { text: String },
    #[error("There is no site to save to. Open one of its pages, or name a site that exists.")]
    NoDestination,
    #[error("Site {site:?} already has {name:?}. Choose another name, or pass {{replace: true}}.")]
    AlreadySaved { site: String, name: String },
    #[error("Nothing was saved:{}", faults.iter().map(|fault| format!("\n{fault}")).collect::<String>())]
    Invalid { faults: Vec<Fault> },
}

impl Error {
    /// A stable name for scripts to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io { .. } => "io",
            Self::Manifest { .. } | Self::LeavesFolder { .. } | Self::BrokenSite { .. } | Self::Invalid { .. } => {
                "invalid_learning"
            }
            Self::UnknownSite { .. } => "site_not_found",
            Self::UnknownTool { .. } => "tool_not_found",
            Self::Arguments { .. } | Self::BadName { .. } | Self::BadAddress { .. } | Self::NoDestination => {
                "invalid_argument"
            }
            Self::AlreadySaved { .. } => "already_saved",
        }
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}
