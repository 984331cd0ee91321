//! Site learnings for ego-browser: notes and tools kept in a folder per site.
//!
//! This crate finds, matches, checks and saves them. It knows no browser and never runs a tool.
//!
//! ```no_run
//! use ego_learning::{ToolKind, Workspace};
//!
//! let catalog = Workspace::at("my-workspace").discover();
//! let context = catalog.context(Some(&"https://git.example/acme".parse()?));
//! let arguments = serde_json::json!({ "title": "Crash on save" });
//! let tool = catalog.prepare_call("gitea", ToolKind::Node, "file_issue", &arguments)?;
//! println!("{} notes; call {:?} in {}", context.knowledge.len(), tool.callable, tool.file.display());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod catalog;
mod context;
mod domain;
mod error;
mod fault;
mod files;
mod manifest;
mod save;
mod site;
#[doc(hidden)]
pub mod spelling;
mod validate;
mod workspace;

pub use catalog::{BrokenSite, Catalog, PreparedTool};
pub use context::{Knowledge, LearnContext, ToolSummary};
pub use domain::parse_address;
pub use error::{Error, Result};
pub use fault::{Fault, Place, ValidationReport};
pub use manifest::{Argument, Manifest, Returns, SuggestedRule, Tool, ToolKind, ValueType};
pub use save::{Destination, IfPresent, NewTool, Saved};
pub use site::{Site, SiteSummary};
pub use validate::{FOLDER_ADVICE, MANIFEST_SCHEMA, validate};
pub use workspace::{BUNDLED, WORKSPACE_VARIABLE, Workspace};
